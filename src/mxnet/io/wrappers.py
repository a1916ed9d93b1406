"""Iterators around other iterators."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from mxnet.io.base import DataBatch, DataDesc, WholeBatchIter

Renaming = Sequence[Mapping[str, str]] | None


def _next_or_none(iterator: Any) -> DataBatch | None:
    try:
        return iterator.next()
    except StopIteration:
        return None


class ResizeIter(WholeBatchIter):
    """Gives another iterator epochs of a chosen length.

    Parameters
    ----------
    data_iter
        The iterator, which starts again whenever it ends.
    size
        The number of batches in an epoch.
    reset_internal
        Whether ``reset`` starts ``data_iter`` again too. If not, each epoch goes on where the last one stopped.

    Examples
    --------
    >>> short = mx.io.NDArrayIter(np.array([1, 2]), batch_size=1)
    >>> [int(batch.data[0].asscalar()) for batch in mx.io.ResizeIter(short, 5)]
    [1, 2, 1, 2, 1]
    """

    def __init__(self, data_iter: Any, size: int, reset_internal: bool = True) -> None:
        super().__init__(data_iter.batch_size)
        self.data_iter, self.size, self.reset_internal, self.cur = data_iter, size, reset_internal, 0
        self.provide_data, self.provide_label = data_iter.provide_data, data_iter.provide_label
        if hasattr(data_iter, "default_bucket_key"):
            self.default_bucket_key = data_iter.default_bucket_key

    def reset(self) -> None:
        self.cur = 0
        if self.reset_internal:
            self.data_iter.reset()

    def _fetch(self) -> DataBatch | None:
        if self.cur == self.size:
            return None
        self.cur += 1
        if (batch := _next_or_none(self.data_iter)) is not None:
            return batch
        self.data_iter.reset()
        return _next_or_none(self.data_iter)


class PrefetchingIter(WholeBatchIter):
    """Joins the batches of one or more iterators, and fetches the next ones in threads meanwhile.

    An exception in an iterator is raised by the call that would have returned its batch.

    Parameters
    ----------
    iters
        An iterator, or a list of iterators with equally many examples.
    rename_data, rename_label
        For each iterator, a dict from all its names to new ones. None keeps the names.

    Examples
    --------
    >>> inner = mx.io.NDArrayIter(np.zeros((4, 3)), batch_size=2)
    >>> batches = mx.io.PrefetchingIter(inner, rename_data=[{"data": "left"}])
    >>> batches.provide_data[0].name, len(list(batches))
    ('left', 2)
    """

    def __init__(self, iters: Any, rename_data: Renaming = None, rename_label: Renaming = None) -> None:
        self.iters = iters if isinstance(iters, list) else [iters]
        if not self.iters:
            raise AssertionError("PrefetchingIter needs at least one iterator.")
        self.n_iter, self.rename_data, self.rename_label = len(self.iters), rename_data, rename_label
        super().__init__(self.provide_data[0][1][0])
        self._threads = ThreadPoolExecutor(self.n_iter, "regluon-prefetch")
        self._coming = self._request()

    @property
    def provide_data(self) -> list[Any]:
        """The descriptions of all the iterators' data, under their new names."""
        return self._describe("provide_data", self.rename_data)

    @property
    def provide_label(self) -> list[Any]:
        """The descriptions of all the iterators' labels, under their new names."""
        return self._describe("provide_label", self.rename_label)

    def reset(self) -> None:
        wait(self._coming)
        for iterator in self.iters:
            iterator.reset()
        self._coming = self._request()

    def _describe(self, attribute: str, renaming: Renaming) -> list[Any]:
        descriptions = []
        for position, iterator in enumerate(self.iters):
            for each in getattr(iterator, attribute) or ():
                details = (each.dtype, each.layout) if isinstance(each, DataDesc) else ()
                descriptions.append(DataDesc(renaming[position][each[0]], each[1], *details) if renaming else each)
        return descriptions

    def _request(self) -> list[Future[DataBatch | None]]:
        return [self._threads.submit(_next_or_none, iterator) for iterator in self.iters]

    def _fetch(self) -> DataBatch | None:
        batches = [batch for future in self._coming if (batch := future.result()) is not None]
        if not batches:
            return None
        if len(batches) < self.n_iter or len({batch.pad for batch in batches}) > 1:
            raise AssertionError("The iterators of a PrefetchingIter must have the same number of examples.")
        self._coming = self._request()
        return DataBatch(
            [array for batch in batches for array in batch.data],
            [array for batch in batches for array in batch.label or ()],
            batches[0].pad,
            batches[0].index,
            batches[0].bucket_key,
            self.provide_data,
            self.provide_label,
        )
