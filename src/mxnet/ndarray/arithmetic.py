"""Arithmetic and comparisons whose operands may be arrays or numbers."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from mxnet._core.imperative.python_operators import NUMBERS
from mxnet.ndarray._operators import array_on_left, array_on_right
from mxnet.ndarray.ndarray import NDArray

Operand = NDArray | float


def _function(name: str, meaning: str, on_numbers: Callable[[Any, Any], Any]) -> Callable[..., Any]:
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
    function.__doc__ = (
        f"{meaning}, element by element.\n\n"
        "``lhs`` and ``rhs`` are each an NDArray or a number. Two arrays need one dtype, which the result has too,\n"
        "and are broadcast to one shape. Two numbers give a number."
    )
    return function


add = _function("add", "``lhs + rhs``", operator.add)
subtract = _function("subtract", "``lhs - rhs``", operator.sub)
multiply = _function("multiply", "``lhs * rhs``", operator.mul)
divide = true_divide = _function("divide", "``lhs / rhs``", operator.truediv)
modulo = _function("modulo", "``lhs % rhs``, with the sign of ``rhs``", operator.mod)
maximum = _function("maximum", "The larger of two values", max)
minimum = _function("minimum", "The smaller of two values", min)
equal = _function("equal", "1 where ``lhs == rhs`` and else 0", operator.eq)
not_equal = _function("not_equal", "1 where ``lhs != rhs`` and else 0", operator.ne)
greater = _function("greater", "1 where ``lhs > rhs`` and else 0", operator.gt)
greater_equal = _function("greater_equal", "1 where ``lhs >= rhs`` and else 0", operator.ge)
lesser = _function("lesser", "1 where ``lhs < rhs`` and else 0", operator.lt)
lesser_equal = _function("lesser_equal", "1 where ``lhs <= rhs`` and else 0", operator.le)
logical_and = _function("logical_and", "1 where neither value is zero and else 0", lambda lhs, rhs: bool(lhs and rhs))
logical_or = _function("logical_or", "0 where both values are zero and else 1", lambda lhs, rhs: bool(lhs or rhs))
logical_xor = _function(
    "logical_xor", "1 where exactly one value is zero and else 0", lambda lhs, rhs: bool(lhs) != bool(rhs)
)
_power = _function("power", "``lhs ** rhs``", operator.pow)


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
