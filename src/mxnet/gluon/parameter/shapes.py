"""Partly known shapes: 0 or -1 stands for an unknown length, and ``None`` for an unknown rank.

So does ``()``, except under NumPy's shapes, where it is a scalar's.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeGuard

from mxnet._core.modes import thread

PartialShape = Sequence[int] | None


def _has_rank(shape: PartialShape) -> TypeGuard[Sequence[int]]:
    return shape is not None and (len(shape) > 0 or thread.modes.numpy_shapes)


def is_known(shape: PartialShape) -> bool:
    return _has_rank(shape) and all(length > 0 for length in shape)


def spelled(shape: PartialShape) -> PartialShape:
    """``shape`` as a program reads it: under NumPy's shapes, an unknown length is -1."""
    return tuple(length or -1 for length in shape) if shape is not None and thread.modes.numpy_shapes else shape


def agree(first: PartialShape, second: PartialShape) -> bool:
    """Whether one array could have both shapes."""
    if not _has_rank(first) or not _has_rank(second):
        return True
    return len(first) == len(second) and all(a == b or min(a, b) <= 0 for a, b in zip(first, second, strict=True))


def refines(new: Sequence[int], old: PartialShape) -> bool:
    """Whether ``new`` keeps everything that ``old`` knows."""
    if not _has_rank(old):
        return True
    return len(new) == len(old) and all(was <= 0 or was == now for now, was in zip(new, old, strict=True))


def combine(first: PartialShape, second: PartialShape) -> PartialShape:
    """Everything that two agreeing shapes know."""
    if not first or not second:
        return first if _has_rank(first) else second
    return tuple(max(a, b, 0) for a, b in zip(first, second, strict=True))
