"""The rows that ``row_sparse_pull`` asks for."""

from __future__ import annotations

from typing import Any

import torch

from mxnet._core.errors import MXNetError
from mxnet._core.kernels.sparse.formats import RowSparse, Stored
from mxnet.ndarray import NDArray


def ids_per_output(row_ids: Any, count: int) -> list[NDArray]:
    """One array of ids for each of ``count`` outputs, from one for all or from lists that may be nested."""
    flat = _flattened(row_ids)
    if not flat or not all(isinstance(each, NDArray) for each in flat):
        raise AssertionError(f"row_ids must be an NDArray or a list of them, got {row_ids!r}.")
    if len(flat) not in (1, count):
        raise AssertionError(f"row_ids must have one array, or one for each of the {count} in out; got {len(flat)}.")
    return flat * count if len(flat) == 1 else flat


def _flattened(value: Any) -> list[Any]:
    return [leaf for each in value for leaf in _flattened(each)] if isinstance(value, list | tuple) else [value]


def selected(key: int | str, table: Stored, row_ids: NDArray) -> RowSparse:
    """A copy of those rows. Each is stored once, even as zeros, unless the table stores no row at all."""
    ids = row_ids._dense()._t.flatten()
    for extreme in (each.item() for each in ids.aminmax()) if len(ids) else ():
        if not -1 < extreme < len(table):  # fractions are cut off, and NaN fails
            raise MXNetError(f"Key {key!r} has {len(table)} rows, numbered from 0, but row_ids has {extreme}.")
    wanted = ids.to(table.device, torch.int64).unique()
    if not isinstance(table, RowSparse) or table.is_full:
        whole = table if isinstance(table, torch.Tensor) else table.to_dense()
        return RowSparse(whole.index_select(0, wanted), wanted, table.shape)
    if not len(table.indices):
        return RowSparse(table.data.clone(), table.indices, table.shape)
    places = torch.searchsorted(table.indices, wanted).clamp_(max=len(table.indices) - 1)
    data = table.data.index_select(0, places)
    data[table.indices[places] != wanted] = 0
    return RowSparse(data, wanted, table.shape)
