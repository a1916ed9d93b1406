"""Seeded makers of the inputs of operator rows. Each takes the row's dtype, unless it is given one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Input:
    make: Callable[[np.random.RandomState], object]
    dtype: str | None = None
    differentiable: bool = True

    def build(self, seed, dtype):
        # RandomState's streams, unlike Generator's, are the same in every version of NumPy.
        data, dtype = np.asarray(self.make(np.random.RandomState(seed))), np.dtype(self.dtype or dtype)
        if dtype.kind == "u":
            data = np.abs(data)
        return data.astype(dtype, order="C")


def custom(make, dtype=None, grad=True):
    """Whatever ``make(random_state)`` returns."""
    return Input(make, dtype, grad)


def values(data, dtype=None, grad=True):
    return Input(lambda _: data, dtype, grad)


def normal(*shape, mean=0.0, scale=1.0, dtype=None, grad=True):
    return Input(lambda random: random.normal(mean, scale, shape), dtype, grad)


def uniform(*shape, low=0.0, high=1.0, dtype=None, grad=True):
    return Input(lambda random: random.uniform(low, high, shape), dtype, grad)


def positive(*shape, dtype=None, grad=True):
    return uniform(*shape, low=0.5, high=2.0, dtype=dtype, grad=grad)


def integers(*shape, low=-5, high=6, dtype=None, grad=True):
    """Whole numbers in ``[low, high)``: good for ties, and for integer dtypes."""
    return Input(lambda random: random.randint(low, high, shape), dtype, grad)


def indices(*shape, high, low=0, dtype=None):
    """Whole numbers in ``[low, high)`` that take no gradient."""
    return integers(*shape, low=low, high=high, dtype=dtype, grad=False)


def distinct(*shape, dtype=None, grad=True):
    """Shuffled whole numbers around zero, without ties."""
    size = int(np.prod(shape))
    return Input(lambda random: random.permutation(size).reshape(shape) - size // 2, dtype, grad)
