"""Reads parts of sparse arrays, at a cost that follows what is read. Nothing here makes a dense form."""

from __future__ import annotations

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core.kernels.sparse import formats, segments
from mxnet._core.kernels.sparse.formats import Csr, RowSparse, Sparse, Stored


def locate(array: RowSparse, rows: Tensor) -> tuple[Tensor, Tensor]:
    """Where in ``array.data`` each of ``rows`` is, and whether it is there at all."""
    if not len(array.indices):
        return torch.zeros_like(rows), torch.zeros_like(rows, dtype=torch.bool)
    places = torch.searchsorted(array.indices, rows.contiguous()).clamp_(max=len(array.indices) - 1)
    return places, array.indices.index_select(0, places) == rows


def rows_of(array: Tensor | RowSparse, rows: Tensor, missing: float = 0) -> Tensor:
    """``array[rows]`` for a vector of rows in range, as a new dense tensor."""
    if isinstance(array, Tensor):
        return array.index_select(0, rows)
    if array.is_full:
        return array.data.index_select(0, rows)
    if not len(array.indices):
        return array.data.new_full((len(rows), *array.shape[1:]), missing)
    places, found = locate(array, rows)
    return array.data.index_select(0, places).masked_fill_(~found.view(-1, *[1] * (array.dim() - 1)), missing)


def kept_elements(matrix: Csr, keep: Tensor) -> Csr:
    """With only the stored values that the mask ``keep`` names."""
    indptr = F.pad(keep.cumsum(0), (1, 0)).index_select(0, matrix.indptr)
    places = keep.nonzero()[:, 0]
    return Csr(matrix.data.index_select(0, places), matrix.indices.index_select(0, places), indptr, matrix.shape)


def taken_rows(matrix: Csr, rows: Tensor) -> Csr:
    """``matrix[rows]`` for a vector of rows in range."""
    starts = matrix.indptr.index_select(0, rows)
    lengths = matrix.indptr.index_select(0, rows + 1) - starts
    indptr = F.pad(lengths.cumsum(0), (1, 0))
    places = torch.repeat_interleave(starts - indptr[:-1], lengths)
    places += torch.arange(len(places), device=places.device)
    shape = len(rows), matrix.shape[1]
    return Csr(matrix.data.index_select(0, places), matrix.indices.index_select(0, places), indptr, shape)


def _same_positions(first: Sparse, second: Sparse) -> bool:
    return first.indices is second.indices and getattr(first, "indptr", None) is getattr(second, "indptr", None)


def union(arrays: Sequence[Sparse]) -> Sparse:
    """An array that stores every position that any of these, of one format, does. Its values mean nothing."""
    first = arrays[0]
    if all(_same_positions(first, each) for each in arrays):
        return first
    parts = [formats.flattened(each) if isinstance(each, Csr) else each for each in arrays]
    indices = segments.group(torch.cat([each.indices for each in parts]), len(parts[0])).distinct
    pattern = RowSparse(first.data, indices, parts[0].shape)
    return formats.unflattened(pattern, first.shape) if isinstance(first, Csr) else pattern


def values_at(array: Stored, pattern: Sparse) -> Tensor:
    """What ``array`` holds where ``pattern`` stores values. A dense one may broadcast to a CSR pattern."""
    if isinstance(array, Sparse):
        array = formats.converted(array, pattern.layout)
    if isinstance(array, Sparse) and _same_positions(array, pattern):
        return array.data
    if not isinstance(pattern, Csr):
        assert isinstance(array, Tensor | RowSparse)
        return rows_of(array, pattern.indices)
    if isinstance(array, Csr):
        return rows_of(formats.flattened(array), formats.flattened(pattern).indices)
    assert isinstance(array, Tensor)
    height, width = torch.atleast_2d(array).shape
    places = pattern.indices if width > 1 else torch.zeros_like(pattern.indices)
    return array.reshape(-1).index_select(0, places + pattern.rows() * width if height > 1 else places)
