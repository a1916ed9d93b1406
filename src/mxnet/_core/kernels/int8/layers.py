"""Convolutions and dense layers of codes. They give the bits of ``ops/quantized/arithmetic.py``."""

from __future__ import annotations

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.utils.weak import WeakTensorKeyDictionary

from mxnet._core.kernels import native
from mxnet._core.kernels.geometry import UNBOUNDED, Bounds, Geometry, as_geometry
from mxnet._core.kernels.int8 import codes
from mxnet._core.kernels.int8.packing import Method, Packed, pack
from mxnet._core.torch_private import version_of

_MOST_TERMS = 1 << 16  # so many products stay within int32
_POINTWISE = Geometry()

# By weight, and then by layout. Each is kept with the weight's version, for as long as the weight lives.
_packed = WeakTensorKeyDictionary()


class Epilogue(NamedTuple):
    """What follows the sums."""

    multiplier: Tensor
    bias: Tensor
    bounds: Bounds | None
    out_type: torch.dtype
    out_scale: float
    summand: Tensor | None = None
    summand_step: float = 0


def takes(data: Tensor, weight: Tensor, *window: tuple[int, ...]) -> bool:
    """Whether a layer runs here. ``window`` is a convolution's stride, padding and dilation."""
    return (
        codes.is_native(data)
        and weight.dim() <= 4
        and 0 < weight.numel() <= _MOST_TERMS * weight.shape[0]
        and all(max(sizes) <= codes.LARGEST_STEP for sizes in window)
    )


def choose_method(shape: tuple[int, ...], result: tuple[int, ...], groups: int, geometry: Geometry) -> Method:
    """For a weight of this ``shape``."""
    filters, channels, *kernel = shape
    width = native.module.int8_slice()
    if channels == 1 and groups == filters >= width:
        return "DEPTHWISE"
    if native.module.has_vnni():
        return "QUADS"
    if kernel == [3, 3] and groups == 1 and channels >= width and geometry[:2] == geometry[4:] == (1, 1):
        batch, _, height, breadth = result
        tiles = batch * -(-height // 4) * -(-breadth // 4)
        # Reading the weights, which are four times as many, costs about as much as twelve tiles do.
        if 36 * max(tiles, 12) * (channels + 16) < 9 * batch * height * breadth * channels:
            return "WINOGRAD"
    is_large = min(math.prod(shape[1:]), filters // groups) >= 128  # enough to pay for the corrections
    return "CROSSED_PAIRS" if is_large and native.instruction_set() == "avx2" else "PAIRS"


def _packed_weight(weight: Tensor, shape: tuple[int, ...], groups: int, method: Method) -> Packed:
    layouts: dict[object, tuple[int, Packed]] = _packed.get(weight) or _packed.setdefault(weight, {})
    width, version = native.module.int8_slice(), version_of(weight)
    found = layouts.get((groups, method, width))
    if found is None or found[0] != version:
        found = layouts[groups, method, width] = version, pack(weight.detach().reshape(shape), groups, method, width)
    return found[1]


def _convolve(
    data: Tensor, weight: Tensor, shape: tuple[int, ...], groups: int, geometry: Geometry, epilogue: Epilogue
) -> Tensor:
    """``shape`` is the weight's, with four axes."""
    batch, _, height, breadth = data.shape
    stride_h, stride_w, pad_h, pad_w, dilate_h, dilate_w = geometry
    height = (height + 2 * pad_h - dilate_h * (shape[2] - 1) - 1) // stride_h + 1
    breadth = (breadth + 2 * pad_w - dilate_w * (shape[3] - 1) - 1) // stride_w + 1
    result = batch, shape[0], height, breadth
    method = choose_method(shape, result, groups, geometry)
    packed, y = _packed_weight(weight, shape, groups, method), codes.empty_images(result, epilogue.out_type)
    native.module.int8_convolution(
        native.module.Int8Method[method],
        codes.channels_last(data),
        *packed,
        shape[2:],
        geometry,
        epilogue.multiplier.contiguous(),
        epilogue.bias.contiguous(),
        None if epilogue.summand is None else codes.channels_last(epilogue.summand),
        epilogue.summand_step,
        epilogue.bounds or UNBOUNDED,
        epilogue.out_scale,
        y,
    )
    return y


def convolution(
    data: Tensor,
    weight: Tensor,
    stride: tuple[int, ...],
    pad: tuple[int, ...],
    dilate: tuple[int, ...],
    groups: int,
    epilogue: Epilogue,
) -> Tensor:
    """Over one axis or two. The result has its channels last in memory."""
    if data.dim() == 4:
        return _convolve(data, weight, tuple(weight.shape), groups, as_geometry(stride + pad + dilate), epilogue)
    if epilogue.summand is not None:
        epilogue = epilogue._replace(summand=epilogue.summand.unsqueeze(2))
    shape, geometry = (*weight.shape[:2], 1, weight.shape[2]), Geometry(1, stride[0], 0, pad[0], 1, dilate[0])
    return _convolve(data.unsqueeze(2), weight, shape, groups, geometry, epilogue).squeeze(2)


def dense(data: Tensor, weight: Tensor, flatten: bool, epilogue: Epilogue) -> Tensor:
    units, features = weight.shape
    leading = data.shape[:1] if flatten else data.shape[:-1]
    rows = data.reshape(math.prod(leading), features, 1, 1)
    return _convolve(rows, weight, (units, features, 1, 1), 1, _POINTWISE, epilogue).view(*leading, units)
