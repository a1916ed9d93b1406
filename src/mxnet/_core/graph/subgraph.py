"""A graph that a control-flow node runs, and how it is cut out of the graph around it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from torch import Tensor

from mxnet._core.devices import context_of, place
from mxnet._core.graph.compiler import CompiledGraph
from mxnet._core.graph.inference import infer_shapes, infer_types
from mxnet._core.graph.ir import Node, Value, post_order
from mxnet._core.graph.rewriting import Situation
from mxnet._core.kernels.sparse.linking import dense_form
from mxnet._core.modes import thread
from mxnet._core.registry.integer_gradients import proxy_of
from mxnet._core.registry.operators import OPERATORS
from mxnet._core.registry.rules import Facts, Shapes, Types, known, require


class Subgraph(CompiledGraph):
    def written(self) -> list[int]:
        """The positions of the variables that it may write to."""
        targets = {node.inputs[index].node for node in self.nodes for index in node.mutated}
        return [position for position, variable in enumerate(self.variables) if variable in targets]

    def infer(self, kind: Facts[Any], given: Sequence[Any]) -> tuple[list[Any], list[Any]]:
        """What follows for the variables and the outputs, from the shapes or the types of some variables."""
        solve = infer_shapes if isinstance(kind, Shapes) else infer_types
        facts: Mapping[Value, Any] = solve(self.nodes, dict(zip(self.variables, given, strict=True)))
        return [facts.get(Value(each)) for each in self.variables], [facts.get(each) for each in self.outputs]

    def run(self, tensors: Sequence[Tensor], training: bool) -> list[Tensor]:
        recording = any(proxy_of(each).requires_grad for each in tensors)
        situation = Situation(tensors[0].device if tensors else place()[1], training, recording, False)
        # While recording, these tensors do not show the writes to their arrays, so no weights may be kept.
        program = self._program_for(
            context_of(situation.device), situation, tensors, optimized=not thread.modes.recording
        )
        return list(map(dense_form, program.run(tensors, tensors, None)))

    def empty_stacks(self, tensors: Sequence[Tensor], count: int) -> list[Tensor]:
        """The first ``count`` outputs, stacked over no steps."""
        shapes = self.infer(Shapes([], [], []), [tuple(each.shape) for each in tensors])[1][:count]
        types = self.infer(Types([], [], []), [each.dtype for each in tensors])[1]
        require(all(map(known, shapes)), "no step ran, and the shapes of its outputs depend on their values.")
        return [tensors[0].new_zeros(0, *shape, dtype=dtype) for shape, dtype in zip(shapes, types, strict=False)]


def cut_out(outputs: Sequence[Value], start: int) -> tuple[Subgraph, list[Value]]:
    """The nodes made since serial number ``start``, as a subgraph, and the outer value for each of its variables."""
    copies: dict[Value, Value] = {}
    outer: dict[Node, Value] = {}

    def is_inside(node: Node) -> bool:
        return node.op is not None and node.serial > start

    def inside(value: Value) -> Value:
        if value not in copies:
            copies[value] = Value(Node(None, value.name, {} if value.node.op else value.node.text))
            outer[copies[value].node] = value
        return copies[value]

    inner = post_order((value.node for value in outputs), within=is_inside)
    for node in sorted(inner, key=lambda each: each.serial):
        copy = Node(node.op, node.name, node.text, [inside(value) for value in node.inputs], node.layer, node.attrs)
        copies.update(zip(node.outputs, copy.outputs, strict=True))
    heads: list[Value] = []
    for position, value in enumerate(map(inside, outputs)):
        needs_copy = value.node.op is None or value in heads  # MXNet wants each output to be a node's own
        heads.append(Value(Node(OPERATORS["_copy"], f"copy{position}", {}, [value])) if needs_copy else value)
    subgraph = Subgraph(heads)
    return subgraph, [outer[variable] for variable in subgraph.variables]
