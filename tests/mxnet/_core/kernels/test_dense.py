"""FullyConnected and its gradients, on each kernel, against NumPy in float64."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import mxnet as mx
from mxnet._core import torch_private
from mxnet._core.kernels import dense


@pytest.fixture(params=[0, np.inf][: 1 + dense.native.available], ids="native up to {}".format)
def processor(request, monkeypatch):
    monkeypatch.setattr(dense, "most_native_weights", request.param)


def problem(leading, features, units):
    random = np.random.RandomState(0)
    shapes = (*leading, features), (units, features), (units,), (*leading, units)
    return [random.standard_normal(shape).astype(np.float32).astype(np.float64) for shape in shapes]


def variables(*values, grad_req="write"):
    arrays = [mx.nd.array(each) for each in values]
    for array in arrays:
        array.attach_grad(grad_req)
        array.grad[:] = 7
    return arrays


def layer(x, weight, bias=None):
    return mx.nd.FullyConnected(x, weight, bias, num_hidden=len(weight), no_bias=bias is None, flatten=False)


def assert_close(actual, expected):
    actual = actual.numpy() if isinstance(actual, torch.Tensor) else actual.asnumpy()
    np.testing.assert_allclose(actual, expected, atol=1e-5 * max(np.abs(expected).max(), 1), rtol=0)


@pytest.mark.parametrize("grad_req", ["write", "add"])
@pytest.mark.parametrize("shape", [((3,), 5, 2), ((2,), 130, 129), ((4, 9), 131, 127), ((200,), 1100, 250)], ids=str)
def test_output_and_gradients(kernel, processor, shape, grad_req):
    x, weight, bias, dy = problem(*shape)
    arrays = variables(x, weight, bias, grad_req=grad_req)
    with mx.autograd.record():
        y = layer(*arrays)
    y.backward(mx.nd.array(dy))
    assert_close(y, x @ weight.T + bias)
    assert_close(layer(*arrays[:2]), x @ weight.T)
    rows = dy.reshape(-1, len(weight))
    for array, expected in zip(arrays, (dy @ weight, rows.T @ x.reshape(len(rows), -1), rows.sum(0)), strict=True):
        assert_close(array.grad, expected + 7 * (grad_req == "add"))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(1, 220), st.integers(1, 150), st.integers(1, 70))
def test_the_native_kernels_at_any_size(using_kernel, rows, features, units):
    if not dense.native.available:
        pytest.skip("the native kernels are not built")
    x, weight, bias, dy = values = problem((rows,), features, units)
    inputs = [torch.tensor(each).float() for each in values]
    dx, dweight, dbias, y = [torch.full_like(each, np.nan) for each in inputs]
    with using_kernel():
        dense.native.module.dense_forward(*inputs[:3], y)
        dense.native.module.dense_backward(inputs[0], inputs[1], inputs[3], dx, dweight, dbias)
    for actual, expected in (y, x @ weight.T + bias), (dx, dy @ weight), (dweight, dy.T @ x), (dbias, dy.sum(0)):
        assert_close(actual, expected)


@pytest.mark.parametrize("rows", [2, 20])
def test_a_weight_that_is_used_twice_gets_both_gradients(processor, rows):
    x, weight, bias, dy = problem((rows,), 130, 130)
    arrays = variables(weight, bias)
    with mx.autograd.record():
        y = layer(layer(mx.nd.array(x), *arrays), *arrays)
    y.backward(mx.nd.array(dy))
    assert_close(arrays[0].grad, dy.T @ (x @ weight.T + bias) + (dy @ weight).T @ x)
    assert_close(arrays[1].grad, (dy + dy @ weight).sum(0))


def test_a_frozen_weight_with_a_trained_bias(processor):
    x, weight, bias, dy = problem((20,), 130, 130)
    (trained,) = variables(bias)
    with mx.autograd.record():
        y = layer(mx.nd.array(x), mx.nd.array(weight), trained)
    y.backward(mx.nd.array(dy))
    assert_close(trained.grad, dy.sum(0))


def test_second_derivatives(processor):
    x, weight, _, dy = problem((20,), 130, 130)
    arrays = variables(x, weight)
    with mx.autograd.record():
        (dx,) = mx.autograd.grad(layer(*arrays), arrays[:1], mx.nd.array(dy), create_graph=True)
        penalty = dx.square().sum()
    penalty.backward()
    assert_close(arrays[1].grad, 2 * dy.T @ dy @ weight)


def test_the_binding_refuses_shapes_that_do_not_fit(native_kernel):
    with pytest.raises(ValueError, match="x must have the weight's number of columns"):
        native_kernel.dense_forward(torch.zeros(2, 3), torch.zeros(5, 4), None, torch.zeros(2, 5))
    with pytest.raises(ValueError, match="dy must hold 10 float32 values"):
        native_kernel.dense_backward(torch.zeros(2, 4), torch.zeros(5, 4), torch.zeros(2, 4), None, None, None)


def test_lean_apply_falls_back_to_the_public_method(monkeypatch):
    class Public:
        @staticmethod
        def apply(x):
            return 2 * x

    monkeypatch.setattr(torch.autograd, "Function", Public)
    assert torch_private.lean_apply(Public)(3) == 6


def test_a_gradient_written_in_place_counts_as_a_write(processor):
    x, weight, _, _ = problem((20,), 130, 130)
    (trained,) = variables(weight)
    version = trained.grad._t._version
    with mx.autograd.record():
        y = layer(mx.nd.array(x), trained)
    y.backward()
    assert trained.grad._t._version > version


def test_nan_and_infinity_reach_the_output(processor):
    x = np.ones((20, 3))
    x[:3, 0] = np.nan, np.inf, -np.inf
    np.testing.assert_array_equal(layer(mx.nd.array(x), mx.nd.ones((2, 3))).asnumpy(), x[:, [0, 0]] + 2)
