"""Autograd where MXNet is wrong, crashes or gives up, and where PyTorch's state could interfere."""

import numpy as np
import pytest
import torch

import mxnet as mx
from mxnet import autograd, nd
from mxnet._core import torch_private


def variable(values, grad_req="write", ctx=None):
    x = nd.array(values, ctx=ctx)
    x.attach_grad(grad_req)
    return x


def test_a_refused_write_does_not_happen():
    x = variable([1, 2])
    with autograd.record(), pytest.raises(mx.MXNetError, match=r"x = x \+ y"):
        x += 1
    assert x.asnumpy().tolist() == [1, 2]


class Product(autograd.Function):
    def forward(self, a, b):
        self.save_for_backward(a, b)
        return a * b

    def backward(self, grad):
        a, b = self.saved_tensors
        return grad * b, grad * a


def test_function_adds_up_and_serves_later_inputs():
    x = variable([1, 2], "add")
    for _ in range(2):
        with autograd.record():
            y = Product()(nd.array([3, 4]), x)
        y.backward()
    assert x.grad.asnumpy().tolist() == [6, 8]


def test_function_sees_the_flags_on_a_gpu(gpu):
    seen = []

    class Spy(Product):
        def backward(self, grad):
            seen.append((autograd.is_training(), grad.context))
            return super().backward(grad)

    x = variable([1, 2], ctx=gpu)
    with autograd.record():
        y = Spy()(x, x).as_in_context(mx.cpu())
    y.backward()
    assert seen == [(True, gpu)]
    assert x.grad.asnumpy().tolist() == [2, 4]


def test_a_misshapen_head_gradient_is_refused():
    x = variable([[1, 2, 3], [4, 5, 6]])
    with autograd.record():
        y = x * 2
    with pytest.raises(mx.MXNetError, match=r"shape \(2, 3\), got \(3, 2\)"):
        y.backward(nd.ones((3, 2)))


def test_the_head_gradient_may_be_a_buffer_that_is_being_filled():
    a, b = variable([1, 2]), variable([3, 4])
    a.grad[:] = 5
    with autograd.record():
        y = a * 2 + b
    y.backward(a.grad)
    assert (a.grad.asnumpy().tolist(), b.grad.asnumpy().tolist()) == ([10, 10], [5, 5])


def test_third_order():
    x = variable([1, 2])
    with autograd.record():
        y = x * x * x
        for _ in range(2):
            (y,) = autograd.grad(y, [x], create_graph=True)
    y.backward()
    assert (y.asnumpy().tolist(), x.grad.asnumpy().tolist()) == ([6, 12], [6, 6])


def test_an_index_that_alone_needs_a_gradient_gets_zeros():
    index = variable([1, 0])
    index.grad[:] = 5
    with autograd.record():
        y = nd.take(nd.array([3, 4]), index)
    y.backward()
    assert index.grad.asnumpy().tolist() == [0, 0]


def test_a_callers_no_grad_changes_nothing():
    x = variable([1, 2])
    with torch.no_grad():
        with autograd.record():
            y = x * x
        assert not torch.is_grad_enabled()
        y.backward()
    assert x.grad.asnumpy().tolist() == [2, 4]


def test_a_long_chain_needs_no_recursion():
    x = variable([1])
    with autograd.record():
        y = x
        for _ in range(5000):
            y = y + x
    y.backward()
    assert x.grad.asscalar() == 5001


@pytest.mark.parametrize("private", [True, False])
def test_the_engine_entry_and_its_fallback(private, monkeypatch):
    assert torch_private._engine is not None
    if not private:
        monkeypatch.setattr(torch_private, "_engine", None)
    x = variable([1, 2])
    with autograd.record():
        heads = [x * x, x.exp()]
    autograd.backward(heads, [nd.array([2, 3]), None])
    np.testing.assert_allclose(x.grad.asnumpy(), [4 + np.e, 12 + np.e**2], rtol=1e-6)


def test_a_constant_serves_two_graphs():
    x, constant = variable([1, 2]), nd.array([4, 5])
    with autograd.record():
        first, second = x * constant, x * x * constant
    first.backward()
    second.backward()
    assert x.grad.asnumpy().tolist() == [8, 20]
