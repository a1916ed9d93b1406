"""The dense layer's product on the CPU: on the faster kernel, with parameter gradients written into their buffers."""

from __future__ import annotations

import math
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core import settings
from mxnet._core.kernels import buffers, gradient_buffers, native
from mxnet._core.torch_private import lean_apply

# Below this many weights, copying their gradient costs less than a backward pass in Python.
_LEAST_WEIGHTS = 1 << 14
# With fewer rows, arranging the weights for the native kernel costs more than it gains.
_LEAST_ROWS = 16


def _most_native_weights() -> float:
    """The size of the largest weight for which the native kernel beats PyTorch's library on this processor."""
    if native.instruction_set() not in ("avx512", "avx2"):
        return 0
    # MKL is tuned for Intel's processors alone. There it is as fast, or faster, once the weights outgrow the cache.
    if torch.backends.mkl.is_available() and not native.module.is_intel():
        return math.inf
    return 1 << 18 if native.instruction_set() == "avx512" else 0


most_native_weights = _most_native_weights()


def is_native(rows: int, units: int, features: int) -> bool:
    """Whether the native kernel is the faster one at these sizes."""
    return rows >= _LEAST_ROWS and 0 < units * features <= most_native_weights


def dense(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """``x @ weight.T + bias``."""
    if not (x.dtype is torch.float32 and x.is_cpu and settings.current.kernels == "native"):
        return F.linear(x, weight, bias)
    size, (units, features) = x.numel(), weight.shape
    natively = is_native(size // max(features, 1), units, features)
    if not (natively or (size and units * features >= _LEAST_WEIGHTS)):
        return F.linear(x, weight, bias)
    if x.requires_grad or weight.requires_grad or (bias is not None and bias.requires_grad):
        return _differentiable(x.contiguous(), weight.contiguous(), bias, natively)
    return _native_forward(x.contiguous(), weight.contiguous(), bias) if natively else F.linear(x, weight, bias)


def _native_forward(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    y = buffers.empty((*x.shape[:-1], weight.shape[0]), torch.float32)
    native.module.dense_forward(x, weight, None if bias is None else bias.contiguous(), y)
    return y


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None, natively: bool) -> Tensor:
        ctx.save_for_backward(x, weight)
        ctx.natively = natively
        ctx.tokens = gradient_buffers.token(weight), gradient_buffers.token(bias)
        return (_native_forward if natively else F.linear)(x, weight, bias)

    @staticmethod
    def backward(ctx: Any, dy: Tensor) -> tuple[Tensor | None, ...]:
        x, weight = ctx.saved_tensors
        wants_x, wants_weight, wants_bias, _ = ctx.needs_input_grad
        dweight, dbias = map(gradient_buffers.claim, ctx.tokens)
        # PyTorch may pass a gradient of zeros as a tensor without memory.
        if ctx.natively and not torch.is_grad_enabled() and dy.data_ptr():
            dx = buffers.empty_like(x) if wants_x else None
            if wants_weight and dweight is None:
                dweight = buffers.empty_like(weight)
            if wants_bias and dbias is None:
                dbias = weight.new_empty(len(weight))
            native.module.dense_backward(x, weight, dy.contiguous(), dx, dweight, dbias)
            return dx, dweight, dbias, None
        units, features = weight.shape
        rows = dy.reshape(-1, units)
        return (
            dy @ weight if wants_x else None,
            torch.mm(rows.t(), x.view(-1, features), out=dweight) if wants_weight else None,
            torch.sum(rows, 0, out=dbias) if wants_bias else None,
            None,
        )


_differentiable = lean_apply(_Differentiable)
