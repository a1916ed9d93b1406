"""What users can ask of the compiler: one fast path under every flag, its text, full precision and linear time."""

import cProfile
import pstats

import numpy as np
import pytest

import mxnet as mx
import regluon
from mxnet import autograd, nd, sym
from mxnet.gluon import nn


def network(dtype="float32"):
    net = nn.HybridSequential(prefix="net_")
    with net.name_scope():
        net.add(nn.Conv2D(32, 3, padding=1), nn.BatchNorm(), nn.Activation("relu"), nn.Conv2D(32, 3), nn.Dense(8))
    net.cast(dtype)
    net.initialize(mx.init.Xavier())
    return net


def images(dtype="float32"):
    return nd.array(np.random.default_rng(0).normal(size=(16, 3, 10, 10)), dtype=dtype)


PREPARATIONS = {
    "hybridize": lambda net: net.hybridize(),
    "static_alloc": lambda net: net.hybridize(static_alloc=True),
    "static_shape": lambda net: net.hybridize(static_alloc=True, static_shape=True),
    "backend": lambda net: net.hybridize(backend="MKLDNN"),
    "optimize_for": lambda net: net.optimize_for(images(), backend="MKLDNN", static_alloc=True, static_shape=True),
}


@pytest.mark.parametrize("preparation", PREPARATIONS)
def test_every_flag_runs_the_code_that_explain_shows(preparation):
    predicting, training = regluon.explain(network(), images()), regluon.explain(network(), images(), training=True)
    assert "fold_batch_norm (1), channels_last (2), fuse_convolution (1), pack_weights (2)" in predicting
    assert "channels_last (2), fuse_batch_norm (1)" in training
    net = network()
    PREPARATIONS[preparation](net)
    net(images())
    assert net._cached_op.explain() == predicting
    with autograd.record():
        net(images())
    assert net._cached_op.explain() == training


def test_explain_runs_nothing():
    net = network()
    text = regluon.explain(net, images(), training=True)
    assert "net_batchnorm0_fwd + net_relu0_fwd" in text
    assert repr(text) == text
    assert not net._active
    assert not net[1].running_mean.data().asnumpy().any()
    with regluon.settings(disable_passes="all"):
        assert "Passes that fired: none" in regluon.explain(net, images())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (lambda: (nn.Sequential(), images()), "HybridBlock, got Sequential"),
        (lambda: (network(),), "example inputs"),
        (lambda: (network(), sym.var("x")), "NDArrays as example inputs, got Symbol"),
    ],
)
def test_explain_refuses(arguments, message):
    with pytest.raises(TypeError, match=message):
        regluon.explain(*arguments())


@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 2e-5), ("float64", 1e-13)])
@pytest.mark.parametrize("training", [False, True])
def test_no_pass_lowers_the_precision(dtype, tolerance, training):
    """One rounding to the next narrower type, TF32 included, is an error of 2e-4 or 3e-8."""
    net, exact = network(dtype), network("float64")
    net(images(dtype))
    for ours, theirs in zip(net.collect_params().values(), exact.collect_params().values(), strict=True):
        theirs.set_data(ours.data().astype("float64"))
    net.hybridize()
    with autograd.record() if training else autograd.pause():
        found = net(images(dtype)).asnumpy()
        with regluon.settings(kernels="reference"):
            expected = exact(images(dtype).astype("float64")).asnumpy()
    assert np.abs(found - expected).max() <= tolerance * np.abs(expected).max()


def calls_to_compile(blocks, training):
    """Python calls from tracing to the first result. Unlike seconds, they do not depend on the machine's load."""
    profile = cProfile.Profile()
    with profile:
        x = sym.var("x")
        for _ in range(blocks):
            x = sym.relu(sym.BatchNorm(sym.Convolution(x, kernel=(1, 1), num_filter=2)) + x)
        arguments, _, states = x.infer_shape(x=(2, 2, 1, 1))
        shapes = dict(zip(x.list_arguments() + x.list_auxiliary_states(), arguments + states, strict=True))
        with autograd.pause(training):
            nd.CachedOp(x)(*[nd.ones(shapes[name]) for name in x.list_inputs()])
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("training", [False, True])
def test_compiling_is_linear_in_the_graph(training):
    calls_to_compile(2, training)
    assert calls_to_compile(80, training) < 8.4 * calls_to_compile(10, training)
