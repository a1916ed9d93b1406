"""Exact arithmetic for attributes of operators on integers, which float64 would round above 2 ** 53."""

from __future__ import annotations

import torch
from torch import Tensor

from mxnet._core.dtypes import scalar_as


def is_integer(dtype: torch.dtype) -> bool:
    return not dtype.is_floating_point and dtype is not torch.bool


def are_whole(*numbers: float) -> bool:
    """Decided by value, since 1 and 1.0 are one key in the cache of calls."""
    return all(isinstance(number, int) or number.is_integer() for number in numbers)


def evenly_spaced(start: int, stop: int, intervals: int, count: int, device: torch.device) -> Tensor:
    """``start + i * (stop - start) / intervals`` for each ``i`` below ``count``, truncated to int64."""
    step, remainder = divmod(stop - start, intervals)
    positions = torch.arange(count, device=device)
    carried = positions * remainder
    floors = positions * scalar_as(step, torch.int64) + carried // intervals + scalar_as(start, torch.int64)
    return floors + ((floors < 0) & (carried % intervals != 0))
