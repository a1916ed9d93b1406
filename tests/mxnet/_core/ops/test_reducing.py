"""What single rows cannot show about reductions, ordering and linear algebra."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import mxnet as mx

NUMPY = {"sum": np.sum, "mean": np.mean, "prod": np.prod, "max": np.max, "min": np.min}


def gradient(function, data, dtype="float32"):
    variable = mx.nd.array(data, dtype=dtype)
    variable.attach_grad()
    with mx.autograd.record():
        result = function(variable)
    result.backward()
    return variable.grad.asnumpy()


@given(st.sampled_from(sorted(NUMPY)), arrays.array_shapes(max_dims=5, max_side=3), st.booleans(), st.data())
def test_any_axes_reduce_as_in_numpy(name, shape, keepdims, choices):
    axes = choices.draw(arrays.valid_tuple_axes(len(shape), min_size=1))
    data = np.random.RandomState(0).normal(size=shape)
    result = getattr(mx.nd.array(data, dtype="float64"), name)(axis=axes, keepdims=keepdims).asnumpy()
    expected = np.atleast_1d(NUMPY[name](data, axis=axes, keepdims=keepdims))
    assert result.shape == expected.shape
    np.testing.assert_allclose(result, expected, rtol=1e-10)


@given(st.integers(1, 6), st.sampled_from([3, 100, 10**6]), st.booleans(), st.integers(0, 100))
def test_topk_keeps_ties_in_order_however_long_the_axis(k, spread, ascending, seed):
    data = np.random.RandomState(seed).randint(spread, size=(40, 2))
    positions = mx.nd.array(data).topk(axis=0, k=k, is_ascend=ascending).asnumpy()
    np.testing.assert_array_equal(positions, np.argsort(data if ascending else -data, axis=0, kind="stable")[:k])


def test_finiteness_accumulates_in_out():
    finite, flag = mx.nd.array([1, 2]), mx.nd.array([1])
    seen = []
    for data, fresh in [(finite, False), (finite / 0, False), (finite, False), (finite, True)]:
        mx.nd.multi_all_finite(finite, data, num_arrays=2, init_output=fresh, out=flag)
        seen.append(flag.asscalar())
    assert seen == [1, 0, 0, 1]


def test_argmax_warns_when_its_type_cannot_hold_the_positions():
    with pytest.warns(UserWarning, match="float16 cannot hold all 3000 positions"):
        mx.nd.array(np.zeros(3000), dtype="float16").argmax(0)


@pytest.mark.parametrize(("source", "target"), [("float32", "int32"), ("int32", "float32"), ("int32", "int64")])
def test_cumsum_passes_gradients_through_integers(source, target):
    assert gradient(lambda x: mx.nd.cumsum(x, dtype=target), [5, 6, 7], source).tolist() == [3, 2, 1]


def test_equal_eigenvalues_have_a_finite_gradient():
    # The eigenvalues add up to the trace.
    np.testing.assert_allclose(gradient(lambda a: mx.nd.linalg.syevd(a)[1], 2 * np.eye(3)), np.eye(3), atol=1e-6)


def test_nan_spoils_only_its_own_cholesky_factor():
    factors = mx.nd.linalg.potrf(mx.nd.array([np.full((2, 2), np.nan), 4 * np.eye(2)])).asnumpy()
    np.testing.assert_array_equal(factors, [[[np.nan, 0], [np.nan, np.nan]], 2 * np.eye(2)])


def test_norm_has_a_second_derivative():
    def first_slope(x):
        return mx.autograd.grad(x.norm(), [x], create_graph=True)[0][0]

    # The gradient of x / hypot(x, y) is (y * y, -x * y) / hypot(x, y) ** 3.
    np.testing.assert_allclose(gradient(first_slope, [3, 4]), [16 / 125, -12 / 125], rtol=1e-5)
