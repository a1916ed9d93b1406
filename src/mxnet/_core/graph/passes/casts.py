"""The passes on the casts of mixed precision."""

from __future__ import annotations

from collections.abc import Sequence

import torch

from mxnet._core.dtypes import HALF
from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.rewriting import Graph

_LAYERS = ("Convolution", "Convolution_v1", "Deconvolution", "FullyConnected", "_fused_convolution")


def stored_form(graph: Graph, value: Value) -> tuple[Value, torch.dtype | None]:
    """The float32 variable that ``value`` is a 16-bit cast of, and that type. For any other value, itself and None."""
    node = value.node
    if node.op_name == "amp_cast" and node.attrs.dtype in HALF:
        (source,) = node.inputs
        if source.node.op is None and graph.types.get(source) is torch.float32:
            return source, node.attrs.dtype
    return value, None


def drop_idle_casts(graph: Graph) -> int:
    """Remove the casts to the type that a value has already, which would stand between nodes that can be fused."""

    def rule(graph: Graph, node: Node) -> Sequence[Value] | None:
        if node.op_name not in ("amp_cast", "amp_multicast") or not all(each in graph.types for each in node.outputs):
            return None
        pairs = [(source, graph.types[result]) for source, result in zip(node.inputs, node.outputs, strict=True)]
        if all(graph.types[source] is not dtype for source, dtype in pairs):
            return None
        return [
            source if graph.types[source] is dtype else Value(graph.add("amp_cast", [source], [node], dtype=dtype))
            for source, dtype in pairs
        ]

    return graph.rewrite(rule)


def absorb_weight_casts(graph: Graph) -> int:
    """Let a convolution read its float32 weight and bias. It rounds them while it arranges them for its kernel."""

    def rule(graph: Graph, node: Node) -> Sequence[Value] | None:
        if node.op_name != "_fused_convolution":
            return None
        inputs = [stored_form(graph, each)[0] if _is_weight(node, at) else each for at, each in enumerate(node.inputs)]
        return None if inputs == node.inputs else graph.add(node.op_name, inputs, [node], **vars(node.attrs)).outputs

    return graph.rewrite(rule)


def keep_cast_weights(graph: Graph) -> int:
    """Where a weight or a bias needs no gradient, cast it once and keep the result."""
    # Others could write over the kept array, or hand it to the caller.
    exposed = {each for node in graph.nodes for at, each in enumerate(node.inputs) if not _is_weight(node, at)}
    exposed.update(graph.outputs)

    def rule(graph: Graph, node: Node) -> Sequence[Value] | None:
        variable, dtype = stored_form(graph, Value(node))
        if dtype is None or Value(node) in exposed or graph.needs_gradient(Value(node)):
            return None
        return graph.add("_kept_cast", [variable], [node], dtype=dtype).outputs

    return graph.rewrite(rule)


def _is_weight(node: Node, position: int) -> bool:
    return node.op_name in _LAYERS and (position == 1 or (position == 2 and not node.attrs.no_bias))
