"""Batches from LibSVM's files."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from mxnet._core.devices import Context, place
from mxnet._core.docstrings import fill_doc
from mxnet._core.formats import libsvm
from mxnet._core.formats.text import files_at
from mxnet._core.imperative.array import tensor_from_numpy
from mxnet._core.imperative.sparse_array import wrap
from mxnet._core.kernels.sparse import building
from mxnet._core.registry.attributes import Ints
from mxnet.io._docs import BATCHING, PARTS, ROUNDING, TABLE
from mxnet.io.epochs import Arrays, MXDataIter
from mxnet.io.options import Batching, Options, Part, Path, require
from mxnet.ndarray import NDArray


@dataclass(kw_only=True)
class _Files:
    data_libsvm: Path
    data_shape: Ints
    label_libsvm: Path = "NULL"
    label_shape: Ints = (1,)

    def __post_init__(self) -> None:
        for name, shape in ("data_shape", self.data_shape), ("label_shape", self.label_shape):
            require(len(shape) == 1 and shape[0] > 0, f"{name} must be one positive length, got {shape}.")
        require(
            (self.label_libsvm == "NULL") == (self.label_shape == (1,)),
            "label_libsvm and a label_shape above 1 go together. Single labels start the lines of data_libsvm.",
        )


@fill_doc(batching=BATCHING, rounding=ROUNDING, parts=PARTS, table=TABLE)
class LibSVMIter(MXDataIter):
    """Batches from LibSVM's text files, whose lines are a label and then ``column:value`` pairs, counted from 0.

    The data of a batch is a CSRNDArray, as are labels from ``label_libsvm``. Of a column that a line repeats, the last
    value counts.

    Parameters
    ----------
    {batching}
    data_libsvm
        The data: one path, several with ``;`` between them, or a folder. Required.
    data_shape
        The number of columns, as a shape with one axis. Required.
    label_libsvm, label_shape
        A second such file whose rows are the labels, and its number of columns, above 1. Give both or neither.
    {rounding}
    {parts}
    {table}
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        options = Options(self, args, kwargs)
        files, part, batching = options.take(_Files), options.take(Part), options.take(Batching)
        options.finish()
        self._dtype = batching.dtype or "float32"
        require(np.dtype(self._dtype).kind == "f", f"LibSVMIter gives floating-point numbers, not {self._dtype}.")
        table = libsvm.read(files_at(files.data_libsvm), files.data_shape[0], self._dtype)
        self._data, self._labels, count = self._matrix(table), table.labels.astype(self._dtype), len(table.labels)
        if files.label_libsvm != "NULL":
            table = libsvm.read(files_at(files.label_libsvm), files.label_shape[0], self._dtype, of_labels=True)
            require(
                len(table.labels) == count,
                f"{files.data_libsvm!r} has {count} lines, but {files.label_libsvm!r} has {len(table.labels)}.",
            )
            self._labels = self._matrix(table)
        rows = part.share_of(count)
        require(len(rows), f"{files.data_libsvm!r} has no line in part {part.part_index} of {part.num_parts}.")
        super().__init__(batching, lambda _: rows)

    def _matrix(self, table: libsvm.SparseTable) -> Any:
        parts = map(tensor_from_numpy, (table.values.astype(self._dtype, copy=False), table.columns, table.starts))
        values, columns, starts = parts
        matrix = building.csr_of_parts(values, columns, starts, (len(table.labels), table.width), adds=False)
        return wrap(NDArray, matrix, place(Context("cpu"))[0])

    def _load(self, number: int) -> Arrays:
        rows = self._batches[number]
        places = tensor_from_numpy(np.array(rows, np.int64))
        labels = self._labels._rows(places) if isinstance(self._labels, NDArray) else self._labels[rows]
        return self._data._rows(places), labels, rows
