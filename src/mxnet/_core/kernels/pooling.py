"""Pooling over two or three axes, on the native kernel or PyTorch's. Results and gradients keep the data's layout."""

from __future__ import annotations

import math
from typing import Any, Literal, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core.kernels import buffers, layout, native

# A mean is over the window's elements in the data, and a padded mean over those in the data and its padding.
Kind = Literal["maximum", "sum", "mean", "padded_mean"]
Sizes = tuple[int, ...]  # one for each axis of space

_MOST_POSITIONS = 256  # the place of a window's maximum is saved in one byte
# Row-major images are transposed 16 planes at a time, which pays only if there are enough and they stay cached.
_FEWEST_PLANES, _LARGEST_PLANE = 8, 1 << 17
_LARGEST_STEP = 1 << 20


class _Plan(NamedTuple):
    kind: str  # the name of a member of the kernel's PoolingKind
    windows: tuple[int, ...]  # kernel, stride and pad, each for height and width
    channels_last: bool
    input_shape: tuple[int, ...]
    output_shape: tuple[int, ...]
    positions: Tensor | None = None


def pool(data: Tensor, kind: Kind, kernel: Sizes, stride: Sizes, pad: Sizes, round_up: bool = False) -> Tensor:
    """Pool (batch, channels, *space). The padding is at most half a window, and the last window starts in the data."""
    if not _is_native(data) or max(*kernel, *stride) > _LARGEST_STEP:
        return _on_torch(data, kind, kernel, stride, pad, round_up)
    differentiable = data.requires_grad and torch.is_grad_enabled()
    if differentiable and kind == "maximum" and math.prod(kernel) > _MOST_POSITIONS:
        return _on_torch(data, kind, kernel, stride, pad, round_up)
    counts = [
        (length + 2 * border - size + (step - 1 if round_up else 0)) // step + 1
        for length, size, step, border in zip(data.shape[2:], kernel, stride, pad, strict=True)
    ]
    shape = *data.shape[:2], *counts
    plan = _Plan(kind.upper(), (*kernel, *stride, *pad), not data.is_contiguous(), data.shape, shape)
    if not differentiable:
        return _run(data, plan, backward=False)
    if kind == "maximum":
        plan = plan._replace(positions=buffers.empty_strided([-(-math.prod(shape) // 4)], [1], torch.float32))
    result: Tensor = _Differentiable.apply(data, plan, False)
    return result


def _is_native(data: Tensor) -> bool:
    if data.dim() != 4:
        return False
    if not data.is_contiguous():
        return layout.is_native(data, or_bfloat16=True) and data.is_contiguous(memory_format=torch.channels_last)
    batch, channels, height, width = data.shape
    return layout.is_native(data) and batch * channels >= _FEWEST_PLANES and height * width <= _LARGEST_PLANE


def _on_torch(data: Tensor, kind: Kind, kernel: Sizes, stride: Sizes, pad: Sizes, round_up: bool) -> Tensor:
    if kind == "maximum":
        return (F.max_pool2d if data.dim() == 4 else F.max_pool3d)(data, kernel, stride, pad, ceil_mode=round_up)
    average = F.avg_pool2d if data.dim() == 4 else F.avg_pool3d
    return average(data, kernel, stride, pad, round_up, kind == "padded_mean", 1 if kind == "sum" else None)


def _run(source: Tensor, plan: _Plan, backward: bool) -> Tensor:
    shape = plan.input_shape if backward else plan.output_shape
    if plan.channels_last:
        source, target = layout.channels_last(source), layout.empty_images(source, *shape)
    else:
        source, target = layout.row_major(source), layout.empty_planes(source, *shape)
    x, y = (target, source) if backward else (source, target)
    kind = native.module.PoolingKind[plan.kind]
    native.module.pool(x, y, plan.positions, kind, plan.windows, plan.channels_last, backward)
    return target


class _Differentiable(torch.autograd.Function):
    """Once the maxima's positions are recorded, pooling is linear: each direction is the gradient of the other."""

    @staticmethod
    def forward(ctx: Any, source: Tensor, plan: _Plan, backward: bool) -> Tensor:
        ctx.plan = plan._replace(kind="RECORDED" if plan.kind == "MAXIMUM" else plan.kind, positions=None)
        ctx.was_backward = backward
        ctx.save_for_backward(plan.positions)
        return _run(source, plan, backward)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        if not gradient.data_ptr():  # PyTorch may pass a gradient of zeros as a tensor without memory
            gradient = torch.zeros(gradient.shape, dtype=gradient.dtype)
        plan = ctx.plan._replace(positions=ctx.saved_tensors[0])
        return _Differentiable.apply(gradient, plan, not ctx.was_backward), None, None
