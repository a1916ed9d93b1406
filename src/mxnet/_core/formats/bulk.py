"""Reading large runs of a file into fresh memory. Most of the time goes to page faults, which threads can share."""

from __future__ import annotations

import errno
import mmap
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

AVAILABLE = hasattr(os, "preadv")
SMALLEST_BYTES = 1 << 18
_PIECE_BYTES = 1 << 23
_MOST_THREADS = 4
_NUMPY_ASKS_FOR_HUGE_PAGES = 1 << 22

Run = tuple[int, memoryview]  # an offset in the file, and where its bytes go


def allocate(size: int) -> np.ndarray:
    """Uninitialised bytes in ordinary pages. In a virtual machine, fresh huge ones can take three times as long."""
    if size < _NUMPY_ASKS_FOR_HUGE_PAGES:
        return np.empty(size, np.uint8)
    try:
        return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), np.uint8)
    except OSError as error:
        raise MemoryError(f"Could not allocate {size / 2**20:.0f} MiB: {error.strerror}.") from None


def fill(descriptor: int, runs: Sequence[Run]) -> None:
    """Read all runs. Raises OSError if the file ends before one does."""

    def read(piece: Run) -> None:
        offset, target = piece
        while len(target):
            if not (count := os.preadv(descriptor, [target], offset)):
                raise OSError(errno.EIO, "it was cut short while it was being read")
            offset, target = offset + count, target[count:]

    pieces = [
        (offset + start, target[start : start + _PIECE_BYTES])
        for offset, target in runs
        for start in range(0, len(target), _PIECE_BYTES)
    ]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
        try:
            results = threads.map(read, pieces)
        except RuntimeError:  # no thread may start, as while Python exits
            results = map(read, pieces)
        list(results)
