"""A small classifier, and the same in NumPy."""

import numpy as np

from mxnet import nd
from mxnet._core import dtypes
from mxnet.gluon import nn

ROUNDING = {"float16": 2**-11, "bfloat16": 2**-8}
X = np.random.default_rng(0).normal(0.5, 1, (8, 3, 4, 4)).astype("float32")
LABELS = np.arange(8) % 3


def type_of(array):
    return dtypes.name(array.dtype)


def wide(array):
    return array.astype("float64").asnumpy()


def build(ctx=None):
    net = nn.HybridSequential(prefix="net_")
    with net.name_scope():
        net.add(nn.Conv2D(6, 1, in_channels=3, use_bias=False), nn.BatchNorm(in_channels=6), nn.Activation("tanh"))
        net.add(nn.AvgPool2D(), nn.Dense(3, in_units=24))
    net.initialize(ctx=ctx)
    generator = np.random.default_rng(1)
    for name, param in net.collect_params().items():
        positive = name.endswith(("gamma", "var"))
        param.set_data(nd.array(generator.uniform(0.5, 1.5, param.shape) - (not positive)))
    return net


def values_of(net):
    return [wide(param.data()) for param in net.collect_params().values()]


def scores(values, training):
    """The output in float64, and the statistics that normalised."""
    kernel, gamma, beta, mean, variance, weight, bias = values
    y = np.einsum("nchw,fc->nhwf", X.astype("float64"), kernel[:, :, 0, 0])
    if training:
        mean, variance = y.mean((0, 1, 2)), y.var((0, 1, 2))
    y = np.tanh((y - mean) / np.sqrt(variance + 1e-5) * gamma + beta)
    pooled = y.reshape(8, 2, 2, 2, 2, 6).mean((2, 4)).transpose(0, 3, 1, 2).reshape(8, 24)
    return pooled @ weight.T + bias, mean, variance


def gradient(values, index):
    """Of the summed cross-entropy in training, by central differences."""

    def loss(shift):
        logits = scores([each + shift if at == index else each for at, each in enumerate(values)], True)[0]
        return (np.log(np.exp(logits).sum(1)) - logits[np.arange(8), LABELS]).sum()

    shape = values[index].shape
    steps = 1e-6 * np.eye(values[index].size).reshape(-1, *shape)
    return np.array([(loss(step) - loss(-step)) / 2e-6 for step in steps]).reshape(shape)


def assert_within(found, expected, share):
    assert np.abs(found - expected).max() <= share * np.abs(expected).max()
