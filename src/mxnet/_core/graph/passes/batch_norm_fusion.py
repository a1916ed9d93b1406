"""Lets a BatchNorm do the ReLU, or the sum and the ReLU, that follow it, which saves passes over memory."""

from __future__ import annotations

import operator
from collections.abc import Sequence

from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.rewriting import Graph

_KEPT_ATTRIBUTES = ("eps", "momentum", "fix_gamma", "use_global_stats", "axis")


def fuse_batch_norm(graph: Graph) -> int:
    """Make one node of ``relu(BatchNorm(x))`` and of ``relu(BatchNorm(x) + other)``."""
    return graph.rewrite(_fuse)


def _fuse(graph: Graph, relu: Node) -> Sequence[Value] | None:
    if relu.op_name != "relu" and not (relu.op_name == "Activation" and relu.attrs.act_type == "relu"):
        return None
    (source,) = relu.inputs
    if norm := _absorbable_norm(graph, source):
        return _fused(graph, [norm, relu], [])
    if add := graph.absorbable(source, "elemwise_add", "broadcast_add"):
        for normalized, other in (add.inputs, add.inputs[::-1]):
            norm = _absorbable_norm(graph, normalized)
            if norm and graph.ask(operator.eq, normalized, other):
                return _fused(graph, [norm, add, relu], [other])
    return None


def _absorbable_norm(graph: Graph, value: Value) -> Node | None:
    return graph.absorbable(value, "BatchNorm", "BatchNorm_v1") if value.slot == 0 else None


def _fused(graph: Graph, covers: Sequence[Node], addends: Sequence[Value]) -> Sequence[Value]:
    norm = covers[0]
    attrs = {name: value for name, value in vars(norm.attrs).items() if name in _KEPT_ATTRIBUTES}
    return graph.add("_fused_batch_norm_relu", [*norm.inputs, *addends], covers, **attrs).outputs
