"""Runs one of NumPy's own functions on copies of arrays, and lets neither a gradient nor a write get lost."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as onp

from mxnet._core.devices import Context
from mxnet._core.errors import MXValueError
from mxnet._core.imperative.array import Array, in_graph
from mxnet._core.modes import thread
from mxnet.numpy._dispatch import as_array, is_symbol

_WRITE_FIRST_ARGUMENT = frozenset({"at", "copyto", "fill_diagonal", "place", "put", "put_along_axis", "putmask"})


def _mapped(function: Callable[[Any], Any], nested: Any) -> Any:
    if not isinstance(nested, list | tuple):
        return function(nested)
    members = [_mapped(function, member) for member in nested]
    return nested._make(members) if hasattr(nested, "_make") else type(nested)(members)


def _leaves(nested: Any) -> list[Any]:
    return [leaf for member in nested for leaf in _leaves(member)] if isinstance(nested, list | tuple) else [nested]


def _needs_gradient(array: Array) -> bool:
    entry = array._entry
    return entry is not None and in_graph(array) and entry[0].tracked and array._t.is_floating_point()


def _refuse_if_real(name: str, results: Any) -> None:
    """Counts, positions and truth values have no gradient to lose."""
    if any(isinstance(each, float) or getattr(each, "dtype", onp.dtype(int)).kind in "fc" for each in _leaves(results)):
        raise MXValueError(
            f"{name} is computed by NumPy, so no gradient can pass through it. Call it outside autograd.record(), "
            "or on x.detach() if the result is meant to be a constant."
        )


def from_host(nested: Any, ctx: Context | None = None) -> Any:
    """NumPy's arrays as ours. Numbers stay numbers, and arrays that ours cannot hold, such as complex ones, NumPy's."""

    def convert(value: Any) -> Any:
        return as_array(value, ctx) if type(value) is onp.ndarray and value.dtype.kind in "biuf" else value

    return _mapped(convert, nested)


def run_on_host(name: str, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """``function(*args, **kwargs)``, with the results on the context of the first array."""
    given = _leaves([args, *kwargs.values()])
    if any(map(is_symbol, given)):
        raise TypeError(f"{name} is computed by NumPy, so it needs arrays. Call it outside a hybridized block.")
    arrays: list[Any] = [as_array(each, user=name) for each in given if isinstance(each, Array)]
    written = [kwargs.get("out"), args[:1] if function.__name__ in _WRITE_FIRST_ARGUMENT else None]
    targets = [each for each in _leaves(written) if each is not None]
    is_recorded = thread.modes.recording and any(map(_needs_gradient, arrays))
    if is_recorded:
        _refuse_if_real(name, targets)

    copies = {id(array): array.asnumpy() for array in arrays}
    for key in copies.keys() - set(map(id, targets)):  # so that a write which would not be carried back is an error
        copies[key].flags.writeable = False

    def copy_of(value: Any) -> Any:
        return copies.get(id(value), value)

    results = function(*_mapped(copy_of, args), **{key: _mapped(copy_of, value) for key, value in kwargs.items()})
    if is_recorded:
        _refuse_if_real(name, results)
    for target in targets:
        if isinstance(target, Array):
            target[...] = copy_of(target)  # type: ignore[index]
    filled = {id(copy_of(target)): target for target in targets}
    ctx = arrays[0].ctx if arrays else None
    return _mapped(lambda each: filled[id(each)] if id(each) in filled else from_host(each, ctx), results)
