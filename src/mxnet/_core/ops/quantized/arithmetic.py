"""The arithmetic of int8, on any device. Every faster kernel must give these bits.

Codes. A quantized array is integer codes and a range ``(low, high)``. Zero is always the code 0, and only
``bound = max(|low|, |high|)`` counts. The bound stands for 127.5 codes of int8, 255.5 of uint8 and 2**31 of int32:
these are the ``LEVELS``. A ``scale`` is ``levels / bound``, and a ``step`` is ``bound / levels``. Each is one float32
division. A range that is zero, or too small for its scale to be finite, has the scale 0.

Rounding. ``code = round(x * scale)``, with halves to the even neighbour. It saturates at the limits of the type, so
int8 reaches -128, in weights too. NaN becomes 0. Back again, ``x = float32(code) * step``.

Layers. The sums of products of codes are exact. What follows is in float32, and each line is rounded on its own, so
a multiplication and an addition are never fused::

    y = float32(sums) * multiplier      per channel: the data's step times the weight's
    y = y + bias                        per channel: a whole number of multipliers, but held as float32
    y = y + float32(summand) * step     if there is one
    y = activation(y)
    code = round(y * scale)             unless the output is float32

Since the bias is never an int32, it cannot overflow.
"""

from __future__ import annotations

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core.registry.attributes import DType, Ints

LEVELS = {torch.int8: 127.5, torch.uint8: 255.5, torch.int32: 2.0**31}
# MXNet's older operators count so. Mixed with the others, they are off by 0.4%, which its models have always been.
WHOLE_LEVELS = {torch.int8: 127.0, torch.uint8: 255.0, torch.int32: 2.0**31}

_EXACT_TERMS = 256  # so many products of 255 and 255 stay below 2**24, up to which float32 holds every integer
_INT32_TERMS = 2**15  # and so many below 2**31
_LARGEST_INT32 = 2**31 - 128  # that float32 holds


def number(value: float, like: Tensor) -> Tensor:
    """``value`` as an end of a range: float32, of shape (1,), on the device of ``like``."""
    return torch.full((1,), value, dtype=torch.float32, device=like.device)


def bound_of(low: Tensor, high: Tensor) -> Tensor:
    return torch.maximum(low.detach().abs(), high.detach().abs())


def scale_of(bound: Tensor, levels: float) -> Tensor:
    # Both operands are tensors, here and below: PyTorch would otherwise multiply by a reciprocal.
    return (torch.full_like(bound, levels) / bound).nan_to_num(0.0, 0.0)


def step_of(bound: Tensor, levels: float) -> Tensor:
    return bound / torch.full_like(bound, levels)


def rounded(values: Tensor, dtype: DType) -> Tensor:
    """The nearest codes."""
    limits = torch.iinfo(dtype)
    return values.detach().nan_to_num(0.0).round().clamp(limits.min, min(limits.max, _LARGEST_INT32)).to(dtype)


def to_codes(values: Tensor, bound: Tensor, dtype: DType) -> Tensor:
    return rounded(values * scale_of(bound, LEVELS[dtype]), dtype)


def to_range(values: Tensor, low: float, high: float, dtype: DType) -> tuple[Tensor, Tensor, Tensor]:
    """The codes and the range of a calibrated result."""
    ends = number(low, values), number(high, values)
    return to_codes(values, bound_of(*ends), dtype), *ends


def to_floats(codes: Tensor, bound: Tensor) -> Tensor:
    return codes.float() * step_of(bound, LEVELS[codes.dtype])


def extremes(values: Tensor) -> tuple[Tensor, Tensor]:
    if values.numel() == 0:
        return number(0, values), number(0, values)
    return values.detach().min().float().reshape(1), values.detach().max().float().reshape(1)


def int32_step(values: Tensor, step: Tensor) -> Tensor:
    """The ``step`` of sums, or a coarser one if ``values`` would not fit, as with a large bias."""
    return torch.maximum(step, bound_of(*extremes(values)) * 2.0**-30)


def product_levels(left: DType, right: DType) -> float:
    """The bound of int32 sums, in steps. MXNet states it as if the factors had whole levels."""
    return LEVELS[torch.int32] * LEVELS[left] / WHOLE_LEVELS[left] * LEVELS[right] / WHOLE_LEVELS[right]


def to_int32(values: Tensor, step: Tensor, levels: float) -> tuple[Tensor, Tensor, Tensor]:
    """The codes and the range of a result that is not calibrated."""
    step = int32_step(values, step)
    return rounded(values * scale_of(step, 1), torch.int32), -step * levels, step * levels


def whole_multiples(bias: Tensor, multiplier: Tensor) -> Tensor:
    """``bias`` as integer sums would hold it. It stays as it is where they could not."""
    count = bias / multiplier
    return torch.where(count.abs() < 2**24, count.round() * multiplier, bias)


def products(data: Tensor, weight: Tensor) -> Tensor:
    """``data @ weight.mT`` of 8-bit codes, exactly: as int32, or as int64 if that could overflow.

    Not every device multiplies integers, but each multiplies small ones exactly in float32, even with TF32.
    """
    dtype = torch.int32 if data.shape[-1] <= _INT32_TERMS else torch.int64
    pieces = zip(data.split(_EXACT_TERMS, -1), weight.split(_EXACT_TERMS, -1), strict=True)
    sums = ((left.float() @ right.float().mT).to(dtype) for left, right in pieces)
    return sum(sums, next(sums))


def dense_sums(data: Tensor, weight: Tensor, flatten: bool) -> Tensor:
    return products(data.reshape(data.shape[0], weight.shape[1]) if flatten else data, weight)


def convolution_sums(data: Tensor, weight: Tensor, stride: Ints, pad: Ints, dilate: Ints, groups: int) -> Tensor:
    """The exact convolution of codes (batch, channels, *space). A library's might be Winograd's, which rounds."""
    batch, filters, kernel = data.shape[0], weight.shape[0], weight.shape[2:]
    rank = len(kernel)
    if any(pad):
        data = F.pad(data, [side for amount in reversed(pad) for side in (amount, amount)])
    for axis, size in enumerate(kernel):
        gap = dilate[axis] if dilate else 1
        data = data.unfold(2 + axis, gap * (size - 1) + 1, stride[axis] if stride else 1)[..., ::gap]
    space, terms = data.shape[2 : 2 + rank], math.prod(weight.shape[1:])
    # To (group, batch, *space, channel of the group, *kernel).
    windows = data.unflatten(1, (groups, weight.shape[1])).movedim(2, 2 + rank).transpose(0, 1)
    sums = products(windows.reshape(groups, batch * math.prod(space), terms), weight.reshape(groups, -1, terms))
    return sums.transpose(0, 1).reshape(batch, *space, filters).movedim(-1, 1)
