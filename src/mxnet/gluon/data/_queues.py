"""The parts from which programs build loaders of their own: queues that carry arrays, and the loops at their ends."""

from __future__ import annotations

import contextlib
import multiprocessing
import multiprocessing.queues
import os
from collections.abc import Callable, MutableMapping
from typing import Any

import numpy as np

from mxnet._core.docstrings import fill_doc
from mxnet._core.imperative.array import A, from_values
from mxnet.context import Context, cpu, cpu_pinned
from mxnet.gluon.data.batching import _as_in_context
from mxnet.ndarray import NDArray
from mxnet.ndarray.ndarray import _numpy_class

Reduced = tuple[Callable[..., NDArray], tuple[Any, ...]]

_PARTS = """
pid
    The sending process, which need not be alive any more.
fd
    The bytes of the elements, where MXNet has a descriptor of shared memory.
shape, dtype
    Those of the array.
"""


def _parts(data: NDArray) -> tuple[Any, ...]:
    return os.getpid(), data.asnumpy().tobytes(), data.shape, data.dtype


def _rebuilt(cls: type[A], content: bytes, shape: tuple[int, ...], dtype: Any) -> A:
    return from_values(cls, np.frombuffer(content, dtype).reshape(shape), Context("cpu_shared"), dtype)


def reduce_ndarray(data: NDArray) -> Reduced:
    """``rebuild_ndarray`` and its arguments for a copy of ``data``, as a pickler wants them."""
    return rebuild_ndarray, _parts(data)


def reduce_np_ndarray(data: NDArray) -> Reduced:
    """``rebuild_np_ndarray`` and its arguments for a copy of ``data``, as a pickler wants them."""
    return rebuild_np_ndarray, _parts(data)


@fill_doc(parts=_PARTS)
def rebuild_ndarray(pid: int, fd: bytes, shape: tuple[int, ...], dtype: Any) -> NDArray:
    """The NDArray that ``reduce_ndarray`` described, on ``cpu_shared(0)``.

    Parameters
    ----------
    {parts}
    """
    return _rebuilt(NDArray, fd, shape, dtype)


@fill_doc(parts=_PARTS)
def rebuild_np_ndarray(pid: int, fd: bytes, shape: tuple[int, ...], dtype: Any) -> NDArray:
    """The ``mx.np`` array that ``reduce_np_ndarray`` described, on ``cpu_shared(0)``.

    Parameters
    ----------
    {parts}
    """
    return _rebuilt(_numpy_class(), fd, shape, dtype)


class ConnectionWrapper:
    """The end ``conn`` of a ``multiprocessing.Pipe``, with all its attributes. Arrays travel through it as copies."""

    def __init__(self, conn: Any) -> None:
        self._conn = conn

    def send(self, obj: Any) -> None:
        """Pickle ``obj`` and send it."""
        self._conn.send(obj)

    def recv(self) -> Any:
        """Wait for the next object."""
        return self._conn.recv()

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_conn"), name)  # unpickling asks for attributes before there is a connection


class Queue(multiprocessing.queues.Queue):
    """A ``multiprocessing.Queue`` that can be subclassed. ``*args`` and ``**kwargs`` take its ``maxsize``."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"ctx": multiprocessing.get_context(), **kwargs})


class SimpleQueue(multiprocessing.queues.SimpleQueue):
    """A ``multiprocessing.SimpleQueue`` that can be subclassed. ``*args`` and ``**kwargs`` go to that class."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"ctx": multiprocessing.get_context(), **kwargs})


def worker_loop_v1(dataset: Any, key_queue: Any, data_queue: Any, batchify_fn: Callable[[list[Any]], Any]) -> None:
    """Make the batches that are ordered, until the order ``(None, None)`` comes. It is a worker's main function.

    Parameters
    ----------
    dataset
        Gives the samples by index.
    key_queue
        Brings the orders: a batch's number, and the list of its indices.
    data_queue
        Takes each batch, as a pair with its number first.
    batchify_fn
        Makes a batch from a list of samples.
    """
    while (order := key_queue.get())[0] is not None:
        number, indices = order
        data_queue.put((number, batchify_fn([dataset[index] for index in indices])))


def fetcher_loop_v1(
    data_queue: Any,
    data_buffer: MutableMapping[Any, Any],
    pin_memory: bool = False,
    pin_device_id: int = 0,
    data_buffer_lock: Any = None,
) -> None:
    """Collect the workers' batches, until ``(None, None)`` comes. It is a thread's main function.

    Parameters
    ----------
    data_queue
        Brings pairs of a number and a batch.
    data_buffer
        The dict that gets each batch under its number.
    pin_memory, pin_device_id
        Whether batches go to ``cpu_pinned(pin_device_id)``, and not to ``cpu(0)``.
    data_buffer_lock
        A lock to hold while writing to the dict, or None.
    """
    ctx = cpu_pinned(pin_device_id) if pin_memory else cpu()
    while (delivery := data_queue.get())[0] is not None:
        batch = _as_in_context(delivery[1], ctx)
        with data_buffer_lock or contextlib.nullcontext():
            data_buffer[delivery[0]] = batch
