"""What ``mx.np`` adds to the indices of classic arrays: single booleans, and copies for arrays without axes."""

from __future__ import annotations

from typing import Any

import numpy as np

from mxnet._core.errors import MXIndexError
from mxnet._core.imperative import indexing
from mxnet._core.imperative.array import A, Array, check_writable, copy_to_context, tensor_to_numpy, view

_BASIC = frozenset({int, slice, type(None), type(...)})


def _parts(key: Any) -> tuple[Any, ...]:
    return key if isinstance(key, tuple) else (key,)


def _on_host(item: Any) -> Any:
    """A part of an index as NumPy takes it."""
    if not isinstance(item, Array | np.ndarray | list | tuple | range):
        return item
    values = tensor_to_numpy(item._t) if isinstance(item, Array) else np.asarray(item)
    return values.astype(np.int64) if values.dtype.kind == "f" else values


def _is_single_boolean(item: Any) -> bool:
    return isinstance(item, bool | np.bool_) or (getattr(item, "ndim", None) == 0 and item.dtype == np.bool_)


def _flat_positions(array: Array, parts: tuple[Any, ...]) -> np.ndarray | None:
    """NumPy's own answer, for the rare keys whose axes PyTorch would order otherwise. None for all others."""
    has_inner_gap = any(item is ... for item in parts[2:-1])  # even an empty one separates the arrays around it
    if not (has_inner_gap or any(map(_is_single_boolean, parts))):
        return None
    try:
        return np.asarray(np.arange(array._t.numel()).reshape(array._t.shape)[tuple(map(_on_host, parts))])
    except IndexError as error:
        raise MXIndexError(f"{error}. The array has shape {tuple(array._t.shape)}.") from None


def _flat(array: A) -> A:
    return view(array, lambda tensor: tensor.reshape(-1))


def get_item(array: A, key: Any) -> A:
    if type(key) in _BASIC or _BASIC.issuperset(map(type, parts := _parts(key))):
        return indexing.get_item(array, key)
    if (positions := _flat_positions(array, parts)) is not None:
        result = indexing.get_item(_flat(array), positions)
    else:
        result = indexing.get_item(array, key)
    has_array = any(isinstance(item, Array | np.ndarray) for item in parts)
    is_view = result._t.untyped_storage() is array._t.untyped_storage()
    return copy_to_context(result, result._ctx) if has_array and is_view else result


def set_item(array: Array, key: Any, value: Any) -> None:
    parts = _parts(key)
    if _BASIC.issuperset(map(type, parts)) or (positions := _flat_positions(array, parts)) is None:
        indexing.set_item(array, key, value)
    else:
        check_writable(array)
        indexing.set_item(_flat(array), positions, value)
