"""Carries Python objects with arrays in them from one process to another, the large arrays in shared memory.

The memory is anonymous (``memfd_create``) and travels as a file descriptor. It has no name to clean up and takes no
room in /dev/shm, and the system frees it with its last user, however the processes end. Where it cannot be had, the
arrays go inside the message.
"""

from __future__ import annotations

import io
import os
import pickle
from multiprocessing import reduction
from typing import Any, NamedTuple

import numpy as np
import torch

from mxnet._core.devices import CPU, Context, place
from mxnet._core.imperative.array import A, Array, copy_to_context, tensor_from_numpy, tensor_to_numpy
from mxnet._core.imperative.sparse_array import SparseArray, wrap
from mxnet._core.kernels.sparse.formats import Csr, Sparse

_LEAST_SHARED_BYTES = 1 << 17  # a smaller array is quicker to copy than to map, and mappings are limited in number
_ALIGNMENT = 64


class Parcel(NamedTuple):
    message: bytes
    spans: list[tuple[int, int]]  # where each large array starts and ends in the shared memory
    descriptor: int | None


def relabelled(array: A, ctx: Context) -> A:
    """The array on a CPU context, without a copy if it is in the CPU's memory already."""
    return wrap(type(array), array._stored.to(CPU), place(ctx)[0])


def pinned(array: A, ctx: Context) -> A:
    """The array on a ``cpu_pinned`` context. It reaches page-locked memory only on its way to a GPU (``upload``)."""
    if array._ctx.device_type == "cpu_shared":  # made for this batch, where any other may be a buffer that is reused
        return relabelled(array, ctx)
    return copy_to_context(array._detached(), ctx)


def _arrived(cls: type[A], values: np.ndarray) -> A:
    return cls._wrap(tensor_from_numpy(values), place(Context("cpu_shared"))[0])


def _arrived_sparse(layout: type[Sparse], shape: tuple[int, ...], *parts: np.ndarray) -> Array:
    arguments: list[Any] = [*map(tensor_from_numpy, parts), shape]
    return wrap(Array, layout(*arguments), place(Context("cpu_shared"))[0])


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, SparseArray):
            stored = value._stored
            parts = [stored.data, stored.indices, *([stored.indptr] if isinstance(stored, Csr) else [])]
            return _arrived_sparse, (type(stored), tuple(stored.shape), *map(tensor_to_numpy, parts))
        return (_arrived, (type(value), tensor_to_numpy(value._t))) if isinstance(value, Array) else NotImplemented


def _pickled(value: Any, large: list[memoryview] | None) -> bytes:
    def stays_inside(buffer: pickle.PickleBuffer) -> bool:
        if large is None or buffer.raw().nbytes < _LEAST_SHARED_BYTES:
            return True
        large.append(buffer.raw())
        return False

    stream = io.BytesIO()
    _Pickler(stream, 5, buffer_callback=stays_inside).dump(value)
    return stream.getvalue()


def _share(buffers: list[memoryview]) -> tuple[list[tuple[int, int]], int]:
    descriptor, spans, start = os.memfd_create("regluon-batch"), [], 0
    try:
        for buffer in buffers:
            done = 0
            while done < len(buffer):  # writing, unlike mapping, reports a lack of memory as an error
                done += os.pwrite(descriptor, buffer[done:], start + done)
            spans.append((start, start + done))
            start += done + -done % _ALIGNMENT
    except OSError:
        os.close(descriptor)
        raise
    return spans, descriptor


def pack(value: Any) -> Parcel:
    """A snapshot of ``value``, ready for ``send``."""
    large: list[memoryview] = []
    message = _pickled(value, large if hasattr(os, "memfd_create") else None)
    if not large:
        return Parcel(message, [], None)
    try:
        return Parcel(message, *_share(large))
    except OSError:
        return Parcel(_pickled(value, None), [], None)


def send(connection: Any, parcel: Parcel) -> None:
    connection.send(parcel.spans)
    connection.send_bytes(parcel.message)
    if parcel.descriptor is not None:
        reduction.send_handle(connection, parcel.descriptor, 0)
        os.close(parcel.descriptor)


def receive(connection: Any) -> tuple[bytes, list[np.ndarray]]:
    """The next parcel's message and buffers, for ``unpack``. They hold no file descriptor."""
    spans, message = connection.recv(), connection.recv_bytes()
    if not spans:
        return message, []
    descriptor = reduction.recv_handle(connection)
    try:
        memory = _mapped(descriptor, spans[-1][1])
    finally:
        os.close(descriptor)
    return message, [memory[start:end] for start, end in spans]


def unpack(message: bytes, buffers: list[np.ndarray]) -> Any:
    return pickle.loads(message, buffers=buffers)


def _mapped(descriptor: int, size: int) -> np.ndarray:
    try:  # Python's own mmap would keep a descriptor open for as long as the batch lives
        return torch.from_file(f"/proc/self/fd/{descriptor}", shared=True, size=size, dtype=torch.uint8).numpy()
    except RuntimeError:
        with open(descriptor, "rb", closefd=False) as file:
            return np.fromfile(file, np.uint8, size)
