"""Functions that analyse an index, for programs that write a ``__getitem__`` of their own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from mxnet.ndarray.ndarray import NDArray

_BASIC, _ADVANCED = 0, 1
_NO_BOOLEAN = -1


def get_indexing_dispatch_code(key: tuple[Any, ...]) -> int:
    """1 if the tuple ``key`` has an array or a list, and 0 if it has only integers, slices and None.

    Anything else before the first array raises ValueError, as ``...`` does: expand that first.
    """
    if not isinstance(key, tuple):
        raise AssertionError(f"key must be a tuple with an item for each axis, got {key!r}.")
    for item in key:
        if isinstance(item, NDArray | np.ndarray | list | tuple | range):
            return _ADVANCED
        if not isinstance(item, int | np.integer | slice | None):
            raise ValueError(f"An index must be an integer, a slice, None, a list or an array, got {item!r}.")
    return _BASIC


def get_oshape_of_gather_nd_op(dshape: Sequence[int], ishape: Sequence[int]) -> tuple[int, ...]:
    """The shape of ``gather_nd(data, indices)``, where these have the shapes ``dshape`` and ``ishape``."""
    if not (len(dshape) and len(ishape)):
        raise AssertionError(f"The data and the indices each need an axis, got the shapes {dshape} and {ishape}.")
    return (*ishape[1:], *dshape[ishape[0] :])


def check_boolean_array_dimension(array_shape: Sequence[int], axis: int, bool_shape: Sequence[int]) -> None:
    """Raise IndexError unless a mask fits an array.

    Parameters
    ----------
    array_shape, bool_shape
        The shapes of the array and of the mask.
    axis
        The first of the array's axes that the mask covers.
    """
    covered = tuple(array_shape[axis:][: len(bool_shape)])
    if covered != tuple(bool_shape):
        raise IndexError(
            f"A mask at axis {axis} of an array of shape {tuple(array_shape)} must have shape {covered}, "
            f"got {tuple(bool_shape)}."
        )


def _axes_of(item: Any) -> int:
    return item.ndim if _is_mask(item) else int(item is not None and item is not ...)


def _is_mask(item: Any) -> bool:
    return isinstance(item, NDArray) and item.dtype == np.bool_


def indexing_key_expand_implicit_axes(key: Any, shape: Sequence[int]) -> tuple[tuple[Any, ...], int]:
    """The index ``key`` of an array of ``shape`` with an item for each axis, and the length of an axis to put before.

    ``...`` and missing axes become full slices, and MXNet's ``bool`` arrays become the positions that they mark. A
    single boolean is taken out, and gives the length: 1 if true, or 0. Without one, the length is -1.

    Examples
    --------
    >>> mx.nd.indexing_key_expand_implicit_axes((..., 1), (2, 3))
    ((slice(None, None, None), 1), -1)
    """
    given = key if isinstance(key, tuple) else (key,)
    items = [each.asnumpy().item() if isinstance(each, NDArray) and not each.ndim else each for each in given]
    booleans = [each for each in items if isinstance(each, bool)]
    items = [each for each in items if not isinstance(each, bool)]
    gaps = [position for position, each in enumerate(items) if each is ...] or [len(items)]
    if len(gaps) > 1:
        raise IndexError("An index may have only one ellipsis (...).")
    items[gaps[0] : gaps[0] + 1] = [slice(None)] * (len(shape) - sum(map(_axes_of, items)))
    expanded: list[Any] = []
    for item in items:
        if _is_mask(item):
            check_boolean_array_dimension(shape, sum(map(_axes_of, expanded)), item.shape)
            expanded += item.as_np_ndarray().nonzero()
        else:
            expanded.append(item)
    return tuple(expanded), int(all(booleans)) if booleans else _NO_BOOLEAN
