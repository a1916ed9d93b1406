"""Operators that reorder, repeat or surround the elements of an array."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core.dtypes import fill_value
from mxnet._core.modes import thread
from mxnet._core.registry.attributes import Attrs, Ints, Scalar
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, axis_index, forward, require, show, type_of
from mxnet._core.registry.sizes import distinct_axes, product, quotient, spliced


def _permute(shapes: Shapes, order: Sequence[int]) -> None:
    if (data := shapes.inputs[0]) is not None:
        shapes.output(0, tuple(data[axis] for axis in order))
    if (output := shapes.outputs[0]) is not None:
        shapes.input(0, tuple(output[order.index(axis)] for axis in range(len(order))))


def _transpose_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (either := shapes.inputs[0] or shapes.outputs[0]) is None:
        shapes.unify()
        return
    rank = len(either)
    require(len(attrs.axes) in (0, rank), f"axes must name each of the {rank} axes, got {attrs.axes}.")
    _permute(shapes, distinct_axes(attrs.axes, rank) or range(rank)[::-1])


@op("transpose", shape=_transpose_shape, may_alias=True, methods=("transpose",))
def transpose(data: Tensor, *, axes: Ints = ()) -> Tensor:
    """The array with its axes in the order ``axes``, or reversed.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    axes : tuple of int
        For each axis of the result, the axis of ``data`` that it comes from.

    Examples
    --------
    >>> mx.nd.transpose(mx.nd.ones((2, 3, 4)), axes=(2, 0, 1)).shape
    (4, 2, 3)
    """
    return data.permute(axes or tuple(range(data.dim())[::-1]))


def _swap_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (either := shapes.inputs[0] or shapes.outputs[0]) is not None:
        one, other = axis_index(attrs.dim1, len(either), "dim1"), axis_index(attrs.dim2, len(either), "dim2")
        _permute(shapes, [{one: other, other: one}.get(axis, axis) for axis in range(len(either))])


@op("SwapAxis", "swapaxes", shape=_swap_shape, may_alias=True, methods=("swapaxes",))
def swapaxes(data: Tensor, *, dim1: int = 0, dim2: int = 0) -> Tensor:
    """The array with two axes exchanged.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    dim1, dim2 : int
        The two axes. Negative ones count from the last.

    Examples
    --------
    >>> mx.nd.swapaxes(mx.nd.ones((2, 3, 4)), 0, 2).shape
    (4, 3, 2)
    """
    return data.transpose(dim1, dim2)


def _reverse_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify()
    if (data := shapes.inputs[0]) is not None:
        distinct_axes(attrs.axis, len(data))


@op("reverse", "flip", shape=_reverse_shape, methods=("flip",))
def reverse(data: Tensor, *, axis: Ints) -> Tensor:
    """The array with the order of its elements reversed along the given axes.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    axis : tuple of int
        One axis or several.

    Examples
    --------
    >>> mx.nd.flip(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
    [[2.0, 1.0], [4.0, 3.0]]
    """
    return data.flip(axis)


def _tile_shape(attrs: Attrs, data: Shape) -> Shape:
    least = 0 if thread.modes.numpy_shapes else 1
    require(min(attrs.reps, default=1) >= least, f"reps must be positive, got {attrs.reps}.")
    rank = max(len(data), len(attrs.reps))
    sizes, counts = ((1,) * (rank - len(each)) + each for each in (data, attrs.reps))
    return tuple(size * count for size, count in zip(sizes, counts, strict=True))


@op("tile", shape=forward(_tile_shape), may_alias=True, methods=("tile",))
def tile(data: Tensor, *, reps: Ints) -> Tensor:
    """The whole array, repeated ``reps`` times along its last axes.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    reps : tuple of int
        The number of copies along each axis. If it is longer than the shape, the data gains leading axes of size 1.

    Examples
    --------
    >>> mx.nd.tile(mx.nd.array([1, 2]), reps=(2, 2)).asnumpy().tolist()
    [[1.0, 2.0, 1.0, 2.0], [1.0, 2.0, 1.0, 2.0]]
    """
    return data.tile(reps)


def _repeat_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(attrs.repeats >= 0, f"repeats must not be negative, got {attrs.repeats}.")
    if (data := shapes.inputs[0]) is None:
        return
    if attrs.axis is None or attrs.repeats == 0:
        shapes.output(0, (product((*data, attrs.repeats)),))
    else:
        axis = axis_index(attrs.axis, len(data))
        shapes.output(0, spliced(data, axis, product((data[axis], attrs.repeats))))


@op("repeat", shape=_repeat_shape, may_alias=True, methods=("repeat",))
def repeat(data: Tensor, *, repeats: int, axis: int | None = None) -> Tensor:
    """Each element ``repeats`` times in a row, along ``axis`` or in the flattened array.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    repeats : int
        The number of copies of each element. 0 gives an empty vector.
    axis : int
        The axis that grows. None gives a vector.

    Examples
    --------
    >>> mx.nd.repeat(mx.nd.array([1, 2]), repeats=2).asnumpy().tolist()
    [1.0, 1.0, 2.0, 2.0]
    """
    if axis is None or repeats == 0:
        return data.flatten().repeat_interleave(repeats)
    return data.repeat_interleave(repeats, axis)


def _stretched(data: Shape, axes: Sequence[int], sizes: Sequence[int]) -> Shape:
    result = list(data)
    for axis, size in zip(distinct_axes(axes, len(data)), sizes, strict=True):
        require(
            data[axis] in (1, size, UNKNOWN) or size == UNKNOWN,
            f"axis {axis} of shape {show(data)} must have size 1 to be broadcast to {size}.",
        )
        result[axis] = size
    return tuple(result)


def _broadcast_to_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is not None:
        require(
            len(attrs.shape) == len(data) and min(attrs.shape, default=0) >= 0,
            f"shape must have a size, or 0, for each axis of {show(data)}, got {attrs.shape}.",
        )
        sizes = [wanted or size for wanted, size in zip(attrs.shape, data, strict=True)]
        shapes.output(0, _stretched(data, range(len(data)), sizes))


@op("broadcast_to", shape=_broadcast_to_shape, may_alias=True, methods=("broadcast_to",))
def broadcast_to(data: Tensor, *, shape: Ints = ()) -> Tensor:
    """The array, repeated along its axes of size 1 to have ``shape``. A 0 there keeps the size.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    shape : tuple of int
        The shape of the result, with as many axes as ``data`` has.

    Examples
    --------
    >>> mx.nd.broadcast_to(mx.nd.array([[1], [2]]), shape=(0, 2)).asnumpy().tolist()
    [[1.0, 1.0], [2.0, 2.0]]
    """
    return data.expand([size or -1 for size in shape])


def _broadcast_axis_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(
        len(attrs.axis) == len(attrs.size) and min(attrs.size, default=0) >= 0,
        f"size must have one size for each of the axes {attrs.axis}, got {attrs.size}.",
    )
    if (data := shapes.inputs[0]) is not None:
        shapes.output(0, _stretched(data, attrs.axis, attrs.size))


def _expand(data: Tensor, axes: Sequence[int], sizes: Sequence[int]) -> Tensor:
    shape = list(data.shape)
    for axis, size in zip(axes, sizes, strict=True):
        shape[axis] = size
    return data.expand(shape)


@op("broadcast_axis", "broadcast_axes", shape=_broadcast_axis_shape, may_alias=True, methods=("broadcast_axes",))
def broadcast_axis(data: Tensor, *, axis: Ints = (), size: Ints = ()) -> Tensor:
    """The array, repeated along the given axes of size 1 to have the given sizes.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    axis : tuple of int
        The axes to stretch.
    size : tuple of int
        The new size of each of them.
    """
    return _expand(data, axis, size)


def _broadcast_like_shape(shapes: Shapes, attrs: Attrs) -> None:
    lhs, rhs = shapes.inputs
    if lhs is None or rhs is None:
        return
    if attrs.lhs_axes is None and attrs.rhs_axes is None:
        require(len(lhs) == len(rhs), f"lhs and rhs must have equally many axes, got {show(lhs)} and {show(rhs)}.")
        shapes.output(0, _stretched(lhs, range(len(lhs)), rhs))
    else:
        require(
            attrs.lhs_axes and len(attrs.lhs_axes) == len(attrs.rhs_axes or ()),
            f"lhs_axes and rhs_axes must name equally many axes, got {attrs.lhs_axes} and {attrs.rhs_axes}.",
        )
        shapes.output(0, _stretched(lhs, attrs.lhs_axes, [rhs[axis_index(axis, len(rhs))] for axis in attrs.rhs_axes]))


@op("broadcast_like", shape=_broadcast_like_shape, dtype=type_of(0), may_alias=True, methods=("broadcast_like",))
def broadcast_like(lhs: Tensor, rhs: Tensor, *, lhs_axes: Ints | None = None, rhs_axes: Ints | None = None) -> Tensor:
    """``lhs``, broadcast to the shape of ``rhs``, or along ``lhs_axes`` to the sizes of ``rhs_axes``.

    Parameters
    ----------
    lhs : NDArray or Symbol
        The array to repeat along axes of size 1.
    rhs : NDArray or Symbol
        Gives the sizes. Its values are not read.
    lhs_axes, rhs_axes : tuple of int
        The axes to stretch, and for each the axis of ``rhs`` that has its new size. With None for both, the arrays must
        have equally many axes.
    """
    if lhs_axes is None or rhs_axes is None:
        return lhs.expand(rhs.shape)
    return _expand(lhs, lhs_axes, [rhs.shape[axis] for axis in rhs_axes])


def _require_blocks(data: Shape, block: int) -> None:
    require(len(data) == 4, f"the data must have the axes (batch, channel, height, width), got shape {show(data)}.")
    require(block > 0, f"block_size must be positive, got {block}.")
    require(0 not in data, f"the data must not be empty, got shape {data}.")


def _depth_to_space_shape(attrs: Attrs, data: Shape) -> Shape:
    _require_blocks(data, block := attrs.block_size)
    return data[0], quotient(data[1], block * block, "the number of channels"), data[2] * block, data[3] * block


@op("depth_to_space", shape=forward(_depth_to_space_shape), may_alias=True, methods=("depth_to_space",))
def depth_to_space(data: Tensor, *, block_size: int) -> Tensor:
    """Spread groups of channels over square blocks of pixels.

    With ``b = block_size``, the result has the shape ``(batch, channels / b², height * b, width * b)``.

    Parameters
    ----------
    data : NDArray or Symbol
        Of shape ``(batch, channels, height, width)``. The channels are read as row in the block, column in the block,
        and new channel.
    block_size : int
        The side of a block, in pixels.
    """
    batch, _, height, width = data.shape
    blocks = data.unflatten(1, (block_size, block_size, -1)).permute(0, 3, 4, 1, 5, 2)
    return blocks.reshape(batch, -1, height * block_size, width * block_size)


def _space_to_depth_shape(attrs: Attrs, data: Shape) -> Shape:
    _require_blocks(data, block := attrs.block_size)
    height, width = quotient(data[2], block, "the height"), quotient(data[3], block, "the width")
    return data[0], data[1] * block * block, height, width


@op("space_to_depth", shape=forward(_space_to_depth_shape), may_alias=True, methods=("space_to_depth",))
def space_to_depth(data: Tensor, *, block_size: int) -> Tensor:
    """Gather square blocks of pixels into groups of channels: the inverse of ``depth_to_space``.

    With ``b = block_size``, the result has the shape ``(batch, channels * b², height / b, width / b)``.

    Parameters
    ----------
    data : NDArray or Symbol
        Of shape ``(batch, channels, height, width)``.
    block_size : int
        The side of a block, which must divide the height and the width.
    """
    blocks = data.unflatten(3, (-1, block_size)).unflatten(2, (-1, block_size))
    return blocks.permute(0, 3, 5, 1, 2, 4).flatten(1, 3)


def _diag_shape(attrs: Attrs, data: Shape) -> Shape:
    if len(data) == 1:
        return (data[0] + abs(attrs.k),) * 2
    rows, columns = distinct_axes((attrs.axis1, attrs.axis2), len(data))
    length = min(data[rows] + min(attrs.k, 0), data[columns] - max(attrs.k, 0))
    require(length > 0, f"a {data[rows]} by {data[columns]} matrix has no diagonal k={attrs.k}.")
    return (*(size for axis, size in enumerate(data) if axis not in (rows, columns)), length)


@op("diag", shape=forward(_diag_shape), may_alias=True, methods=("diag",))
def diag(data: Tensor, *, k: int = 0, axis1: int = 0, axis2: int = 1) -> Tensor:
    """The diagonal ``k`` places above the main one, as a last axis. For a vector, the matrix with that diagonal.

    Parameters
    ----------
    data : NDArray or Symbol
        A vector, a matrix or a stack of matrices.
    k : int
        0 is the main diagonal, and negative ones lie below it.
    axis1, axis2 : int
        The axes of the rows and of the columns. They are not read for a vector.
    """
    return torch.diag_embed(data, k) if data.dim() == 1 else data.diagonal(k, axis1, axis2)


def _pad_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is None:
        return
    widths = attrs.pad_width
    require(len(data) in (4, 5), f"the data must have 4 or 5 axes, got shape {show(data)}.")
    require(len(widths) == 2 * len(data), f"pad_width must have two widths for each of {len(data)} axes, got {widths}.")
    require(not any(widths[:4]), f"the first two axes cannot be padded, got pad_width={widths}.")
    sizes = []
    for size, before, after in zip(data, widths[::2], widths[1::2], strict=True):
        if size != UNKNOWN:
            require(size + before + after >= 0, f"pad_width={widths} removes more than shape {show(data)} has.")
            require(
                attrs.mode != "reflect" or max(before, after) < size,
                f"reflection needs widths below the sizes {show(data)}, got {widths}.",
            )
        sizes.append(size if size == UNKNOWN else size + before + after)
    shapes.output(0, tuple(sizes))


@op("Pad", "pad", shape=_pad_shape, methods=("pad",))
def pad(
    data: Tensor, *, mode: Literal["constant", "edge", "reflect"], pad_width: Ints, constant_value: Scalar = 0.0
) -> Tensor:
    """Images or volumes with a border.

    Parameters
    ----------
    data : NDArray or Symbol
        Of 4 or 5 axes: batch, channels and space.
    mode : {'constant', 'edge', 'reflect'}
        ``constant`` fills the border with ``constant_value``, ``edge`` repeats the outermost element, and ``reflect``
        mirrors the data about that element.
    pad_width : tuple of int
        The widths before and after each axis in turn. The first four must be 0.
    constant_value : float
        The value of a constant border.

    Examples
    --------
    >>> mx.nd.pad(mx.nd.array([[[[1, 2]]]]), mode="edge", pad_width=(0, 0, 0, 0, 0, 0, 1, 2)).asnumpy().tolist()
    [[[[1.0, 1.0, 2.0, 2.0, 2.0]]]]
    """
    last_first = [width for axis in range(data.dim() - 1, 1, -1) for width in pad_width[2 * axis : 2 * axis + 2]]
    if mode != "constant":
        return F.pad(data, last_first, "replicate" if mode == "edge" else "reflect")
    value = fill_value(constant_value, data.dtype)
    if data.dtype is torch.int64:  # F.pad takes its value as a float64. A shift is exact, even where it wraps.
        return F.pad(data - value, last_first) + value
    return F.pad(data, last_first, value=value)
