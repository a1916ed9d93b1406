"""Batches of a data set, made on demand or ahead of time by workers."""

from __future__ import annotations

import multiprocessing
import pickle
import weakref
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.pool import Pool, ThreadPool
from multiprocessing.reduction import ForkingPickler
from typing import Any

from mxnet._core import modes
from mxnet._core.dataloader.pool import WatchedPool, WorkerPool
from mxnet._frontend import paths as _paths
from mxnet.context import cpu_pinned
from mxnet.gluon.data._queues import (
    ConnectionWrapper,
    Queue,
    SimpleQueue,
    fetcher_loop_v1,
    rebuild_ndarray,
    rebuild_np_ndarray,
    reduce_ndarray,
    reduce_np_ndarray,
    worker_loop_v1,
)
from mxnet.gluon.data.batching import _as_in_context, default_batchify_fn, default_mp_batchify_fn
from mxnet.gluon.data.sampler import BatchSampler, RandomSampler, SequentialSampler
from mxnet.util import is_np_array, is_np_shape

__all__ = ["DataLoader"]

Batchify = Callable[[list[Any]], Any]

# What a worker process was given at its start.
_worker_dataset: Any = None
_inherited_batchify_fn: Any = None


def _set_numpy_modes(shapes: bool, arrays: bool) -> None:
    modes.change(numpy_shapes=bool(shapes), numpy_arrays=bool(arrays))


def _worker_initializer(dataset: Any, active_shape: bool = False, active_array: bool = False) -> None:
    _set_numpy_modes(active_shape, active_array)
    _start_worker(dataset, None)


def _start_worker(dataset: Any, batchify_fn: Batchify | None) -> None:
    global _worker_dataset, _inherited_batchify_fn
    _worker_dataset, _inherited_batchify_fn = dataset, batchify_fn


def _thread_worker_fn(samples: Sequence[Any], batchify_fn: Batchify, dataset: Any) -> Any:
    return batchify_fn([dataset[index] for index in samples])


def _process_worker_fn(samples: Sequence[Any], batchify_fn: Batchify | None, dataset: None = None) -> Any:
    return _thread_worker_fn(samples, batchify_fn or _inherited_batchify_fn, _worker_dataset)


def _worker_fn(samples: Sequence[Any], batchify_fn: Batchify, dataset: None = None) -> bytes:
    """The task for a ``multiprocessing.Pool``, as other libraries' loaders use: it gives a pickled batch."""
    return bytes(ForkingPickler.dumps(_process_worker_fn(samples, batchify_fn), pickle.HIGHEST_PROTOCOL))


def _can_pickle(value: Any) -> bool:
    try:
        ForkingPickler.dumps(value)
    except (pickle.PicklingError, AttributeError, TypeError, RuntimeError):
        return False
    return True


class _MultiWorkerIter:
    """One pass over ``batch_sampler``, with ``prefetch`` batches ordered ahead from anything with ``apply_async``.

    Other libraries subclass it, and rely on its attributes and on ``_push_next``.
    """

    def __init__(
        self,
        worker_pool: Any,
        batchify_fn: Batchify | None,
        batch_sampler: Any,
        pin_memory: bool = False,
        pin_device_id: int = 0,
        worker_fn: Callable[..., Any] = _worker_fn,
        prefetch: int = 0,
        dataset: Any = None,
        data_loader: Any = None,
        timeout: float | None = 120,
    ) -> None:
        if isinstance(worker_pool, Pool) and not isinstance(worker_pool, ThreadPool):
            worker_pool = WatchedPool(worker_pool)
        self._worker_pool, self._worker_fn, self._timeout = worker_pool, worker_fn, timeout
        self._batchify_fn, self._batch_sampler, self._iter = batchify_fn, batch_sampler, iter(batch_sampler)
        self._pin_memory, self._pin_device_id = pin_memory, pin_device_id
        self._dataset, self._data_loader = dataset, data_loader
        self._data_buffer: dict[int, Any] = {}
        self._sent_idx = self._rcvd_idx = 0
        for _ in range(prefetch):
            self._push_next()

    def __len__(self) -> int:
        return len(self._batch_sampler)

    def __iter__(self) -> _MultiWorkerIter:
        return self

    def _push_next(self) -> None:
        """Order one more batch, if any is left."""
        if (samples := next(self._iter, None)) is not None:
            arguments = samples, self._batchify_fn, self._dataset
            self._data_buffer[self._sent_idx] = self._worker_pool.apply_async(self._worker_fn, arguments)
            self._sent_idx += 1

    def __next__(self) -> Any:
        self._push_next()
        if not self._data_buffer:
            raise StopIteration
        position, self._rcvd_idx = self._rcvd_idx, self._rcvd_idx + 1
        try:
            batch = self._data_buffer.pop(position).get(self._timeout)
        except multiprocessing.TimeoutError:
            raise multiprocessing.TimeoutError(
                f"The DataLoader's workers gave no batch {position} within {self._timeout} seconds. If loading is "
                "just slow, pass a larger timeout. To see where it stops, run with num_workers=0."
            ) from None
        except StopIteration as error:
            raise RuntimeError(f"Loading batch {position} raised StopIteration.") from error
        if self._dataset is None and self._worker_fn is not _process_worker_fn:
            batch = pickle.loads(batch)
        return _as_in_context(batch, cpu_pinned(self._pin_device_id)) if self._pin_memory else batch

    def next(self) -> Any:
        return self.__next__()


def _batches_of(dataset: Any, batch_size: int | None, shuffle: bool, sampler: Any, last_batch: str | None) -> Any:
    if batch_size is None:
        raise ValueError("A DataLoader needs a batch_size or a batch_sampler.")
    if sampler is None:
        sampler = (RandomSampler if shuffle else SequentialSampler)(len(dataset))
    elif shuffle:
        raise ValueError("A sampler sets the order itself, so leave shuffle out.")
    return BatchSampler(sampler, batch_size, last_batch or "keep")


class DataLoader:
    """An iterable of batches. Each loop over it is one pass over the data, and its length is the number of batches.

    Worker processes seed ``mx.random``, NumPy and ``random`` for each batch, from one draw of ``mx.random`` per pass.

    Parameters
    ----------
    dataset
        A ``Dataset``, or anything else with a length and items by index.
    batch_size
        The number of samples in a batch. It is required without a ``batch_sampler``.
    shuffle
        Whether each pass has a new random order, from NumPy's global generator.
    sampler
        Gives the indices in an order of its own, in place of ``shuffle``.
    last_batch
        What to do with a short last batch: ``"keep"``, which None means too, ``"discard"``, or ``"rollover"`` to start
        the next pass with it.
    batch_sampler
        Gives each batch's list of indices, in place of the four arguments before it.
    batchify_fn
        Makes a batch from a list of samples. None stacks them along a new first axis, into NDArrays of their type;
        samples that are tuples give a list with an array for each part.
    num_workers
        The number of processes that make batches ahead. 0 makes each in the caller, when it is asked for.
    pin_memory
        Whether batches are on ``cpu_pinned(pin_device_id)``, from where a copy to a GPU does not wait for it.
    pin_device_id
        The number of that context.
    prefetch
        How many batches the workers make ahead. None is two for each worker.
    thread_pool
        Whether the workers are threads instead of processes.
    timeout
        The seconds to wait for a batch from the workers, before ``multiprocessing.TimeoutError`` is raised.
    auto_reload
        Whether the workers begin each pass before it is asked for.

    Examples
    --------
    >>> dataset = mx.gluon.data.ArrayDataset(mx.nd.ones((5, 3)), mx.nd.arange(5))
    >>> for data, label in mx.gluon.data.DataLoader(dataset, batch_size=3):
    ...     print(data.shape, label.asnumpy().tolist())
    (3, 3) [0.0, 1.0, 2.0]
    (2, 3) [3.0, 4.0]
    """

    def __init__(
        self,
        dataset: Any,
        batch_size: int | None = None,
        shuffle: bool = False,
        sampler: Any = None,
        last_batch: str | None = None,
        batch_sampler: Any = None,
        batchify_fn: Batchify | None = None,
        num_workers: int = 0,
        pin_memory: bool = False,
        pin_device_id: int = 0,
        prefetch: int | None = None,
        thread_pool: bool = False,
        timeout: float = 120,
        auto_reload: bool = False,
    ) -> None:
        self._worker_pool: Any = None
        self._iter: Iterator[Any] | None = None
        if timeout <= 0:
            raise AssertionError(f"timeout must be a positive number of seconds, got {timeout}.")
        if batch_sampler is None:
            batch_sampler = _batches_of(dataset, batch_size, shuffle, sampler, last_batch)
        elif shuffle or any(given is not None for given in (batch_size, sampler, last_batch)):
            raise ValueError("A batch_sampler replaces batch_size, shuffle, sampler and last_batch. Leave them out.")
        self._dataset, self._batch_sampler = dataset, batch_sampler
        self._pin_memory, self._pin_device_id = pin_memory, pin_device_id
        self._num_workers, self._thread_pool, self._timeout = max(0, num_workers), thread_pool, timeout
        self._prefetch = 2 * self._num_workers if prefetch is None else max(0, int(prefetch))
        if batchify_fn is None:
            batchify_fn = default_mp_batchify_fn if self._num_workers else default_batchify_fn
        self._batchify_fn = batchify_fn
        self.auto_reload = auto_reload
        if self._num_workers:
            self._start_workers()
        if auto_reload:
            self.refresh()

    def __len__(self) -> int:
        return len(self._batch_sampler)

    def __iter__(self) -> Iterator[Any]:
        batches, self._iter = self._iter, None
        yield from self._prefetch_iter() if batches is None else batches
        if self.auto_reload and self._iter is None:
            self.refresh()

    def refresh(self) -> None:
        """Begin the next pass now, in place of any that was begun ahead."""
        self._iter = self._prefetch_iter() if self._num_workers else None

    def clean(self) -> None:
        """Drop a pass that was begun ahead."""
        self._iter = None

    def _start_workers(self) -> None:
        if self._thread_pool:
            self._worker_pool = ThreadPool(self._num_workers, _set_numpy_modes, (is_np_shape(), is_np_array()))
            weakref.finalize(self, self._worker_pool.terminate)
            return
        # Sent with each task, a batchify_fn follows changes to its state. A lambda can only be inherited.
        self._inherited = None if _can_pickle(self._batchify_fn) else self._batchify_fn
        self._worker_pool = WorkerPool(self._num_workers, _start_worker, (self._dataset, self._inherited))

    def _batches_made_here(self) -> Iterator[Any]:
        for samples in self._batch_sampler:
            batch = _thread_worker_fn(samples, self._batchify_fn, self._dataset)
            yield _as_in_context(batch, cpu_pinned(self._pin_device_id)) if self._pin_memory else batch

    def _prefetch_iter(self) -> Iterator[Any]:
        if not self._num_workers:
            return self._batches_made_here()
        batchify_fn: Batchify | None = self._batchify_fn
        if not self._thread_pool:
            if not self._worker_pool.is_running:
                self._start_workers()
            self._worker_pool.reseed()
            batchify_fn = None if batchify_fn is self._inherited else batchify_fn
        return _MultiWorkerIter(
            self._worker_pool,
            batchify_fn,
            self._batch_sampler,
            self._pin_memory,
            self._pin_device_id,
            worker_fn=_thread_worker_fn if self._thread_pool else _process_worker_fn,
            prefetch=self._prefetch,
            dataset=self._dataset if self._thread_pool else None,
            timeout=self._timeout,
        )


class DataLoaderV1(DataLoader):
    """``DataLoader`` with the arguments that it had in early versions.

    Parameters
    ----------
    dataset, batch_size, shuffle, sampler, last_batch, batch_sampler, batchify_fn
        Which samples make a batch and how, as for ``DataLoader``.
    num_workers, pin_memory, pin_device_id
        Where batches are made and put, as for ``DataLoader``.
    """

    def __init__(
        self,
        dataset: Any,
        batch_size: int | None = None,
        shuffle: bool = False,
        sampler: Any = None,
        last_batch: str | None = None,
        batch_sampler: Any = None,
        batchify_fn: Batchify | None = None,
        num_workers: int = 0,
        pin_memory: bool = False,
        pin_device_id: int = 0,
    ) -> None:
        batching = batch_size, shuffle, sampler, last_batch, batch_sampler, batchify_fn
        super().__init__(dataset, *batching, num_workers, pin_memory, pin_device_id)


_paths.publish(__name__, default_batchify_fn, default_mp_batchify_fn)
_paths.publish(__name__, ConnectionWrapper, Queue, SimpleQueue, fetcher_loop_v1, worker_loop_v1)
_paths.publish(__name__, rebuild_ndarray, rebuild_np_ndarray, reduce_ndarray, reduce_np_ndarray)
