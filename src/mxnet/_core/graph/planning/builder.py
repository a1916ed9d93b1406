"""Collects a plan's steps, and finds each value its place."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import torch

from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.planning import memory
from mxnet._core.graph.planning.facts import Facts
from mxnet._core.graph.planning.formulas import Derived, Formula, Leaf, flattened, instructions
from mxnet._core.graph.planning.memory import Buffer, Step, View
from mxnet._core.kernels import native
from mxnet._core.registry.rules import Shape

# Of a kernel's images: with any pitch, or without gaps. "rows" is row-major.
Layout = Literal["pixels", "dense pixels", "rows", "any"]
JOINS = {"Concat": "dim", "_npi_concatenate": "axis"}
_COPY = Formula("COPY", (Leaf(None, ()),))
_SHORT = 8  # an innermost axis below this wastes most of a vector


@dataclass(eq=False)
class Result:
    """What a step in Python gives. It is put into ``layout`` only if a native step reads it."""

    slot: int
    prefers_pixels: bool
    layout: torch.memory_format | None = None


def has_layout(view: View, layout: Layout) -> bool:
    if layout in ("rows", "any"):
        return layout == "any" or view.is_row_major
    return view.pitch is not None and (layout == "pixels" or view.pitch == view.shape[1])


def _new(shape: Shape, layout: Layout) -> View:
    return memory.new_pixels(shape) if layout.endswith("pixels") else memory.new_rows(shape)


def _merged_axes(shape: Shape, strides: Sequence[Shape]) -> tuple[list[int], list[list[int]]]:
    """The fewest axes, two at least, that walk these views in the order of the first one's memory."""
    axes: list[list[int]] = []  # each a size and its strides
    for axis in sorted((axis for axis, size in enumerate(shape) if size > 1), key=lambda axis: -strides[0][axis]):
        size, own = shape[axis], [each[axis] for each in strides]
        if axes and axes[-1][1:] == [size * step for step in own]:
            size *= axes.pop()[0]
        axes.append([size, *own])
    axes[:0] = [[1] + [0] * len(strides)] * (2 - len(axes))
    if axes[-1][0] < _SHORT:
        axes.sort(key=lambda axis: axis[0])
    sizes, *steps = map(list, zip(*axes, strict=True))
    return sizes, steps


class Builder:
    def __init__(self, facts: Facts, live: Sequence[Node]) -> None:
        self.facts, self.steps = facts, list[Step]()
        self.views: dict[Value, View] = {}
        self.results = {Value(node): Result(slot, False) for slot, node in enumerate(live, 1)}
        self.slots = 1 + len(live)
        self.weights: dict[Hashable, Buffer] = {}  # by value or `Derived`, and the numbers by None
        self.numbers: list[str] = []
        self.outputs: dict[Value, View] = {}  # tensors that each call makes for its caller
        self._joined: dict[Node, View] = {}
        self._parts: dict[Node, list[View]] = {}
        self._arranged: dict[tuple[View, Layout], View] = {}

    def is_weight(self, value: Value) -> bool:
        """Whether it stays the same from call to call, until a parameter is written."""
        node = value.node
        if node.op is None:
            return value not in self.results
        return node.op.cached or (
            self.facts.is_plain(value) and not (node.inputs or node.op.random or node.op.declaration.open_attributes)
        )

    def weight(self, source: Value | Derived | None, shape: Shape = ()) -> View:
        buffer = self.weights.setdefault(source, Buffer(0, ~len(self.weights)))
        return View(buffer, 0, shape, memory.row_major_strides(shape))

    def new_slot(self) -> int:
        self.slots += 1
        return self.slots - 1

    def view(self, value: Value) -> View:
        if value not in self.views:
            shape = self.facts.shapes.get(value, ())
            if self.is_weight(value):
                return self.weight(value, shape)
            result = self.results[value]
            is_pixels = result.prefers_pixels and len(shape) == 4
            result.layout = torch.channels_last if is_pixels else torch.contiguous_format
            self.views[value] = _new(shape, "pixels" if is_pixels else "rows")
            self.views[value].buffer.slot = result.slot
        return self.views[value]

    def leaf(self, leaf: Leaf, shape: Shape) -> View:
        source = leaf.source
        if isinstance(source, str):
            self.numbers += [source] * (source not in self.numbers)
            view = self.weight(None)._replace(offset=self.numbers.index(source))
        else:
            view = self.view(source) if isinstance(source, Value) else self.weight(source, leaf.shape)  # type: ignore[arg-type]
        return view.broadcast(leaf.shape, shape)

    def arranged(self, view: View, layout: Layout, node: Node) -> View:
        """``view``, or a copy in that layout, which later readers share."""
        if has_layout(view, layout):
            return view
        if (view, layout) not in self._arranged:
            self._arranged[view, layout] = _new(view.shape, layout)
            self.copy(view, self._arranged[view, layout], node)
        return self._arranged[view, layout]

    # Places

    def output(self, value: Value) -> View:
        if value not in self.outputs:
            self.outputs[value] = memory.new_rows(self.facts.shape(value))
            self.outputs[value].buffer.slot = self.new_slot()
        return self.outputs[value]

    def is_join(self, node: Node) -> bool:
        return (
            node.op_name in JOINS
            and getattr(node.attrs, JOINS[node.op_name]) is not None
            and self.facts.is_native(node)
            and self.can_copy(self.facts.shape(Value(node)))
        )

    def _outer_join(self, value: Value) -> Node | None:
        """The concatenation that ``value`` is to be written into."""
        return (
            None if value in self.facts.graph.outputs else next(filter(self.is_join, self.facts.readers[value]), None)
        )

    def _place_join(self, join: Node) -> None:
        shape, wanted = self.facts.shape(Value(join)), self._wanted_place(Value(join))
        axis = getattr(join.attrs, JOINS[join.op_name]) % len(shape)
        if len(shape) == 4 and axis == 1 and shape[1] >= _SHORT:
            # A pitch of whole pages would put a tile's pixels into one set of the cache.
            pitch = shape[1] + 16 * (shape[1] % 512 == 0)
            whole = wanted if wanted and wanted.pitch else memory.new_pixels(shape, pitch)
        else:
            whole = wanted or memory.new_rows(shape)
        parts, start = [], 0
        for each in join.inputs:
            parts.append(whole.narrowed(axis, start, self.facts.shape(each)[axis]))
            start += parts[-1].shape[axis]
        self._joined[join], self._parts[join] = whole, parts

    def parts_of(self, join: Node) -> list[View]:
        """Where each input of a concatenation belongs."""
        unplaced: list[Node] = []  # no recursion: an unrolled loop can nest them deeper than Python's stack
        outer: Node | None = join
        while outer is not None and outer not in self._joined:
            unplaced.append(outer)
            outer = self._outer_join(Value(outer))
        for each in reversed(unplaced):
            self._place_join(each)
        return self._parts[join]

    def join(self, node: Node) -> None:
        for value, part in zip(node.inputs, self.parts_of(node), strict=True):
            self.copy(self.view(value), part, node)
        self.views[Value(node)] = self._joined[node]

    def _wanted_place(self, value: Value) -> View | None:
        if join := self._outer_join(value):
            return self.parts_of(join)[join.inputs.index(value)]
        return self.output(value) if value in self.facts.graph.outputs else None

    def place(self, value: Value, layout: Layout, usual: Layout | None = None) -> View:
        """Where a kernel is to write ``value``: straight into its concatenation or its output, if it can."""
        wanted = self._wanted_place(value)
        self.views[value] = (
            wanted if wanted and has_layout(wanted, layout) else _new(self.facts.shape(value), usual or layout)
        )
        return self.views[value]

    # Steps

    def add(
        self, nodes: Sequence[Node], kind: str, reads: Sequence[View | None], writes: View, emit: Callable[[Any], None]
    ) -> Step:
        self.steps.append(Step(nodes, kind, [view for view in reads if view is not None], writes, emit))
        return self.steps[-1]

    def loop(self, nodes: Sequence[Node], formula: Formula, operands: Sequence[View], y: View) -> None:
        """``operands`` are the formula's leaves, in the shape of ``y``."""
        leaves, steps = flattened(formula)
        code = instructions(steps, leaves, native.module.Operation)
        shape, (y_steps, *others) = _merged_axes(y.shape, [view.strides for view in (y, *operands)])

        def emit(plan: Any) -> None:
            places = [(view.address, strides) for view, strides in zip(operands, others, strict=True)]
            plan.chain((code, places), shape, y.address, y_steps)

        self.add(nodes, "copy" if formula is _COPY else "chain", operands, y, emit)

    @staticmethod
    def can_copy(shape: Shape) -> bool:
        return bool(sum(size > 1 for size in shape) <= native.module.CHAIN_LIMITS[2])

    def copy(self, x: View, y: View, node: Node) -> None:
        if x == y:
            return
        to_pixels = x.is_row_major and has_layout(y, "dense pixels")
        if (to_pixels or (y.is_row_major and has_layout(x, "dense pixels"))) and not x.has_strides(y.strides):
            self.transpose(x, y, node, to_pixels)
        else:
            self.loop([node], _COPY, [x], y)

    def transpose(self, x: View, y: View, node: Node, to_pixels: bool) -> None:
        """Channels-last ``y`` may be wider, for a border of zeros."""
        pad = (y.shape[3] - x.shape[3]) // 2
        self.add(
            [node],
            "transposition",
            [x],
            y,
            lambda plan: plan.transposition(x.shape, to_pixels, pad, x.address, y.address),
        )

    def in_python(self, node: Node) -> None:
        reads = [self.views[value] for value in node.inputs if value in self.views]
        prefers_pixels = any(view.pitch and math.prod(view.shape[2:]) > 1 for view in reads) or any(
            self.results[value].prefers_pixels for value in node.inputs if value in self.results
        )
        results = [Result(self.new_slot(), prefers_pixels) for _ in node.outputs]
        self.results.update(zip(node.outputs, results, strict=True))
        self.steps.append(Step([node], "Python", reads, results=results))
