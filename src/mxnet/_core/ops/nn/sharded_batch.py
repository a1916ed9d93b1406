"""Finds the other shards of a SyncBatchNorm's batch: in other threads, and on other workers."""

from __future__ import annotations

import weakref

from torch import Tensor

from mxnet._core import layers
from mxnet._core.distributed import barrier, threads, workers
from mxnet._core.errors import warn
from mxnet._core.kernels.batch_norm import Options, synchronized
from mxnet._core.kernels.batch_norm.synchronized import Normalized, Shard

_warned: weakref.WeakSet[object] = weakref.WeakSet()


def normalize(shard: Shard, options: Options, devices: int, key: str) -> Normalized | None:
    """This shard's part of the whole batch's result. None if it has no partners."""
    job = workers.current()
    channels = shard.x.shape[options.axis]

    def exchange(direction: str, values: Tensor) -> Tensor:
        assert job is not None
        return job.gather(workers.Activity(f"in SyncBatchNorm's {direction} pass", [f"{channels} channels"]), values)

    def compute(shards: list[Shard]) -> list[Normalized]:
        return synchronized.normalize(shards, options, exchange if job else None)

    if devices > 1:
        if result := barrier.compute_together(key, devices, shard, compute):
            return result
        # With a device for each worker, num_devices may well be meant as the number of workers.
        if job is None or threads.of_current_model().forward.loops_over_contexts():
            _warn_of_own_statistics(devices, key)
    return compute([shard])[0] if job else None


def _warn_of_own_statistics(devices: int, key: str) -> None:
    model = layers.current_model()
    if model not in _warned:
        _warned.add(model)
        warn(
            f"SyncBatchNorm {layers.current_layer() or repr(key)} expects {devices} devices, but the others did not "
            "run at the same time, so its statistics are per device. A plain loop over contexts cannot be "
            "synchronised. Run a process for each device, with `regluon run --workers N` and kvstore='dist_sync', or "
            "a thread for each context. Until threads have first run a model together, one waits only "
            f"{threads.GRACE_SECONDS:g} s for the others to enter it (the main thread "
            f"{threads.MAIN_THREAD_GRACE_SECONDS:g} s): if yours were late, load their data before you start them."
        )
