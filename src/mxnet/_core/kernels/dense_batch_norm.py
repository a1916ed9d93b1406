"""A dense layer and its BatchNorm as one step of a training pass, on the native kernels of the two.

In a small network, each of PyTorch's graph nodes costs about as much as its arithmetic.
"""

from __future__ import annotations

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.autograd.graph import increment_version

from mxnet._core.kernels import buffers, gradient_buffers, native
from mxnet._core.kernels.batch_norm import Options, on_native
from mxnet._core.torch_private import lean_apply


def dense_batch_norm(x: Tensor, *parameters: Tensor, options: Options) -> Tensor:
    """``parameters`` are the weight, the bias, gamma, beta, and the running mean and variance, which move."""
    *learned, mean, variance = map(Tensor.contiguous, parameters)
    y = _differentiable(x.contiguous(), *learned, ((mean, variance), options))
    increment_version((mean, variance))
    return y


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor, gamma: Tensor, beta: Tensor, rest: Any) -> Tensor:
        running, ctx.options = rest
        sums = buffers.empty((x.shape[0], weight.shape[0]), torch.float32)
        native.module.dense_forward(x, weight, bias, sums)
        saved = on_native.empty_moments(weight.shape[0])
        ctx.save_for_backward(x, weight, bias, gamma, sums, saved)
        ctx.tokens = list(map(gradient_buffers.token, (weight, bias, gamma, beta)))
        return on_native.forward(sums, gamma, beta, None, running, saved, ctx.options)

    @staticmethod
    def backward(ctx: Any, dy: Tensor) -> tuple[Tensor | None, ...]:
        x, weight, bias, gamma, sums, saved = ctx.saved_tensors
        wanted, options = ctx.needs_input_grad, ctx.options
        # PyTorch may pass a gradient of zeros as a tensor without memory.
        if torch.is_grad_enabled() or not dy.data_ptr():
            sums = F.linear(x, weight, bias)
            dsums, dgamma, dbeta = on_native.differentiable_gradients(sums, gamma, None, dy, saved, options, [True] * 3)
            assert dsums is not None
            return dsums @ weight, dsums.t() @ x, dsums.sum(0), dgamma, dbeta, None
        claimed = zip((None, *map(gradient_buffers.claim, ctx.tokens)), (x, weight, bias, gamma, gamma), strict=True)
        dx, dweight, dbias, dgamma, dbeta = [
            buffers.empty_like(model) if wants and buffer is None else buffer
            for (buffer, model), wants in zip(claimed, wanted, strict=False)
        ]
        dsums, (axis, eps, _, _, relu, clip) = buffers.empty_like(sums), options
        native.module.batch_norm_backward(
            sums, None, dy.contiguous(), gamma, saved, None, dsums, None, dgamma, dbeta, axis, True, eps, relu, clip
        )
        native.module.dense_backward(x, weight, dsums, dx, dweight, dbias)
        return dx, dweight, dbias, dgamma, dbeta, None


_differentiable = lean_apply(_Differentiable)
