"""Keeps glibc's heap from growing while a program collects small results.

PyTorch allocates with ``posix_memalign``, which takes a larger block and frees both ends. Small objects that live long
settle in those ends, so the tensor leaves a hole of exactly its size, and the next tensor of that size does not fit.
The native module's allocator keeps the ends in the block. Holes that arise anyway, without that module or in libraries
that align for themselves, have their pages returned whenever the heap has grown.
"""

from __future__ import annotations

import ctypes
import math
import platform
from time import monotonic

import torch

from mxnet._core import devices
from mxnet._core.kernels import native

# Both were run, and their c10/core/Allocator.h agrees with csrc/bindings/allocator.cpp.
_OLDEST_KNOWN_TORCH, _NEWEST_KNOWN_TORCH = (2, 6), (2, 14)
_GROWTH_BYTES = 16 << 20  # between two trims
_CHECK_SECONDS = 0.01
_LARGEST_HEAP_BLOCK = 32 << 20  # glibc maps larger ones by themselves


class _Mallinfo(ctypes.Structure):
    _fields_ = (("arena", ctypes.c_int), ("others", ctypes.c_int * 9))


def _replace_allocator() -> bool:
    if not (native.available and hasattr(native.module, "replace_allocator")):  # built only for glibc on x86-64
        return False
    release = tuple(map(int, torch.__version__.split(".")[:2]))
    if not _OLDEST_KNOWN_TORCH <= release <= _NEWEST_KNOWN_TORCH or not native.module.replace_allocator():
        return False
    # glibc keeps twice its largest freed block at the heap's top. With less, each call would fault its pages in anew.
    torch.empty(_LARGEST_HEAP_BLOCK - (1 << 16), dtype=torch.uint8, device="cpu")
    return True


_libc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
if _libc is not None:
    _libc.mallinfo.restype = _Mallinfo
    _libc.malloc_trim.argtypes = [ctypes.c_size_t]

has_own_allocator = _replace_allocator()
_size_at_trim = _libc.mallinfo().arena if _libc else 0
_next_check = 0.0 if _libc else math.inf


def trim() -> None:
    """Hand the heap's free pages back to the operating system."""
    global _size_at_trim
    if _libc is not None:
        _libc.malloc_trim(0)
        _size_at_trim = _libc.mallinfo().arena


def trim_if_grown() -> None:
    """Cheap enough for every call. A heap that has stopped growing is left alone, so that its pages stay mapped."""
    global _next_check, _size_at_trim
    if (start := monotonic()) < _next_check or _libc is None:
        return
    size = _libc.mallinfo().arena
    # mallinfo visits every free block, so a heap with many is checked less often.
    _next_check = start + max(_CHECK_SECONDS, 50 * min(monotonic() - start, _CHECK_SECONDS))
    if ctypes.c_int(size - _size_at_trim).value > _GROWTH_BYTES:  # the sizes wrap around at 32 bits
        _libc.malloc_trim(0)
        _size_at_trim = size


devices.cpu_caches.append(trim)
