"""RecordIO files (``.rec``) and their indexes (``.idx``).

A record is one or more parts. A part is the mark, a little-endian word (3 bits of kind, 29 of length) and the bytes,
padded to a multiple of four. Where a record holds the mark at such a multiple, it is cut there and the mark left out,
so a reader that lands anywhere in the file can find the start of the next record.
"""

from __future__ import annotations

import os
import stat
import struct
import threading
from collections.abc import Callable, Iterator
from typing import Any

from mxnet._core.errors import MXNetError
from mxnet._core.formats.atomic import FilePath
from mxnet._core.formats.signatures import diagnose_format
from mxnet._core.formats.text import numbered_lines, unreadable

MARK = struct.pack("<I", 0xCED7230A)
_HEAD = struct.Struct("<4sI")
_LENGTH_BITS = 29
_WHOLE, _FIRST, _MIDDLE, _LAST = range(4)


def encode(record: bytes) -> bytes:
    """A record as the file holds it."""
    if len(record) >> _LENGTH_BITS:
        raise MXNetError(f"A record must be smaller than 512 MiB, got {len(record)} bytes. Split it into several.")
    pieces, start, found = [], 0, record.find(MARK)
    while found >= 0:
        if found % 4 == 0:
            pieces.append(record[start:found])
            start = found + 4
        found = record.find(MARK, found + 1)
    kinds = [_FIRST, *[_MIDDLE] * (len(pieces) - 1), _LAST] if pieces else [_WHOLE]
    pieces.append(record[start:])
    return b"".join(
        _HEAD.pack(MARK, kind << _LENGTH_BITS | len(piece)) + piece + bytes(-len(piece) % 4)
        for kind, piece in zip(kinds, pieces, strict=True)
    )


class RecordFile:
    """A file open for reading. It has no position, so threads and forked processes can share it."""

    def __init__(self, path: FilePath, index_path: str = "") -> None:
        self.path = os.fspath(path)
        self._or_index = f", or the index {index_path!r} is damaged or another file's" if index_path else ""
        self._seeking = threading.Lock()
        try:
            status = os.stat(path)
            if not stat.S_ISREG(status.st_mode):
                raise unreadable(path, "it is a folder or a pipe. Expected a .rec file.")
            self._file = open(path, "rb", buffering=0)  # noqa: SIM115
        except OSError as error:
            raise unreadable(path, error) from error
        self.size = os.fstat(self._file.fileno()).st_size
        start = self._bytes(0, 256)
        if start and not start.startswith(MARK):
            self.close()
            raise unreadable(
                path, diagnose_format(start) or f"it is not a RecordIO file (it starts with {start[:8]!r})."
            )

    def close(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()

    __del__ = close

    def read(self, offset: int) -> tuple[bytes, int]:
        """The record that starts at ``offset``, and where the next one starts."""
        pieces = []
        for start, length in self._parts(offset):
            pieces.append(self._bytes(start, length))
            if len(pieces[-1]) < length:
                raise unreadable(self.path, "it has become shorter since it was opened.")
        return MARK.join(pieces), start + length + -length % 4

    def offsets(self) -> Iterator[int]:
        """Where each record starts. Only the heads are read."""
        offset = 0
        while offset < self.size:
            *_, (start, length) = self._parts(offset)
            yield offset
            offset = start + length + -length % 4

    def _parts(self, offset: int) -> Iterator[tuple[int, int]]:
        """The start and length of each part of a record, known to lie inside the file."""
        position, expected = offset, (_WHOLE, _FIRST)
        while True:
            head = self._bytes(position, _HEAD.size) if position < self.size else b""
            if len(head) < _HEAD.size:
                raise unreadable(
                    self.path,
                    f"it ends at byte {self.size}, before the end of the record at byte {offset}. "
                    f"It is cut short{self._or_index}.",
                )
            mark, word = _HEAD.unpack(head)
            kind, length = divmod(word, 1 << _LENGTH_BITS)
            if mark != MARK or kind not in expected:
                raise unreadable(
                    self.path,
                    f"no record starts or continues at byte {position}. It is corrupt{self._or_index}.",
                )
            position += _HEAD.size
            if length > self.size - position:
                raise unreadable(
                    self.path,
                    f"the record at byte {offset} claims {length} bytes, but only {self.size - position} follow. "
                    "It is cut short or corrupt.",
                )
            yield position, length
            if kind in (_WHOLE, _LAST):
                return
            position, expected = position + length + -length % 4, (_MIDDLE, _LAST)

    def _bytes(self, offset: int, count: int) -> bytes:
        if hasattr(os, "pread"):
            return os.pread(self._file.fileno(), count, offset)
        with self._seeking:  # Windows, where nothing forks
            self._file.seek(offset)
            return self._file.read(count)


def read_index(path: FilePath, key_type: Callable[[str], Any] = int) -> list[tuple[Any, int]]:
    """The keys and offsets of an ``.idx`` file, in its order."""
    entries = []
    for number, line in numbered_lines(path):
        try:
            key, offset = line.strip().rsplit("\t" if "\t" in line.strip() else None, 1)
            if offset.startswith('"'):  # a spreadsheet has quoted every cell
                key, offset = key.strip('"'), offset.strip('"')
            entries.append((key_type(key.strip()), int(offset)))
            if entries[-1][1] < 0:
                raise ValueError
        except ValueError:
            kind = getattr(key_type, "__name__", "key_type")
            cause = f"expected a key ({kind}), a tab and a byte offset, got {line[:60]!r}."
            raise unreadable(path, cause, number) from None
    return entries


def index_line(key: object, offset: int) -> bytes:
    text = str(key)
    if not text or text != text.strip() or any(each in text for each in "\t\r\n"):
        raise ValueError(f"A key must not be empty, hold a tab or line break, or have spaces around it, got {key!r}.")
    return f"{text}\t{offset}\n".encode()
