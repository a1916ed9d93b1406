"""Translates a graph node by node: by a hand-written rule if one fits, and otherwise by derivation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import torch
from torch import Tensor

from mxnet._core.export.evaluation import each_result
from mxnet._core.export.onnx.builder import Body, Builder, Step, Unsupported
from mxnet._core.export.onnx.context import Context, course_of
from mxnet._core.export.onnx.derived import derivable_operators, derive
from mxnet._core.export.onnx.extremes import with_extremes
from mxnet._core.export.onnx.kernels import fit_to_kernels
from mxnet._core.export.onnx.rules import RULES
from mxnet._core.export.onnx.terms import Term
from mxnet._core.export.source import Obstacle, Source, UnsupportedOperators
from mxnet._core.graph.ir import Node, Value, running_order
from mxnet._core.registry.rules import UNKNOWN


class Port(NamedTuple):
    """An input or output of the model."""

    name: str
    sizes: list[int | str]


@dataclass
class Graph:
    """All that goes into the file. Tensors go by the builder's names, and ``renamed`` has the file's."""

    name: str
    builder: Builder
    inputs: list[Port]
    outputs: list[Port]
    weights: set[str]
    renamed: dict[str, str]
    keys: dict[str, str]  # the tensor that holds the value of each of `Source.keys`
    notes: list[str]


def supported_operators() -> list[str]:
    """The operators that can be exported, though some not with all attributes or types."""
    return sorted({*RULES, *derivable_operators()})


class _Translator:
    def __init__(self, builder: Builder, source: Source, names: dict[Value, str], usual_probes: int) -> None:
        self.builder, self.source, self.names = builder, source, names
        self.usual = replace(source, probes=source.probes[:usual_probes])  # without the extremes
        self.rounded: set[str] = set()
        self.obstacles: list[Obstacle] = []
        self._fixed = set(source.weights)

    def run(self) -> None:
        for node in self.source.nodes:
            self.builder.scope = self.source.keys[Value(node)]
            outer, self.builder.steps = self.builder.steps, []
            try:
                results = self._results(node)
                steps, self.builder.steps = self.builder.steps, outer
                self.rounded |= fit_to_kernels(self.builder, steps)
            except Unsupported as error:
                self.builder.steps = outer
                self.obstacles.append(Obstacle(node, error.reason))
                # Stand-ins let the later nodes show their obstacles too.
                results = [self.builder.unique("missing") for _ in node.outputs]
                self.builder.types.update(zip(results, map(self.source.types.__getitem__, node.outputs), strict=True))
            self.names.update(zip(node.outputs, results, strict=True))

    def _results(self, node: Node) -> list[str]:
        assert node.op is not None
        inputs = [self.names[value] for value in node.inputs]
        for value in (*node.inputs, *node.outputs):
            self.builder.type_code(self.source.types[value])
        is_fixed = not node.op.random and all(value.node in self._fixed for value in node.inputs)
        if is_fixed:
            self._fixed.add(node)
        found = RULES[node.op_name](Context(self, node, inputs)) if node.op_name in RULES else None
        if found is not None:
            terms = zip([found] if isinstance(found, Term) else found, node.outputs, strict=True)
            return [term.cast(self.source.types[value]).name for term, value in terms]
        self.builder.steps.clear()
        if inputs or not is_fixed:
            # Tracing at a size of 1 may take other paths, so the extremes are left out unless they tell more.
            is_usual = all(self.usual.shape(value) == self.source.shape(value) for value in node.inputs)
            try:
                return derive(self.builder, self.usual if is_usual else self.source, node, inputs)
            except Unsupported:
                if not is_fixed:
                    raise
        self.builder.steps.clear()
        return [self.builder.constant(self.fixed_value(value)) for value in node.outputs]

    def fixed_value(self, value: Value) -> Tensor | None:
        if value.node not in self._fixed:
            return None
        nodes = running_order([value])
        given = {Value(node): self.source.weights[node].tensor for node in nodes if node.op is None}
        results = each_result([node for node in nodes if node.op], given)
        return given[value] if value in given else next(tensor for each, tensor in results if each == value)

    def inline(self, subgraph: Source, inputs: Sequence[str]) -> list[str]:
        names = {Value(node): name for node, name in zip(subgraph.inputs, inputs, strict=True)}
        inner, scope = _Translator(self.builder, subgraph, names, len(self.usual.probes)), self.builder.scope
        inner.run()
        self.builder.scope = scope
        self.rounded |= inner.rounded
        if reasons := dict.fromkeys(f"{node.op_name} ({reason})" for node, reason in inner.obstacles):
            raise Unsupported(f"its body has {', '.join(reasons)}")
        return [names[value] for value in subgraph.outputs]


def _bodies(step: Step) -> Iterator[Body]:
    return (each for each in step.attrs.values() if isinstance(each, Body))


def _pruned(steps: Sequence[Step], needed: set[str]) -> list[Step]:
    """The steps that lead to ``needed``, to which all that they read is added."""
    kept = []
    for step in reversed(steps):
        if needed.intersection(step.outputs):
            needed.update(step.inputs)
            for body in _bodies(step):
                needed.update(body.outputs)
                body.steps = _pruned(body.steps, needed)
            kept.append(step)
    return kept[::-1]


def _port(source: Source, name: str, value: Value) -> Port:
    """A size that moves takes the name of the dynamic axis that it equals."""
    named = {
        course_of(source, Value(node), axis): each
        for node, axes in source.dynamic.items()
        for axis, each in axes.items()
    }
    own = source.dynamic.get(value.node, {})
    sizes = [
        own.get(axis) or (named.get(course_of(source, value, axis), f"{name}_size{axis}") if size == UNKNOWN else size)
        for axis, size in enumerate(source.shape(value))
    ]
    return Port(name, sizes)


def translate(source: Source, opset: int) -> Graph:
    builder, usual_probes = Builder(opset), len(source.probes)
    source = with_extremes(source)
    names = {Value(node): builder.unique(node.name) for node in source.inputs}
    for node, weight in source.weights.items():
        names[Value(node)] = builder.unique(weight.name)
        builder.constants[names[Value(node)]] = weight.tensor.detach()
    builder.types.update((name, source.types[value]) for value, name in names.items())
    count = len(source.outputs)
    output_names = [builder.unique(f"output{index}" if count > 1 else "output") for index in range(count)]
    key_names = {value: builder.unique(key) for value, key in source.keys.items()}

    translator = _Translator(builder, source, names, usual_probes)
    translator.run()
    if translator.obstacles:
        raise UnsupportedOperators(source, "ONNX", translator.obstacles)

    made = {name for step in builder.steps for name in step.outputs}
    renamed: dict[str, str] = {}
    outputs = []
    for value, name in zip(source.outputs, output_names, strict=True):
        tensor = names[value] if names[value] in made - renamed.keys() else builder.add("Identity", names[value])
        renamed[tensor] = name
        outputs.append(_port(source, name, value)._replace(name=tensor))
    needed = set(renamed)
    builder.steps = _pruned(builder.steps, needed)
    builder.constants = {name: tensor for name, tensor in builder.constants.items() if name in needed}
    shown = {value: names[value] for value in source.keys if names[value] in made and names[value] in needed}
    for value, tensor in shown.items():
        renamed.setdefault(tensor, key_names[value])
    # NumPy has no bfloat16, so ONNX Runtime cannot hand such a value over.
    keys = {source.keys[value]: tensor for value, tensor in shown.items() if source.types[value] is not torch.bfloat16}
    notes = []
    if rounded := ", ".join(sorted(translator.rounded)):
        notes.append(f"ONNX Runtime has no float64 kernel for {rounded}, so those steps compute in float32.")
    inputs = [_port(source, names[Value(node)], Value(node)) for node in source.inputs]
    weights = {names[Value(node)] for node in source.weights}
    return Graph(source.name, builder, inputs, outputs, weights, renamed, keys, notes)
