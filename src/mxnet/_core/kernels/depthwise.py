"""Two-dimensional convolution with one filter per channel, on the native kernel: float32 and channels-last."""

from __future__ import annotations

from torch import Tensor

from mxnet._core.kernels import native
from mxnet._core.kernels.geometry import UNBOUNDED, Bounds, Geometry
from mxnet._core.kernels.layout import channels_last, empty_convolved


def is_packed(weight: Tensor) -> bool:
    return weight.dim() == 3


def pack(weight: Tensor) -> Tensor:
    """A weight of shape (channels, 1, height, width) as (height, width, channels). A packed one is left as it is."""
    if is_packed(weight):
        return weight
    return weight.detach().squeeze(1).permute(1, 2, 0).contiguous()


def forward(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    addend: Tensor | None,
    geometry: Geometry,
    low: float,
    high: float,
    y: Tensor | None = None,
) -> Tensor:
    """``clamp(convolution(x, weight) + bias + addend, low, high)``, into ``y`` if given, which may be the addend."""
    weight = pack(weight)
    if y is None:
        kernel_h, kernel_w, channels = weight.shape
        y = empty_convolved(x, channels, kernel_h, kernel_w, geometry)
    native.module.depthwise_forward(x, weight, bias, addend, y, geometry, low, high)
    return y


def expanded_forward(
    x: Tensor,
    first_weight: Tensor,
    first_bias: Tensor | None,
    first_bounds: Bounds | None,
    weight: Tensor,
    bias: Tensor | None,
    bounds: Bounds | None,
    geometry: Geometry,
) -> Tensor:
    """A pointwise convolution and then the depthwise one, with packed weights. What lies between stays in the cache."""
    kernel_h, kernel_w, channels = weight.shape
    y = empty_convolved(x, channels, kernel_h, kernel_w, geometry)
    first_bias, bias = (each if each is None else each.contiguous() for each in (first_bias, bias))
    first_low, first_high = first_bounds or UNBOUNDED
    low, high = bounds or UNBOUNDED
    native.module.expanded_depthwise_forward(
        channels_last(x), first_weight, first_bias, first_low, first_high, weight, bias, y, geometry, low, high
    )
    return y


def backward(
    x: Tensor,
    weight: Tensor,
    dy: Tensor,
    geometry: Geometry,
    dx: Tensor | None,
    dweight: Tensor | None,
    dbias: Tensor | None,
) -> None:
    """Fill the gradients that are given. ``dweight`` is row-major, and not packed."""
    native.module.depthwise_backward(x, pack(weight), dy, dx, dweight, dbias, geometry)
