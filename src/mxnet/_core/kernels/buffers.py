"""Memory for the outputs of native kernels, reused once its tensors are gone.

The system allocator hands large blocks back to the operating system, and touching a fresh one costs a page fault
per 4 KiB. For a kernel as simple as BatchNorm, that takes longer than the work.
"""

from __future__ import annotations

import contextlib
import math
import mmap
import weakref
from collections.abc import Sequence

import torch
from torch import Tensor

from mxnet._core import devices

SMALLEST_BYTES = 1 << 20
IDLE_LIMIT_BYTES = 1 << 30

# A block may come back at any allocation, on any thread, so there is no lock: each list operation is atomic.
_idle: list[mmap.mmap] = []  # oldest first
_leases: dict[int, tuple[weakref.ref[memoryview], mmap.mmap]] = {}


def empty_like(model: Tensor) -> Tensor:
    """An uninitialised CPU tensor with the shape, type and layout of ``model``, which must be dense."""
    if model.nbytes < SMALLEST_BYTES:
        return torch.empty_like(model)
    return empty_strided(model.shape, model.stride(), model.dtype)


def empty(shape: tuple[int, ...], dtype: torch.dtype) -> Tensor:
    """An uninitialised, row-major CPU tensor."""
    if math.prod(shape) * dtype.itemsize < SMALLEST_BYTES:
        return torch.empty(shape, dtype=dtype)
    return empty_strided(shape, [math.prod(shape[axis + 1 :]) for axis in range(len(shape))], dtype)


def empty_strided(shape: Sequence[int], strides: Sequence[int], dtype: torch.dtype) -> Tensor:
    """An uninitialised CPU tensor. The strides must leave no gaps."""
    count = torch.Size(shape).numel()
    if count * dtype.itemsize < SMALLEST_BYTES:
        return torch.empty_strided(shape, strides, dtype=dtype)
    block = _take(_size_class(count * dtype.itemsize))
    # The tensor's storage keeps the view alive, through all its aliases.
    view = memoryview(block)
    lease = weakref.ref(view, _give_back)
    _leases[id(lease)] = lease, block
    return torch.frombuffer(view, dtype=dtype, count=count).as_strided_(shape, strides)


def laid_out_like(tensor: Tensor, model: Tensor) -> Tensor:
    """``tensor``, or a copy of it with the layout of the dense ``model``, which has the same shape and type."""
    if tensor.stride() == model.stride() or (tensor.is_contiguous() and model.is_contiguous()):
        return tensor
    return empty_like(model).copy_(tensor)


def idle_bytes() -> int:
    return sum(map(len, _idle))


def release() -> None:
    """Hand the idle blocks back to the operating system."""
    _idle.clear()


def _size_class(size: int) -> int:
    """Rounds up by at most an eighth, so that inputs of varying size share blocks."""
    step = 1 << (size.bit_length() - 4)
    return -(-size // step) * step


def _take(size: int) -> mmap.mmap:
    for block in _idle[::-1]:
        if len(block) == size:
            try:
                _idle.remove(block)
            except ValueError:  # another thread was first
                continue
            return block
    try:
        # Private, so that a forked worker cannot write into its parent's tensors.
        block = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError as error:
        release()
        raise MemoryError(f"Could not allocate {size / 2**20:.0f} MiB: {error.strerror}.") from None
    with contextlib.suppress(AttributeError, OSError):  # not every system has huge pages
        block.madvise(mmap.MADV_HUGEPAGE)
    return block


def _give_back(lease: weakref.ref[memoryview]) -> None:
    _idle.append(_leases.pop(id(lease))[1])
    while idle_bytes() > IDLE_LIMIT_BYTES:
        del _idle[:1]


devices.cpu_caches.append(release)
