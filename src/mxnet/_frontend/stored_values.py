"""Dense handles on the memory of arrays of any storage type, for code that treats all elements alike."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mxnet._core.imperative.array import A
from mxnet._core.imperative.sparse_array import SparseArray
from mxnet._core.kernels.sparse.formats import RowSparse
from mxnet._core.ops.sparse.updates import filled


def stored_values(array: A) -> A:
    """The array without the zeros that it does not store, for a norm or a check. It is never empty."""
    if not isinstance(array, SparseArray):
        return array
    data = array._stored.data
    return array._wrap(data if data.numel() else data.new_zeros(1), array._ctx)


@contextmanager
def editing_stored_values(array: A) -> Iterator[A]:
    """``stored_values``, to be written in place by something that keeps a zero zero."""
    yield stored_values(array)
    if isinstance(array, SparseArray):
        array._cell.set(array._stored)


def all_elements(value: Any) -> Any:
    """A dense handle that writes to an array, or one for each array in nested tuples and lists."""
    if isinstance(value, list | tuple):
        return type(value)(map(all_elements, value))
    if not isinstance(value, SparseArray):
        return value
    if isinstance(stored := value._stored, RowSparse):  # so that the dense form is no second copy
        filled(stored)
        value._cell.set(stored)
    return value._wrap(value._t, value._ctx)
