"""Reading and writing ``-symbol.json``."""

import copy
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mxnet as mx


def document():
    return json.loads(mx.sym.exp(mx.sym.relu(mx.sym.var("data"), name="first"), name="second").tojson())


def test_numpy_values_are_written_plainly():
    data = mx.sym.var("data", shape=(np.int64(2), np.int32(3)))
    text = mx.sym.sum(data * np.float32(0.5), axis=[np.int64(1)], keepdims=np.True_).tojson()
    attrs = [node["attrs"] for node in json.loads(text)["nodes"]]
    assert attrs == [{"__shape__": "(2, 3)"}, {"scalar": "0.5"}, {"axis": "[1]", "keepdims": "True"}]


def test_a_missing_operator_loads_and_fails_by_name():
    stored = document()
    stored["nodes"][2]["op"] = "SomethingNew"
    graph = mx.sym.load_json(json.dumps(stored))
    x = mx.nd.array([-1, 2])
    assert mx.nd.CachedOp(graph.get_internals()["first_output"])(x).asnumpy().tolist() == [0, 2]
    with pytest.raises(mx.MXNetError, match=r"SomethingNew \(node 'second'\) is not built.*get_internals"):
        mx.nd.CachedOp(graph)(x)


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ([[2, 0, 0]], "cycle"),
        ([[-1, 0, 0]], "bad index"),
        ([[0, 3, 0]], "output 3"),
        ([], "expected 1 inputs"),
        ([["0"]], "is expected"),
    ],
)
def test_a_broken_graph_names_the_file_and_the_cause(inputs, cause, tmp_path):
    stored, path = document(), tmp_path / "broken-symbol.json"
    stored["nodes"][1]["inputs"] = inputs
    path.write_text(json.dumps(stored))
    with pytest.raises(mx.MXNetError, match=f"broken-symbol.json.*{cause}"):
        mx.sym.load(path)


def test_attributes_are_never_evaluated(tmp_path):
    stored, marker = document(), tmp_path / "ran"
    stored["nodes"][1].update(op="sum", attrs={"axis": f"open({str(marker)!r}, 'w')"})
    with pytest.raises(mx.MXNetError, match="axis must be"):
        mx.sym.load_json(json.dumps(stored))
    assert not marker.exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"\n<!DOCTYPE html><html>404</html>", "HTML"),
        (b"\x12\x01" + bytes(30), "mx.nd.load"),
        (b'{"nodes": [{"op": "nu', "cut short"),
        (b'{"nodes": "caf\xe9"}', "UTF-8"),
        (b'{"a":' * 100_000, "(recursion|Stack overflow)"),
        (b"[]", "not a JSON object"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_other_files_are_named(content, cause, tmp_path):
    (path := tmp_path / "model-symbol.json").write_bytes(content)
    with pytest.raises(mx.MXNetError, match=f"model-symbol.json.*{cause}"):
        mx.sym.load(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_editors_save_them(encoding, tmp_path):
    text = mx.sym.exp(mx.sym.var("données")).tojson()
    (path := tmp_path / "mon modèle.json").write_bytes(f"\n{text}\n\n".replace("\n", "\r\n").encode(encoding))
    assert mx.sym.load(path).tojson() == text


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [found for key in keys for found in [(value, key), *places(value[key])]]


ODD = [None, -1, 0, 7, 2**70, 1.5, "", "null", "Concat", "SliceChannel", "RNN", "-1", "1e9", "(0,)", [], [[0, 9]], {}]


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 10_000), st.sampled_from(ODD)), min_size=1, max_size=3))
def test_a_changed_graph_loads_or_gives_an_mxnet_error(changes):
    parts = mx.sym.split(mx.sym.var("data", shape=(1, 4, 3, 3)), num_outputs=2, name="parts")
    net = mx.sym.Convolution(mx.sym.concat(*parts, name="joined"), kernel=(1, 1), num_filter=2, name="conv")
    stored = json.loads(mx.sym.BatchNorm(net, name="bn").tojson())
    for index, value in changes:
        owner, key = (found := places(stored))[index % len(found)]
        owner[key] = copy.deepcopy(value)
    try:
        graph = mx.sym.load_json(json.dumps(stored))
        graph.infer_shape_partial()
    except mx.MXNetError as error:
        assert str(error)
    else:
        assert mx.sym.load_json(graph.tojson()).list_inputs() == graph.list_inputs()
