"""MXNet's array files (``.params``) and the single arrays inside its pickles, as NumPy data.

All numbers are little-endian. A file is ``0x112``, a reserved word, the counted arrays, and the counted names (none
for a list). An array starts in one of four ways, and goes on with its device, its type and its values:

    V0   rank, 32-bit sizes
    V1   mark, rank, 64-bit sizes
    V2   mark, storage type, [shape of the stored values,] rank, 64-bit sizes
    V3   as V2; written under NumPy's shape rules, where rank 0 is a scalar
"""

from __future__ import annotations

import io
import math
import os
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import IO, Any

import numpy as np

from mxnet._core.errors import MXNetError
from mxnet._core.formats import bulk
from mxnet._core.formats.atomic import FilePath, atomic_write
from mxnet._core.formats.signatures import diagnose_format

BFLOAT16 = np.dtype([("bfloat16", "<u2")])  # NumPy has no such type; this is MXNet's spelling of the raw bits

_FILE_MARK = 0x112
_V1, _V2, _V3 = 0xF993FAC8, 0xF993FAC9, 0xF993FACA
_DTYPES = [*map(np.dtype, ["<f4", "<f8", "<f2", "u1", "<i4", "i1", "<i8", "?", "<i2", "<u2", "<u4", "<u8"]), BFLOAT16]
_DEVICE_TYPES = {1: "cpu", 2: "gpu", 3: "cpu_pinned", 5: "cpu_shared"}
_DEVICE_CODES = {name: code for code, name in _DEVICE_TYPES.items()}
_SPARSE_TYPES = {1: ("row_sparse", 1), 2: ("csr", 2)}  # name, and number of index arrays
_SPARSE_CODES = {name: code for code, (name, _) in _SPARSE_TYPES.items()}
_MAX_RANK = 32
_ALIGNMENT = 64
_SMALLEST_ARRAY = 20  # bytes


@dataclass(frozen=True)
class Sparse:
    """The stored parts of a sparse array, with indices that are known to be in range."""

    stype: str  # "row_sparse" or "csr"
    shape: tuple[int, ...]
    values: np.ndarray
    indices: np.ndarray  # of rows for row_sparse, of columns for csr
    indptr: np.ndarray | None = None
    source: str = "the file"  # for errors


@dataclass(frozen=True)
class Entry:
    """One stored array, and the device that it was on."""

    data: np.ndarray | Sparse
    device_type: str = "cpu"
    device_id: int = 0


def read_file(path: FilePath) -> tuple[list[Entry], list[str]]:
    """The arrays in a file, and their names (none if it holds a list)."""
    source = repr(os.fspath(path))
    try:
        with open(path, "rb") as file:
            if not file.seekable():
                return _Reader(io.BytesIO(file.read()), source).collection()
            postponed: list[bulk.Run] = []
            contents = _Reader(file, source, postponed if bulk.AVAILABLE else None).collection()
            bulk.fill(file.fileno(), postponed)
            return contents
    except OSError as error:
        raise MXNetError(f"Cannot load {source}: {error.strerror}.") from error


def read_buffer(content: bytes) -> tuple[list[Entry], list[str]]:
    """As ``read_file``, from the content of a file."""
    return _Reader(io.BytesIO(content), "the buffer").collection()


def write_file(path: FilePath, entries: Sequence[Entry], names: Sequence[str] = (), numpy_shapes: bool = False) -> None:
    """Write arrays atomically, with a name for each or for none. ``numpy_shapes`` asks for V3."""
    if names and len(names) != len(entries):
        raise ValueError(f"Expected a name for each of the {len(entries)} arrays, got {len(names)}.")
    mark = _mark_for(entries, numpy_shapes)
    try:
        with atomic_write(path) as file:
            file.write(struct.pack("<3Q", _FILE_MARK, 0, len(entries)))
            for entry in entries:
                _write_entry(file, entry, mark)
            file.write(struct.pack("<Q", len(names)))
            for name in map(str.encode, names):
                file.write(struct.pack("<Q", len(name)) + name)
    except OSError as error:
        raise MXNetError(f"Cannot save {os.fspath(path)!r}: {error.strerror}.") from error


def decode_entry(content: bytes | bytearray) -> Entry:
    """One array, from the bytes that a pickled NDArray holds."""
    return _Reader(io.BytesIO(content), "the pickled array").entry()


def encode_entry(entry: Entry, numpy_shapes: bool = False) -> bytes:
    """One array, as the bytes that a pickled NDArray holds."""
    stream = io.BytesIO()
    _write_entry(stream, entry, _mark_for([entry], numpy_shapes))
    return stream.getvalue()


def _mark_for(entries: Sequence[Entry], numpy_shapes: bool) -> int:
    # MXNet reads scalars only from V3, and never a file that mixes V3 with V2. Under np_shape it reads only V3.
    return _V3 if numpy_shapes or any(entry.data.shape == () for entry in entries) else _V2


def _write_entry(stream: IO[bytes], entry: Entry, mark: int) -> None:
    data = entry.data
    if isinstance(data, Sparse):
        parts = [each for each in (data.values, data.indptr, data.indices) if each is not None]
        stream.write(struct.pack("<Ii", mark, _SPARSE_CODES[data.stype]) + _packed_shape(data.values.shape))
    else:
        parts = [data]
        stream.write(struct.pack("<Ii", mark, 0))
    stream.write(_packed_shape(data.shape) + struct.pack("<2i", _DEVICE_CODES[entry.device_type], entry.device_id))
    stream.write(_packed_type(parts[0].dtype))
    for positions in parts[1:]:
        stream.write(_packed_type(positions.dtype) + _packed_shape(positions.shape))
    for part in parts:
        stream.write(_bytes_of(np.ascontiguousarray(part, part.dtype.newbyteorder("<"))))


def _packed_shape(shape: tuple[int, ...]) -> bytes:
    return struct.pack(f"<i{len(shape)}q", len(shape), *shape)


def _packed_type(dtype: np.dtype[Any]) -> bytes:
    if dtype.newbyteorder("<") not in _DTYPES:
        raise MXNetError(f"MXNet's files cannot hold values of type {dtype}.")
    return struct.pack("<i", _DTYPES.index(dtype.newbyteorder("<")))


def _bytes_of(array: np.ndarray) -> memoryview:
    return array.reshape(-1).view(np.uint8).data


def _aligned(allocate: Callable[[int], np.ndarray], shape: tuple[int, ...], dtype: np.dtype[Any]) -> np.ndarray:
    """An array that vector kernels can use as it is."""
    size = math.prod(shape) * dtype.itemsize
    memory = allocate(size + _ALIGNMENT)
    start = -memory.ctypes.data % _ALIGNMENT
    return memory[start : start + size].view(dtype).reshape(shape)


class _Reader:
    """Reads a stream, checking every size that it claims against what is left before allocating anything.

    With ``postponed``, large dense arrays are left for the caller to fill, and are listed there.
    """

    def __init__(self, stream: IO[bytes], source: str, postponed: list[bulk.Run] | None = None) -> None:
        self._stream, self._source, self._postponed = stream, source, postponed
        self._size = stream.seek(0, os.SEEK_END)
        self._part = "the header"
        stream.seek(0)

    def collection(self) -> tuple[list[Entry], list[str]]:
        self._check_start()
        _, _, count = self._numbers("3Q")
        self._require(count * _SMALLEST_ARRAY)
        entries = []
        for index in range(count):
            self._part = f"array {index + 1} of {count}"
            entries.append(self.entry())
        self._part = "the list of names"
        (name_count,) = self._numbers("Q")
        if name_count not in (0, count):
            raise self._corrupt(f"{name_count} names for {count} arrays")
        return entries, [self._name() for _ in range(name_count)]

    def entry(self) -> Entry:
        (mark,) = self._numbers("I")
        storage = self._numbers("i")[0] if mark in (_V2, _V3) else 0
        if storage:
            return self._sparse_entry(storage)
        shape = self._shape() if mark in (_V1, _V2, _V3) else self._sizes(mark, "I")
        # 1.9.1 writes a whole scalar under V2 too, though it cannot read that back. Before V2, rank 0 had no data.
        if not shape and mark not in (_V2, _V3):
            raise self._corrupt("no shape")
        device = self._device()
        return Entry(self._values(shape, self._dtype(), may_wait=True), *device)

    def _sparse_entry(self, storage: int) -> Entry:
        if storage not in _SPARSE_TYPES:
            raise self._corrupt(f"the unknown storage type {storage}")
        stype, index_count = _SPARSE_TYPES[storage]
        stored_shape, shape, device, dtype = self._shape(), self._shape(), self._device(), self._dtype()
        self._check_addressable(shape, dtype)
        layouts = [(self._dtype(), self._shape()) for _ in range(index_count)]
        if any(index_type.kind != "i" or len(index_shape) != 1 for index_type, index_shape in layouts):
            raise self._corrupt("sparse indices that are not a list of integers")
        # MXNet notes the shape of the values before it waits for them to be computed, so their count may be stale.
        values = self._values((*layouts[-1][1], *stored_shape[1:]), dtype)
        *indptr, indices = (self._values(index_shape, index_type) for index_type, index_shape in layouts)
        sparse = Sparse(stype, shape, values, indices, indptr[0] if indptr else None, self._source)
        if not _is_consistent(sparse):
            raise self._corrupt(f"{stype} indices that do not fit its shape {shape}")
        return Entry(sparse, *device)

    def _check_start(self) -> None:
        start = self._stream.read(64)
        self._stream.seek(0)
        if not start:
            raise self._error("it is empty.")
        if not struct.pack("<Q", _FILE_MARK).startswith(start[:8]):
            raise self._error(
                diagnose_format(start) or f"it is not an MXNet array file (it starts with {start[:8]!r})."
            )

    def _shape(self) -> tuple[int, ...]:
        return self._sizes(self._numbers("i")[0], "q")

    def _sizes(self, rank: int, code: str) -> tuple[int, ...]:
        if not 0 <= rank <= _MAX_RANK:
            raise self._corrupt(f"{rank} dimensions")
        shape = self._numbers(f"{rank}{code}")
        if any(size < 0 for size in shape):
            raise self._corrupt(f"the shape {shape}")
        return shape

    def _device(self) -> tuple[str, int]:
        code, index = self._numbers("2i")
        if code not in _DEVICE_TYPES:
            raise self._corrupt(f"the unknown device type {code}")
        return _DEVICE_TYPES[code], index

    def _dtype(self) -> np.dtype[Any]:
        (code,) = self._numbers("i")
        if not 0 <= code < len(_DTYPES):
            raise self._corrupt(f"the unknown data type {code}")
        return _DTYPES[code]

    def _values(self, shape: tuple[int, ...], dtype: np.dtype[Any], may_wait: bool = False) -> np.ndarray:
        self._require(math.prod(shape) * dtype.itemsize)
        self._check_addressable(shape, dtype)
        values = _aligned(bulk.allocate, shape, dtype)
        if may_wait and self._postponed is not None and dtype.kind != "b" and values.nbytes >= bulk.SMALLEST_BYTES:
            self._postponed.append((self._stream.tell(), _bytes_of(values)))
            self._stream.seek(values.nbytes, os.SEEK_CUR)
            return values
        if self._stream.readinto(_bytes_of(values)) != values.nbytes:  # type: ignore[attr-defined]
            raise self._error("it was cut short while it was being read.")
        if dtype.kind == "b":  # kernels rely on true being exactly 1
            np.minimum(values.view(np.uint8), np.uint8(1), out=values.view(np.uint8))
        return values

    def _name(self) -> str:
        (length,) = self._numbers("Q")
        try:
            return self._read(length).decode()
        except UnicodeDecodeError:
            raise self._corrupt("a name that is not UTF-8 text") from None

    def _check_addressable(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        # Empty and sparse arrays take no room in the file, so the file's size does not bound their shapes.
        if math.prod(max(size, 1) for size in shape) * dtype.itemsize >= 2**62:
            raise self._corrupt(f"the shape {shape}")

    def _numbers(self, layout: str) -> tuple[int, ...]:
        return struct.unpack(f"<{layout}", self._read(struct.calcsize(f"<{layout}")))

    def _read(self, size: int) -> bytes:
        self._require(size)
        content = self._stream.read(size)
        if len(content) != size:
            raise self._error("it was cut short while it was being read.")
        return content

    def _require(self, size: int) -> None:
        if size > (left := self._size - self._stream.tell()):
            raise self._error(
                f"it is truncated or corrupt: {self._part} calls for {size:,} more bytes, and {left:,} are left. "
                "Copy or download it again."
            )

    def _corrupt(self, finding: str) -> MXNetError:
        return self._error(f"it is corrupt: {self._part} has {finding} (near byte {self._stream.tell():,}).")

    def _error(self, cause: str) -> MXNetError:
        return MXNetError(f"Cannot load {self._source}: {cause}")


def _is_consistent(sparse: Sparse) -> bool:
    shape, values, indices, indptr = sparse.shape, sparse.values, sparse.indices, sparse.indptr
    if not shape or (indptr is not None and len(shape) != 2):
        return False
    if not values.size and not indices.size:
        return True
    if indptr is None:
        return values.shape == (indices.size, *shape[1:]) and 0 <= indices.min() <= indices.max() < shape[0]
    return bool(
        values.shape == indices.shape
        and 0 <= indices.min() <= indices.max() < shape[1]
        and indptr.size == shape[0] + 1
        and (indptr[0], indptr[-1]) == (0, values.size)
        and np.all(indptr[:-1] <= indptr[1:])
    )
