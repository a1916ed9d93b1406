"""The operators that the pass ``lower_int8`` makes of fused int8 layers. Together they give those layers' bits."""

from __future__ import annotations

from typing import Annotated, Any

import torch
from torch import Tensor

from mxnet._core.kernels.int8 import codes, layers
from mxnet._core.ops.quantized.arithmetic import convolution_sums, dense_sums, number, rounded
from mxnet._core.ops.quantized.fused_layers import Weights, channel_terms, quantized_weights, run_layer
from mxnet._core.ops.quantized.fusion import Fusion
from mxnet._core.ops.quantized.ranges import WITH_RANGE
from mxnet._core.registry.attributes import DType, Floats, Ints, Parser
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import no_rule

_INTERNAL: dict[str, Any] = {"internal": True, "shape": no_rule, "dtype": no_rule, "integer_gradients": False}
Fused = Annotated[Fusion, Parser("a fused layer", lambda fusion: fusion)]


@op("_range_end", **_INTERNAL)
def range_end(*, value: float, device: torch.device) -> Tensor:
    """An end of a calibrated range."""
    return torch.full((1,), value, dtype=torch.float32, device=device)


@op("_int8_weights", outputs=("weight", "multiplier", "bias"), cached=True, **_INTERNAL)
def int8_weights(*parameters: Tensor, fusion: Fused, data_step: float | None = None) -> tuple[Tensor, Tensor, Tensor]:
    """The weight's codes, and each channel's multiplier and bias. Without ``data_step``, the ``Weights`` as such."""
    weights = quantized_weights(fusion, parameters)
    return weights if data_step is None else (weights.codes, *channel_terms(weights, number(data_step, weights.step)))


def _result(values: Tensor, bounds: Floats | None, out_type: DType, out_scale: float) -> Tensor:
    if bounds is not None:
        values = values.clamp(*bounds)
    return values if out_type is torch.float32 else rounded(values * out_scale, out_type)


@op("_int8_convolution", **_INTERNAL)
def int8_convolution(
    data: Tensor,
    weight: Tensor,
    multiplier: Tensor,
    bias: Tensor,
    summand: Tensor | None = None,
    *,
    stride: Ints,
    pad: Ints,
    dilate: Ints,
    groups: int,
    summand_step: float = 0,
    bounds: Floats | None = None,
    out_type: DType,
    out_scale: float = 1,
) -> Tensor:
    """A convolution of codes whose ranges are constants. ``arithmetic.py`` says what it computes."""
    if layers.takes(data, weight, stride, pad, dilate):
        epilogue = layers.Epilogue(multiplier, bias, bounds, out_type, out_scale, summand, summand_step)
        return layers.convolution(data, weight, stride, pad, dilate, groups, epilogue)
    sums = convolution_sums(data, weight, stride, pad, dilate, groups)
    values = (sums.movedim(1, -1).float() * multiplier + bias).movedim(-1, 1)
    if summand is not None:
        values = values + summand.float() * summand_step
    return _result(values, bounds, out_type, out_scale)


@op("_int8_dense", **_INTERNAL)
def int8_dense(
    data: Tensor,
    weight: Tensor,
    multiplier: Tensor,
    bias: Tensor,
    *,
    flatten: bool,
    bounds: Floats | None = None,
    out_type: DType,
    out_scale: float = 1,
) -> Tensor:
    """The same for a dense layer."""
    if layers.takes(data, weight):
        return layers.dense(data, weight, flatten, layers.Epilogue(multiplier, bias, bounds, out_type, out_scale))
    return _result(dense_sums(data, weight, flatten).float() * multiplier + bias, bounds, out_type, out_scale)


@op("_int8_rounding", **_INTERNAL)
def int8_rounding(data: Tensor, *, out_type: DType, out_scale: float) -> Tensor:
    """Codes of float32 values, after an activation that is more than a clamp."""
    return codes.quantize(data, out_scale, out_type) if codes.is_native(data) else rounded(data * out_scale, out_type)


@op(
    "_int8_layer",
    inputs=lambda attrs: ("weight", "step", "bias", *attrs.fusion.operands),
    outputs=lambda attrs: WITH_RANGE[:1] if attrs.fusion.out_type is torch.float32 else WITH_RANGE,
    **_INTERNAL,
)
def int8_layer(weight: Tensor, step: Tensor, bias: Tensor, *operands: Tensor, fusion: Fused) -> list[Tensor]:
    """A fused layer with a range that is known only as it runs."""
    return run_layer(fusion, Weights(weight, step, bias), operands)
