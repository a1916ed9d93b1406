"""How the NumPy family is declared, and its rules for result types."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import OPERATORS, op
from mxnet._core.registry.rules import Shape, ShapeRule, Shapes, TypeRule, Types

np_op = functools.partial(op, family="numpy")


def classic(name: str) -> Callable[..., Any]:
    """A classic operator's function on tensors, with its own backward pass if it has one."""
    return OPERATORS[name].compute


def promoted(*types: torch.dtype) -> torch.dtype:
    """The type that mixed operands compute in. As in 1.9.1, integers never widen a float."""
    result = functools.reduce(torch.promote_types, types)
    return torch.int32 if result is torch.int16 else result  # MXNet has no int16


def floating(dtype: torch.dtype) -> torch.dtype:
    """The type of a result that need not be whole."""
    return dtype if dtype.is_floating_point else torch.float32


def as_type(tensor: Tensor, dtype: torch.dtype) -> Tensor:
    return tensor if tensor.dtype is dtype else tensor.to(dtype)


def in_one_type(*tensors: Tensor) -> list[Tensor]:
    dtype = promoted(*(each.dtype for each in tensors))
    return [as_type(each, dtype) for each in tensors]


def result_shape(rule: Callable[..., Shape | list[Shape] | None]) -> ShapeRule:
    """A one-way rule that needs only the inputs' ranks: ``rule(attrs, *input_shapes)`` may meet unknown sizes."""

    def apply(shapes: Shapes, attrs: Attrs) -> None:
        if None not in shapes.inputs:
            result = rule(attrs, *shapes.inputs)
            for index, shape in enumerate(result if isinstance(result, list) else [result]):
                shapes.output(index, shape)

    return apply


def result_type(rule: Callable[..., torch.dtype | list[torch.dtype]]) -> TypeRule:
    """A one-way rule: ``rule(attrs, *input_types)`` gives the type of all outputs, or a list with each one's."""

    def apply(types: Types, attrs: Attrs) -> None:
        if None not in types.inputs:
            result = rule(attrs, *types.inputs)
            for index, dtype in enumerate(result if isinstance(result, list) else [result] * len(types.outputs)):
                types.output(index, dtype)

    return apply


promoted_type = result_type(lambda attrs, *types: promoted(*types))
floating_type = result_type(lambda attrs, *types: floating(promoted(*types)))
boolean_type = result_type(lambda attrs, *types: torch.bool)
index_type = result_type(lambda attrs, *types: torch.int64)
