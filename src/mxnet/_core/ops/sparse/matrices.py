"""Operators that cut, join and query CSR matrices."""

from __future__ import annotations

import itertools
from typing import Any

import torch
from torch import Tensor

from mxnet._core.kernels.sparse import formats, selection
from mxnet._core.kernels.sparse.formats import CSR, DENSE, Csr
from mxnet._core.ops.tensor import gathering
from mxnet._core.ops.tensor.slicing import Bounds
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import Shapes, Types, axis_index, require, show, type_of
from mxnet._core.registry.storage import kernel, takes


@kernel("slice", takes(CSR, gives=CSR, when=lambda attrs: not attrs.step))
def _slice(data: Csr, *, begin: Bounds, end: Bounds, step: Any) -> Csr:
    parts = [*map(slice, begin, end), slice(None), slice(None)]
    rows, columns = (range(size)[part] for size, part in zip(data.shape, parts, strict=False))
    indptr = data.indptr[rows.start : rows.start + len(rows) + 1]
    first, last = int(indptr[0]), int(indptr[-1])
    band = Csr(data.data[first:last], data.indices[first:last], indptr - first, (len(rows), len(columns)))
    if len(columns) == data.shape[1]:
        return band
    band.indices = band.indices - columns.start
    return selection.kept_elements(band, (band.indices >= 0) & (band.indices < len(columns)))


@kernel("take", takes(CSR, DENSE, gives=CSR, when=lambda attrs: attrs.axis == 0 and attrs.mode != "raise"))
def _take(a: Csr, indices: Tensor, *, axis: int, mode: str) -> Any:
    if indices.dim() != 1:
        return NotImplemented
    return selection.taken_rows(a, gathering._positions(indices, len(a), mode))


@kernel("Concat", lambda attrs, stypes: CSR if set(stypes) == {CSR} and attrs.dim == 0 else None)
def _concat(*data: Csr, num_args: int, dim: int) -> Csr:
    starts = itertools.accumulate((len(each.indices) for each in data), initial=0)
    ends = [each.indptr[1:] + start for each, start in zip(data, starts, strict=False)]
    return Csr(
        torch.cat([each.data for each in data]),
        torch.cat([each.indices for each in data]),
        torch.cat([data[0].indptr[:1], *ends]),
        (sum(map(len, data)), data[0].shape[1]),
    )


def _require_matrix(shapes: Shapes) -> None:
    data = shapes.inputs[0]
    require(data is None or len(data) == 2, f"data must be a matrix, got the shape {show(data)}.")


def _count_shape(shapes: Shapes, attrs: Attrs) -> None:
    _require_matrix(shapes)
    if (data := shapes.inputs[0]) is not None:
        shapes.output(0, (1 if attrs.axis is None else data[1 - axis_index(attrs.axis, 2)],))


def _count_type(types: Types, attrs: Attrs) -> None:
    types.output(0, torch.int64)


@op("_contrib_getnnz", shape=_count_shape, dtype=_count_type)
def getnnz(data: Tensor, *, axis: int | None = None) -> Tensor:
    """How many values a CSR matrix stores, as int64. Stored zeros count.

    Parameters
    ----------
    data : NDArray or Symbol
        A ``csr`` matrix. Of a dense one, the elements that are not zero are counted.
    axis : int
        0 counts in each column and 1 in each row. None counts all, with a result of shape ``(1,)``.

    Examples
    --------
    >>> mx.nd.contrib.getnnz(mx.nd.array([[0, 7, 8], [0, 0, 9]]).tostype("csr"), axis=1).asnumpy().tolist()
    [2, 1]
    """
    return (data != 0).sum().reshape(1) if axis is None else (data != 0).sum(axis)


@kernel("_contrib_getnnz", takes(CSR, gives=DENSE))
def _getnnz(data: Csr, *, axis: int | None) -> Tensor:
    if axis is None:
        return data.indptr[-1:].clone()
    return data.indptr.diff() if axis % 2 else torch.bincount(data.indices, minlength=data.shape[1])


def _edge_shape(shapes: Shapes, attrs: Attrs) -> None:
    _require_matrix(shapes)
    shapes.unify([1, 2])
    ends = shapes.inputs[1]
    require(ends is None or len(ends) == 1, f"u and v must be vectors, got the shape {show(ends)}.")


def _edge_places(u: Tensor, v: Tensor, shape: torch.Size) -> tuple[Tensor, Tensor]:
    """Positions in the flattened matrix, and which pairs lie outside it."""
    rows, columns = u.detach().long(), v.detach().long()
    require(shape.numel() or not rows.shape[0], "cannot look for edges in an empty matrix.")
    outside = (rows < 0) | (rows >= shape[0]) | (columns < 0) | (columns >= shape[1])
    return (rows * shape[1] + columns).masked_fill(outside, 0), outside


@op("_contrib_edge_id", shape=_edge_shape, dtype=type_of(0))
def edge_id(data: Tensor, u: Tensor, v: Tensor) -> Tensor:
    """``data[u[i], v[i]]`` for each ``i``, or -1 where the matrix stores no such value. It has no gradient.

    Parameters
    ----------
    data : NDArray or Symbol
        A graph as a ``csr`` matrix, whose values name its edges. In a dense matrix, 0 means that there is no edge.
    u, v : NDArray or Symbol
        Vectors of one length: the node that each edge leaves, and the node that it enters.

    Examples
    --------
    >>> graph = mx.nd.array([[0, 7], [8, 0]]).tostype("csr")
    >>> mx.nd.contrib.edge_id(graph, mx.nd.array([0, 1]), mx.nd.array([1, 1])).asnumpy().tolist()
    [7.0, -1.0]
    """
    places, outside = _edge_places(u, v, data.shape)
    values = data.detach().reshape(-1).index_select(0, places)
    return values.masked_fill(outside | (values == 0), -1)


@kernel("_contrib_edge_id", takes(CSR, DENSE, DENSE, gives=DENSE), backward=lambda *_: ())
def _edge_id(data: Csr, u: Tensor, v: Tensor) -> Tensor:
    places, outside = _edge_places(u, v, data.shape)
    return selection.rows_of(formats.flattened(data), places, missing=-1).masked_fill_(outside, -1)
