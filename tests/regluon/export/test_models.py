"""Whole models, run at sizes that neither the export nor its verification saw."""

import numpy as np
import pytest

import mxnet as mx
import regluon
from mxnet.gluon import nn
from tests.regluon.export.running import normal, run_export, small_network


def assert_exports(net, target, example, other, **options):
    report = regluon.export(net, example, target, **options)
    wrap = mx.np.array if mx.is_np_array() else mx.nd.array
    expected = net(*[wrap(each, dtype=each.dtype) for each in other])
    expected = expected if isinstance(expected, list | tuple) else [expected]
    for found, wanted in zip(run_export(target, *other), expected, strict=True):
        np.testing.assert_allclose(found, wanted.asnumpy(), rtol=1e-4, atol=1e-5)
    return report


def test_takes_any_batch_and_the_axes_asked_for(target):
    sides = {"data": {2: "height", -1: "width"}}
    report = assert_exports(small_network(), target, normal(1, 3, 8, 8), [normal(5, 3, 7, 11)], dynamic_axes=sides)
    assert report.inputs == {"data": ("batch", 3, "height", "width")}
    assert len({run[0][0] for run in report.shapes}) == 2
    assert all(file.is_file() for file in report.files)


def test_a_deferred_block_keeps_the_weights_that_were_exported(target):
    net = nn.Dense(3)
    net.initialize()
    assert assert_exports(net, target, mx.nd.ones((2, 4)), [normal(3, 4)]).notes == []


def test_says_when_the_weights_are_seeded(target):
    assert "had no weights" in regluon.export(nn.Dense(3), normal(2, 4), target).notes[0]


@pytest.mark.parametrize("layer", [mx.gluon.rnn.LSTM, mx.gluon.rnn.GRU, mx.gluon.rnn.RNN])
def test_a_recurrent_layer_has_its_batch_second(target, layer):
    net = layer(4, 2, bidirectional=True)
    net.initialize(mx.init.Xavier())
    report = assert_exports(net, target, normal(3, 1, 2), [normal(6, 5, 2)], dynamic_axes={0: {0: "time"}})
    assert report.inputs == {"data": ("time", "batch", 2)}


def test_nested_arguments_become_flat_inputs(target):
    net = mx.gluon.rnn.LSTM(3, 2)
    net.initialize(mx.init.Xavier())
    regluon.export(net, [normal(4, 1, 2), [normal(2, 1, 3), normal(2, 1, 3)]], target)
    x, *states = inputs = normal(4, 5, 2), normal(2, 5, 3, seed=1), normal(2, 5, 3, seed=2)
    output, states = net(mx.nd.array(x), list(map(mx.nd.array, states)))
    for found, expected in zip(run_export(target, *inputs), [output, *states], strict=True):
        np.testing.assert_allclose(found, expected.asnumpy(), atol=1e-5)


@pytest.mark.parametrize("codes", [(0, -1), (-3, -2), (0, -4, 2, -1, -2), (-1, 0, 0), (0, 0, -3)])
def test_reshape_codes(target, codes):
    net = nn.HybridLambda(lambda F, x: F.reshape(x, codes) + 1)
    assert_exports(net, target, normal(1, 4, 3, 2), [normal(7, 4, 3, 2)])


def test_a_numpy_model(target):
    class Gate(nn.HybridBlock):
        def __init__(self):
            super().__init__()
            self.dense = nn.Dense(4, flatten=False)

        def hybrid_forward(self, F, x):
            scores = F.npx.softmax(F.np.matmul(self.dense(x), F.np.swapaxes(x, 1, 2)) / 2)
            return F.np.concatenate([scores.mean(axis=1), F.np.tanh(x).max(axis=2)], axis=1)

    with mx.np_shape(True), mx.np_array(True):
        net = Gate()
        net.initialize()
        assert_exports(net, target, normal(2, 3, 4), [normal(5, 3, 4)])


def test_a_model_of_one_batch_size_says_so(target):
    net = nn.HybridLambda(lambda F, x: F.reshape(x, (2, 6)) * 2)
    report = assert_exports(net, target, normal(4, 3), [normal(4, 3, seed=1)])
    assert report.inputs == {"data": (4, 3)}
    assert "no other batch size" in report.notes[0]
    with pytest.raises(regluon.ExportError, match="'rows' cannot be dynamic"):
        regluon.export(net, normal(4, 3), target, dynamic_axes={0: {0: "rows"}})


def _softmax(scores, axis):
    return np.exp(scores) / np.exp(scores).sum(axis, keepdims=True)


HEADS = {
    "softmax": (lambda x: mx.sym.SoftmaxOutput(x, name="out"), lambda x: _softmax(x, (1, 2))),
    "per_position": (lambda x: mx.sym.SoftmaxOutput(x, multi_output=True, name="out"), lambda x: _softmax(x, 1)),
    "last_axis": (lambda x: mx.sym.SoftmaxOutput(x, preserve_shape=True, name="out"), lambda x: _softmax(x, 2)),
    "logistic": (lambda x: mx.sym.LogisticRegressionOutput(x, name="out"), lambda x: 1 / (1 + np.exp(-x))),
    "linear": (lambda x: mx.sym.LinearRegressionOutput(x, name="out"), lambda x: x),
    "own_loss": (
        lambda x: mx.sym.Group([mx.sym.MakeLoss(mx.sym.square(x - mx.sym.var("label"))), mx.sym.BlockGrad(x)]),
        lambda x: x,
    ),
}


@pytest.mark.parametrize("head", HEADS)
def test_a_checkpoint_loses_its_loss_and_labels(target, tmp_path, head):
    build, predict = HEADS[head]
    weight = normal(3, 4, seed=2)
    scores = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=3, flatten=False, no_bias=True, name="fc")
    mx.model.save_checkpoint(str(tmp_path / "old"), 7, build(scores), {"fc_weight": mx.nd.array(weight)}, {})
    report = regluon.export(str(tmp_path / "old"), normal(1, 2, 4), target)
    assert list(report.inputs) == ["data"]
    assert "loss heads" in report.notes[0]
    x = normal(5, 2, 4)
    (found,) = run_export(target, x)
    np.testing.assert_allclose(found, predict(x.astype(float) @ weight.T), rtol=1e-4, atol=1e-6)


class Imperative(nn.Block):
    """Reads sizes in Python, indexes, and makes its first state with ``mx.nd``."""

    def __init__(self, extra=lambda x: x):
        super().__init__()
        self.dense, self.cell, self.extra = nn.Dense(6, flatten=False), mx.gluon.rnn.GRUCell(3), extra

    def forward(self, x):
        x = self.extra(self.dense(x)).reshape((x.shape[0], x.shape[1] * 2, 3))
        states = [mx.nd.zeros((x.shape[0], 3))]
        for step in (0, -1):
            output, states = self.cell(x[:, step], states)
        return output, x[:, ::-2, None, [2, 0]]


def test_a_block_that_cannot_be_hybridized_is_recorded(target):
    net = Imperative()
    net.initialize(mx.init.Xavier())
    report = assert_exports(net, target, normal(2, 2, 4), [normal(7, 2, 4)])
    assert "recorded as it ran" in report.notes[0]


def test_a_recorded_block_keeps_a_batch_size_that_it_computes_with(target):
    net = Imperative(lambda x: x / x.shape[0])
    net.initialize(mx.init.Xavier())
    report = assert_exports(net, target, normal(2, 2, 4), [normal(2, 2, 4, seed=1)])
    assert report.inputs["data"][0] == 2
    assert "batch size is fixed" in report.notes[1]


def test_values_that_python_reads_are_not_baked_in(target):
    net = Imperative(lambda x: x - x[:, 0].mean().asscalar())
    net.initialize(mx.init.Xavier())
    with pytest.raises(regluon.ExportError, match="reads values or sizes in Python"):
        regluon.export(net, normal(2, 2, 4), target)
    assert not list(target.parent.iterdir())


def test_all_obstacles_are_listed_with_their_layers(target):
    @mx.operator.register("unexportable")
    class Identity(mx.operator.CustomOpProp):
        def create_operator(self, ctx, shapes, dtypes):
            operator = mx.operator.CustomOp()
            operator.forward = lambda is_train, req, in_data, out_data, aux: operator.assign(
                out_data[0], req[0], in_data[0]
            )
            return operator

    net = nn.HybridSequential()
    for _ in range(2):
        net.add(nn.HybridLambda(lambda F, x: F.Custom(x, op_type="unexportable")), nn.Activation("relu"))
    with pytest.raises(regluon.ExportError, match="Custom in 0, 2:"):
        regluon.export(net, normal(2, 3), target)
    assert not list(target.parent.iterdir())


def test_bad_places_and_formats(tmp_path):
    net, x = small_network(), normal(1, 3, 8, 8)
    (tmp_path / "file").write_text("mine")
    for path, options, message in [
        (tmp_path / "none" / "net.onnx", {}, "there is no folder"),
        (tmp_path, {"to": "onnx"}, "is a file"),
        (tmp_path / "file", {}, "is a folder"),
        (tmp_path / "net", {"to": "keras"}, "onnx or pytorch"),
        (tmp_path / "net", {"opset": 20}, "opset is ONNX's"),
        (tmp_path / "net", {"dynamic_axes": {"image": {2: "h"}}}, "the inputs are data"),
        (tmp_path / "net", {"dynamic_axes": {0: {4: "h"}}}, "has 4 axes"),
    ]:
        with pytest.raises(regluon.ExportError, match=message):
            regluon.export(net, x, path, **options)
    assert [each.name for each in tmp_path.iterdir()] == ["file"]


def test_pytorchs_tracer_is_pointed_to_the_exporter():
    import torch

    net = small_network()
    for wrap in (regluon.from_torch, lambda tensor: mx.nd.array(tensor.numpy())):
        with pytest.raises(mx.MXNetError, match=r"regluon\.export"), pytest.warns():
            torch.jit.trace(lambda x, wrap=wrap: regluon.to_torch(net(wrap(x))), torch.ones(1, 3, 8, 8))
