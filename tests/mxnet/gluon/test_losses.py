"""Losses against their formulas, in the cases that MXNet gets wrong or cannot run."""

import numpy as np
import pytest

import mxnet as mx
from mxnet.gluon import loss
from tests.oracle.blocks import value_and_gradients

pytestmark = pytest.mark.parametrize("hybridize", [False, True], ids=["eager", "hybridized"])


def evaluate(block, hybridize, *inputs):
    block.hybridize(hybridize)
    return value_and_gradients(block, [np.asarray(data, "float64") for data in inputs])


@pytest.mark.parametrize("make", [loss.SigmoidBCELoss, lambda: loss.LogisticLoss(label_format="binary")])
def test_cross_entropy_is_right_at_zero_and_at_large_logits(hybridize, make):
    logits, labels = np.array([[0, 0, 500, 500, -500, -500]]), np.array([[1, 0, 1, 0, 1, 0]])
    value, gradient = evaluate(make(), hybridize, logits, labels)
    np.testing.assert_allclose(value, [(2 * np.log(2) + 1000) / 6])
    np.testing.assert_allclose(gradient, (1 / (1 + np.exp(-logits)) - labels) / 6, atol=1e-12)


def test_full_poisson_loss_takes_counts_of_zero(hybridize):
    value, _ = evaluate(loss.PoissonNLLLoss(compute_full=True), hybridize, [0, 0, 0], [0, 1, 5])
    stirling = 5 * np.log(5) - 5 + np.log(2 * np.pi * 5) / 2
    np.testing.assert_allclose(value, [1 + stirling / 3])


@pytest.mark.parametrize("batch_axis", [0, 1])
def test_sdml_honours_its_weight_and_batch_axis(hybridize, batch_axis):
    first, second = np.random.normal(size=(2, 4, 3))
    scores = -np.square(first[:, None] - second).sum(axis=2)
    log_p = scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))
    target = np.where(np.eye(4), 0.7, 0.1)
    block = loss.SDMLLoss(weight=2, batch_axis=batch_axis)
    value, _ = evaluate(block, hybridize, first.swapaxes(0, batch_axis), second.swapaxes(0, batch_axis))
    np.testing.assert_allclose(value, 2 * (target * (np.log(target) - log_p)).sum(axis=1), rtol=1e-6)


def test_cosine_loss_in_float64_with_a_zero_vector(hybridize):
    value, _ = evaluate(loss.CosineEmbeddingLoss(), hybridize, [[3, 4], [0, 0]], [[4, 3], [1, 1]], [-1, 1])
    np.testing.assert_allclose(value, [[24 / 25], [1]])


def test_ctc_with_label_lengths_alone(hybridize):
    block = loss.CTCLoss()
    block.hybridize(hybridize)
    value = block(mx.nd.zeros((1, 2, 3)), mx.nd.array([[0, 1]]), None, mx.nd.array([1]))
    # Of the nine equally likely paths, three spell the label: 0 0, 0 blank and blank 0.
    np.testing.assert_allclose(value.asnumpy(), [np.log(3)], rtol=1e-5)
