"""The base of the iterators over files: which examples make up each batch of each epoch."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from mxnet.io.base import DataBatch, DataDesc, WholeBatchIter
from mxnet.io.options import Batching
from mxnet.ndarray import NDArray
from mxnet.ndarray._images import adopt

Arrays = tuple[np.ndarray | NDArray, np.ndarray | NDArray, np.ndarray]  # the data, labels and indices of a batch


class MXDataIter(WholeBatchIter):
    """The base of the iterators over files. Its ``getdata`` and ``getlabel`` give one array, not a list.

    Programs make a subclass such as ``CSVIter`` or ``ImageRecordIter``. With ``round_batch``, the last batch is filled
    from the next pass over the examples, and the next epoch goes on from there. Without it, that batch is filled from
    the one before, and every epoch has every example.

    Parameters
    ----------
    batching
        The subclass's options for the size, rounding and names of batches.
    order_of_pass
        Gives the examples' numbers, in order, for the pass of a given number.
    """

    def __init__(self, batching: Batching, order_of_pass: Callable[[int], np.ndarray]) -> None:
        super().__init__(batching.batch_size)
        self._round_batch, self._order_of_pass = batching.round_batch, order_of_pass
        self._pass, self._repeats_first = 0, False
        self._plan_epoch(skipped=0)
        self.first_batch: DataBatch | None = self._batch(0)
        self.current_batch = first = self.first_batch
        self.provide_data = [DataDesc(batching.data_name, first.data[0].shape, first.data[0].dtype)]
        self.provide_label = [DataDesc(batching.label_name, first.label[0].shape, first.label[0].dtype)]

    def reset(self) -> None:
        finished = self._delivered == len(self._batches)
        self._pass, self.first_batch = self._pass + 1, None
        self._plan_epoch(skipped=self._pad if finished and self._round_batch else 0)

    def debug_skip_load(self) -> None:
        """Give the current batch again and again, to time a model without its input."""
        self._repeats_first = True

    def getdata(self) -> Any:
        return self.current_batch.data[0]

    def getlabel(self) -> Any:
        return self.current_batch.label[0]

    def _load(self, number: int) -> Arrays:
        """New arrays for the examples ``self._batches[number]``."""
        raise NotImplementedError

    def _plan_epoch(self, skipped: int) -> None:
        order = self._order_of_pass(self._pass)
        order = order[skipped:] if len(order) >= self.batch_size else order
        self._pad = -len(order) % self.batch_size
        if self._round_batch or len(order) < self.batch_size:
            filling = np.resize(self._order_of_pass(self._pass + 1), self._pad)
        else:
            filling = order[-self.batch_size :][: self._pad]
        self._batches = np.concatenate([order, filling]).reshape(-1, self.batch_size)
        self._delivered = 0

    def _batch(self, number: int) -> DataBatch:
        data, labels, indices = self._load(number)
        pad = self._pad if number == len(self._batches) - 1 else 0
        arrays = [each if isinstance(each, NDArray) else adopt(each) for each in (data, labels)]
        return DataBatch(arrays[:1], arrays[1:], pad, indices.astype(np.uint64))

    def _fetch(self) -> DataBatch | None:
        if self._repeats_first:
            return self.current_batch
        if self._delivered == len(self._batches):
            return None
        batch, self.first_batch = self.first_batch, None
        self._delivered += 1  # first, so that a caller may go on after a batch that fails
        return batch or self._batch(self._delivered - 1)
