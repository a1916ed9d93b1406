"""BatchNorm's one rule for every device: which kernel runs, and how the running statistics move."""

from __future__ import annotations

import math
from collections.abc import Sequence

from torch import Tensor
from torch.autograd.graph import increment_version

from mxnet._core import settings
from mxnet._core.kernels import native
from mxnet._core.kernels.batch_norm import on_native, on_torch, reference
from mxnet._core.kernels.batch_norm.reference import Moments, Options
from mxnet._core.torch_private import on_each


def batch_norm(
    x: Tensor,
    gamma: Tensor | None,
    beta: Tensor,
    running_mean: Tensor,
    running_var: Tensor,
    addend: Tensor | None,
    options: Options,
) -> tuple[Tensor, Moments]:
    """The output and the statistics that it used. With ``options.use_batch``, the running statistics move in place.

    The per-channel tensors are contiguous vectors, float64 for float64 data and float32 otherwise. A gamma of None
    means 1. The addend has the shape and type of ``x``.
    """
    operands = x, gamma, beta, running_mean, running_var, addend, options
    if x.numel() == 0:
        return reference.normalize(*operands[:-1], options._replace(use_batch=False))
    kernels, convention = settings.current.kernels, settings.current.batchnorm
    moved = False
    if kernels == "native" and native.available and x.is_cpu:
        moved = options.use_batch and convention == "standard"
        y, moments = on_native.normalize(*operands, move=moved)
    else:
        y, moments = (reference if kernels == "reference" else on_torch).normalize(*operands)

    if moved:
        increment_version((running_mean, running_var))
    elif options.use_batch:
        count = x.numel() // x.shape[options.axis]
        move_statistics(running_mean, running_var, moments, count, options.momentum, y, (x, gamma, beta))
    return y, moments


def move_statistics(
    running_mean: Tensor,
    running_var: Tensor,
    moments: Moments,
    count: int,
    momentum: float,
    y: Tensor,
    inputs: Sequence[Tensor | None],
) -> None:
    """Move them towards the moments of a batch with ``count`` values per channel, as the setting ``batchnorm`` says."""
    convention = settings.current.batchnorm
    mean, variance = moments[0], moments[1]
    if convention == "mxnet-cudnn":
        variance = variance * (count / (count - 1) if count > 1 else math.nan)

    def move(_gradient: Tensor | None = None) -> None:
        _move([running_mean.detach(), running_var.detach()], [mean, variance], momentum)

    if convention != "mxnet-cpu":
        move()
    # The addend's gradient alone would not reach a BatchNorm that is not fused with the sum.
    elif y.requires_grad and any(each is not None and each.requires_grad for each in inputs):
        y.register_hook(move)


def _move(running: list[Tensor], batch: list[Tensor], momentum: float) -> None:
    # A weight of zero drops its term, which may have overflowed.
    if momentum == 0:
        on_each("copy_", running, batch)
    elif momentum != 1:
        on_each("add_", on_each("mul_", running, momentum), batch, alpha=1 - momentum)
