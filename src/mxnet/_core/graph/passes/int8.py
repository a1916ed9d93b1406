"""Takes what is constant out of fused int8 layers: their calibrated ranges, and all that follows from weights."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

from mxnet._core.graph.expansion import FUSED_LAYERS
from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.rewriting import Graph
from mxnet._core.ops.quantized.fusion import Fusion
from mxnet._core.ops.quantized.known_ranges import output_range, scale_of_range, step_of_range


def lower_int8(graph: Graph) -> int:
    return graph.rewrite(_lower)


def _constant(value: Value) -> float | None:
    return value.node.attrs.value if value.node.op_name == "_range_end" else None


def _lower(graph: Graph, node: Node) -> Sequence[Value] | None:
    outputs = _layer(graph, node) if node.op_name in FUSED_LAYERS and node.attrs.quantized else None
    known = output_range(node.op_name, node.attrs, list(map(_constant, node.inputs)), graph.types.get(Value(node)))
    if known is None or (graph.watched and outputs is None):
        return outputs
    ends = [Value(graph.add("_range_end", [], [node], value=end)) for end in known]
    return [outputs[0] if outputs else Value(node), *ends]


def _layer(graph: Graph, node: Node) -> Sequence[Value]:
    fusion: Fusion = node.attrs.fusion
    given = dict(zip(fusion.inputs, node.inputs, strict=True))

    def step(operand: str) -> float | None:
        low, high = (_constant(given[name]) for name in fusion.range_names(operand))
        dtype = graph.types.get(given[operand])
        return None if low is None or high is None or dtype is None else step_of_range((low, high), dtype)

    parameters = [given[name] for name in fusion.parameters]
    data_step, summand_step = step("data"), step(fusion.summand) if fusion.summand else 0.0
    if data_step is None or summand_step is None or fusion.out_type is torch.int32:
        weights = graph.add("_int8_weights", parameters, [node], fusion=fusion)
        operands = [given[name] for name in fusion.operands]
        return graph.add("_int8_layer", [*weights.outputs, *operands], [node], fusion=fusion).outputs

    weights = graph.add("_int8_weights", parameters, [node], fusion=fusion, data_step=data_step)
    inputs, layer = [given["data"], *weights.outputs], fusion.layer.attrs
    rounding: dict[str, Any] = {"out_type": fusion.out_type}
    if fusion.out_range is not None:
        rounding["out_scale"] = scale_of_range(fusion.out_range, fusion.out_type)
    activation = None if fusion.bounds else fusion.activation  # one that needs a node of its own
    ending = {"out_type": torch.float32} if activation else {"bounds": fusion.bounds, **rounding}
    if fusion.is_convolution:
        inputs += [given[fusion.summand]] if fusion.summand else []
        ones, zeros = (1,) * len(layer.kernel), (0,) * len(layer.kernel)
        window = {"stride": layer.stride or ones, "pad": layer.pad or zeros, "dilate": layer.dilate or ones}
        options = {**window, "groups": layer.num_group, "summand_step": summand_step}
        last = graph.add("_int8_convolution", inputs, [node], **options, **ending)
    else:
        last = graph.add("_int8_dense", inputs, [node], flatten=layer.flatten, **ending)
    if activation:
        graph.types[Value(last)] = torch.float32
        last = graph.add(activation.op, last.outputs, [node], **vars(activation.attrs))
        if fusion.out_range is not None:
            graph.types[Value(last)] = torch.float32
            last = graph.add("_int8_rounding", last.outputs, [node], **rounding)
    return last.outputs
