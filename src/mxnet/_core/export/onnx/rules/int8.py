"""Int8 operators in ONNX's usual form: DequantizeLinear, the float32 operator, and QuantizeLinear.

A range that is known gives constant scales, which a runtime needs in order to fuse the three.
"""

from __future__ import annotations

import copy
import functools
import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from mxnet._core.export.onnx.builder import Unsupported
from mxnet._core.export.onnx.context import Context, rule
from mxnet._core.export.onnx.rules.layers import convolution
from mxnet._core.export.onnx.rules.pooling import pooling
from mxnet._core.export.onnx.rules.recurrent import rnn
from mxnet._core.export.onnx.terms import Term, concat
from mxnet._core.ops.quantized.arithmetic import LEVELS, WHOLE_LEVELS, product_levels

_FOLDED: dict[str, Callable[..., Tensor]] = {
    "Abs": torch.abs,
    "Neg": torch.neg,
    "Max": torch.maximum,
    "Min": torch.minimum,
    "Add": torch.add,
    "Mul": torch.mul,
    "Div": torch.div,
}
_LEAST_STEP = torch.finfo(torch.float32).tiny


def _known(term: Term) -> Tensor | None:
    return term.builder.constants.get(term.name)


def _fold(op: str, first: Term, *others: Term | float) -> Term:
    """The operator or, if its operands are constants, its result."""
    terms = [first, *map(first.like, others)]
    values = [_known(each) for each in terms]
    return first.op(op, *terms[1:]) if any(each is None for each in values) else first.like(_FOLDED[op](*values))


def _bound(low: Term, high: Term) -> Term:
    return _fold("Max", _fold("Abs", low), _fold("Abs", high))


def _step(ends: Sequence[Term], dtype: torch.dtype) -> Term:
    return _fold("Div", _bound(*ends), LEVELS[dtype])


def _scalar(step: Term) -> Term:
    return step.squeeze(0) if (value := _known(step)) is None else step.like(value.reshape(()))


def _dequantized(codes: Term, step: Term) -> Term:
    return codes.op("DequantizeLinear", _scalar(step), 0)


def _quantized(c: Context, values: Term, step: Term, dtype: torch.dtype) -> Term:
    # An empty range gives the code 0, and ONNX would divide by zero.
    if (known := _known(step)) is None:
        step = step.where(step > _LEAST_STEP, math.inf)
    elif not known > _LEAST_STEP:
        values, step = values * 0, step.like([1])
    return values.op("QuantizeLinear", _scalar(step), c.constant(0, dtype))


def _floats(codes: Term, ends: Sequence[Term]) -> Term:
    return _dequantized(codes, _step(ends, codes.dtype))


def _calibration(c: Context) -> list[Term] | None:
    ends = c.attrs.min_calib_range, c.attrs.max_calib_range
    return None if ends[0] is None else [c.constant([end], torch.float32) for end in ends]


def _extremes(values: Term) -> list[Term]:
    return [values.reshape(-1).reduce(op, 0) for op in ("ReduceMin", "ReduceMax")]


def _in_range(c: Context, values: Term, ends: Sequence[Term]) -> list[Term]:
    return [_quantized(c, values, _step(ends, c.result_type), c.result_type), *ends]


def _with_operands(c: Context, operands: Sequence[Term]) -> Context:
    """For the rule of the float32 operator."""
    plain = copy.copy(c)
    plain.inputs = list(operands)
    return plain


@rule("_contrib_quantize_v2")
def quantize(c: Context) -> list[Term] | None:
    if not c.data.dtype.is_floating_point:
        return None
    ends = _calibration(c) or _extremes(c.data)
    if c.result_type is torch.int8:
        ends = [_fold("Neg", bound := _bound(*ends)), bound]
    return _in_range(c, c.data, ends)


@rule("_contrib_dequantize")
def dequantize(c: Context) -> Term:
    return _floats(c.data, c.inputs[1:])


@rule("_contrib_requantize")
def requantize(c: Context) -> list[Term]:
    values = _floats(c.data, c.inputs[1:])
    bound = _bound(*(_calibration(c) or _extremes(values)))
    codes = _quantized(c, values, _fold("Div", bound, WHOLE_LEVELS[c.result_type]), c.result_type)
    return [codes, _fold("Neg", bound) if c.result_type is torch.int8 else bound.like([0]), bound]


def _weight(c: Context, codes: Term, steps: Term) -> Term:
    """The float32 values of int8 codes, with a step for each output channel."""
    # ONNX Runtime's product of uint8 and int8 saturates in 16 bits on AVX2, and that of two uint8 does not. It computes
    # this shift once, when it opens the file.
    unsigned = (codes.cast(torch.int32) + 128).cast(torch.uint8)
    return unsigned.op("DequantizeLinear", steps, [128] * c.shape(1)[0], axis=0)


def _layer(c: Context, data: Term, step: Term, weight: Term, *bias: Term) -> Term:
    """The layer of the node's kind, on the codes ``data``."""
    if hasattr(c.attrs, "kernel"):
        return convolution(_with_operands(c, [_dequantized(data, step), weight, *bias]))
    if c.rank == 2:
        return _dequantized(data, step).op("Gemm", weight, *bias, transB=1)
    rows = _dequantized(data.op("Flatten", axis=1 if c.attrs.flatten else c.rank - 1), step)
    result = rows.op("Gemm", weight, *bias, transB=1)
    return result if c.attrs.flatten else c.as_result(result, [*c.sizes()[:-1], c.attrs.num_hidden])


def _by_channel(c: Context, bias: Term) -> Term:
    is_last = not hasattr(c.attrs, "kernel") or (getattr(c.attrs, "layout", None) or "").endswith("C")
    return bias.reshape(-1, *[1] * (0 if is_last else c.rank - 2))


@rule("_scaled_convolution", "_scaled_dense")
def scaled_layer(c: Context) -> list[Term]:
    data, codes, steps, bias, *ends = c.inputs
    step, weight = _step(ends, data.dtype), _weight(c, codes, steps)
    multiplier = _fold("Mul", steps, step)
    count, largest = _fold("Div", bias, multiplier), multiplier.reduce("ReduceMax", 0)
    if (known := _known(count)) is not None and bool((known.abs() < 2**24).all()):
        whole = c.constant(known.round().int(), torch.int32, "bias")
        return [_layer(c, data, step, weight, whole.op("DequantizeLinear", multiplier, axis=0)), largest]
    # Inside the layer, a runtime would round this bias to int32, where it may overflow.
    bias = (count.op("Round") * multiplier).where(count.op("Abs") < 2**24, bias)
    return [_layer(c, data, step, weight) + _by_channel(c, bias), largest]


def _int32_step(values: Term, step: Term) -> Term:
    return step.op("Max", _bound(*_extremes(values)) * 2.0**-30)


def _int32(values: Term, step: Term, levels: float) -> list[Term]:
    codes = (values / step.op("Max", _LEAST_STEP)).op("Round").cast(torch.int32)
    return [codes, step * -levels, step * levels]


@rule("_int32_codes")
def int32_codes(c: Context) -> list[Term]:
    return _int32(c.data, _int32_step(*c.inputs), c.attrs.levels)


@rule("_contrib_quantized_conv", "_contrib_quantized_fully_connected")
def exact_layer(c: Context) -> list[Term]:
    data, codes = c.inputs[:2]
    ends = c.inputs[2 if c.attrs.no_bias else 3 :]
    data_step, weight_step = _step(ends[:2], data.dtype), _step(ends[2:4], torch.int8)
    weight = _weight(c, codes, _fold("Mul", weight_step, weight_step.like([1] * c.shape(1)[0])))
    values, step = _layer(c, data, data_step, weight), _fold("Mul", data_step, weight_step)
    if not c.attrs.no_bias:
        bias = _floats(c.inputs[2], ends[4:])
        count = bias * (1 / step)
        whole = count.op("Abs").op("Floor") * count.op("Sign") * step
        values += _by_channel(c, whole.where(count.op("Abs") < 2**24, bias))
    return _int32(values, _int32_step(values, step), product_levels(data.dtype, torch.int8))


@rule("_contrib_quantized_rnn")
def lstm(c: Context) -> list[Term]:
    codes, *others, scale, shift = c.inputs
    return rnn(_with_operands(c, [(codes.cast(torch.float32) - shift) / scale, *others]))


@rule("_sg_mkldnn_conv", "_sg_mkldnn_fully_connected")
def fused_layer(c: Context) -> None:
    """Elsewhere these nodes have been taken apart before."""
    raise Unsupported("it is a fused layer inside a loop or a branch")


@rule("_contrib_quantized_act")
def relu(c: Context) -> list[Term]:
    return [c.data.op("Clip", 0) if c.data.dtype is torch.int8 else c.data, *c.inputs[1:]]


@rule("_contrib_quantized_flatten")
def flatten(c: Context) -> list[Term]:
    return [c.data.op("Flatten", axis=1), *c.inputs[1:]]


@rule("_contrib_quantized_pooling")
def pool(c: Context) -> list[Term]:
    # Many means of codes are halves, which only a step of 1 keeps exact.
    step = _step(c.inputs[1:], c.data.dtype) if c.attrs.pool_type == "max" else c.constant([1], torch.float32)
    pooled = pooling(_with_operands(c, [_dequantized(c.data, step)]))
    return [_quantized(c, pooled, step, c.result_type), *c.inputs[1:]]


@rule("_contrib_quantized_concat")
def join(c: Context) -> list[Term]:
    count = c.attrs.num_args
    parts, lows, highs = c.inputs[:count], c.inputs[count::2], c.inputs[count + 1 :: 2]
    zero = c.constant([0], torch.float32)
    ends = [functools.reduce(functools.partial(_fold, op), each, zero) for op, each in (("Min", lows), ("Max", highs))]
    floats = [_floats(codes, own) for codes, *own in zip(parts, lows, highs, strict=True)]
    return _in_range(c, concat(floats, c.attrs.dim), ends)


@rule("_contrib_quantized_elemwise_add")
def add(c: Context) -> list[Term]:
    left, right = c.inputs[2:4], c.inputs[4:]
    values = _floats(c.data, left) + _floats(c.inputs[1], right)
    if ends := _calibration(c):
        return _in_range(c, values, ends)
    bound = _fold("Add", _bound(*left), _bound(*right))
    codes = (values * (LEVELS[torch.int32] / bound).where(bound > 0, 0)).op("Round").op("Clip", -(2**31), 2**31 - 128)
    return [codes.cast(torch.int32), _fold("Neg", bound), bound]


@rule("_contrib_quantized_batch_norm")
def batch_norm(c: Context) -> list[Term]:
    data, gamma, beta, mean, variance, *ends = c.inputs
    factor = (1 if c.attrs.fix_gamma else gamma) / (variance + c.attrs.eps).op("Sqrt")
    shape = (-1, *[1] * (c.rank - 1 - c.attrs.axis % c.rank))
    values = (_floats(data, ends) - mean.reshape(*shape)) * factor.reshape(*shape) + beta.reshape(*shape)
    return _in_range(c, values, _calibration(c) or ends)
