"""Layers, where MXNet on a CPU is no reference: devices, random masks, departures and messages."""

import pickle

import numpy as np
import pytest

import mxnet as mx
from mxnet._core import dtypes
from mxnet.gluon import contrib, nn
from mxnet.gluon.model_zoo import vision
from tests.oracle.blocks import value_and_gradients

both_modes = pytest.mark.parametrize("hybridize", [False, True], ids=["eager", "hybridized"])


def ready(layer, hybridize=False):
    layer.initialize(mx.init.Uniform(1))
    layer.hybridize(hybridize)
    return layer


@both_modes
def test_dropout_drops_whole_rows_in_training_only(hybridize):
    layer, ones = ready(nn.Dropout(0.75, axes=(1,)), hybridize), mx.nd.ones((2000, 3))
    np.testing.assert_array_equal(layer(ones).asnumpy(), 1)
    with mx.autograd.record():
        kept = layer(ones).asnumpy()
    assert {tuple(row) for row in kept} == {(0, 0, 0), (4, 4, 4)}
    assert (kept == 0).mean() == pytest.approx(0.75, abs=0.05)


@both_modes
def test_selu_and_its_gradient(hybridize):
    x, scale, alpha = np.array([-2, -0.5, 1.5]), 1.0507009873554805, 1.6732632423543772
    value, gradient = value_and_gradients(ready(nn.SELU(), hybridize), [x])
    np.testing.assert_allclose(value, scale * np.where(x > 0, x, alpha * np.expm1(x)), rtol=1e-6)
    np.testing.assert_allclose(gradient, scale * np.where(x > 0, 1, alpha * np.exp(x)) * np.cos([0, 1, 2]), rtol=1e-6)


@both_modes
def test_convolution_with_channels_last(hybridize):
    layer = ready(nn.Conv2D(4, (3, 2), layout="NHWC", use_bias=False), hybridize)
    images = np.random.normal(size=(2, 5, 4, 6))
    result = layer(mx.nd.array(images)).asnumpy()
    windows = np.lib.stride_tricks.sliding_window_view(images, (3, 2), axis=(1, 2))
    expected = np.einsum("nhwcij,oijc->nhwo", windows, layer.weight.data().asnumpy())
    np.testing.assert_allclose(result, expected, atol=1e-5)


@both_modes
def test_transposed_3d_convolution_in_groups_infers_its_input_channels(hybridize):
    layer = ready(nn.Conv3DTranspose(2, kernel_size=2, strides=2, groups=2), hybridize)
    volumes = np.random.normal(size=(1, 2, 2, 3, 2))
    result = layer(mx.nd.array(volumes)).asnumpy()
    weight = layer.weight.data().asnumpy()
    # Windows that do not overlap make each channel a Kronecker product.
    expected = [np.kron(volumes[0, channel], weight[channel, 0]) for channel in range(2)]
    np.testing.assert_allclose(result[0], expected, atol=1e-5)


@pytest.mark.parametrize("dtype", ["float16", np.float16, np.dtype("float16"), "bfloat16"])
def test_batchnorm_keeps_float32_parameters_for_16_bit_data(dtype):
    layer = ready(nn.BatchNorm(in_channels=2))
    layer.cast(dtype)
    assert {parameter.data().dtype for parameter in layer.collect_params().values()} == {np.float32}
    assert dtypes.name(layer(mx.nd.ones((3, 2)).astype(dtype)).dtype) == dtypes.name(dtype)


def test_a_slice_of_concurrent_keeps_its_axis():
    branches = contrib.nn.HybridConcurrent(axis=0)
    branches.add(*(contrib.nn.Identity() for _ in range(3)))
    assert branches[1:](mx.nd.ones((1, 5))).shape == (2, 5)


def test_sequential_of_hybrid_blocks_suggests_hybrid_sequential():
    net = nn.Sequential()
    net.add(nn.Dense(2))
    with pytest.warns(UserWarning, match="HybridSequential"):
        net.hybridize()


def test_numpy_integers_print_as_plain_numbers():
    layer = nn.Conv2D(np.int64(2), np.int64(3), strides=np.array([2, 1]))
    assert repr(layer) == "Conv2D(None -> 2, kernel_size=(3, 3), stride=(2, 1))"


def test_a_hybrid_lambda_made_from_a_name_can_be_pickled():
    layer = pickle.loads(pickle.dumps(nn.HybridLambda("square")))
    assert layer(mx.nd.array([3])).asscalar() == 9


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (
            lambda: nn.Conv2D(4, 2.5),
            AssertionError,
            "Conv2D: kernel_size must be an integer or a sequence of 2, got 2.5",
        ),
        (lambda: nn.MaxPool1D(layout="NCHW"), AssertionError, "MaxPool1D: layout must be 'NCW' or 'NWC', got 'NCHW'"),
        (lambda: nn.Conv1D(4, 3, groups=0), mx.MXNetError, "'conv0'.*got groups=0, channels=4"),
        (lambda: nn.HybridSequential()[0], IndexError, "'hybridsequential0' has 0 layers"),
        (lambda: contrib.no_such_part, AttributeError, "no_such_part"),
    ],
)
def test_errors_say_what_is_wrong(make, error, message):
    with pytest.raises(error, match=message):
        make()


def embedding_net():
    net = nn.HybridSequential()
    backbone = vision.ResNetV1(vision.BottleneckV1, [1, 1], [8, 16, 32], thumbnail=True)
    net.add(backbone.features, nn.Flatten(), nn.BatchNorm(), nn.Dense(12), nn.BatchNorm(), nn.Dense(5))
    return net


@both_modes
@pytest.mark.parametrize("batch", [1, 4])
@pytest.mark.filterwarnings("ignore:.*BatchNorm")
def test_an_embedding_net_trains_alike_on_cpu_and_gpu(gpu, tmp_path, hybridize, batch):
    images, labels = np.random.normal(size=(batch, 3, 8, 8)), np.arange(batch)
    start, weights = embedding_net(), str(tmp_path / "start.params")
    start.initialize(mx.init.Xavier())
    start(mx.nd.array(images))
    untrained = start[:-1](mx.nd.array(images)).asnumpy()
    start.save_parameters(weights)

    def after_one_step(ctx):
        net, x = embedding_net(), mx.nd.array(images, ctx=ctx)
        net.load_parameters(weights, ctx=ctx)
        net.hybridize(hybridize)
        trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.01, "momentum": 0.9, "wd": 5e-4})
        with mx.autograd.record():
            loss = mx.gluon.loss.SoftmaxCrossEntropyLoss()(net(x), mx.nd.array(labels, ctx=ctx))
        loss.backward()
        trainer.step(batch)
        results = [net[:-1](x), loss, *(parameter.data() for parameter in net.collect_params().values())]
        assert {result.context for result in results} == {ctx}
        return [result.asnumpy() for result in results]

    on_cpu, on_gpu = after_one_step(mx.cpu()), after_one_step(gpu)
    assert np.abs(on_cpu[0] - untrained).max() > 1e-3
    for expected, actual in zip(on_cpu, on_gpu, strict=True):
        np.testing.assert_allclose(actual, expected, rtol=1e-3, atol=1e-4, equal_nan=False)
