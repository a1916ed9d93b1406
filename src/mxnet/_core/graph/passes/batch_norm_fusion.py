"""Lets a BatchNorm do the sum, the ReLU or the clip that follow it, which saves passes over memory."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import torch

from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.passes.patterns import SUMS, clip_bounds, is_relu, is_sum
from mxnet._core.graph.rewriting import Graph

_KEPT_ATTRIBUTES = ("eps", "momentum", "fix_gamma", "use_global_stats", "axis", "ndev", "key")
_SYNCHRONIZED = "_contrib_SyncBatchNorm"


def fuse_batch_norm(graph: Graph) -> int:
    """Make one node of a BatchNorm and a sum, a ReLU, both, or a clip."""
    # Sums come last, so that each one before a ReLU is fused together with it.
    return graph.rewrite(_with_activation) + graph.rewrite(_with_sum)


def _with_activation(graph: Graph, node: Node) -> Sequence[Value] | None:
    if bounds := clip_bounds(node):
        return _with_clip(graph, node, bounds)
    if not is_relu(node):
        return None
    (source,) = node.inputs
    if norm := _absorbable_norm(graph, source):
        return _fused(graph, [norm, node], [], relu=True)
    add = graph.absorbable(source, *SUMS)
    return _with_sum(graph, add, node) if add else None


def _with_clip(graph: Graph, clip: Node, bounds: tuple[float, float]) -> Sequence[Value] | None:
    # In 16 bits, rounding before the clip would often decide which elements get a gradient.
    if graph.types.get(Value(clip)) not in (torch.float32, torch.float64):
        return None
    norm = _absorbable_norm(graph, clip.inputs[0])
    return _fused(graph, [norm, clip], [], clip=bounds) if norm and norm.op_name != _SYNCHRONIZED else None


def _with_sum(graph: Graph, add: Node, *relu: Node) -> Sequence[Value] | None:
    if is_sum(graph, add):
        for normalized, other in (add.inputs, add.inputs[::-1]):
            norm = _absorbable_norm(graph, normalized)
            if norm and graph.ask(operator.eq, normalized, other):
                return _fused(graph, [norm, add, *relu], [other], relu=bool(relu))
    return None


def _absorbable_norm(graph: Graph, value: Value) -> Node | None:
    return graph.absorbable(value, "BatchNorm", "BatchNorm_v1", _SYNCHRONIZED) if value.slot == 0 else None


def _fused(graph: Graph, covers: Sequence[Node], addends: Sequence[Value], **ending: Any) -> Sequence[Value]:
    norm = covers[0]
    attrs = {name: value for name, value in vars(norm.attrs).items() if name in _KEPT_ATTRIBUTES}
    return graph.add("_fused_batch_norm", [*norm.inputs, *addends], covers, **attrs, **ending).outputs
