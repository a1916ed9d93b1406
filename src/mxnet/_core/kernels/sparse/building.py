"""Makes sparse values from positions that come from outside, which are checked before anything reads by them."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from torch import Tensor

from mxnet._core.errors import MXValueError
from mxnet._core.kernels.sparse.formats import Csr, RowSparse, csr_from_coordinates, sum_rows


def whole_numbers(name: str, given: Any) -> Tensor:
    """A vector of positions, in new memory."""
    values = np.asarray(given)
    if values.ndim != 1:
        raise MXValueError(f"{name} must be a vector, got the shape {values.shape}.")
    if values.dtype.kind not in "iuf":
        raise MXValueError(f"{name} must hold whole numbers, got values of type {values.dtype}.")
    with np.errstate(invalid="ignore"):
        whole = values.astype(np.int64)
    if (wrong := np.flatnonzero(whole != values)).size:
        raise MXValueError(f"{name} must hold whole numbers, but {name}[{wrong[0]}] is {values[wrong[0]]}.")
    return torch.from_numpy(whole)


def _check_positions(name: str, positions: Tensor, data: Tensor, size: int, unit: str) -> None:
    if len(positions) != len(data):
        raise MXValueError(f"{name} must have an entry for each of the {len(data)} in data, got {len(positions)}.")
    if len(wrong := ((positions < 0) | (positions >= size)).nonzero()):
        at = int(wrong[0])
        raise MXValueError(
            f"{name}[{at}] is {int(positions[at])}, but there are {size} {unit}, counted from 0. "
            "Correct it, or give a larger shape."
        )


def _check_vector(data: Tensor) -> None:
    if data.dim() != 1:
        raise MXValueError(f"The data of a CSR matrix must be a vector, got the shape {tuple(data.shape)}.")


def _merged(data: Tensor, starts: Tensor, adds: bool) -> Tensor:
    """One value for each run of equal positions: their sum, or the last. ``starts`` marks where the runs start."""
    if adds:
        return sum_rows(starts.cumsum(0), data, data.shape).data
    return data[starts.roll(-1)]


def _in_order(rows: Tensor, columns: Tensor) -> bool:
    down = rows.diff()
    return bool(((down > 0) | (down == 0) & (columns.diff() > 0)).all())


def _sorted_csr(data: Tensor, rows: Tensor, columns: Tensor, shape: tuple[int, ...], adds: bool) -> Csr:
    if not _in_order(rows, columns):
        order = torch.from_numpy(np.lexsort((columns.numpy(), rows.numpy())))
        rows, columns = rows[order], columns[order]
        starts = torch.cat([torch.tensor([True]), (rows.diff() != 0) | (columns.diff() != 0)])
        data, rows, columns = _merged(data[order], starts, adds), rows[starts], columns[starts]
    return csr_from_coordinates(data, rows, columns, shape)


def csr_of_triplets(data: Tensor, rows: Tensor, columns: Tensor, shape: tuple[int, ...]) -> Csr:
    """Values at one position are added. All tensors are on the CPU, here and below."""
    _check_vector(data)
    _check_positions("row", rows, data, shape[0], "rows")
    _check_positions("col", columns, data, shape[1], "columns")
    return _sorted_csr(data, rows, columns, shape, adds=True)


def csr_of_parts(data: Tensor, indices: Tensor, indptr: Tensor, shape: tuple[int, ...], adds: bool) -> Csr:
    """Of values at one position, it keeps the sum if it ``adds``, and else the last."""
    _check_vector(data)
    _check_positions("indices", indices, data, shape[1], "columns")
    if len(indptr) != shape[0] + 1:
        raise MXValueError(f"indptr must have {shape[0] + 1} entries for {shape[0]} rows, got {len(indptr)}.")
    if (ends := (int(indptr[0]), int(indptr[-1]))) != (0, len(data)):
        raise MXValueError(f"indptr must run from 0 to {len(data)}, the length of data, got {ends[0]} to {ends[1]}.")
    if len(falls := (indptr[1:] < indptr[:-1]).nonzero()):
        at = int(falls[0])
        raise MXValueError(f"indptr must not decrease, but indptr[{at}:{at + 2}] is {indptr[at : at + 2].tolist()}.")
    return _sorted_csr(data, Csr(data, indices, indptr, shape).rows(), indices, shape, adds)


def row_sparse_of_parts(data: Tensor, indices: Tensor, shape: tuple[int, ...]) -> RowSparse:
    """Of rows with one index, it keeps the last."""
    if data.dim() != len(shape) or data.shape[1:] != shape[1:]:
        raise MXValueError(f"data must hold rows of an array of shape {shape}, got the shape {tuple(data.shape)}.")
    _check_positions("indices", indices, data, shape[0], "rows")
    if not (indices.diff() > 0).all():
        indices, order = indices.sort(stable=True)
        starts = torch.cat([torch.tensor([True]), indices.diff() != 0])
        data, indices = _merged(data[order], starts, adds=False), indices[starts]
    return RowSparse(data, indices, shape)


def gathered_rows(matrix: Csr, rows: Tensor) -> Csr:
    """A copy of these rows, which must be in range, in time that follows what they store."""
    starts = matrix.indptr[rows]
    lengths = matrix.indptr[rows + 1] - starts
    indptr = torch.cat([lengths.new_zeros(1), lengths.cumsum(0)])
    places = (starts - indptr[:-1]).repeat_interleave(lengths)
    places += torch.arange(len(places), device=places.device)
    return Csr(matrix.data[places], matrix.indices[places], indptr, (len(rows), matrix.shape[1]))
