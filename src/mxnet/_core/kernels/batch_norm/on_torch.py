"""BatchNorm on PyTorch's kernels: for GPUs, and for installs without the native ones."""

from __future__ import annotations

import math

import torch
from torch import Tensor

from mxnet._core.kernels import clamping
from mxnet._core.kernels.batch_norm import reference
from mxnet._core.kernels.batch_norm.reference import Moments, Options
from mxnet._core.kernels.precision import is_long_sum
from mxnet._core.kernels.strides import has_channels_last, request_plain_gradient, with_plain_strides


def normalize(
    x: Tensor,
    gamma: Tensor | None,
    beta: Tensor,
    running_mean: Tensor,
    running_var: Tensor,
    addend: Tensor | None,
    options: Options,
) -> tuple[Tensor, Moments]:
    """As ``reference.normalize``, for data that is not empty."""
    axis = options.axis
    count = x.numel() // x.shape[axis]
    if count == 1:  # PyTorch's variance would be NaN
        return reference.normalize(x, gamma, beta, running_mean, running_var, addend, options)
    data = x if axis == 1 else x.movedim(axis, 1)
    if gamma is None:
        gamma = torch.ones_like(beta)  # cuDNN needs one
    # Copies, because a training pass may move the statistics before this pass's backward reads them.
    running = None if options.use_batch else (running_mean.detach().clone(), running_var.detach().clone())
    has_sums = options.use_batch or gamma.requires_grad or beta.requires_grad
    if has_sums and is_long_sum(data, _longest_sum(data)):
        y, moments = _in_arithmetic(data, gamma, beta, running, options.eps)
    elif running is None:
        y, moments = _by_batch(data, gamma, beta, options.eps, count)
    else:
        y, moments = _kernel(data, gamma, beta, running, False, options.eps), running
    if axis != 1:
        y = y.movedim(1, axis)
    if addend is not None:
        y = y.add_(addend)
    if options.clip:
        y = clamping.clamp(y, *options.clip)
    return (y.relu_() if options.relu else y), moments


def _by_batch(data: Tensor, gamma: Tensor, beta: Tensor, eps: float, count: int) -> tuple[Tensor, Moments]:
    # PyTorch's CPU kernels lose a small spread around a large mean. A shift changes neither the output nor a gradient.
    origin = None
    if data.is_cpu and data.dtype == beta.dtype:
        origin = data.detach().mean([0, *range(2, data.ndim)], keepdim=True)
        data = data - origin
    # With a momentum of 1, these receive the batch's statistics. The inverse deviation that PyTorch also offers
    # would lose a variance far below eps.
    channels = len(beta)
    mean, unbiased = beta.new_zeros(2, channels + -channels % 4)[:, :channels]  # one launch, and both rows aligned
    y = _kernel(data, gamma, beta, (mean, unbiased), True, eps)
    return y, (mean if origin is None else mean + origin.flatten(), unbiased * ((count - 1) / count))


def _kernel(data: Tensor, gamma: Tensor, beta: Tensor, statistics: Moments, use_batch: bool, eps: float) -> Tensor:
    channels_last = has_channels_last(data)
    data = with_plain_strides(data, channels_last=channels_last)
    y = torch.batch_norm(data, gamma, beta, statistics[0], statistics[1], use_batch, 1.0, eps, True)
    if data.is_cpu and 1 in data.shape:
        request_plain_gradient(y, channels_last=channels_last)
    return y


def _longest_sum(data: Tensor) -> int:
    """How many float32 terms PyTorch's kernel adds in a row. It adds the sums of row-major planes in float64."""
    plane = math.prod(data.shape[2:])
    return plane if plane > 1 and data.is_contiguous() else len(data) * plane


def _in_arithmetic(
    data: Tensor, gamma: Tensor, beta: Tensor, running: Moments | None, eps: float
) -> tuple[Tensor, Moments]:
    """Slower than the kernel, but each sum, in the backward pass too, is a cascade."""
    others, per_channel = [0, *range(2, data.ndim)], (-1, *[1] * (data.ndim - 2))
    if running is None:
        origin = data.detach().mean(others, dtype=beta.dtype)
        shifted = data - origin.view(per_channel)
        offset = shifted.mean(others)
        centred = shifted - offset.view(per_channel)
        mean, variance = origin + offset, centred.square().mean(others)
    else:
        mean, variance = running[0], running[1]
        centred = data - mean.view(per_channel)
    scale = gamma * (variance + eps).rsqrt()
    y = beta.view(per_channel).addcmul(centred, scale.view(per_channel))
    return y.to(data.dtype), (mean.detach(), variance.detach())
