"""The dense layer's product on the CPU: on the faster kernel, with parameter gradients written into their buffers."""

from __future__ import annotations

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core import gradient_buffers, settings
from mxnet._core.kernels import buffers, native
from mxnet._core.torch_private import lean_apply

# Below this many weights, copying their gradient costs less than a backward pass in Python.
_LEAST_WEIGHTS = 1 << 14
# With fewer rows, arranging the weights for the native kernel costs more than it gains.
_LEAST_ROWS = 16
# On Intel's processors MKL is as fast, or faster, once the weights outgrow the cache.
_MOST_WEIGHTS_ON_INTEL = 1 << 18

# MKL, on which PyTorch multiplies, runs at about half the rate of AVX-512 on other makers' processors.
mkl_is_slow = (
    native.instruction_set() == "avx512" and torch.backends.mkl.is_available() and not native.module.is_intel()
)


def dense(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """``x @ weight.T + bias``."""
    if (
        weight.numel() < _LEAST_WEIGHTS
        or x.dtype is not torch.float32
        or not x.is_cpu
        or not x.numel()
        or settings.current.kernels != "native"
    ):
        return F.linear(x, weight, bias)
    if x.requires_grad or weight.requires_grad or (bias is not None and bias.requires_grad):
        return _differentiable(x.contiguous(), weight.contiguous(), bias)
    return _forward(x.contiguous(), weight.contiguous(), bias)


def _native_is_faster(x: Tensor, weight: Tensor) -> bool:
    if x.numel() < _LEAST_ROWS * x.shape[-1]:
        return False
    return mkl_is_slow or (weight.numel() <= _MOST_WEIGHTS_ON_INTEL and native.instruction_set() == "avx512")


def _forward(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    if not _native_is_faster(x, weight):
        return F.linear(x, weight, bias)
    y = buffers.empty((*x.shape[:-1], len(weight)), x.dtype)
    native.module.dense_forward(x, weight, None if bias is None else bias.contiguous(), y)
    return y


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(x, weight)
        ctx.tokens = gradient_buffers.token(weight), gradient_buffers.token(bias)
        return _forward(x, weight, bias)

    @staticmethod
    def backward(ctx: Any, dy: Tensor) -> tuple[Tensor | None, ...]:
        x, weight = ctx.saved_tensors
        wants_x, wants_weight, wants_bias = ctx.needs_input_grad
        dweight, dbias = map(gradient_buffers.claim, ctx.tokens)
        units, features = weight.shape
        # PyTorch may pass a gradient of zeros as a tensor without memory.
        if _native_is_faster(x, weight) and not torch.is_grad_enabled() and dy.data_ptr():
            dx = buffers.empty_like(x) if wants_x else None
            if wants_weight and dweight is None:
                dweight = buffers.empty_like(weight)
            if wants_bias and dbias is None:
                dbias = weight.new_empty(units)
            native.module.dense_backward(x, weight, dy.contiguous(), dx, dweight, dbias)
            return dx, dweight, dbias
        rows = dy.reshape(-1, units)
        return (
            dy @ weight if wants_x else None,
            torch.mm(rows.t(), x.view(-1, features), out=dweight) if wants_weight else None,
            torch.sum(rows, 0, out=dbias) if wants_bias else None,
        )


_differentiable = lean_apply(_Differentiable)
