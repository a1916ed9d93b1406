"""NumPy's reductions. No axis means all of them, an empty tuple means none, and a result may have no axes."""

from __future__ import annotations

import math
from collections.abc import Callable

import torch
from torch import Tensor

import mxnet._core.ops.tensor.reductions  # noqa: F401  (declares the classic operators)
from mxnet._core import dtypes
from mxnet._core.kernels import division
from mxnet._core.ops.numpy.declaring import as_type, boolean_type, classic, floating, index_type, np_op, result_type
from mxnet._core.registry.attributes import Attrs, DType, Ints, Scalar
from mxnet._core.registry.rules import Shape, Shapes, axis_index, require, show
from mxnet._core.registry.sizes import distinct_axes, product

Formula = Callable[[Tensor, Ints, bool], Tensor]  # takes the data, one axis or more, and keepdims


def axes_of(axis: Ints | int | None, rank: int) -> list[int]:
    return list(range(rank)) if axis is None else distinct_axes((axis,) if isinstance(axis, int) else axis, rank)


def without_axes(shape: Shape, axis: Ints | int | None, keepdims: bool = False) -> Shape:
    axes = axes_of(axis, len(shape))
    return tuple(1 if index in axes else size for index, size in enumerate(shape) if keepdims or index not in axes)


def count_along(shape: Shape, axis: Ints | int | None) -> int:
    """How many elements go into each result."""
    return math.prod(shape[index] for index in axes_of(axis, len(shape)))


def reduced_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is not None:
        for index in range(len(shapes.outputs)):
            shapes.output(index, without_axes(data, attrs.axis, attrs.keepdims))


def _extreme_shape(shapes: Shapes, attrs: Attrs) -> None:
    reduced_shape(shapes, attrs)
    if (data := shapes.inputs[0]) is not None and getattr(attrs, "initial", None) is None:
        require(count_along(data, attrs.axis), f"an axis to reduce is empty in {show(data)}, so it has no extreme.")


def reduce(formula: Formula, a: Tensor, axis: Ints | None, keepdims: bool = False) -> Tensor:
    if axis == () or not a.dim():  # to PyTorch, no axes would mean all of them
        return formula(a.unsqueeze(-1), (a.dim(),), False)
    return formula(a, axis or tuple(range(a.dim())), keepdims)


def classic_formula(reducer: Callable[..., Tensor]) -> Formula:
    def formula(a: Tensor, axes: Ints, keepdims: bool) -> Tensor:
        kept = reducer(a, axis=axes, keepdims=True)
        return kept if keepdims else kept.squeeze(axes)

    return formula


def summed_type(dtype: torch.dtype | None, of_data: torch.dtype) -> torch.dtype:
    return dtype or (torch.int64 if of_data is torch.bool else of_data)


_sum_type = result_type(lambda attrs, dtype: summed_type(getattr(attrs, "dtype", None), dtype))
mean_type = result_type(lambda attrs, dtype: attrs.dtype or floating(dtype))


@np_op("_np_sum", shape=reduced_shape, dtype=_sum_type)
def total(
    a: Tensor,
    *,
    axis: Ints | None = None,
    dtype: DType | None = None,
    keepdims: bool = False,
    initial: Scalar | None = None,
) -> Tensor:
    dtype = summed_type(dtype, a.dtype)
    a = as_type(a, dtype)
    result = a.clone() if axis == () else a.sum(axis, keepdims)  # to PyTorch, no axes would mean all of them
    return as_type(result if initial is None else result + initial, dtype)


@np_op("_np_prod", "_np_product", shape=reduced_shape, dtype=_sum_type)
def prod(
    a: Tensor,
    *,
    axis: Ints | None = None,
    dtype: DType | None = None,
    keepdims: bool = False,
    initial: Scalar | None = None,
) -> Tensor:
    dtype = summed_type(dtype, a.dtype)
    result = reduce(classic_formula(classic("prod")), as_type(a, dtype), axis, keepdims)
    return as_type(result if initial is None else result * initial, dtype)


@np_op("_npi_mean", shape=reduced_shape, dtype=mean_type)
def mean(a: Tensor, *, axis: Ints | None = None, dtype: DType | None = None, keepdims: bool = False) -> Tensor:
    dtype = dtype or floating(a.dtype)
    if dtype.is_floating_point:
        wide = torch.float32 if dtype in dtypes.HALF else dtype  # the elements may be beyond the result's range
        return as_type(reduce(division.average, as_type(a, wide), axis, keepdims), dtype)
    count = count_along(a.shape, axis)
    require(count, "the mean of no elements is NaN, which an integer dtype cannot hold.")
    return reduce(torch.sum, as_type(a, dtype), axis, keepdims).div(count, rounding_mode="trunc").to(dtype)


def _declare_extreme(name: str, bounded: Callable[[Tensor, float], Tensor]) -> None:
    formula = classic_formula(classic(name))

    @np_op(f"_np_{name}", f"_np_a{name}", shape=_extreme_shape)
    def extreme(
        a: Tensor, *, axis: Ints | None = None, keepdims: bool = False, initial: Scalar | None = None
    ) -> Tensor:
        if initial is None:
            return reduce(formula, a, axis, keepdims)
        initial = dtypes.fill_value(initial, a.dtype)
        if not a.numel():
            return a.new_full(without_axes(a.shape, axis, keepdims), initial)
        return bounded(reduce(formula, a, axis, keepdims), initial)


def _declare_test(formula: Formula, *names: str) -> None:
    @np_op(*names, shape=reduced_shape, dtype=boolean_type)
    def test(data: Tensor, *, axis: Ints | None = None, keepdims: bool = False) -> Tensor:
        return reduce(formula, data.bool(), axis, keepdims)


def _declare_position(name: str, find: Callable[..., Tensor]) -> None:
    @np_op(name, shape=_extreme_shape, dtype=index_type)
    def position(data: Tensor, *, axis: int | None = None, keepdims: bool = False) -> Tensor:
        return find(data.byte() if data.dtype is torch.bool else data, axis, keepdims)


_declare_extreme("max", torch.clamp_min)
_declare_extreme("min", torch.clamp_max)
_declare_test(torch.all, "_np_all")
_declare_test(torch.any, "_np_any", "_np_sometrue")
_declare_position("_npi_argmax", torch.argmax)
_declare_position("_npi_argmin", torch.argmin)


def _cumsum_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is not None:
        result = data if data and attrs.axis is not None else (product(data),)
        axis_index(attrs.axis or 0, len(result))
        shapes.output(0, result)


@np_op("_np_cumsum", shape=_cumsum_shape, dtype=_sum_type)
def cumsum(a: Tensor, *, axis: int | None = None, dtype: DType | None = None) -> Tensor:
    dtype = summed_type(dtype, a.dtype)
    a = as_type(a if a.dim() and axis is not None else a.flatten(), dtype)
    return as_type((a.float() if dtype in dtypes.HALF else a).cumsum(axis or 0), dtype)


def _trace_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is not None:
        require(len(data) >= 2, f"the data must have 2 dimensions or more, got {show(data)}.")
        shapes.output(0, without_axes(data, (attrs.axis1, attrs.axis2)))


@np_op("_np_trace", shape=_trace_shape, dtype=_sum_type)
def trace(data: Tensor, *, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Tensor:
    return total(data.diagonal(offset, axis1, axis2), axis=(-1,))
