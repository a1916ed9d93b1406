"""What every iterator has in common: descriptions of inputs, batches, and the protocol."""

from __future__ import annotations

import collections
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np


class DataDesc(collections.namedtuple("DataDesc", ["name", "shape"])):
    """The name and shape of an input, as a pair that also has a ``dtype`` and a ``layout``.

    Parameters
    ----------
    name
        The name of the variable that the input feeds.
    shape
        The shape of a whole batch.
    dtype
        The type of the elements.
    layout
        A letter for each axis, such as "NCHW" or "TNC". ``N`` marks the axis of the examples.

    Examples
    --------
    >>> name, shape = mx.io.DataDesc("data", (8, 3))
    >>> name, shape
    ('data', (8, 3))
    """

    dtype: Any
    layout: str | None

    def __new__(cls, name: str, shape: Sequence[int], dtype: Any = np.float32, layout: str | None = "NCHW") -> Self:
        description = super().__new__(cls, name, shape)
        description.dtype, description.layout = dtype, layout
        return description

    def __repr__(self) -> str:
        return f"DataDesc[{self.name},{self.shape},{self.dtype},{self.layout}]"

    @staticmethod
    def get_batch_axis(layout: str | None) -> int:
        """The position of ``N`` in ``layout``: 0 for None, and -1 if there is no ``N``."""
        return 0 if layout is None else layout.find("N")

    @staticmethod
    def get_list(shapes: Iterable[Any], types: Iterable[Any] | None) -> list[DataDesc]:
        """Descriptions from ``shapes``, pairs of name and shape, and ``types``, pairs of name and type.

        With None for the types, all are float32.
        """
        type_of = collections.defaultdict(lambda: np.float32) if types is None else dict(types)
        return [DataDesc(name, shape, type_of[name]) for name, shape in shapes]


class DataBatch:
    """One batch, as an iterator gives it and a Module takes it. Each argument becomes an attribute.

    Parameters
    ----------
    data
        A list of NDArrays, one for each input.
    label
        A list of NDArrays, or None.
    pad
        How many examples at the end only fill the batch.
    index
        The numbers of the examples, if they are known.
    bucket_key
        The bucket that a ``BucketingModule`` uses for this batch.
    provide_data, provide_label
        Lists of ``DataDesc`` for this batch, where shapes differ from batch to batch.

    Examples
    --------
    >>> print(mx.io.DataBatch([mx.nd.zeros((4, 2))], [mx.nd.zeros(4)]))
    DataBatch: data shapes: [(4, 2)] label shapes: [(4,)]
    """

    def __init__(
        self,
        data: Any,
        label: Any = None,
        pad: int | None = None,
        index: Any = None,
        bucket_key: Any = None,
        provide_data: Any = None,
        provide_label: Any = None,
    ) -> None:
        for name, arrays in ("data", data), ("label", label):
            if not isinstance(arrays, list | tuple | None):
                raise AssertionError(f"{name} must be a list of NDArrays, got {type(arrays).__name__}. Write [{name}].")
        self.data, self.label, self.pad, self.index = data, label, pad, index
        self.bucket_key, self.provide_data, self.provide_label = bucket_key, provide_data, provide_label

    def __str__(self) -> str:
        data, label = [each.shape for each in self.data], [each.shape for each in self.label or ()]
        return f"{type(self).__name__}: data shapes: {data} label shapes: {label or None}"


class DataIter:
    """The base of iterators. A subclass defines ``next``, or ``iter_next`` and the ``get`` methods.

    A loop over one gives the ``DataBatch`` objects of an epoch, each of ``batch_size`` examples. Call ``reset`` before
    the next. For a Module, a subclass also has ``provide_data`` and ``provide_label``, lists of ``DataDesc``.
    """

    def __init__(self, batch_size: int = 0) -> None:
        self.batch_size = batch_size

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> DataBatch:
        return self.next()

    def next(self) -> DataBatch:
        """The next batch. Raises StopIteration at the end of an epoch."""
        if not self.iter_next():
            raise StopIteration
        return DataBatch(self.getdata(), self.getlabel(), self.getpad(), self.getindex())

    def reset(self) -> None:
        """Start a new epoch."""

    def iter_next(self) -> Any:
        """Move to the next batch, and say whether there is one."""

    def getdata(self) -> Any:
        """The data of the current batch."""

    def getlabel(self) -> Any:
        """The labels of the current batch."""

    def getindex(self) -> Any:
        """The numbers of the examples in the current batch, if they are known."""

    def getpad(self) -> Any:
        """How many examples only fill the current batch."""


class WholeBatchIter(DataIter):
    """An iterator that makes each batch in one go, in ``_fetch``, and answers the ``get`` methods from it."""

    current_batch: Any = None

    def _fetch(self) -> DataBatch | None:
        raise NotImplementedError

    def iter_next(self) -> bool:
        batch = self._fetch()
        if batch is not None:
            self.current_batch = batch
        return batch is not None

    def next(self) -> DataBatch:
        if not self.iter_next():
            raise StopIteration
        return self.current_batch

    def getdata(self) -> Any:
        return self.current_batch.data

    def getlabel(self) -> Any:
        return self.current_batch.label

    def getindex(self) -> Any:
        return self.current_batch.index

    def getpad(self) -> Any:
        return self.current_batch.pad


def check_batching(batch_size: int, last_batch_handle: str = "pad") -> None:
    if not isinstance(batch_size, int | np.integer) or batch_size < 1:
        raise ValueError(f"batch_size must be a positive integer, got {batch_size!r}.")
    if last_batch_handle not in ("pad", "discard", "roll_over"):
        raise ValueError(f"last_batch_handle must be 'pad', 'discard' or 'roll_over', got {last_batch_handle!r}.")
