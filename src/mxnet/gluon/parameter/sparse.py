"""The arrays of a sparse parameter. The first context has the values, and each has a variable for its gradient."""

from __future__ import annotations

from collections.abc import Sequence

from mxnet._core.devices import place
from mxnet._core.imperative.array import variable_of
from mxnet._core.imperative.sparse_array import wrap, zeros_of
from mxnet._core.kernels.sparse import formats
from mxnet.context import Context
from mxnet.kvstore.kvstore import _selected_rows
from mxnet.ndarray import NDArray


def copies_of(data: NDArray, stype: str, contexts: Sequence[Context]) -> list[NDArray]:
    """One array for each context. Dense values become a table with every row, as an update needs it."""
    stored = data._stored
    formats.check_rank(stype, stored.shape)
    is_table = stype == formats.ROW_SPARSE and data._stype == formats.DENSE
    values = formats.all_rows(stored) if is_table else formats.converted(stored, stype)
    home, device = place(contexts[0])
    first = wrap(NDArray, values.to(device, copy=True), home)
    return [first, *(zeros_of(NDArray, stype, stored.shape, stored.dtype, ctx) for ctx in contexts[1:])]


def rows_for(copy: NDArray, table: NDArray, row_id: NDArray, name: str) -> NDArray:
    """Rows of ``table`` on the context of ``copy``, in whose place they stand in autograd's graph."""
    rows = wrap(NDArray, _selected_rows(name, table._stored, row_id).to(copy._stored.device), copy.context)
    if variable_of(copy) is not None:
        rows._entry, rows._link = copy._entry, copy._linked.link
    return rows
