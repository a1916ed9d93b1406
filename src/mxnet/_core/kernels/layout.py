"""Conversions between row-major and channels-last images. They are not differentiable."""

from __future__ import annotations

import torch
from torch import Tensor

from mxnet._core.kernels import buffers


def empty_images(like: Tensor, batch: int, channels: int, height: int, width: int) -> Tensor:
    """An uninitialised channels-last CPU tensor."""
    strides = height * width * channels, 1, width * channels, channels
    return buffers.empty_strided((batch, channels, height, width), strides, like.dtype)


def channels_last(x: Tensor, pad_h: int = 0, pad_w: int = 0) -> Tensor:
    """``x`` with its channels last in memory, and with a border of zeros."""
    if not (pad_h or pad_w):
        return x if x.is_contiguous(memory_format=torch.channels_last) else empty_images(x, *x.shape).copy_(x)
    batch, channels, height, width = x.shape
    padded = empty_images(x, batch, channels, height + 2 * pad_h, width + 2 * pad_w).zero_()
    padded[:, :, pad_h : pad_h + height, pad_w : pad_w + width] = x
    return padded
