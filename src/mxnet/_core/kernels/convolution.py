"""Two-dimensional convolution on channels-last data, with a fused sum and clamp: the native kernel or PyTorch's."""

from __future__ import annotations

import functools
import math
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core import settings
from mxnet._core.dtypes import HALF
from mxnet._core.kernels import buffers, depthwise, gradient_buffers, native, torch_convolution
from mxnet._core.kernels.casting import convert
from mxnet._core.kernels.geometry import RECTIFIED, UNBOUNDED, Bounds, Geometry
from mxnet._core.kernels.layout import channels_last, empty_convolved, empty_images
from mxnet._core.kernels.precision import lacks_products, needs_wider_products
from mxnet._core.torch_private import lean_apply

_UNPACKED_RANK = 4  # (filters, channels, height, width); packing gives another number of axes
_FEW_CHANNELS = 16
_LONGEST_BFLOAT16_SUM = 8192  # beyond this many terms, a band of weights outgrows the cache


def is_native(weight: Tensor, groups: int, dtype: torch.dtype) -> bool:
    """Whether a native kernel takes this row-major weight, for data of type ``dtype``."""
    # Without wide vectors and fused multiply-adds, PyTorch's hand-tuned kernels are the faster ones.
    if not (weight.is_cpu and settings.current.kernels == "native" and native.instruction_set() in ("avx512", "avx2")):
        return False
    if dtype is not torch.bfloat16:
        return dtype is torch.float32 and (groups == 1 or weight.shape[:2] == (groups, 1))
    filters, channels, height, width = weight.shape
    fits = groups == 1 and filters % 2 == 0 and max(filters, channels) * height * width <= _LONGEST_BFLOAT16_SUM
    # On Intel's processors, PyTorch's library can use the matrix unit.
    return fits and native.module.multiplies_bfloat16() and not native.module.is_intel()


def _with_even_channels(tensor: Tensor) -> Tensor:
    """The bfloat16 kernel multiplies channels in pairs."""
    return F.pad(tensor, (0, 0, 0, 0, 0, 1)) if tensor.shape[1] % 2 else tensor


def pack(weight: Tensor, groups: int, dtype: torch.dtype) -> Tensor:
    """The weight in the form that ``convolve`` reads fastest with data of ``dtype``, for calls without a gradient."""
    if lacks_products(weight.device, dtype):
        dtype = torch.float32
    if not is_native(weight, groups, dtype):
        return _in_torch_layout(weight, dtype)
    weight = _with_even_channels(weight.float()) if dtype is torch.bfloat16 else weight.float()
    if groups > 1:
        return depthwise.pack(weight)
    filters, channels, height, width = weight.shape
    band, side_by_side = native.module.CONVOLUTION_BAND, native.module.packed_slice()
    shape = -(-filters // band) * band // side_by_side, height, width, channels, side_by_side
    packed = buffers.empty_strided([math.prod(shape)], [1], weight.dtype).view(shape)
    native.module.convolution_pack(weight.contiguous(), packed)
    return packed


def convolve(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    addend: Tensor | None,
    filters: int,
    groups: int,
    geometry: Geometry,
    bounds: Bounds | None = None,
    overwrite: bool = False,
) -> Tensor:
    """``clamp(convolution(x, weight) + bias + addend, *bounds)``, in the addend's memory if ``overwrite`` allows.

    It is differentiable if the weight is not packed, and the bounds are none or ``RECTIFIED``, which is a ReLU. With
    16-bit data, the weight and the bias may be float32.
    """
    if needs_wider_products(x):
        bias, addend = (each if each is None else each.float() for each in (bias, addend))
        y = convolve(x.float(), weight.float(), bias, addend, filters, groups, geometry, bounds, overwrite=True)
        return y.to(x.dtype)
    if weight.dim() == _UNPACKED_RANK and not is_native(weight, groups, x.dtype):
        weight, bias = _in_torch_layout(weight, x.dtype), bias if bias is None else convert(bias, x.dtype)
        y = torch_convolution.convolve(_in_torch_layout(x, x.dtype), weight, bias, _steps(geometry, groups))
        if addend is not None:
            y += addend
        if bounds == RECTIFIED:
            return y.relu_()
        return y.clamp_(*bounds) if bounds else y
    if x.dtype is torch.bfloat16:
        x, bias = _with_even_channels(x), bias if bias is None else bias.float()
        weight = _with_even_channels(weight.float()) if weight.dim() == _UNPACKED_RANK else weight
    if any(each is not None and each.requires_grad for each in (weight, x, bias, addend)):
        return _differentiable(x, weight, bias, addend, (groups, geometry, bounds))
    x, geometry = _arranged(x, geometry)
    return _forward(x, geometry, weight, bias, addend, filters, groups, bounds, overwrite)


@functools.cache
def _steps(geometry: Geometry, groups: int) -> torch_convolution.Steps:
    return torch_convolution.Steps(
        stride=(geometry.stride_h, geometry.stride_w),
        pad=(geometry.pad_h, geometry.pad_w),
        dilate=(geometry.dilate_h, geometry.dilate_w),
        transposed=False,
        output_pad=(0, 0),
        groups=groups,
    )


def _in_torch_layout(tensor: Tensor, dtype: torch.dtype) -> Tensor:
    # cuDNN has fast channels-last kernels only for tensor cores, and oneDNN none for float64.
    prefers = dtype is not torch.float64 if tensor.is_cpu else dtype in HALF or settings.current.tf32
    if tensor.dtype is not dtype:
        return convert(tensor, dtype, torch.channels_last if prefers else torch.preserve_format)
    return tensor.contiguous(memory_format=torch.channels_last) if prefers else tensor


@functools.cache
def _without_pad_w(geometry: Geometry) -> Geometry:
    return geometry._replace(pad_w=0)


def _arranged(x: Tensor, geometry: Geometry) -> tuple[Tensor, Geometry]:
    # With real zeros around them, the few channels of a kernel's row are one run of memory.
    if geometry.pad_w and x.shape[1] < _FEW_CHANNELS:
        return channels_last(x, pad_w=geometry.pad_w), _without_pad_w(geometry)
    return channels_last(x), geometry


def _forward(
    x: Tensor,
    geometry: Geometry,
    weight: Tensor,
    bias: Tensor | None,
    addend: Tensor | None,
    filters: int,
    groups: int,
    bounds: Bounds | None = None,
    overwrite: bool = False,
) -> Tensor:
    if addend is not None:
        addend = channels_last(addend)
    low, high = bounds or UNBOUNDED
    bias = bias if bias is None else bias.contiguous()
    if groups > 1:
        return depthwise.forward(x, weight, bias, addend, geometry, low, high, addend if overwrite else None)
    if overwrite and addend is not None:
        y = addend
    else:
        shape = weight.shape
        if len(shape) == _UNPACKED_RANK:
            _filters, _channels, kernel_h, kernel_w = shape
        else:
            _slices, kernel_h, kernel_w, _channels, _slice = shape
        y = empty_convolved(x, filters, kernel_h, kernel_w, geometry)
    native.module.convolution_forward(x, weight.contiguous(), bias, addend, y, geometry, low, high)
    return y


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None, addend: Tensor | None, rest: Any) -> Tensor:
        groups, geometry, bounds = rest
        arranged, arranged_geometry = _arranged(x, geometry)
        ctx.groups, ctx.geometry, ctx.arranged_geometry = groups, geometry, arranged_geometry
        ctx.tokens = gradient_buffers.token(weight), gradient_buffers.token(bias)
        y = _forward(arranged, arranged_geometry, weight, bias, addend, weight.shape[0], groups, bounds)
        ctx.save_for_backward(x, arranged, weight, y if bounds else None)
        return y

    @staticmethod
    def backward(ctx: Any, dy: Tensor) -> tuple[Tensor | None, ...]:
        x, arranged, weight, rectified = ctx.saved_tensors
        wants_x, wants_weight, wants_bias, wants_addend, _ = ctx.needs_input_grad
        if rectified is not None:
            dy = _before_relu(dy, rectified)
        daddend = dy if wants_addend else None
        if torch.is_grad_enabled():  # for create_graph
            steps, wanted = _steps(ctx.geometry, ctx.groups), (wants_x, wants_weight, wants_bias)
            return *torch_convolution.gradients(x, weight.to(dy.dtype), dy, steps, wanted), daddend, None
        weight = weight.contiguous()
        dx = empty_images(x, *arranged.shape) if wants_x else None
        dweight, dbias = map(gradient_buffers.claim, ctx.tokens)
        if dweight is None and (wants_weight or wants_bias):
            dweight = buffers.empty_like(weight)
        if dbias is None and wants_bias:
            dbias = weight.new_empty(weight.shape[0])
        geometry = ctx.arranged_geometry
        if ctx.groups > 1:
            depthwise.backward(arranged, weight, channels_last(dy), geometry, dx, dweight, dbias)
        else:
            native.module.convolution_backward(arranged, weight, channels_last(dy), None, dx, dweight, dbias, geometry)
        if dx is not None and geometry != ctx.geometry:
            dx = dx.narrow(3, ctx.geometry.pad_w, x.shape[3])
        return dx, dweight if wants_weight else None, dbias, daddend, None


_differentiable = lean_apply(_Differentiable)


def _before_relu(dy: Tensor, y: Tensor) -> Tensor:
    # PyTorch may pass a gradient of zeros as a tensor without memory.
    if torch.is_grad_enabled() or not dy.data_ptr():
        return dy.masked_fill(y <= 0, 0)
    result: Tensor = torch.ops.aten.threshold_backward.grad_input(dy, y, 0, grad_input=buffers.empty_like(y))
    return result
