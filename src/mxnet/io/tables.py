"""Batches from CSV files and from MNIST's files. Both are read into memory at the start."""

from __future__ import annotations

import gzip
import logging
import math
import os
import struct
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import warn
from mxnet._core.formats import number_table
from mxnet._core.formats.signatures import diagnose_format
from mxnet._core.formats.text import files_at, unreadable
from mxnet._core.registry.attributes import Ints
from mxnet.io._docs import BATCHING, PARTS, ROUNDING, TABLE
from mxnet.io.epochs import Arrays, MXDataIter
from mxnet.io.options import Batching, Options, Part, Path, require


class _TableIter(MXDataIter):
    _data: np.ndarray
    _labels: np.ndarray

    def _load(self, number: int) -> Arrays:
        rows = self._batches[number]
        return self._data[rows], self._labels[rows], rows


@dataclass(kw_only=True)
class _CsvFiles:
    data_csv: Path
    data_shape: Ints
    label_csv: Path = "NULL"
    label_shape: Ints = (1,)

    def __post_init__(self) -> None:
        for name, shape in ("data_shape", self.data_shape), ("label_shape", self.label_shape):
            require(min(shape, default=0) > 0, f"{name} must have positive lengths, got {shape}.")


def _read_csv(path: str, shape: Ints, dtype: str, of_labels: bool = False) -> np.ndarray:
    tables = [number_table.read(each, math.prod(shape), dtype, of_labels) for each in files_at(path)]
    return (tables[0] if len(tables) == 1 else np.concatenate(tables)).reshape(-1, *shape)


@fill_doc(batching=BATCHING, rounding=ROUNDING, table=TABLE)
class CSVIter(_TableIter):
    """Batches from files of comma-separated numbers, with one example on each line.

    Parameters
    ----------
    {batching}
    data_csv
        The data: one path, several with ``;`` between them, or a folder. Required.
    data_shape
        The shape of one example, which the numbers of a line fill. Required.
    label_csv
        The labels, line for line. Without it, every label is 0.
    label_shape
        The shape of one label. The default, (1,), gives batches of labels with one axis.
    {rounding}
    {table}

    Examples
    --------
    >>> np.savetxt("data.csv", [[1, 2], [3, 4]], delimiter=",")
    >>> batches = mx.io.CSVIter(data_csv="data.csv", data_shape=(2,), batch_size=2)
    >>> next(batches).data[0].asnumpy().tolist()
    [[1.0, 2.0], [3.0, 4.0]]
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        options = Options(self, args, kwargs)
        files, batching = options.take(_CsvFiles), options.take(Batching)
        options.finish()
        dtype = batching.dtype or "float32"
        require(np.dtype(dtype).kind in "fiu", f"CSVIter reads integers or floating-point numbers, not {dtype}.")
        self._data = _read_csv(files.data_csv, files.data_shape, dtype)
        count = len(self._data)
        if files.label_csv == "NULL":
            self._labels = np.zeros(count, dtype)
        else:
            labels = _read_csv(files.label_csv, files.label_shape, dtype, of_labels=True)
            self._labels = labels[:, 0] if files.label_shape == (1,) else labels
        counts = f"{files.data_csv!r} has {count} examples, and {files.label_csv!r} has {len(self._labels)} labels."
        require(len(self._labels) >= count, f"{counts} Each example needs one.")
        if len(self._labels) > count:
            warn(f"{counts} The last labels are not used.")
        super().__init__(batching, lambda _: np.arange(count))


@dataclass(kw_only=True)
class _MnistFiles:
    image: Path = "./train-images-idx3-ubyte"
    label: Path = "./train-labels-idx1-ubyte"
    shuffle: bool = True
    flat: bool = False
    seed: int = 0
    silent: bool = False


def _read_ubyte(path: str, rank: int) -> np.ndarray:
    """An array in MNIST's format, plain or compressed with gzip."""
    try:
        with open(path, "rb") as raw:
            file: Any = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            head = file.read(4 + 4 * rank)
            if len(head) < 4 + 4 * rank or not head.startswith(bytes([0, 0, 8, rank])):
                expected = f"expected MNIST's idx{rank}-ubyte format, but it starts with {head[:8]!r}."
                raise unreadable(path, diagnose_format(head + file.read(64)) or expected)
            shape = struct.unpack_from(f">{rank}I", head, 4)
            content = bytearray()  # grown piece by piece, because the header may be wrong
            while len(content) < math.prod(shape) and (piece := file.read(1 << 20)):
                content += piece
    except (OSError, EOFError, zlib.error) as error:
        raise unreadable(path, error) from error
    if not 0 < math.prod(shape) <= len(content):
        raise unreadable(
            path, f"it claims the shape {shape}, but has {len(content)} values. It is cut short or corrupt."
        )
    return np.frombuffer(content, np.uint8, math.prod(shape)).reshape(shape)


@fill_doc(batching=BATCHING, parts=PARTS, table=TABLE)
class MNISTIter(_TableIter):
    """Batches from files in MNIST's format, with pixels divided by 256.

    ``batch_size`` is 128 by default, and a last, short batch is dropped.

    Parameters
    ----------
    {batching}
    image, label
        The paths of the two files, plain or compressed with gzip. By default, MNIST's training files in the current
        folder.
    flat
        Give each image as one row, instead of the shape (1, height, width).
    shuffle, seed
        Whether the examples are shuffled, as they are by default, and by which seed. All epochs have one order.
    silent
        Do not log how many images are read.
    round_batch
        Has no effect.
    {parts}
    {table}
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        options = Options(self, args, kwargs)
        files, part, batching = options.take(_MnistFiles), options.take(Part), options.take(Batching, batch_size=128)
        options.finish()
        self._dtype = batching.dtype or "float32"
        require(np.dtype(self._dtype).kind == "f", f"MNISTIter gives fractions, which {self._dtype} cannot hold.")
        images, self._labels = _read_ubyte(files.image, 3), _read_ubyte(files.label, 1)
        count = len(images)
        require(
            len(self._labels) == count,
            f"{files.image!r} has {count} images, but {files.label!r} has {len(self._labels)} labels.",
        )
        self._data = images.reshape(count, -1) if files.flat else images[:, None]
        order = part.share_of(count)
        require(len(order) >= batching.batch_size, f"batch_size is larger than the {len(order)} images to read.")
        if files.shuffle:
            np.random.default_rng(files.seed % 2**64).shuffle(order)
        if not files.silent:
            logging.getLogger(__name__).info(
                "MNISTIter reads %d images of %s.", len(order), os.path.basename(files.image)
            )
        super().__init__(batching, lambda _: order[: len(order) - len(order) % batching.batch_size])

    def _load(self, number: int) -> Arrays:
        images, labels, rows = super()._load(number)
        return images.astype(self._dtype) / 256, labels.astype(self._dtype), rows
