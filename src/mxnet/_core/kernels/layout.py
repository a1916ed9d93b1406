"""Conversions between row-major and channels-last images on the CPU. They are not differentiable."""

from __future__ import annotations

import torch
from torch import Tensor

from mxnet._core import settings
from mxnet._core.kernels import buffers, native
from mxnet._core.kernels.geometry import Geometry


def is_native(x: Tensor, *, or_bfloat16: bool = False) -> bool:
    """Whether the native kernels for images take this tensor."""
    wanted = native.available and settings.current.kernels == "native"
    if not (wanted and x.is_cpu and x.numel() > 0):
        return False
    return x.dtype is torch.float32 or (
        or_bfloat16 and x.dtype is torch.bfloat16 and native.module.multiplies_bfloat16()
    )


def empty_images(like: Tensor, batch: int, channels: int, height: int, width: int) -> Tensor:
    """An uninitialised channels-last CPU tensor."""
    strides = height * width * channels, 1, width * channels, channels
    return buffers.empty_strided((batch, channels, height, width), strides, like.dtype)


def empty_convolved(x: Tensor, channels: int, kernel_h: int, kernel_w: int, geometry: Geometry) -> Tensor:
    """The same, for the result of a convolution of ``x``."""
    batch, _, height, width = x.shape
    stride_h, stride_w, pad_h, pad_w, dilate_h, dilate_w = geometry
    height = (height + 2 * pad_h - dilate_h * (kernel_h - 1) - 1) // stride_h + 1
    width = (width + 2 * pad_w - dilate_w * (kernel_w - 1) - 1) // stride_w + 1
    return empty_images(x, batch, channels, height, width)


def empty_planes(like: Tensor, batch: int, channels: int, height: int, width: int) -> Tensor:
    """An uninitialised row-major CPU tensor."""
    strides = channels * height * width, height * width, width, 1
    return buffers.empty_strided((batch, channels, height, width), strides, like.dtype)


def channels_last(x: Tensor, pad_h: int = 0, pad_w: int = 0) -> Tensor:
    """``x`` with its channels last in memory, and with a border of zeros."""
    if not (pad_h or pad_w) and x.is_contiguous(memory_format=torch.channels_last):
        return x
    batch, channels, height, width = x.shape
    y = empty_images(x, batch, channels, height + 2 * pad_h, width + 2 * pad_w)
    if x.is_contiguous() and is_native(x) and x.data_ptr():
        native.module.to_channels_last(x, y, pad_h, pad_w)
    elif pad_h or pad_w:
        y.zero_()[:, :, pad_h : pad_h + height, pad_w : pad_w + width] = x
    else:
        y.copy_(x)
    return y


def row_major(x: Tensor) -> Tensor:
    """``x``, of any shape and on any device, in row-major order."""
    if x.is_contiguous():
        return x
    if not (x.is_contiguous(memory_format=torch.channels_last) and is_native(x) and x.data_ptr()):
        return x.contiguous()
    y = empty_planes(x, *x.shape)
    native.module.to_row_major(x, y)
    return y
