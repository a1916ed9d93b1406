"""BatchNorm on PyTorch's kernels: for GPUs, and for installs without the native ones."""

from __future__ import annotations

import torch
from torch import Tensor

from mxnet._core.kernels.batch_norm import reference
from mxnet._core.kernels.batch_norm.reference import Moments, Options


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
    if options.use_batch:
        y, moments = _by_batch(data, gamma, beta, options.eps, count)
    else:
        # Copies, because a training pass may move the statistics before this pass's backward reads them.
        moments = running_mean.detach().clone(), running_var.detach().clone()
        y = torch.batch_norm(data, gamma, beta, *moments, False, 0.0, options.eps, True)
    if axis != 1:
        y = y.movedim(1, axis)
    if addend is not None:
        y = y.add_(addend)
    if options.clip:
        y = y.clamp(*options.clip)
    return (y.relu_() if options.relu else y), moments


def _by_batch(data: Tensor, gamma: Tensor, beta: Tensor, eps: float, count: int) -> tuple[Tensor, Moments]:
    # PyTorch's CPU kernels lose a small spread around a large mean. A shift changes neither the output nor a gradient.
    origin = None
    if data.is_cpu and data.dtype == beta.dtype:
        origin = data.detach().mean([0, *range(2, data.ndim)], keepdim=True)
        data = data - origin
    # With a momentum of 1, these receive the batch's statistics. The inverse deviation that PyTorch also offers
    # would lose a variance far below eps.
    mean, unbiased = torch.zeros_like(beta), torch.zeros_like(beta)
    y = torch.batch_norm(data, gamma, beta, mean, unbiased, True, 1.0, eps, True)
    return y, (mean if origin is None else mean + origin.flatten(), unbiased * ((count - 1) / count))
