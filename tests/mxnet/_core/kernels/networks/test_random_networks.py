"""A short run of the sweep, and networks of the kinds that have failed."""

import collections
import itertools
import subprocess
import sys

import numpy as np
import pytest

import mxnet as mx
import regluon
from tests.mxnet._core.kernels.networks import sweep
from tests.mxnet._core.kernels.networks.network import Network

SEEDS = range(120)


def test_random_networks_equal_their_definitions():
    assert sweep.failures(SEEDS) == ""


def test_the_networks_hold_the_hard_cases():
    seen = collections.Counter()
    for network in (Network(seed, "float32") for seed in SEEDS):
        for layer in network.layers:
            shape, attrs = network.shapes[layer.inputs[0]], layer.attrs
            seen[layer.operator] += 1
            seen["a side of 1"] += layer.operator == "BatchNorm" and 1 in shape[2:]
            seen["groups"] += attrs.get("num_group", 1) > 1
            seen["strided 1×1"] += "num_filter" in attrs and max(attrs["kernel"]) == 1 < min(attrs["stride"])
        seen[network.layout] += 1
    wanted = "a side of 1", "groups", "strided 1×1", "Deconvolution", "transpose", "slice", "NHWC", "NCW", "NCDHW"
    assert min(seen[each] for each in wanted) >= 5


def test_a_wrong_gradient_is_found(monkeypatch):
    network = next(each for each in (Network(seed, "float32") for seed in SEEDS) if each.recorded)
    head = sweep.head_of(network)
    monkeypatch.setattr(sweep, "head_of", lambda network: head * 1.01)
    assert any("gradient" in fault for fault in sweep.faults_of(network))


STRIDED_POINTWISE = """
import faulthandler, itertools
import numpy as np, mxnet as mx, regluon
faulthandler.dump_traceback_later(120, exit=True)
random = np.random.default_rng(0)
for rank, channels, transposed, kernels in itertools.product((1, 2), (3, 7, 16), (False, True), ("native", "torch")):
    large = (4, *[32] * rank, channels)
    x, y, weight = (random.normal(size=each) for each in (large, (4, *[16] * rank, 16), (16, channels)))
    picked = (slice(None), *[slice(None, None, 2)] * rank)
    options = dict(kernel=[1] * rank, stride=[2] * rank, no_bias=True, layout="N" + "HW"[-rank:] + "C")
    arrays = [mx.nd.array(each) for each in (y if transposed else x, weight.reshape(16, *[1] * rank, channels))]
    for array in arrays:
        array.attach_grad()
    with regluon.settings(kernels=kernels):
        with mx.autograd.record():
            if transposed:
                result = mx.nd.Deconvolution(*arrays, num_filter=channels, adj=[1] * rank, **options)
            else:
                result = mx.nd.Convolution(*arrays, num_filter=16, **options)
        result.backward(mx.nd.array(x if transposed else y))
    expected = y.reshape(-1, 16).T @ x[picked].reshape(-1, channels)
    np.testing.assert_allclose(arrays[1].grad.asnumpy().reshape(16, channels), expected, atol=1e-3)
"""


def test_strided_pointwise_convolutions_on_channels_last_data():
    child = subprocess.run([sys.executable, "-c", STRIDED_POINTWISE], capture_output=True, text=True)
    assert child.returncode == 0, child.stderr


@pytest.mark.parametrize("shape", [(3, 8, 5, 1), (3, 8, 1, 5), (1, 8, 3, 2), (3, 1, 4, 1), (2, 4, 1, 3, 1)], ids=str)
@pytest.mark.parametrize("hybridize", [False, True])
def test_batch_norm_before_every_transpose(shape, hybridize):
    random, others = np.random.default_rng(0), (0, *range(2, len(shape)))
    values, head = random.normal(size=(2, *shape))
    deviation = np.sqrt(values.var(others, keepdims=True) + 1e-5)
    unit = (values - values.mean(others, keepdims=True)) / deviation
    expected = (head - head.mean(others, keepdims=True) - unit * (head * unit).mean(others, keepdims=True)) / deviation
    for axes in itertools.permutations(range(len(shape))):
        net = mx.gluon.nn.HybridSequential()
        net.add(mx.gluon.nn.BatchNorm(), mx.gluon.nn.HybridLambda(lambda F, x, axes=axes: x.transpose(axes)))
        net.initialize()
        net.hybridize(hybridize)
        x = mx.nd.array(values)
        x.attach_grad()
        with regluon.settings(kernels="torch"), mx.autograd.record():
            y = net(x)
        y.backward(mx.nd.array(head.transpose(axes)))
        np.testing.assert_allclose(x.grad.asnumpy(), expected, atol=1e-4, err_msg=str(axes))
