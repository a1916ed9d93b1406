"""From float32 to codes, from one kind of code to another, and back."""

from __future__ import annotations

from typing import Any, Literal

import torch
from torch import Tensor

from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels.int8 import codes as native_codes
from mxnet._core.ops.quantized.arithmetic import (
    LEVELS,
    WHOLE_LEVELS,
    bound_of,
    extremes,
    number,
    rounded,
    scale_of,
    step_of,
    to_codes,
    to_floats,
)
from mxnet._core.ops.quantized.ranges import (
    CALIBRATION_DOC,
    EIGHT_BITS,
    check_calibration,
    elementwise_shape,
    quantized_op,
    range_types,
    require_codes,
)
from mxnet._core.registry.attributes import Attrs, DType
from mxnet._core.registry.operators import numbered
from mxnet._core.registry.rules import Types

CodeType = Literal["auto", "int8", "uint8"]
Quantized = tuple[Tensor, Tensor, Tensor]  # codes, and the ends of their range

_CONVERTS: dict[str, Any] = {"shape": elementwise_shape, "outputs": numbered(3)}
_OUT_TYPE = """
out_type : {'auto', 'int8', 'uint8'}
    The type of the codes. ``auto`` is uint8 if ``min_calib_range`` is given and not negative, and otherwise int8.
"""


def code_type(out_type: str, min_calib_range: float | None) -> DType:
    is_unsigned = out_type == "uint8" or (out_type == "auto" and min_calib_range is not None and min_calib_range >= 0)
    return torch.uint8 if is_unsigned else torch.int8


def stated_range(low: Tensor, high: Tensor, dtype: DType) -> tuple[Tensor, Tensor]:
    """The range that ``quantize`` and ``quantize_v2`` report."""
    if dtype is torch.uint8:
        return low.detach().clone(), high.detach().clone()
    bound = bound_of(low, high)
    return -bound, bound


def _quantize_v2_type(types: Types, attrs: Attrs) -> None:
    range_types(types, 1)
    if types.inputs[0] in EIGHT_BITS:
        types.output(0, types.inputs[0])
    else:
        types.input(0, torch.float32)
        types.output(0, code_type(attrs.out_type, attrs.min_calib_range))


@quantized_op("_contrib_quantize_v2", dtype=_quantize_v2_type, complete=check_calibration, **_CONVERTS)
@fill_doc(out_type=_OUT_TYPE, calibration=CALIBRATION_DOC)
def quantize_v2(
    data: Tensor,
    *,
    out_type: CodeType = "int8",
    min_calib_range: float | None = None,
    max_calib_range: float | None = None,
) -> Quantized:
    """Rounds float32 values to 8-bit codes, and gives those and the two ends of their range.

    The code is ``round(x * levels / bound)``, where ``bound`` is the larger magnitude of the range's ends, and
    ``levels`` is 127.5 for int8 and 255.5 for uint8. Halves go to the even neighbour, and NaN to 0. Without a
    calibrated range, it is that of the data.

    Parameters
    ----------
    data : NDArray or Symbol
        Float32 values. Int8 and uint8 data is taken for codes already, and passes as it is.
    {out_type}
    {calibration}

    Examples
    --------
    >>> codes, low, high = mx.nd.contrib.quantize_v2(mx.nd.array([-0.4, 0, 1]))
    >>> codes.asnumpy().tolist(), low.asnumpy().tolist(), high.asnumpy().tolist()
    ([-51, 0, 127], [-1.0], [1.0])
    """
    is_float = data.is_floating_point()
    if min_calib_range is not None and max_calib_range is not None:
        low, high = number(min_calib_range, data), number(max_calib_range, data)
    elif is_float:
        low, high = extremes(data)
    else:
        low, high = number(0 if data.dtype is torch.uint8 else -127.5, data), number(LEVELS[data.dtype], data)
    if not is_float:
        return data.clone(), low, high
    dtype = code_type(out_type, min_calib_range)
    bound, stated = bound_of(low, high), stated_range(low, high, dtype)
    if native_codes.is_native(data):
        return native_codes.quantize(data, float(scale_of(bound, LEVELS[dtype])), dtype), *stated
    return to_codes(data, bound, dtype), *stated


def _quantize_type(types: Types, attrs: Attrs) -> None:
    range_types(types, 0)
    types.output(0, code_type(attrs.out_type, None))


@quantized_op("_contrib_quantize", dtype=_quantize_type, **_CONVERTS)
def quantize(
    data: Tensor, min_range: Tensor, max_range: Tensor, *, out_type: Literal["int8", "uint8"] = "uint8"
) -> Quantized:
    """The older form of ``quantize_v2``: the range is an input, and its bound stands for the code 127, or 255.

    Parameters
    ----------
    data : NDArray or Symbol
        Float32 values.
    min_range, max_range : NDArray or Symbol
        The range to cover, each of shape ``(1,)``. Values beyond it saturate.
    out_type : {'int8', 'uint8'}
        The type of the codes.
    """
    dtype = code_type(out_type, None)
    codes = rounded(data * scale_of(bound_of(min_range, max_range), WHOLE_LEVELS[dtype]), dtype)
    return codes, *stated_range(min_range, max_range, dtype)


def _dequantize_type(types: Types, attrs: Attrs) -> None:
    require_codes(types, 0, tuple(LEVELS))
    range_types(types, 1)
    types.output(0, torch.float32)


@quantized_op("_contrib_dequantize", shape=elementwise_shape, dtype=_dequantize_type, outputs=("output",))
def dequantize(
    data: Tensor, min_range: Tensor, max_range: Tensor, *, out_type: Literal["float32"] = "float32"
) -> Tensor:
    """The values that codes stand for: ``code * bound / levels``, as in ``quantize_v2``.

    Parameters
    ----------
    data : NDArray or Symbol
        Int8, uint8 or int32 codes. For int32, ``levels`` is ``2**31``.
    min_range, max_range : NDArray or Symbol
        Their range, each of shape ``(1,)``.
    out_type : {'float32'}
        The type of the result.

    Examples
    --------
    >>> codes = mx.nd.array([-3, 10], dtype="int8")
    >>> mx.nd.contrib.dequantize(codes, mx.nd.array([-255]), mx.nd.array([255])).asnumpy().tolist()
    [-6.0, 20.0]
    """
    return to_floats(data, bound_of(min_range, max_range))


def _requantize_type(types: Types, attrs: Attrs) -> None:
    types.input(0, torch.int32)
    range_types(types, 1)
    types.output(0, code_type(attrs.out_type, attrs.min_calib_range))


@quantized_op("_contrib_requantize", dtype=_requantize_type, complete=check_calibration, **_CONVERTS)
@fill_doc(out_type=_OUT_TYPE, calibration=CALIBRATION_DOC)
def requantize(
    data: Tensor,
    min_range: Tensor,
    max_range: Tensor,
    *,
    out_type: CodeType = "int8",
    min_calib_range: float | None = None,
    max_calib_range: float | None = None,
) -> Quantized:
    """Narrows int32 codes to 8 bits, and gives those and their range. Its bound stands for the code 127, or 255.

    Without a calibrated range, it is that of the values.

    Parameters
    ----------
    data : NDArray or Symbol
        Int32 codes, such as the result of ``quantized_conv``.
    min_range, max_range : NDArray or Symbol
        Their range, each of shape ``(1,)``.
    {out_type}
    {calibration}
    """
    values = data.float() * step_of(bound_of(min_range, max_range), WHOLE_LEVELS[torch.int32])
    if min_calib_range is not None and max_calib_range is not None:
        bound = number(max(abs(min_calib_range), abs(max_calib_range)), data)
    else:
        bound = bound_of(*extremes(values))
    dtype = code_type(out_type, min_calib_range)
    codes = rounded(values * scale_of(bound, WHOLE_LEVELS[dtype]), dtype)
    return codes, torch.zeros_like(bound) if dtype is torch.uint8 else -bound, bound


def _asymmetric_type(types: Types, attrs: Attrs) -> None:
    range_types(types, 0)
    types.output(0, torch.uint8)


@quantized_op(
    "_contrib_quantize_asym",
    shape=elementwise_shape,
    dtype=_asymmetric_type,
    outputs=("output", "scale", "shift"),
    complete=check_calibration,
)
@fill_doc(calibration=CALIBRATION_DOC)
def quantize_asym(
    data: Tensor, *, min_calib_range: float | None = None, max_calib_range: float | None = None
) -> Quantized:
    """The uint8 codes ``round(x * scale + shift)``, then ``scale`` and ``shift``. The range spans the codes 0 to 255.

    It makes the input of ``quantized_rnn``. Without a calibrated range, it is that of the data.

    Parameters
    ----------
    data : NDArray or Symbol
        Float32 values.
    {calibration}
    """
    if min_calib_range is not None and max_calib_range is not None:
        low, high = number(min_calib_range, data), number(max_calib_range, data)
    else:
        low, high = extremes(data)
    scale = scale_of(high - low, WHOLE_LEVELS[torch.uint8])
    scale = torch.where(scale == 0, 1.0, scale)  # so that the shift alone can hold a constant
    shift = WHOLE_LEVELS[torch.uint8] - high * scale
    shift = torch.where(low == high, -low, shift)
    return rounded(data * scale + shift, torch.uint8), scale, shift
