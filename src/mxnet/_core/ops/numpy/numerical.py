"""NumPy's rounding, clipping, differences and polynomials."""

from __future__ import annotations

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.kernels.clamping import clamp
from mxnet._core.ops.numpy.declaring import as_type, floating, in_one_type, np_op, promoted, promoted_type, result_type
from mxnet._core.registry.attributes import Attrs, Double, Scalar
from mxnet._core.registry.rules import Shape, axis_index, forward, require, same_shape, show
from mxnet._core.registry.sizes import spliced


@np_op("_npi_around", shape=same_shape)
def around(x: Tensor, *, decimals: int = 0) -> Tensor:
    if not x.is_floating_point():
        return x.clone() if decimals >= 0 else _rounded_integers(x.long(), -decimals).to(x.dtype)
    if not decimals:
        return x.round()
    wide = as_type(x, promoted(x.dtype, torch.float32))
    rounded = wide.round(decimals=decimals)
    # Where the scaling overflows, either all of the number's digits are kept or none is.
    return as_type(
        rounded.where(rounded.isfinite(), wide if decimals > 0 else wide.where(~wide.isfinite(), 0)), x.dtype
    )


def _rounded_integers(x: Tensor, digits: int) -> Tensor:
    if digits > 18:
        return torch.zeros_like(x)
    step = 10**digits
    steps = x.div(step, rounding_mode="floor")
    return (steps + (x % step + steps % 2 > step // 2)) * step  # an odd count tips a half upwards


def _type_beside(dtype: torch.dtype, *numbers: float | None) -> torch.dtype:
    """Numbers leave an array's type alone, unless they have a fraction that it cannot hold."""
    given = [number for number in numbers if number is not None]
    if not all(float(number).is_integer() for number in given):
        return floating(dtype)
    return torch.int64 if given and dtype is torch.bool else dtype


def _clip_type(dtype: torch.dtype, a_min: float, a_max: float) -> torch.dtype:
    return _type_beside(dtype, None if a_min == -math.inf else a_min, None if a_max == math.inf else a_max)


@np_op("_npi_clip", shape=same_shape, dtype=result_type(lambda attrs, dtype: _clip_type(dtype, **vars(attrs))))
def clip(data: Tensor, *, a_min: Scalar, a_max: Scalar) -> Tensor:
    dtype = _clip_type(data.dtype, a_min, a_max)
    if dtype is torch.bool:
        return data.clone()
    if not dtype.is_floating_point:
        limits = torch.iinfo(dtype)
        require(a_min <= limits.max and a_max >= limits.min, f"{dtypes.NAMES[dtype]} has no value in these bounds.")
        a_min, a_max = max(a_min, limits.min), min(a_max, limits.max)
    return clamp(as_type(data, dtype), dtypes.fill_value(a_min, dtype), dtypes.fill_value(a_max, dtype))


@np_op("_npi_nan_to_num", shape=same_shape)
def nan_to_num(
    data: Tensor, *, copy: bool = True, nan: Double = 0.0, posinf: Double | None = None, neginf: Double | None = None
) -> Tensor:
    return data.nan_to_num(nan, posinf, neginf)  # without ``copy``, the caller names the data as the output


def _joined_inputs(attrs: Attrs) -> list[str]:
    """The data, and then the arrays that go before and after it."""
    return [f"input{number + 1}" for number in range(1 + attrs.to_begin_arr_given + attrs.to_end_arr_given)]


_joined_type = result_type(
    lambda attrs, *types: _type_beside(promoted(*types), attrs.to_begin_scalar, attrs.to_end_scalar)
)


def _count_numbers(attrs: Attrs) -> int:
    return (attrs.to_begin_scalar is not None) + (attrs.to_end_scalar is not None)


def _in_order(
    inputs: Sequence[Tensor], begins_with_array: bool, first: float | None, last: float | None
) -> tuple[list[Tensor], Tensor, list[Tensor]]:
    """What goes before the data, the data, and what goes after it, in one type."""
    dtype = _type_beside(promoted(*(each.dtype for each in inputs)), first, last)
    data, *arrays = (as_type(each, dtype) for each in inputs)
    before, after = ([] if number is None else [data.new_tensor(number)] for number in (first, last))
    return before + arrays[:begins_with_array], data, arrays[begins_with_array:] + after


def _diff_shape(attrs: Attrs, data: Shape, *ends: Shape) -> Shape:
    require(attrs.n >= 0, f"n must not be negative, got {attrs.n}.")
    if not attrs.n:
        return data
    require(data, "the data must have at least one axis.")
    axis = axis_index(attrs.axis, len(data))
    for end in filter(None, ends):
        require(
            len(end) == len(data) and spliced(end, axis) == spliced(data, axis),
            f"prepend and append must match {show(data)} in all axes but {axis}, got {show(end)}.",
        )
    length = data[axis] + _count_numbers(attrs) + sum(end[axis] if end else 1 for end in ends)
    return spliced(data, axis, max(length - attrs.n, 0))


# MXNet's operator cannot prepend or append. The attributes for that are those of ediff1d.
@np_op("_npi_diff", shape=forward(_diff_shape), dtype=_joined_type, inputs=_joined_inputs, may_alias=True)
def diff(
    *inputs: Tensor,
    n: int = 1,
    axis: int = -1,
    to_begin_arr_given: bool = False,
    to_end_arr_given: bool = False,
    to_begin_scalar: Scalar | None = None,
    to_end_scalar: Scalar | None = None,
) -> Tensor:
    before, data, after = _in_order(inputs, to_begin_arr_given, to_begin_scalar, to_end_scalar)
    if not n:
        return data
    if before or after:
        layer = spliced(tuple(data.shape), axis % data.dim(), 1)
        data = torch.cat([each if each.dim() else each.expand(layer) for each in (*before, data, *after)], axis)
    return data.diff(min(n, data.shape[axis]), axis)


def _ediff1d_shape(attrs: Attrs, data: Shape, *ends: Shape) -> Shape:
    return (max(math.prod(data) - 1, 0) + _count_numbers(attrs) + sum(map(math.prod, ends)),)


@np_op("_npi_ediff1d", shape=forward(_ediff1d_shape), dtype=_joined_type, inputs=_joined_inputs)
def ediff1d(
    *inputs: Tensor,
    to_begin_arr_given: bool = False,
    to_end_arr_given: bool = False,
    to_begin_scalar: Scalar | None = None,
    to_end_scalar: Scalar | None = None,
) -> Tensor:
    before, data, after = _in_order(inputs, to_begin_arr_given, to_begin_scalar, to_end_scalar)
    return torch.cat([each.flatten() for each in (*before, diff(data.flatten()), *after)])


def _polyval_shape(attrs: Attrs, p: Shape, x: Shape) -> Shape:
    require(len(p) == 1, f"p must be a vector of coefficients, got {show(p)}.")
    return x


@np_op("_npi_polyval", shape=forward(_polyval_shape), dtype=promoted_type)
def polyval(p: Tensor, x: Tensor) -> Tensor:
    p, x = in_one_type(p, x)
    result = torch.zeros_like(x)
    for coefficient in p:
        result = result * x + coefficient
    return result
