"""Rounding to codes, and what only moves them: their layout, and max pooling."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from mxnet._core import settings
from mxnet._core.kernels import buffers, native

LARGEST_STEP = 1 << 20


def is_native(data: Tensor) -> bool:
    """Whether the kernels of this package take the tensor, whose type the caller knows."""
    return native.available and settings.current.kernels == "native" and data.is_cpu and data.numel() > 0


def empty_images(shape: Sequence[int], dtype: torch.dtype) -> Tensor:
    """An uninitialised channels-last tensor."""
    _, channels, height, width = shape
    return buffers.empty_strided(shape, (height * width * channels, 1, width * channels, channels), dtype)


def channels_last(codes: Tensor) -> Tensor:
    if codes.is_contiguous(memory_format=torch.channels_last):
        return codes
    result = empty_images(codes.shape, codes.dtype)
    if not codes.is_contiguous():
        return result.copy_(codes)
    native.module.int8_to_channels_last(codes, result)
    return result


def quantize(values: Tensor, scale: float, dtype: torch.dtype) -> Tensor:
    """The nearest codes of ``values * scale`` in float32. Channels-last images stay so."""
    values = values.detach()
    if values.is_contiguous(memory_format=torch.channels_last):
        result = empty_images(values.shape, dtype)
    else:
        values, result = values.contiguous(), buffers.empty(values.shape, dtype)
    native.module.int8_quantize(values, scale, result)
    return result


def max_pooling(
    codes: Tensor, kernel: Sequence[int], stride: Sequence[int], pad: Sequence[int], round_up: bool
) -> Tensor | None:
    """None unless the kernel takes these images and every window holds an element of them."""
    if not (is_native(codes) and codes.dim() == 4 and max(*kernel, *stride) <= LARGEST_STEP):
        return None
    counts = []
    for length, size, step, border in zip(codes.shape[2:], kernel, stride, pad, strict=True):
        counts.append((length + 2 * border - size + (step - 1 if round_up else 0)) // step + 1)
        if border >= size or (counts[-1] - 1) * step - border >= length:
            return None
    result = empty_images((*codes.shape[:2], *counts), codes.dtype)
    native.module.int8_max_pooling(channels_last(codes), kernel, stride, pad, result)
    return result
