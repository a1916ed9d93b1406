"""Puts the inner graph of each of oneDNN's fused float32 nodes in its place. The passes then fuse them our way."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from mxnet._core.graph.ir import Node, Value, nodes_of, running_order
from mxnet._core.registry.operators import OPERATORS

FUSED_LAYERS = ("_sg_mkldnn_conv", "_sg_mkldnn_fully_connected")
_ATTENTION = {f"_sg_mkldnn_selfatt_{end}": f"_contrib_interleaved_matmul_selfatt_{end}" for end in ("qk", "valatt")}


def is_fused(node: Node) -> bool:
    return node.op_name in FUSED_LAYERS or node.op_name in _ATTENTION


def inlined(node: Node, inputs: Sequence[Value]) -> list[Value] | None:
    """What a fused float32 node computes from these inputs, in plain nodes."""
    if not is_fused(node) or node.attrs.quantized:
        return None
    if node.op_name in _ATTENTION:
        plain = OPERATORS[_ATTENTION[node.op_name]]
        return Node(plain, node.name, {"heads": node.text["heads"]}, inputs, node.layer).outputs
    (subgraph,) = node.attrs.subgraphs
    wired = zip(subgraph.variables, node.attrs.fusion.wires, strict=True)
    copies = {Value(variable): inputs[wire] for variable, wire in wired}
    for inner in subgraph.nodes:
        if inner.op:
            name = node.name if inner is subgraph.outputs[0].node else inner.name
            # A fused BatchNorm uses its running statistics even in training.
            text = inner.text | ({"use_global_stats": "True"} if inner.op_name == "BatchNorm" else {})
            copy = Node(inner.op, name, text, [copies[value] for value in inner.inputs], node.layer)
            copies.update(zip(inner.outputs, copy.outputs, strict=True))
    return [copies[subgraph.outputs[0]]]


def substituted(
    outputs: Sequence[Value], rule: Callable[[Node, list[Value]], Sequence[Value] | None]
) -> dict[Value, Value]:
    """Copies a graph onto the same variables. ``rule`` gets a node and its new inputs, and may give other results."""
    new: dict[Value, Value] = {}
    for node in running_order(outputs):
        inputs = [new[value] for value in node.inputs]
        results = rule(node, inputs) if node.op else node.outputs
        if results is None:
            results = Node(node.op, node.name, node.text, inputs, node.layer, node.attrs).outputs
        new.update(zip(node.outputs, results, strict=True))
    return new


def expanded(outputs: Sequence[Value]) -> list[Value]:
    """The graph without fused float32 nodes, on the same variables."""
    if not any(is_fused(node) and not node.attrs.quantized for node in nodes_of(outputs)):
        return list(outputs)
    new = substituted(outputs, inlined)
    return [new[value] for value in outputs]
