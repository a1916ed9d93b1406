"""Reductions, rankings, and what normalizes along an axis."""

from __future__ import annotations

import numpy as np

from mxnet.contrib.onnx.onnx2mx._builder import Builder
from mxnet.contrib.onnx.onnx2mx._nodes import Node, Result, converts
from mxnet.contrib.onnx.onnx2mx._operators.reshaping import as_matrix
from mxnet.contrib.onnx.onnx2mx._tensors import Tensor, require
from mxnet.symbol import Symbol

# What is applied to each element, what reduces, and what is applied to the result.
_REDUCTIONS = {
    "ReduceSum": (None, "sum", None),
    "ReduceMean": (None, "mean", None),
    "ReduceProd": (None, "prod", None),
    "ReduceMax": (None, "max", None),
    "ReduceMin": (None, "min", None),
    "ReduceL1": ("abs", "sum", None),
    "ReduceL2": (None, "norm", None),
    "ReduceSumSquare": ("square", "sum", None),
    "ReduceLogSum": (None, "sum", "log"),
    "ReduceLogSumExp": ("exp", "sum", "log"),
}


@converts(*_REDUCTIONS)
def reduce(make: Builder, node: Node) -> Result:
    before, operator, after = _REDUCTIONS[node.kind]
    data, axes, keepdims = make.symbol(node[0]), node.setting("axes", 1), bool(node.get("keepdims", 1))
    if node.get("noop_with_empty_axes") and not axes:  # each element is reduced alone
        data, axes, keepdims = make("expand_dims", data, axis=0), [0], False
    axis, peak = tuple(axes) if axes else None, None
    if before == "exp":  # it would overflow
        data, limit = make.cast(data, np.promote_types(node[0].dtype, np.float32)), float(np.finfo(np.float32).max)
        peak = make("BlockGrad", make("clip", make("max", data, axis=axis, keepdims=True), a_min=-limit, a_max=limit))
        data = make("broadcast_sub", data, peak)
    result = make(operator, make(before, data) if before else data, axis=axis, keepdims=keepdims)
    result = make(after, result) if after else result
    if peak is None:
        return result
    return make.cast(make("elemwise_add", result, make("reshape_like", peak, result)), node[0].dtype)


@converts("ArgMax", "ArgMin")
def position(make: Builder, node: Node) -> Result:
    data, axis, operator = node[0], node.get("axis", 0), f"_npi_{node.kind.lower()}"
    if node.get("select_last_index"):
        from_end = make(operator, make("reverse", data, axis=axis), axis=axis, keepdims=True)
        found = make("_rminus_scalar", from_end, scalar=data.length(axis) - 1)
    else:
        found = make(operator, data, axis=axis, keepdims=True)
    return found if node.get("keepdims", 1) else make("squeeze", found, axis=(axis,))


@converts("TopK")
def top_k(make: Builder, node: Node) -> list[Result]:
    node.get("sorted")  # without it any order will do
    count, is_ascend = node.number("k", 1), not node.get("largest", 1)
    require(count > 0, "the result would have no elements")
    return list(
        make("topk", node[0], axis=node.get("axis", -1), k=count, ret_typ="both", is_ascend=is_ascend, dtype="int64")
    )


@converts("CumSum")
def cumulative_sum(make: Builder, node: Node) -> Result:
    node.choice("exclusive", 0), node.choice("reverse", 0)
    return make("cumsum", node[0], axis=node.number("axis", 1))


def _along(make: Builder, node: Node, data: Tensor | Symbol, axis: int) -> Symbol:
    if node.kind != "Hardmax":
        return make("softmax" if node.kind == "Softmax" else "log_softmax", data, axis=axis)
    first = make.cast(make("_npi_argmax", data, axis=axis, keepdims=True), np.float64)
    positions = make("cumsum", make("ones_like", make.cast(data, np.float64)), axis=axis)
    return make.cast(make("broadcast_equal", positions, make("_plus_scalar", first, scalar=1)), node[0].dtype)


@converts("Softmax", "LogSoftmax", "Hardmax")
def softmax(make: Builder, node: Node) -> Result:
    data, axis = node[0], node.get("axis", -1 if node.opset >= 13 else 1)
    if node.opset >= 13 or axis == -1 or axis + 1 == len(data.dims or ()):
        return _along(make, node, data, axis)
    # Before opset 13, all the axes from this one on count as one.
    return make("reshape_like", _along(make, node, as_matrix(make, data, axis).symbol, -1), data)


@converts("LpNormalization")
def lp_normalization(make: Builder, node: Node) -> Result:
    norm = make("norm", node[0], ord=node.choice("p", 2, 1), axis=(node.get("axis", -1),), keepdims=True)
    return make("broadcast_div", node[0], make("elemwise_add", norm, make("logical_not", norm)))  # zeros stay zeros
