"""The one way from a NumPy function to an operator. Each function is written once, for arrays and for symbols."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as onp

from mxnet._core import dtypes
from mxnet._core.devices import Context
from mxnet._core.imperative.array import Array, from_values
from mxnet._core.imperative.eager import invoke, prepare
from mxnet._core.imperative.python_operators import NUMBERS
from mxnet._core.registry.operators import OPERATORS
from mxnet._frontend import namespaces  # noqa: F401  (loads the operators)

Tensor = Any  # an mx.np.ndarray, or the symbol of one


class NotNumbersError(TypeError):
    """An argument holds what only NumPy's arrays can, such as text, objects or complex numbers."""


class _FrontEnds(threading.local):
    """The two classes' modules fill this in, since their methods are built on the functions that use it."""

    array_class: Any = None
    make_node: Callable[[str, Sequence[Any], dict[str, Any]], Any]
    builds_graph = False  # while a function of mx.sym.np runs in this thread


front_ends = _FrontEnds()


def is_symbol(value: object) -> bool:
    return hasattr(value, "_outputs")


def is_number(value: object) -> bool:
    return isinstance(value, NUMBERS)


def call(name: str, /, *inputs: Any, out: Any = None, **attrs: Any) -> Any:
    """Run an operator on arrays, or add its node to the graph of symbols. Several outputs come as a list."""
    cls = front_ends.array_class
    is_plain = bool(inputs)
    for value in inputs:
        if type(value) is not cls:
            is_plain = False
    if not is_plain:
        if front_ends.builds_graph or any(map(is_symbol, inputs)):
            return _FrontEnds.make_node(name, inputs, attrs if out is None else {**attrs, "out": out})
        ctx = next((each._ctx for each in inputs if isinstance(each, Array)), None)
        inputs = tuple(as_array(each, ctx, name.split("_", 2)[-1]) for each in inputs)
    return invoke(cls, prepare(OPERATORS[name], attrs), inputs, out)


def as_array(value: Any, ctx: Context | None = None, user: str = "mx.np") -> Any:
    """``value`` if it is an ``mx.np.ndarray``, and else a new one on ``ctx`` from a number, a list or a NumPy array."""
    cls = front_ends.array_class
    if isinstance(value, cls):
        return value
    if isinstance(value, Array):
        raise TypeError(f"{user} takes mx.np arrays, got a classic NDArray. Convert it with as_np_ndarray().")
    values = onp.asarray(value)
    if values.dtype.kind not in "biuf":
        raise NotNumbersError(f"{user} takes arrays of numbers, got {type(value).__name__}.")
    is_typed = isinstance(value, onp.ndarray | onp.generic) or values.dtype.kind != "f"
    return from_values(cls, values, ctx, nearest_type(values.dtype) if is_typed else "float32")


def nearest_type(dtype: onp.dtype) -> Any:
    """The type that holds the values of one of NumPy's, of which MXNet lacks several."""
    if dtype.name in dtypes.NAMES.values() or dtype == dtypes.BFLOAT16:
        return dtype
    if dtype.kind not in "iu":
        return "float64" if dtype.kind == "f" else dtype
    return "int32" if dtype.itemsize <= 2 else "int64"


def for_symbols(function: Callable[..., Any]) -> Callable[..., Any]:
    """The form that ``mx.sym.np`` has, which gives a symbol even where no input is one."""

    @functools.wraps(function)
    def build(*args: Any, **kwargs: Any) -> Any:
        outer, front_ends.builds_graph = front_ends.builds_graph, True
        try:
            return function(*args, **kwargs)
        finally:
            front_ends.builds_graph = outer

    return build


def serve_arrays(cls: type[Array]) -> None:
    _FrontEnds.array_class = cls


def serve_symbols(make_node: Callable[[str, Sequence[Any], dict[str, Any]], Any]) -> None:
    _FrontEnds.make_node = make_node
