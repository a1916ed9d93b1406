"""Two-dimensional convolution with one filter per channel, on the native kernel: float32 and channels-last."""

from __future__ import annotations

from torch import Tensor

from mxnet._core.kernels import native
from mxnet._core.kernels.layout import empty_images

Geometry = tuple[int, ...]  # stride, pad and dilation, each for height and width


def pack(weight: Tensor) -> Tensor:
    """A weight of shape (channels, 1, height, width) as (height, width, channels). A packed one is left as it is."""
    if weight.dim() == 3:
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
        batch, _, height, width = x.shape
        kernel_h, kernel_w, channels = weight.shape
        stride_h, stride_w, pad_h, pad_w, dilate_h, dilate_w = geometry
        height = (height + 2 * pad_h - dilate_h * (kernel_h - 1) - 1) // stride_h + 1
        width = (width + 2 * pad_w - dilate_w * (kernel_w - 1) - 1) // stride_w + 1
        y = empty_images(x, batch, channels, height, width)
    native.module.depthwise_forward(x, weight, bias, addend, y, geometry, low, high)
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
