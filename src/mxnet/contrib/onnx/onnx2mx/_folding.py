"""Computes at import what follows from constants and shapes alone."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper
from onnx.reference import ReferenceEvaluator

from mxnet.contrib.onnx.onnx2mx._builder import Builder
from mxnet.contrib.onnx.onnx2mx._nodes import Node
from mxnet.contrib.onnx.onnx2mx._tensors import Dim, Size, Tensor, quotient

_MOVING = {"Concat", "Expand", "Gather", "Reshape", "Slice", "Split", "Squeeze", "Tile", "Transpose", "Unsqueeze"}
_COMPUTING = {"Abs", "Add", "And", "Cast", "CastLike", "Ceil", "Div", "Equal", "Floor", "Greater", "Less", "Max", "Min"}
_COMPUTING |= {"Mod", "Mul", "Neg", "Not", "Or", "Pow", "Range", "Reciprocal", "ReduceProd", "Sqrt", "Sub", "Where"}
_COMPUTING |= {"Trilu"}


def fold(make: Builder, node: Node) -> list[Tensor] | None:
    """The node's outputs, if they can be known now."""
    values = [each.value for each in node.tensors if each.value is not None]
    # ONNX's evaluator does not know the broadcasting of opset 6.
    if node.kind not in _MOVING | _COMPUTING or len(values) < len(node.tensors) or "broadcast" in node.attributes:
        return None
    if not any(each.holds_sizes for each in node.tensors):
        results = _evaluate(node, values)
    elif node.kind in _MOVING:
        results = _move_sizes(node, values)
    else:
        results = _compute_sizes(make, node, values)
    return None if results is None else list(map(Tensor.of, node.proto.output, results))


def _evaluate(node: Node, values: Sequence[Any]) -> Any:
    # A lone node would be read at the newest opset, and a name may stand for two inputs with different positions.
    proto = helper.make_node(node.kind, [name and f"in{i}" for i, name in enumerate(node.proto.input)], [])
    proto.output.extend(f"out{i}" for i in range(len(node.proto.output)))
    proto.attribute.extend(node.proto.attribute)
    feeds = dict(zip(filter(None, proto.input), map(np.asarray, values), strict=True))
    inputs, outputs = (list(map(helper.make_empty_tensor_value_info, names)) for names in (feeds, proto.output))
    graph = helper.make_graph([proto], "folded", inputs, outputs)
    with np.errstate(all="ignore"):
        return ReferenceEvaluator(graph, opsets={"": node.opset}).run(None, feeds)


def _move_sizes(node: Node, values: list[Any]) -> list[Any] | None:
    """Run the node on the positions of the elements, and look the results up."""
    count = len(values) if node.kind == "Concat" else 1
    if any(each.holds_sizes for each in node.tensors[count:]):
        return None
    elements: list[Dim] = []
    for index, value in enumerate(values[:count]):
        values[index] = len(elements) + np.arange(value.size, dtype=np.int64).reshape(value.shape)
        elements += value.ravel().tolist()
    return [np.array(elements, object)[positions] for positions in _evaluate(node, values)]


def _compute_sizes(make: Builder, node: Node, values: Sequence[Any]) -> list[Any] | None:
    if node.kind == "Cast" and node.get("to") == TensorProto.INT64:
        return [values[0]]
    if node.kind == "Where" and not node[0].holds_sizes:
        return [np.where(*values)]
    if node.kind == "ReduceProd" and values[0].ndim == 1 and not node.get("noop_with_empty_axes"):
        return [np.full((1,) * node.get("keepdims", 1), math.prod(values[0].tolist()), object)]
    if node.kind not in ("Add", "Sub", "Mul", "Div", "Equal"):
        return None
    result = np.asarray(np.frompyfunc(functools.partial(_combine, make, node.kind), 2, 1)(*values), object)
    if any(each is None for each in result.flat):
        return None
    return [result.astype(bool) if node.kind == "Equal" else result]


def _combine(make: Builder, kind: str, left: Dim, right: Dim) -> Dim | None:
    """Arithmetic that a Size cannot express is done on the length of a vector."""
    if kind == "Mul":
        return left * right
    sizes = [each for each in (left, right) if isinstance(each, Size)]
    numbers = [each for each in (left, right) if not isinstance(each, Size)]
    if any(size.factor < 0 for size in sizes):
        return None
    if kind == "Equal":
        return left == right if left == right or not sizes or min(numbers, default=1) < 0 else None
    if kind == "Div" and (exact := quotient(left, right)) is not None:
        return exact
    if not sizes:
        return {"Add": sum(numbers), "Sub": numbers[0] - numbers[1]}.get(kind)
    if kind == "Add" and min(numbers, default=0) >= 0:
        return make.size_of(make("Concat", *(make.zeros([each]) for each in (left, right) if each), dim=0))
    if kind == "Add" or isinstance(right, Size) or right < 1:
        return None
    part = slice(right, None) if kind == "Sub" else slice(right - 1, None, right)
    return make.size_of(make.slice(make.zeros([left]), [part]))
