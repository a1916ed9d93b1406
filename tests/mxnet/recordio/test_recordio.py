"""Record files: what the recordings of MXNet do not cover."""

import multiprocessing
import pickle
import struct
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mxnet as mx
from mxnet.recordio import MXIndexedRecordIO, MXRecordIO

MARK = struct.pack("<I", 0xCED7230A)


def write(folder, records):
    with MXIndexedRecordIO(folder / "a.idx", folder / "a.rec", "w") as writer:
        for key, record in enumerate(records):
            writer.write_idx(key, record)
    return MXIndexedRecordIO(folder / "a.idx", folder / "a.rec", "r")


@given(st.lists(st.lists(st.binary(max_size=5) | st.just(MARK), max_size=6).map(b"".join), max_size=4))
def test_any_bytes_come_back(tmp_path_factory, records):
    reader = write(tmp_path_factory.mktemp("records"), records)
    assert list(iter(reader.read, None)) == [reader.read_idx(key) for key in reader.keys] == records


def test_a_writer_that_is_only_freed_completes_its_file(tmp_path):
    writer = MXRecordIO(tmp_path / "a.rec", "w")
    writer.write(b"abc")
    del writer
    assert (tmp_path / "a.rec").read_bytes() == MARK + b"\3\0\0\0abc\0"


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_children_and_copies_share_a_reader(tmp_path):
    records = [bytes([key]) * key for key in range(200)]
    reader = write(tmp_path, records)
    child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(len(reader.read_idx(7))), daemon=True)
    child.start()
    child.join(120)
    assert (child.exitcode, reader.read(), pickle.loads(pickle.dumps(reader)).read_idx(9)) == (7, b"", records[9])
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(reader.read_idx, range(200))) == records


def test_mistakes_are_named(tmp_path):
    reader = write(tmp_path, [b"a"])
    reader.close()
    with pytest.raises(mx.MXNetError, match="closed"):
        reader.read()
    with pytest.raises(FileNotFoundError, match=r"b\.idx"):
        MXIndexedRecordIO(tmp_path / "b.idx", tmp_path / "a.rec", "r")
    (tmp_path / "b.idx").touch()
    with pytest.raises(mx.MXNetError, match=r"b\.idx': it is empty"):
        MXIndexedRecordIO(tmp_path / "b.idx", tmp_path / "a.rec", "r")
    with MXIndexedRecordIO(tmp_path / "a.idx", tmp_path / "a.rec", "w", str) as writer:
        with pytest.raises(TypeError, match="encode"):
            writer.write_idx("key", "text")
        with pytest.raises(ValueError, match="tab"):
            writer.write_idx("a\tb", b"")
        with pytest.raises(RuntimeError, match="pickled"):
            pickle.dumps(writer)
    assert (tmp_path / "a.rec").read_bytes() == b""
