"""Operators that reorder, repeat or surround the elements of an array."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
import torch

from mxnet._core import dtypes
from mxnet._core.export.onnx.builder import END
from mxnet._core.export.onnx.context import Context, rule
from mxnet._core.export.onnx.terms import Dim, Term, concat


@rule("transpose", "_np_transpose")
def transpose(c: Context) -> Term:
    return c.data.transpose(*(axis % c.rank for axis in c.attrs.axes or range(c.rank)[::-1]))


def _swapped(data: Term, rank: int, first: int, second: int) -> Term:
    order = list(range(rank))
    order[first], order[second] = order[second], order[first]
    return data.transpose(*order)


@rule("SwapAxis")
def swap_axes(c: Context) -> Term:
    return _swapped(c.data, c.rank, c.attrs.dim1, c.attrs.dim2)


@rule("_np_moveaxis")
def move_axes(c: Context) -> Term:
    # In an array whose axis i has size i, the moved shape is the order of the axes.
    return c.data.transpose(*np.moveaxis(np.empty(range(c.rank)), c.attrs.source, c.attrs.destination).shape)


def _flipped(data: Term, axes: Sequence[int]) -> Term:
    count = len(axes)
    return data.op("Slice", *map(data.ints, ([-1] * count, [-END] * count, axes, [-1] * count))) if axes else data


@rule("reverse", "_npi_flip")
def flip(c: Context) -> Term:
    return _flipped(c.data, range(c.rank) if c.attrs.axis is None else c.attrs.axis)


@rule("_npi_rot90")
def rotate(c: Context) -> Term:
    turns, (first, second) = c.attrs.k % 4, c.attrs.axes
    flipped = _flipped(c.data, ([], [second], [first, second], [first])[turns])
    return _swapped(flipped, c.rank, first, second) if turns % 2 else flipped


def _rolled(data: Term, axis: int, shift: int) -> Term:
    start = data.ints([-shift]) % data.size(axis).op("Max", 1)
    return concat([data.cut(axis, start), data.cut(axis, 0, start)], axis)


@rule("_np_roll")
def roll(c: Context) -> Term:
    if c.attrs.axis is None:
        return c.as_result(_rolled(c.data.reshape(-1), 0, sum(c.attrs.shift)), c.sizes())
    data = c.data
    for shift, axis in np.broadcast(c.attrs.shift, c.attrs.axis):
        data = _rolled(data, int(axis), int(shift))
    return data


@rule("tile", "_npi_tile")
def tile(c: Context) -> Term:
    reps = [1] * (c.rank - len(c.attrs.reps)) + list(c.attrs.reps)
    return c.data.unsqueeze(*range(len(reps) - c.rank)).op("Tile", c.ints(*reps)) if reps else c.data


@rule("repeat", "_np_repeat")
def repeat(c: Context) -> Term:
    counts = np.atleast_1d(c.attrs.repeats).tolist()
    is_flat = c.attrs.axis is None or not c.rank or c.attrs.repeats == 0
    data, axis = (c.data.reshape(-1), 0) if is_flat else (c.data, c.attrs.axis % c.rank)
    if len(counts) != 1:
        return data.op("Gather", c.constant(np.repeat(np.arange(len(counts)), counts), torch.int64), axis=axis)
    sizes: list[Dim] = [data.size(0)] if is_flat else c.sizes()
    reps = [counts[0] if each == axis + 1 else 1 for each in range(len(sizes) + 1)]
    sizes[axis] = sizes[axis] * counts[0]
    return c.as_result(data.unsqueeze(axis + 1).op("Tile", c.ints(*reps)), sizes)


def _stretched(c: Context, axes: Iterable[int], sizes: Iterable[Dim]) -> Term:
    wanted: list[Dim] = [1] * c.rank
    for axis, size in zip(axes, sizes, strict=True):
        wanted[axis] = size
    return c.data.expand(*wanted)


@rule("broadcast_to")
def broadcast_to(c: Context) -> Term:
    return c.data.expand(*(size or 1 for size in c.attrs.shape))


@rule("_npi_broadcast_to")
def numpy_broadcast_to(c: Context) -> Term:
    return c.data.expand(*(1 if size == -2 else size for size in c.attrs.shape))


@rule("broadcast_axis")
def broadcast_axis(c: Context) -> Term:
    return _stretched(c, c.attrs.axis, c.attrs.size)


@rule("broadcast_like")
def broadcast_like(c: Context) -> Term:
    sizes = c.sizes(1)
    if c.attrs.lhs_axes is None:
        return c.data.expand(*sizes)
    return _stretched(c, c.attrs.lhs_axes, [sizes[axis] for axis in c.attrs.rhs_axes])


@rule("depth_to_space", "space_to_depth")
def move_blocks(c: Context) -> Term:
    block, to_space = c.attrs.block_size, c.node.op_name == "depth_to_space"
    if c.data.dtype is not torch.int64:
        return c.data.op("DepthToSpace" if to_space else "SpaceToDepth", blocksize=block)
    # ONNX Runtime has those two for floats alone, and none holds every int64.
    batch, channels, height, width = c.sizes()
    if to_space:
        blocks = c.data.reshape(batch, block, block, channels // block**2, height, width).transpose(0, 3, 4, 1, 5, 2)
        return c.as_result(blocks, [batch, channels // block**2, height * block, width * block])
    blocks = c.data.reshape(batch, channels, height // block, block, width // block, block).transpose(0, 3, 5, 1, 2, 4)
    return c.as_result(blocks, [batch, channels * block**2, height // block, width // block])


@rule("Pad")
def pad(c: Context) -> Term:
    data, widths = c.data, c.attrs.pad_width
    before, after = widths[::2], widths[1::2]
    if c.attrs.mode == "constant":
        readers = {node.op_name for node in c.source.nodes if c.node.outputs[0] in node.inputs}
        value = dtypes.fill_value(c.attrs.constant_value, data.dtype)
        return data.pad(before, after, value, may_fold=readers == {"Convolution"})
    # A negative width crops, but only after the edges have been read.
    data = data.op("Pad", c.ints(*(max(width, 0) for width in (*before, *after))), mode=c.attrs.mode)
    return data.pad([min(width, 0) for width in before], [min(width, 0) for width in after])
