"""Lets a BatchNorm do the sum, the ReLU or the clip that follow it, and the dense layer before it."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import torch

from mxnet._core import settings
from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.passes.patterns import SUMS, clip_bounds, is_relu, is_sum
from mxnet._core.graph.rewriting import Graph
from mxnet._core.kernels import dense
from mxnet._core.registry.rules import Shape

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


def fuse_dense(graph: Graph) -> int:
    """In a recorded training pass on the native kernels, make one node of a dense layer and its BatchNorm."""
    current = settings.current
    is_native = graph.device.type == "cpu" and (current.kernels, current.batchnorm) == ("native", "standard")
    # It runs the same two kernels, so whoever watches the layers one by one sees the same numbers.
    applies = is_native and graph.training and graph.recording and not graph.watched
    return graph.rewrite(_with_dense) if applies else 0


def _suit_the_kernels(data: Shape, weight: Shape, *vectors: Shape) -> bool:
    return len(data) == 2 and set(vectors) == {weight[:1]} and dense.is_native(data[0], *weight)


def _with_dense(graph: Graph, norm: Node) -> Sequence[Value] | None:
    if norm.op_name not in ("BatchNorm", "_fused_batch_norm") or (len(norm.inputs), len(norm.outputs)) != (5, 1):
        return None
    attrs, layer = vars(norm.attrs), graph.absorbable(norm.inputs[0], "FullyConnected")
    if attrs["fix_gamma"] or attrs["use_global_stats"] or attrs.get("key") is not None or attrs["axis"] not in (1, -1):
        return None
    if layer is None or layer.attrs.no_bias:
        return None
    inputs = [*layer.inputs, *norm.inputs[1:]]
    if {graph.types.get(value) for value in inputs} != {torch.float32} or not graph.ask(_suit_the_kernels, *inputs):
        return None
    kept = {name: attrs[name] for name in ("eps", "momentum", "relu", "clip") if name in attrs}
    return graph.add("_dense_batch_norm", inputs, [layer, norm], **kept).outputs
