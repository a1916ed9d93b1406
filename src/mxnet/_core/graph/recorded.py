"""Rebuilds, from the tape, the graph that an array was computed by."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from mxnet._core.devices import context_of
from mxnet._core.errors import MXNetError
from mxnet._core.graph.compiler import CompiledGraph
from mxnet._core.graph.gradient_step import GradientStep
from mxnet._core.graph.ir import Node, Value, copy_nodes
from mxnet._core.graph.subgraph import Subgraph
from mxnet._core.imperative import tape
from mxnet._core.imperative.array import Array, in_graph, tensor_from_numpy
from mxnet._core.imperative.backward import bridge
from mxnet._core.imperative.eager import Call
from mxnet._core.imperative.release import Gradient
from mxnet._core.modes import Scope
from mxnet._core.ops.python_step import Step
from mxnet._core.registry.attributes import Attrs, to_text
from mxnet._core.registry.operators import OPERATORS

_ALL = slice(None)


class _Index(NamedTuple):
    """An array that selects along one axis."""

    value: Value
    shape: tuple[int, ...] | None  # None if it comes from a mask, whose values decide its length
    mask: Value | None = None  # that mask, if it has one axis


class Replay:
    """Turns recorded calls into nodes, each once. ``name_of`` names the variable for a tensor that no call made."""

    def __init__(self, name_of: Callable[[Tensor], str]) -> None:
        self._name_of = name_of
        self._values: dict[tape.Node, list[Value]] = {}

    def variable(self, tensor: Tensor) -> Value:
        return Value(Node(None, self._name_of(tensor), {}))

    def value_of(self, array: Array) -> Value:
        if array._entry is None or not in_graph(array):
            return self.variable(array._t)
        head, slot = array._entry
        pending = [head]
        while pending:
            step = pending[-1]
            parents = [entry for entry in step.parents if type(entry[0]) is not tape.Joint]
            if missing := [parent for parent, _ in parents if parent not in self._values]:
                pending.extend(reversed(missing))
            elif pending.pop() not in self._values:
                self._values[step] = self._replay(step, [self._values[parent][index] for parent, index in parents])
        return self._values[head][slot]

    def _replay(self, step: tape.Node, inputs: list[Value]) -> list[Value]:
        call = step.call
        if isinstance(step, tape.Constant):
            return [self.variable(step.tensor)]
        if isinstance(call, Call):
            return self._node(call.operator.name, inputs, **call.given).outputs
        if isinstance(call, CompiledGraph):
            copies = copy_nodes(call.outputs, dict(zip(call.variables, inputs, strict=True)))
            return [copies[value] for value in call.outputs]
        if isinstance(call, tape.Reshaped):
            return [self._reshaped(inputs[0], call.shape)]
        if isinstance(call, tape.Copied):
            return [self._copied(inputs[0], call)]
        if isinstance(call, tape.Indexed):
            return [self._indexed(inputs[0], call)]
        if isinstance(call, tape.Applied):
            run, types = functools.partial(_rerun, call), functools.partial(_recorded_types, call)
            return self._step(Step(run, types, len(call.output_types)), inputs)
        assert isinstance(step, Gradient)
        return self._gradient(step, inputs)

    def _step(self, step: Step, inputs: Sequence[Value]) -> list[Value]:
        return Node(
            OPERATORS["_CustomFunction"], f"node_{len(self._values)}", {}, inputs, attrs=Attrs(step=step)
        ).outputs

    def _gradient(self, step: Gradient, inputs: Sequence[Value]) -> list[Value]:
        heads, head_grads = inputs[: len(step.heads)], inputs[len(step.heads) :]
        variables = [self._values[each][0] for each in step.variables]
        forward = Subgraph([*heads, *variables])  # the heads need not depend on every one
        positions = [forward.variables.index(each.node) for each in variables]
        run = GradientStep(forward, len(heads), positions, step.weighted)
        return self._step(Step(run, run.types, len(positions)), [*map(Value, forward.variables), *head_grads])

    def _node(self, operator: str, inputs: Sequence[Value], /, **attrs: Any) -> Node:
        text = {name: to_text(value) for name, value in attrs.items()}
        return Node(OPERATORS[operator], f"node_{len(self._values)}", text, inputs)

    def _apply(self, operator: str, /, *inputs: Value, **attrs: Any) -> Value:
        return Value(self._node(operator, inputs, **attrs))

    def _reshaped(self, value: Value, shape: Sequence[int]) -> Value:
        if shape and 0 not in shape:
            return self._apply("Reshape", value, shape=tuple(shape))
        return self._apply("_np_reshape", value, newshape=tuple(shape))

    def _copied(self, value: Value, copy: tape.Copied) -> Value:
        if copy.shape is not None:
            value = self._apply("_npi_broadcast_to", value, shape=tuple(copy.shape))
        return self._apply("_copy", value) if copy.dtype is None else self._apply("Cast", value, dtype=copy.dtype)

    def _indexed(self, value: Value, index: tape.Indexed) -> Value:
        items = [_plain(item) for item in (index.key if isinstance(index.key, tuple) else (index.key,))]
        items = [part for item in items for part in self._indices(item)]
        rest = [_ALL] * (index.rank - sum(item is not None and item is not ... for item in items))
        gap = next((position for position, item in enumerate(items) if item is ...), len(items))
        items[gap : gap + 1] = rest
        arrays = [item for item in items if isinstance(item, _Index)]
        boxes = [
            item if isinstance(item, slice) else _ALL if arrays else slice(item, item + 1 or None)
            for item in items
            if item is not None
        ]
        while boxes and boxes[-1] == _ALL:
            boxes.pop()
        if boxes:
            bounds = {name: tuple(getattr(box, name) for box in boxes) for name in ("start", "stop", "step")}
            value = self._apply("slice", value, begin=bounds["start"], end=bounds["stop"], step=bounds["step"])
        for axis, item in enumerate(items):
            if item is None:
                value = self._apply("expand_dims", value, axis=axis)
        picking = [axis for axis, item in enumerate(items) if item is not None and not isinstance(item, slice)]
        if arrays:
            return self._gathered(value, [items[axis] for axis in picking], picking, len(items))
        if not index.shape:
            return self._reshaped(value, ())
        return self._apply("squeeze", value, axis=tuple(picking)) if picking else value

    def _indices(self, item: Any) -> list[Any]:
        """A part of an index, as one item for each axis that it covers."""
        if not isinstance(item, Array | Tensor):
            return [item]
        tensor, value = (item._t, self.value_of(item)) if isinstance(item, Array) else (item, self.variable(item))
        if tensor.dtype is not torch.bool:
            return [_Index(value, tuple(tensor.shape))]
        positions = self._apply("_npx_nonzero", value)
        columns = self._node("SliceChannel", [positions], num_outputs=tensor.dim(), axis=1, squeeze_axis=True).outputs
        return [_Index(each, None, value if tensor.dim() == 1 else None) for each in columns]

    def _broadcast(self, indices: Sequence[_Index]) -> list[Value]:
        """The indices as int64, in one shape."""
        shapes = [each.shape for each in indices if each.shape is not None]
        if len(shapes) == len(indices):
            block = np.broadcast_shapes(*shapes)
            pairs = zip(indices, shapes, strict=True)
            return [self._copied(each.value, tape.Copied(torch.int64, _unless(block, own))) for each, own in pairs]
        values = [self._apply("Cast", each.value, dtype=torch.int64) for each in indices]
        total = functools.reduce(functools.partial(self._apply, "broadcast_add"), values)
        zeros = self._apply("zeros_like", total)
        return [self._apply("broadcast_add", each, zeros) for each in values]

    def _gathered(self, value: Value, items: list[Any], axes: list[int], rank: int) -> Value:
        indices = [
            each if isinstance(each, _Index) else _Index(self.variable(torch.tensor(each)), ()) for each in items
        ]
        if len(axes) == 1:
            if indices[0].mask is not None:
                return self._apply("_contrib_boolean_mask", value, indices[0].mask, axis=axes[0])
            return self._apply("take", value, indices[0].value, axis=axes[0], mode="wrap")
        depth = max(1 if each.shape is None else len(each.shape) for each in indices)
        others = [axis for axis in range(rank) if axis not in axes]
        if axes[-1] >= len(axes):
            value = self._apply("transpose", value, axes=(*axes, *others))
        value = self._apply(
            "gather_nd", value, self._apply("stack", *self._broadcast(indices), num_args=len(indices), axis=0)
        )
        if axes[0] == 0 or axes[-1] - axes[0] >= len(axes):
            return value
        # As in NumPy, the axes of adjacent indices stay in their place.
        kept = range(depth, depth + len(others))
        return self._apply("transpose", value, axes=(*kept[: axes[0]], *range(depth), *kept[axes[0] :]))


def _rerun(call: tape.Applied, tensors: Sequence[Tensor], training: bool) -> Sequence[Tensor]:
    ctx = context_of(tensors[0].device)
    arrays = [cls._wrap(each.detach().contiguous(), ctx) for cls, each in zip(call.classes, tensors, strict=True)]
    with Scope(False, training), ctx:
        return bridge(tensors, *call.rerun(arrays))


def _recorded_types(call: tape.Applied, inputs: Sequence[torch.dtype | None]) -> Sequence[torch.dtype]:
    return call.output_types if inputs == call.input_types else ()


def _unless(shape: tuple[int, ...], present: Sequence[int]) -> tuple[int, ...] | None:
    return None if shape == tuple(present) else shape


def _plain(item: Any) -> Any:
    """A part of an index as Python's integers, an array of the program's, or a tensor."""
    if isinstance(item, slice):
        return slice(*(None if each is None else int(each) for each in (item.start, item.stop, item.step)))
    if item is None or item is ... or isinstance(item, Array):
        return item
    values = np.asarray(item)
    return int(values) if not values.ndim else tensor_from_numpy(values if values.dtype == bool else values.astype(int))


def graph_of(array: Array) -> Value:
    if not in_graph(array):
        raise MXNetError("get_symbol needs an array that was computed inside `with autograd.record():`.")
    numbers = itertools.count()
    return Replay(lambda tensor: f"var{next(numbers)}").value_of(array)
