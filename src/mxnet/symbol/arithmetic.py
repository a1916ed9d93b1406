"""Arithmetic whose operands may be symbols or numbers."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from mxnet._core.imperative.python_operators import NUMBERS
from mxnet.symbol import _internal
from mxnet.symbol.symbol import Symbol

__all__ = ["hypot", "maximum", "minimum", "pow", "power"]

Operand = Symbol | float


def _combine(stem: str, left: Any, right: Any, on_numbers: Callable[[Any, Any], Any], mirrored: str = "") -> Any:
    if isinstance(left, Symbol) and isinstance(right, Symbol):
        return getattr(_internal, f"_{stem}")(left, right)
    if isinstance(left, Symbol) and isinstance(right, NUMBERS):
        return getattr(_internal, f"_{stem}Scalar")(left, scalar=right)
    if isinstance(left, NUMBERS) and isinstance(right, Symbol):
        return getattr(_internal, f"_{mirrored}{stem}Scalar")(right, scalar=left)
    if isinstance(left, NUMBERS) and isinstance(right, NUMBERS):
        return on_numbers(left, right)
    raise TypeError(f"{stem.lower()} needs Symbols or numbers, got {type(left).__name__} and {type(right).__name__}.")


def power(base: Operand, exp: Operand) -> Any:
    """``base`` to the power of ``exp``, element by element."""
    return _combine("Power", base, exp, operator.pow, mirrored="R")


pow = power


def maximum(left: Operand, right: Operand) -> Any:
    """The larger of ``left`` and ``right``, element by element. Each is a Symbol or a number."""
    return _combine("Maximum", left, right, max)


def minimum(left: Operand, right: Operand) -> Any:
    """The smaller of ``left`` and ``right``, element by element. Each is a Symbol or a number."""
    return _combine("Minimum", left, right, min)


def hypot(left: Operand, right: Operand) -> Any:
    """``sqrt(left**2 + right**2)``, element by element. Each is a Symbol or a number."""
    return _combine("Hypot", left, right, math.hypot)
