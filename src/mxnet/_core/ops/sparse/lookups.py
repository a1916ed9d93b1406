"""Rows of a table that is sparse, or whose gradient is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from mxnet._core.errors import MXIndexError
from mxnet._core.kernels.sparse import linking, segments, selection
from mxnet._core.kernels.sparse.formats import CSR, DENSE, ROW_SPARSE, RowSparse, Stored
from mxnet._core.ops.tensor import gathering
from mxnet._core.ops.tensor.traced import is_traced
from mxnet._core.registry.attributes import Attrs, DType
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import Shapes, require, type_of
from mxnet._core.registry.storage import gradient_storage, kernel, takes


def _always_sparse(attrs: Attrs) -> None:
    attrs.sparse_grad = True


@op(
    "_contrib_SparseEmbedding",
    shape=gathering._embedding_shape,
    dtype=gathering._embedding_type,
    complete=_always_sparse,
)
def sparse_embedding(
    data: Tensor,
    weight: Tensor,
    *,
    input_dim: int,
    output_dim: int,
    dtype: DType = torch.float32,
    sparse_grad: bool = False,
    deterministic: bool = False,
) -> Tensor:
    """``Embedding`` with ``sparse_grad=True``, under its older name.

    Parameters
    ----------
    data : NDArray or Symbol
        Row numbers, of any shape. The result has the shape ``(*data.shape, output_dim)``.
    weight : NDArray or Symbol
        The table, dense or ``row_sparse``.
    input_dim, output_dim : int
        How many rows the table has, and how long each is.
    dtype : str or numpy.dtype
        The type of ``weight``, where nothing else in a graph settles it.
    sparse_grad, deterministic : bool
        Have no effect: the gradient is always ``row_sparse``, and always summed in the same order.
    """
    return gathering.embedding(data, weight, input_dim=input_dim, output_dim=output_dim)


def _table_gradient(grads: Sequence[Stored], inputs: Sequence[Any], *_: Any, input_dim: int, **attrs: Any) -> Any:
    ids, table = inputs
    rows = linking.dense_form(grads[0]).reshape(-1, table.shape[1])
    return None, linking.repeated_rows(gathering._positions(linking.dense_form(ids), input_dim), rows, table.shape)


_EMBEDDINGS = "Embedding _contrib_SparseEmbedding"


@kernel(
    _EMBEDDINGS,
    takes((DENSE, ROW_SPARSE, CSR), (DENSE, ROW_SPARSE), gives=DENSE),
    backward=_table_gradient,
    on_dense=lambda attrs: attrs.sparse_grad,
)
def _embedding(data: Stored, weight: Tensor | RowSparse, *, input_dim: int, output_dim: int, **attrs: Any) -> Tensor:
    rows = gathering._positions(linking.dense_form(data), input_dim).reshape(-1)
    return selection.rows_of(weight, rows).view(*data.shape, output_dim)


gradient_storage(_EMBEDDINGS, lambda attrs, stypes, grads: (DENSE, ROW_SPARSE if attrs.sparse_grad else DENSE))


def _retain_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify([0])
    require(shapes.inputs[0] != (), "data must have at least one axis.")


def _rows_in_range(indices: Tensor, size: int) -> Tensor:
    rows = indices.detach().long().reshape(-1)
    if not is_traced(rows) and len(rows):
        low, high = map(int, torch.aminmax(rows))
        if low < 0 or high >= size:
            raise MXIndexError(f"the rows to retain must be between 0 and {size - 1}, got {low if low < 0 else high}.")
    return rows


@op("_sparse_retain", shape=_retain_shape, dtype=type_of(0))
def retain(data: Tensor, indices: Tensor) -> Tensor:
    """``data`` with zeros in every row that ``indices`` does not name.

    Parameters
    ----------
    data : NDArray or Symbol
        A ``row_sparse`` array. The result is one too, and stores exactly the rows named. Dense data stays dense.
    indices : NDArray or Symbol
        The rows to keep. They may repeat, and be in any order.

    Examples
    --------
    >>> table = mx.nd.array([[1, 2], [3, 4], [5, 6]]).tostype("row_sparse")
    >>> mx.nd.sparse.retain(table, mx.nd.array([2])).asnumpy().tolist()
    [[0.0, 0.0], [0.0, 0.0], [5.0, 6.0]]
    """
    rows = _rows_in_range(indices, data.shape[0])
    is_kept = rows.new_zeros(data.shape[0]).index_put((rows,), torch.ones_like(rows))
    return data.masked_fill(is_kept.reshape(-1, *[1] * (data.dim() - 1)) == 0, 0)


def _retained_gradient(grads: Sequence[Stored], inputs: Any, outputs: Sequence[RowSparse], needed: Any) -> list[Stored]:
    return [outputs[0].with_data(selection.values_at(grads[0], outputs[0]))]


@kernel("_sparse_retain", takes(ROW_SPARSE, DENSE, gives=ROW_SPARSE), backward=_retained_gradient)
def _retain(data: RowSparse, indices: Tensor) -> RowSparse:
    rows = segments.group(_rows_in_range(indices, len(data)), len(data)).distinct
    return RowSparse(selection.rows_of(data, rows), rows, data.shape)


gradient_storage(
    "_sparse_retain", lambda attrs, stypes, grads: (ROW_SPARSE if stypes[0] == ROW_SPARSE else DENSE, DENSE)
)
