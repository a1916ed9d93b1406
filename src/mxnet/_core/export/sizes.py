"""Finds which sizes of a graph follow its dynamic axes, by inferring its shapes at other sizes."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence

from mxnet._core.errors import MXNetError
from mxnet._core.export.source import ExportError
from mxnet._core.graph.inference import infer_shapes
from mxnet._core.graph.ir import Node, Value
from mxnet._core.registry.rules import UNKNOWN, Shape

BATCH = "batch"
Axes = dict[Node, dict[int, str]]
Probe = dict[Value, Shape]
_MOST_TRIES = 64


class Prober:
    """``shapes`` has the example's shape for every variable."""

    def __init__(self, nodes: Sequence[Node], inputs: Sequence[Node], shapes: Mapping[Node, Shape]) -> None:
        self.nodes, self.inputs, self.shapes = nodes, inputs, shapes
        self.example = infer_shapes(nodes, shapes)
        self.refusal = ""  # why the graph did not take the last sizes that it refused

    def at(self, axes: Axes, sizes: Mapping[str, int]) -> Probe | None:
        """The shapes when the named axes have these sizes, if the graph takes them."""
        shapes = dict(self.shapes)
        for node, names in axes.items():
            shapes[node] = tuple(sizes.get(names.get(axis, ""), size) for axis, size in enumerate(shapes[node]))
        try:
            found = infer_shapes(self.nodes, shapes)
        except MXNetError as error:
            self.refusal = str(error)
            return None
        # A rank may follow a size, as that of `squeeze` does. One export cannot serve both.
        if any(len(shape) != len(self.example.get(value, shape)) for value, shape in found.items()):
            self.refusal = "the number of axes of a result would change."
            return None
        return found

    def size_of(self, axes: Axes, name: str) -> int:
        sizes = {self.shapes[node][axis] for node, names in axes.items() for axis in names if names[axis] == name}
        if len(sizes) > 1:
            raise ExportError(f"The axes named {name!r} must be equally long in the example, got {sorted(sizes)}.")
        return sizes.pop()

    def other_sizes(self, axes: Axes, name: str) -> Iterator[tuple[int, Probe]]:
        size = self.size_of(axes, name)
        # A small change of an image's side would not get past its strides, so later sizes would look fixed.
        tries = (2, 3, 4, 2 * size, 3 * size) if name == BATCH else (2 * size + 1, 3 * size // 2 + 1, 2 * size)
        for other in dict.fromkeys((*tries, size + 32, size // 2, size + 1, size - 1)):
            if 1 < other != size and (probe := self.at(axes, {name: other})) is not None:
                yield other, probe

    def probes(self, axes: Axes) -> list[Probe]:
        """The example, each name alone at another size, and all together at a third."""
        found, further = [self.example], {}
        for name in dict.fromkeys(name for names in axes.values() for name in names.values()):
            others = list(itertools.islice(self.other_sizes(axes, name), 2))
            if not others:
                raise ExportError(f"The axis {name!r} cannot be dynamic, since no other size fits: {self.refusal}")
            found.append(others[0][1])
            further[name] = others[-1][0]
        together = self.at(axes, further) if further else None
        return found if together is None else [*found, together]

    def that_can_move(self, axes: Axes) -> Axes:
        def can_move(name: str) -> bool:
            return next(self.other_sizes(axes, name), None) is not None

        kept = {node: {axis: name for axis, name in names.items() if can_move(name)} for node, names in axes.items()}
        return {node: names for node, names in kept.items() if names}

    def _groups(self, first_axis: int) -> Iterator[Axes]:
        """Each choice of axes, one at most for an input, that may go with this axis of the first input."""
        first, *others = self.inputs
        size = self.shapes[first][first_axis]
        choices = [[*(axis for axis, each in enumerate(self.shapes[node]) if each == size), None] for node in others]
        for chosen in itertools.islice(itertools.product(*choices), _MOST_TRIES):
            pairs = zip(self.inputs, (first_axis, *chosen), strict=True)
            yield {node: {axis: BATCH} for node, axis in pairs if axis is not None}

    def batch_axes(self) -> Axes:
        """The axes that hold the batch. There are none if the graph takes one batch size alone."""
        recurrent = [node.inputs[0] for node in self.nodes if node.op_name == "RNN"]
        fallback: Axes = {}
        for first_axis in range(min(len(self.shapes[self.inputs[0]]), 2 if recurrent else 1)):
            for axes in self._groups(first_axis):
                if (other := next(self.other_sizes(axes, BATCH), None)) is None:
                    continue
                # A recurrent layer has its batch second, and its first axis may have any size as well.
                if not recurrent or any(self._moves(value, 1, other[1]) for value in recurrent):
                    return axes
                fallback = fallback or axes
                break
        return fallback

    def _moves(self, value: Value, axis: int, probe: Probe) -> bool:
        sizes = [each.get(value, (UNKNOWN,) * 3)[axis] for each in (self.example, probe)]
        return sizes[0] != sizes[1] or UNKNOWN in sizes
