"""Finds the formula in sizes that gives a number in every trace. It has two free values, and more traces confirm it."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from mxnet._core.export.onnx.derived.program import Axis, Formula, RealFormula, WholeFormula

Sizes = Mapping[tuple[int, ...], Axis]  # an axis, by its size in each trace
_ROUNDING = 1e-6  # a number may have been through float32


def _products(sizes: Sizes) -> Iterator[tuple[tuple[Axis, ...], list[int]]]:
    for count in range(1, 5):
        for chosen in itertools.combinations_with_replacement(sizes, count):
            yield tuple(sizes[each] for each in chosen), [math.prod(each) for each in zip(*chosen, strict=True)]


def _line(xs: Sequence[int], ys: Sequence[float]) -> tuple[Fraction, Fraction]:
    """The slope and the intercept, from the two outermost points."""
    (x0, y0), *_, (x1, y1) = sorted(zip(xs, map(Fraction, ys), strict=True))
    slope = (y1 - y0) / (x1 - x0) if x1 != x0 else Fraction(0)
    return slope, y0 - slope * x0


def _whole(values: Sequence[int], sizes: Sizes) -> WholeFormula | None:
    if tuple(values) in sizes:
        return WholeFormula(((1, (sizes[tuple(values)],)),))
    sums = (
        ([(1, (sizes[one],)), (sign, (sizes[other],))], [a + sign * b for a, b in zip(one, other, strict=True)])
        for one, other in itertools.combinations(sizes, 2)
        for sign in (1, -1)
    )
    terms: Any
    for terms, xs in itertools.chain((([(1, axes)], xs) for axes, xs in _products(sizes)), sums):
        slope, offset = _line(xs, values)
        if all(slope * x + offset == value for x, value in zip(xs, values, strict=True)):
            divisor = math.lcm(slope.denominator, offset.denominator)
            scaled = tuple((int(sign * slope * divisor), axes) for sign, axes in terms)
            return WholeFormula(scaled, int(offset * divisor), divisor)
    return None


def _real(values: Sequence[float], sizes: Sizes) -> RealFormula | None:
    if not all(map(math.isfinite, values)):
        return None
    powers = (1, -1, 0.5, -0.5) if min(values) > 0 else (1, -1) if all(values) else (1,)
    for (axes, xs), power in itertools.product(_products(sizes), powers):
        slope, intercept = _line(xs, [value ** (1 / power) for value in values])
        if not slope:
            continue
        offset = round(2 * intercept / slope) / 2
        if min(xs) + offset > 0:
            scale = values[0] / (xs[0] + offset) ** power
            found = (scale * (x + offset) ** power for x in xs)
            if all(math.isclose(a, b, rel_tol=_ROUNDING) for a, b in zip(found, values, strict=True)):
                return RealFormula(axes, scale, offset, power)
    return None


def fit(values: Sequence[float], sizes: Sizes) -> Formula | None:
    """``values`` has the number in each trace."""
    if all(type(value) is int for value in values):
        return _whole([int(value) for value in values], sizes)
    return _real(values, sizes) if all(type(value) is float for value in values) else None
