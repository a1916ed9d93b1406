"""Fused and int8 graphs in ONNX Runtime and in plain PyTorch."""

import numpy as np
import onnx
import pytest

import mxnet as mx
import regluon
from mxnet._core.export import onnx as exporter
from mxnet._core.export import pytorch
from mxnet._core.export.onnx.runtime import OnnxFile
from mxnet._core.export.source import ExportError
from mxnet._core.export.verification import ExportMismatch
from tests.mxnet._core.ops.quantized.layers import EXTREMES, extreme_case
from tests.mxnet._core.ops.quantized.recorded_graphs import GRAPHS, block, data_of

QUICK = ["residual-float", "residual-naive", "conv_sum-uncalibrated", "classifier-full", "attention-signed"]


def some(names, quick):
    return [pytest.param(name, marks=() if name in quick else pytest.mark.clients) for name in names]


def assert_near(found, expected, share=0.02):
    np.testing.assert_allclose(found, expected, rtol=0, atol=share * np.abs(expected).max())


@pytest.mark.parametrize("name", some(GRAPHS, QUICK))
def test_onnx(name, tmp_path):
    net, data = block(name, tmp_path), data_of(name) * 2  # up to the largest codes, whose sums could saturate
    regluon.export(net, data, tmp_path / "net.onnx")
    assert_near(exporter.load(tmp_path / "net.onnx").run([data.asnumpy()])[0], net(data).asnumpy())


@pytest.mark.parametrize("name", some(GRAPHS, ["residual-naive", "dense-uncalibrated"]))
def test_pytorch(name, tmp_path):
    net, data = block(name, tmp_path), data_of(name)
    regluon.export(net, data, tmp_path / "folder")
    assert_near(pytorch.load(tmp_path / "folder").run([data.asnumpy()])[0], net(data).asnumpy(), 1e-5)


def test_a_calibrated_layer_has_the_usual_form_and_int8_weights(tmp_path):
    regluon.export(block("conv_bn_relu-naive", tmp_path), data_of("conv_bn_relu-naive"), tmp_path / "net.onnx")
    graph = onnx.load(tmp_path / "net.onnx").graph
    kinds = {node.op_type for node in graph.node}
    assert kinds == {"QuantizeLinear", "DequantizeLinear", "Conv", "Relu", "Cast", "Add"}
    assert [each.data_type for each in graph.initializer if len(each.dims) == 4] == [onnx.TensorProto.INT8]
    sizes = {each.name: list(each.dims) for each in graph.initializer}
    scales = [sizes[node.input[1]] for node in graph.node if node.op_type == "DequantizeLinear"]
    assert sorted(scales) == [[], [], [4], [4]]  # of the data and the result, and of the weight and the bias


def block_of(symbol, inputs):
    net = mx.gluon.SymbolBlock(symbol, mx.sym.var("data"))
    net.collect_params().load_dict({name: inputs[name] for name in ("weight", "bias")})
    return net


@pytest.mark.parametrize("output", some(["int8", "float32", "int32"], ["int8"]))
@pytest.mark.parametrize("case", some(EXTREMES, ["tiny weights", "a zero channel", "all zero"]))
def test_extreme_numbers_in_onnx(case, output, tmp_path):
    for kind in "dense", "convolution":
        symbol, inputs, expected = extreme_case(kind, case, output)
        regluon.export(block_of(symbol, inputs), inputs["data"], tmp_path / f"{kind}.onnx")
        assert_near(exporter.load(tmp_path / f"{kind}.onnx").run([inputs["data"].asnumpy()])[0], expected)


def test_a_fault_that_only_the_unwatched_run_has_is_found(tmp_path, monkeypatch):
    run = OnnxFile.run
    monkeypatch.setattr(OnnxFile, "run", lambda self, inputs: [0.85 * each for each in run(self, inputs)])
    with pytest.raises(ExportMismatch, match="integer kernels"):
        regluon.export(block("conv-naive", tmp_path), data_of("conv-naive"), tmp_path / "net.onnx")


def test_weights_that_are_inputs_are_refused(tmp_path):
    symbol, inputs, _ = extreme_case("dense", "ordinary", "int8")
    net = mx.gluon.SymbolBlock(symbol, [mx.sym.var(name) for name in inputs])
    with pytest.raises(ExportError, match=r"'layer'.*depend on weight"):
        regluon.export(net, list(inputs.values()), tmp_path / "net.onnx")
