"""A straight line of ATen calls, whose numbers may be formulas in the sizes of its tensors."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch
from torch import Tensor

from mxnet._core.registry.rules import UNKNOWN, Shape


@dataclass(frozen=True)
class Ref:
    """A tensor, by its number. The inputs come first."""

    index: int


class Axis(NamedTuple):
    tensor: int
    axis: int


@dataclass(frozen=True)
class WholeFormula:
    """``(offset + the sum of the terms) / divisor``, without a remainder. A term is a factor times some sizes."""

    terms: tuple[tuple[int, tuple[Axis, ...]], ...]
    offset: int = 0
    divisor: int = 1

    def at(self, size: Callable[[Axis], int]) -> int:
        return (sum(factor * math.prod(map(size, axes)) for factor, axes in self.terms) + self.offset) // self.divisor


@dataclass(frozen=True)
class RealFormula:
    """``scale * (the product of some sizes + offset) ** power``."""

    axes: tuple[Axis, ...]
    scale: float
    offset: float
    power: float

    def at(self, size: Callable[[Axis], int]) -> float:
        return float(self.scale * (math.prod(map(size, self.axes)) + self.offset) ** self.power)


Formula = WholeFormula | RealFormula


def mapped(change: Callable[[Any], Any], nested: Any) -> Any:
    """The same lists and dictionaries, with every leaf changed. Tuples become lists."""
    if isinstance(nested, dict):
        return {key: mapped(change, each) for key, each in nested.items()}
    return [mapped(change, each) for each in nested] if isinstance(nested, list | tuple) else change(nested)


def leaves(nested: Any) -> list[Any]:
    found: list[Any] = []
    mapped(found.append, nested)
    return found


class Call(NamedTuple):
    name: str  # without the overload
    function: Callable[..., Tensor]
    args: list[Any]
    kwargs: dict[str, Any]
    result: int


@dataclass
class Program:
    """``shapes`` and ``types`` go by a tensor's number. A size that moves is UNKNOWN."""

    shapes: dict[int, Shape] = field(default_factory=dict)
    types: dict[int, torch.dtype] = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)
    outputs: list[int] = field(default_factory=list)

    def run(self, inputs: Sequence[Tensor]) -> list[Tensor]:
        """Compute it in PyTorch. It is a ValueError if a size moves that was taken as fixed."""
        tensors = dict(enumerate(inputs))

        def resolve(leaf: Any) -> Any:
            if isinstance(leaf, Formula):
                return leaf.at(lambda each: tensors[each.tensor].shape[each.axis])
            return tensors[leaf.index] if isinstance(leaf, Ref) else leaf

        for call in self.calls:
            result = tensors[call.result] = call.function(*mapped(resolve, call.args), **mapped(resolve, call.kwargs))
            expected = self.shapes[call.result]
            if any(fixed not in (UNKNOWN, size) for fixed, size in zip(expected, result.shape, strict=True)):
                raise ValueError(f"{call.name} gave the shape {tuple(result.shape)}, not {expected}.")
        return [tensors[index] for index in self.outputs]
