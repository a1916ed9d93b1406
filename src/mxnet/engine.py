"""The size of MXNet's bulks of operators. It is a tuning hint: here each operator runs when it is called."""

from __future__ import annotations

import operator
import threading
from contextlib import AbstractContextManager


class _Hint(threading.local):
    bulk_size = 0


_hint = _Hint()


def set_bulk_size(size: int) -> int:
    """Set this thread's bulk size to the integer ``size``, and return the earlier one.

    It has no effect: each operator runs when it is called.
    """
    earlier, _hint.bulk_size = _hint.bulk_size, operator.index(size)
    return earlier


class _BulkScope:
    def __init__(self, size: int) -> None:
        self._size = size
        self._earlier: list[int] = []

    def __enter__(self) -> _BulkScope:
        self._earlier.append(set_bulk_size(self._size))
        return self

    def __exit__(self, *exception: object) -> None:
        set_bulk_size(self._earlier.pop())


def bulk(size: int) -> AbstractContextManager[object]:
    """A ``with`` block in which the bulk size is ``size``. Like ``set_bulk_size``, it has no effect on operators."""
    return _BulkScope(size)
