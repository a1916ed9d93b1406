"""The two products of self-attention as MXNet's oneDNN back end writes them, in int8 and in float32."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from mxnet._core.ops.control_flow import Subgraphs
from mxnet._core.ops.nn.attention import self_attention_scores, self_attention_values
from mxnet._core.ops.quantized.arithmetic import (
    LEVELS,
    bound_of,
    product_levels,
    products,
    step_of,
    to_int32,
    to_range,
)
from mxnet._core.ops.quantized.ranges import (
    WITH_RANGE,
    check_calibration,
    product_type,
    quantized_op,
    range_types,
    require_codes,
    shape_like,
)
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.rules import Types, float_type


def _properties(plain: str, operands: Sequence[str]) -> dict[str, Any]:
    ends = ["min_qkv", "max_qkv", "min_attention", "max_attention"][: 2 * len(operands)]

    def dtype(types: Types, attrs: Attrs) -> None:
        if not attrs.quantized:
            float_type(types, attrs)
            return
        for index in range(len(operands)):
            require_codes(types, index)
        range_types(types, len(operands))
        types.output(0, product_type(attrs))

    return {
        "shape": shape_like(plain, lambda attrs: len(operands)),
        "dtype": dtype,
        "complete": check_calibration,
        "inputs": lambda attrs: [*operands, *ends] if attrs.quantized else operands,
        "outputs": lambda attrs: WITH_RANGE if attrs.quantized and not attrs.enable_float_output else WITH_RANGE[:1],
    }


def _by_head(codes: Tensor, heads: int) -> Sequence[Tensor]:
    """The queries, keys and values, each of shape (batch * heads, steps, width)."""
    steps, batch, features = codes.shape
    return codes.reshape(steps, batch * heads, 3, features // (3 * heads)).transpose(0, 1).unbind(2)


def _result(
    values: Tensor, step: Tensor, levels: float, as_floats: bool, low: float | None, high: float | None
) -> Sequence[Tensor]:
    if as_floats:
        return [values]
    return to_int32(values, step, levels) if low is None or high is None else to_range(values, low, high, torch.int8)


@quantized_op("_sg_mkldnn_selfatt_qk", **_properties("_contrib_interleaved_matmul_selfatt_qk", ["queries_keys_values"]))
def fused_attention_scores(
    queries_keys_values: Tensor,
    *ends: Tensor,
    heads: int,
    quantized: bool = False,
    enable_float_output: bool = False,
    min_calib_range: float | None = None,
    max_calib_range: float | None = None,
    subgraphs: Subgraphs = (),
) -> Sequence[Tensor]:
    """``interleaved_matmul_selfatt_qk``. If ``quantized``, it takes codes and then their range."""
    if not quantized:
        return [self_attention_scores(queries_keys_values, heads=heads)]
    queries, keys, _ = _by_head(queries_keys_values, heads)
    step, levels = step_of(bound_of(*ends), LEVELS[keys.dtype]).square(), product_levels(keys.dtype, keys.dtype)
    values = products(queries, keys).float() * (step * (1 / math.sqrt(keys.shape[2] or 1)))
    return _result(values, step, levels, enable_float_output, min_calib_range, max_calib_range)


@quantized_op(
    "_sg_mkldnn_selfatt_valatt",
    **_properties("_contrib_interleaved_matmul_selfatt_valatt", ["queries_keys_values", "attention"]),
)
def fused_attention_values(
    queries_keys_values: Tensor,
    attention: Tensor,
    *ends: Tensor,
    heads: int,
    quantized: bool = False,
    enable_float_output: bool = False,
    min_calib_range: float | None = None,
    max_calib_range: float | None = None,
    subgraphs: Subgraphs = (),
) -> Sequence[Tensor]:
    """``interleaved_matmul_selfatt_valatt``. If ``quantized``, it takes both as codes and then their ranges."""
    if not quantized:
        return [self_attention_values(queries_keys_values, attention, heads=heads)]
    steps, batch, features = queries_keys_values.shape
    left, right = queries_keys_values.dtype, attention.dtype
    step = step_of(bound_of(*ends[:2]), LEVELS[left]) * step_of(bound_of(*ends[2:]), LEVELS[right])
    sums = products(attention, _by_head(queries_keys_values, heads)[2].mT)
    values = sums.transpose(0, 1).reshape(steps, batch, features // 3).float() * step
    return _result(values, step, product_levels(left, right), enable_float_output, min_calib_range, max_calib_range)
