"""Partly known shapes: 0 stands for an unknown length, and ``None`` or ``()`` for an unknown rank."""

from __future__ import annotations

from collections.abc import Sequence

PartialShape = Sequence[int] | None


def is_known(shape: PartialShape) -> bool:
    return shape is not None and len(shape) > 0 and 0 not in shape


def agree(first: PartialShape, second: PartialShape) -> bool:
    """Whether one array could have both shapes."""
    if not first or not second:
        return True
    return len(first) == len(second) and all(a == b or 0 in (a, b) for a, b in zip(first, second, strict=True))


def refines(new: Sequence[int], old: PartialShape) -> bool:
    """Whether ``new`` keeps everything that ``old`` knows."""
    return not old or (len(new) == len(old) and all(was in (0, now) for now, was in zip(new, old, strict=True)))


def combine(first: PartialShape, second: PartialShape) -> PartialShape:
    """Everything that two agreeing shapes know."""
    if not first or not second:
        return first or second
    return tuple(a or b for a, b in zip(first, second, strict=True))
