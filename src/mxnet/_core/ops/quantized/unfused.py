"""The parts that the exporters take a fused int8 layer apart into, beside public operators. They give its bits."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from mxnet._core.ops.quantized.arithmetic import (
    LEVELS,
    bound_of,
    convolution_sums,
    dense_sums,
    step_of,
    to_int32,
    whole_multiples,
)
from mxnet._core.ops.quantized.ranges import elementwise_shape, quantized_op, range_types
from mxnet._core.registry.attributes import Attrs, Double, Ints
from mxnet._core.registry.operators import OPERATORS
from mxnet._core.registry.rules import Shapes, Types


def _layer(plain: str) -> dict[str, Any]:
    def shape(shapes: Shapes, attrs: Attrs) -> None:
        own = Shapes(shapes.names[:2], shapes.inputs[:2], shapes.outputs[:1])
        OPERATORS[plain].shape(own, Attrs(**vars(attrs), no_bias=True, layout=None))
        shapes.output(0, own.outputs[0])
        shapes.output(1, (1,))

    def dtype(types: Types, attrs: Attrs) -> None:
        range_types(types, 2)
        types.output(0, torch.float32)

    return {"shape": shape, "dtype": dtype, "outputs": ("output", "step"), "internal": True}


def _scaled(sums: Tensor, data_step: Tensor, weight_step: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    multiplier = weight_step * data_step
    return sums.float() * multiplier + whole_multiples(bias, multiplier), multiplier.amax(0, keepdim=True)


@quantized_op("_scaled_convolution", **_layer("Convolution"))
def scaled_convolution(
    data: Tensor,
    weight: Tensor,
    weight_step: Tensor,
    bias: Tensor,
    min_data: Tensor,
    max_data: Tensor,
    *,
    kernel: Ints,
    stride: Ints = (),
    dilate: Ints = (),
    pad: Ints = (),
    num_filter: int,
    num_group: int = 1,
) -> tuple[Tensor, Tensor]:
    """The float32 result of a convolution of codes, and the largest step of its sums."""
    sums = convolution_sums(data, weight, stride, pad, dilate, num_group).movedim(1, -1)
    values, step = _scaled(sums, step_of(bound_of(min_data, max_data), LEVELS[data.dtype]), weight_step, bias)
    return values.movedim(-1, 1), step


@quantized_op("_scaled_dense", **_layer("FullyConnected"))
def scaled_dense(
    data: Tensor,
    weight: Tensor,
    weight_step: Tensor,
    bias: Tensor,
    min_data: Tensor,
    max_data: Tensor,
    *,
    num_hidden: int,
    flatten: bool = True,
) -> tuple[Tensor, Tensor]:
    """The float32 result of a dense layer on codes, and the largest step of its sums."""
    data_step = step_of(bound_of(min_data, max_data), LEVELS[data.dtype])
    return _scaled(dense_sums(data, weight, flatten), data_step, weight_step, bias)


def _int32_type(types: Types, attrs: Attrs) -> None:
    range_types(types, 0)
    types.output(0, torch.int32)


@quantized_op("_int32_codes", shape=elementwise_shape, dtype=_int32_type, internal=True)
def int32_codes(values: Tensor, step: Tensor, *, levels: Double) -> tuple[Tensor, Tensor, Tensor]:
    """The codes and the range of a result that is not calibrated."""
    return to_int32(values, step, levels)
