"""Puts int8 weights of shape (filters, channels, height, width) into the layouts that csrc/kernels/int8.h describes."""

from __future__ import annotations

from typing import Literal, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

Method = Literal["PAIRS", "CROSSED_PAIRS", "QUADS", "WINOGRAD", "DEPTHWISE"]

# F(4, 3)'s transform of the weights, times 24. The last row is halved, so that the results fit int16.
_TRANSFORM = (6, 0, 0), (-4, -4, -4), (-4, 4, -4), (1, 2, 4), (1, -2, 4), (0, 0, 12)
_WINOGRAD_MAGNITUDE = 1 << 18  # of a filter's weights in one part: 128 times as much must stay below 2**25


class Packed(NamedTuple):
    weight: Tensor
    totals: Tensor
    groups: int = 1
    parts: int = 1


def _split(tensor: Tensor, axis: int, size: int) -> Tensor:
    """Makes two axes of one, the second of this size, with zeros at the end."""
    if missing := -tensor.shape[axis] % size:
        tensor = pad(tensor, (0, 0) * (tensor.dim() - 1 - axis) + (0, missing))
    return tensor.unflatten(axis, (-1, size))


def _merged(weight: Tensor, groups: int, width: int) -> tuple[Tensor, int]:
    """Fewer groups, with zeros between those that go together, as long as their filters fit one slice."""
    filters, channels, *kernel = weight.shape
    own = filters // groups
    together = max(count for count in range(1, max(width // own, 1) + 1) if groups % count == 0)
    if together == 1:
        return weight, groups
    blocks = weight.reshape(-1, together, own, 1, channels, *kernel)
    diagonal = torch.eye(together, dtype=weight.dtype).view(together, 1, together, 1, 1, 1)
    return (blocks * diagonal).reshape(filters, -1, *kernel), groups // together


def _direct(weight: Tensor, groups: int, method: Method, width: int) -> Packed:
    weight, groups = _merged(weight, groups, width)
    rows = _split(weight.permute(0, 2, 3, 1).flatten(1).unflatten(0, (groups, -1)), 1, width)
    terms = words = _split(rows.to(torch.int8 if method == "QUADS" else torch.int16), 3, 2 if method == "PAIRS" else 4)
    if method == "CROSSED_PAIRS":
        terms, words = words[..., :2] * words[..., 2:], words.flatten(3).unflatten(3, (-1, 2))
    # Never a view, which would keep the weight alive.
    packed = words.transpose(2, 3).clone(memory_format=torch.contiguous_format)
    return Packed(packed, terms.sum((3, 4), dtype=torch.int32).contiguous(), groups)


def _winograd(weight: Tensor, width: int) -> Packed:
    filters, channels = weight.shape[:2]
    magnitudes = weight.short().abs_().sum((2, 3))
    for parts in range(1, channels + 1):
        size = -(-channels // (2 * parts)) * 2
        if pad(magnitudes, (0, parts * size - channels)).view(filters, parts, size).sum(2).max() < _WINOGRAD_MAGNITUDE:
            break
    taps = _split(pad(weight.flatten(2), (0, 0, 0, parts * size - channels)), 0, width).unflatten(2, (parts, -1, 2))
    totals = taps.sum((3, 4, 5), dtype=torch.int32).transpose(1, 2).contiguous()
    columns = taps.permute(0, 2, 5, 3, 1, 4).flatten(3).flatten(0, 1)
    transform = torch.tensor(_TRANSFORM, dtype=torch.float32)
    transform = torch.kron(transform, transform)
    packed = torch.empty(len(columns), 36, columns.shape[2], dtype=torch.int16)
    for source, target in zip(columns, packed, strict=True):  # a slice at a time, which stays in the cache
        target.copy_(transform @ source.float())  # exact, since all its numbers are small integers
    return Packed(packed, totals, parts=parts)


def _depthwise(weight: Tensor, width: int) -> Packed:
    channels = len(weight)
    starts = torch.arange(0, channels, width).clamp(max=channels - width)
    slices = weight.flatten(1)[starts[:, None] + torch.arange(width)].transpose(1, 2)
    parities = torch.eye(2, dtype=torch.int16).repeat(1, width // 2)
    return Packed((slices[:, :, None] * parities).contiguous(), torch.zeros(1, dtype=torch.int32), channels)


def pack(weight: Tensor, groups: int, method: Method, width: int) -> Packed:
    """``width`` is the number of filters in a slice."""
    if method == "WINOGRAD":
        return _winograd(weight, width)
    if method == "DEPTHWISE":
        return _depthwise(weight, width)
    return _direct(weight, groups, method, width)
