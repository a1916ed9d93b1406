"""Reading and writing ``-symbol.json``."""

import json

import numpy as np
import pytest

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
