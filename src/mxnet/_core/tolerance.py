"""How far rounding alone can move a result."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np


class Precision(NamedTuple):
    unit: float  # the relative error of one rounding
    floor: float  # always allowed, relative to a tensor's largest value
    noise: float  # how much inputs are perturbed, to learn how much a layer magnifies their rounding


# float32's floor leaves room for Winograd convolutions and long sums, and is a twentieth of a 0.2% fault.
# float64's is far above its unit because MXNet holds attributes and some partial results in float32.
PRECISIONS = {
    "bfloat16": Precision(2.0**-8, 4e-2, 8e-3),
    "float16": Precision(2.0**-11, 5e-3, 1e-3),
    "float32": Precision(2.0**-24, 1e-4, 4e-6),
    "float64": Precision(2.0**-53, 1e-6, 3e-8),
}
LAST_BIT = Precision(2.0**-53, 0.0, 2.0**-52)
MARGIN = 4  # times the change that a perturbation made
PERTURBATIONS = 4  # at most; each is tried with both signs, so that a value near a tie crosses it


def coarsest(dtypes: Iterable[str]) -> Precision:
    return max((PRECISIONS[name] for name in dtypes if name in PRECISIONS), default=PRECISIONS["float32"])


def largest(values: np.ndarray) -> float:
    """The largest magnitude, which is NaN if any value is."""
    return max(float(values.max()), -float(values.min())) if values.size else 0.0


def perturbed(values: np.ndarray, precision: Precision, sign: int, generator: np.random.Generator) -> np.ndarray:
    """Float64 ``values`` with an error in each, and a slight common one, as the terms of a long sum have."""
    signs = generator.integers(0, 2, values.shape, np.int8) * 2 - 1
    # Whole numbers may be indices, which must not drop to the one below.
    if all(np.array_equal(each, np.trunc(each)) for each in (values.flat[:64], values)):
        return values + np.clip(values * precision.noise, -0.25, 0.25) * (signs == sign)
    result = np.copysign(sign * min(precision.unit, 2.0**-24), values * sign)
    result += signs * (sign * precision.noise)
    result *= values
    return result + values


def relative_difference(first: np.ndarray, second: np.ndarray) -> float:
    """Infinite if the shapes differ, or if a value is not finite on one side alone."""
    if first.shape != second.shape:
        return np.inf
    first, second = first.astype(np.float64), second.astype(np.float64)
    finite = np.isfinite(first)
    if not np.array_equal(finite, np.isfinite(second)):
        return np.inf
    first, second = first[finite], second[finite]
    return largest(first - second) / (max(largest(first), largest(second)) or 1.0)
