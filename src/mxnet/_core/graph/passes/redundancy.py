"""Computes once what a graph computes several times."""

from __future__ import annotations

from collections.abc import Sequence

from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.rewriting import Graph


def merge_repeats(graph: Graph) -> int:
    """Reuse the result of an earlier node with the same operator, attributes and inputs."""
    written = {node.inputs[index] for node in graph.nodes for index in node.mutated}
    earlier: dict[object, Node] = {}

    def rule(graph: Graph, node: Node) -> Sequence[Value] | None:
        op = node.op
        assert op is not None
        # Sharing an overridden backward would run it once on summed gradients, which a loss head ignores.
        if op.random or op.backward or op.declaration.open_attributes or not written.isdisjoint(node.inputs):
            return None
        first = earlier.setdefault((op, repr(node.attrs), *node.inputs), node)
        return None if first is node else first.outputs

    return graph.rewrite(rule)
