"""Arithmetic and comparisons whose operands may be arrays or numbers."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from mxnet._core.imperative.python_operators import NUMBERS
from mxnet.ndarray._operators import array_on_left, array_on_right
from mxnet.ndarray.ndarray import NDArray

Operand = NDArray | float


def _function(name: str, on_numbers: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    on_left, on_right = array_on_left(name), array_on_right(name)

    def function(lhs: Operand, rhs: Operand) -> Any:
        if isinstance(lhs, NDArray):
            return on_left(lhs, rhs)
        if isinstance(rhs, NDArray):
            return on_right(rhs, lhs)
        if isinstance(lhs, NUMBERS) and isinstance(rhs, NUMBERS):
            result = on_numbers(lhs, rhs)
            return int(result) if isinstance(result, bool) else result
        raise TypeError(f"{name} needs NDArrays or numbers, got {type(lhs).__name__} and {type(rhs).__name__}.")

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"``{name}`` of two arrays, broadcast to one shape, or of an array and a number."
    return function


add = _function("add", operator.add)
subtract = _function("subtract", operator.sub)
multiply = _function("multiply", operator.mul)
divide = true_divide = _function("divide", operator.truediv)
modulo = _function("modulo", operator.mod)
maximum = _function("maximum", max)
minimum = _function("minimum", min)
equal = _function("equal", operator.eq)
not_equal = _function("not_equal", operator.ne)
greater = _function("greater", operator.gt)
greater_equal = _function("greater_equal", operator.ge)
lesser = _function("lesser", operator.lt)
lesser_equal = _function("lesser_equal", operator.le)
logical_and = _function("logical_and", lambda lhs, rhs: bool(lhs and rhs))
logical_or = _function("logical_or", lambda lhs, rhs: bool(lhs or rhs))
logical_xor = _function("logical_xor", lambda lhs, rhs: bool(lhs) != bool(rhs))
_power = _function("power", operator.pow)


def power(base: Operand, exp: Operand) -> Any:
    """``base`` to the power of ``exp``, for arrays, broadcast to one shape, or numbers."""
    return _power(base, exp)


__all__ = [
    "add",
    "subtract",
    "multiply",
    "divide",
    "true_divide",
    "modulo",
    "power",
    "maximum",
    "minimum",
    "equal",
    "not_equal",
    "greater",
    "greater_equal",
    "lesser",
    "lesser_equal",
    "logical_and",
    "logical_or",
    "logical_xor",
]
