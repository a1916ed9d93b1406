"""Reading and writing RecordIO files, and the labelled records that image data sets keep in them."""

from __future__ import annotations

import collections
import numbers
import os
import stat
import struct
import sys
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, Self

import numpy as np

from mxnet._core import decoding, opencv
from mxnet._core.errors import MXNetError, warn
from mxnet._core.formats import recordio as layout
from mxnet._core.formats.atomic import FilePath, atomic_write
from mxnet._core.formats.text import unreadable

__all__ = ["IRHeader", "MXIndexedRecordIO", "MXRecordIO", "pack", "pack_img", "unpack", "unpack_img"]


class _Drafts:
    """Files that are being written. They take their names when they are finished, the last of them first."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.paths, self.process = paths, os.getpid()
        self._earlier_crash = getattr(sys, "last_value", None)
        self._stack = ExitStack()
        with self._saving():
            self._files = [self._stack.enter_context(atomic_write(path)) for path in paths]

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self.discard()
            if isinstance(error, OSError):
                raise MXNetError(f"Cannot save {error.filename or self.paths[-1]!r}: {error.strerror}.") from error
            raise

    def append(self, *contents: bytes) -> None:
        """Add to each file."""
        if self._files[0].closed:
            raise MXNetError(f"Cannot go on saving {self.paths[-1]!r}: an earlier write failed.")
        with self._saving():
            for file, content in zip(self._files, contents, strict=True):
                file.write(content)
                file.flush()  # a forked child would write what is buffered a second time

    def discard(self) -> None:
        if os.getpid() == self.process:
            with suppress(OSError):
                self._stack.__exit__(GeneratorExit, GeneratorExit(), None)

    def finish(self) -> None:
        if os.getpid() == self.process:
            with self._saving():
                for file in self._files:  # a disk may prove full only now, and then neither file must be replaced
                    if not file.closed and stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                        os.fsync(file.fileno())
                self._stack.close()

    def finish_unclosed(self) -> None:
        """Many programs never close their writer. One that is dying must not replace a whole file by a part."""
        interactive = hasattr(sys, "ps1")
        crashed = getattr(sys, "last_value", None) is not self._earlier_crash and not interactive
        if crashed and os.getpid() == self.process and os.path.isfile(self.paths[-1]):
            self.discard()
            warn(f"The program failed before it closed {self.paths[-1]!r}, so the earlier file is kept.")
        else:
            self.finish()


class MXRecordIO:
    """Reads (``flag='r'``) or writes (``'w'``) a file of records, each any bytes, in order.

    A written file appears when it is closed; until then an earlier one stays whole. Threads may share an instance,
    and a reader can be pickled or used after a fork.
    """

    def __init__(self, uri: FilePath, flag: str) -> None:
        self.uri, self.flag = os.fspath(uri), flag
        self.is_open = False
        self.open()

    def open(self) -> None:
        """Open the file, at its start."""
        if self.flag not in ("r", "w"):
            raise ValueError(f"flag must be 'r' or 'w', got {self.flag!r}.")
        self.close()
        self.writable, self.pid = self.flag == "w", os.getpid()
        self._position, self._lock = 0, threading.RLock()
        if self.writable:
            self._drafts = _Drafts(self._paths())
            self._unclosed = weakref.finalize(self, self._drafts.finish_unclosed)
        else:
            self._file = layout.RecordFile(self.uri, getattr(self, "idx_path", ""))
        self.is_open = True

    def close(self) -> None:
        """Close the file, which completes one that is being written."""
        if not self.is_open:
            return
        self.is_open = False
        if self.writable:
            self._unclosed.detach()
            self._drafts.finish()
        else:
            self._file.close()

    def reset(self) -> None:
        """Go back to the first record. A writer starts its file again."""
        self.close()
        self.open()

    def write(self, buf: bytes) -> None:
        """Add a record."""
        self._append(buf)

    def read(self) -> bytes | None:
        """The next record, or None at the end."""
        self._require("r")
        with self._lock:
            if self._position >= self._file.size:
                return None
            record, self._position = self._file.read(self._position)
        return record

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        if failure and self.is_open and self.writable:
            self._drafts.discard()
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        if self.is_open and self.writable:
            raise RuntimeError(f"The writer of {self.uri!r} cannot be pickled: its copy would start the file again.")
        return {
            key: value for key, value in vars(self).items() if key not in ("_file", "_lock", "_drafts", "_unclosed")
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, is_open=False)
        if state["is_open"]:
            self.open()

    def _paths(self) -> list[str]:
        return [self.uri]

    def _append(self, record: bytes, index_line: Callable[[int], bytes] | None = None) -> int:
        self._require("w")
        if not isinstance(record, bytes | bytearray | memoryview):
            raise TypeError(f"A record must be bytes, got {type(record).__name__}. Encode text with .encode().")
        content = layout.encode(bytes(record))
        with self._lock:
            offset = self._position
            self._drafts.append(*[index_line(offset) if index_line else b"" for _ in self._paths()[1:]], content)
            self._position += len(content)
        return offset

    def _require(self, flag: str) -> None:
        if flag != self.flag:
            raise AssertionError(f"This needs {self.uri!r} to be opened with flag={flag!r}, not {self.flag!r}.")
        if not self.is_open:
            raise MXNetError(f"{self.uri!r} is closed. Call open() first.")
        if self.pid != os.getpid():
            if self.writable:
                raise RuntimeError(f"Only the process that opened {self.uri!r} can write to it.")
            self.pid, self._lock = os.getpid(), threading.RLock()  # a thread of the parent may have held the old one


class MXIndexedRecordIO(MXRecordIO):
    """A record file with an index, so that records can be read by key. ``keys`` lists them in the index's order."""

    def __init__(self, idx_path: FilePath, uri: FilePath, flag: str, key_type: Callable[[Any], Any] = int) -> None:
        self.idx_path, self.key_type = os.fspath(idx_path), key_type
        self.idx: dict[Any, int] = {}
        self.keys: list[Any] = []
        super().__init__(uri, flag)

    def open(self) -> None:
        super().open()
        if not self.writable and not os.path.exists(self.idx_path):
            raise FileNotFoundError(2, f"The index of {self.uri!r} is missing", self.idx_path)
        entries = [] if self.writable else layout.read_index(self.idx_path, self.key_type)
        if not self.writable and not entries and self._file.size:
            raise unreadable(self.idx_path, f"it is empty, but {self.uri!r} is not. MXRecordIO needs no index.")
        self.idx, self.keys = dict(entries), [key for key, _ in entries]

    def seek(self, idx: Any) -> None:
        """Make the record with this key the next one that ``read`` returns."""
        self._require("r")
        self._position = self._offset(idx)

    def tell(self) -> int:
        """The offset at which the next record is written."""
        self._require("w")
        return self._position

    def read_idx(self, idx: Any) -> bytes:
        """The record with this key."""
        self._require("r")
        record, self._position = self._file.read(self._offset(idx))
        return record

    def write_idx(self, idx: Any, buf: bytes) -> None:
        """Add a record under a key."""
        key = self.key_type(idx)
        self.idx[key] = self._append(buf, lambda offset: layout.index_line(key, offset))
        self.keys.append(key)

    def _paths(self) -> list[str]:
        return [self.idx_path, self.uri]

    def _offset(self, key: Any) -> int:
        if key not in self.idx:
            raise KeyError(f"{key!r} is not among the {len(self.idx)} keys of {self.idx_path!r}.")
        if self.idx[key] >= self._file.size:
            raise unreadable(
                self.uri,
                f"{self.idx_path!r} puts record {key!r} at byte {self.idx[key]}, but the file has {self._file.size}. "
                "It is cut short, or the index belongs to another file.",
            )
        return self.idx[key]


IRHeader = collections.namedtuple("HEADER", ["flag", "label", "id", "id2"])  # type: ignore[name-match]
IRHeader.__doc__ = "The head of a labelled record. ``flag`` counts the labels if they are an array, and else is 0."
IRHeader.__qualname__ = "IRHeader"  # so that pickle finds it
_HEADER = struct.Struct("<IfQQ")


def pack(header: Sequence[Any], s: bytes) -> bytes:
    """A record of an ``IRHeader`` and bytes. The label is a number or an array, and decides the flag."""
    _, label, first_id, second_id = IRHeader(*header)
    if isinstance(label, numbers.Number):
        return _HEADER.pack(0, label, first_id, second_id) + s
    labels = np.asarray(label.asnumpy() if hasattr(label, "asnumpy") else label, "<f4")
    return _HEADER.pack(labels.size, 0, first_id, second_id) + labels.tobytes() + s


def unpack(s: bytes) -> tuple[IRHeader, bytes]:
    """The header and the bytes of a record that ``pack`` made."""
    if s is None:
        raise TypeError("Expected a record, got None, which read() returns at the end of a file.")
    if len(s) < _HEADER.size:
        raise MXNetError(f"A labelled record has a header of {_HEADER.size} bytes, but this one has {len(s)} in all.")
    count, label, first_id, second_id = _HEADER.unpack_from(s)
    end = _HEADER.size + 4 * count
    if end > len(s):
        raise MXNetError(f"A record of {len(s)} bytes claims {count} labels. It is corrupt, or not made by pack().")
    if count:
        label = np.frombuffer(s, "<f4", count, _HEADER.size)
    return IRHeader(count, label, first_id, second_id), s[end:]


def pack_img(header: Sequence[Any], img: np.ndarray, quality: int = 95, img_fmt: str = ".jpg") -> bytes:
    """A record of a header and a BGR image. ``quality`` is 1 to 100 for JPEG, and a compression of 1 to 9 for PNG."""
    return pack(header, opencv.encode(img.asnumpy() if hasattr(img, "asnumpy") else np.asarray(img), img_fmt, quality))


def unpack_img(s: bytes, iscolor: int = -1) -> tuple[IRHeader, np.ndarray]:
    """The header and the BGR image of a record. ``iscolor`` is 1 for colour, 0 for grey and -1 for as it is stored."""
    header, content = unpack(s)
    return header, decoding.decode(bytes(content), iscolor, f"the image of record {header.id}")
