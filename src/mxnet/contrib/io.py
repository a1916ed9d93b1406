"""Gluon's data for a Module."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from mxnet import ndarray as nd
from mxnet.io import DataDesc, DataIter
from mxnet.ndarray import NDArray


class DataLoaderIter(DataIter):
    """The (data, label) batches of a ``DataLoader`` as an iterator. A short batch is padded with zeros.

    Parameters
    ----------
    loader
        Gives pairs of NDArrays. Its first batch decides the batch size and the shapes.
    data_name, label_name
        The names in ``provide_data`` and ``provide_label``.
    dtype
        The type that data and labels are converted to.
    """

    def __init__(
        self, loader: Iterable[Any], data_name: str = "data", label_name: str = "softmax_label", dtype: Any = "float32"
    ) -> None:
        if (first := next(iter(loader), None)) is None:
            raise ValueError("DataLoaderIter takes its shapes from the first batch, but the loader gave none.")
        data, label = self._batch = first
        super().__init__(len(data))
        self._loader, self.dtype = loader, dtype
        self.provide_data = [DataDesc(data_name, data.shape, dtype)]
        self.provide_label = [DataDesc(label_name, label.shape, dtype)]
        self.reset()

    def reset(self) -> None:
        self._batches = iter(self._loader)

    def iter_next(self) -> bool:
        self._batch = next(self._batches, None)
        return self._batch is not None

    def _padded(self, array: NDArray) -> list[NDArray]:
        full = nd.zeros((self.batch_size, *array.shape[1:]), array.context, self.dtype)
        full[: len(array)] = array.astype(self.dtype, copy=False)
        return [full]

    def getdata(self) -> list[NDArray]:
        return self._padded(self._batch[0])

    def getlabel(self) -> list[NDArray]:
        return self._padded(self._batch[1])

    def getpad(self) -> int:
        return self.batch_size - len(self._batch[0])
