"""The store for the devices of one process."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mxnet import autograd
from mxnet._core.devices import place
from mxnet._core.errors import MXNetError, warn
from mxnet._core.formats.atomic import FilePath, atomic_write
from mxnet._core.imperative.sparse_array import SparseArray, wrap
from mxnet._core.kernels.sparse.formats import DENSE, ROW_SPARSE, Csr, RowSparse, Stored, converted, total_of_rows
from mxnet._core.kernels.sparse.selection import rows_of
from mxnet._frontend import paths as _paths
from mxnet._frontend.array_classes import as_classic
from mxnet.base import _as_list, integer_types
from mxnet.context import Context, cpu
from mxnet.kvstore.base import KVStoreBase, check_capability
from mxnet.kvstore.compression import TwoBit
from mxnet.ndarray import NDArray
from mxnet.optimizer import Optimizer, Updater, get_updater, state_file

Key = int | str


def _by_key(key: Any, value: Any) -> dict[Key, list[NDArray]]:
    """A key or a list of keys, each with an array or a list of them. The arrays of a repeated key are joined."""
    if not isinstance(key, list | tuple):
        key, value = [key], [value]
    if not isinstance(value, list | tuple) or len(key) != len(value):
        raise AssertionError(f"{len(key)} keys need a list of {len(key)} values.")
    grouped: dict[Key, list[NDArray]] = {}
    for name, arrays in zip(key, map(_as_list, value), strict=True):
        if not isinstance(name, (str, *integer_types)):
            raise AssertionError(f"A key must be an int or a string, got {name!r}.")
        if not arrays or not all(isinstance(array, NDArray) for array in arrays):
            raise AssertionError(f"Key {name!r} needs an NDArray or a list of them.")
        grouped.setdefault(name if isinstance(name, str) else int(name), []).extend(as_classic(arrays))
    return grouped


def _ids_per_output(row_ids: Any, count: int) -> list[NDArray]:
    """One array of ids for each of ``count`` outputs, from one for all or from lists that may be nested."""
    flat = _flattened(row_ids)
    if not flat or not all(isinstance(each, NDArray) for each in flat):
        raise AssertionError(f"row_ids must be an NDArray or a list of them, got {row_ids!r}.")
    if len(flat) not in (1, count):
        raise AssertionError(f"row_ids must have one array, or one for each of the {count} in out; got {len(flat)}.")
    return flat * count if len(flat) == 1 else flat


def _flattened(value: Any) -> list[Any]:
    return [leaf for each in value for leaf in _flattened(each)] if isinstance(value, list | tuple) else [value]


def _selected_rows(key: Key, table: Stored, row_ids: NDArray) -> RowSparse:
    """A copy of those rows. Each is stored once, even as zeros, unless the table stores no row at all."""
    ids = row_ids._dense()._t.flatten()
    for extreme in (each.item() for each in ids.aminmax()) if len(ids) else ():
        if not -1 < extreme < len(table):  # fractions are cut off, and NaN fails
            raise MXNetError(f"Key {key!r} has {len(table)} rows, numbered from 0, but row_ids has {extreme}.")
    source: Any = converted(table, ROW_SPARSE) if isinstance(table, Csr) else table
    is_empty = isinstance(source, RowSparse) and not len(source.indices)
    wanted = ids[: 0 if is_empty else None].to(table.device).long().unique()
    return RowSparse(rows_of(source, wanted), wanted, table.shape)


def is_row_sparse(arrays: Sequence[NDArray]) -> bool:
    return all(array._stype == ROW_SPARSE for array in arrays)


class KVStore(KVStoreBase):
    """Holds one array per key. Keys are all ints or all strings. ``mx.kv.create`` makes one.

    Every call finishes before it returns, so ``priority`` has nothing to order.

    A ``kind`` with 'device' or 'nccl' in it sums on the first pushed array's device, and others on the CPU.
    """

    def __init__(self, kind: str = "local") -> None:
        self._kind = kind
        self._sums_on_device = "device" in kind or "nccl" in kind
        self._values: dict[Key, NDArray] = {}
        self._updater: Any = None
        self._compression: TwoBit | None = None
        self._last_pushed: dict[Key, list[SparseArray]] = {}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"_last_pushed": {}, **state})  # older pickles lack it

    @property
    def type(self) -> str:
        return self._kind

    @property
    def rank(self) -> int:
        return 0

    @property
    def num_workers(self) -> int:
        return 1

    def is_capable(self, capability: str) -> bool:
        check_capability(capability)
        return True

    def _agree(self, values: Mapping[Key, NDArray]) -> None:
        """Overwrite these arrays with the first worker's, which in one process they are."""

    def _barrier(self) -> None:
        """Wait for the other workers, of which one process has none."""

    def _reduce(self, copies: Mapping[Key, Sequence[NDArray]], ctx: Context) -> dict[Key, NDArray]:
        """The sum of each key's copies, as a new array on ``ctx``."""
        totals = {}
        for key, arrays in copies.items():
            if is_row_sparse(arrays):
                if self._compression is not None:
                    warn(f"Gradient compression is for dense arrays, so the rows of key {key!r} are sent as they are.")
                own_ctx, device = place(ctx)
                totals[key] = wrap(NDArray, total_of_rows([array._stored for array in arrays], device), own_ctx)
                continue
            arrays = [array._dense() for array in arrays]
            if self._compression is not None:
                arrays = [self._compression((key, sender), array) for sender, array in enumerate(arrays)]
            totals[key] = arrays[0].copyto(ctx)
            for array in arrays[1:]:
                totals[key] += array.as_in_context(ctx)
        return totals

    def _matching(self, key: Any, value: Any) -> dict[Key, list[NDArray]]:
        grouped = _by_key(key, value)
        for name, arrays in grouped.items():
            if name not in self._values:
                raise MXNetError(f"Key {name!r} is not in the store. Call init() or broadcast() for it first.")
            for array in arrays:
                if array.shape != self._values[name].shape:
                    raise MXNetError(f"Key {name!r} has shape {self._values[name].shape}, got {array.shape}.")
        return grouped

    def init(self, key: Any, value: Any) -> None:
        """Store a copy of ``value`` under a new ``key``. Both may be lists."""
        grouped = _by_key(key, value)
        if repeated := [name for name, arrays in grouped.items() if name in self._values or len(arrays) > 1]:
            raise MXNetError(f"Key {repeated[0]!r} is initialized more than once. Use push() to change its value.")
        if len({isinstance(name, str) for name in (*grouped, *list(self._values)[:1])}) > 1:
            raise MXNetError("A store's keys must be all ints or all strings.")
        with autograd.pause():
            values = {name: array.copyto(array.context) for name, (array,) in grouped.items()}
            self._agree(values)
        self._values.update(values)

    def push(self, key: Any, value: Any, priority: int = 0) -> None:
        """Sum each key's arrays. The sum goes to the updater or optimizer, or without one replaces the value.

        Parameters
        ----------
        key
            An initialized key, or a list of them.
        value
            For each key, an NDArray in the stored shape, or a list with one per device. If all are row_sparse, so is
            their sum, which stores every row that any of them does.
        priority
            Ignored.
        """
        grouped = self._matching(key, value)
        if not grouped:
            return
        ctx = next(iter(grouped.values()))[0].context if self._sums_on_device else cpu()
        with autograd.pause():
            self._update(self._reduce(grouped, ctx))
        for name, arrays in grouped.items():
            self._last_pushed[name] = [array for array in arrays if isinstance(array, SparseArray)]

    def _update(self, totals: Mapping[Key, NDArray]) -> None:
        if self._updater is None:
            self._values.update(totals)
            return
        stored = {name: self._values[name].as_in_context(total.context) for name, total in totals.items()}
        self._values.update(stored)
        if isinstance(self._updater, Updater):  # it can update them all in one fused call
            self._updater(list(totals), list(totals.values()), list(stored.values()))
        else:
            for name, total in totals.items():
                self._updater(name, total, stored[name])

    def pull(self, key: Any, out: Any = None, priority: int = 0, ignore_sparse: bool = True) -> None:
        """Copy each key's value into its array or arrays in ``out``.

        Parameters
        ----------
        key
            An initialized key, or a list of them.
        out
            For each key, an NDArray in the stored shape, or a list of them. It is required.
        priority
            Ignored.
        ignore_sparse
            Whether to leave sparse arrays in ``out`` as they are, with a warning, since they usually want only the
            rows of ``row_sparse_pull``. An array that the key's last ``push`` sent is written in any case.
        """
        with autograd.pause():
            for name, targets in self._matching(key, out).items():
                for target in targets:
                    if ignore_sparse and target._stype != DENSE and not self._was_pushed(name, target):
                        warn(
                            f"pull() leaves the {target._stype} array for key {name!r} as it is. Use row_sparse_pull() "
                            "or Module.prepare() for some rows, or pass ignore_sparse=False for all."
                        )
                    else:
                        self._values[name].copyto(target)

    def _was_pushed(self, key: Key, array: Any) -> bool:
        """A gradient that is pushed and then pulled expects its sum, however it is stored."""
        return any(each._cell is array._cell for each in self._last_pushed.get(key, ()))

    def pushpull(self, key: Any, value: Any, out: Any = None, priority: int = 0) -> None:
        """``push``, then ``pull`` into ``out`` or else into ``value``. Sparse arrays are written too."""
        self.push(key, value)
        self.pull(key, value if out is None else out, ignore_sparse=False)

    def broadcast(self, key: Any, value: Any, out: Any, priority: int = 0) -> None:
        """``init``, then ``pull``. Sparse arrays are written too."""
        self.init(key, value)
        self.pull(key, out, ignore_sparse=False)

    def row_sparse_pull(self, key: Any, out: Any = None, priority: int = 0, row_ids: Any = None) -> None:
        """Copy some rows of each key's value into row_sparse arrays, which then store just those rows.

        Parameters
        ----------
        key
            An initialized key, or a list of them.
        out
            For each key, a RowSparseNDArray in the stored shape, or a list of them. It is required.
        priority
            Ignored.
        row_ids
            An NDArray of row numbers for all of ``out``, or one for each array there. They may have any shape, type
            and order, and may repeat. One that the value does not have is an MXNetError.

        Examples
        --------
        >>> store, out = mx.kv.create("local"), mx.nd.zeros((4, 1)).tostype("row_sparse")
        >>> store.init("w", mx.nd.array([[1], [2], [3], [4]]).tostype("row_sparse"))
        >>> store.row_sparse_pull("w", out, row_ids=mx.nd.array([3, 0, 3]))
        >>> out.indices.asnumpy().tolist(), out.data.asnumpy().tolist()
        ([0, 3], [[1.0], [4.0]])
        """
        self._matching(key, out)
        pairs = zip(key, out, strict=True) if isinstance(key, list | tuple) else [(key, out)]
        targets = [(name, target) for name, arrays in pairs for target in _as_list(arrays)]
        for name, target in targets:
            if target._stype != ROW_SPARSE:
                raise MXNetError(
                    f"row_sparse_pull needs a row_sparse out for key {name!r}, got {target._stype} storage."
                )
        ids = _ids_per_output(row_ids, len(targets))
        # All are chosen first, so that a bad id changes nothing.
        rows = [
            _selected_rows(name, self._values[name]._stored, each) for (name, _), each in zip(targets, ids, strict=True)
        ]
        for (_, target), chosen in zip(targets, rows, strict=True):
            target._cell.set(chosen.to(target._stored.device, target._stored.dtype))

    def set_gradient_compression(self, compression_params: Mapping[str, Any]) -> None:
        """Round what is pushed as ``{'type': '2bit', 'threshold': 0.5}`` says, carrying the error to the next push.

        ``compression_params`` is that dict. The store must be of a 'device', 'nccl' or 'dist' kind. Row-sparse
        arrays are sent unrounded, with a warning.
        """
        if "dist" not in self._kind and not self._sums_on_device:
            raise MXNetError(f"Gradient compression needs the kvstore 'device', got '{self._kind}'.")
        self._compression = TwoBit(compression_params)

    def set_optimizer(self, optimizer: Optimizer) -> None:
        self._set_updater(get_updater(optimizer))

    def _set_updater(self, updater: Callable[[Any, NDArray, NDArray], Any]) -> None:
        """Have ``updater(key, pushed, stored)`` change the stored array in place on each push."""
        self._updater = updater

    def _optimizing_updater(self) -> Updater:
        if not isinstance(self._updater, Updater):
            raise AssertionError("The store has no optimizer states. Call set_optimizer() first.")
        return self._updater

    def save_optimizer_states(self, fname: FilePath, dump_optimizer: bool = False) -> None:
        """Save the optimizer's states and, with ``dump_optimizer``, the optimizer with its counts and schedule."""
        contents = self._optimizing_updater().get_states(dump_optimizer)
        with atomic_write(fname) as file:
            file.write(contents)

    def load_optimizer_states(self, fname: FilePath) -> None:
        """Go on from a file of ``save_optimizer_states``, written here or by MXNet 1.9.1."""
        updater = self._optimizing_updater()
        states, optimizer = state_file.load(fname)
        updater._resume(states, optimizer or updater.optimizer)


_paths.publish(__name__, TwoBit)
