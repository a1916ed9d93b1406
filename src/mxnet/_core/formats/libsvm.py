"""LibSVM's text files: on each line a label, and then ``column:value`` for what is not zero. Columns start at 0."""

from __future__ import annotations

import array
import math
import os
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from mxnet._core.formats.atomic import FilePath
from mxnet._core.formats.labels import warn_if_rounded
from mxnet._core.formats.text import numbered_lines, unreadable


class SparseTable(NamedTuple):
    width: int
    labels: np.ndarray
    starts: np.ndarray  # of each row in the next two, and their end
    columns: np.ndarray
    values: np.ndarray


def read(paths: Iterable[FilePath], width: int, dtype: Any = np.float32, of_labels: bool = False) -> SparseTable:
    """The lines of all files. Comments after ``#``, a label's ``:weight`` and ``qid:`` are passed over.

    A label that the batches' ``dtype`` rounds gets a warning. With ``of_labels``, the values are the labels.
    """
    wide = np.dtype(dtype) == np.float64
    labels, values = array.array("d"), array.array("d" if of_labels or wide else "f")
    starts, columns = array.array("q", [0]), array.array("q")
    kept = np.float64 if wide else np.float32
    largest = float(np.finfo(kept).max)
    for path in paths:
        earlier, earlier_values = len(labels), len(values)
        for number, line in numbered_lines(path):
            if not (fields := line.partition("#")[0].split()):
                continue
            try:
                labels.append(_number(fields[0].partition(":")[0], largest))
                for column, _, value in (each.partition(":") for each in fields[1:] if not each.startswith("qid:")):
                    if not column.isdecimal() or int(column) >= width:
                        raise ValueError(
                            f"expected a column from 0 to {width - 1}, as the shape says, got {column[:30]!r}."
                        )
                    columns.append(int(column))
                    values.append(_number(value, largest))
            except ValueError as error:
                raise unreadable(path, error, number) from None
            starts.append(len(values))
        if len(labels) == earlier:
            raise unreadable(path, "it has no line of numbers.")
        new_labels = values[earlier_values:] if of_labels else labels[earlier:]
        if not wide:
            warn_if_rounded(new_labels, repr(os.fspath(path)), "Number the classes from 0.", np.dtype(dtype).type)
    return SparseTable(
        width, np.asarray(labels, kept), np.asarray(starts), np.asarray(columns), np.asarray(values, kept)
    )


def _number(text: str, largest: float) -> float:
    try:
        value = float(text)
    except ValueError:
        raise ValueError(f"expected a line such as '1 0:0.5 7:2', but {text[:30]!r} is no number.") from None
    if abs(value) > largest and not math.isinf(value):
        raise ValueError(f"float32 cannot hold {text[:30]!r}.")
    return value
