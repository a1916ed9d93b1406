"""Moving arrays and symbols between the classic classes and those of ``mx.np``. Memory and gradients stay shared."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from mxnet._core.modes import thread

Function = TypeVar("Function", bound=Callable[..., Any])


def is_numpy(nested: Any) -> bool:
    """Whether ``nested`` is an array or a symbol of ``mx.np``, or a list that holds one."""
    if isinstance(nested, list | tuple):
        return any(map(is_numpy, nested))
    return getattr(type(nested), "_is_numpy", False)


def _relabelled(nested: Any, method: str) -> Any:
    if type(nested) in (list, tuple):
        return type(nested)([_relabelled(member, method) for member in nested])
    return getattr(nested, method)() if hasattr(type(nested), method) else nested


def as_classic(nested: Any) -> Any:
    """``nested``, with each array and symbol in the classic class."""
    return _relabelled(nested, "as_nd_ndarray")


def as_numpy(nested: Any) -> Any:
    """``nested``, with each array and symbol in the class of ``mx.np``."""
    return _relabelled(nested, "as_np_ndarray")


def in_class_of(model: Any, nested: Any) -> Any:
    """``nested``, moved to ``mx.np`` if ``model`` belongs there."""
    return as_numpy(nested) if is_numpy(model) else nested


def in_current_class(nested: Any) -> Any:
    """``nested``, moved to ``mx.np`` if this thread is in NumPy mode."""
    return as_numpy(nested) if thread.modes.numpy_arrays else nested


def call_on_classic(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Call a classic function with arguments of ``mx.np``, and give its results in that class."""
    return as_numpy(function(*as_classic(args), **{key: as_classic(value) for key, value in kwargs.items()}))


def keeps_class(function: Function) -> Function:
    """Let a function of classic arrays take those of ``mx.np`` too, and then return such."""

    @functools.wraps(function)
    def either(*args: Any, **kwargs: Any) -> Any:
        if is_numpy([*args, *kwargs.values()]):
            return call_on_classic(function, *args, **kwargs)
        return function(*args, **kwargs)

    return cast(Function, either)


def listing_outputs(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make an operator's function give a list for several outputs, since a symbol of ``mx.np`` is one array."""

    @functools.wraps(function)
    def build(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        return result if len(result._outputs) == 1 else [type(result)([value]) for value in result._outputs]

    return build
