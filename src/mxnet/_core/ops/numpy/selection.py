"""NumPy's operators that pick elements: by a condition, by position, or along a diagonal."""

from __future__ import annotations

import functools
from typing import Literal

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.ops.numpy.declaring import as_type, in_one_type, index_type, np_op, promoted, result_shape, result_type
from mxnet._core.ops.tensor.gathering import checked_positions
from mxnet._core.registry.attributes import Attrs, Ints, Scalar
from mxnet._core.registry.rules import UNKNOWN, Shape, axis_index, broadcast, require, same_shape, show, type_of
from mxnet._core.registry.sizes import distinct_axes, product, spliced

_common_shape = result_shape(lambda attrs, *shapes: functools.reduce(broadcast, shapes))


@np_op("_npi_where", shape=_common_shape, dtype=result_type(lambda attrs, condition, *types: promoted(*types)))
def where(condition: Tensor, x: Tensor, y: Tensor) -> Tensor:
    x, y = in_one_type(x, y)
    return torch.where(as_type(condition, torch.bool), x, y)


def _type_beside(scalar: float, dtype: torch.dtype) -> torch.dtype:
    """Files hold every number as a float, so a whole one counts as an integer."""
    if dtype.is_floating_point or (dtype is torch.bool and scalar in (0, 1)):
        return dtype
    return torch.float32 if not float(scalar).is_integer() else torch.int64 if dtype is torch.bool else dtype


def _with_number(data: Tensor, scalar: float) -> tuple[Tensor, Tensor]:
    dtype = _type_beside(scalar, data.dtype)
    return as_type(data, dtype), data.new_full((), dtypes.fill_value(scalar, dtype), dtype=dtype)


_number_type = result_type(lambda attrs, condition, dtype: _type_beside(attrs.scalar, dtype))


@np_op("_npi_where_rscalar", shape=_common_shape, dtype=_number_type)
def where_else_number(condition: Tensor, x: Tensor, *, scalar: Scalar = 0.0) -> Tensor:
    return where(condition, *_with_number(x, scalar))


@np_op("_npi_where_lscalar", shape=_common_shape, dtype=_number_type)
def where_number(condition: Tensor, y: Tensor, *, scalar: Scalar = 0.0) -> Tensor:
    return where(condition, *_with_number(y, scalar)[::-1])


@np_op("_npi_where_scalar2", shape=same_shape, dtype=result_type(lambda attrs, condition: torch.float32))
def where_numbers(condition: Tensor, *, x: Scalar = 0.0, y: Scalar = 0.0) -> Tensor:
    return where(
        condition,
        *(condition.new_full((), dtypes.fill_value(each, torch.float32), dtype=torch.float32) for each in (x, y)),
    )


@np_op("_npx_nonzero", "_npi_nonzero", shape=result_shape(lambda attrs, x: (UNKNOWN, len(x) or 1)), dtype=index_type)
def nonzero(x: Tensor) -> Tensor:
    """The indices of the elements of ``x`` that are not 0, as an int64 matrix with a row for each.

    Parameters
    ----------
    x
        An array of any shape.
    """
    return torch.atleast_1d(x).nonzero()


def _taken(attrs: Attrs, data: Shape, indices: Shape) -> Shape:
    data = data or (1,)
    return spliced(data, axis_index(attrs.axis, len(data)), *indices)


@np_op("_npi_take", shape=result_shape(_taken), dtype=type_of(0))
def take(a: Tensor, indices: Tensor, *, axis: int = 0, mode: Literal["clip", "raise", "wrap"] = "clip") -> Tensor:
    a, positions = torch.atleast_1d(a), indices.long()
    size = a.shape[axis]
    if mode != "raise" and size:
        positions = positions.clamp(0, size - 1) if mode == "clip" else positions % size
    taken = a.index_select(axis, checked_positions(positions, size, axis).flatten())
    return taken.reshape(spliced(a.shape, axis % a.dim(), *indices.shape))


def _diagonal_length(rows: int, columns: int, offset: int) -> int:
    return UNKNOWN if UNKNOWN in (rows, columns) else max(min(rows + min(offset, 0), columns - max(offset, 0)), 0)


def _square(length: int, offset: int) -> Shape:
    return (length if length == UNKNOWN else length + abs(offset),) * 2


def _diag_shape(attrs: Attrs, data: Shape) -> Shape:
    require(len(data) in (1, 2), f"it needs a vector or a matrix, got shape {show(data)}.")
    return _square(data[0], attrs.k) if len(data) == 1 else (_diagonal_length(data[0], data[1], attrs.k),)


@np_op("_np_diag", shape=result_shape(_diag_shape), may_alias=True)
def diag(data: Tensor, *, k: int = 0) -> Tensor:
    return torch.diag_embed(data, k) if data.dim() == 1 else data.diagonal(k)


@np_op("_np_diagflat", shape=result_shape(lambda attrs, data: _square(product(data), attrs.k)))
def diagflat(data: Tensor, *, k: int = 0) -> Tensor:
    return torch.diag_embed(data.flatten(), k)


def _diagonal_shape(attrs: Attrs, data: Shape) -> Shape:
    first, second = distinct_axes((attrs.axis1, attrs.axis2), len(data))
    others = (size for axis, size in enumerate(data) if axis not in (first, second))
    return *others, _diagonal_length(data[first], data[second], attrs.offset)


@np_op("_np_diagonal", shape=result_shape(_diagonal_shape), may_alias=True)
def diagonal(data: Tensor, *, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Tensor:
    return data.diagonal(offset, axis1, axis2)


def _triangle_shape(attrs: Attrs, data: Shape) -> Shape:
    require(data, "it needs an array with one axis or more.")
    return data * 2 if len(data) == 1 else data


@np_op("_npi_tril", shape=result_shape(_triangle_shape))
def tril(data: Tensor, *, k: int = 0) -> Tensor:
    return (data.expand(len(data), -1) if data.dim() == 1 else data).tril(k)


@np_op("_npi_unravel_index", shape=result_shape(lambda attrs, data: (len(attrs.shape), *data)))
def unravel_index(data: Tensor, *, shape: Ints) -> Tensor:
    left, size = data.long(), product(shape)
    require(((left >= 0) & (left < size)).all(), f"each index must be from 0 to {size - 1}, for the shape {shape}.")
    return torch.stack([left // product(shape[axis + 1 :]) % shape[axis] for axis in range(len(shape))]).to(data.dtype)
