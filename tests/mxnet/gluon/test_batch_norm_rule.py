"""BatchNorm's rule as a Gluon program sees it: eager and hybridized, on the CPU and on a GPU."""

import warnings

import numpy as np
import pytest

import mxnet as mx
from mxnet._core import settings
from mxnet.gluon import nn

DATA = np.array([[1.0, -2.0], [2.0, 0.0], [6.0, 5.0]])
UNIT = (DATA - DATA.mean(0)) / np.sqrt(DATA.var(0) + 1e-5)


@pytest.fixture(params=[False, True], ids=["eager", "hybridized"])
def build(request):
    def build(*layers, ctx=None):
        net = nn.HybridSequential()
        net.add(*layers)
        net.initialize(ctx=ctx)
        net.hybridize(request.param)
        return net

    return build


@pytest.fixture(params=["cpu", "gpu"])
def ctx(request):
    return request.getfixturevalue("gpu") if request.param == "gpu" else mx.cpu()


@pytest.mark.parametrize(
    ("convention", "backward", "moves", "ddof"),
    [("standard", False, 3, 0), ("mxnet-cpu", False, 0, 0), ("mxnet-cpu", True, 3, 0), ("mxnet-cudnn", True, 3, 1)],
)
def test_running_statistics(build, ctx, convention, backward, moves, ddof):
    net = build(nn.BatchNorm(), nn.Activation("relu"), ctx=ctx)
    for _ in range(3):
        with settings.Change(batchnorm=convention), mx.autograd.record():
            y = net(mx.nd.array(DATA, ctx))
        if backward:
            y.backward()
    kept = 0.9**moves
    np.testing.assert_allclose(y.asnumpy(), np.maximum(UNIT, 0), atol=1e-6)
    np.testing.assert_allclose(net[0].running_mean.data().asnumpy(), (1 - kept) * DATA.mean(0), rtol=1e-5)
    variance = kept + (1 - kept) * DATA.var(0, ddof=ddof)
    np.testing.assert_allclose(net[0].running_var.data().asnumpy(), variance, rtol=1e-5)


def test_one_value_per_channel_warns_once_per_layer(build):
    net, row = build(nn.BatchNorm(), nn.Activation("relu"), nn.BatchNorm()), mx.nd.array(DATA[:1])
    with pytest.warns(UserWarning, match="larger batch, use_global_stats=True, predict mode.*GroupNorm") as caught:
        for _ in range(3):
            with mx.autograd.record():
                y = net(row)
    np.testing.assert_array_equal(y.asnumpy(), [[0, 0]])
    assert [str(each.message).split("'")[1] for each in caught] == ["batchnorm0", "batchnorm1"]
    assert {each.filename for each in caught} == {__file__}


@pytest.mark.parametrize(
    ("shape", "training", "use_global_stats"), [((1, 2), False, False), ((1, 2), True, True), ((1, 2, 2), True, False)]
)
def test_the_remedies_do_not_warn(build, shape, training, use_global_stats):
    net = build(nn.BatchNorm(use_global_stats=use_global_stats))
    with warnings.catch_warnings(record=True) as caught, mx.autograd.record(train_mode=training):
        warnings.simplefilter("always")
        net(mx.nd.ones(shape))
    assert not caught


def test_only_training_resets_a_fixed_gamma(build, ctx):
    net, x = build(nn.BatchNorm(scale=False, gamma_initializer=mx.init.Constant(5)), ctx=ctx), mx.nd.array(DATA, ctx)
    np.testing.assert_allclose(net(x).asnumpy(), DATA / np.sqrt(1 + 1e-5), rtol=1e-6)
    np.testing.assert_array_equal(net[0].gamma.data().asnumpy(), 5)
    with mx.autograd.record():
        np.testing.assert_allclose(net(x).asnumpy(), UNIT, atol=1e-6)
    np.testing.assert_array_equal(net[0].gamma.data().asnumpy(), 1)


@pytest.mark.parametrize(("grad_req", "passes"), [("write", 1), ("add", 2)])
def test_an_input_with_several_readers_gets_all_their_gradients(build, grad_req, passes):
    nets = [build(nn.BatchNorm(epsilon=epsilon, use_global_stats=True)) for epsilon in (3, 15)]
    x = mx.nd.array(DATA)
    x.attach_grad(grad_req)
    for _ in range(2):
        with mx.autograd.record():
            y = nets[0](x) + 3 * x + nets[1](x)
        y.backward()
    np.testing.assert_allclose(x.grad.asnumpy(), passes * (1 / 2 + 3 + 1 / 4))


def test_too_few_channels_is_an_error_that_names_the_layer(build):
    with pytest.raises(mx.MXNetError, match=r"BatchNorm.*batchnorm0.*gamma needs a value for each of the 3 channels"):
        build(nn.BatchNorm(in_channels=2))(mx.nd.ones((4, 3)))
