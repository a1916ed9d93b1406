"""CSV files of numbers, with the same count on every line."""

from __future__ import annotations

import csv
import itertools
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import numpy as np

from mxnet._core.errors import MXNetError, warn
from mxnet._core.formats.atomic import FilePath
from mxnet._core.formats.labels import first_rounded, warn_if_rounded
from mxnet._core.formats.text import numbered_lines, unreadable

Line = tuple[int, str]  # its number and its text
_VALUES_PER_CHUNK = 1 << 18
_EXACT_INTEGERS = 2**53 - 1  # beyond it, float64 may have rounded the text


def read(path: FilePath, width: int, dtype: Any, of_labels: bool = False) -> np.ndarray:
    """An array of shape (lines, width). Tabs or semicolons may stand for the commas, and headers are skipped.

    With ``of_labels``, a large number that ``dtype`` rounds gets a warning.
    """
    lines, chunks, dtype, delimiter = _body(path, width), [], np.dtype(dtype), ""
    while chunk := list(itertools.islice(lines, 1 + _VALUES_PER_CHUNK // width)):
        delimiter = delimiter or _delimiter(chunk[0][1])
        try:
            values = _parse([text for _, text in chunk], delimiter, width)
        except ValueError:
            raise _first_fault(path, chunk, delimiter, width) from None
        if of_labels and dtype.kind == "f" and first_rounded(values, dtype) is not None:
            of_labels = False  # one warning for a file
            warn_if_rounded(values, repr(str(path)), "Pass a dtype that holds it.", dtype)
        chunks.append((_as_floats if dtype.kind == "f" else _as_integers)(path, chunk, delimiter, values, dtype))
    if not chunks:
        raise unreadable(path, "it has no line of numbers.")
    return np.concatenate(chunks)


def _delimiter(line: str) -> str:
    return next((each for each in "\t;" if each in line.strip()), ",")


def _plain(line: str, delimiter: str) -> str:
    """The line in ASCII digits and signs, without quotes and empty last columns."""
    if "_" in line or not line.isascii():
        line = re.sub(r"(?<=\d)_(?=\d)", "", line.replace("−", "-"))
        line = re.sub(r"\d", lambda digit: str(int(digit[0])), line)
    if '"' in line:
        line = re.sub(rf'(^|{delimiter}) *"([^"{delimiter}]*)"?', r"\1\2", line)  # "1,5" keeps a quote, and so fails
    return line.rstrip(f"{delimiter} \t\xa0")


def _parse(lines: list[str], delimiter: str, width: int) -> np.ndarray:
    rows = [_plain(line, delimiter) for line in lines]
    return np.loadtxt(rows, comments=None, delimiter=delimiter, ndmin=2).reshape(len(lines), width)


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


def _first_fault(path: FilePath, lines: list[Line], delimiter: str, width: int) -> MXNetError:
    """The error for lines that could not be parsed. NumPy's own does not know the line's number in the file."""
    number, text = next((line for line in lines if not _parses(line[1], delimiter, width)), lines[0])
    try:
        cells = [cell.strip() for cell in next(csv.reader([text.rstrip(delimiter + " ")], delimiter=delimiter))]
    except csv.Error as error:
        return unreadable(path, error, number)
    bad = [(column, cell) for column, cell in enumerate(cells, 1) if not _parses(cell, delimiter, 1)]
    if len(cells) != width or not bad:
        cause = f"expected {width} values with {delimiter!r} between them, as the shape says, got {len(cells)}"
        return unreadable(path, f"{cause}: {text[:60]!r}.", number)
    column, cell = bad[0]
    advice = "Write a decimal point, and no separator of thousands." if "," in cell else "A missing value is nan."
    return unreadable(path, f"expected a number in column {column}, got {cell[:30]!r}. {advice}", number)


def _parses(line: str, delimiter: str, width: int) -> bool:
    try:
        return bool(_plain(line, delimiter)) and _parse([line], delimiter, width).size == width
    except ValueError:
        return False


def _as_floats(path: FilePath, lines: list[Line], delimiter: str, values: np.ndarray, dtype: np.dtype) -> np.ndarray:
    with np.errstate(over="ignore"):
        result = values.astype(dtype)
    for number, column, cell in _marked_cells(lines, delimiter, np.isinf(result)):
        if "inf" not in cell.lower():
            raise _out_of_range(path, number, column, cell, dtype)
    return result


def _as_integers(path: FilePath, lines: list[Line], delimiter: str, values: np.ndarray, dtype: np.dtype) -> np.ndarray:
    limits, whole = np.iinfo(dtype), np.trunc(values)
    fits = (whole >= max(limits.min, -_EXACT_INTEGERS)) & (whole <= min(limits.max, _EXACT_INTEGERS))
    result, large = np.where(fits, whole, 0).astype(dtype), []
    for number, column, cell in _marked_cells(lines, delimiter, ~fits):
        if not (abs(float(cell)) <= 2.0**64 and limits.min <= int(Decimal(cell)) <= limits.max):
            raise _out_of_range(path, number, column, cell, dtype)
        large.append(int(Decimal(cell)))
    result[~fits] = large
    if (whole != values).any():
        warn(f"{str(path)!r} has fractions, which dtype={dtype.name!r} cuts off.")
    return result


def _marked_cells(lines: list[Line], delimiter: str, marks: np.ndarray) -> Iterator[tuple[int, int, str]]:
    """The line's number, the column's number and the text of each marked value."""
    for row in np.flatnonzero(marks.any(axis=1)):
        cells = [cell.strip() for cell in _plain(lines[row][1], delimiter).split(delimiter)]
        yield from ((lines[row][0], int(column) + 1, cells[column]) for column in np.flatnonzero(marks[row]))


def _out_of_range(path: FilePath, line: int, column: int, cell: str, dtype: np.dtype) -> MXNetError:
    return unreadable(path, f"{dtype.name} cannot hold {cell[:30]!r}, in column {column}. Choose another dtype.", line)
