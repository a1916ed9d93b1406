"""Frees a graph that was recorded from a run of its batch size, by comparing it with runs at other sizes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from mxnet._core.export.heads import derived
from mxnet._core.export.source import Weight
from mxnet._core.graph.inference import infer_shapes
from mxnet._core.graph.ir import Node, Value, nodes_of
from mxnet._core.registry.attributes import to_text
from mxnet._core.registry.rules import Shape, known
from mxnet._core.registry.sizes import spliced

_SHAPE_ATTRIBUTES = {"Reshape": "shape", "_np_reshape": "newshape", "_npx_reshape": "newshape"}


class Recording(NamedTuple):
    outputs: list[Value]
    weights: dict[str, Weight]
    example: dict[str, Tensor]

    @property
    def batch(self) -> int:
        return len(next(iter(self.example.values())))

    def tensor(self, name: str) -> Tensor:
        return self.example[name] if name in self.example else self.weights[name].tensor


class FixedBatch(Exception):
    """The argument says what holds the batch size, if one node is to blame."""


def _moving_axis(shapes: Sequence[Sequence[int]]) -> int | None:
    moving = [axis for axis, sizes in enumerate(zip(*shapes, strict=False)) if len(set(sizes)) > 1]
    return moving[0] if len(moving) == 1 and len(set(map(len, shapes))) == 1 else None


def _free_reshape(nodes: Sequence[Node], results: Sequence[Shape | None]) -> dict[str, str]:
    name = _SHAPE_ATTRIBUTES.get(nodes[0].op_name, "")
    shapes = [shape for shape in results if known(shape)]
    if not name or len(shapes) < len(results) or (axis := _moving_axis(shapes)) is None:
        raise FixedBatch(f"the attributes of a {nodes[0].op_name}")
    return {name: to_text(spliced(shapes[0], axis, -1))}


def _repeated_axis(tensors: Sequence[Tensor], batches: list[int]) -> int:
    """The axis along which a constant, such as a first state, is repeated for each sample."""
    axis = _moving_axis([each.shape for each in tensors])
    if axis is None or [each.shape[axis] for each in tensors] != batches:
        raise FixedBatch(f"an array of shape {tuple(tensors[0].shape)}")
    one = tensors[0].narrow(axis, 0, 1)
    if not all(torch.equal(each, one.expand_as(each)) for each in tensors):
        raise FixedBatch(f"an array of shape {tuple(tensors[0].shape)}")
    return axis


def free_batch(first: Recording, others: Sequence[Recording]) -> None:
    """Change ``first`` so that it takes any batch size, or raise and leave it as it was."""
    recordings, data = [first, *others], Value(Node(None, next(iter(first.example)), {}))
    orders = [nodes_of(each.outputs) for each in recordings]
    if any([node.op for node in order] != [node.op for node in orders[0]] for order in orders):
        raise FixedBatch(None)
    shapes = [
        infer_shapes(order, {node: tuple(run.tensor(node.name).shape) for node in order if not node.op})
        for run, order in zip(recordings, orders, strict=True)
    ]
    texts, axes = {}, {}
    for nodes in zip(*orders, strict=True):
        node = nodes[0]
        if node.op and len({repr(each.attrs) for each in nodes}) > 1:
            texts[node] = _free_reshape(nodes, [run.get(Value(each)) for run, each in zip(shapes, nodes, strict=True)])
        elif node.name in first.weights and not node.op:
            tensors = [run.weights[each.name].tensor for run, each in zip(recordings, nodes, strict=True)]
            if len({each.shape for each in tensors}) > 1:
                axes[node] = _repeated_axis(tensors, [each.batch for each in recordings])
    for node, text in texts.items():
        assert node.op is not None
        node.text, node.attrs = text, node.op.parse(text)
    for node in orders[0]:
        for position, value in enumerate(node.inputs):
            if (axis := axes.get(value.node)) is not None:
                node.inputs[position] = derived(node, "broadcast_like", [value, data], lhs_axes=(axis,), rhs_axes=(0,))
    for node, axis in axes.items():
        weight = first.weights[node.name]
        first.weights[node.name] = weight._replace(tensor=weight.tensor.narrow(axis, 0, 1).clone())
