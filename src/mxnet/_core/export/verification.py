"""Runs an export against its source, layer by layer and at other sizes."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field

import numpy as np

from mxnet._core import rng
from mxnet._core.export import dithering, ties
from mxnet._core.export.judging import Finding, Walk, as_numpy
from mxnet._core.export.source import Exported, ExportError, Source
from mxnet._core.graph.ir import Node, Value
from mxnet._core.registry.rules import Shape

_WATCHED_ELEMENTS = 1 << 28  # in one run, so that a large detector's results need not fit in memory all at once
_RECORD = 6  # rows this short, such as a region or an image's size and scale, are not shuffled


class ExportMismatch(ExportError):
    """An export does not compute what its source does. ``layer`` is the first layer that differs."""

    layer = ""


@dataclass
class Verification:
    finest: str  # the widest type that the export is held to
    shapes: list[list[Shape]] = field(default_factory=list)  # of the inputs of each run
    judged: set[Value] = field(default_factory=set)
    random: set[Value] = field(default_factory=set)
    worst: float = 0.0


def resized(values: np.ndarray, shape: Shape, always: bool = False) -> np.ndarray:
    """Data in another shape, shuffled. It has the example's own numbers, so that tokens and lengths stay in range."""
    is_record = values.ndim == 2 and values.shape[1] <= _RECORD and values.dtype.kind == "f"
    for axis, size in enumerate(shape):
        values = values.take(np.arange(size), axis, mode="wrap")
    return values if is_record and not always else np.random.default_rng(0).permuted(values)


def samples(source: Source) -> Iterator[list[np.ndarray]]:
    example = [as_numpy(each) for each in source.example]
    yield example
    if source.dynamic:
        names = {name for each in source.dynamic.values() for name in each.values()}
        has_joint_probe = len(source.probes) > len(names) + 1
        for probe in source.probes[-1:] if has_joint_probe and len(names) > 1 else source.probes[1 : len(names) + 1]:
            yield [resized(each, probe[Value(node)]) for node, each in zip(source.inputs, example, strict=True)]


def _stretches(source: Source, growth: float, visible: Set[Value]) -> Iterator[list[Node]]:
    nodes, size = list[Node](), 0.0
    for node in source.nodes:
        nodes.append(node)
        size += growth * sum(math.prod(source.probes[0][value]) for value in node.outputs if value in visible)
        if size > _WATCHED_ELEMENTS or node is source.nodes[-1]:
            yield nodes
            nodes, size = [], 0.0


class _Check:
    """Of one set of inputs."""

    def __init__(self, source: Source, exported: Exported, inputs: list[np.ndarray], result: Verification) -> None:
        self.source, self.exported, self.inputs, self.result = source, exported, inputs, result
        self.shapes = ", ".join(str(each.shape) for each in inputs)

    def mismatch(self, text: str, layer: str = "") -> ExportMismatch:
        error = ExportMismatch(f"The export differs from {self.source.name} on inputs of shape {self.shapes}: {text}.")
        error.layer = layer
        return error

    def watch(self, values: Set[Value]) -> tuple[list[np.ndarray], dict[Value, np.ndarray]]:
        keys = {self.source.keys[value]: value for value in values - set(self.source.outputs)}
        try:
            outputs, seen = self.exported.watch(self.inputs, keys) if keys else (self.exported.run(self.inputs), {})
        except Exception as error:
            raise self.mismatch(f"it fails with {type(error).__name__}: {' '.join(str(error).split())}") from error
        if len(outputs) != len(self.source.outputs):
            raise self.mismatch(f"it has {len(outputs)} outputs, and should have {len(self.source.outputs)}")
        found = {keys[key]: each for key, each in seen.items()}
        return outputs, found | dict(zip(self.source.outputs, outputs, strict=True))

    def accept(self, finding: Finding, remark: str) -> None:
        node = finding.value.node
        if finding.differs:
            layer = self.source.layer(node)
            numbers = (
                f"is off by {finding.error:.1e} of its largest value, where rounding explains {finding.allowance:.1e}"
            )
            place = (
                f"the first layer that differs is {layer!r}" if layer else "it first differs in the model's own code"
            )
            raise self.mismatch(f"{place}, whose {node.op_name} {finding.problem or numbers}{remark}", layer)
        (self.result.random if finding.is_random else self.result.judged).add(finding.value)
        self.result.worst = max(self.result.worst, min(finding.error, 1.0))

    def judge(self, values: Set[Value], remark: str = "") -> list[np.ndarray]:
        """Judge these values and the outputs, which it returns."""
        source = self.source
        visible = {*values, *source.outputs} & source.keys.keys()
        growth = max(each.size / max(old.numel(), 1) for each, old in zip(self.inputs, source.example, strict=True))
        walk = Walk(source, self.inputs, visible, self.result.finest)
        for nodes in _stretches(source, growth, visible) if source.nodes else [[]]:
            outputs, seen = self.watch({each for node in nodes for each in (*node.inputs, *node.outputs)} & visible)
            for finding in walk.through(nodes, {value: each for value, each in seen.items() if value in visible}):
                self.accept(finding, remark)
        self.judge_repeats(outputs)
        return outputs

    def judge_repeats(self, outputs: Sequence[np.ndarray]) -> None:
        """An output may be an input, a weight or another output, and so no result of its own."""
        source = self.source
        expected = dict(zip(source.outputs, outputs, strict=True))
        expected.update(zip(map(Value, source.inputs), self.inputs, strict=True))
        expected.update({Value(node): as_numpy(weight.tensor) for node, weight in source.weights.items()})
        for position, (value, output) in enumerate(zip(source.outputs, outputs, strict=True)):
            if not _identical([output], [expected[value]]):
                raise self.mismatch(f"its output {position} should be {value.name} as it is")

    def run(self) -> None:
        shown = set(self.exported.keys())
        visible = {value for value, key in self.source.keys.items() if key in shown}
        watched = self.judge(visible)
        # Watching keeps a runtime from fusing layers, so the fused run is judged too, from jump to jump.
        if not _identical(watched, unwatched := self.watch(set())[0]):
            edges = {value for node in self.source.nodes for value in ties.edges(self.source, node)}
            self.judge(edges & visible, ", once the runtime has optimized the layers before it")
            # Even watching codes keeps it from some integer kernels, so the outputs of the plain run are judged too.
            if dithering.applies(self.source):
                for finding in dithering.findings(self.source, self.inputs, watched, unwatched):
                    self.accept(finding, ", once the runtime has put integer kernels in place of the layers before it")


def _identical(first: Sequence[np.ndarray], second: Sequence[np.ndarray]) -> bool:
    return all(np.array_equal(one, other, equal_nan=True) for one, other in zip(first, second, strict=True))


def verify(source: Source, exported: Exported, finest: str = "float64") -> Verification:
    """Raises ``ExportMismatch`` at the first result that rounding does not explain."""
    result = Verification(finest)
    with rng.set_aside(), np.errstate(all="ignore"):
        for inputs in samples(source):
            _Check(source, exported, inputs, result).run()
            result.shapes.append([each.shape for each in inputs])
    return result
