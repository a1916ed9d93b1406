"""What NumPy's own functions do with our arrays: they become ours where we have them, and else work on copies."""

from __future__ import annotations

import contextlib
import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as onp

from mxnet._core.imperative.array import Array
from mxnet.numpy import _functions, _linalg
from mxnet.numpy._dispatch import NotNumbersError
from mxnet.numpy._on_host import run_on_host

_NAMED = {name: (getattr(onp, name, None), getattr(_functions, name)) for name in _functions.__all__} | {
    name: (getattr(onp.linalg, name), getattr(_linalg, name))
    for name in _linalg.__all__
    if name != "svd"  # MXNet's has other results than NumPy's
}
UFUNCS = {name: ours for name, (theirs, ours) in _NAMED.items() if isinstance(theirs, onp.ufunc)}
FUNCTIONS = {theirs: ours for name, (theirs, ours) in _NAMED.items() if theirs is not None and name not in UFUNCS}

_signature = functools.cache(inspect.signature)


def _takes(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    try:
        out = _signature(function).bind(*args, **kwargs).arguments.get("out")
    except TypeError:
        return False
    return out is None or isinstance(out, Array)


def array_function(self: Any, func: Callable[..., Any], types: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    if not all(issubclass(each, Array | onp.ndarray) for each in types):
        return NotImplemented
    if (ours := FUNCTIONS.get(func)) and _takes(ours, args, kwargs):
        with contextlib.suppress(NotNumbersError):
            return ours(*args, **kwargs)
    # The dispatching function would come back here for arrays in a container that is neither a list nor a tuple.
    return run_on_host(f"numpy.{func.__name__}", getattr(func, "__wrapped__", func), args, kwargs)


def array_ufunc(self: Any, ufunc: onp.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
    ours, (out, *_) = UFUNCS.get(ufunc.__name__), kwargs.get("out", (None,))
    is_numpys = getattr(onp, ufunc.__name__, None) is ufunc  # SciPy has others of the same names
    if ours and is_numpys and method == "__call__" and kwargs.keys() <= {"out"} and isinstance(out, Array | None):
        # A comparison turns NumPy's numbers into arrays, whose type would then count.
        operands = [each[()] if isinstance(each, onp.ndarray) and not each.ndim else each for each in inputs]
        if any(isinstance(each, Array) for each in operands):
            with contextlib.suppress(NotNumbersError):
                return ours(*operands) if out is None else ours(*operands, out=out)
    return run_on_host(f"numpy.{ufunc.__name__}", getattr(ufunc, method), inputs, kwargs)
