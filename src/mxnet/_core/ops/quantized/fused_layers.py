"""The fused convolution and dense layer of MXNet's oneDNN back end, in int8 and in float32.

In int8 a layer has two halves: ``quantized_weights``, which a graph computes once, and ``run_layer``. In float32 the
compiler puts the inner graph in the node's place.
"""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from mxnet._core.ops.control_flow import Subgraphs
from mxnet._core.ops.quantized.arithmetic import (
    LEVELS,
    bound_of,
    convolution_sums,
    dense_sums,
    product_levels,
    step_of,
    to_codes,
    to_floats,
    to_int32,
    to_range,
    whole_multiples,
)
from mxnet._core.ops.quantized.fusion import Fusion, read_fusion
from mxnet._core.ops.quantized.ranges import (
    WITH_RANGE,
    check_calibration,
    quantized_op,
    range_shapes,
    range_types,
    require_codes,
)
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.rules import Facts, Shapes, Types, require


class Weights(NamedTuple):
    codes: Tensor  # int8, of the weight's shape
    step: Tensor  # one for each output channel
    bias: Tensor  # float32, and zeros if the layer has none


def quantized_weights(fusion: Fusion, parameters: Sequence[Tensor]) -> Weights:
    """Folds the BatchNorm, and rounds the weight unless it is stored as codes."""
    given = {name: tensor.detach() for name, tensor in zip(fusion.parameters, parameters, strict=True)}
    weight, bias = given["weight"], given.get("bias")
    channels = weight.shape[0]
    if bias is None:
        bias = torch.zeros(channels, dtype=torch.float32, device=weight.device)
    elif "min_bias" in given:
        bias = to_floats(bias, bound_of(given["min_bias"], given["max_bias"]))
    bias, per_channel = bias.reshape(channels), (channels, *[1] * (weight.ndim - 1))
    if fusion.norm is not None:
        gamma = torch.ones_like(bias) if fusion.norm.attrs.fix_gamma else given["gamma"]
        factor = gamma / (given["var"] + fusion.norm.attrs.eps).sqrt()
        weight, bias = weight * factor.view(per_channel), (bias - given["mean"]) * factor + given["beta"]
    if "min_weight" in given:
        bound = bound_of(given["min_weight"], given["max_weight"]).expand(channels)
    else:
        bound = weight.abs().flatten(1).amax(1)
        if fusion.out_type is torch.int32:  # the sums are the result, so all channels need one step
            bound = bound.amax().expand(channels)
        weight = to_codes(weight, bound.view(per_channel), torch.int8)
    require(
        (bound.isfinite() & bias.isfinite()).all(),
        "its parameters hold NaN, an infinity or a negative variance, which int8 cannot. Check the float32 model.",
    )
    return Weights(weight, step_of(bound, LEVELS[torch.int8]), bias)


def channel_terms(weights: Weights, data_step: Tensor) -> tuple[Tensor, Tensor]:
    """What each channel's sums are multiplied by, and what is then added."""
    multiplier = weights.step * data_step
    return multiplier, whole_multiples(weights.bias, multiplier)


def run_layer(fusion: Fusion, weights: Weights, operands: Sequence[Tensor]) -> list[Tensor]:
    given: Mapping[str, Tensor] = dict(zip(fusion.operands, operands, strict=True))

    def bound(operand: str) -> Tensor:
        return bound_of(*(given[name] for name in fusion.range_names(operand)))

    data, layer = given["data"], fusion.layer.attrs
    multiplier, bias = channel_terms(weights, step_of(bound("data"), LEVELS[data.dtype]))
    if fusion.is_convolution:
        sums = convolution_sums(data, weights.codes, layer.stride, layer.pad, layer.dilate, layer.num_group)
        values = (sums.movedim(1, -1).float() * multiplier + bias).movedim(-1, 1)
    else:
        values = dense_sums(data, weights.codes, layer.flatten).float() * multiplier + bias
    if fusion.summand:
        values = values + to_floats(given[fusion.summand], bound(fusion.summand))
    if fusion.activation is not None:
        values = fusion.activation.op.function(values, **vars(fusion.activation.attrs))
    if fusion.out_range is not None:
        return list(to_range(values, *fusion.out_range, fusion.out_type))
    if fusion.out_type is torch.float32:
        return [values]
    return list(to_int32(values, multiplier.amax(), product_levels(data.dtype, torch.int8)))


def _infer_through(facts: Facts[Any], subgraph: Any, wires: Sequence[int]) -> None:
    found, (output,) = subgraph.infer(facts, [facts.inputs[wire] for wire in wires])
    for wire, fact in zip(wires, found, strict=True):
        facts.input(wire, fact)
    facts.output(0, output)


def _shape(shapes: Shapes, attrs: Attrs) -> None:
    _infer_through(shapes, attrs.subgraphs[0], attrs.fusion.wires)
    range_shapes(shapes, len(attrs.fusion.wires))


def _type(types: Types, attrs: Attrs) -> None:
    fusion: Fusion = attrs.fusion
    if not attrs.quantized:
        _infer_through(types, attrs.subgraphs[0], fusion.wires)
        return
    for index, name in enumerate(fusion.inputs[: len(fusion.wires)]):
        if name in ("data", "sum"):
            require_codes(types, index)
        else:
            types.input(index, torch.int8 if f"min_{name}" in fusion.inputs else torch.float32)
    range_types(types, len(fusion.wires))
    types.output(0, fusion.out_type)


def _complete(attrs: Attrs, layer_name: str) -> None:
    check_calibration(attrs)
    attrs.fusion = read_fusion(attrs, layer_name)


def _properties(layer_name: str, outputs: Sequence[str]) -> dict[str, Any]:
    return {
        "shape": _shape,
        "dtype": _type,
        "complete": functools.partial(_complete, layer_name=layer_name),
        "inputs": lambda attrs: attrs.fusion.inputs,
        "outputs": lambda attrs: outputs[:1] if attrs.fusion.out_type is torch.float32 else outputs,
        "aux": lambda attrs: ("mean", "var") if attrs.fusion.norm else (),
        "mutates": lambda attrs: (),
    }


def _run(inputs: Sequence[Tensor], subgraphs: Subgraphs, quantized: bool, fusion: Fusion) -> list[Tensor]:
    if not quantized:
        return subgraphs[0].run([inputs[wire] for wire in fusion.wires], False)
    given = dict(zip(fusion.inputs, inputs, strict=True))
    weights = quantized_weights(fusion, [given[name] for name in fusion.parameters])
    return run_layer(fusion, weights, [given[name] for name in fusion.operands])


@quantized_op("_sg_mkldnn_conv", **_properties("Convolution", ("output", "output_min", "output_max")))
def fused_convolution(
    *data: Tensor,
    subgraphs: Subgraphs,
    quantized: bool = False,
    enable_float_output: bool = False,
    min_calib_range: float | None = None,
    max_calib_range: float | None = None,
    **derived: Any,
) -> list[Tensor]:
    """A convolution with the BatchNorm, the sum and the activation after it, as the graph inside the node has them.

    Attributes such as ``with_bn`` only repeat what that graph says. In int8 the parameters stay float32, and the
    result is 8-bit codes if it is calibrated, and otherwise int32. MXNet 1.9.1 refuses ``enable_float_output`` here.
    """
    return _run(data, subgraphs, quantized, derived["fusion"])


@quantized_op("_sg_mkldnn_fully_connected", **_properties("FullyConnected", WITH_RANGE))
def fused_fully_connected(
    *data: Tensor,
    subgraphs: Subgraphs,
    quantized: bool = False,
    enable_float_output: bool = False,
    channel_wise_quantize: bool | None = None,
    min_calib_range: float | None = None,
    max_calib_range: float | None = None,
    **derived: Any,
) -> list[Tensor]:
    """A dense layer with the activation after it, as the graph inside the node has them.

    In int8 the weight and the bias are codes with a range each, or float32 with ``channel_wise_quantize``.
    """
    return _run(data, subgraphs, quantized, derived["fusion"])
