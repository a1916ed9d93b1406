"""The copy of a graph that passes rewrite, and what they may know about it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import torch

from mxnet._core.graph.ir import Node, Value, copy_nodes, nodes_of, post_order
from mxnet._core.registry.operators import OPERATORS, Operator
from mxnet._core.registry.rules import Shape, known

Answer = TypeVar("Answer")


class Situation(NamedTuple):
    """What passes and generated code may depend on, apart from the inputs and the settings."""

    device: torch.device
    training: bool
    recording: bool
    watched: bool


class Assumption(NamedTuple):
    """Something that a pass asked about shapes. The program also serves other shapes that give the same answer."""

    question: Callable[..., Any]
    values: tuple[Value, ...]
    answer: Any

    def holds(self, shapes: Mapping[Value, Shape]) -> bool:
        return bool(_ask(self.question, [shapes.get(value) for value in self.values]) == self.answer)


def _ask(question: Callable[..., Answer], shapes: Sequence[Shape | None]) -> Answer | None:
    return question(*shapes) if all(map(known, shapes)) else None


class Graph:
    """A graph on its way to becoming a program."""

    def __init__(
        self,
        variables: Sequence[Node],
        outputs: Sequence[Value],
        situation: Situation,
        shapes: Mapping[Value, Shape],
        types: Mapping[Value, torch.dtype],
        needs_gradient: Sequence[bool],
    ) -> None:
        copies = copy_nodes(outputs)
        self.device, self.training, self.recording, self.watched = situation
        self.variables = [copies[Value(variable)].node for variable in variables]
        self.outputs = [copies[value] for value in outputs]
        self.assumptions: list[Assumption] = []
        # For each value here, the one of the original graph that has the same numbers. A pass's helpers have none.
        self.originals = {copy: value for value, copy in copies.items()}
        self.types = {copy: types[value] for value, copy in copies.items() if value in types}
        self._shapes = shapes
        self._sources_of_gradient = {node for node, needs in zip(self.variables, needs_gradient, strict=True) if needs}
        for value, copy in copies.items():
            copy.node.covers = (value.node,)
        self._survey([copy.node for copy in copies.values()])

    def _survey(self, order: Sequence[Node]) -> None:
        live = set(nodes_of(self.outputs))
        self.nodes = post_order(node for node in order if node in live)
        self.uses = Counter([*(value for node in self.nodes for value in node.inputs), *self.outputs])
        self._differentiated = set(self._sources_of_gradient)
        for node in self.nodes:
            if any(value.node in self._differentiated for value in node.inputs):
                self._differentiated.add(node)

    def needs_gradient(self, value: Value) -> bool:
        """Whether a backward pass may go through ``value``."""
        return value.node in self._differentiated

    def ask(self, question: Callable[..., Answer], *values: Value) -> Answer | None:
        """``question(*shapes)``, or None if a shape is unknown. The vaguer the answer, the fewer recompilations."""
        if not all(value in self.originals for value in values):
            return None
        originals = tuple(self.originals[value] for value in values)
        answer = _ask(question, [self._shapes.get(value) for value in originals])
        self.assumptions.append(Assumption(question, originals, answer))
        return answer

    def rank(self, value: Value) -> int | None:
        return self.ask(len, value)

    def absorbable(self, value: Value, *operators: str) -> Node | None:
        """The node that makes ``value``, if it is one of these operators and its only reader may do its work."""
        node = value.node
        if node.op_name not in operators or sum(self.uses[each] for each in node.outputs) != 1:
            return None
        # Its work would move later, past other users of the state that it writes.
        if self.training and any(self.uses[node.inputs[index]] > 1 for index in node.mutated):
            return None
        return node

    def add(self, operator: str | Operator, inputs: Sequence[Value], covers: Sequence[Node], /, **attrs: Any) -> Node:
        """A new node that does the work of ``covers``, in running order. It goes by the first one's name and layer."""
        op, first = OPERATORS[operator] if isinstance(operator, str) else operator, covers[0]
        node = Node(op, first.name, {}, inputs, first.layer, op.parse(attrs))
        node.covers = tuple(original for each in covers for original in each.covers)
        if any(map(self.needs_gradient, inputs)):
            self._differentiated.add(node)
        return node

    def rewrite(self, rule: Callable[[Graph, Node], Sequence[Value] | None]) -> int:
        """Offer each node to ``rule``, which may give values to stand for its outputs. Returns how often it did."""
        replaced: dict[Value, Value] = {}
        order, count = [], 0
        for node in self.nodes:
            node.inputs = [replaced.get(value, value) for value in node.inputs]
            values = rule(self, node) if node.op else None
            order.append(node)
            if values is None:
                continue
            count += 1
            for old, new in zip(node.outputs, values, strict=True):
                replaced[old] = new
                self.uses[new] += self.uses[old]
                if old in self.types:
                    self.types.setdefault(new, self.types[old])
                if old in self.originals:
                    self.originals.setdefault(new, self.originals[old])
                order.append(new.node)
        if count:
            self.outputs = [replaced.get(value, value) for value in self.outputs]
            self._survey(order)
        return count
