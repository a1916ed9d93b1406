"""Shapes as programs spell them. In the classic spelling 0 is an unknown size and ``()`` an unknown rank."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mxnet._core.modes import thread
from mxnet._core.registry.rules import UNKNOWN, Shape


def open_shape(sizes: Sequence[int]) -> Shape | None:
    """A program's shape in the rules' spelling, which is NumPy's."""
    if thread.modes.numpy_shapes:
        return tuple(max(int(size), UNKNOWN) for size in sizes)
    return tuple(int(size) if size > 0 else UNKNOWN for size in sizes) or None


def spelled_shape(shape: Shape | None) -> Any:
    return shape if thread.modes.numpy_shapes else tuple(max(size, 0) for size in shape or ())
