"""NumPy's operators that lengthen or shorten axes: ``delete``, ``insert`` and ``pad``.

A vector of positions, worked out on the CPU, says where each element goes. The data is then gathered on its own device.
"""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal

import numpy as np
import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.kernels import division
from mxnet._core.ops.numpy.declaring import np_op, result_shape
from mxnet._core.ops.tensor.gathering import checked_positions
from mxnet._core.registry.attributes import Attrs, Parser, Scalar
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, axis_index, require, show, type_of
from mxnet._core.registry.sizes import product, spliced, total


def _gathered(data: Tensor, axis: int, positions: Tensor) -> Tensor:
    return data.index_select(axis, positions.to(data.device))


def _along(data: Shape, axis: int | None) -> tuple[Shape, int]:
    """No axis means the only one of the flattened data."""
    return ((product(data),), 0) if axis is None else (data, axis_index(axis, len(data)))


def _places(obj: Tensor | None, span: slice, int_ind: int | None, size: int) -> Tensor:
    if obj is not None:
        return obj.detach().long().cpu()
    return torch.tensor(range(size)[span] if int_ind is None else int_ind, dtype=torch.int64)


def _deleted(attrs: Attrs, data: Shape, obj: Shape | None = None) -> Shape:
    data, axis = _along(data, attrs.axis)
    if obj is not None or data[axis] == UNKNOWN:
        return spliced(data, axis, UNKNOWN)
    count = len(range(data[axis])[attrs.start : attrs.stop : attrs.step]) if attrs.int_ind is None else 1
    return spliced(data, axis, max(data[axis] - count, 0))


@np_op("_npi_delete", shape=result_shape(_deleted), dtype=type_of(0))
def delete(
    arr: Tensor,
    obj: Tensor | None = None,
    *,
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    int_ind: int | None = None,
    axis: int | None = None,
) -> Tensor:
    shape, axis = _along(tuple(arr.shape), axis)
    size = shape[axis]
    if obj is not None and obj.dtype is torch.bool:
        require(obj.shape == (size,), f"a mask must have the shape ({size},) of the axis, got {tuple(obj.shape)}.")
        kept = ~obj
    else:
        kept = torch.ones(size, dtype=torch.bool)
        kept[checked_positions(_places(obj, slice(start, stop, step), int_ind, size), size, axis)] = False
    return _gathered(arr.reshape(shape), axis, kept.nonzero()[:, 0])


def _lengthened(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is not None:
        data, axis = _along(data, attrs.axis)
        shapes.output(0, spliced(data, axis, UNKNOWN))


def _insert(
    arr: Tensor,
    *others: Tensor,
    val: Scalar | None = None,
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    int_ind: int | None = None,
    axis: int | None = None,
) -> Tensor:
    shape, axis = _along(tuple(arr.shape), axis)
    size, obj = shape[axis], others[-1] if len(others) == 1 + (val is None) else None
    values = others[0].to(arr.dtype) if val is None else arr.new_full((), dtypes.fill_value(val, arr.dtype))
    places = _places(obj, slice(start, stop, step), int_ind, size)
    count = places.numel()
    if count == 1:  # one place takes any number of items
        values = values.reshape(*[1] * (len(shape) - values.dim()), *values.shape)
        values = values.movedim(0, axis) if places.ndim == 0 else values
        count = values.shape[axis]
    checked_positions(places[places != size], size, axis)
    both = torch.cat([arr.reshape(shape), values.expand(spliced(shape, axis, count))], axis)
    places = torch.where(places < 0, places + size, places).flatten().expand(count)
    # A new item goes just before the old one at its place.
    return _gathered(both, axis, torch.cat([2 * torch.arange(size) + 1, 2 * places]).argsort(stable=True))


def _declare_insert(name: str, *last: str) -> None:
    def inputs(attrs: Attrs) -> list[str]:
        return ["arr", *["values"] * (attrs.val is None), *last]

    np_op(name, shape=_lengthened, dtype=type_of(0), inputs=inputs)(_insert)


_declare_insert("_npi_insert_scalar")
_declare_insert("_npi_insert_slice")
_declare_insert("_npi_insert_tensor", "obj")


def _read_widths(value: Any) -> tuple[tuple[int, int], ...]:
    numbers = (
        [int(each) for each in re.findall(r"-?\d+", value)] if isinstance(value, str) else np.ravel(value).tolist()
    )
    if len(numbers) % 2 or min(numbers, default=0) < 0:
        raise ValueError
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


Widths = Annotated[Any, Parser("pairs of widths that are not negative", _read_widths)]


def _per_axis(widths: Any, rank: int) -> Any:
    return widths * rank if len(widths) == 1 else widths


def _padded(attrs: Attrs, data: Shape) -> Shape:
    widths = _per_axis(attrs.pad_width, len(data))
    require(len(widths) == len(data), f"pad_width needs one pair, or one for each axis of {show(data)}, got {widths}.")
    for size, pair in zip(data, widths, strict=True):
        require(size or attrs.mode == "constant" or not any(pair), "an empty axis can be padded only with a constant.")
    return tuple(total([size, *pair]) for size, pair in zip(data, widths, strict=True))


def _continued(size: int, before: int, after: int, mode: str) -> Tensor:
    """The positions on an axis that is continued beyond both its ends."""
    positions = torch.arange(-before, size + after)
    if mode == "edge":
        return positions.clamp(0, size - 1)
    if mode == "wrap":
        return positions % size
    period = 2 * size if mode == "symmetric" else max(2 * size - 2, 1)
    return torch.minimum(positions % period, (-positions - int(mode == "symmetric")) % period)


@np_op("_npi_pad", shape=result_shape(_padded), may_alias=True)
def pad(
    data: Tensor,
    *,
    pad_width: Widths,
    mode: Literal["constant", "edge", "reflect", "symmetric", "wrap", "maximum", "minimum", "mean"] = "constant",
    constant_value: Scalar = 0.0,
    reflect_type: Literal["even"] = "even",
) -> Tensor:
    for axis, (before, after) in enumerate(_per_axis(pad_width, data.dim())):
        if not (before or after):
            continue
        if mode in ("edge", "reflect", "symmetric", "wrap"):
            data = _gathered(data, axis, _continued(data.shape[axis], before, after, mode))
            continue
        if mode == "constant":
            border = data.new_full((), dtypes.fill_value(constant_value, data.dtype))
        elif mode == "mean":
            border = division.average(data if data.dtype is torch.float64 else data.float(), (axis,), True)
            border = border if data.is_floating_point() else border.round()
        else:
            border = data.amax(axis, True) if mode == "maximum" else data.amin(axis, True)
        first, last = (border.to(data.dtype).expand(spliced(data.shape, axis, width)) for width in (before, after))
        data = torch.cat([first, data, last], axis)
    return data
