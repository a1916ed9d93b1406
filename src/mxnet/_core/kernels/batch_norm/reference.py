"""The definition of BatchNorm, in plain tensor arithmetic. Every kernel must agree with it."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor

from mxnet._core.kernels import clamping

# A mean and a biased variance per channel, at positions 0 and 1. They carry no gradient.
Moments = Tensor | tuple[Tensor, Tensor]


class Options(NamedTuple):
    axis: int  # not negative
    eps: float
    momentum: float  # the weight of the old value; PyTorch's is that of the new one
    use_batch: bool  # normalise by the batch's statistics, not the running ones
    relu: bool = False
    clip: tuple[float, ...] | None = None  # a rising pair of bounds; not together with a ReLU or an addend


def normalize(
    x: Tensor,
    gamma: Tensor | None,
    beta: Tensor,
    running_mean: Tensor,
    running_var: Tensor,
    addend: Tensor | None,
    options: Options,
) -> tuple[Tensor, Moments]:
    """``relu((x - mean) / sqrt(variance + eps) * gamma + beta + addend)``, and the statistics that it used."""
    rows = _channel_rows(x, options.axis)
    if options.use_batch:
        mean, variance = _moments(rows)
    else:
        mean, variance = (statistic.detach().to(rows.dtype, copy=True) for statistic in (running_mean, running_var))
    rows = (rows - mean[:, None]) * (variance[:, None] + options.eps).rsqrt()
    if gamma is not None:
        rows = rows * gamma[:, None]
    y = _from_channel_rows(rows + beta[:, None], x, options.axis)
    if addend is not None:
        y = y + addend
    if options.clip:
        y = clamping.clamp(y, *options.clip)
    return (y.relu() if options.relu else y).to(x.dtype), (mean.detach(), variance.detach())


def gradients(
    x: Tensor, gamma: Tensor | None, moments: Moments, dy: Tensor, options: Options
) -> tuple[Tensor, Tensor, Tensor]:
    """dx, dgamma and dbeta, from the gradient before the sum and the bounds. They can be differentiated again."""
    rows, incoming = _channel_rows(x, options.axis), _channel_rows(dy, options.axis)
    mean, variance = _moments(rows) if options.use_batch else (moments[0], moments[1])
    inverse_std = (variance[:, None] + options.eps).rsqrt()
    unit = (rows - mean[:, None]) * inverse_std
    dgamma, dbeta = (incoming * unit).sum(1), incoming.sum(1)
    if options.use_batch:
        incoming = incoming - (dbeta[:, None] + unit * dgamma[:, None]) / rows.shape[1]
    dx = incoming * (inverse_std if gamma is None else inverse_std * gamma[:, None])
    return _from_channel_rows(dx, x, options.axis).to(x.dtype), dgamma, dbeta


def _moments(rows: Tensor) -> tuple[Tensor, Tensor]:
    mean = rows.mean(1)
    return mean, (rows - mean[:, None]).square().mean(1)


def _channel_rows(x: Tensor, axis: int) -> Tensor:
    widest = torch.float32 if x.is_mps else torch.float64  # Apple's GPUs have no float64
    return x.movedim(axis, 0).unsqueeze(-1).flatten(1).to(widest)


def _from_channel_rows(rows: Tensor, x: Tensor, axis: int) -> Tensor:
    return rows.reshape(x.movedim(axis, 0).shape).movedim(0, axis)
