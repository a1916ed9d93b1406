"""Batches from arrays in memory."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from mxnet import ndarray as nd
from mxnet._core.errors import warn
from mxnet._core.imperative.array import tensor_from_numpy
from mxnet._frontend.array_classes import keeps_class
from mxnet.io.base import DataDesc, DataIter, check_batching
from mxnet.ndarray import NDArray
from mxnet.ndarray._sparse_creation import is_scipy_sparse
from mxnet.ndarray.sparse import BaseSparseNDArray, CSRNDArray

Named = list[tuple[str, Any]]


def _is_on_disk(source: object) -> bool:
    return "h5py" in sys.modules and isinstance(source, sys.modules["h5py"].Dataset)


def _init_data(data: Any, allow_empty: bool, default_name: str) -> Named:
    """An array, a list or a dict as pairs of name and array, in the order of the names."""
    if isinstance(data, np.ndarray | NDArray) or _is_on_disk(data) or is_scipy_sparse(data):
        data = [data]
    if not isinstance(data, list | dict | None):
        raise TypeError(f"{default_name} must be an array, or a list or dict of arrays, got {type(data).__name__}.")
    if not data and not allow_empty:
        raise AssertionError(f"{default_name} must hold at least one array, got {data!r}.")
    if isinstance(data, list):
        data = {default_name if len(data) == 1 else f"_{at}_{default_name}": each for at, each in enumerate(data)}
    return [
        (name, source if isinstance(source, NDArray) or _is_on_disk(source) else nd.array(source))
        for name, source in sorted((data or {}).items())
    ]


class NDArrayIter(DataIter):
    """Batches from arrays in memory, or from HDF5 data sets.

    Parameters
    ----------
    data
        An NDArray, a NumPy array or an HDF5 data set, or a list or dict of them. The last two kinds are read as
        float32. A batch holds the arrays in the order of their names. A CSRNDArray, or a sparse matrix of SciPy's,
        gives CSR batches.
    label
        The labels, in the same forms, or None.
    batch_size
        The number of examples in a batch.
    shuffle
        Give each epoch a new order, from NumPy's global generator.
    last_batch_handle
        What becomes of the examples that do not fill a batch: "pad" fills it from the start, "discard" drops them, and
        "roll_over" puts them first in the next epoch.
    data_name, label_name
        The name of a lone array. Those of a list are called ``_0_data``, ``_1_data`` and so on, and a dict has its own.
    layout
        Its ``N`` marks the axis of the examples. An array without that axis uses its first.

    Examples
    --------
    >>> batches = mx.io.NDArrayIter(np.zeros((3, 5)), np.array([7, 8, 9]), batch_size=2)
    >>> for batch in batches:
    ...     print(batch.data[0].shape, batch.label[0].asnumpy().tolist(), batch.pad)
    (2, 5) [7.0, 8.0] 0
    (2, 5) [9.0, 7.0] 1
    """

    def __init__(
        self,
        data: Any,
        label: Any = None,
        batch_size: int = 1,
        shuffle: bool = False,
        last_batch_handle: str = "pad",
        data_name: str = "data",
        label_name: str = "softmax_label",
        layout: str = "NCHW",
    ) -> None:
        check_batching(batch_size, last_batch_handle)
        super().__init__(int(batch_size))
        self.data, self.label = _init_data(data, False, data_name), _init_data(label, True, label_name)
        self.shuffle, self.last_batch_handle, self.layout = shuffle, last_batch_handle, layout
        self.data_list = [source for _, source in self.data + self.label]
        self.num_source = len(self.data_list)
        lengths = {name: source.shape[self._axis(source)] for name, source in self.data + self.label}
        self.num_data = lengths[self.data[0][0]]
        if min(lengths.values()) < self.num_data:
            raise ValueError(f"Every array needs the same number of examples, got {lengths}.")
        if max(lengths.values()) > self.num_data:
            warn(f"The arrays have different numbers of examples, {lengths}. Only the first {self.num_data} are used.")
        self.idx, self._order = np.arange(self.num_data), np.arange(self.num_data)
        self.cursor = -self.batch_size
        self._rolled = self._order[:0]  # examples of the last epoch; they stand at negative positions of the cursor
        self.reset()

    @property
    def provide_data(self) -> list[DataDesc]:
        """A ``DataDesc`` for each data array of a batch."""
        return self._describe(self.data)

    @property
    def provide_label(self) -> list[DataDesc]:
        """A ``DataDesc`` for each label array of a batch."""
        return self._describe(self.label)

    def hard_reset(self) -> None:
        """Start a new epoch, and forget examples that were to roll over."""
        self._start(self._order[:0])

    def reset(self) -> None:
        epoch = np.concatenate([self._rolled, self._order]) if self.last_batch_handle == "roll_over" else self._order
        finished = self.cursor + self.batch_size > self.num_data
        left = len(epoch) % self.batch_size if finished and self.last_batch_handle == "roll_over" else 0
        self._start(epoch[len(epoch) - left :])

    def iter_next(self) -> bool:
        self.cursor += self.batch_size
        return self.cursor + (1 if self.last_batch_handle == "pad" else self.batch_size) <= self.num_data

    def getdata(self) -> list[NDArray]:
        return [self._batch_of(source) for _, source in self.data]

    def getlabel(self) -> list[NDArray]:
        return [self._batch_of(source) for _, source in self.label]

    def getpad(self) -> int:
        # MXNet counts the examples that rolled over as padding too.
        return max(0, -self.cursor, self.cursor + self.batch_size - self.num_data)

    def _start(self, rolled: np.ndarray) -> None:
        self._rolled, self.cursor = rolled, -self.batch_size - len(rolled)
        if self.shuffle:
            np.random.shuffle(self.idx)
            self._order = self._order[self.idx]  # each epoch shuffles the last one's order, so seeds give MXNet's

    def _axis(self, source: Any) -> int:
        axis = DataDesc.get_batch_axis(self.layout)
        return axis if 0 <= axis < len(source.shape) else 0

    def _describe(self, sources: Named) -> list[DataDesc]:
        descriptions = []
        for name, source in sources:
            shape, on_disk = list(source.shape), _is_on_disk(source)
            shape[self._axis(source)] = self.batch_size
            descriptions.append(DataDesc(name, tuple(shape), np.float32 if on_disk else source.dtype, self.layout))
        return descriptions

    @keeps_class
    def _batch_of(self, source: Any) -> NDArray:
        start, stop, axis = self.cursor, self.cursor + self.batch_size, self._axis(source)
        if not -len(self._rolled) <= start < self.num_data:
            raise AssertionError("There is no current batch. Call iter_next() first, or reset() after an epoch.")
        if isinstance(source, BaseSparseNDArray) and (axis or not isinstance(source, CSRNDArray)):
            source = source._wrap(source._t, source.context)  # one dense form serves all batches
        is_dense = isinstance(source, NDArray) and source.stype == "default"
        if not self.shuffle and start >= 0 and stop <= self.num_data and is_dense:
            return nd.slice_axis(source, axis=axis, begin=start, end=stop)
        rows = self._order[np.arange(max(start, 0), stop) % self.num_data]
        if start < 0:
            rows = np.concatenate([self._rolled, rows])
        if isinstance(source, CSRNDArray):
            return source._rows(tensor_from_numpy(np.array(rows, np.int64)))
        if is_dense:
            return nd.take(source, nd.array(rows, source.context, np.int64), axis=axis)
        ascending, places = np.unique(rows, return_inverse=True)  # HDF5 reads rows in ascending order only
        return nd.array(source[(slice(None),) * axis + (ascending,)].take(places, axis))
