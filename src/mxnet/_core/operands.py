"""Python's arithmetic operators on arrays, with a short cut for the common, unrecorded case."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from mxnet._core.array import Array
from mxnet._core.devices import LAST_PLAIN_TYPE
from mxnet._core.eager import invoke, prepare
from mxnet._core.ledger import mode
from mxnet._core.ops.arithmetic import BINARY
from mxnet._core.ops.registry import OPERATORS

NUMBERS = (int, float, np.generic)
_MIRRORED = {"greater": "lesser", "greater_equal": "lesser_equal", "lesser": "greater", "lesser_equal": "greater_equal"}
_EXACT_IN_PLACE = {"add": "add_", "subtract": "sub_", "multiply": "mul_", "divide": "div_"}
_PLAIN_FLOATS = (torch.float32, torch.float64)  # a Python number needs no rounding to these first

Method = Callable[[Any, Any], Any]


def _general(name: str, left: Array, right: Any, out: Array | None = None) -> Any:
    binary = BINARY[name]
    if isinstance(right, Array):
        return invoke(type(left), prepare(OPERATORS[binary.broadcast.split()[0]], {}), (left, right), out)
    if isinstance(right, NUMBERS):
        return invoke(type(left), prepare(OPERATORS[binary.scalar.split()[0]], {"scalar": right}), (left,), out)
    raise TypeError(f"Cannot combine an NDArray with {type(right)}. Convert it with mx.nd.array().")


def array_on_left(name: str) -> Method:
    formula, new = BINARY[name].formula, object.__new__

    def method(self: Any, other: Any) -> Any:
        if not mode.recording:
            cls, tensor = type(self), self._t
            if type(other) is cls:
                operand = other._t
                direct = operand.dtype is tensor.dtype and other._ctx is self._ctx
            else:
                operand = other
                direct = type(other) is float and tensor.dtype in _PLAIN_FLOATS
            if direct and self._ctx.device_typeid <= LAST_PLAIN_TYPE:
                result = new(cls)
                try:
                    result._t = formula(tensor, operand)
                except RuntimeError:
                    return _general(name, self, other)  # for its error message
                result._ctx, result._entry = self._ctx, None
                return result
        return _general(name, self, other)

    return method


def array_on_right(name: str) -> Method:
    spelling = BINARY[name].scalar_on_left
    swapped = array_on_left(_MIRRORED.get(name, name))

    def method(self: Any, other: Any) -> Any:
        if isinstance(other, Array):
            return _general(name, other, self)
        if spelling and isinstance(other, NUMBERS):
            return invoke(type(self), prepare(OPERATORS[spelling.split()[0]], {"scalar": other}), (self,))
        return swapped(self, other)

    return method


def in_place(name: str) -> Method:
    update = getattr(torch.Tensor, _EXACT_IN_PLACE[name]) if name in _EXACT_IN_PLACE else None

    def method(self: Any, other: Any) -> Any:
        tensor = self._t
        if update is not None and not mode.recording and tensor.dtype in _PLAIN_FLOATS:
            if type(other) is float:
                update(tensor, other)
                return self
            if (
                type(other) is type(self)
                and other._ctx is self._ctx
                and other._t.dtype is tensor.dtype
                and other._t.shape == tensor.shape
                and other._t.untyped_storage() is not tensor.untyped_storage()
            ):
                update(tensor, other._t)
                return self
        return _general(name, self, other, out=self)

    return method
