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
from mxnet._core.formats.labels import warn_if_rounded
from mxnet._core.formats.text import numbered_lines, unreadable

Line = tuple[int, str]
_VALUES_PER_CHUNK = 1 << 18


def read(path: FilePath, width: int, dtype: Any, of_labels: bool = False) -> np.ndarray:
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
    if of_labels and np.dtype(dtype).kind == "f":
        warn_if_rounded(read(path, width, np.float64), repr(str(path)), "Pass a dtype that holds it.", dtype)
    return np.concatenate(chunks)


def _delimiter(line: str) -> str:
    return next((each for each in "\t;" if each in line.strip()), ",")


def _fields(line: str, delimiter: str) -> list[str]:
    fields = [field.strip() for field in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    while fields and not fields[-1]:  # spreadsheets add empty columns
        fields.pop()
    return fields


def _body(path: FilePath) -> Iterator[Line]:
    """The lines from the first that has a number.

    Spreadsheets leave rows of empty cells above a header and after the last row. Anywhere else such a row is an
    example with missing values, and without it the later ones would get the wrong labels.
    """
    delimiter = ""
    empty_row = tabs_row = None  # tabs alone are a blank line, unless they are the delimiter
    for number, text in numbered_lines(path, blank=" "):
        if not text.strip():
            tabs_row = tabs_row or (number if "\t" in text else None)
        elif not text.strip(',;\t "'):
            empty_row = empty_row or number
        elif not delimiter and _is_heading(text):
            warn(f"Line {number} of {str(path)!r} has no number, so it is skipped as a header: {text[:60]!r}.")
            empty_row = tabs_row = None
        else:
            delimiter = delimiter or _delimiter(text)
            if gap := empty_row or (tabs_row if delimiter == "\t" else None):
                advice = "Write nan for a missing value, or delete the row from both the data and the labels."
                raise unreadable(path, f"expected numbers, got a row of empty cells. {advice}", gap)
            yield number, text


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
