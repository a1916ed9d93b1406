"""What shape and type rules are written with, and the rules that many operators share.

A rule gets what is known so far about one node's inputs and outputs, and adds what follows, in either direction. It
runs again whenever more is known. Eager calls run it too, so a rule is also the one place that checks an operator's
inputs. An unknown shape or type is None, and an unknown dimension is ``UNKNOWN``.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeGuard, TypeVar

import torch

from mxnet._core import dtypes
from mxnet._core.errors import MXNetError
from mxnet._core.registry.attributes import Attrs

Shape = tuple[int, ...]
UNKNOWN = -1
Fact = TypeVar("Fact")


class Facts(Generic[Fact]):
    """The shapes, or the types, of one node's inputs and outputs."""

    __slots__ = ("inputs", "names", "outputs")

    def __init__(self, names: Sequence[str], inputs: list[Fact | None], outputs: list[Fact | None]) -> None:
        self.names, self.inputs, self.outputs = names, inputs, outputs

    @staticmethod
    def merge(what: str, present: Any, expected: Any) -> Any:
        raise NotImplementedError

    def input(self, index: int, expected: Fact | None) -> None:
        """State what an input must be. It is an error if it is known to be otherwise."""
        self.inputs[index] = self.merge(self.names[index], self.inputs[index], expected)

    def output(self, index: int, expected: Fact | None) -> None:
        self.outputs[index] = self.merge("the output", self.outputs[index], expected)

    def unify(self, inputs: Sequence[int] | None = None, outputs: Sequence[int] | None = None) -> None:
        """Make these inputs and outputs (all, by default) alike."""
        inputs = range(len(self.inputs)) if inputs is None else inputs
        outputs = range(len(self.outputs)) if outputs is None else outputs
        common = None
        for index in inputs:
            common = self.merge(self.names[index], self.inputs[index], common)
        for index in outputs:
            common = self.merge("the output", self.outputs[index], common)
        for index in inputs:
            self.inputs[index] = common
        for index in outputs:
            self.outputs[index] = common


class Shapes(Facts[Shape]):
    __slots__ = ()

    @staticmethod
    def merge(what: str, present: Shape | None, expected: Shape | None) -> Shape | None:
        if expected is None or present == expected:
            return present
        if present is None:
            if min(expected, default=0) < UNKNOWN:
                raise MXNetError(f"{what} would have the impossible shape {tuple(expected)}.")
            return tuple(expected)
        if len(present) == len(expected):
            pairs = list(zip(present, expected, strict=True))
            if all(size == other or UNKNOWN in (size, other) for size, other in pairs):
                return tuple(max(pair) for pair in pairs)
        raise MXNetError(f"{what} must have shape {show(expected)}, got {show(present)}.")


class Types(Facts[torch.dtype]):
    __slots__ = ()

    @staticmethod
    def merge(what: str, present: torch.dtype | None, expected: torch.dtype | None) -> torch.dtype | None:
        if present is not None and expected is not None and present is not expected:
            raise MXNetError(
                f"{what} must be {dtypes.NAMES[expected]}, got {dtypes.NAMES[present]}. Convert it with astype()."
            )
        return expected if present is None else present


ShapeRule = Callable[[Shapes, Attrs], None]
TypeRule = Callable[[Types, Attrs], None]


def show(shape: Sequence[int] | None) -> str:
    return "unknown" if shape is None else str(tuple(shape)).replace(str(UNKNOWN), "?")


def known(shape: Shape | None) -> TypeGuard[Shape]:
    return shape is not None and UNKNOWN not in shape


def require(condition: object, message: str) -> None:
    if not condition:
        raise MXNetError(message)


def axis_index(axis: int, rank: int, name: str = "axis") -> int:
    """``axis`` counted from the front."""
    if not -rank <= axis < rank:
        raise MXNetError(f"{name} must be between {-rank} and {rank - 1} for {rank} dimensions, got {axis}.")
    return axis % rank


def broadcast(left: Shape, right: Shape) -> Shape:
    rank = max(len(left), len(right))
    sizes = []
    for one, other in zip((1,) * (rank - len(left)) + left, (1,) * (rank - len(right)) + right, strict=True):
        if one != other and 1 not in (one, other) and UNKNOWN not in (one, other):
            raise MXNetError(f"shapes {show(left)} and {show(right)} cannot be broadcast together.")
        sizes.append(other if one == 1 else one if other == 1 else max(one, other))
    return tuple(sizes)


def no_rule(facts: Facts[Any], attrs: Attrs) -> None:
    """For operators that inference never meets, or knows nothing about."""


def same_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify()


def broadcast_shape(shapes: Shapes, attrs: Attrs) -> None:
    left, right = shapes.inputs
    if left is not None and right is not None:
        shapes.output(0, broadcast(left, right))


def forward(rule: Callable[..., Shape | list[Shape]]) -> ShapeRule:
    """A one-way rule: ``rule(attrs, *input_shapes)`` gives the output's shape, or a list, once all inputs are known."""

    def apply(shapes: Shapes, attrs: Attrs) -> None:
        if all(map(known, shapes.inputs)):
            result = rule(attrs, *shapes.inputs)
            for index, shape in enumerate(result if isinstance(result, list) else [result]):
                shapes.output(index, shape)

    return apply


def same_type(types: Types, attrs: Attrs) -> None:
    types.unify()


def float_type(types: Types, attrs: Attrs) -> None:
    """All alike, and floating-point."""
    types.unify()
    dtype = types.outputs[0]
    if dtype is not None and not dtype.is_floating_point:
        raise MXNetError(f"the data must be floating-point, got {dtypes.NAMES[dtype]}. Convert with astype().")


def type_of(*inputs: int) -> TypeRule:
    """The outputs have the type of these inputs. The others, such as indices, may have any."""
    return lambda types, attrs: types.unify(inputs)


def declared_type(types: Types, attrs: Attrs) -> None:
    """The outputs have the type that ``dtype`` names or, where that is None, the first input's."""
    if attrs.dtype is None:
        types.unify(range(min(1, len(types.inputs))))
    else:
        for index in range(len(types.outputs)):
            types.output(index, attrs.dtype)
