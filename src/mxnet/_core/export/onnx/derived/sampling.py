"""Chooses the shapes at which a node is traced, and those at which the outcome is checked."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from mxnet._core.errors import MXNetError
from mxnet._core.export.onnx.builder import Unsupported
from mxnet._core.export.onnx.derived.program import Axis, leaves
from mxnet._core.graph.ir import Node
from mxnet._core.registry.attributes import Scalar
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes

Sample = tuple[Shape, ...]  # a shape for each input
History = tuple[int, ...]  # an axis's size in each of the source's probes

# Each axis takes four sizes in a row, and so every remainder by 2, 3 and 4. No two orders are affinely related.
_ORDERS = [order for order in itertools.permutations(range(4)) if order[0] < order[3]]
_FAR = 67
_NO_LIMIT = 2**31 - 1  # how attributes say "to the end"
_MOST_ELEMENTS = 2**26


class Motion(NamedTuple):
    """An axis has the size ``start + step * n``, where ``n`` is one number for all axes of a group."""

    group: Hashable
    start: int = 0
    step: int = 1


def _alone(axis: Axis, history: History) -> Motion:
    return Motion(axis)


def _with_its_equals(axis: Axis, history: History) -> Motion:
    return Motion(history)


def _in_multiples(axis: Axis, history: History) -> Motion:
    step = math.gcd(*history)
    return Motion(tuple(size // step for size in history), 0, step)


def _in_observed_steps(axis: Axis, history: History) -> Motion:
    if UNKNOWN in history:
        return Motion(history, history[0] - 1)
    rises = [size - min(history) for size in history]
    step = math.gcd(*rises)
    return Motion(tuple(rise // step for rise in rises), min(history) - step, step)


def _as_in_the_example(axis: Axis, history: History) -> Motion:
    """For a size that depends on values, and must equal another."""
    return Motion(history[0])


class Plan(NamedTuple):
    traced: list[Sample]
    checked: list[Sample]  # with sizes of 1 or 2, where a function may take a short cut


class Sampler:
    def __init__(self, node: Node, probes: Sequence[Sample]) -> None:
        self.node, self.example = node, probes[0]
        self.probes = [probe for probe in probes if UNKNOWN not in leaves(probe)]
        axes = (Axis(tensor, axis) for tensor, shape in enumerate(self.example) for axis in range(len(shape)))
        histories = {axis: tuple(probe[axis.tensor][axis.axis] for probe in probes) for axis in axes}
        self.moving = {axis: history for axis, history in histories.items() if len(set(history)) > 1}

    def _infer(self, inputs: Sequence[Sequence[int]]) -> Shapes:
        assert self.node.op is not None
        shapes = Shapes(self.node.input_names, [tuple(each) for each in inputs], [None] * len(self.node.outputs))
        self.node.op.shape(shapes, self.node.attrs)
        return shapes

    def _open_shapes(self) -> list[list[int]]:
        shapes = [list(shape) for shape in self.example]
        for tensor, axis in self.moving:
            shapes[tensor][axis] = UNKNOWN
        return shapes

    def _sample(self, motions: dict[Axis, Motion], numbers: dict[Hashable, int]) -> Sample | None:
        """Set one axis after another, unless the operator's shape rule has settled it. None if the rule refuses."""
        shapes = self._open_shapes()
        try:
            for (tensor, axis), motion in motions.items():
                shapes = [list(shape or ()) for shape in self._infer(shapes).inputs]
                if shapes[tensor][axis] == UNKNOWN:
                    shapes[tensor][axis] = motion.start + motion.step * numbers[motion.group]
            self._infer(shapes)
        except MXNetError:
            return None
        return tuple(map(tuple, shapes))

    def _threshold(self, samples: Sequence[Sample]) -> int:
        """The largest attribute that a size may be compared with, as in ``min(end, size)``."""
        assert self.node.op is not None
        declared = self.node.op.declaration.attributes
        values = [getattr(self.node.attrs, name) for name, each in declared.items() if each.annotation != Scalar]
        fixed = set.intersection(*(set(leaves(self._all_shapes(sample))) for sample in samples))
        whole = {abs(each) for each in leaves(values) if isinstance(each, int)} - fixed
        return max((each for each in whole if each < _NO_LIMIT), default=0)

    def _plan(self, motion_of: Callable[[Axis, History], Motion]) -> Plan | None:
        motions = {axis: motion_of(axis, history) for axis, history in self.moving.items()}
        groups = list(dict.fromkeys(motion.group for motion in motions.values()))
        rounds = [
            {group: 3 + 2 * place + _ORDERS[place % len(_ORDERS)][turn] for place, group in enumerate(groups)}
            for turn in range(4)
        ]

        def samples(choices: Sequence[dict[Hashable, int]]) -> list[Sample]:
            return [sample for numbers in choices if (sample := self._sample(motions, numbers)) is not None]

        if len(usual := samples(rounds)) < len(rounds):
            return None
        threshold = self._threshold(usual)
        far = samples([{**rounds[0], group: threshold + _FAR} for group in groups])
        if threshold > _FAR and any(self._elements(sample) > _MOST_ELEMENTS for sample in far):
            raise Unsupported(f"it cannot be checked for dynamic sizes beyond {threshold}")
        small = [{**rounds[0], group: 1} for group in groups] + [dict.fromkeys(groups, size) for size in (1, 2)]
        special = [each for each in self.probes if min(each[tensor][axis] for tensor, axis in self.moving) <= 2]
        traced = [*usual, *far, *(each for each in self.probes if each not in special)]
        return Plan(list(dict.fromkeys(traced)), list(dict.fromkeys([*samples(small), *special])))

    def _all_shapes(self, sample: Sample) -> list[Shape]:
        return [*sample, *(shape or () for shape in self._infer(sample).outputs)]

    def _elements(self, sample: Sample) -> int:
        return max(abs(math.prod(shape)) for shape in self._all_shapes(sample))

    def plans(self) -> Iterator[Plan]:
        """Those that the shape rule allows, starting with the one that assumes least about how the axes move."""
        for motion_of in _alone, _with_its_equals, _in_multiples, _in_observed_steps, _as_in_the_example:
            if plan := self._plan(motion_of):
                yield plan
