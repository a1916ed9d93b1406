"""CSV files of numbers, with the same count on every line."""

from __future__ import annotations

import array
import csv
import itertools
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from mxnet._core.errors import MXNetError, warn
from mxnet._core.formats.atomic import FilePath
from mxnet._core.formats.labels import first_rounded, warn_if_rounded
from mxnet._core.formats.text import numbered_lines, unreadable

Line = tuple[int, str]
_ROWS_PER_CHUNK = 128  # few, so that their cells never reach the garbage collector
_VALUES_PER_CHUNK = 1 << 16
_EXACT_INTEGERS = 2**53 - 1  # beyond it, float64 may have rounded the text


class _Row(NamedTuple):
    number: int  # of its line
    cells: list[str]
    values: array.array[float]


def read(path: FilePath, width: int, dtype: Any, of_labels: bool = False) -> np.ndarray:
    """An array of shape (lines, width). Tabs or semicolons may stand for the commas, and headers are skipped.

    With ``of_labels``, a large number that ``dtype`` rounds gets a warning.
    """
    rows, chunks, dtype = _rows(path, width), [], np.dtype(dtype)
    while chunk := list(itertools.islice(rows, min(_ROWS_PER_CHUNK, 1 + _VALUES_PER_CHUNK // width))):
        values = np.frombuffer(b"".join(row.values for row in chunk)).reshape(-1, width)
        if of_labels and dtype.kind == "f" and first_rounded(values, dtype) is not None:
            of_labels = False  # one warning for a file
            warn_if_rounded(values, repr(str(path)), "Pass a dtype that holds it.", dtype)
        chunks.append(
            _as_floats(path, chunk, values, dtype) if dtype.kind == "f" else _as_integers(path, chunk, values, dtype)
        )
    if not chunks:
        raise unreadable(path, "it has no line of numbers.")
    return np.concatenate(chunks)


def _delimiter(line: str) -> str:
    return next((each for each in "\t;" if each in line.strip()), ",")


def _cells(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    while cells and not cells[-1].strip():  # spreadsheets add empty columns
        cells.pop()
    return cells


def _body(path: FilePath, width: int) -> Iterator[Line]:
    """The lines from the first that has a number.

    Spreadsheets leave rows of empty cells under a title, above a header and after the last row. Anywhere else such a
    row is an example with missing values, and without it the later ones would get the wrong labels.
    """
    delimiter, is_under_title = "", False
    empty_row = tabs_row = None  # tabs alone are a blank line, unless they are the delimiter
    for number, text in numbered_lines(path, blank=" "):
        if not text.strip():
            tabs_row = tabs_row or (number if "\t" in text else None)
        elif not text.strip(',;\t "'):
            empty_row = empty_row or number
        elif not delimiter and _is_heading(text):
            warn(f"Line {number} of {str(path)!r} has no number, so it is skipped as a header: {text[:60]!r}.")
            empty_row = tabs_row = None
            is_under_title = width > 1 and _delimiter(text) not in text.strip(",;\t ")  # a header names each column
        else:
            if not delimiter and is_under_title:
                empty_row = tabs_row = None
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


def _rows(path: FilePath, width: int) -> Iterator[_Row]:
    delimiter = ""
    for number, text in _body(path, width):
        delimiter = delimiter or _delimiter(text)
        try:
            cells = _cells(text.replace("−", "-"), delimiter)
            if len(cells) != width:
                raise ValueError(
                    f"expected {width} values with {delimiter!r} between them, as the shape says, got {len(cells)}: "
                    f"{text[:60]!r}."
                )
            row = _Row(number, cells, _numbers(cells))
        except (ValueError, csv.Error) as error:
            raise unreadable(path, error, number) from None
        yield row


def _numbers(cells: list[str]) -> array.array[float]:
    values = array.array("d")
    try:
        values.extend(map(float, cells))
    except ValueError:
        text = cells[len(values)].strip()
        advice = "Write a decimal point, and no separator of thousands." if "," in text else "A missing value is nan."
        raise ValueError(f"expected a number in column {len(values) + 1}, got {text[:30]!r}. {advice}") from None
    return values


def _as_floats(path: FilePath, rows: list[_Row], values: np.ndarray, dtype: np.dtype) -> np.ndarray:
    with np.errstate(over="ignore"):
        result = values.astype(dtype)
    for at, column in np.argwhere(np.isinf(result)):
        if "inf" not in rows[at].cells[column].lower():
            raise _out_of_range(path, rows[at], column, dtype)
    return result


def _as_integers(path: FilePath, rows: list[_Row], values: np.ndarray, dtype: np.dtype) -> np.ndarray:
    limits, whole = np.iinfo(dtype), np.trunc(values)
    fits = (whole >= max(limits.min, -_EXACT_INTEGERS)) & (whole <= min(limits.max, _EXACT_INTEGERS))
    result = np.where(fits, whole, 0).astype(dtype)
    for at, column in np.argwhere(~fits):
        exact = int(Decimal(rows[at].cells[column])) if abs(values[at, column]) <= 2.0**64 else None
        if exact is None or not limits.min <= exact <= limits.max:
            raise _out_of_range(path, rows[at], column, dtype)
        result[at, column] = exact
    if (whole != values).any():
        warn(f"{str(path)!r} has fractions, which dtype={dtype.name!r} cuts off.")
    return result


def _out_of_range(path: FilePath, row: _Row, column: int, dtype: np.dtype) -> MXNetError:
    cause = (
        f"{dtype.name} cannot hold {row.cells[column].strip()[:30]!r}, in column {column + 1}. Choose another dtype."
    )
    return unreadable(path, cause, row.number)
