"""Reads a text file that has a token and its vector on each line."""

from __future__ import annotations

import os
from collections.abc import Iterator

import numpy as np

from mxnet._core.errors import warn
from mxnet._core.formats.atomic import FilePath
from mxnet._core.formats.text import open_text


def read_vectors(path: FilePath, delimiter: str, encoding: str) -> dict[str, np.ndarray]:
    """Each token's first vector. A line with a lone number is fastText's header."""
    path = os.path.expanduser(path)
    if not os.path.isfile(path):
        raise ValueError(f"There is no file of word vectors at {path!r}.")
    vectors: dict[str, np.ndarray] = {}
    for number, line in _lines(path, encoding):
        where, (token, *fields) = f"Line {number} of {path}", line.rstrip().split(delimiter)
        if not fields:
            raise AssertionError(f"{where} must have a token and numbers between {delimiter!r}, got {line[:40]!r}.")
        try:
            vector = np.array(fields, np.float32)
        except ValueError as error:
            raise ValueError(f"{where} must have only numbers after its token: {error}.") from None
        length = len(next(iter(vectors.values()), vector))
        if token in vectors:
            warn(f"{where} repeats the token {token!r}, and is skipped.")
        elif len(vector) == 1:
            warn(f"{where} has only one number, so it is skipped as a header.")
        elif len(vector) != length:
            raise AssertionError(f"{where} has {len(vector)} numbers, but the earlier lines have {length}.")
        else:
            vectors[token] = vector
    if not vectors:
        raise ValueError(f"The file {path!r} has no word vectors.")
    return vectors


def _lines(path: str, encoding: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank. Nothing is stripped from their start, because any character can be a token."""
    try:
        with open_text(path, encoding) as file:
            yield from ((number, line) for number, line in enumerate(file, 1) if line.strip())
    except UnicodeError as error:
        raise ValueError(
            f"The file {path!r} is not {encoding} text ({error}). Unpack it if it is compressed, or pass its encoding."
        ) from None
