"""The int8 operators between the layers: activation, pooling, flattening, joining, sums and products."""

from __future__ import annotations

import functools
from typing import Literal

import torch
from torch import Tensor

from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels.int8.codes import max_pooling
from mxnet._core.ops.nn.convolution import LayoutName
from mxnet._core.ops.nn.pooling import pooling
from mxnet._core.ops.nn.windows import fit_to_kernel, is_channels_last
from mxnet._core.ops.quantized.arithmetic import (
    LEVELS,
    bound_of,
    product_levels,
    rounded,
    scale_of,
    step_of,
    to_codes,
    to_floats,
    to_range,
)
from mxnet._core.ops.quantized.conversion import Quantized
from mxnet._core.ops.quantized.ranges import (
    CALIBRATION_DOC,
    DATA_RANGE_DOC,
    WITH_RANGE,
    check_calibration,
    elementwise_shape,
    product_type,
    quantized_op,
    range_shapes,
    range_types,
    require_codes,
    shape_like,
)
from mxnet._core.ops.tensor.reshaping import flatten
from mxnet._core.registry.attributes import Attrs, DType, Ints
from mxnet._core.registry.operators import require_plausible
from mxnet._core.registry.rules import Shapes, Types, require

_DATA = f"""
data : NDArray or Symbol
    Int8 or uint8 codes.{DATA_RANGE_DOC}"""
_PAIR = f"""
lhs, rhs : NDArray or Symbol
    Int8 or uint8 codes of one shape.
lhs_min, lhs_max, rhs_min, rhs_max : NDArray or Symbol
    Their ranges, each of shape ``(1,)``.{CALIBRATION_DOC}"""


def _same_codes(types: Types, attrs: Attrs) -> None:
    require_codes(types, 0)
    types.unify([0], [0])
    range_types(types, 1)


def _in_range(codes: Tensor, low: Tensor, high: Tensor) -> Quantized:
    return codes, low.detach().clone(), high.detach().clone()


@quantized_op("_contrib_quantized_act", shape=elementwise_shape, dtype=_same_codes)
@fill_doc(data=_DATA)
def quantized_act(data: Tensor, min_data: Tensor, max_data: Tensor, *, act_type: Literal["relu"]) -> Quantized:
    """The ReLU of codes. Their type and range stay.

    Parameters
    ----------
    {data}
    act_type : {'relu'}
        The function. Others need float32.
    """
    return _in_range(data.clamp(min=0), min_data, max_data)


@quantized_op("_contrib_quantized_flatten", shape=shape_like("Flatten"), dtype=_same_codes, may_alias=True)
@fill_doc(data=_DATA)
def quantized_flatten(data: Tensor, min_data: Tensor, max_data: Tensor) -> Quantized:
    """Codes as a matrix, with one row per item of the first axis. Their range stays.

    Parameters
    ----------
    {data}
    """
    return _in_range(flatten(data), min_data, max_data)


@quantized_op("_contrib_quantized_pooling", shape=shape_like("Pooling"), dtype=_same_codes, complete=fit_to_kernel)
@fill_doc(data=_DATA)
def quantized_pooling(
    data: Tensor,
    min_data: Tensor,
    max_data: Tensor,
    *,
    kernel: Ints = (),
    pool_type: Literal["max", "avg"] = "max",
    global_pool: bool = False,
    cudnn_off: bool = False,
    pooling_convention: Literal["valid", "full", "same"] = "valid",
    stride: Ints = (),
    pad: Ints = (),
    p_value: int | None = None,
    count_include_pad: bool | None = None,
    layout: LayoutName | None = None,
) -> Quantized:
    """``Pooling`` of codes. Their type and range stay, and a mean is rounded, with halves to the even neighbour.

    Parameters
    ----------
    {data}
    kernel, global_pool, pooling_convention, stride, pad, count_include_pad, layout
        As in ``Pooling``.
    pool_type : {'max', 'avg'}
        What to compute from each window. Others need float32.
    cudnn_off, p_value
        Have no effect.
    """
    if pool_type == "max" and not (global_pool or pooling_convention == "same" or is_channels_last(layout)):
        largest = max_pooling(data, kernel, stride or (1, 1), pad or (0, 0), pooling_convention == "full")
        if largest is not None:
            return _in_range(largest, min_data, max_data)
    pooled = pooling(
        data.float(),
        kernel=kernel,
        pool_type=pool_type,
        global_pool=global_pool,
        pooling_convention=pooling_convention,
        stride=stride,
        pad=pad,
        count_include_pad=count_include_pad,
        layout=layout,
    )
    return _in_range(rounded(pooled, data.dtype), min_data, max_data)


def _joint_type(types: list[DType | None]) -> DType | None:
    return torch.int8 if torch.int8 in types else None if None in types else torch.uint8


def _concat_type(types: Types, attrs: Attrs) -> None:
    for index in range(attrs.num_args):
        require_codes(types, index)
    range_types(types, attrs.num_args)
    types.output(0, _joint_type(types.inputs[: attrs.num_args]))


def _concat_inputs(attrs: Attrs) -> list[str]:
    require_plausible(attrs.num_args, "num_args")
    require(attrs.num_args, "num_args must be at least 1.")
    names = [f"arg{index}" for index in range(attrs.num_args)]
    return [*names, *(f"{name}_{end}" for name in names for end in ("min", "max"))]


@quantized_op(
    "_contrib_quantized_concat",
    shape=shape_like("Concat", lambda attrs: attrs.num_args),
    dtype=_concat_type,
    inputs=_concat_inputs,
)
def quantized_concat(*data: Tensor, num_args: int, dim: int = 1) -> Quantized:
    """Codes joined along an axis, and rounded to a range that covers all. They are uint8 if all are, or else int8.

    Parameters
    ----------
    *data : NDArray or Symbol
        The arrays of codes, and then the two ends of each one's range.
    num_args : int
        How many arrays of codes there are.
    dim : int
        The axis to join along.
    """
    parts, lows, highs = data[:num_args], data[num_args::2], data[num_args + 1 :: 2]
    low = functools.reduce(torch.minimum, lows).detach().clamp(max=0)
    high = functools.reduce(torch.maximum, highs).detach().clamp(min=0)
    dtype = torch.int8 if any(each.dtype is torch.int8 for each in parts) else torch.uint8
    scale = scale_of(bound_of(low, high), LEVELS[dtype])
    factors = [
        scale * step_of(bound_of(*ends), LEVELS[each.dtype]) for each, *ends in zip(parts, lows, highs, strict=True)
    ]
    codes = [rounded(each.float() * factor, dtype) for each, factor in zip(parts, factors, strict=True)]
    return torch.cat(codes, dim), low, high


def _pair_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify([0, 1], [0])
    range_shapes(shapes, 2)


def _pair_type(types: Types, attrs: Attrs) -> None:
    for index in 0, 1:
        require_codes(types, index)
    range_types(types, 2)
    if hasattr(attrs, "enable_float_output"):
        types.output(0, product_type(attrs))
    else:
        types.output(0, torch.int32 if attrs.min_calib_range is None else _joint_type(types.inputs[:2]))


@quantized_op("_contrib_quantized_elemwise_add", shape=_pair_shape, dtype=_pair_type, complete=check_calibration)
@fill_doc(pair=_PAIR)
def quantized_elemwise_add(
    lhs: Tensor,
    rhs: Tensor,
    lhs_min: Tensor,
    lhs_max: Tensor,
    rhs_min: Tensor,
    rhs_max: Tensor,
    *,
    min_calib_range: float | None = None,
    max_calib_range: float | None = None,
) -> Quantized:
    """The sum of two arrays of codes, and its range.

    If it is calibrated, it is uint8 if both are, or else int8. Otherwise it is int32, in a range that covers any sum.

    Parameters
    ----------
    {pair}
    """
    left, right = bound_of(lhs_min, lhs_max), bound_of(rhs_min, rhs_max)
    values = to_floats(lhs, left) + to_floats(rhs, right)
    if min_calib_range is None or max_calib_range is None:
        return to_codes(values, left + right, torch.int32), -(left + right), left + right
    return to_range(values, min_calib_range, max_calib_range, lhs.dtype if lhs.dtype is rhs.dtype else torch.int8)


@quantized_op(
    "_contrib_quantized_elemwise_mul",
    shape=_pair_shape,
    dtype=_pair_type,
    complete=check_calibration,
    outputs=lambda attrs: WITH_RANGE[:1] if attrs.enable_float_output else WITH_RANGE,
)
@fill_doc(pair=_PAIR)
def quantized_elemwise_mul(
    lhs: Tensor,
    rhs: Tensor,
    lhs_min: Tensor,
    lhs_max: Tensor,
    rhs_min: Tensor,
    rhs_max: Tensor,
    *,
    min_calib_range: float | None = None,
    max_calib_range: float | None = None,
    enable_float_output: bool = False,
) -> Tensor | Quantized:
    """The product of two arrays of codes, and its range. It is int8 if it is calibrated, and otherwise int32.

    Parameters
    ----------
    {pair}
    enable_float_output : bool
        Give float32 values, and no range.
    """
    step = step_of(bound_of(lhs_min, lhs_max), LEVELS[lhs.dtype]) * step_of(
        bound_of(rhs_min, rhs_max), LEVELS[rhs.dtype]
    )
    codes = lhs.int() * rhs.int()
    if enable_float_output:
        return codes.float() * step
    if min_calib_range is not None and max_calib_range is not None:
        return to_range(codes.float() * step, min_calib_range, max_calib_range, torch.int8)
    bound = step * product_levels(lhs.dtype, rhs.dtype)
    return codes, -bound, bound
