"""Arithmetic on sizes and shapes that may be partly unknown."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from mxnet._core.registry.rules import UNKNOWN, Shape, axis_index, require


def product(sizes: Sequence[int]) -> int:
    return UNKNOWN if UNKNOWN in sizes else math.prod(sizes)


def total(sizes: Sequence[int]) -> int:
    return UNKNOWN if UNKNOWN in sizes else sum(sizes)


def quotient(size: int, parts: int, what: str) -> int:
    if size == UNKNOWN:
        return UNKNOWN
    require(size % parts == 0, f"{what} must be a multiple of {parts}, got {size}.")
    return size // parts


def spliced(shape: Shape, axis: int, *sizes: int) -> Shape:
    """``shape`` with ``sizes`` (any number of them) in place of one axis."""
    return (*shape[:axis], *sizes, *shape[axis + 1 :])


def inserted(shape: Shape, axis: int, size: int) -> Shape:
    return (*shape[:axis], size, *shape[axis:])


def distinct_axes(axes: Iterable[int], rank: int) -> list[int]:
    """``axes`` counted from the front, none of them twice."""
    counted = [axis_index(axis, rank) for axis in axes]
    require(len(set(counted)) == len(counted), f"no axis may be given twice, got {tuple(counted)}.")
    return counted
