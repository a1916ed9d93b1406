"""Graphs to and from the plain data of ``-symbol.json``."""

from __future__ import annotations

from collections.abc import Sequence

from mxnet._core.errors import MXNetError
from mxnet._core.formats import symbol_json
from mxnet._core.formats.symbol_json import StoredGraph, StoredNode
from mxnet._core.graph import upgrades
from mxnet._core.graph.ir import Node, Value, copy_nodes, nodes_of
from mxnet._core.graph.missing import stand_in
from mxnet._core.graph.subgraph import Subgraph
from mxnet._core.modes import thread
from mxnet._core.ops.custom import REGISTERED
from mxnet._core.registry.checks import located
from mxnet._core.registry.operators import OPERATORS

# MXNet writes these operators of mx.np as Python ones, under an op_type of its own.
_WRITTEN_AS_CUSTOM = {"_npi_resize": "resize_fallback", "_npi_unravel_index": "unravel_index_fallback"}


def to_json(outputs: Sequence[Value]) -> str:
    return symbol_json.dumps(_stored(outputs))


def _stored(outputs: Sequence[Value]) -> StoredGraph:
    nodes = nodes_of(outputs)
    positions = {node: position for position, node in enumerate(nodes)}
    stored = [
        StoredNode(
            "Custom" if node.op_name in _WRITTEN_AS_CUSTOM else node.op_name,
            node.name,
            node.text | ({"op_type": _WRITTEN_AS_CUSTOM[node.op_name]} if node.op_name in _WRITTEN_AS_CUSTOM else {}),
            [(positions[value.node], value.slot) for value in node.inputs],
            len(node.output_names),
            tuple(node.states),
            subgraphs=[_stored(each.outputs) for each in getattr(node.attrs, "subgraphs", ())],
        )
        for node in nodes
    ]
    return StoredGraph(
        stored, [(positions[value.node], value.slot) for value in outputs], numpy_shapes=thread.modes.numpy_shapes
    )


def from_json(text: str, source: str) -> list[Value]:
    return _loaded(symbol_json.loads(text, source), source)


def from_file(path: str) -> list[Value]:
    return _loaded(symbol_json.read_file(path), path)


def _loaded(graph: StoredGraph, source: str) -> list[Value]:
    if thread.modes.numpy_shapes and not graph.numpy_shapes:
        try:
            upgrades.to_numpy_shapes(graph)
        except MXNetError as error:
            raise symbol_json.invalid(source, error) from None
    return _built(graph, source)


def _built(graph: StoredGraph, source: str) -> list[Value]:
    nodes: list[Node] = []
    try:
        for stored in graph.nodes:
            inputs = [Value(nodes[position], slot) for position, slot in stored.inputs]
            nodes.append(_node(stored, inputs, graph.version, source))
    except MXNetError as error:
        raise symbol_json.invalid(source, error) from None
    return [Value(nodes[position], slot) for position, slot in graph.heads]


def _node(stored: StoredNode, inputs: list[Value], version: int, source: str) -> Node:
    for_inputs = upgrades.upgrade(stored, version)
    for name, op_type in _WRITTEN_AS_CUSTOM.items():
        if stored.op == "Custom" and stored.attrs.get("op_type") == op_type:
            stored.op = name
            del stored.attrs["op_type"]
    op = OPERATORS.get(stored.op)
    name, attrs = stored.op, None
    if name == "Custom" and stored.attrs.get("op_type") not in REGISTERED:
        op = None
    if name != "null" and (op is None or op.internal):
        op = stand_in(name, len(inputs), stored.outputs)
    elif op is not None and stored.subgraphs:
        subgraphs = [Subgraph(_built(each, source)) for each in stored.subgraphs]
        try:
            attrs = op.parse({**stored.attrs, "subgraphs": subgraphs})
        except MXNetError as error:
            raise located(error, name, None, stored.name) from None
    node = Node(op, stored.name, stored.attrs, inputs, attrs=attrs)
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
