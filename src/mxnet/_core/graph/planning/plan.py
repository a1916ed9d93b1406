"""A finished plan, and how it runs."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from mxnet._core.devices import CPU
from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.planning import memory
from mxnet._core.graph.planning.builder import Builder, Result
from mxnet._core.graph.planning.formulas import Derived
from mxnet._core.graph.planning.memory import Step, View
from mxnet._core.graph.weight_cache import WeightCache
from mxnet._core.imperative.array import own_memory
from mxnet._core.kernels import buffers, native
from mxnet._core.layers import Layer, running
from mxnet._core.registry.checks import check_inputs


class BoundWeights(NamedTuple):
    tensors: list[Tensor]
    checked: Any  # the same, as the native plan takes them


def _call(node: Node, function: Callable[..., Any], inputs: Sequence[Tensor], check: bool = False) -> Sequence[Tensor]:
    assert node.op is not None
    keywords = node.op.keywords(node.attrs, False, CPU)
    keywords.update({"overwrite": False} if "overwrite" in keywords else {})  # only the plan knows what is spare
    outer, running.planned = running.planned, node.layer or Layer(node.name, "")
    try:
        if check:
            check_inputs(node.op, node.attrs, inputs)
        result = function(*inputs, **keywords)
    except Warning:
        raise
    except Exception as error:
        failure = node.failure(error)
        raise failure from (None if failure is error else error)
    finally:
        running.planned = outer
    return [result] if isinstance(result, Tensor) else result


class _PythonStep:
    """A node without a native kernel. It reads the arena in place, and its results take slots of their own."""

    def __init__(self, step: Step, builder: Builder) -> None:
        (self.node,) = step.nodes
        self.results: list[Result] = step.results
        self.inputs: list[int | View] = []
        for value in self.node.inputs:
            if value in builder.results:
                self.inputs.append(builder.results[value].slot)
            else:
                self.inputs.append(builder.views.get(value) or builder.weight(value).buffer.slot)
        # After a shape that depends on values, inference could not check the inputs.
        self.check = any(
            value in builder.facts.graph.originals and value not in builder.facts.shapes for value in self.node.inputs
        )

    def run(self, weights: BoundWeights, tensors: list[Any]) -> None:
        def read(place: int | View) -> Tensor:
            slot = place if isinstance(place, int) else place.buffer.slot
            tensor = weights.tensors[~slot] if slot < 0 else tensors[slot]
            if isinstance(place, int):
                return tensor
            return tensor.as_strided(place.shape, place.strides, tensor.storage_offset() + place.address[1])

        assert self.node.op is not None
        inputs, arena = list(map(read, self.inputs)), tensors[memory.ARENA].untyped_storage()
        if self.node.op.declaration.open_attributes:  # a user's operator may keep what it is given
            inputs = [each.clone() if each.untyped_storage() is arena else each for each in inputs]
        outputs = _call(self.node, self.node.op.compute, inputs, self.check)
        for result, tensor in zip(self.results, outputs, strict=True):
            if tensor.untyped_storage() is arena:  # later steps will write there
                tensor = tensor.clone()
            tensors[result.slot] = tensor.contiguous(memory_format=result.layout) if result.layout else tensor


class Plan:
    """It holds no state of a call, so threads may share it."""

    def __init__(self, builder: Builder, caches: dict[object, WeightCache]) -> None:
        steps = memory.without_idle_steps(builder.steps)
        self.arena_size, self._caches = memory.lay_out_arena(steps), caches
        self.steps = [(step.kind, step.nodes) for step in steps]
        self._stages: list[tuple[Any, list[int]]] = []  # each with the slots that are done with after it
        last_stage: dict[int, int] = {}
        for is_native, group in itertools.groupby(steps, lambda step: step.emit is not None):
            stretch = native.module.Plan()
            for step in group:
                slots = [view.buffer.slot for view in step.reads] + [result.slot for result in step.results]
                if step.emit:
                    step.emit(stretch)
                else:
                    slots += [builder.results[value].slot for value in step.nodes[0].inputs if value in builder.results]
                last_stage.update(dict.fromkeys(slots, len(self._stages)))
                if not is_native:
                    self._stages.append((_PythonStep(step, builder), []))
            if is_native:
                self._stages.append((stretch, []))

        places = [builder.results.get(value) or builder.outputs[value].buffer for value in builder.facts.graph.outputs]
        self._output_slots = [place.slot for place in places]
        self._made_in_python = [isinstance(place, Result) for place in places]
        self._new_outputs = [(view.buffer.slot, view.shape) for view in builder.outputs.values()]
        for result in builder.results.values():
            if result.slot in last_stage and result.slot not in self._output_slots:
                self._stages[last_stage[result.slot]][1].append(result.slot)
        self._slots, self._sources = builder.slots, list(builder.weights)
        self._numbers = torch.tensor(list(map(float, builder.numbers)), dtype=torch.float64).float()

    def _cached(self, key: object, function: Callable[..., Any]) -> WeightCache:
        return self._caches.get(key) or self._caches.setdefault(key, WeightCache(function))

    def _weight(self, source: Hashable, variables: Mapping[Node, Tensor]) -> Tensor:
        if isinstance(source, Derived):
            function, sources, options = source
            key = function, options, *((value.node.covers, value.slot) for value in sources)
            inputs = (self._weight(value, variables) for value in sources)
            return self._cached(key, lambda *tensors: function(*tensors, *options))(*inputs)
        if not isinstance(source, Value):
            return self._numbers
        if (node := source.node).op is None:
            return variables[node]
        if not node.op.cached:
            return _call(node, node.op.compute, [])[source.slot].contiguous()
        cache = self._cached((node.op, repr(node.attrs), *node.covers), node.op.compute)  # shared with the program
        return _call(node, cache, [self._weight(value, variables) for value in node.inputs])[source.slot]

    def bind(self, variables: Mapping[Node, Tensor]) -> BoundWeights:
        """The weights that follow from the parameters. Only those whose sources have changed are computed again."""
        tensors = [self._weight(source, variables) for source in self._sources]
        # Weights of other types are for steps in Python.
        floats = [
            tensor if tensor.dtype is torch.float32 else torch.zeros(1, dtype=torch.float32) for tensor in tensors
        ]
        return BoundWeights(tensors, native.module.Weights(floats))

    def _tensors(self, live: Sequence[Tensor]) -> list[Any]:
        tensors: list[Any] = [None] * self._slots
        tensors[: 1 + len(live)] = buffers.empty((self.arena_size or 1,), torch.float32), *live
        for slot, shape in self._new_outputs:
            tensors[slot] = buffers.empty(shape, torch.float32)
        return tensors

    def run(self, weights: BoundWeights, live: Sequence[Tensor]) -> list[Tensor]:
        tensors = self._tensors(live)
        for stage, done in self._stages:
            stage.run(weights if type(stage) is _PythonStep else weights.checked, tensors)
            for slot in done:
                tensors[slot] = None
        outputs = [tensors[slot] for slot in self._output_slots]
        for position, is_foreign in enumerate(self._made_in_python):
            if is_foreign:
                others = [*live, *weights.tensors, *outputs[:position], *outputs[position + 1 :]]
                outputs[position] = own_memory(outputs[position], others)
        return outputs

    def seconds(self, weights: BoundWeights, live: Sequence[Tensor]) -> list[float]:
        """How long each of ``steps`` takes in one run."""
        tensors, found = self._tensors(live), []
        for stage, _ in self._stages:
            if type(stage) is _PythonStep:
                start = time.perf_counter()
                stage.run(weights, tensors)
                found.append(time.perf_counter() - start)
            else:
                found += stage.run(weights.checked, tensors, timed=True)
        return found

    def explain(self) -> str:
        lines = [f"# A prediction at these shapes runs this plan instead, in {4 * self.arena_size:,} bytes:"]
        for kind, nodes in self.steps:
            names = " + ".join(each.name for node in nodes for each in node.covers)
            lines.append(f"#   {kind}: {ascii(names)[1:-1]}")
        return "\n".join(lines) + "\n"
