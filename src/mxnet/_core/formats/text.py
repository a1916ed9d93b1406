"""Text files as people save them: any line ending, a byte-order mark, blank lines. The one place that reads them."""

from __future__ import annotations

import codecs
import io
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from mxnet._core.errors import MXNetError
from mxnet._core.formats.atomic import FilePath
from mxnet._core.formats.signatures import diagnose_format

_UNDECODED = re.compile("[\udc80-\udcff]")


def unreadable(path: FilePath, cause: object, line: int | None = None) -> MXNetError:
    """The error for a file that cannot be used, with the cause."""
    cause = f"{cause.strerror}." if isinstance(cause, OSError) and cause.strerror else cause
    return MXNetError(f"Cannot read {os.fspath(path)!r}{f', line {line}' if line else ''}: {cause}")


@contextmanager
def open_text(path: FilePath, encoding: str = "utf-8", errors: str = "strict") -> Iterator[io.TextIOWrapper]:
    """A file open for reading. UTF-8 stands for any Unicode encoding, with or without a byte-order mark."""
    with open(path, "rb") as file:
        is_unicode = codecs.lookup(encoding).name == "utf-8"
        with io.TextIOWrapper(file, json.detect_encoding(file.peek(4)) if is_unicode else encoding, errors) as text:
            yield text


def numbered_lines(path: FilePath, blank: str | None = None) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, each with its number and without its ending.

    ``blank`` has the characters that blank lines consist of: by default all white space.
    """
    try:
        with open_text(path, errors="surrogateescape") as text:
            start = cast(io.BufferedReader, text.buffer).peek(256)[:256]
            # A line of text may begin with a bracket; a whole file of JSON fails at its first field.
            if start and start[:1] not in b"[{" and (cause := diagnose_format(start)):
                raise unreadable(path, cause)
            for number, line in enumerate(text, 1):
                if "\0" in line:
                    raise unreadable(path, "it has zero bytes, so it is corrupt or no text.", number)
                if not line.isascii() and _UNDECODED.search(line):
                    raise unreadable(path, "it is not UTF-8 text. Save the file in that encoding.", number)
                line = line.rstrip("\n").strip("\ufeff\x1a")  # joined files, and DOS's end mark
                if line.strip(blank):
                    yield number, line
    except UnicodeError as error:
        raise unreadable(path, f"it is no text, or is cut short or damaged ({error}).") from None
    except OSError as error:
        raise unreadable(path, error) from error


def files_at(location: FilePath) -> list[str]:
    """The files that an iterator's path means: one, several with ``;`` between them, or a folder's, by name."""
    location = os.fspath(location)
    files = []
    for path in [location] if os.path.exists(location) else location.split(";"):
        if not os.path.isdir(path):
            files.append(path)
            continue
        try:
            entries = [each for each in os.scandir(path) if each.is_file() and not each.name.startswith(".")]
        except OSError as error:
            raise unreadable(path, error) from error
        if not (found := sorted(each.path for each in entries if each.stat().st_size)):
            raise unreadable(path, "the folder has no file with content.")
        files += found
    return files
