"""Operators that need nothing of their inputs but the shape."""

from __future__ import annotations

import torch

from mxnet._core import dtypes
from mxnet._core.export.onnx.builder import Unsupported
from mxnet._core.export.onnx.context import Context, rule
from mxnet._core.export.onnx.terms import Term, product, stack
from mxnet._core.registry.rules import UNKNOWN


@rule("_zeros", "_zeros_without_dtype", "_npi_zeros", "_ones", "_full")
def full(c: Context) -> Term:
    if UNKNOWN in c.result_shape:
        raise Unsupported("its shape is left open and follows a dynamic axis")
    value = c.attrs.value if c.node.op_name == "_full" else int(c.node.op_name == "_ones")
    return c.full(c.result_shape, dtypes.fill_value(value, c.result_type), c.result_type)


@rule("_arange", "_linspace", "_eye")
def constant(c: Context) -> Term:
    return c.constant(c.translator.fixed_value(c.node.outputs[0]), c.result_type)


@rule("zeros_like", "ones_like")
def full_like(c: Context) -> Term:
    return c.full(c.sizes(), int(c.node.op_name == "ones_like"), c.result_type)


@rule("_contrib_arange_like")
def arange_like(c: Context) -> Term:
    attrs, dtype = c.attrs, c.result_type
    sizes = c.sizes() if attrs.axis is None else [c.sizes()[attrs.axis]]
    positions = c.arange(product(sizes)) // attrs.repeat
    if dtype.is_floating_point:
        positions = positions.cast(dtypes.accumulator(dtype))
    values = positions * dtypes.scalar_as(attrs.step, dtype) + dtypes.scalar_as(attrs.start, dtype)
    return values if len(sizes) == 1 else c.as_result(values, sizes)


@rule("shape_array")
def shape_array(c: Context) -> Term:
    return c.data.op("Shape")


@rule("size_array")
def size_array(c: Context) -> Term:
    return c.number(product(c.sizes()), torch.int64)


@rule("_contrib_index_array")
def index_array(c: Context) -> Term | None:
    sizes = c.sizes()
    axes = range(c.rank) if c.attrs.axes is None else [axis % c.rank for axis in c.attrs.axes]
    columns = [c.arange(sizes[axis]).unsqueeze(*range(1, c.rank - axis)).expand(*sizes) for axis in axes]
    return stack(columns, -1) if columns else None
