"""What a rule knows of its node: attributes, ranks, types and weights, but no size of the data."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
import torch

from mxnet._core.export.pytorch.statements import Argument, Layer, Like, Marks, Stored
from mxnet._core.export.pytorch.text import listed, literal
from mxnet._core.export.source import Source, Weight
from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.subgraph import Subgraph
from mxnet._core.registry.operators import OPERATORS
from mxnet._core.registry.rules import Shape

Rule = Callable[["Site"], str | None]
RULES: dict[str, Rule] = {}


def rule(*operators: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        RULES.update({OPERATORS[name].name: function for name in operators})
        return function

    return register


def option(keyword: str, value: object, default: object) -> Argument:
    return Argument(keyword, literal(value), literal(default))


def required(keyword: str, value: object) -> Argument:
    return Argument(keyword, literal(value))


class Operand(NamedTuple):
    """What a variable of a subgraph is bound to."""

    code: str
    shape: Shape
    dtype: torch.dtype


class Surroundings(Protocol):
    """The graph that is being lowered, as the rules see it."""

    source: Source
    modules: Collection[Node]
    marks: Marks
    shapes: dict[Value, Shape]
    types: dict[Value, torch.dtype]
    code: dict[Value, str]
    float_type: torch.dtype
    readers: defaultdict[Value, list[Node]]
    in_place: set[Node]

    def inline(self, site: Site, subgraph: Subgraph, operands: Sequence[Operand]) -> tuple[list[str], list[str]]: ...


class Site:
    """One node, as its rule sees it. ``x`` and ``inputs`` are code."""

    def __init__(self, lowering: Surroundings, node: Node) -> None:
        self.lowering, self.node, self.attrs = lowering, node, node.attrs
        self.inputs = [lowering.code[value] for value in node.inputs]
        self.target = listed(["{}"] * len(node.outputs))  # how the expression is unpacked
        self.preamble: list[str] = []
        self.notes: list[str] = []

    @property
    def x(self) -> str:
        return self.inputs[0]

    def rank(self, position: int = 0) -> int:
        return len(self.lowering.shapes[self.node.inputs[position]])

    def dtype(self, position: int = 0) -> torch.dtype:
        return self.lowering.types[self.node.inputs[position]]

    @property
    def result_type(self) -> torch.dtype:
        return self.lowering.types[Value(self.node)]

    @property
    def keeps_type(self) -> bool:
        return all(self.lowering.types[each] == self.result_type for each in self.node.inputs)

    @property
    def is_float(self) -> bool:
        """Whether the inputs and the result have one floating-point type."""
        return self.keeps_type and self.result_type.is_floating_point

    def number(self, value: float) -> float:
        """Without the digits that come from storing it as a float32."""
        with np.errstate(over="ignore"):
            narrow = np.float32(value)
        short = float(str(narrow)) if float(narrow) == value and self.result_type != torch.float64 else float(value)
        return int(short) if short and short.is_integer() and abs(short) < 1e6 else short

    def like(self, dtype: torch.dtype | None = None) -> str:
        return self.lowering.marks.of(Like(dtype))

    def spelled_type(self, dtype: torch.dtype) -> str:
        """The model's own float type is read from a tensor, so that it follows ``model.double()``."""
        return f"{self.like(dtype)}.dtype" if dtype == self.lowering.float_type else str(dtype)

    def weight(self, value: Value) -> Weight | None:
        found = self.lowering.marks.only(self.lowering.code[value])
        return self.lowering.source.weights.get(found.node) if isinstance(found, Value) else None

    def stored(self, value: Value, *, is_parameter: bool = True) -> Stored | None:
        if (weight := self.weight(value)) is None:
            return None
        return Stored(self.lowering.code[value], weight.tensor, is_parameter, is_parameter and weight.trainable)

    def parameters(self, *names: str) -> dict[str, Stored] | None:
        """The inputs after the first under these names, if all are weights."""
        found = {name: self.stored(value) for name, value in zip(names, self.node.inputs[1:], strict=False)}
        return None if None in found.values() else {name: each for name, each in found.items() if each}

    def layer(self, constructor: str, hint: str, *arguments: Argument, state: Mapping[str, Stored] = {}) -> str:
        """A module to call."""
        weight = self.weight(self.node.inputs[1]) if state else None
        if state:
            arguments = (*arguments, option("dtype", next(iter(state.values())).tensor.dtype, torch.float32))
        return self.lowering.marks.of(Layer(constructor, arguments, dict(state), hint, weight.name if weight else ""))

    def module_or(self, function: str, constructor: str, *arguments: Argument) -> str:
        """A layer without weights is a module where the user made it a block, and a function elsewhere."""
        if self.node not in self.lowering.modules:
            return function
        return f"{self.layer(constructor, constructor.removeprefix('nn.').lower(), *arguments)}({self.x})"
