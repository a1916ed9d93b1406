"""What a rule knows of the node that it translates, and the table of rules."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

import torch
from torch import Tensor

from mxnet._core.export.onnx.builder import Builder
from mxnet._core.export.onnx.terms import Dim, Term, ints
from mxnet._core.export.source import Source
from mxnet._core.graph.ir import Node, Value
from mxnet._core.registry.rules import UNKNOWN, Shape


class Translator(Protocol):
    builder: Builder
    source: Source

    def fixed_value(self, value: Value) -> Tensor | None:
        """The value, if it follows from the weights alone."""

    def inline(self, subgraph: Source, inputs: Sequence[str]) -> list[str]:
        """Add the nodes of a subgraph, and name its outputs."""


def course_of(source: Source, value: Value, axis: int) -> tuple[int, ...]:
    """A size at every probe."""
    return tuple(probe[value][axis] for probe in source.probes)


class Context:
    """One node, with its inputs as terms. Shapes have UNKNOWN for each size that moves."""

    def __init__(self, translator: Translator, node: Node, inputs: Sequence[str]) -> None:
        self.translator, self.builder, self.source = translator, translator.builder, translator.source
        self.node, self.attrs = node, node.attrs
        self.inputs = [Term(self.builder, name) for name in inputs]

    @property
    def data(self) -> Term:
        return self.inputs[0]

    @property
    def rank(self) -> int:
        return len(self.shape())

    @property
    def result_shape(self) -> Shape:
        return self.source.shape(Value(self.node))

    @property
    def result_type(self) -> torch.dtype:
        return self.source.types[Value(self.node)]

    def shape(self, index: int = 0) -> Shape:
        return self.source.shape(self.node.inputs[index])

    def sizes(self, index: int = 0) -> list[Dim]:
        """An input's sizes. Those that move are read when the graph runs."""
        tensor = self.inputs[index]
        return [tensor.size(axis) if size == UNKNOWN else size for axis, size in enumerate(self.shape(index))]

    def constant(self, value: Any, dtype: torch.dtype, hint: str = "constant") -> Term:
        return Term(self.builder, self.builder.constant(value, dtype, hint))

    def ints(self, *sizes: Dim) -> Term:
        return ints(self.builder, sizes)

    def number(self, size: Dim, dtype: torch.dtype) -> Term:
        """A size as a tensor of shape (1,)."""
        return size.cast(dtype) if isinstance(size, Term) else self.constant([size], dtype)

    def arange(self, count: Dim) -> Term:
        stop = count.squeeze(0) if isinstance(count, Term) else count
        return self.constant(0, torch.int64).op("Range", stop, 1)

    def full(self, sizes: Sequence[Dim], value: float, dtype: torch.dtype) -> Term:
        # Before opset 20, ConstantOfShape has no bfloat16.
        filler = torch.tensor([value], dtype=torch.float32 if dtype is torch.bfloat16 else dtype)
        return self.ints(*sizes).op("ConstantOfShape", value=filler).cast(dtype)

    def as_result(self, tensor: Term, sizes: Sequence[Dim]) -> Term:
        """Reshape to the node's result, of these sizes, with a constant shape if at most one of them moves."""
        known = self.result_shape
        if known.count(UNKNOWN) == 1 and 0 not in known:
            return tensor.reshape(*(-1 if size == UNKNOWN else size for size in known))
        return tensor.reshape(*(size if fixed == UNKNOWN else fixed for size, fixed in zip(sizes, known, strict=True)))


# A rule that returns None leaves the node to the derivation. Results are cast to the node's types afterwards.
Rule = Callable[[Context], Term | Sequence[Term] | None]
RuleT = TypeVar("RuleT", bound=Rule)
RULES: dict[str, Rule] = {}


def rule(*operators: str) -> Callable[[RuleT], RuleT]:
    def register(function: RuleT) -> RuleT:
        RULES.update(dict.fromkeys(operators, function))
        return function

    return register
