"""What is known of a compiled graph at one set of shapes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping

import torch

from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.rewriting import Graph
from mxnet._core.registry.rules import Shape, known


class Facts:
    """``shapes`` are those of the original graph's values."""

    def __init__(self, graph: Graph, shapes: Mapping[Value, Shape]) -> None:
        self.graph = graph
        self.nodes = [node for node in graph.nodes if node.op and not node.op.cached]
        self.shapes = {value: shapes[old] for value, old in graph.originals.items() if known(shapes.get(old))}
        self._is_native: dict[Node, bool] = {}
        self.readers: dict[Value, list[Node]] = defaultdict(list)
        for node in self.nodes:
            for value in node.inputs:
                self.readers[value].append(node)

    def shape(self, value: Value) -> Shape:
        return self.shapes[value]

    def is_plain(self, value: Value) -> bool:
        """Whether it is float32, of a known shape and not empty."""
        return self.graph.types.get(value) is torch.float32 and 0 not in self.shapes.get(value, (0,))

    def is_native(self, node: Node) -> bool:
        """Whether all that it reads and gives is for a native kernel, weights that a pass has packed included."""
        if node not in self._is_native:
            inputs = (value for value in node.inputs if value in self.graph.originals)  # a pass's helpers are not
            self._is_native[node] = all(map(self.is_plain, (*inputs, *node.outputs)))
        return self._is_native[node]

    def is_read_only_by(self, value: Value, nodes: Collection[Node]) -> bool:
        return value not in self.graph.outputs and all(reader in nodes for reader in self.readers[value])
