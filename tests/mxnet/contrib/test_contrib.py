"""What MXNet's results cannot check in ``mx.contrib``, and the exchange of memory."""

import importlib.machinery
import sys
import types

import numpy as np
import pytest
import torch

import mxnet as mx
from mxnet.contrib.svrg_optimization.svrg_module import SVRGModule


@pytest.mark.parametrize("contexts", [1, 2])
def test_svrg_starts_each_snapshot_afresh(contexts):
    data, targets, rate = np.random.rand(8, 3), np.random.rand(8), 0.3
    layer = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, no_bias=True, name="line")
    net = mx.sym.LinearRegressionOutput(layer, name="softmax")
    module = SVRGModule(net, context=[mx.cpu(each) for each in range(contexts)], update_freq=1)
    options = {"optimizer_params": {"learning_rate": rate}, "initializer": mx.init.Zero()}
    module.fit(mx.io.NDArrayIter(data, targets, 4), eval_metric="mse", num_epoch=3, **options)

    def gradient(weight, rows):
        return (data[rows] @ weight - targets[rows]) @ data[rows] / len(data[rows])

    weight = np.zeros(3)
    for _ in range(3):
        snapshot = weight
        for rows in slice(4), slice(4, 8):
            weight = weight - rate * (gradient(weight, rows) - gradient(snapshot, rows) + gradient(snapshot, slice(8)))
    np.testing.assert_allclose(module.get_params()[0]["line_weight"].asnumpy()[0], weight, rtol=1e-5)


def test_metrics_reach_the_event_writer(monkeypatch):
    written = []
    writer = types.SimpleNamespace(add_scalar=lambda *args, global_step: written.append((*args, global_step)))
    package = types.SimpleNamespace(
        SummaryWriter=lambda folder: writer, __spec__=importlib.machinery.ModuleSpec("", None)
    )
    monkeypatch.setitem(sys.modules, "tensorboardX", package)
    metric = mx.metric.MAE()
    metric.update([mx.nd.array([1])], [mx.nd.array([3])])
    mx.contrib.tensorboard.LogMetricsCallback("logs", "train")(mx.model.BatchEndParam(7, 0, metric, None))
    assert written == [("train-mae", 2, 7)]


def test_numpy_and_pytorch_share_an_arrays_memory_through_dlpack():
    array = mx.nd.zeros(2)
    seen = np.from_dlpack(array)
    torch.from_dlpack(array)[0] = 1
    array[1] = 2
    assert seen.tolist() == np.asarray(array).tolist() == [1, 2]
    assert not np.shares_memory(seen, np.asarray(array))


def test_the_hybridization_check_notices_a_difference():
    class Scale(mx.gluon.HybridBlock):
        def __init__(self, compiled_factor):
            super().__init__()
            self.dense, self.compiled_factor = mx.gluon.nn.Dense(2), compiled_factor

        def hybrid_forward(self, F, x):
            return (self.dense(x) + 1) * (1 if F is mx.nd else self.compiled_factor)

    mx.test_utils.check_gluon_hybridize_consistency(lambda: Scale(1), [mx.nd.ones((1, 3))])
    with pytest.raises(AssertionError, match="not equal"):
        mx.test_utils.check_gluon_hybridize_consistency(lambda: Scale(2), [mx.nd.ones((1, 3))])
