"""The operators that the compiler's passes make of convolutions and the weights that they read."""

from __future__ import annotations

from torch import Tensor

from mxnet._core.kernels import convolution, depthwise
from mxnet._core.registry.attributes import Double, DType, Floats, Ints
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import no_rule

POINTWISE = (1, 1, 0, 0, 1, 1)
_INTERNAL = {"internal": True, "shape": no_rule, "dtype": no_rule}


@op("_fused_convolution", **_INTERNAL)
def fused_convolution(
    data: Tensor,
    weight: Tensor,
    *rest: Tensor,
    no_bias: bool = False,
    filters: int,
    groups: int = 1,
    geometry: Ints,
    bounds: Floats | None = None,
    overwrite: bool = False,
) -> Tensor:
    """A 2-D convolution that prefers channels-last data. ``rest`` is the bias and the addend, where there are such."""
    bias, addend = (None, *rest, None)[:2] if no_bias else (*rest, None)[:2]
    return convolution.convolve(data, weight, bias, addend, filters, groups, geometry, bounds, overwrite)


@op("_expanded_depthwise", **_INTERNAL)
def expanded_depthwise(
    data: Tensor, *parameters: Tensor, no_biases: Ints, filters: int, geometry: Ints, bounds: Floats
) -> Tensor:
    """A pointwise convolution and a depthwise one. ``parameters`` are their packed weights, each before its bias."""
    first, first_bias = parameters[0], None if no_biases[0] else parameters[1]
    weight, bias = parameters[2 - no_biases[0]], None if no_biases[1] else parameters[-1]
    if weight.dim() == 3:  # packed for the native kernel
        return depthwise.expanded_forward(data, (first, weight), (first_bias, bias), bounds, geometry)
    data = convolution.convolve(data, first, first_bias, None, filters, 1, POINTWISE, bounds[:2], False)
    return convolution.convolve(data, weight, bias, None, filters, filters, geometry, bounds[2:], False)


@op("_folded_weights", outputs=("weight", "bias"), cached=True, **_INTERNAL)
def folded_weights(
    weight: Tensor,
    gamma: Tensor,
    beta: Tensor,
    mean: Tensor,
    variance: Tensor,
    bias: Tensor | None = None,
    *,
    eps: Double,
    fix_gamma: bool,
    packed_groups: int | None = None,
    dtype: DType | None = None,
) -> tuple[Tensor, Tensor]:
    """The weight and bias of a layer that also does the BatchNorm after it. With ``packed_groups``, packed too."""
    scale = (1 if fix_gamma else gamma) / (variance + eps).sqrt()
    weight = weight * scale.view(-1, *[1] * (weight.dim() - 1))
    bias = (-mean if bias is None else bias.view(-1) - mean) * scale + beta
    dtype = dtype or weight.dtype
    if packed_groups is None:
        return weight.to(dtype), bias.to(dtype)
    return convolution.pack(weight, packed_groups, dtype), bias


@op("_packed_weight", cached=True, **_INTERNAL)
def packed_weight(weight: Tensor, *, groups: int, dtype: DType | None = None) -> Tensor:
    """A convolution's weight, in the layout of its kernel."""
    return convolution.pack(weight, groups, dtype or weight.dtype)
