"""The passes on 2-D convolutions: their layout, what follows them, their weights and their memory."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import torch

from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.passes.casts import stored_form
from mxnet._core.graph.passes.patterns import clip_bounds, is_relu, is_sum
from mxnet._core.graph.rewriting import Graph
from mxnet._core.kernels.geometry import RECTIFIED, Geometry
from mxnet._core.ops.nn.fused_convolution import POINTWISE
from mxnet._core.registry.rules import Shape

_FUSED = "_fused_convolution"


def channels_last(graph: Graph) -> int:
    """Let convolutions give channels-last results. Other operators keep the layout that they are given."""

    def has_images(shape: Shape) -> bool:
        return len(shape) == 4 and 0 not in shape

    def rule(graph: Graph, node: Node) -> Sequence[Value] | None:
        attrs = node.attrs
        if node.op_name not in ("Convolution", "Convolution_v1") or attrs.layout not in (None, "NCHW"):
            return None
        if not graph.ask(has_images, node.inputs[0]):
            return None
        geometry = Geometry(*(attrs.stride or (1, 1)), *(attrs.pad or (0, 0)), *(attrs.dilate or (1, 1)))
        sizes = {"filters": attrs.num_filter, "groups": attrs.num_group, "geometry": geometry}
        return graph.add(_FUSED, node.inputs, [node], no_bias=attrs.no_bias, **sizes).outputs

    return graph.rewrite(rule)


def _addend(convolution: Node) -> Value | None:
    _data, _weight, *optional = convolution.inputs
    after_bias = optional if convolution.attrs.no_bias else optional[1:]
    return after_bias[0] if after_bias else None


def _changed(graph: Graph, covers: Sequence[Node], inputs: Sequence[Value], **changes: Any) -> Sequence[Value]:
    return graph.add(covers[0].op_name, inputs, covers, **{**vars(covers[0].attrs), **changes}).outputs


def _bounds(graph: Graph, node: Node) -> tuple[float, ...] | None:
    if is_relu(node):
        return RECTIFIED
    # A clip's gradient passes at its bounds, and its result does not tell whether a sum was there or beyond.
    return None if graph.needs_gradient(Value(node)) else clip_bounds(node)


def fuse_convolution(graph: Graph) -> int:
    """Let a convolution do the sum and the ReLU that follow it or, where no gradient is needed, the clip."""

    def unclamped(value: Value) -> Node | None:
        node = graph.absorbable(value, _FUSED)
        return node if node and node.attrs.bounds is None else None

    def rule(graph: Graph, node: Node) -> Sequence[Value] | None:
        if (bounds := _bounds(graph, node)) and (source := unclamped(node.inputs[0])):
            return _changed(graph, [source, node], source.inputs, bounds=bounds)
        if is_sum(graph, node):
            for own, other in (node.inputs, node.inputs[::-1]):
                if (source := unclamped(own)) and not _addend(source) and graph.ask(operator.eq, own, other):
                    return _changed(graph, [source, node], [*source.inputs, other])
        return None

    return graph.rewrite(rule)


def pack_weights(graph: Graph) -> int:
    """Where no gradient is needed, put a convolution's weight into its kernel's layout once, and keep it."""

    def rule(graph: Graph, node: Node) -> Sequence[Value] | None:
        if node.op_name != _FUSED or graph.needs_gradient(Value(node)):
            return None
        data, weight, *rest = node.inputs
        weight, dtype = stored_form(graph, weight)
        packed: Sequence[Value]
        if weight.node.op is None:
            packed = graph.add("_packed_weight", [weight], [node], groups=node.attrs.groups, dtype=dtype).outputs
        elif weight.node.op_name == "_folded_weights":  # in one step, so that only one copy is kept
            packed, rest = _changed(graph, [weight.node], weight.node.inputs, packed_groups=node.attrs.groups), rest[1:]
        else:
            return None
        return _changed(graph, [node], [data, *packed, *rest])

    return graph.rewrite(rule)


def fuse_depthwise(graph: Graph) -> int:
    """Where no gradient is needed, let a depthwise convolution do the pointwise one before it, a few rows at a time."""

    def is_packed_without_addend(node: Node) -> bool:
        weight = node.inputs[1].node
        packs = weight.op_name == "_packed_weight" or (
            weight.op_name == "_folded_weights" and weight.attrs.packed_groups
        )
        return bool(packs) and not _addend(node) and graph.types.get(Value(node)) is torch.float32

    def is_pointwise(node: Node) -> bool:
        attrs, kernel = node.attrs, node.covers[0].attrs.kernel
        return (attrs.groups, attrs.geometry, kernel) == (1, POINTWISE, (1, 1))

    def rule(graph: Graph, node: Node) -> Sequence[Value] | None:
        if node.op_name != _FUSED or not (first := graph.absorbable(node.inputs[0], _FUSED)) or not is_pointwise(first):
            return None
        pair, filters = (first, node), first.attrs.filters
        if not (filters == node.attrs.filters == node.attrs.groups > 1 and all(map(is_packed_without_addend, pair))):
            return None
        data, first_weight, *first_bias = first.inputs
        _between, weight, *bias = node.inputs
        return graph.add(
            "_expanded_depthwise",
            [data, first_weight, weight, *first_bias, *bias],
            pair,
            no_first_bias=first.attrs.no_bias,
            filters=filters,
            geometry=node.attrs.geometry,
            first_bounds=first.attrs.bounds,
            bounds=node.attrs.bounds,
        ).outputs

    return graph.rewrite(rule) if graph.device.type == "cpu" else 0


def reuse_memory(graph: Graph) -> int:
    """Let a convolution write over its addend, if that is a temporary which nothing reads later."""
    if graph.recording or graph.watched:
        return 0
    last_readers = {value: node for node in graph.nodes for value in node.inputs}
    aliased = {value for node in graph.nodes if node.op and node.op.may_alias for value in node.inputs}
    needed = aliased.union(graph.outputs)
    count = 0
    for node in graph.nodes:
        addend = _addend(node) if node.op_name == _FUSED else None
        if addend is None or addend.node.op_name != _FUSED or addend in needed:
            continue
        if last_readers[addend] is node and node.inputs.count(addend) == 1:
            node.attrs.overwrite = True
            count += 1
    return count
