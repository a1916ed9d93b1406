"""Reading and writing RecordIO files, and the labelled records that image data sets keep in them."""

from __future__ import annotations

import collections
import numbers
import os
import struct
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from mxnet._core.errors import MXNetError, warn
from mxnet._core.formats import recordio as layout
from mxnet._core.formats.atomic import FilePath
from mxnet._core.formats.drafts import Drafts
from mxnet._core.formats.labels import first_rounded
from mxnet._core.formats.text import unreadable
from mxnet._core.formats.unwinding import is_failure
from mxnet._core.images import decoding, opencv

__all__ = ["IRHeader", "MXIndexedRecordIO", "MXRecordIO", "pack", "pack_img", "unpack", "unpack_img"]


class MXRecordIO:
    """Reads (``flag='r'``) or writes (``'w'``) a file of records, each any bytes, in order.

    A written file appears when it is closed; until then an earlier one stays whole. A writer that is never closed
    completes its file when it is freed, unless an exception or a failing exit ended its work. Threads may share an
    instance, and a reader can be pickled or used after a fork. ``uri`` is the file's path.

    Examples
    --------
    >>> with mx.recordio.MXRecordIO("notes.rec", "w") as writer:
    ...     writer.write(b"first")
    >>> with mx.recordio.MXRecordIO("notes.rec", "r") as reader:
    ...     reader.read(), reader.read()
    (b'first', None)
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
            self._drafts = Drafts(self._paths(), self, sys._getframe(1))
        else:
            self._file = layout.RecordFile(self.uri, getattr(self, "idx_path", ""))
        self.is_open = True

    def close(self) -> None:
        """Close the file, which completes one that is being written."""
        if not self.is_open:
            return
        self.is_open = False
        if self.writable:
            self._drafts.finish()
        else:
            self._file.close()

    def reset(self) -> None:
        """Go back to the first record. A writer starts its file again."""
        self.close()
        self.open()

    def write(self, buf: bytes) -> None:
        """Add the bytes ``buf`` as a record. Text must be encoded first."""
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
        if self.is_open and self.writable:
            self._drafts.watch.stop()  # __exit__ is told how the work ended
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if is_failure(error) and self.is_open and self.writable:
            self._drafts.discard()
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        if self.is_open and self.writable:
            raise RuntimeError(f"The writer of {self.uri!r} cannot be pickled: its copy would start the file again.")
        return {key: value for key, value in vars(self).items() if key not in ("_file", "_lock", "_drafts")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, is_open=False)
        if state["is_open"]:
            self.open()

    def _paths(self) -> list[str]:
        return [self.uri]

    def _append(self, record: bytes, index_line: Callable[[int], bytes] | None = None) -> int:
        self._require("w")
        self._drafts.watch.used_by(sys._getframe(1).f_back)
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
    """A record file with an index, so that records can be read by key. ``keys`` lists them in the index's order.

    Parameters
    ----------
    idx_path
        The path of the index, a text file with each record's key and offset.
    uri
        The path of the record file.
    flag
        "r" to read or "w" to write. Written files appear when they are closed.
    key_type
        Converts each key, as given to ``write_idx`` or as read from the index.

    Examples
    --------
    >>> with mx.recordio.MXIndexedRecordIO("notes.idx", "notes.rec", "w") as writer:
    ...     writer.write_idx(7, b"seven")
    ...     writer.write_idx(3, b"three")
    >>> with mx.recordio.MXIndexedRecordIO("notes.idx", "notes.rec", "r") as reader:
    ...     reader.keys, reader.read_idx(3)
    ([7, 3], b'three')
    """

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
        """Make the record with the key ``idx`` the next one that ``read`` returns."""
        self._require("r")
        self._position = self._offset(idx)

    def tell(self) -> int:
        """The offset in bytes at which the next record is written. Only a writer has one."""
        self._require("w")
        return self._position

    def read_idx(self, idx: Any) -> bytes:
        """The record with the key ``idx``, or KeyError if there is none. ``read`` goes on after it."""
        self._require("r")
        record, self._position = self._file.read(self._offset(idx))
        return record

    def write_idx(self, idx: Any, buf: bytes) -> None:
        """Add the bytes ``buf`` as a record under the key ``idx``."""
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
IRHeader.__doc__ = """The head of a labelled record, for ``pack`` and from ``unpack``.

Parameters
----------
flag
    The number of labels if they are an array, and else 0. ``pack`` sets it, whatever is given.
label
    A number or an array of them, stored as float32.
id, id2
    Two unsigned 64-bit integers that identify the record. An image list's indices refer to ``id``.
"""
IRHeader.__qualname__ = "IRHeader"  # so that pickle finds it
_HEADER = struct.Struct("<IfQQ")


def pack(header: Sequence[Any], s: bytes) -> bytes:
    """A record of ``header``, an ``IRHeader``, and the bytes ``s``.

    The label is a number or an array, and decides the flag. It is stored as float32, with a warning if that changes
    a value above 2**24.

    Examples
    --------
    >>> record = mx.recordio.pack(mx.recordio.IRHeader(flag=0, label=2, id=7, id2=0), b"content")
    >>> header, content = mx.recordio.unpack(record)
    >>> header.label, header.id, content
    (2.0, 7, b'content')
    """
    _, label, first_id, second_id = IRHeader(*header)
    label = label.asnumpy() if hasattr(label, "asnumpy") else label
    if first_rounded(label) is not None:  # without the value, so that a million records give one warning
        warn(
            "recordio.pack rounds a label above 16,777,216, because records hold labels as float32. "
            "Keep such a number in the header's id or id2, or split it over two labels."
        )
    if isinstance(label, numbers.Number):
        return _HEADER.pack(0, label, first_id, second_id) + s
    labels = np.asarray(label, "<f4")
    return _HEADER.pack(labels.size, 0, first_id, second_id) + labels.tobytes() + s


def unpack(s: bytes) -> tuple[IRHeader, bytes]:
    """The ``IRHeader`` and the bytes of ``s``, a record that ``pack`` made.

    The label is a float, or a float32 NumPy array if it was packed as an array.
    """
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
    """A record of a header and an encoded image. It needs OpenCV.

    Parameters
    ----------
    header
        An ``IRHeader``, as for ``pack``.
    img
        Pixels of shape (height, width) or (height, width, channels), blue first.
    quality
        For JPEG, up to 100. For PNG it is the compression, of which 9 is the most.
    img_fmt
        The format, as a file extension such as ".jpg" or ".png".

    Examples
    --------
    >>> pixels = np.full((2, 4, 3), 9, np.uint8)
    >>> record = mx.recordio.pack_img(mx.recordio.IRHeader(0, 1, 0, 0), pixels, img_fmt=".png")
    >>> header, image = mx.recordio.unpack_img(record)
    >>> header.label, np.array_equal(image, pixels)
    (1.0, True)
    """
    return pack(header, opencv.encode(img.asnumpy() if hasattr(img, "asnumpy") else np.asarray(img), img_fmt, quality))


def unpack_img(s: bytes, iscolor: int = -1) -> tuple[IRHeader, np.ndarray]:
    """The ``IRHeader`` and the image of a record, as a NumPy array with blue first. It needs OpenCV.

    Parameters
    ----------
    s
        A record that ``pack_img`` made.
    iscolor
        1 for the shape (height, width, 3), 0 for grey of shape (height, width), and -1 for as it is stored.
    """
    header, content = unpack(s)
    return header, decoding.decode(bytes(content), iscolor, f"the image of record {header.id}")
