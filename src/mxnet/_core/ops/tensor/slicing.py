"""Operators that read or replace a box of an array."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence

from torch import Tensor

from mxnet._core.dtypes import fill_value
from mxnet._core.ops.nn.windows import first_values
from mxnet._core.registry.attributes import Attrs, Ints, Scalar
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, axis_index, forward, require, show, type_of
from mxnet._core.registry.sizes import spliced

Bounds = tuple[int | None, ...]


def ascending(part: slice, size: int) -> tuple[slice, bool]:
    """The same elements with a positive step, which is all that PyTorch takes, and whether their order is reversed."""
    positions = range(size)[part]
    backwards = positions.step < 0 and len(positions) > 1
    if backwards:
        positions = positions[::-1]
    if len(positions) <= 1:
        return slice(positions.start, positions.start + 1) if positions else slice(0, 0), False
    return slice(positions.start, positions[-1] + 1, positions.step), backwards


def _slices(rank: int, begin: Bounds, end: Bounds, step: Bounds | None) -> list[slice]:
    step = step or ()
    require(
        len(begin) == len(end) <= rank and len(step) in (0, len(begin)),
        f"begin, end and step must be equally long, with at most {rank} items, got {begin}, {end} and {step}.",
    )
    require(0 not in step, f"no step may be 0, got {step}.")
    return list(itertools.starmap(slice, itertools.zip_longest(begin, end, step)))


@functools.lru_cache(maxsize=4096)
def _box(shape: Sequence[int], begin: Bounds, end: Bounds, step: Bounds | None) -> tuple[tuple[slice, ...], list[int]]:
    """An index for PyTorch, and the axes to flip afterwards."""
    parts = list(map(ascending, _slices(len(shape), begin, end, step), shape))
    return tuple(part for part, _ in parts), [axis for axis, (_, backwards) in enumerate(parts) if backwards]


def _box_shape(data: Shape, attrs: Attrs) -> Shape:
    parts = _slices(len(data), attrs.begin, attrs.end, attrs.step)
    sizes = [size if size == UNKNOWN else len(range(size)[part]) for size, part in zip(data, parts, strict=False)]
    return (*sizes, *data[len(sizes) :])


def _slice_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is not None:
        shapes.output(0, _box_shape(data, attrs))


@op("slice", "crop", "_sparse_slice", shape=_slice_shape, may_alias=True, methods=("slice",))
def slice_box(data: Tensor, *, begin: Bounds, end: Bounds, step: Bounds | None = ()) -> Tensor:
    """A box of the array: ``data[begin[0]:end[0]:step[0], begin[1]:end[1]:step[1], ...]``.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    begin, end : tuple of int or None
        For each of the first axes, where to start and before what to stop, as in a Python slice. Further axes stay
        whole.
    step : tuple of int or None
        The stride along each of those axes. A negative one goes backwards. Left out, each is 1.

    Examples
    --------
    >>> mx.nd.slice(mx.nd.array([[1, 2, 3], [4, 5, 6]]), begin=(1, None), end=(2, None), step=(1, 2)).asnumpy().tolist()
    [[4.0, 6.0]]
    """
    index, flipped = _box(data.shape, begin, end, step)
    return data[index].flip(flipped) if flipped else data[index]


def _assign_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify([0])
    if (data := shapes.inputs[0]) is not None:
        box = _box_shape(data, attrs)
        if len(shapes.inputs) > 1:
            shapes.input(1, box)


@op("_slice_assign", "_crop_assign", shape=_assign_shape)
def slice_assign(lhs: Tensor, rhs: Tensor, *, begin: Bounds, end: Bounds, step: Bounds | None = ()) -> Tensor:
    """A copy of ``lhs`` with ``rhs`` in place of a slice."""
    index, flipped = _box(lhs.shape, begin, end, step)
    result = lhs.clone()
    result[index] = rhs.flip(flipped) if flipped else rhs
    return result


@op("_slice_assign_scalar", "_crop_assign_scalar", shape=_assign_shape)
def slice_assign_scalar(
    data: Tensor, *, scalar: Scalar = 0.0, begin: Bounds, end: Bounds, step: Bounds | None = ()
) -> Tensor:
    """A copy of ``data`` with a slice set to ``scalar``."""
    result = data.clone()
    result[_box(data.shape, begin, end, step)[0]].fill_(fill_value(scalar, data.dtype))
    return result


def _bounds(size: int, begin: int, end: int | None) -> tuple[int, int]:
    return begin + size * (begin < 0), size if end is None else end + size * (end < 0)


def _slice_axis_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is None:
        return
    axis = axis_index(attrs.axis, len(data))
    first, last = _bounds(data[axis], attrs.begin, attrs.end)
    require(
        data[axis] == UNKNOWN or 0 <= first < last <= data[axis] or first == last == data[axis] == 0,
        f"begin={attrs.begin} and end={attrs.end} must enclose some of the {data[axis]} items of axis {axis}.",
    )
    shapes.output(0, data if data[axis] == UNKNOWN else spliced(data, axis, last - first))


@op("slice_axis", shape=_slice_axis_shape, may_alias=True, methods=("slice_axis",))
def slice_axis(data: Tensor, *, axis: int, begin: int, end: int | None) -> Tensor:
    """The items from ``begin`` to before ``end`` along one axis.

    Unlike in a Python slice, the range must lie within the axis and hold at least one item.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    axis : int
        The axis to cut.
    begin, end : int
        Positions along it. Negative ones count from the end, and ``end=None`` goes to the end.

    Examples
    --------
    >>> mx.nd.slice_axis(mx.nd.array([[1, 2, 3]]), axis=1, begin=1, end=None).asnumpy().tolist()
    [[2.0, 3.0]]
    """
    first, last = _bounds(data.shape[axis], begin, end)
    return data.narrow(axis, first, last - first)


def _cut_like(data: Sequence[int], model: Sequence[int], axes: Ints) -> Shape:
    require(axes or len(data) == len(model), "without axes, the inputs must have equally many axes.")
    sizes = list(data)
    for given in axes or range(len(data)):
        axis = axis_index(given, len(data))  # counted on the data, whatever the other's rank
        require(axis < len(model), f"shape_like has no axis {axis}.")
        require(data[axis] == UNKNOWN or model[axis] <= data[axis], f"shape_like is longer along axis {axis}.")
        sizes[axis] = model[axis]
    return tuple(sizes)


def _slice_like_shape(shapes: Shapes, attrs: Attrs) -> None:
    data, model = shapes.inputs
    if data is not None and model is not None:
        shapes.output(0, _cut_like(data, model, attrs.axes))


@op("slice_like", shape=_slice_like_shape, dtype=type_of(0), may_alias=True, methods=("slice_like",))
def slice_like(data: Tensor, shape_like: Tensor, *, axes: Ints = ()) -> Tensor:
    """The start of ``data``, cut to the sizes of ``shape_like`` along ``axes`` (all, by default).

    Parameters
    ----------
    data : NDArray or Symbol
        The array to cut.
    shape_like : NDArray or Symbol
        Gives the sizes, which must not exceed those of ``data``. Its values are not read.
    axes : tuple of int
        The axes to cut, counted on ``data``.

    Examples
    --------
    >>> mx.nd.slice_like(mx.nd.ones((4, 5)), mx.nd.ones((2, 3)), axes=(1,)).shape
    (4, 3)
    """
    return data[tuple(map(slice, _cut_like(data.shape, shape_like.shape, axes)))]


def _crop_shape(attrs: Attrs, *inputs: Shape) -> Shape:
    require(len(inputs) <= 2, f"expected the data and at most one array to take the size from, got {len(inputs)}.")
    for shape in inputs:
        require(len(shape) == 4, f"the axes must be (batch, channel, height, width), got shape {show(shape)}.")
    data, sizes = inputs[0], inputs[1][2:] if len(inputs) == 2 else attrs.h_w
    corner = (0, 0) if attrs.center_crop else attrs.offset
    require(
        len(sizes) == len(corner) == 2
        and all(0 <= corner[axis] < corner[axis] + sizes[axis] <= data[2 + axis] for axis in (0, 1)),
        f"a window of size {sizes} at {corner} must lie inside the image of size {data[2:]}.",
    )
    return (*data[:2], *sizes)


@op("Crop", shape=forward(_crop_shape), may_alias=True, complete=first_values(2, "offset", "h_w"))
def crop(*data: Tensor, num_args: int, offset: Ints = (0, 0), h_w: Ints = (0, 0), center_crop: bool = False) -> Tensor:
    """A window of images, at ``offset`` or in the centre. Its size is ``h_w``, or that of a second input.

    Parameters
    ----------
    *data : NDArray or Symbol
        Images of shape ``(batch, channels, height, width)``, and optionally a second such array that gives the size.
    num_args : int
        How many inputs there are. The call fills it in.
    offset : tuple of int
        The row and the column of the window's top left corner.
    h_w : tuple of int
        The window's height and width, if there is one input.
    center_crop : bool
        Centre the window, whatever ``offset`` says.
    """
    images = data[0]
    height, width = data[1].shape[2:] if len(data) == 2 else h_w
    top, left = ((images.shape[2] - height) // 2, (images.shape[3] - width) // 2) if center_crop else offset
    return images[:, :, top : top + height, left : left + width]
