"""NumPy's functions of one array, element by element."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor

import mxnet._core.ops.tensor.elementwise  # noqa: F401  (declares the classic operators)
from mxnet._core.ops.numpy.declaring import as_type, boolean_type, classic, floating, floating_type, np_op, result_type
from mxnet._core.registry.rules import TypeRule, require, same_shape, same_type

Unary = Callable[[Tensor], Tensor]
REAL_VALUED = [
    "sin",
    "cos",
    "tan",
    "arcsin",
    "arccos",
    "arctan",
    "sinh",
    "cosh",
    "tanh",
    "arcsinh",
    "arccosh",
    "arctanh",
    "degrees",
    "radians",
    "exp",
    "expm1",
    "log",
    "log2",
    "log10",
    "log1p",
    "sqrt",
    "cbrt",
]


def _declare(name: str, formula: Unary, dtype: TypeRule = same_type, *aliases: str) -> None:
    def compute(data: Tensor) -> Tensor:
        return formula(data)

    np_op(name, *aliases, shape=same_shape, dtype=dtype)(compute)


def _on_floats(formula: Unary) -> Unary:
    return lambda data: formula(as_type(data, floating(data.dtype)))


def _keeping_booleans(formula: Unary) -> Unary:
    return lambda data: data.clone() if data.dtype is torch.bool else formula(data)


def _of_numbers(attrs: object, dtype: torch.dtype) -> torch.dtype:
    require(dtype is not torch.bool, "it needs numbers, got booleans. Use ~, or convert them with astype().")
    return dtype


def _of_integers(attrs: object, dtype: torch.dtype) -> torch.dtype:
    require(not dtype.is_floating_point, "it needs integers or booleans. Convert the data with astype().")
    return dtype


for _name in REAL_VALUED:
    _declare(f"_npi_{_name}", _on_floats(classic(_name)), floating_type)
for _name in "floor", "ceil", "trunc", "fix", "square":
    _declare(f"_npi_{_name}", _keeping_booleans(classic(_name)))
for _name in "negative", "sign", "reciprocal":
    _declare(f"_npi_{_name}", classic(_name), result_type(_of_numbers))
for _name in "isnan", "isinf", "isposinf", "isneginf", "isfinite", "logical_not":
    _declare(f"_npi_{_name}", getattr(torch, _name), boolean_type)
_declare("_npi_absolute", _keeping_booleans(classic("abs")), same_type, "_npi_abs")
_declare("_npi_rint", lambda data: data.round() if data.is_floating_point() else data.clone())  # halves go to even
_declare("_npi_bitwise_not", torch.bitwise_not, result_type(_of_integers))
_declare("_npx_relu", classic("relu"))
_declare("_npx_sigmoid", _on_floats(classic("sigmoid")), floating_type)
