"""Quotients that are rounded once on every device.

CUDA multiplies by the reciprocal of a divisor that is a number, so that 41 / 41 is below 1. It divides by a tensor.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from torch import Tensor

from mxnet._core.dtypes import fill_value


def divisor_for(data: Tensor, divisor: Tensor | float) -> Tensor | float:
    """``divisor`` in a form that floating-point ``data`` is really divided by."""
    if data.is_cpu or isinstance(divisor, Tensor):
        return divisor
    return data.new_full((), fill_value(divisor, data.dtype))


def divide(data: Tensor, divisor: Tensor | float) -> Tensor:
    return data / divisor_for(data, divisor)


def divide_in_place(data: Tensor, divisor: Tensor | float) -> Tensor:
    return data.div_(divisor_for(data, divisor))


def average(data: Tensor, axes: Sequence[int], keepdim: bool = False) -> Tensor:
    """The mean of float32 or float64 data. CUDA's own multiplies by a reciprocal too."""
    if data.is_cpu:
        return data.mean(tuple(axes), keepdim)
    return divide(data.sum(tuple(axes), keepdim), math.prod([data.shape[axis] for axis in axes]))
