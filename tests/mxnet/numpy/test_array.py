"""The array class where MXNet 1.9.1 refuses or errs. Its other behaviour is in the recorded program numpy_array."""

import operator

import numpy
import pandas
import pytest

import mxnet as mx
from mxnet import np, test_utils


def test_integer_scalars_are_indices():
    assert list(range(np.array(2, "int32"))) == [0, 1]
    for other in np.array(2), np.array([2], "int32"), np.array(1, "bool"):
        with pytest.raises(TypeError, match="integer array without axes"):
            operator.index(other)


@pytest.mark.parametrize("dtype", ["int32", "int64", "float64", "bool"])
def test_whatever_has_a_dtype_keeps_it(dtype):
    values = numpy.array([2**24 + 1]).astype(dtype)  # which float32 would round
    for given in values[0], pandas.Series(values):
        assert (np.array(given).dtype, np.array(given).item()) == (dtype, values[0])


def test_in_place_methods_write_through_views():
    x = np.array([[2, 1], [4, 3]])
    view = x[:2]
    assert view.sort() is None
    view @= view
    assert x.tolist() == [[7, 10], [15, 22]]
    assert 15 in x and 16 not in x


def test_casting_is_checked():
    x = np.ones(1)
    assert x.astype("float32", copy=False) is x
    assert x.astype("float64", casting="safe").dtype == "float64"
    with pytest.raises(TypeError, match="float32 cannot become int32"):
        x.astype("int32", casting="safe")


def test_both_classes_share_memory_and_gradients():
    x = np.array([1, 2])
    x.attach_grad()
    x.as_nd_ndarray()[0] = 3
    with mx.autograd.record():
        y = mx.nd.square(x.as_nd_ndarray()).as_np_ndarray() * x
    y.backward()
    assert x.grad.tolist() == x.as_nd_ndarray().grad.asnumpy().tolist() == [27, 12]


@pytest.mark.parametrize(
    "mix",
    [
        operator.add,
        lambda x, y: y * x,
        operator.iadd,
        operator.eq,
        np.ndarray.copyto,
        np.allclose,
        np.shares_memory,
        lambda x, y: x.__setitem__(..., y),
    ],
)
def test_mixing_the_classes_names_the_conversion(mix):
    with pytest.raises(TypeError, match=r"as_n[pd]_ndarray"):
        mix(np.ones(2), mx.nd.ones(2))


def test_shared_memory():
    x = np.zeros((3, 2))
    others = x[1:], x[0, 1], x[2], x.copy(), x[1:1]
    for function in np.shares_memory, np.may_share_memory, mx.nd.np._internal.share_memory:
        assert [bool(function(x[:2], each)) for each in others] == [True, True, False, False, False]


def test_printing_on_a_gpu(gpu):
    x = np.array([1], "int32", gpu)
    assert (repr(x), str(x), str(x[0])) == (f"array([1], dtype=int32, ctx={gpu})", f"[1] @{gpu}", "1")


@test_utils.use_np
def test_the_test_helpers_take_these_arrays():
    x, a = np.array([1, 2]), mx.sym.var("a").as_np_ndarray()
    assert test_utils.same(x, x.as_nd_ndarray()) and not test_utils.same(x, -x)
    test_utils.assert_almost_equal(x.sum(), 3)
    test_utils.check_symbolic_forward(a * a, [x], [np.array([1, 4])])
    test_utils.check_symbolic_backward(a * a, [x], [x], [np.array([2, 8])])
    test_utils.check_numeric_gradient((a * a).sum(), [x], rtol=1e-2)
    with pytest.raises(AssertionError, match="not equal"):
        test_utils.check_symbolic_forward(a * a, [x], [x])
    assert test_utils.rand_ndarray((0, 2)).as_np_ndarray().shape == (0, 2)
