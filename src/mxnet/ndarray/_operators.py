"""Which of the classic operators stand behind ``+``, ``<`` and their kin on an NDArray."""

from __future__ import annotations

from mxnet._core.imperative import python_operators
from mxnet._core.imperative.python_operators import Method, Operation
from mxnet._core.ops.tensor.arithmetic import BINARY, IN_PLACE
from mxnet._core.registry.operators import OPERATORS, Operator

_MIRRORED = {"greater": "lesser", "greater_equal": "lesser_equal", "lesser": "greater", "lesser_equal": "greater_equal"}


def _first(names: str) -> Operator:
    return OPERATORS[names.split()[0]]


def _operation(name: str) -> Operation:
    binary = BINARY[name]
    return Operation(_first(binary.broadcast), _first(binary.scalar), binary.formula)


def array_on_left(name: str) -> Method:
    return python_operators.array_on_left(_operation(name))


def array_on_right(name: str) -> Method:
    if names := BINARY[name].scalar_on_left:
        return python_operators.array_on_right(_operation(name), python_operators.with_number(_first(names)))
    return python_operators.array_on_right(_operation(name), array_on_left(_MIRRORED.get(name, name)))


def in_place(name: str) -> Method:
    return python_operators.in_place(_operation(name), IN_PLACE.get(name))
