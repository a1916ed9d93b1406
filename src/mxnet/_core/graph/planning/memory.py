"""Where a plan's values lie, and how its temporaries share one arena. Sizes and strides count float32 elements."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mxnet._core.graph.ir import Node
from mxnet._core.registry.rules import Shape

ARENA = 0  # its slot
_LINE = 16


@dataclass(eq=False)
class Buffer:
    """A stretch of the tensor in a slot. Slots from -1 down hold weights."""

    size: int
    slot: int = ARENA
    offset: int = 0


@functools.lru_cache(1024)
def row_major_strides(shape: Shape) -> Shape:
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def pixel_strides(shape: Shape, pitch: int) -> Shape:
    """Of channels-last images."""
    return shape[2] * shape[3] * pitch, 1, shape[3] * pitch, pitch


class View(NamedTuple):
    buffer: Buffer
    offset: int
    shape: Shape
    strides: Shape

    @property
    def address(self) -> tuple[int, int]:
        """It is final once the arena is laid out."""
        return self.buffer.slot, self.buffer.offset + self.offset

    def has_strides(self, strides: Shape) -> bool:
        return strides == self.strides or all(
            size == 1 or one == other for size, one, other in zip(self.shape, self.strides, strides, strict=True)
        )

    @property
    def is_row_major(self) -> bool:
        return self.has_strides(row_major_strides(self.shape))

    @property
    def pitch(self) -> int | None:
        """The distance from each pixel to the next, if these are channels-last images or some of their channels."""
        if len(self.shape) != 4:
            return None
        pitch = next((self.strides[axis] for axis in (3, 2, 0) if self.shape[axis] > 1), self.shape[1])
        return pitch if pitch >= self.shape[1] and self.has_strides(pixel_strides(self.shape, pitch)) else None

    def narrowed(self, axis: int, start: int, size: int) -> View:
        shape = (*self.shape[:axis], size, *self.shape[axis + 1 :])
        return self._replace(offset=self.offset + start * self.strides[axis], shape=shape)

    def broadcast(self, aligned: Shape, shape: Shape) -> View:
        """``aligned`` is its own shape with other axes of size 1."""
        own = (stride for size, stride in zip(self.shape, self.strides, strict=True) if size != 1)
        strides = (0,) * (len(shape) - len(aligned)) + tuple(0 if size == 1 else next(own) for size in aligned)
        return self._replace(shape=shape, strides=strides)


def new_rows(shape: Shape) -> View:
    return View(Buffer(math.prod(shape)), 0, shape, row_major_strides(shape))


def new_pixels(shape: Shape, pitch: int | None = None) -> View:
    strides = pixel_strides(shape, pitch or shape[1])
    return View(Buffer(shape[0] * strides[0]), 0, shape, strides)


@dataclass(eq=False)
class Step:
    """``emit`` adds a native step to a plan. A step without one runs its node in Python."""

    nodes: Sequence[Node]  # whose work it does, the main one first
    kind: str
    reads: Sequence[View]
    writes: View | None = None
    emit: Callable[[Any], None] | None = None
    overwrites: View | None = None  # one of `reads`, whose memory the result may take
    results: list[Any] = field(default_factory=list)


def without_idle_steps(steps: Sequence[Step]) -> list[Step]:
    """A value may be wanted for its shape alone."""
    needed, kept = set[Buffer](), []
    for step in reversed(steps):
        if step.writes is None or step.writes.buffer.slot != ARENA or step.writes.buffer in needed:
            kept.append(step)
            needed.update(view.buffer for view in step.reads)
    return kept[::-1]


def _takes_over(step: Step, last: dict[Buffer, Step]) -> bool:
    old, new = step.overwrites, step.writes
    if old is None or new is None or old.buffer.slot != ARENA or last[old.buffer] is not step:
        return False
    is_alike = old._replace(buffer=new.buffer) == new and old.buffer.size == new.buffer.size == math.prod(new.shape)
    return is_alike and sum(view.buffer is old.buffer for view in step.reads) == 1


def lay_out_arena(steps: Sequence[Step]) -> int:
    """Give each temporary the lowest place that is free while it lives, and return the arena's size."""
    last = {view.buffer: step for step in steps for view in (*step.reads, step.writes) if view is not None}
    live: list[Buffer] = []  # by offset
    size = 0
    for step in steps:
        if step.writes is not None and (new := step.writes.buffer).slot == ARENA and new not in live:
            if step.overwrites is not None and _takes_over(step, last):
                new.offset = step.overwrites.buffer.offset
                live[live.index(step.overwrites.buffer)] = new
            else:
                position = new.offset = 0
                while position < len(live) and new.offset + new.size > live[position].offset:
                    new.offset = live[position].offset + -(-live[position].size // _LINE) * _LINE
                    position += 1
                live.insert(position, new)
            size = max(size, new.offset + new.size)
        live = [buffer for buffer in live if last[buffer] is not step]
    return size
