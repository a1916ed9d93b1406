"""What a second-order pass frees, for operators that MXNet cannot differentiate twice."""

import weakref

import numpy as np
import pytest

import mxnet as mx
from mxnet import autograd, gluon, nd

VALUES = np.array([0.5, 2.0])


def variable():
    x = nd.array(VALUES)
    x.attach_grad()
    return x


@pytest.mark.parametrize("hybridized", [False, True])
def test_the_retained_graph_serves_again(hybridized):
    x, net = variable(), gluon.nn.HybridLambda(lambda F, x: F.exp(x * x))
    net.hybridize(hybridized)
    with autograd.record():
        y = net(x)
        for _ in range(2):
            autograd.grad(y, x, create_graph=True)[0].backward()
            np.testing.assert_allclose(x.grad.asnumpy(), (2 + 4 * VALUES**2) * np.exp(VALUES**2), rtol=1e-5)
    y.backward()
    np.testing.assert_allclose(x.grad.asnumpy(), 2 * VALUES * np.exp(VALUES**2), rtol=1e-5)
    with pytest.raises(mx.MXNetError, match="earlier backward pass has freed"):
        y.backward()


def test_the_gradients_own_graph_is_freed():
    x = variable()
    with autograd.record():
        y = x.exp()
        (gradient,) = autograd.grad(y, x, create_graph=True)
    gradient.backward()
    with pytest.raises(mx.MXNetError, match="earlier backward pass has freed"):
        gradient.backward()


def test_a_kept_loss_does_not_hold_the_forward_pass():
    x = variable()
    with autograd.record():
        hidden = x.exp()
        y = hidden.sin()
        loss = autograd.grad(y, x, create_graph=True)[0].square().sum()
    loss.backward()
    memory = weakref.ref(hidden._t.untyped_storage())
    del hidden, y
    assert memory() is None
