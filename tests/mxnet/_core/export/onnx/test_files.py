"""What is in the file, and how it is loaded."""

import json
import subprocess
import sys

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import numpy_helper

import mxnet as mx
from mxnet._core.export import onnx as exporter
from mxnet._core.export.onnx import saving
from mxnet._core.export.source import ExportError, UnsupportedOperators
from mxnet.gluon import nn
from tests.mxnet._core.export import sources
from tests.mxnet._core.export.onnx.exporting import exported, normal, of_function, operators_in, predicted
from tests.oracle.compare import assert_same

F = mx.sym


@pytest.fixture
def classifier():
    net = nn.HybridSequential()
    net.add(nn.Conv2D(4, 3), nn.BatchNorm(scale=False), nn.Activation("relu"), nn.MaxPool2D(3, 2, ceil_mode=True))
    net.add(nn.GlobalAvgPool2D(), nn.Dropout(0.5), nn.Dense(3), nn.GELU())
    net.initialize(mx.init.Normal(1))
    return sources.of_block(net, normal(2, 3, 8, 8))


@pytest.fixture
def dense():
    """Gives relu(x @ weight.T) * 2."""
    graph = F.FullyConnected(F.var("x"), F.var("w"), num_hidden=20, no_bias=True, name="fc").relu(name="act") * 2
    x, weight = normal(2, 30), normal(20, 30)
    return sources.of_symbol(graph, {"x": x}, {"w": weight}), x, weight


def sizes_of(port):
    return [each.dim_param or each.dim_value for each in port.type.tensor_type.shape.dim]


def test_a_classifier_is_a_plain_graph(classifier, tmp_path):
    assert exporter.write(classifier, tmp_path / "net.onnx") == []
    model = onnx.load(tmp_path / "net.onnx")
    wanted = "Conv BatchNormalization Relu MaxPool GlobalAveragePool Flatten Gemm Gelu"
    assert [node.op_type for node in model.graph.node] == wanted.split()
    assert (model.opset_import[0].version, model.ir_version) == (20, 9)
    ports = [(each.name, sizes_of(each)) for each in (*model.graph.input, *model.graph.output)]
    assert ports == [(classifier.inputs[0].name, ["batch", 3, 8, 8]), ("output", ["batch", 3])]
    assert {"0.weight", "1.running_var", "6.bias"} <= {each.name for each in model.graph.initializer}
    assert model.graph.node[0].output == ["0/Convolution"]
    assert [each.name for each in tmp_path.iterdir()] == ["net.onnx"]


def test_onnx_runtime_fuses_convolution_norm_and_relu(classifier, tmp_path):
    exporter.write(classifier, tmp_path / "net.onnx")
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(tmp_path / "fused.onnx")
    onnxruntime.InferenceSession(tmp_path / "net.onnx", options, providers=["CPUExecutionProvider"])
    assert operators_in(tmp_path / "fused.onnx")[:2] == ["FusedConv", "MaxPool"]


@pytest.mark.clients
def test_openvino_runs_a_classifier(classifier, tmp_path):
    openvino = pytest.importorskip("openvino")
    exporter.write(classifier, tmp_path / "net.onnx")
    model = openvino.Core().compile_model(tmp_path / "net.onnx", "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    x = normal(3, 3, 8, 8)
    assert_same([model(x)[0]], predicted(classifier, [x]), 1e-4)


@pytest.mark.parametrize(("opset", "ir_version"), [(18, 8), (21, 10)])
def test_other_opsets(classifier, opset, ir_version, tmp_path):
    x = normal(1, 3, 8, 8)
    assert_same(exported(classifier, tmp_path, opset=opset).run([x]), predicted(classifier, [x]))
    model = onnx.load(tmp_path / "net.onnx")
    assert (model.opset_import[0].version, model.ir_version) == (opset, ir_version)


@pytest.mark.parametrize("opset", [17, 99, "20", 20.0])
def test_an_opset_out_of_range_is_refused(dense, opset, tmp_path):
    with pytest.raises(ExportError, match=r"opset must be a whole number from 18 to \d+, got"):
        exporter.write(dense[0], tmp_path / "net.onnx", opset)


@pytest.mark.parametrize("external_data", [True, None])
def test_external_data(dense, external_data, tmp_path, monkeypatch):
    source, x, weight = dense
    if external_data is None:
        monkeypatch.setattr(saving, "_PROTOBUF_LIMIT", weight.nbytes - 1)
    (tmp_path / "old").mkdir()
    (note,) = exporter.write(source, tmp_path / "old/net.onnx", external_data=external_data)
    folder = (tmp_path / "old").rename(tmp_path / "new")
    assert "net.onnx.data" in note and (folder / "net.onnx.data").read_bytes() == weight.tobytes()
    assert (folder / "net.onnx").stat().st_size < weight.nbytes
    outputs, values = exporter.load(folder / "net.onnx").watch([x], ["fc/FullyConnected"])
    assert_same([outputs, values], [[np.maximum(x @ weight.T, 0) * 2], {"fc/FullyConnected": x @ weight.T}])
    (folder / "net.onnx.data").write_bytes(weight.tobytes()[:100])
    with pytest.raises(ExportError, match=r"net\.onnx cannot be loaded"):
        exporter.load(folder / "net.onnx")


def test_too_large_for_one_file(dense, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "_PROTOBUF_LIMIT", 100)
    with pytest.raises(ExportError, match="Allow external data"):
        exporter.write(dense[0], tmp_path / "net.onnx", external_data=False)


def test_an_edited_file_is_run_as_it_is(dense, tmp_path):
    source, x, weight = dense
    path = tmp_path / "net.onnx"
    exporter.write(source, path)
    model = onnx.load(path)
    next(each for each in model.graph.initializer if each.name == "w").CopyFrom(numpy_helper.from_array(-weight, "w"))
    model.graph.node[0].attribute.append(onnx.helper.make_attribute("alpha", 3.0))
    onnx.save(model, path)
    loaded, product = exporter.load(path), -3 * x @ weight.T
    values = dict(zip(source.keys.values(), (product, np.maximum(product, 0), np.maximum(product, 0) * 2), strict=True))
    assert set(loaded.keys()) == values.keys()
    first, second, last = values
    for keys in ([first], [second], [first, second, last], [first], []):
        assert_same(list(loaded.watch([x], keys)), [[values[last]], {key: values[key] for key in keys}])
    assert len(loaded._watching) == 2


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: b"<html>"])
def test_damaged_files(dense, damage, tmp_path, capfd):
    path = tmp_path / "net.onnx"
    exporter.write(dense[0], path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ExportError, match=r"net\.onnx cannot be loaded as an ONNX model: \S"):
        exporter.load(path)
    assert capfd.readouterr() == ("", "")


def test_inputs_that_do_not_fit(dense, tmp_path):
    model = exported(dense[0], tmp_path)
    with pytest.raises(ExportError, match=r"takes 1 inputs \(x\), got 0"):
        model.run([])
    with pytest.raises(ExportError, match=r"(?s)cannot run .*Got: 7 Expected: 30"):
        model.run([normal(2, 7)])
    with pytest.raises(ExportError, match="has no value for elsewhere"):
        model.watch([dense[1]], ["elsewhere"])


def test_names_that_collide_and_outputs_that_repeat(tmp_path):
    x, weight = F.var("output0"), F.var("a/relu")
    hidden = F.relu(x, name="a")
    graph = F.Group([x, weight, *[hidden * weight] * 2])
    given, scale = normal(2, 3), normal(2, 3)
    model = exported(sources.of_symbol(graph, {"output0": given}, {"a/relu": scale}), tmp_path)
    outputs, values = model.watch([given], ["a/relu"])
    assert_same([outputs, values], [[given, scale, *[given.clip(0) * scale] * 2], {"a/relu": given.clip(0)}])


def test_all_obstacles_are_listed_before_anything_is_written(tmp_path):
    def noisy(x):
        x = F.Dropout(x, mode="always", name="first").relu()
        return F.contrib.foreach(lambda item, _: (F.Dropout(item, mode="always"), []), x, [], name="second")[0]

    with pytest.raises(UnsupportedOperators, match=r"Dropout in first: it draws .*\n.*_foreach in .*has Dropout"):
        exporter.write(of_function(noisy, normal(2, 3)), tmp_path / "net.onnx")
    assert not list(tmp_path.iterdir())


def test_recurrent_weights_are_reordered_once(tmp_path):
    net = mx.gluon.rnn.LSTM(4, num_layers=2, bidirectional=True)
    net.initialize(mx.init.Normal(0.5))
    source, x = sources.of_block(net, normal(5, 2, 3)), normal(5, 3, 3)
    assert_same(exported(source, tmp_path).run([x]), predicted(source, [x]))
    graph = onnx.load(tmp_path / "net.onnx").graph
    weights = [name for node in graph.node if node.op_type == "LSTM" for name in node.input[1:4]]
    assert len(weights) == 6 and set(weights) <= {each.name for each in graph.initializer}


@pytest.mark.clients
def test_the_operators_are_listed_without_onnx():
    program = (
        "import json, sys; sys.modules['onnx'] = sys.modules['onnxruntime'] = None\n"
        "from mxnet._core.export.onnx import supported_operators; print(json.dumps(supported_operators()))"
    )
    names = json.loads(subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout)
    assert {"Convolution", "_contrib_box_nms", "exp"} <= set(names) and "Custom" not in names
