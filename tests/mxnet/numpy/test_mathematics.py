"""What the table cannot say of the reductions, products and linear algebra: errors, ties, paths and inference."""

import importlib
import math

import numpy
import pytest

import mxnet as mx
from mxnet import np
from mxnet.base import MXNetError


@pytest.fixture(autouse=True)
def numpy_mode():
    with mx.np_shape(), mx.np_array():
        yield


def gradient(function, values):
    x = np.array(values)
    x.attach_grad()
    with mx.autograd.record():
        result = function(x)
    result.backward()
    return x.grad.tolist()


def integers(values, dtype="int32"):
    return np.array(values, dtype=dtype)


REFUSED = [
    ("an axis to reduce is empty", lambda x: x[:0].max(0)),
    ("an axis to reduce is empty", lambda x: x[:0].argmin()),
    ("axis must be between -2 and 1", lambda x: x.mean(2)),
    ("axis must be between -2 and 1", lambda x: x.cumsum(2)),
    ("no axis may be given twice", lambda x: x.var((0, -2))),
    ("integer dtype cannot hold", lambda x: x[:0].mean(dtype="int32")),
    ("2 dimensions or more", lambda x: np.trace(x[0])),
    ("weights must have the shape", lambda x: np.average(x, weights=x[0])),
    ("weights sum to 0", lambda x: np.average(x, 0, [1, -1])),
    ("q must be between 0 and 100", lambda x: np.percentile(x, 101)),
    ("q must be between 0 and 100", lambda x: np.quantile(x, [0.5, math.nan])),
    ("must be integers", lambda x: np.bincount(x[0])),
    ("must not be negative, got -1", lambda x: np.bincount([1, -1])),
    ("weights", lambda x: np.bincount([1, 2], x[0])),
    ("must not decrease", lambda x: np.histogram(x, [2, 1])),
    ("range must be finite", lambda x: np.histogram(x * math.nan)),
    ("bins must be positive", lambda x: np.histogram(x, 0)),
    ("uint8 has no value in these bounds", lambda x: x.astype("uint8").clip(300)),
    ("n must not be negative", lambda x: np.diff(x, -1)),
    ("prepend and append must match", lambda x: np.diff(x, prepend=x[0])),
    ("vector of coefficients", lambda x: np.polyval(x, x)),
    ("ZeroDivision", lambda x: integers([1]) // 0),
    (r"axis 1 of \(2, 3\) and axis 0 of \(2, 3\)", lambda x: np.dot(x, x)),
    ("at least one axis", lambda x: x @ x.sum()),
    ("cannot be broadcast", lambda x: np.ones((2, 1, 1)) @ np.ones((3, 1, 1))),
    ("axes must be between 0 and 2", lambda x: np.tensordot(x, x, 3)),
    ("is for 2 operands, got 1", lambda x: np.einsum("ij,j", x)),
    ("does not fit", lambda x: np.einsum("i", x)),
    ("has sizes 3 and 2", lambda x: np.einsum("ij,jk", x, x)),
    ("distinct letters", lambda x: np.einsum("ij->k", x)),
    ("must be letters", lambda x: np.einsum("i1", x)),
    ("one axis or two, got 3", lambda x: np.linalg.norm(x.reshape(1, 2, 3), 1)),
    ("for matrices, got 3", lambda x: np.linalg.norm(x, 3)),
    ("last two axes must have one length", lambda x: np.linalg.det(x)),
    ("singular", lambda x: np.linalg.inv(x @ x.T)),
    ("singular", lambda x: np.linalg.solve(x @ x.T, [1, 2])),
    ("with 2 rows", lambda x: np.linalg.solve(x @ x.T, x.T)),
    ("positive definite", lambda x: np.linalg.cholesky(-x @ x.T)),
    ("eigenvalues are complex", lambda x: np.linalg.eigvals([[0, 1], [-1, 0]])),
    ("NaN", lambda x: np.linalg.eigvals(x @ x.T * math.nan)),
    ("equally many elements", lambda x: np.linalg.tensorinv(x, 1)),
]


@pytest.mark.parametrize(("message", "call"), REFUSED, ids=[message for message, _ in REFUSED])
def test_operators_explain_bad_input(message, call):
    with pytest.raises(MXNetError, match=message):
        call(np.ones((2, 3)))


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("kind must be one of", lambda x: np.sort(x, kind="bubble")),
        ("a_min, a_max or both", lambda x: np.clip(x, None, None)),
        ("equally many axes", lambda x: np.tensordot(x, x, ([0], []))),
        ("needs subscripts first", lambda x: np.einsum(x, x)),
        ("ord must be None", lambda x: np.linalg.norm(x, "max")),
    ],
)
def test_functions_explain_bad_arguments(message, call):
    with pytest.raises(ValueError, match=message):
        call(np.ones(3))


def test_gradients_where_functions_have_corners():
    assert gradient(np.max, [2, 1, 2]) == [1, 0, 1]
    assert gradient(lambda x: x.clip(0, 1), [-1, 0, 1, 2]) == [0, 1, 1, 0]
    assert gradient(np.std, [3, 3]) == [0, 0]
    assert gradient(np.linalg.norm, [0, 0]) == [0, 0]


def test_float16_sums_do_not_overflow_on_the_way():
    x = np.array([60000] * 4, dtype="float16")
    assert [each.item() for each in (x.mean(), x.var(), np.average(x, weights=x))] == [60000, 0, 60000]


def test_nan_to_num_without_a_copy_writes_its_input():
    x = np.array([math.nan, math.inf, 1])
    assert np.nan_to_num(x, copy=False) is x
    assert x.tolist() == [0, numpy.finfo("float32").max, 1]


@pytest.mark.parametrize("call", [lambda x: np.einsum("i->i", x), lambda x: np.diff(x, 0), lambda x: x.max(())])
def test_a_result_that_equals_its_input_has_its_own_memory(call):
    x = np.array([1, 2])
    call(x)[:] = 0
    assert x.tolist() == [1, 2]


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int64", "float32"])
def test_floor_division_agrees_with_python(dtype):
    values = [*range(-128 * (dtype != "uint8"), 128, 5), 127]
    divisors = [each for each in values if each]
    quotients = integers([[each] for each in values], dtype) // integers(divisors, dtype)
    assert quotients.dtype == dtype
    assert quotients.tolist() == [[each // divisor for divisor in divisors] for each in values]


@pytest.mark.parametrize("name", ["dot", "matmul"])
def test_a_product_completes_the_shape_of_its_weight(name):
    data, weight = mx.sym.var("data").as_np_ndarray(), mx.sym.var("weight", shape=(-1, 5)).as_np_ndarray()
    product = getattr(mx.sym.np, name)(data, weight)
    assert product.infer_shape(data=(2, 3))[:2] == ([(2, 3), (3, 5)], [(2, 5)])


@pytest.mark.parametrize("path", ["mxnet.numpy", "mxnet.ndarray.numpy", "mxnet.symbol.numpy"])
def test_linalg_is_a_module_of_each_package(path):
    assert importlib.import_module(path).linalg.det
    module = importlib.import_module(f"{path}.linalg")
    x = mx.sym.var("x").as_np_ndarray() if "symbol" in path else np.array([[2]])
    assert type(module.det(x)) is type(x)


def test_a_classic_determinant_has_no_axes_only_with_numpys_shapes():
    matrix = mx.nd.array([[1, 2], [3, 4]])
    assert mx.nd.linalg.det(matrix).shape == ()
    with mx.np_array(False), mx.np_shape(False):
        assert mx.nd.linalg.det(matrix).shape == (1,)


def test_what_numpy_computes_refuses_to_lose_a_gradient():
    with pytest.raises(ValueError, match=r"linalg\.matrix_power is computed by NumPy, so no gradient"):
        gradient(lambda x: np.linalg.matrix_power(x, 2), [[3]])
    assert gradient(lambda x: x * np.linalg.matrix_power(x.detach(), 2), [[3]]) == [[9]]


def test_what_numpy_computes_stays_on_its_context():
    x = np.array([[4, 0], [0, 2]], ctx=mx.cpu(1))
    assert {each.ctx for each in np.linalg.qr(x)} == {mx.cpu(1)}
    assert (np.linalg.cond(x), np.linalg.matrix_rank(x), np.linalg.matrix_rank(x, 3)) == (2, 2, 1)


def test_a_graph_goes_on_from_results_whose_size_depends_on_values():
    F, x = mx.sym.np, mx.sym.var("x").as_np_ndarray()
    distinct = F.unique(x)
    graph = mx.nd.CachedOp((F.dot(distinct, distinct) + F.bincount(x).max()).as_nd_ndarray())
    results = [graph(integers(values).as_nd_ndarray()).asnumpy().item() for values in ([3, 4, 1, 1], [2, 2, 2, 2])]
    assert results == [1 + 9 + 16 + 2, 4 + 4]
