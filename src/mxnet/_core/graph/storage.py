"""Graphs to and from the plain data of ``-symbol.json``."""

from __future__ import annotations

from collections.abc import Sequence

from mxnet._core.errors import MXNetError
from mxnet._core.formats import symbol_json
from mxnet._core.formats.symbol_json import StoredGraph, StoredNode
from mxnet._core.graph import upgrades
from mxnet._core.graph.ir import Node, Value, copy_nodes, nodes_of
from mxnet._core.graph.missing import stand_in
from mxnet._core.ops.registry import OPERATORS


def to_json(outputs: Sequence[Value]) -> str:
    nodes = nodes_of(outputs)
    positions = {node: position for position, node in enumerate(nodes)}
    stored = [
        StoredNode(
            node.op_name,
            node.name,
            node.text,
            [(positions[value.node], value.slot) for value in node.inputs],
            len(node.output_names),
            tuple(index for index, name in enumerate(node.input_names) if node.op and name in node.op.aux),
        )
        for node in nodes
    ]
    return symbol_json.dumps(StoredGraph(stored, [(positions[value.node], value.slot) for value in outputs]))


def from_json(text: str, source: str) -> list[Value]:
    return _built(symbol_json.loads(text, source), source)


def from_file(path: str) -> list[Value]:
    return _built(symbol_json.read_file(path), path)


def _built(graph: StoredGraph, source: str) -> list[Value]:
    nodes: list[Node] = []
    try:
        for stored in graph.nodes:
            inputs = [Value(nodes[position], slot) for position, slot in stored.inputs]
            nodes.append(_node(stored, inputs, graph.version))
    except MXNetError as error:
        raise symbol_json.invalid(source, error) from None
    return [Value(nodes[position], slot) for position, slot in graph.heads]


def _node(stored: StoredNode, inputs: list[Value], version: int) -> Node:
    for_inputs = upgrades.upgrade(stored, version)
    op = OPERATORS.get(stored.op)
    if stored.op != "null" and (op is None or op.internal):
        op = stand_in(stored.op, len(inputs), stored.outputs)
    node = Node(op, stored.name, stored.attrs, inputs)
    upgrades.complete_inputs(node, for_inputs)
    node.check_arity()
    if stored.outputs > len(node.output_names):
        raise node.failure(MXNetError(f"its output {stored.outputs - 1} is read, but it has {len(node.output_names)}."))
    return node


def without_amp_casts(outputs: Sequence[Value]) -> Sequence[Value]:
    """The graph without the casts that mixed precision put in."""
    casts = ("amp_cast", "amp_multicast")
    if not any(node.op_name in casts for node in nodes_of(outputs)):
        return outputs
    copies = copy_nodes(outputs)
    outputs = [copies[value] for value in outputs]
    sources: dict[Value, Value] = {}
    for node in nodes_of(outputs):
        node.inputs = [sources.get(value, value) for value in node.inputs]
        if node.op_name in casts:
            sources.update(zip(node.outputs, node.inputs, strict=True))
    return [sources.get(value, value) for value in outputs]
