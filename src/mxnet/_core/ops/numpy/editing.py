"""NumPy's operators that lengthen or shorten axes: ``delete``, ``insert`` and ``pad``.

NumPy works out, on a vector of positions, where each element goes. The data is then gathered on its own device.
"""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal

import numpy as np
import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.ops.numpy.declaring import np_op, result_shape
from mxnet._core.ops.tensor.gathering import checked_positions
from mxnet._core.registry.attributes import Attrs, Parser, Scalar
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, axis_index, require, show, type_of
from mxnet._core.registry.sizes import product, spliced, total


def _gathered(data: Tensor, axis: int, positions: np.ndarray) -> Tensor:
    return data.index_select(axis, torch.from_numpy(np.ascontiguousarray(positions)).to(data.device))


def _along(data: Shape, axis: int | None) -> tuple[Shape, int]:
    """No axis means the only one of the flattened data."""
    return ((product(data),), 0) if axis is None else (data, axis_index(axis, len(data)))


def _key(obj: Tensor | None, start: int | None, stop: int | None, step: int | None, int_ind: int | None) -> Any:
    if obj is not None:
        return obj.cpu().numpy() if obj.dtype is torch.bool else obj.detach().long().cpu().numpy()
    return slice(start, stop, step) if int_ind is None else int_ind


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
    return _gathered(arr.reshape(shape), axis, np.delete(np.arange(shape[axis]), _key(obj, start, stop, step, int_ind)))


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
    key = _key(obj, start, stop, step, int_ind)
    places = np.arange(*key.indices(size)) if isinstance(key, slice) else np.asarray(key)
    count = places.size
    if count == 1:  # one place takes any number of items
        values = values.reshape(*[1] * (len(shape) - values.dim()), *values.shape)
        values = values.movedim(0, axis) if places.ndim == 0 else values
        count = values.shape[axis]
    checked_positions(torch.from_numpy(np.where(places == size, places - 1, places)), max(size, 1), axis)
    both = torch.cat([arr.reshape(shape), values.expand(spliced(shape, axis, count))], axis)
    return _gathered(both, axis, np.insert(np.arange(size), places.ravel(), np.arange(size, size + count)))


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
            data = _gathered(data, axis, np.pad(np.arange(data.shape[axis]), (before, after), mode))
            continue
        if mode == "constant":
            border = data.new_full((), dtypes.fill_value(constant_value, data.dtype))
        elif mode == "mean":
            border = data.mean(axis, True) if data.is_floating_point() else data.float().mean(axis, True).round()
        else:
            border = data.amax(axis, True) if mode == "maximum" else data.amin(axis, True)
        first, last = (border.to(data.dtype).expand(spliced(data.shape, axis, width)) for width in (before, after))
        data = torch.cat([first, data, last], axis)
    return data
