"""Convolution on PyTorch's kernels. Every such call goes through here, because those for the CPU have two faults.

The strided 1×1 kernel overruns its buffers on channels-last data, and the parameters' gradients are summed one term
after the other, which loses digits on large images.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor

from mxnet._core.kernels.strides import has_channels_last, with_plain_strides

_SHORT_SUM = 1 << 12  # positions in a batch, up to which PyTorch's own backward pass is accurate
_PIECE = 1 << 14  # positions whose weight gradient is summed in one call
_CHANNEL_BLOCK = 16  # the strided 1×1 kernel copies whole vectors of channels


class Steps(NamedTuple):
    """What ``torch.convolution`` takes after the tensors. Each tuple has one value per axis of space."""

    stride: tuple[int, ...]
    pad: tuple[int, ...]
    dilate: tuple[int, ...]
    transposed: bool
    output_pad: tuple[int, ...]
    groups: int


def convolve(x: Tensor, weight: Tensor, bias: Tensor | None, steps: Steps) -> Tensor:
    """The convolution of (batch, channels, *space), or its transpose, for tensors with any strides."""
    if not x.is_cpu or x.numel() == 0:
        return torch.convolution(x, weight, bias, *steps)
    x, weight = _in_safe_layout(x, weight, steps)
    if weight.requires_grad or (bias is not None and bias.requires_grad):
        strides = math.prod(steps.stride) if steps.transposed else 1
        if x.dtype is not torch.float64 and x.numel() // x.shape[1] * strides > _SHORT_SUM:
            result: Tensor = _WithLongSums.apply(x, weight, bias, steps)
            return result
    return torch.convolution(x, weight, bias, *steps)


def gradients(
    x: Tensor, weight: Tensor, dy: Tensor, steps: Steps, wanted: tuple[bool, ...]
) -> tuple[Tensor | None, Tensor | None, Tensor | None]:
    """Those of the gradients for data, weight and bias that are ``wanted``. They can be differentiated again."""
    wants_x, wants_weight, wants_bias = wanted
    x, weight = _in_safe_layout(x, weight, steps)
    dy = with_plain_strides(dy, channels_last=has_channels_last(x))
    return (
        _backward(dy, x, weight, None, *steps, (True, False, False))[0] if wants_x else None,
        _weight_gradient(x, weight, dy, steps) if wants_weight else None,
        _bias_gradient(dy) if wants_bias else None,
    )


def _backward(*arguments: Any) -> tuple[Tensor, Tensor, Tensor]:
    result: tuple[Tensor, Tensor, Tensor] = torch.ops.aten.convolution_backward.default(*arguments)
    return result


def _in_safe_layout(x: Tensor, weight: Tensor, steps: Steps) -> tuple[Tensor, Tensor]:
    channels_last = x.dim() > 3 and (has_channels_last(x) or has_channels_last(weight))
    if channels_last and max(steps.stride) > 1 and math.prod(weight.shape[2:]) == 1:
        # In either direction, the weight's second axis has the channels of the larger image.
        channels_last = weight.shape[1] % _CHANNEL_BLOCK == 0
    return with_plain_strides(x, channels_last=channels_last), with_plain_strides(weight, channels_last=channels_last)


def _bias_gradient(dy: Tensor) -> Tensor:
    return dy.flatten(2).sum(2).sum(0)  # PyTorch's sum along one axis is a cascade, and so accurate


def _weight_gradient(x: Tensor, weight: Tensor, dy: Tensor, steps: Steps) -> Tensor:
    if steps.transposed:  # it is that of the convolution which leads back from dy to x
        x, dy, steps = dy, x, steps._replace(transposed=False, output_pad=(0,) * len(steps.stride))
    total = None
    for x_piece, dy_piece, piece_steps in _pieces(x, dy, weight.shape[2], steps):
        part = _backward(dy_piece, *_in_safe_layout(x_piece, weight, steps), None, *piece_steps, (False, True, False))[
            1
        ]
        total = part if total is None else total.float() + part
    assert total is not None
    return total.to(weight.dtype)


def _pieces(x: Tensor, dy: Tensor, kernel_rows: int, steps: Steps) -> Iterator[tuple[Tensor, Tensor, Steps]]:
    """Groups of samples or, where one sample is too large, bands of its rows."""
    positions = math.prod(dy.shape[2:])
    if positions <= 2 * _PIECE:
        samples = max(_PIECE // positions, 1)
        for x_piece, dy_piece in zip(x.split(samples), dy.split(samples), strict=True):
            yield x_piece, dy_piece, steps
        return
    rows, span = max(_PIECE * dy.shape[2] // positions, 1), steps.dilate[0] * (kernel_rows - 1) + 1
    border = (*(0, 0) * (x.dim() - 3), steps.pad[0], steps.pad[0])
    for x_sample, dy_sample in zip(x.split(1), dy.split(1), strict=True):
        padded = torch.constant_pad_nd(x_sample, border) if steps.pad[0] else x_sample
        for index, band in enumerate(dy_sample.split(rows, 2)):
            source = padded.narrow(2, index * rows * steps.stride[0], (band.shape[2] - 1) * steps.stride[0] + span)
            yield source, band, steps._replace(pad=(0, *steps.pad[1:]))


class _WithLongSums(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None, steps: Steps) -> Tensor:
        ctx.save_for_backward(x, weight)
        ctx.steps = steps
        # Detached, since PyTorch's result may be a view, and a Function's views cannot be written.
        return torch.convolution(x, weight, bias, *steps).detach()

    @staticmethod
    def backward(ctx: Any, dy: Tensor) -> tuple[Tensor | None, ...]:
        x, weight = ctx.saved_tensors
        return *gradients(x, weight, dy, ctx.steps, ctx.needs_input_grad[:3]), None
