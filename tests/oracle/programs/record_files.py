"""Record files are the same bytes as MXNet's, and are read the same, so each side reads the other's."""

import pickle
from pathlib import Path

import numpy as np

import mxnet as mx
from tests.oracle import raised
from tests.oracle.pictures import picture, scratch_folder

_MARK = bytes.fromhex("0a23d7ce")
# Where the mark stands at a multiple of four, the record is split into parts.
_RECORDS = [b"a", b"four", _MARK, _MARK * 3, b"abcd" + _MARK + b"efgh" + _MARK + b"i", b"x" + _MARK, "é".encode()]


@scratch_folder()
def plain_records():
    writer = mx.recordio.MXRecordIO("données.rec", "w")
    for record in _RECORDS:
        writer.write(record)
    writer.close()
    reader = mx.recordio.MXRecordIO("données.rec", "r")
    read = [record.hex() for record in iter(reader.read, None)]
    reader.reset()
    return {
        "file": Path("données.rec").read_bytes().hex(),
        "read": read,
        "again": reader.read().hex(),
        "copy": pickle.loads(pickle.dumps(reader)).read().hex(),
        "writing a reader": raised(lambda: reader.write(b"a")),
        "bad flag": raised(lambda: mx.recordio.MXRecordIO("données.rec", "a")),
        "missing": raised(lambda: mx.recordio.MXRecordIO("missing.rec", "r")),
    }


@scratch_folder()
def indexed_records():
    results = []
    for key_type, keys in (int, [5, 3, 0, 9, 2**40, 1, 7]), (str, list("abcdefg")):
        writer = mx.recordio.MXIndexedRecordIO("a.idx", "a.rec", "w", key_type)
        ends = []
        for number, key in enumerate(keys):
            writer.write_idx(key, _RECORDS[number])
            ends.append(writer.tell())
        writer.close()
        reader = mx.recordio.MXIndexedRecordIO("a.idx", "a.rec", "r", key_type)
        read = [reader.read_idx(key).hex() for key in reversed(keys)]
        results.append([Path("a.rec").read_bytes().hex(), Path("a.idx").read_text(), ends, reader.keys, read])
        results.append([reader.read().hex(), raised(lambda reader=reader: reader.read_idx(99))])
    return results


def headers():
    results = []
    for label in 3, -1.5, [1.0], [1, 2.5, 3], np.arange(4.0), np.frombuffer(_MARK * 2, np.float32):
        record = mx.recordio.pack(mx.recordio.IRHeader(7, label, 2**63, 5), b"content")
        header, content = mx.recordio.unpack(record)
        results.append([record.hex(), header.flag, header.label, header.id, header.id2, content.hex()])
    return results


def packed_images():
    records = [mx.recordio.pack_img((0, [1, 2], 3, 0), picture(), *how) for how in ((3, ".png"), (80, ".jpg"))]
    return [mx.recordio.unpack_img(record, color)[1] for record in records for color in (-1, 0)]
