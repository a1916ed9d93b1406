"""Losses and norms have finite gradients where their inputs are zero."""

import numpy as np
import pytest

import mxnet as mx
from mxnet import nd
from mxnet.gluon import loss

float_types = pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])


def result_and_gradients(function, *values, dtype="float32"):
    inputs = [nd.array(each, dtype=dtype) for each in values]
    for each in inputs:
        each.attach_grad()
    with mx.autograd.record():
        result = function(*inputs)
    result.backward()
    return result.asnumpy(), *(each.grad.asnumpy() for each in inputs)


@float_types
@pytest.mark.parametrize("hybrid", [False, True])
def test_cosine_of_a_zero_vector(dtype, hybrid):
    block = loss.CosineEmbeddingLoss()
    block.hybridize(hybrid)
    first, second = [[0, 0], [3, 4], [0, 0], [2, 0]], [[3, 4], [0, 0], [0, 0], [0, 4]]
    result, by_first, by_second, _ = result_and_gradients(block, first, second, [1, 1, -1, 1], dtype=dtype)
    assert result.ravel().tolist() == [1, 1, 0, 1]
    assert by_first.tolist() == [[0, 0]] * 3 + [[0, -0.5]]
    assert by_second.tolist() == [[0, 0]] * 3 + [[-0.25, 0]]


@float_types
@pytest.mark.parametrize(
    "norm", [lambda x: x.norm(axis=1), lambda x: nd.broadcast_hypot(x[:, 0], x[:, 1])], ids=["norm", "hypot"]
)
def test_norms(norm, dtype):
    result, gradient = result_and_gradients(norm, [[0, 0], [3, 4]], dtype=dtype)
    assert result.tolist() == [0, 5]
    np.testing.assert_allclose(gradient, [[0, 0], [0.6, 0.8]], rtol=1e-3)


@float_types
@pytest.mark.parametrize(
    ("name", "options", "inputs"),
    [
        *((name, {}, 2) for name in ["L1Loss", "L2Loss", "HuberLoss", "HingeLoss", "SquaredHingeLoss", "LogisticLoss"]),
        *((name, {}, 2) for name in ["SigmoidBCELoss", "KLDivLoss", "PoissonNLLLoss", "SDMLLoss"]),
        ("SigmoidBCELoss", {"from_sigmoid": True}, 2),
        ("SoftmaxCELoss", {"sparse_label": False}, 2),
        ("PoissonNLLLoss", {"from_logits": False, "compute_full": True}, 2),
        ("SDMLLoss", {"smoothing_parameter": 0}, 2),
        ("TripletLoss", {}, 3),
    ],
)
def test_losses(name, options, inputs, dtype):
    for each in result_and_gradients(getattr(loss, name)(**options), *np.zeros((inputs, 2, 3)), dtype=dtype):
        assert np.isfinite(each).all()


@pytest.mark.parametrize("layer", [mx.gluon.nn.LayerNorm, mx.gluon.nn.GroupNorm, mx.gluon.nn.InstanceNorm, None])
def test_normalisation(layer):
    function = layer() if layer else nd.L2Normalization
    if layer:
        function.initialize()
    result, gradient = result_and_gradients(function, np.zeros((2, 2, 3)))
    assert not result.any() and np.isfinite(gradient).all()
