"""What the int8 operators share: the rules for their ranges, and the passages of their docstrings."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch

from mxnet._core import dtypes
from mxnet._core.errors import MXNetError
from mxnet._core.registry.attributes import Attrs, DType
from mxnet._core.registry.operators import OPERATORS, Function, op
from mxnet._core.registry.rules import ShapeRule, Shapes, Types, require

EIGHT_BITS = (torch.int8, torch.uint8)
WITH_RANGE = ("output", "min_output", "max_output")

CALIBRATION_DOC = """
min_calib_range, max_calib_range : float
    The range of the result, as calibration found it. Values beyond it saturate. Give both or neither.
"""
DATA_RANGE_DOC = """
min_data, max_data : NDArray or Symbol
    The range of ``data``, each of shape ``(1,)``.
"""


def quantized_op(name: str, **properties: Any) -> Callable[[Function], Function]:
    """``op`` for an operator on codes. By default it gives codes and their range. Its gradients are zero."""
    return op(name, **{"outputs": WITH_RANGE, "integer_gradients": False, **properties})


def check_calibration(attrs: Attrs) -> None:
    low, high = attrs.min_calib_range, attrs.max_calib_range
    got = f"got {low} and {high}"
    require((low is None) == (high is None), f"min_calib_range and max_calib_range go together, {got}.")
    require(
        low is None or (math.isfinite(low) and math.isfinite(high) and low <= high),
        f"min_calib_range and max_calib_range must be finite and in order, {got}. Calibrate on finite data.",
    )


def range_shapes(shapes: Shapes, first: int) -> None:
    """The inputs from ``first`` on, and all outputs but the first, are ends of ranges."""
    for index in range(first, len(shapes.inputs)):
        shapes.input(index, (1,))
    for index in range(1, len(shapes.outputs)):
        shapes.output(index, (1,))


def range_types(types: Types, first: int) -> None:
    for index in range(first, len(types.inputs)):
        types.input(index, torch.float32)
    for index in range(1, len(types.outputs)):
        types.output(index, torch.float32)


def elementwise_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify([0], [0])
    range_shapes(shapes, 1)


def shape_like(name: str, count: Callable[[Attrs], int] = lambda attrs: 1) -> ShapeRule:
    """The rule of the float operator ``name`` for the first ``count`` inputs. The others are ends of ranges."""

    def rule(shapes: Shapes, attrs: Attrs) -> None:
        first = count(attrs)
        plain = Shapes(shapes.names[:first], shapes.inputs[:first], shapes.outputs[:1])
        OPERATORS[name].shape(plain, attrs)
        shapes.inputs[:first], shapes.outputs[:1] = plain.inputs, plain.outputs
        range_shapes(shapes, first)

    return rule


def product_type(attrs: Attrs) -> DType:
    """The type of the result of an operator that multiplies codes."""
    return torch.float32 if attrs.enable_float_output else torch.int32 if attrs.min_calib_range is None else torch.int8


def require_codes(types: Types, index: int, allowed: Sequence[DType] = EIGHT_BITS) -> None:
    if (found := types.inputs[index]) is not None and found not in allowed:
        wanted = " or ".join(dtypes.NAMES[each] for each in allowed)
        raise MXNetError(
            f"{types.names[index]} must be {wanted}, got {dtypes.NAMES[found]}. Convert it with contrib.quantize_v2."
        )
