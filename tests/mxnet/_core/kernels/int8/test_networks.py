"""A quantized network gives the same bits on the native kernels as on the reference."""

import numpy as np
import pytest

import mxnet as mx
import regluon
from mxnet.gluon import nn


class Network(nn.HybridBlock):
    """A stem, a residual block, a depthwise and a grouped layer, and an activation that is more than a clamp."""

    def __init__(self):
        super().__init__()
        self.stem, self.residual, self.head = (nn.HybridSequential() for _ in range(3))
        self.stem.add(nn.Conv2D(40, 5, 2, 2), nn.BatchNorm(), nn.Activation("relu"), nn.MaxPool2D(3, 2, 1))
        self.residual.add(nn.Conv2D(36, 3, padding=1, activation="relu"), nn.Conv2D(40, 3, padding=1), nn.BatchNorm())
        self.head.add(nn.Conv2D(40, 3, 2, 1, groups=40), nn.HybridLambda(lambda F, x: x.clip(0, 6)))
        self.head.add(nn.Conv2D(24, 1, groups=4, activation="tanh"), nn.Conv2D(8, 1), nn.AvgPool2D(), nn.Dense(10))

    def hybrid_forward(self, F, x):
        x = self.stem(x)
        return self.head(F.Activation(self.residual(x) + x, "relu"))


X = mx.nd.array(np.random.default_rng(0).normal(size=(2, 3, 32, 30)))


@pytest.fixture(scope="module")
def net():
    mx.random.seed(0)
    net = Network()
    net.initialize(mx.init.Xavier(magnitude=6))
    net(X)
    batches = mx.gluon.data.DataLoader(mx.gluon.data.ArrayDataset(X, np.zeros(2, "float32")), 2)
    net = mx.contrib.quantization.quantize_net(net, calib_data=batches, calib_mode="naive")
    net.hybridize()
    return net


def reference(net, x):
    with regluon.settings(kernels="reference", disable_passes=["all"]):
        return net(x).asnumpy()


def test_every_layer_is_native_and_gives_the_bits_of_the_reference(net, native_kernel, monkeypatch):
    calls, convolution = [], native_kernel.int8_convolution
    monkeypatch.setattr(native_kernel, "int8_convolution", lambda *given: calls.append(convolution(*given)))
    for x in X, 5 * X[:1]:  # the second saturates
        np.testing.assert_array_equal(net(x).asnumpy(), reference(net, x))
    assert len(calls) == 2 * 7


@pytest.mark.usefixtures("native_kernel")
def test_written_weights_are_noticed(net):
    for parameter in net.collect_params(".*(weight|weight_quantize)$").values():
        before = net(X).asnumpy()
        parameter.data()[:] = parameter.data().asnumpy()[::-1]
        after = net(X).asnumpy()
        assert (after != before).any(), parameter.name
        np.testing.assert_array_equal(after, reference(net, X))
