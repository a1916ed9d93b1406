"""Takes oneDNN's fused nodes apart for the exporters. An int8 layer's weights are folded and rounded here, once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.errors import MXNetError
from mxnet._core.export.evaluation import each_result
from mxnet._core.export.source import ExportError, Weight
from mxnet._core.graph.expansion import FUSED_LAYERS, inlined, is_fused, substituted
from mxnet._core.graph.inference import infer_types
from mxnet._core.graph.ir import Node, Value, nodes_of, post_order, running_order
from mxnet._core.ops.quantized.arithmetic import product_levels
from mxnet._core.ops.quantized.fused_layers import quantized_weights
from mxnet._core.ops.quantized.fusion import Fusion
from mxnet._core.registry.attributes import to_text
from mxnet._core.registry.operators import OPERATORS

_GEOMETRY = ("kernel", "stride", "dilate", "pad", "num_filter", "num_group", "num_hidden", "flatten")


class Unfused(NamedTuple):
    outputs: Sequence[Value]
    weights: Mapping[str, Weight]  # the given ones, and those of the int8 layers
    origins: Mapping[Node, Node]  # for each new node, the one whose work it does


class _Layers:
    def __init__(self, weights: Mapping[str, Weight], types: Mapping[Value, torch.dtype]) -> None:
        self.weights, self.types = dict(weights), types

    def _fixed(self, layer: Node, value: Value) -> Tensor:
        nodes = running_order([value])
        if free := [node.name for node in nodes if node.op is None and node.name not in self.weights]:
            raise ExportError(
                f"The int8 layer {layer.name!r} cannot be exported, since its weights depend on {', '.join(free)}. "
                "Give that as a parameter, or exclude the layer from quantization."
            )
        given = {Value(node): self.weights[node.name].tensor for node in nodes if node.op is None}
        return {**given, **dict(each_result([node for node in nodes if node.op], given))}[value]

    def _variable(self, name: str, tensor: Tensor) -> Value:
        while name in self.weights:
            name += "_"
        self.weights[name] = Weight(name, tensor.contiguous(), trainable=False)
        return Value(Node(None, name, {}))

    def parts(self, node: Node, inputs: Sequence[Value]) -> Sequence[Value] | None:
        if not is_fused(node) or not node.attrs.quantized:
            return inlined(node, inputs)
        if node.op_name not in FUSED_LAYERS:  # attention, which does without the graph inside it
            return Node(node.op, node.name, node.text, inputs, node.layer).outputs
        fusion: Fusion = node.attrs.fusion
        given = dict(zip(fusion.inputs, inputs, strict=True))

        def add(operator: str, operands: Sequence[Value], **attrs: object) -> list[Value]:
            text = {name: to_text(value) for name, value in attrs.items()}
            return Node(OPERATORS[operator], node.name, text, operands, node.layer).outputs

        def range_of(operand: str) -> list[Value]:
            return [given[name] for name in fusion.range_names(operand)]

        parameters = [self._fixed(node, given[name]) for name in fusion.parameters]
        try:
            weights = quantized_weights(fusion, parameters)
        except MXNetError as error:
            raise node.failure(error) from None
        stored = [self._variable(f"{node.name}_{name}", tensor) for name, tensor in weights._asdict().items()]
        geometry = {name: value for name, value in vars(fusion.layer.attrs).items() if name in _GEOMETRY}
        operator = "_scaled_convolution" if fusion.is_convolution else "_scaled_dense"
        values, step = add(operator, [given["data"], *stored, *range_of("data")], **geometry)
        if fusion.summand:
            summand = add("_contrib_dequantize", [given[fusion.summand], *range_of(fusion.summand)])
            (values,) = add("elemwise_add", [values, *summand])
        if fusion.activation is not None:
            (values,) = add(fusion.activation.op_name, [values], **fusion.activation.text)
        if fusion.out_range is not None:
            ends = dict(zip(("min_calib_range", "max_calib_range"), fusion.out_range, strict=True))
            return add("_contrib_quantize_v2", [values], out_type=dtypes.NAMES[fusion.out_type], **ends)
        if fusion.out_type is torch.int32:
            return add("_int32_codes", [values, step], levels=product_levels(self.types[node.inputs[0]], torch.int8))
        return [values]


def unfused(outputs: Sequence[Value], example: Mapping[str, Tensor], weights: Mapping[str, Weight]) -> Unfused:
    nodes = nodes_of(outputs)
    if not any(map(is_fused, nodes)):
        return Unfused(outputs, weights, {})
    given = {node: example[node.name].dtype for node in nodes if node.op is None and node.name in example}
    layers = _Layers(weights, infer_types(nodes, given))
    new = substituted(outputs, layers.parts)
    origins: dict[Node, Node] = {}
    for old, value in new.items():
        origins.update(dict.fromkeys(post_order([value.node], lambda each: each not in origins), old.node))
    return Unfused([new[value] for value in outputs], layers.weights, origins)
