"""Array files, against bytes that MXNet 1.9.1 wrote."""

import struct
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from mxnet._core.errors import MXNetError
from mxnet._core.formats import bulk, params
from mxnet._core.formats.params import Entry
from mxnet.ndarray import NDArray
from mxnet.ndarray.serialization import from_entries

ONE_ARRAY = "12010000 00000000 00000000 00000000 01000000 00000000 "
NO_NAMES = " 00000000 00000000"
# From MXNet 1.9.1's nd.save: {"ab": [1, 2]}; 3.0 with and without np_shape; MATRIX in both sparse forms.
NAMED = bytes.fromhex(
    ONE_ARRAY + "c9fa93f9 00000000 01000000 02000000 00000000 01000000 00000000 00000000 0000803f 00000040"
    "01000000 00000000 02000000 00000000 6162"
)
SCALAR_V3 = bytes.fromhex(ONE_ARRAY + "cafa93f9 00000000 00000000 01000000 00000000 00000000 00004040" + NO_NAMES)
SCALAR_V2 = bytes.fromhex(ONE_ARRAY + "c9fa93f9 00000000 00000000 01000000 00000000 00000000 00004040" + NO_NAMES)
CSR = bytes.fromhex(
    ONE_ARRAY + "c9fa93f9 02000000 01000000 03000000 00000000 02000000 03000000 00000000 02000000 00000000 01000000"
    "00000000 00000000 06000000 01000000 04000000 00000000 06000000 01000000 03000000 00000000 0000803f 00000040"
    "00004040 00000000 00000000 00000000 00000000 02000000 00000000 03000000 00000000 00000000 00000000 01000000"
    "00000000 01000000 00000000" + NO_NAMES
)
ROW_SPARSE = bytes.fromhex(
    ONE_ARRAY + "c9fa93f9 01000000 02000000 02000000 00000000 02000000 00000000 02000000 03000000 00000000 02000000"
    "00000000 01000000 00000000 00000000 06000000 01000000 02000000 00000000 0000803f 00000040 00000000 00004040"
    "01000000 00000000 02000000 00000000" + NO_NAMES
)
V1 = bytes.fromhex(
    ONE_ARRAY + "c8fa93f9 01000000 0200000000000000 02000000 01000000 00000000 0000803f00000040" + NO_NAMES
)
V0 = bytes.fromhex(ONE_ARRAY + "01000000 02000000 01000000 00000000 00000000 0000803f00000040" + NO_NAMES)
SAMPLES = [NAMED, SCALAR_V3, SCALAR_V2, CSR, ROW_SPARSE, V1, V0]
MATRIX = [[0, 0], [1, 2], [0, 3]]
TYPE_CODES = {"f4": 0, "f8": 1, "f2": 2, "u1": 3, "i4": 4, "i1": 5, "i8": 6, "?": 7, params.BFLOAT16: 12}


def dense(entry):
    return from_entries(NDArray, [entry])[0].asnumpy() if isinstance(entry.data, params.Sparse) else entry.data


@pytest.mark.parametrize(
    ("content", "expected"),
    list(zip(SAMPLES, [[1, 2], 3, 3, MATRIX, MATRIX, [1, 2], [1, 2]], strict=True)),
    ids=range(7),
)
def test_every_version_and_storage_type_is_read(content, expected):
    (entry,), names = params.read_buffer(content)
    assert dense(entry).tolist() == expected
    assert names == (["ab"] if content is NAMED else [])
    assert (entry.device_type, entry.device_id) == (("gpu", 1) if content is V1 else ("cpu", 0))


@pytest.mark.parametrize("stale", [0, 1, 9])
@pytest.mark.parametrize("content", [ROW_SPARSE, CSR], ids=["row_sparse", "csr"])
def test_the_indices_tell_how_many_values_a_sparse_array_has(content, stale):
    [entry], _ = params.read_buffer(content[:36] + struct.pack("<q", stale) + content[44:])
    assert dense(entry).tolist() == MATRIX


def test_files_are_written_as_mxnet_writes_them(tmp_path):
    params.write_file(tmp_path / "named", [Entry(np.array([1, 2], ">f4"))], ["ab"])
    params.write_file(tmp_path / "scalar", [Entry(np.array(3, "f4"))])
    assert (tmp_path / "named").read_bytes() == NAMED
    assert (tmp_path / "scalar").read_bytes() == SCALAR_V3


@pytest.mark.parametrize(("dtype", "code"), TYPE_CODES.items(), ids=str)
@settings(max_examples=10, derandomize=True, deadline=None)
@given(data=st.data())
def test_round_trip_keeps_every_bit(dtype, code, data):
    source = data.draw(arrays.arrays(dtype, arrays.array_shapes(min_dims=0, min_side=0, max_side=3))).T
    content = params.encode_entry(Entry(source))
    assert struct.unpack_from("<i", content, 20 + 8 * source.ndim) == (code,)
    result = params.decode_entry(content).data
    assert (result.shape, result.dtype, result.tobytes()) == (source.shape, source.dtype, source.tobytes())
    assert result.flags.writeable
    assert result.size == 0 or result.ctypes.data % 64 == 0


def peak_memory(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_no_second_copy_is_made(tmp_path):
    source = np.ones(2_000_000, "f4")
    assert peak_memory(lambda: params.write_file(tmp_path / "big", [Entry(source)])) < 0.1 * source.nbytes
    # The array's own memory is mapped, and so is not traced.
    assert peak_memory(lambda: params.read_file(tmp_path / "big")) < 0.1 * source.nbytes


def test_large_arrays_come_back_among_small_ones(tmp_path):
    arrays = [np.arange(size, dtype="i4") for size in (3, 2**21 + 5, 1, 2**16, 2**20)] + [np.arange(2**19) % 3 == 0]
    params.write_file(tmp_path / "big", list(map(Entry, arrays)), list("abcdef"))
    entries, names = params.read_file(tmp_path / "big")
    assert names == list("abcdef")
    for entry, array in zip(entries, arrays, strict=True):
        assert np.array_equal(entry.data, array) and entry.data.flags.writeable


def test_a_file_that_shrinks_while_it_is_read(tmp_path, monkeypatch):
    params.write_file(path := tmp_path / "big", [Entry(np.ones(2**18))])
    fill = bulk.fill
    monkeypatch.setattr(bulk, "fill", lambda *arguments: (path.write_bytes(bytes(999)), fill(*arguments)))
    with pytest.raises(MXNetError, match=r"big.*cut short"):
        params.read_file(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.example/spec/v1\noid sha256:00\nsize 12\n", "Git LFS"),
        (b"\n<!DOCTYPE html><title>404</title>", "HTML"),
        (b'{"nodes": []}', "JSON"),
        (b"PK\x03\x04", "zip"),
        (b"something else", "not an MXNet array file"),
        (NAMED[:16] + struct.pack("<Q", 2**60) + NAMED[24:], "truncated or corrupt: the header"),
        (NAMED[:36] + struct.pack("<q", 2**28) + NAMED[44:], "array 1 of 1 calls for 1,073,741,824 more bytes"),
        (NAMED[:52] + struct.pack("<i", 99) + NAMED[56:], "unknown data type 99"),
        (NAMED[:-2] + b"\xff\xff", "not UTF-8"),
        (ROW_SPARSE[:-16] + struct.pack("<2q", 3, 0), "indices that do not fit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause_and_costs_no_memory(tmp_path, content, cause):
    def load():
        with pytest.raises(MXNetError, match=f"net.params.*{cause}"):
            params.read_file(tmp_path / "net.params")

    (tmp_path / "net.params").write_bytes(content)
    assert peak_memory(load) < 1_000_000


@pytest.mark.parametrize("content", SAMPLES, ids=range(7))
def test_every_truncation_is_noticed(content):
    for length in range(1, len(content)):
        with pytest.raises(MXNetError, match="truncated"):
            params.read_buffer(content[:length])


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.sampled_from(SAMPLES), st.lists(st.tuples(st.integers(8, 999), st.binary(min_size=1, max_size=8)), max_size=3)
)
def test_a_damaged_file_loads_or_raises_mxnet_error(content, damage):
    content = bytearray(content)
    for position, replacement in damage:
        position %= len(content)
        content[position : position + len(replacement)] = replacement
    try:
        entries, _ = params.read_buffer(bytes(content))
    except MXNetError as error:
        assert str(error).startswith("Cannot load the buffer: it is ")
        return
    for entry in entries:
        if np.prod(entry.data.shape, dtype=float) < 1e6:
            assert dense(entry).shape == entry.data.shape


def test_a_refused_save_keeps_the_earlier_file(tmp_path):
    path = tmp_path / "net.params"
    path.write_bytes(NAMED)
    with pytest.raises(MXNetError, match="complex"):
        params.write_file(path, [Entry(np.ones(2)), Entry(np.ones(2, complex))])
    assert path.read_bytes() == NAMED
    with pytest.raises(MXNetError, match=r"missing.*No such file"):
        params.write_file(tmp_path / "missing" / "net.params", [])
