"""A CSR matrix, or its transpose, times a dense or row-sparse matrix. The cost follows the stored values."""

from __future__ import annotations

import torch
from torch import Tensor

from mxnet._core.kernels.sparse import segments, selection
from mxnet._core.kernels.sparse.formats import Csr, RowSparse


def product(left: Csr, right: Tensor | RowSparse) -> Tensor:
    if isinstance(right, Tensor):
        return segments.weighted_sums(right, left.indices, left.indptr, left.data)
    if right.is_full:
        return product(left, right.data)
    places, found = selection.locate(right, left.indices)
    narrowed = Csr(left.data, places, left.indptr, (len(left), len(right.data)))
    return product(narrowed if found.all() else selection.kept_elements(narrowed, found), right.data)


def transposed_product(left: Csr, right: Tensor | RowSparse) -> RowSparse:
    """``left.T @ right``. It stores a row for each column of ``left`` that meets a stored row of ``right``."""
    if isinstance(right, RowSparse):
        return transposed_product(left if right.is_full else selection.taken_rows(left, right.indices), right.data)
    if right.shape[1] == 1 and right.is_cpu and right.dtype is torch.float32 and left.shape[1] < 1 << 31:
        # A linear model's gradient, where most columns occur once.
        columns, sums = segments.sum_by_index(left.indices, right[:, 0].index_select(0, left.rows()).mul_(left.data))
        return RowSparse(sums[:, None], columns, (left.shape[1], 1))
    columns, order, offsets = segments.group(left.indices, left.shape[1])
    sums = segments.weighted_sums(right, left.rows().index_select(0, order), offsets, left.data.index_select(0, order))
    return RowSparse(sums, columns, (left.shape[1], right.shape[1]))
