"""Reads what a ``_sg_mkldnn_conv`` or ``_sg_mkldnn_fully_connected`` node does from the graph inside it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import torch

from mxnet._core.errors import MXNetError
from mxnet._core.ops.control_flow import Subgraph
from mxnet._core.ops.nn.windows import is_channels_last
from mxnet._core.registry.attributes import Attrs, DType
from mxnet._core.registry.rules import require

_NEVER_NEGATIVE = ("relu", "sigmoid", "softrelu", "square", "sqrt", "exp", "abs")
_ACTIVATIONS = ("Activation", "LeakyReLU", "clip", "relu", "sigmoid", "tanh", "square", "sqrt", "exp", "abs")
_PARAMETERS = ("weight", "bias", "gamma", "beta", "mean", "var", "min_weight", "max_weight", "min_bias", "max_bias")


@dataclass(frozen=True, eq=False, repr=False)  # the compiler tells attributes apart by their text
class Fusion:
    """A layer and, in this order, what follows it. The parts are nodes of the inner graph."""

    layer: Any  # Convolution or FullyConnected
    norm: Any | None
    summand: str | None  # the input that is added: "sum", or "data" itself
    activation: Any | None
    inputs: tuple[str, ...]  # of the fused node
    wires: tuple[int, ...]  # the input that each variable of the inner graph reads
    out_type: DType
    out_range: tuple[float, float] | None  # if it is calibrated

    @property
    def is_convolution(self) -> bool:
        return bool(self.layer.op_name == "Convolution")

    @property
    def parameters(self) -> tuple[str, ...]:
        """The inputs from which the weight's codes and the bias follow."""
        return tuple(name for name in self.inputs if name in _PARAMETERS)

    @property
    def operands(self) -> tuple[str, ...]:
        """The other inputs: the data, the summand and their ranges."""
        return tuple(name for name in self.inputs if name not in _PARAMETERS)

    def range_names(self, operand: str) -> tuple[str, str]:
        return (f"{operand}_min", f"{operand}_max") if self.is_convolution else (f"min_{operand}", f"max_{operand}")

    @property
    def bounds(self) -> tuple[float, float] | None:
        """The limits of the activation, if all that it does is to clamp."""
        if self.activation is None:
            return None
        if self.activation.op_name == "clip":
            return self.activation.attrs.a_min, self.activation.attrs.a_max
        return (0.0, math.inf) if _function_of(self.activation) == "relu" else None


def _function_of(activation: Any) -> str:
    return str(getattr(activation.attrs, "act_type", activation.op_name))


def _out_type(attrs: Attrs, activation: Any | None) -> DType:
    if not attrs.quantized or attrs.enable_float_output:
        return torch.float32
    if attrs.min_calib_range is None:
        return torch.int32
    if activation is None:
        return torch.int8
    is_unsigned = _function_of(activation) in _NEVER_NEGATIVE or getattr(activation.attrs, "a_min", -1) >= 0
    return torch.uint8 if is_unsigned else torch.int8


def _only_subgraph(attrs: Attrs) -> Subgraph:
    require(len(attrs.subgraphs) == 1 and len(attrs.subgraphs[0].outputs) == 1, "it must hold one graph of one output.")
    subgraph: Subgraph = attrs.subgraphs[0]
    return subgraph


def read_fusion(attrs: Attrs, layer_name: str) -> Fusion:
    subgraph = _only_subgraph(attrs)
    node, activation, added, norm = subgraph.outputs[0].node, None, None, None
    if node.op_name in _ACTIVATIONS and len(node.inputs) == len(node.outputs) == 1:
        activation, node = node, node.inputs[0].node
    if node.op_name == "elemwise_add" and layer_name == "Convolution":
        node, added = sorted((value.node for value in node.inputs), key=lambda each: each.op is None)
    if node.op_name == "BatchNorm" and layer_name == "Convolution":
        norm, node = node, node.inputs[0].node
    variables = dict(zip(node.input_names, (value.node for value in node.inputs), strict=True))
    if norm is not None:
        variables.update(zip(("gamma", "beta", "mean", "var"), (value.node for value in norm.inputs[1:]), strict=True))
    summand = None if added is None else "data" if added is variables.get("data") else "sum"
    if summand == "sum":
        variables["sum"] = added
    if node.op_name != layer_name or set(variables.values()) != set(subgraph.variables):
        after = "a BatchNorm, a sum and an activation" if layer_name == "Convolution" else "an activation"
        raise MXNetError(f"the graph inside it must be a {layer_name} on its inputs, and then at most {after}.")
    if attrs.quantized and layer_name == "Convolution":
        require(not is_channels_last(node.attrs.layout), f"int8 needs the channels first, got {node.attrs.layout}.")
        require(norm is None or norm.attrs.axis == 1, "the BatchNorm inside it must be over axis 1.")

    names, sources = list(variables), list(variables.values())
    if attrs.quantized and layer_name == "Convolution":
        names += [f"{name}_{end}" for name in ("data", "sum") if name in variables for end in ("min", "max")]
    elif attrs.quantized:
        ranged = ["data"] if attrs.channel_wise_quantize else variables
        names += [f"{end}_{name}" for name in ranged for end in ("min", "max")]
    out_type = _out_type(attrs, activation)
    out_range = (attrs.min_calib_range, attrs.max_calib_range) if out_type.itemsize == 1 else None
    wires = tuple(map(sources.index, subgraph.variables))
    return Fusion(node, norm, summand, activation, tuple(names), wires, out_type, out_range)
