"""Batches from LibSVM's files. The table stays sparse in memory, and each batch is made dense."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import warn
from mxnet._core.formats import libsvm
from mxnet._core.formats.text import files_at
from mxnet._core.registry.attributes import Ints
from mxnet.io._docs import BATCHING, PARTS, ROUNDING, TABLE
from mxnet.io.epochs import Arrays, MXDataIter
from mxnet.io.options import Batching, Options, Part, Path, require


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

    Batches are dense, where MXNet's are sparse, and a warning says so.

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
        self._data, self._labels = libsvm.read(files_at(files.data_libsvm), files.data_shape[0], self._dtype), None
        count = len(self._data.labels)
        if files.label_libsvm != "NULL":
            self._labels = libsvm.read(files_at(files.label_libsvm), files.label_shape[0], self._dtype, of_labels=True)
            require(
                len(self._labels.labels) == count,
                f"{files.data_libsvm!r} has {count} lines, but {files.label_libsvm!r} has {len(self._labels.labels)}.",
            )
        rows = part.share_of(count)
        require(len(rows), f"{files.data_libsvm!r} has no line in part {part.part_index} of {part.num_parts}.")
        warn("LibSVMIter gives dense batches, because Regluon has no sparse storage.")
        super().__init__(batching, lambda _: rows)

    def _load(self, number: int) -> Arrays:
        rows = self._batches[number]
        labels = self._data.labels[rows] if self._labels is None else self._labels.dense(rows)
        return self._data.dense(rows).astype(self._dtype, copy=False), labels.astype(self._dtype, copy=False), rows
