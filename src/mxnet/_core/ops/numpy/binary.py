"""NumPy's functions of two operands, each for two arrays, an array and a number, and a number and an array."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.kernels import division
from mxnet._core.ops.numpy.declaring import as_type, floating, np_op, promoted, result_type
from mxnet._core.ops.tensor.arithmetic import BINARY as CLASSIC
from mxnet._core.ops.tensor.arithmetic import Formula, as_tensor
from mxnet._core.registry.attributes import Scalar
from mxnet._core.registry.integer_gradients import widest_float
from mxnet._core.registry.rules import broadcast_shape, require, same_shape

ComputeType = Callable[[torch.dtype], torch.dtype]  # from the operands' common type


def _same(dtype: torch.dtype) -> torch.dtype:
    return dtype


def _counted(dtype: torch.dtype) -> torch.dtype:
    return torch.int8 if dtype is torch.bool else dtype


def _signed(dtype: torch.dtype) -> torch.dtype:
    require(dtype is not torch.bool, "booleans cannot be subtracted. Use ^, or convert them with astype().")
    return dtype


def _whole(dtype: torch.dtype) -> torch.dtype:
    require(not dtype.is_floating_point, f"it needs integers, got {dtypes.NAMES[dtype]}. Convert with astype().")
    return dtype


class Binary(NamedTuple):
    formula: Formula
    compute_type: ComputeType = _same
    mirror: str | None = None  # the function that gives the same with the operands swapped, if there is one
    compares: bool = False


def _on_tensors(formula: Formula) -> Formula:
    return lambda left, right: formula(left, as_tensor(right, left))


def _remainder(left: Tensor, right: Any) -> Tensor:
    return (torch.remainder if left.is_floating_point() else CLASSIC["modulo"].formula)(left, right)


BINARY = {
    "add": Binary(torch.add, mirror="add"),
    "subtract": Binary(torch.sub, _signed),
    "multiply": Binary(torch.mul, mirror="multiply"),
    "true_divide": Binary(division.divide, floating),
    "mod": Binary(_remainder, _counted),
    "power": Binary(CLASSIC["power"].formula, _counted),
    "maximum": Binary(CLASSIC["maximum"].formula, mirror="maximum"),
    "minimum": Binary(CLASSIC["minimum"].formula, mirror="minimum"),
    "hypot": Binary(CLASSIC["hypot"].formula, floating, mirror="hypot"),
    "arctan2": Binary(_on_tensors(torch.atan2), floating),
    "copysign": Binary(torch.copysign, floating),
    "ldexp": Binary(_on_tensors(lambda left, right: left * right.exp2()), floating),
    "lcm": Binary(_on_tensors(torch.lcm), lambda dtype: _counted(_whole(dtype)), mirror="lcm"),
    "bitwise_and": Binary(torch.bitwise_and, _whole, mirror="bitwise_and"),
    "bitwise_or": Binary(torch.bitwise_or, _whole, mirror="bitwise_or"),
    "bitwise_xor": Binary(torch.bitwise_xor, _whole, mirror="bitwise_xor"),
    "equal": Binary(torch.eq, mirror="equal", compares=True),
    "not_equal": Binary(torch.ne, mirror="not_equal", compares=True),
    "greater": Binary(torch.gt, mirror="less", compares=True),
    "greater_equal": Binary(torch.ge, mirror="less_equal", compares=True),
    "less": Binary(torch.lt, mirror="greater", compares=True),
    "less_equal": Binary(torch.le, mirror="greater_equal", compares=True),
}


def with_number_on_left(name: str) -> str:
    """The operator that computes ``name(number, array)``."""
    return f"_npi_{BINARY[name].mirror or 'r' + name}_scalar"


def _type_beside_number(binary: Binary, dtype: torch.dtype, scalar: float, is_int: bool | None) -> torch.dtype:
    """A number never widens an array of its own kind. Files hold it as a float, and ``is_int`` says what it was."""
    if dtype.is_floating_point:
        return binary.compute_type(dtype)
    is_whole = isinstance(scalar, int) if is_int is None else is_int and float(scalar).is_integer()
    if binary.compute_type is _whole and is_int is not None:  # MXNet writes False for any number on the left
        is_whole = float(scalar).is_integer()
    if binary.compares:
        return torch.int64 if is_whole else torch.float64  # wide, so that the number is not rounded or wrapped
    if dtype is torch.bool and not (binary.compute_type is _whole and scalar in (0, 1)):
        dtype = torch.int64
    return binary.compute_type(dtype if is_whole else torch.float32)


def _declare(name: str, binary: Binary) -> Formula:
    formula = binary.formula

    def of_arrays(lhs: Tensor, rhs: Tensor) -> Tensor:
        dtype = binary.compute_type(lhs.dtype if lhs.dtype is rhs.dtype else promoted(lhs.dtype, rhs.dtype))
        if binary.compares and lhs.is_floating_point() != rhs.is_floating_point():
            dtype = widest_float(lhs.device)  # float32 would take 2**24 + 1 for 2**24
        return formula(as_type(lhs, dtype), as_type(rhs, dtype))

    def operands(data: Tensor, scalar: float, is_int: bool | None) -> tuple[Tensor, float]:
        dtype = _type_beside_number(binary, data.dtype, scalar, is_int)
        if dtype is torch.float64 and data.dtype is not dtype:
            dtype = widest_float(data.device)
        return as_type(data, dtype), dtypes.scalar_as(scalar, dtype)

    def number_on_right(data: Tensor, *, scalar: Scalar = 1.0, is_int: bool | None = None) -> Tensor:
        return formula(*operands(data, scalar, is_int))

    def number_on_left(data: Tensor, *, scalar: Scalar = 1.0, is_int: bool | None = None) -> Tensor:
        data, scalar = operands(data, scalar, is_int)
        return formula(as_tensor(scalar, data), data)

    def type_of_arrays(attrs: Any, *types: torch.dtype) -> torch.dtype:
        return torch.bool if binary.compares else binary.compute_type(promoted(*types))

    def type_with_number(attrs: Any, dtype: torch.dtype) -> torch.dtype:
        return torch.bool if binary.compares else _type_beside_number(binary, dtype, attrs.scalar, attrs.is_int)

    np_op(f"_npi_{name}", shape=broadcast_shape, dtype=result_type(type_of_arrays))(of_arrays)
    np_op(f"_npi_{name}_scalar", shape=same_shape, dtype=result_type(type_with_number))(number_on_right)
    if binary.mirror is None:
        np_op(with_number_on_left(name), shape=same_shape, dtype=result_type(type_with_number))(number_on_left)
    return lambda left, right: formula(left, right) if left.is_floating_point() else of_arrays(left, right)


# For operands of one type, or floats and a number.
FORMULAS = {name: _declare(name, binary) for name, binary in BINARY.items()}
