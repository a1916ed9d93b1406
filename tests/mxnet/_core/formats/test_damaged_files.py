"""Every reader gives a result or an error that names the file, whatever has happened to the file."""

import json
import pickle
import struct
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import mxnet as mx
from tests.oracle.pictures import picture, write_records

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
IMAGES = {"data_shape": (3, 4, 4), "batch_size": 2}


def read_in_order():
    return list(iter(mx.recordio.MXRecordIO(Path("a.rec"), "r").read, None))


def read_by_key():
    reader = mx.recordio.MXIndexedRecordIO(Path("a.idx"), Path("a.rec"), "r")
    return [reader.read_idx(key) for key in reader.keys]


def iterate_by_index():
    return list(mx.io.ImageRecordIter(path_imgrec=Path("a.rec"), path_imgidx=Path("a.idx"), **IMAGES))


def iterate_mnist():
    return list(mx.io.MNISTIter(image=Path("images"), label=Path("labels"), batch_size=1))


def layer():
    net = mx.gluon.nn.Dense(1, in_units=1, prefix="layer_")
    net.initialize()
    return net


READERS = {
    "records": ("a.rec", read_in_order),
    "records by key": ("a.rec", read_by_key),
    "index": ("a.idx", read_by_key),
    "ImageRecordIter": ("a.rec", lambda: list(mx.io.ImageRecordIter(path_imgrec=Path("a.rec"), **IMAGES))),
    "ImageRecordIter's index": ("a.idx", iterate_by_index),
    "ImageDetRecordIter": ("b.rec", lambda: list(mx.io.ImageDetRecordIter(path_imgrec=Path("b.rec"), **IMAGES))),
    "ImageIter": ("a.rec", lambda: list(mx.image.ImageIter(path_imgrec=Path("a.rec"), **IMAGES))),
    "ImageDetIter": ("b.rec", lambda: list(mx.image.ImageDetIter(path_imgrec=Path("b.rec"), **IMAGES))),
    "list": ("a.lst", lambda: mx.image.ImageIter(path_imglist=Path("a.lst"), path_root=Path(), **IMAGES)),
    "CSV": ("a.csv", lambda: list(mx.io.CSVIter(data_csv=Path("a.csv"), data_shape=(2,), batch_size=2))),
    "CSV of integers": ("a.csv", lambda: mx.io.CSVIter(data_csv="a.csv", data_shape=2, batch_size=2, dtype="int32")),
    "LibSVM": ("a.svm", lambda: list(mx.io.LibSVMIter(data_libsvm=Path("a.svm"), data_shape=3, batch_size=2))),
    "MNIST": ("images", iterate_mnist),
    "JPEG": ("a.jpg", lambda: mx.image.imread(Path("a.jpg"))),
    "arrays": ("a-model.params", lambda: mx.nd.load(Path("a-model.params"))),
    "graph": ("a-symbol.json", lambda: mx.sym.load(Path("a-symbol.json"))),
    "states": ("a.states", lambda: mx.gluon.Trainer(layer().collect_params(), "sgd").load_states(Path("a.states"))),
    "block": ("a-model.json", lambda: layer().load(Path("a"))),
}


@pytest.fixture(params=READERS)
def reader(request, tmp_path, monkeypatch):
    """A whole file, and a function that reads it."""
    monkeypatch.chdir(tmp_path)
    small = [picture(seed, 4, 4) for seed in range(3)]
    write_records("a", range(3), small)
    write_records("b", [[2, 5, 1, 0.1, 0.2, 0.5, 0.7]] * 3, small)
    Path("a.jpg").write_bytes(mx.recordio.unpack(mx.recordio.pack_img((0, 0, 0, 0), picture()))[1])
    Path("a.lst").write_text("0\t1.5\ta.jpg\n1\t2\ta.jpg\n")
    Path("a.csv").write_text("1,2e3\n-3.5,4\n5,6\n")
    Path("a.svm").write_text("1 0:2.5 2:1\n0\n-1 1:3\n")
    Path("images").write_bytes(struct.pack(">4i", 2051, 2, 2, 3) + bytes(12))
    Path("labels").write_bytes(struct.pack(">2i", 2049, 2) + bytes(2))
    (net := layer()).save("a")
    mx.gluon.Trainer(net.collect_params(), "sgd").save_states("a.states")
    net(mx.sym.var("data")).save("a-symbol.json")
    name, read = READERS[request.param]
    read()
    return Path(name), read


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"version https://git-lfs.example/spec/v1\nsize 12\n", "Git LFS"), (b"\n<!DOCTYPE html><title>404", "HTML")],
    ids=["pointer", "page"],
)
def test_what_a_failed_download_leaves(reader, content, cause):
    path, read = reader
    path.write_bytes(content)
    with pytest.raises((mx.MXNetError, ValueError), match=f"{path}.*{cause}"):
        read()


EDITS = st.tuples(
    st.integers(0, 9999),
    st.integers(0, 6),
    st.binary(max_size=6) | st.sampled_from([b"\xff\xff\xff\x1f", b"\xff\xff\xff\x7f", b"9" * 25, b"\t", b"-", b'"']),
)


@pytest.mark.parametrize("reader", list(READERS)[:-4], indirect=True)  # models and states have tests of their own
def test_mutations(reader):
    path, read = reader
    whole = path.read_bytes()

    @settings(max_examples=60, suppress_health_check=list(HealthCheck))
    @given(st.lists(EDITS, min_size=1, max_size=2), st.booleans(), st.none() | st.integers(1, 9999))
    def check(edits, in_place, cut):
        content = bytearray(whole)
        for position, removed, added in edits:
            start = position % len(whole)
            content[start : start + (len(added) if in_place else removed)] = added
        path.write_bytes(content[: cut and cut % len(whole)])
        try:
            read()
        except mx.MXNetError as error:
            assert str(path) in str(error)

    check()


@pytest.mark.parametrize("reader", ["index", "ImageRecordIter's index"], indirect=True)
def test_an_offset_inside_a_record_names_both_files(reader):
    path, read = reader
    path.write_text("0\t0\n1\t1")
    with pytest.raises(mx.MXNetError, match=r"a\.rec.*no record starts.*a\.idx"):
        read()


def test_every_cut_inside_a_record_is_noticed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with mx.recordio.MXRecordIO("a.rec", "w") as writer:
        writer.write(b"abcd" + bytes.fromhex("0a23d7ce") + b"efgh")
    whole = Path("a.rec").read_bytes()
    for length in range(1, len(whole)):
        Path("a.rec").write_bytes(whole[:length])
        with pytest.raises(mx.MXNetError, match=r"a\.rec"):
            read_in_order()


@pytest.mark.parametrize(
    ("reader", "place", "claim", "cause"),
    [
        ("records", lambda _: 4, b"\xff\xff\xff\x1f", "claims 536870911 bytes"),
        ("ImageRecordIter", lambda _: 8, b"\xff\xff\xff\x7f", "claims 2147483647 labels"),
        ("ImageIter", lambda content: content.index(b"IHDR") + 4, b"\0\0\x7f\0" * 2, "claims 32512 × 32512 pixels"),
        ("JPEG", lambda content: content.index(b"\xff\xc0") + 5, b"\x7f\0" * 2, "claims 32512 × 32512 pixels"),
        ("MNIST", lambda _: 4, b"\x7f\0\0\0", "claims the shape"),
        ("index", lambda _: 2, b"9" * 30 + b"\n7\t0\n" * 9, "cut short"),
    ],
    indirect=["reader"],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_header_that_claims_too_much_costs_no_memory(reader, place, claim, cause):
    path, read = reader
    content = path.read_bytes()
    path.write_bytes(content[: place(content)] + claim + content[place(content) + len(claim) :])
    tracemalloc.start()
    try:
        with pytest.raises(mx.MXNetError, match=cause) as caught:
            read()
        assert (str(path) in str(caught.value), tracemalloc.get_traced_memory()[1] < 4e6) == (True, True)
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[("inputs", [3]), ("symbol", "{}"), ("in_format", True), ("out_format", ["a"]), ("children", {"a": []})],
        *[("in_format", value) for value in (0, [], [-1], [0, 0], [2])],
        *[("out_format", value) for value in (-1, 2, [], [0, [0]])],
    ],
)
def test_a_saved_block_with_a_wrong_field(tmp_path, field, value):
    (net := layer()).hybridize()
    net(mx.nd.ones((1, 1)))
    net.save(tmp_path / "a")
    records = json.loads((tmp_path / "a-model.json").read_text())
    records["dense0"][field] = value
    (tmp_path / "a-model.json").write_text(json.dumps(records))
    with pytest.raises((mx.MXNetError, ValueError), match=r"a-model\.json.*damaged"):
        layer().load(tmp_path / "a")


@pytest.mark.parametrize("field", ["_all_index_update_counts", "num_update", "lr_mult", "lr_scheduler", "momentum"])
@pytest.mark.parametrize("is_missing", [True, False])
def test_an_optimizer_with_a_damaged_field(tmp_path, field, is_missing):
    optimizer = mx.optimizer.SGD()
    vars(optimizer)[field + "x" * is_missing] = type(vars(optimizer).pop(field)).__name__
    (tmp_path / "a.states").write_bytes(pickle.dumps(({}, optimizer)))
    with pytest.raises(mx.MXNetError, match=rf"a\.states.*no valid '{field}'"):
        mx.gluon.Trainer(layer().collect_params(), "sgd").load_states(tmp_path / "a.states")


def test_a_damaged_archive_of_word_vectors(tmp_path):
    (tmp_path / "glove").mkdir()
    (tmp_path / "glove" / "glove.6B.zip").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(mx.MXNetError, match=r"glove\.6B\.zip' is damaged"):
        mx.contrib.text.embedding.GloVe("glove.6B.50d.txt", tmp_path)
