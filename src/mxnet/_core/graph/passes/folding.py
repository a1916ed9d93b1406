"""Folds a BatchNorm that uses its running statistics into the weights of the layer before it."""

from __future__ import annotations

from collections.abc import Sequence

import torch

from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.passes.casts import stored_form
from mxnet._core.graph.rewriting import Graph
from mxnet._core.ops.nn.windows import is_channels_last
from mxnet._core.registry.rules import Shape

_NORMS = ("BatchNorm", "BatchNorm_v1", "_contrib_SyncBatchNorm")


def fold_batch_norm(graph: Graph) -> int:
    return graph.rewrite(_fold)


def _fold(graph: Graph, norm: Node) -> Sequence[Value] | None:
    if norm.op_name not in _NORMS or norm.attrs.output_mean_var or graph.needs_gradient(Value(norm)):
        return None
    if graph.training and (norm.attrs.fix_gamma or not norm.attrs.use_global_stats):
        return None  # it writes to its inputs
    data, *parameters = norm.inputs
    layer = graph.absorbable(data, "Convolution", "Convolution_v1", "FullyConnected")
    if layer is None:
        return None
    stored = [stored_form(graph, value) for value in layer.inputs[1:]]
    (weight, *bias), dtype = [value for value, _ in stored], stored[0][1]
    # Weights that are stored in 16 bits would be rounded once more. Those of mixed precision are folded first.
    if any(graph.types.get(value) not in (torch.float32, torch.float64) for value in (weight, *bias)):
        return None
    if any(value.node.op for value in (weight, *bias, *parameters)):
        return None  # computed weights would have to be folded on every call
    channels_axis = -1 if layer.op_name == "FullyConnected" or is_channels_last(layer.attrs.layout) else 1
    axis = getattr(norm.attrs, "axis", 1)

    def is_per_output(shape: Shape, *others: Shape) -> bool:
        return axis % len(shape) == channels_axis % len(shape) and all(each == (shape[axis],) for each in others)

    if not graph.ask(is_per_output, data, *parameters):
        return None
    covers = [layer, norm]
    options = {"eps": norm.attrs.eps, "fix_gamma": norm.attrs.fix_gamma, "dtype": dtype}
    folded = graph.add("_folded_weights", [weight, *parameters, *bias], covers, **options)
    attrs = {**vars(layer.attrs), "no_bias": False}
    return graph.add(layer.op_name, [layer.inputs[0], *folded.outputs], covers, **attrs).outputs
