"""Image lists (``.lst``): on each line an index, one or more labels and a path, with tabs between them."""

from __future__ import annotations

import csv
import math
import os
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from mxnet._core.errors import MXNetError
from mxnet._core.formats.atomic import FilePath, atomic_write
from mxnet._core.formats.labels import warn_if_rounded
from mxnet._core.formats.text import numbered_lines, unreadable

_LARGEST_FLOAT32 = 3.4028234e38


class ListedImage(NamedTuple):
    key: int
    labels: tuple[float, ...]
    path: str


def read(path: FilePath) -> list[ListedImage]:
    """The entries in the file's order. An index may come again only with the same labels and path."""
    entries: list[ListedImage] = []
    seen: dict[int, tuple[int, ListedImage]] = {}
    for number, line in numbered_lines(path):
        try:
            entry = _entry(line)
        except (ValueError, csv.Error) as error:
            raise unreadable(path, f"{error} The line is {line[:80]!r}.", number) from None
        first_number, first = seen.setdefault(entry.key, (number, entry))
        if first != entry:
            raise unreadable(path, f"the index {entry.key} is on line {first_number} too. Give each its own.", number)
        entries.append(entry)
    if not entries:
        raise unreadable(path, "it lists no image.")
    labels = [label for entry in entries for label in entry.labels]
    warn_if_rounded(labels, repr(os.fspath(path)), "Number the classes from 0, or split it over two labels.")
    return entries


def _entry(line: str) -> ListedImage:
    fields = next(csv.reader([line.strip()], delimiter="\t"))
    if len(fields) < 3:
        raise ValueError("expected an index, one or more labels and a path, with tabs between them.")
    key, *labels, name = (field.strip() for field in fields)
    key = re.sub(r"\.0*$", "", key)  # a table of floats writes 7 as 7.0
    if not key.isdecimal() or len(key) > 20 or int(key) >> 64:
        raise ValueError(f"expected a whole number from 0 as the index, got {key[:30]!r}. A list has no header.")
    return ListedImage(int(key), tuple(map(_label, labels)), name)


def _label(text: str) -> float:
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        raise ValueError(f"expected a number such as 1.5 as a label, got {text[:30]!r}.") from None
    if abs(value) > _LARGEST_FLOAT32 and not math.isinf(value):
        raise ValueError(f"the label {text[:30]} is too large for float32.")
    return value


def write(path: FilePath, entries: Iterable[ListedImage]) -> None:
    with atomic_write(path, "w") as file:
        for entry in entries:
            check_name(entry.path)
            file.write("\t".join([str(entry.key), *map(repr, entry.labels), entry.path]) + "\n")


def check_name(name: str) -> None:
    """Refuse a path that would be read back as another."""
    unfit = any(each in "\t\r\n" or "\udc80" <= each <= "\udcff" for each in name)
    if unfit or name != name.strip() or name.startswith('"'):
        raise MXNetError(
            f"A .lst file cannot hold the name {name!r}: it has a tab or line break, starts with a space or quote, "
            "or is not UTF-8. Rename the file."
        )


def locate(root: FilePath | None, name: FilePath) -> str:
    """Where a listed image is. A list from Windows has backslashes, and one from macOS spells accents apart."""
    name = os.fspath(name)
    spellings = [name, *(unicodedata.normalize(form, name.replace("\\", "/")) for form in ("NFC", "NFD"))]
    paths = [os.path.join(root or "", each) for each in spellings]
    return next(filter(os.path.exists, paths), paths[0])
