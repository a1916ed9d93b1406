"""Puts the inner graph of each of oneDNN's fused float32 nodes in its place. The passes then fuse them our way."""

from __future__ import annotations

from collections.abc import Sequence

from mxnet._core.graph.ir import Node, Value, nodes_of, running_order
from mxnet._core.registry.operators import OPERATORS

_LAYERS = ("_sg_mkldnn_conv", "_sg_mkldnn_fully_connected")
_ATTENTION = {f"_sg_mkldnn_selfatt_{end}": f"_contrib_interleaved_matmul_selfatt_{end}" for end in ("qk", "valatt")}


def _is_expandable(node: Node) -> bool:
    return node.op_name in (*_LAYERS, *_ATTENTION) and not node.attrs.quantized


def _inlined(node: Node, inputs: Sequence[Value]) -> Value:
    if node.op_name in _ATTENTION:
        plain = OPERATORS[_ATTENTION[node.op_name]]
        return Value(Node(plain, node.name, {"heads": node.text["heads"]}, inputs, node.layer))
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
    return copies[subgraph.outputs[0]]


def expanded(outputs: Sequence[Value]) -> list[Value]:
    """The graph without such nodes, on the same variables."""
    if not any(map(_is_expandable, nodes_of(outputs))):
        return list(outputs)
    new: dict[Value, Value] = {}
    for node in running_order(outputs):
        inputs = [new[value] for value in node.inputs]
        if _is_expandable(node):
            results = [_inlined(node, inputs)]
        else:
            results = (Node(node.op, node.name, node.text, inputs, node.layer, node.attrs) if node.op else node).outputs
        new.update(zip(node.outputs, results, strict=True))
    return [new[value] for value in outputs]
