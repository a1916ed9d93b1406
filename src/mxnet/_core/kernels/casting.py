"""Converts between float types in one pass over memory, forward and backward."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from mxnet._core.kernels import gradient_buffers
from mxnet._core.torch_private import lean_apply


def convert(x: Tensor, dtype: torch.dtype, layout: torch.memory_format = torch.preserve_format) -> Tensor:
    """``x`` in ``dtype``. A variable's gradient is converted straight into its buffer."""
    if x.dtype is not dtype and (token := gradient_buffers.token(x)) is not None:
        return _of_variable(x, dtype, layout, token)
    return x.to(dtype, memory_format=layout)


class _OfVariable(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, dtype: torch.dtype, layout: torch.memory_format, token: int) -> Tensor:
        ctx.dtype, ctx.token = x.dtype, token
        return x.to(dtype, memory_format=layout)

    @staticmethod
    def backward(ctx: Any, dy: Tensor) -> tuple[Tensor | None, ...]:
        buffer = None if torch.is_grad_enabled() else gradient_buffers.claim(ctx.token)
        return dy.to(ctx.dtype) if buffer is None else buffer.copy_(dy), None, None, None


_of_variable = lean_apply(_OfVariable)
