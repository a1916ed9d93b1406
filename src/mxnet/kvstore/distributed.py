"""The store for several processes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from mxnet._core.distributed import buckets, rows
from mxnet._core.distributed.workers import Activity, Workers
from mxnet._core.errors import warn
from mxnet._core.imperative.sparse_array import wrap
from mxnet.context import Context
from mxnet.kvstore.kvstore import Key, KVStore, is_row_sparse
from mxnet.ndarray import NDArray
from mxnet.optimizer import SGLD, Optimizer, Updater


class DistributedStore(KVStore):
    """``dist_sync``. There are no servers: each worker keeps all values, and applies the same sums to them."""

    def __init__(self, kind: str, workers: Workers) -> None:
        super().__init__(kind)
        self._workers = workers
        self._sums_on_device = True  # which lets NCCL carry what is on GPUs
        self._warned_of_scale = False

    @property
    def rank(self) -> int:
        return self._workers.rank

    @property
    def num_workers(self) -> int:
        return self._workers.size

    def _barrier(self) -> None:
        self._workers.gather(Activity("waiting at a barrier"))

    def _agree(self, values: Mapping[Key, NDArray]) -> None:
        dense, sparse = _by_storage(values)
        if dense or not sparse:
            tensors = [each._t for each in dense.values()]
            buckets.copy_from_first(self._workers, _activity("initializing keys", dense), tensors)
        if sparse:
            stored = [each._stored for each in sparse.values()]
            firsts = rows.of_first(self._workers, _activity("initializing keys", sparse), stored)
            for array, first in zip(sparse.values(), firsts, strict=True):
                array._cell.set(first)

    def _reduce(self, copies: Mapping[Key, Sequence[NDArray]], ctx: Context) -> dict[Key, NDArray]:
        # Filling a message copies, so a lone array needs no sum of its own.
        own = {key: arrays[0].as_in_context(ctx) for key, arrays in copies.items()}
        own |= super()._reduce({key: each for key, each in copies.items() if len(each) > 1 or self._compression}, ctx)
        dense, sparse = _by_storage(own)
        sums: dict[Key, Any] = {}
        if dense:
            tensors = [each._dense()._t for each in dense.values()]
            totals = buckets.summed(self._workers, _activity("summing arrays", dense), tensors)
            sums.update(zip(dense, totals, strict=True))
        if sparse:
            stored = [each._stored for each in sparse.values()]
            sums.update(
                zip(sparse, rows.summed(self._workers, _activity("summing arrays", sparse), stored), strict=True)
            )
        return {key: wrap(NDArray, sums[key], each._ctx) for key, each in own.items()}

    def _update(self, totals: Mapping[Key, NDArray]) -> None:
        optimizer = self._updater.optimizer if isinstance(self._updater, Updater) else None
        self._align(optimizer)
        super()._update(totals)
        if isinstance(optimizer, SGLD):  # each worker has drawn its own noise
            self._agree({key: self._values[key] for key in totals})

    def _align(self, optimizer: Optimizer | None) -> None:
        """See to it that all workers make the same update, as MXNet's one optimizer on the servers did."""
        terms = ["no optimizer" if self._updater is None else "an updater"]
        if optimizer is not None:
            rate = "a schedule" if optimizer.lr_scheduler else f"learning rate {float(optimizer.lr):.6g}"
            terms = [
                type(optimizer).__name__,
                rate,
                f"wd {float(optimizer.wd):.6g}",
                f"made {optimizer.num_update} updates",
            ]
        advice = "Their weights would drift apart. Give all the same optimizer, and load saved states on all."
        own = float(optimizer.rescale_grad) if optimizer else 1
        scales = self._workers.gather(Activity("updating weights", terms, (), advice), [own]).flatten().tolist()
        if optimizer is not None and len(set(scales)) > 1:
            optimizer.rescale_grad = scales[0]
            if not self._warned_of_scale:
                self._warned_of_scale = True
                warn(
                    f"The workers scale the summed gradient by different factors, {scales}, so all use worker 0's. "
                    "Pass step() the same number on every worker: usually the size of all their batches together."
                )


def _by_storage(values: Mapping[Key, NDArray]) -> tuple[dict[Key, Any], dict[Key, Any]]:
    """Those that travel whole, and those of which only the stored rows do."""
    sparse = {key: each for key, each in values.items() if is_row_sparse([each])}
    return {key: each for key, each in values.items() if key not in sparse}, sparse


def _activity(verb: str, values: Mapping[Key, NDArray]) -> Activity:
    return Activity(verb, [f"key {key!r} as" for key in values])
