"""A module's row_sparse parameters, of which a store has all rows and an executor may have only some."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from mxnet._core.errors import MXNetError, warn
from mxnet._core.imperative.sparse_array import wrap
from mxnet._core.kernels.sparse.formats import DENSE, ROW_SPARSE, all_rows
from mxnet.kvstore import KVStore
from mxnet.ndarray import NDArray

Copies = Mapping[str, Sequence[Any]]  # by name, with an array per context


def stored_like(parameter: NDArray | None, value: Any) -> Any:
    """A dense value for a row_sparse parameter keeps its rows of zeros, so that updates need not insert them."""
    if parameter is not None and parameter._stype == ROW_SPARSE and getattr(value, "_stype", None) == DENSE:
        return wrap(NDArray, all_rows(value._t), value._ctx)
    return value


class StoredTables:
    """The row_sparse parameters that a store updates. An update leaves the executors' copies behind."""

    def __init__(self, store: KVStore, parameters: Copies) -> None:
        self._store = store
        self.names = {name for name, copies in parameters.items() if copies[0]._stype == ROW_SPARSE}
        self._behind: set[str] = set()

    def note_update(self) -> None:
        self._behind = set(self.names)

    def whole(self) -> dict[str, NDArray]:
        return {name: self._store._values[name] for name in self.names}

    def pull_rows(self, parameters: Copies, row_ids: Any) -> None:
        if not isinstance(row_ids, Mapping):
            raise AssertionError(f"sparse_row_id_fn must return a dict of row ids by parameter name, got {row_ids!r}.")
        if unknown := [str(name) for name in row_ids if name not in parameters]:
            raise MXNetError(f"sparse_row_id_fn names {', '.join(unknown)}, but the parameters are {list(parameters)}.")
        for name, ids in row_ids.items():
            if name in self.names:
                self._store.row_sparse_pull(name, list(parameters[name]), row_ids=ids)
                self._behind.discard(name)
            else:
                warn(f"sparse_row_id_fn names {name}, which is not row_sparse, so every context has all its rows.")

    def catch_up(self, parameters: Copies) -> None:
        """Give all rows to the copies that nobody has pulled rows for. On the store's device they share its memory."""
        for name in self._behind & parameters.keys():
            table = self._store._values[name]._stored
            for copy in parameters[name]:
                copy._cell.borrow(table.to(copy._stored.device))
        self._behind -= parameters.keys()
