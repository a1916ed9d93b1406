"""The operators that the compiler's passes make of convolutions and the weights that they read."""

from __future__ import annotations

from torch import Tensor

from mxnet._core.kernels import convolution, depthwise
from mxnet._core.kernels.geometry import Geometry, as_geometry
from mxnet._core.registry.attributes import Double, DType, Floats, Ints
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import no_rule

POINTWISE = Geometry()
_INTERNAL = {"internal": True, "shape": no_rule, "dtype": no_rule}


@op("_fused_convolution", **_INTERNAL)
def fused_convolution(
    data: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    addend: Tensor | None = None,
    *,
    no_bias: bool = False,
    filters: int,
    groups: int = 1,
    geometry: Ints,
    bounds: Floats | None = None,
    overwrite: bool = False,
) -> Tensor:
    """A 2-D convolution that prefers channels-last data."""
    if no_bias:  # a node's inputs have no gaps, so the addend came in the bias's place
        bias, addend = None, bias
    return convolution.convolve(data, weight, bias, addend, filters, groups, as_geometry(geometry), bounds, overwrite)


@op("_expanded_depthwise", **_INTERNAL)
def expanded_depthwise(
    data: Tensor,
    first_weight: Tensor,
    weight: Tensor,
    first_bias: Tensor | None = None,
    bias: Tensor | None = None,
    *,
    no_first_bias: bool = False,
    filters: int,
    geometry: Ints,
    first_bounds: Floats | None = None,
    bounds: Floats | None = None,
) -> Tensor:
    """A pointwise convolution, the first, and then a depthwise one. Both weights are packed."""
    if no_first_bias:  # as above
        first_bias, bias = None, first_bias
    geometry = as_geometry(geometry)
    if depthwise.is_packed(weight):
        return depthwise.expanded_forward(data, first_weight, first_bias, first_bounds, weight, bias, bounds, geometry)
    data = convolution.convolve(data, first_weight, first_bias, None, filters, 1, POINTWISE, first_bounds)
    return convolution.convolve(data, weight, bias, None, filters, filters, geometry, bounds)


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
