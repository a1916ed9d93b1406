"""CSV files of numbers, with the same count on every line."""

from __future__ import annotations

import csv
import itertools
import math
import warnings
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import numpy as np

from mxnet._core.errors import warn
from mxnet._core.formats.atomic import FilePath
from mxnet._core.formats.text import numbered_lines, unreadable

Line = tuple[int, str]
_VALUES_PER_CHUNK = 1 << 18


def read(path: FilePath, width: int, dtype: Any) -> np.ndarray:
    """An array of shape (lines, width). Tabs or semicolons may stand for the commas, and headers are skipped."""
    lines = _body(path)
    chunks, delimiter = [], ""
    while chunk := list(itertools.islice(lines, max(1, _VALUES_PER_CHUNK // width))):
        delimiter = delimiter or _delimiter(chunk[0][1])
        values = _plain(chunk, delimiter, dtype)
        if values is None or values.shape != (len(chunk), width):
            values = np.array([_row(path, line, delimiter, width, np.dtype(dtype)) for line in chunk], dtype)
        chunks.append(values)
    if not chunks:
        raise unreadable(path, "it has no line of numbers.")
    return np.concatenate(chunks)


def _delimiter(line: str) -> str:
    return next((each for each in "\t;" if each in line.strip()), ",")


def _fields(line: str, delimiter: str) -> list[str]:
    fields = [field.strip() for field in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    while fields and not fields[-1]:  # spreadsheets add empty columns
        fields.pop()
    return fields


def _body(path: FilePath) -> Iterator[Line]:
    """The lines from the first that has a number, without the rows that are all empty cells."""
    lines = (line for line in numbered_lines(path) if line[1].strip(',;\t "'))
    for number, text in lines:
        if not _is_heading(text):
            yield number, text
            break
        warn(f"Line {number} of {str(path)!r} has no number, so it is skipped as a header: {text[:60]!r}.")
    yield from lines


def _is_heading(line: str) -> bool:
    """Whether every cell is a word. A number with a unit or a slip in it must not cost its row in silence."""
    cells = [cell.strip(" \"'#_") for cell in line.split(_delimiter(line))]
    missing = ("nan", "inf", "infinity", "na", "n/a", "null", "none", "true", "false")
    return all(cell[0].isalpha() and cell.lower() not in missing for cell in cells if cell)


def _plain(chunk: list[Line], delimiter: str, dtype: Any) -> np.ndarray | None:
    """The values, quickly, or None if some line needs a closer look."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # older NumPy truncates fractions to integers, with a warning
            values = np.loadtxt([text for _, text in chunk], dtype, comments=None, delimiter=delimiter, ndmin=2)
    except (ValueError, Warning):
        return None
    return None if np.isinf(values).any() else values


def _row(path: FilePath, line: Line, delimiter: str, width: int, dtype: np.dtype) -> list[float]:
    number, text = line
    try:
        fields = _fields(text, delimiter)
        if len(fields) != width:
            raise ValueError(
                f"expected {width} values with {delimiter!r} between them, as the shape says, got {len(fields)}: "
                f"{text[:60]!r}."
            )
        return [_value(path, field, column, dtype) for column, field in enumerate(fields, 1)]
    except (ValueError, csv.Error) as error:
        raise unreadable(path, error, number) from None


def _value(path: FilePath, text: str, column: int, dtype: np.dtype) -> float:
    spelled = text.replace("−", "-")
    try:
        value = float(spelled)
    except ValueError:
        advice = "Write a decimal point, and no separator of thousands." if "," in text else "A missing value is nan."
        raise ValueError(f"expected a number in column {column}, got {text[:30]!r}. {advice}") from None
    if dtype.kind == "f":
        if abs(value) <= float(np.finfo(dtype).max) or math.isnan(value) or "inf" in text.lower():
            return value
    elif abs(value) < 2.0**64:
        exact = Decimal(spelled) if abs(value) >= 1 else Decimal(value)  # a float cannot hold every int64
        if exact != int(exact):
            warn(f"{str(path)!r} has fractions, which dtype={dtype.name!r} cuts off.")
        if np.iinfo(dtype).min <= int(exact) <= np.iinfo(dtype).max:
            return int(exact)
    raise ValueError(f"{dtype.name} cannot hold {text[:30]!r}, in column {column}. Choose another dtype.")
