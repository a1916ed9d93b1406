"""Samplers: the orders in which a data set's indices are visited."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

__all__ = ["BatchSampler", "FilterSampler", "RandomSampler", "Sampler", "SequentialSampler"]


class Sampler:
    """An iterable of indices that knows its length."""

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError(f"{type(self).__name__} must define __iter__.")

    def __len__(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} must define __len__.")


class SequentialSampler(Sampler):
    """``length`` consecutive indices from ``start``.

    Examples
    --------
    >>> list(mx.gluon.data.SequentialSampler(3, start=10))
    [10, 11, 12]
    """

    def __init__(self, length: int, start: int = 0) -> None:
        self._length, self._start = length, start

    def __iter__(self) -> Iterator[int]:
        return iter(range(self._start, self._start + self._length))

    def __len__(self) -> int:
        return self._length


class RandomSampler(Sampler):
    """The indices below ``length``, which NumPy's global generator shuffles for each pass.

    So it is ``np.random.seed`` that makes the order repeatable.

    Examples
    --------
    >>> sorted(mx.gluon.data.RandomSampler(4))
    [0, 1, 2, 3]
    """

    def __init__(self, length: int) -> None:
        self._length = length

    def __iter__(self) -> Iterator[int]:
        return iter(np.random.permutation(self._length).tolist())

    def __len__(self) -> int:
        return self._length


class FilterSampler(Sampler):
    """The indices of the samples of ``dataset`` for which ``fn(sample)`` is true. It reads them all once, when made.

    Examples
    --------
    >>> list(mx.gluon.data.FilterSampler(lambda x: x > 0, [5, -1, 2]))
    [0, 2]
    """

    def __init__(self, fn: Callable[[Any], Any], dataset: Any) -> None:
        self._fn, self._dataset = fn, dataset
        self._indices = [index for index in range(len(dataset)) if fn(dataset[index])]

    def __iter__(self) -> Iterator[int]:
        return iter(self._indices)

    def __len__(self) -> int:
        return len(self._indices)


class BatchSampler(Sampler):
    """Groups another sampler's indices into lists.

    Parameters
    ----------
    sampler
        The indices: a ``Sampler``, or any iterable with a length.
    batch_size
        The number of indices in a list.
    last_batch
        What to do with a short last one: ``"keep"``, ``"discard"``, or ``"rollover"`` to start the next pass with it.

    Examples
    --------
    >>> batches = mx.gluon.data.BatchSampler(range(3), 2, last_batch="rollover")
    >>> list(batches), list(batches)
    ([[0, 1]], [[2, 0], [1, 2]])
    """

    def __init__(self, sampler: Any, batch_size: int, last_batch: str = "keep") -> None:
        if last_batch not in ("keep", "discard", "rollover"):
            raise ValueError(f"last_batch must be 'keep', 'discard' or 'rollover', got {last_batch!r}.")
        if batch_size < 1 or batch_size != int(batch_size):
            raise ValueError(f"batch_size must be a whole number of 1 or more, got {batch_size!r}.")
        self._sampler, self._batch_size, self._last_batch = sampler, int(batch_size), last_batch
        self._prev: list[Any] = []

    def __iter__(self) -> Iterator[list[Any]]:
        pending, self._prev = self._prev, []
        for index in self._sampler:
            pending.append(index)
            if len(pending) == self._batch_size:
                yield pending
                pending = []
        if self._last_batch == "rollover":
            self._prev = pending
        elif self._last_batch == "keep" and pending:
            yield pending

    def __len__(self) -> int:
        whole, rest = divmod(len(self._prev) + len(self._sampler), self._batch_size)
        return whole + (rest > 0 and self._last_batch == "keep")
