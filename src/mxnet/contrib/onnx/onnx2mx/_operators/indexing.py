"""Operators that cut, join, pad and look up."""

from __future__ import annotations

import itertools

import numpy as np

from mxnet.contrib.onnx.onnx2mx._builder import Builder
from mxnet.contrib.onnx.onnx2mx._nodes import Node, Result, Shaped, converts
from mxnet.contrib.onnx.onnx2mx._tensors import Dim, Size, require
from mxnet.symbol import Symbol

_ENDLESS = 2**31 - 1  # exporters write this, or more, for "to the end"


@converts("Concat")
def concat(make: Builder, node: Node) -> Result:
    parts = [each for each in node.tensors if 0 not in (each.dims or ())]
    return make("Concat", *parts, dim=node.get("axis", 1))


@converts("Split")
def split(make: Builder, node: Node) -> list[Result]:
    data, sizes = node[0], node.setting("split", 1)
    axis, count = data.axis(node.get("axis", 0)), len(node.proto.output)
    if node.get("num_outputs") and isinstance(length := data.shape[axis], int):  # the last part may be shorter
        sizes = [step := -(-length // count)] * (count - 1) + [length - step * (count - 1)]
    if not sizes:
        return list(make("SliceChannel", data, axis=axis, num_outputs=count))
    require(min(sizes) > 0, "a part would have no elements")
    bounds = itertools.pairwise([0, *itertools.accumulate(sizes)])
    return [make("slice_axis", data, axis=axis, begin=begin, end=end) for begin, end in bounds]


@converts("Slice")
def slice_axes(make: Builder, node: Node) -> Result:
    data, starts, ends = node[0], node.setting("starts", 1), node.setting("ends", 2, dynamic=True)
    axes, steps = node.setting("axes", 3, range(len(starts))), node.setting("steps", 4, [1] * len(starts))
    result, parts = make.symbol(data), [slice(None)] * data.rank
    dims: list[Dim | None] = list(data.shape)
    for axis, start, end, step in zip(map(data.axis, axes), starts, ends, steps, strict=True):
        length = dims[axis]
        if isinstance(end, Size):
            require(start >= 0 and step > 0, "a dynamic end needs a start of 0 or more and a positive step")
            like = make.zeros([end if index == axis else 1 for index in range(data.rank)])
            result, length, end = make("slice_like", result, like, axes=(axis,)), end, _ENDLESS
        if isinstance(length, int):
            # Going backwards, ONNX moves a start before the first element onto it. Python does not.
            chosen = range(length)[max(start, -length) : end : step]
            require(chosen, "the result would have no elements")
            stop = None if chosen.stop < 0 else chosen.stop
            dims[axis] = len(chosen)
            if chosen != range(length):
                parts[axis] = slice(chosen.start, stop, step)
        else:
            start, end = (max(-_ENDLESS, min(bound, _ENDLESS)) for bound in (start, end))
            is_open = end == (_ENDLESS if step > 0 else -_ENDLESS)
            parts[axis] = slice(start, None if is_open else end, step)
            dims[axis] = length if is_open and (start, step) == (0, 1) else None
    return Shaped(make.slice(result, parts), dims)


@converts("Gather")
def gather(make: Builder, node: Node) -> Result:
    data, indices, axis = node[0], node[1], node.get("axis", 0)
    if indices.constant is not None and indices.dims == ():
        index = int(indices.constant)
        if isinstance(length := data.shape[axis], int):
            require(-length <= index < length, f"the index {index} is outside an axis of length {length}")
        taken = make("slice_axis", data, axis=axis, begin=index, end=index + 1 or None)
    else:
        taken = make("_npi_take", data, indices, axis=axis, mode="raise")
    return make("squeeze", taken, axis=(data.axis(axis),)) if indices.dims == () else taken


@converts("Pad")
def pad(make: Builder, node: Node) -> Result:
    data, pads = node[0], node.setting("pads", 1, node.get("paddings"))
    widths = [(0, 0)] * data.rank
    axes = node.setting("axes", 3, range(data.rank))
    for axis, before, after in zip(axes, pads[: len(axes)], pads[len(axes) :], strict=True):
        widths[data.axis(axis)] = before, after
    return make.pad(
        data, widths, node.number("value", 2, 0), node.choice("mode", "constant", "edge", "reflect", "wrap")
    )


@converts("GatherElements")
def gather_elements(make: Builder, node: Node) -> Result:
    data, indices = node[0], make.cast(node[1], np.int64)
    axis = data.axis(node.get("axis", 0))

    def own_positions(along: int) -> Symbol:
        counted = make("_contrib_arange_like", indices, axis=along)
        shape = tuple(-1 if each == along else 1 for each in range(data.rank))
        return make("broadcast_like", make("Reshape", counted, shape=shape), indices)

    coordinates = [indices if each == axis else own_positions(each) for each in range(data.rank)]
    return make("gather_nd", data, make("stack", *coordinates))


@converts("Trilu")
def triangle(make: Builder, node: Node) -> Result:
    diagonal = node.number("k", 1, 0)
    if not node.get("upper", 1):
        return make("_npi_tril", node[0], k=diagonal)
    lower = make("_npi_tril", make("SwapAxis", node[0], dim1=-2, dim2=-1), k=-diagonal)
    return make("SwapAxis", lower, dim1=-2, dim2=-1)
