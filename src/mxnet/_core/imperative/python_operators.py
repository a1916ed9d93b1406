"""Makes the methods behind ``+``, ``+=`` and their kin, with a shortcut past the call path for the plainest calls."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from mxnet._core.devices import LAST_PLAIN_TYPE
from mxnet._core.imperative.array import DENSE, Array, check_writable
from mxnet._core.imperative.eager import deliver, invoke, prepare
from mxnet._core.modes import thread
from mxnet._core.registry.operators import Operator

NUMBERS = (int, float, np.generic)
_PLAIN_NUMBERS = (float, int)
_PLAIN_FLOATS = (torch.float32, torch.float64)  # a Python number needs no rounding to these first

Method = Callable[[Any, Any], Any]

_read_only: set[int] = set()  # by id, so that other arrays need no slot for it


class Operation(NamedTuple):
    """What a front end means by one of Python's binary operators."""

    with_array: Operator
    with_number: Operator  # which takes the number as its attribute `scalar`
    formula: Callable[[Tensor, Any], Tensor]  # what both compute, where the operands have one type


def mark_read_only(array: Array) -> None:
    _read_only.add(id(array))
    weakref.finalize(array, _read_only.discard, id(array))


def is_read_only(array: Array) -> bool:
    return id(array) in _read_only


def _refuse_read_only(target: Array) -> None:
    if is_read_only(target):
        raise ValueError("This array is read-only. Write `x = x + y` in place of `x += y`, or work on a copy().")


def _call(operation: Operation, left: Array, right: Any, out: Array | None = None) -> Any:
    if isinstance(right, NUMBERS):
        return invoke(type(left), prepare(operation.with_number, {"scalar": right}), (left,), out)
    if type(right) is not type(left):
        right = left._operand(right)
    return invoke(type(left), prepare(operation.with_array, {}), (left, right), out)


def write_result(target: Array, result: Array, operand: Any) -> Any:
    """Finish an in-place operator whose result has been computed apart."""
    _refuse_read_only(target)
    check_writable(target, [operand] if isinstance(operand, Array) else [])
    return deliver([result], target)


def array_on_left(operation: Operation) -> Method:
    formula, new = operation.formula, object.__new__

    def method(self: Any, other: Any) -> Any:
        if thread.modes.allows_shortcuts and self._stype is DENSE:
            cls, tensor = type(self), self._t
            if type(other) is cls:
                operand = other._t
                direct = operand.dtype is tensor.dtype and other._ctx is self._ctx
            else:
                direct = type(other) in _PLAIN_NUMBERS and tensor.dtype in _PLAIN_FLOATS
                operand = float(other) if direct else other
            if direct and self._ctx.device_typeid <= LAST_PLAIN_TYPE:
                result = new(cls)
                try:
                    result._t = formula(tensor, operand)
                except RuntimeError:
                    return _call(operation, self, other)  # for its error message
                result._ctx, result._entry = self._ctx, None
                return result
        return _call(operation, self, other)

    return method


def array_on_right(operation: Operation, with_number: Method) -> Method:
    """``with_number(array, number)`` computes it with the number on the left."""

    def method(self: Any, other: Any) -> Any:
        return _call(operation, other, self) if isinstance(other, Array) else with_number(self, other)

    return method


def in_place(operation: Operation, update: Callable[[Tensor, Any], Any] | None) -> Method:
    """``update`` is the function, if there is one, that does exactly the same to floats in place."""

    def method(self: Any, other: Any) -> Any:
        if _read_only:
            _refuse_read_only(self)
        if update is not None and thread.modes.allows_shortcuts and self._stype is DENSE:
            tensor = self._t
            if type(other) in _PLAIN_NUMBERS and tensor.dtype in _PLAIN_FLOATS:
                update(tensor, float(other))
                return self
            if (
                type(other) is type(self)
                and other._ctx is self._ctx
                and other._t.dtype is tensor.dtype in _PLAIN_FLOATS
                and other._t.shape == tensor.shape
                and other._t.untyped_storage() is not tensor.untyped_storage()
            ):
                update(tensor, other._t)
                return self
        return _call(operation, self, other, out=self)

    return method


def with_number(operator: Operator) -> Method:
    """The method that calls ``operator`` on the array, with a number as its attribute ``scalar``."""
    operation = Operation(operator, operator, operator.function)
    return lambda self, number: _call(operation, self, number)
