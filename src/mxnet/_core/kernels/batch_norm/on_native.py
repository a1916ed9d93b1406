"""BatchNorm on the native CPU kernel."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from mxnet._core.kernels import buffers, gradient_buffers, native
from mxnet._core.kernels.batch_norm import reference
from mxnet._core.kernels.batch_norm.reference import Moments, Options
from mxnet._core.torch_private import lean_apply


def empty_moments(channels: int) -> Tensor:
    """The kernel saves a row each of the mean, the variance, gamma and beta."""
    return torch.empty((4, channels), dtype=torch.float64)


def normalize(
    x: Tensor,
    gamma: Tensor | None,
    beta: Tensor,
    running_mean: Tensor,
    running_var: Tensor,
    addend: Tensor | None,
    options: Options,
    *,
    move: bool,
) -> tuple[Tensor, Moments]:
    """As ``reference.normalize``, for data that is not empty. With ``move``, it also moves the running statistics."""
    # The first two are the usual cases, and need no view.
    is_dense = x.is_contiguous() or (options.axis == 1 and x.is_contiguous(memory_format=torch.channels_last))
    if not (is_dense or x.movedim(options.axis, -1).is_contiguous()):
        x = x.contiguous()
    if addend is not None and addend.stride() != x.stride():
        addend = buffers.laid_out_like(addend, x)
    saved = empty_moments(x.shape[options.axis])
    running = (running_mean, running_var) if move or not options.use_batch else (None, None)
    if torch.is_grad_enabled() and (
        x.requires_grad
        or beta.requires_grad
        or (gamma is not None and gamma.requires_grad)
        or (addend is not None and addend.requires_grad)
    ):
        return _differentiable(x, gamma, beta, addend, (running, saved, options)), saved
    return forward(x, gamma, beta, addend, running, saved, options), saved


def forward(
    x: Tensor,
    gamma: Tensor | None,
    beta: Tensor,
    addend: Tensor | None,
    running: tuple[Tensor | None, Tensor | None],
    saved: Tensor,
    options: Options,
) -> Tensor:
    axis, eps, momentum, use_batch, relu, clip = options
    statistics = native.module.Statistics.OF_BATCH if use_batch else native.module.Statistics.RUNNING
    y = buffers.empty_like(x)
    native.module.batch_norm_forward(
        x, addend, gamma, beta, *running, saved, y, axis, statistics, eps, momentum, relu, clip
    )
    return y


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, gamma: Tensor | None, beta: Tensor, addend: Tensor | None, rest: Any) -> Tensor:
        running, saved, ctx.options = rest
        y = forward(x, gamma, beta, addend, running, saved, ctx.options)
        # Without an addend, the kernel works out from x where the ReLU was open, which is cheaper than reading y.
        ctx.save_for_backward(x, gamma, y if addend is not None and ctx.options.relu else None, saved)
        token = gradient_buffers.token
        ctx.tokens = token(x) if x.is_contiguous() else None, token(gamma), token(beta)
        return y

    @staticmethod
    def backward(ctx: Any, dy: Tensor) -> tuple[Tensor | None, ...]:
        x, gamma, y, saved = ctx.saved_tensors
        if torch.is_grad_enabled():
            return (*differentiable_gradients(x, gamma, y, dy, saved, ctx.options, ctx.needs_input_grad), None)
        axis, eps, _, use_batch, relu, clip = ctx.options
        wants_x, wants_gamma, wants_beta, wants_addend, _ = ctx.needs_input_grad
        # PyTorch may pass a gradient of zeros as a tensor without memory.
        dy = buffers.laid_out_like(dy, x) if dy.data_ptr() else torch.zeros_like(x)
        dx, dgamma, dbeta = map(gradient_buffers.claim, ctx.tokens)
        if wants_x and dx is None:
            dx = buffers.empty_like(x)
        gated = buffers.empty_like(x) if wants_addend and relu else None
        if wants_gamma and dgamma is None:
            dgamma = torch.empty(x.shape[axis], dtype=_parameter_type(x))
        if wants_beta and dbeta is None:
            dbeta = torch.empty(x.shape[axis], dtype=_parameter_type(x))
        native.module.batch_norm_backward(
            x, y, dy, gamma, saved, None, dx, gated, dgamma, dbeta, axis, use_batch, eps, relu, clip
        )
        return dx, dgamma, dbeta, dy if wants_addend and not relu else gated, None


_differentiable = lean_apply(_Differentiable)


def differentiable_gradients(
    x: Tensor, gamma: Tensor | None, y: Tensor | None, dy: Tensor, saved: Tensor, options: Options, wanted: list[bool]
) -> list[Tensor | None]:
    """The gradients in tensor arithmetic, for ``create_graph``."""
    if options.relu or options.clip:
        if y is None:
            mean, variance, gamma_then, beta_then = saved
            y, _ = reference.normalize(
                x, gamma_then, beta_then, mean, variance, None, options._replace(use_batch=False, clip=None)
            )
        dy = dy.masked_fill(y != y.clamp(*options.clip) if options.clip else y <= 0, 0)
    dx, dgamma, dbeta = reference.gradients(x, gamma, saved, dy, options)
    results = dx, dgamma.to(_parameter_type(x)), dbeta.to(_parameter_type(x)), dy
    return [result if wants else None for result, wants in zip(results, wanted, strict=False)]


def _parameter_type(x: Tensor) -> torch.dtype:
    return torch.float64 if x.dtype == torch.float64 else torch.float32
