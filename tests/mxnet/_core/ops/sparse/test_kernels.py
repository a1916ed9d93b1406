"""What the table of storage rules cannot show: cost, odd values and shapes, and gradients that meet."""

import numpy as np
import pytest

import mxnet as mx
from mxnet._core import modes
from mxnet._core.graph.ir import Value, nodes_of
from mxnet._core.graph.storage import infer_gradient_stypes, infer_stypes
from mxnet.base import MXNetError
from mxnet.contrib import amp

pytestmark = pytest.mark.filterwarnings("error:Storage type fallback")

HUGE = 2**45  # no machine can allocate a dense form with an axis this long
FAR = HUGE - 1
MATRIX = np.array([[0, 2.0, 0], [0, 0, 0], [3, 0, -4]])


def array(values, stype="default", dtype="float32"):
    return mx.nd.array(values, dtype=dtype).tostype(stype)


def features():
    """[[1, 0, ..., 2], [0, 0, 0, 0, 0, 3, ..., 4]]"""
    return mx.nd.sparse.csr_matrix(([1, 2, 3, 4], [0, FAR, 5, FAR], [0, 2, 4]), shape=(2, HUGE))


def table():
    return mx.nd.sparse.row_sparse_array(([[1, 2], [3, -4]], [5, FAR]), shape=(HUGE, 2))


def stored(result):
    return dict(zip(result.indices.asnumpy().tolist(), result.data.asnumpy().tolist(), strict=True))


def run(build, inputs, compiled):
    if not compiled:
        return build(mx.nd, *inputs)
    symbol = build(mx.sym, *[mx.sym.var(str(at)) for at in range(len(inputs))])
    return mx.nd.CachedOp(symbol)(*[inputs[int(name)] for name in symbol.list_inputs()])


def machine(F, x, v):
    """The pairwise term of a factorization machine."""
    squares = F.dot(F.square(x), F._internal._square_sum(v, axis=1, keepdims=True))
    return F.square(F.dot(x, v)).sum(1, keepdims=True) - squares


def lookup(F, ids, v):
    return F.Embedding(
        ids, v, input_dim=v.shape[0] if F is mx.nd else 3, output_dim=v.shape[1] if F is mx.nd else 3, sparse_grad=True
    )


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize(
    ("build", "result", "gradient"),
    [
        (lambda F, x, v: F.dot(x, v), [[6, -8], [15, -10]], {0: [1, 1], 5: [3, 3], FAR: [6, 6]}),
        (machine, [[0], [-120]], {0: [12, -16], 5: [72, -96], FAR: [24, 48]}),
        (
            lambda F, x, v: F.dot(x, F.elemwise_add(F.relu(v), -v * 2)),
            [[-6, 16], [-15, 26]],
            {0: [-2, -2], 5: [-3, -3], FAR: [-6, -12]},
        ),
        (
            lambda F, x, v: F.dot(x, F.add_n(F.elemwise_mul(v, v), F.BlockGrad(v))),
            [[24, 24], [54, 66]],
            {0: [0, 0], 5: [6, 12], FAR: [36, -48]},
        ),
        (lambda F, x, v: F.norm(v, ord=1), [10], {5: [1, 1], FAR: [1, -1]}),
        (lambda F, x, v: F._internal._square_sum(v, axis=0), [10, 20], {5: [2, 4], FAR: [6, -8]}),
    ],
)
def test_neither_pass_makes_a_dense_form(build, result, gradient, compiled):
    v = table()
    v.attach_grad()
    with mx.autograd.record():
        output = run(build, [features(), v], compiled)
    output.backward()
    assert output.asnumpy().tolist() == result
    assert stored(v.grad) == gradient


def test_no_gradient_is_worked_out_for_a_blocked_factor():
    x, v = features(), table()
    x.attach_grad(), v.attach_grad()
    with mx.autograd.record():
        output = mx.nd.dot(mx.nd.BlockGrad(x), v)
    output.backward()
    assert (stored(x.grad), stored(v.grad)) == ({}, {0: [1, 1], 5: [3, 3], FAR: [6, 6]})


def test_rows_of_a_huge_table():
    v = mx.nd.sparse.row_sparse_array(([[1, 2]], [5]), shape=(HUGE, 2))
    v.attach_grad("add")
    for _ in range(2):
        with mx.autograd.record():
            rows = lookup(mx.nd, array([5, 7, 5], dtype="int64"), v)
        rows.backward()
    assert rows.asnumpy().tolist() == [[1, 2], [0, 0], [1, 2]]
    assert stored(v.grad) == {5: [4, 4], 7: [2, 2]}


def test_retained_rows_and_their_gradient():
    v = table()
    v.attach_grad()
    with mx.autograd.record():
        kept = mx.nd.sparse.retain(v, array([FAR, 2, FAR], dtype="int64"))
    kept.backward(table())
    assert stored(kept) == stored(v.grad) == {2: [0, 0], FAR: [3, -4]}
    for row in (-1, HUGE):
        with pytest.raises(MXNetError, match=f"between 0 and {FAR}, got {row}"):
            mx.nd.sparse.retain(v, array([row], dtype="int64"))


def test_other_operators_on_huge_arrays():
    nd, x = mx.nd, features()
    assert stored(nd.dot(x, array([[1], [10]]), transpose_a=True)) == {0: [1], 5: [30], FAR: [42]}
    assert stored(nd.dot(array([[1, 10]]), x)) == {0: 1, 5: 30, FAR: 42}
    assert stored(nd.take(x, array([1]))) == stored(nd.slice(x, begin=(1,), end=(2,))) == {5: 3, FAR: 4}
    assert nd.concat(x, x, dim=0).data.asnumpy().tolist() == [1, 2, 3, 4] * 2
    assert nd.broadcast_mul(x, array([[1], [10]])).data.asnumpy().tolist() == [1, 2, 30, 40]
    assert nd.elemwise_sub(x, nd.square(x)).data.asnumpy().tolist() == [-2, -6, -12]
    assert nd.sum(x, axis=1).asnumpy().tolist() == nd.norm(x, ord=1, axis=1).asnumpy().tolist() == [3, 7]
    assert nd.mean(table(), axis=0).asnumpy().tolist() == [4 / HUGE, -2 / HUGE]
    assert nd.contrib.getnnz(x).asnumpy().tolist() == [4]
    assert nd.contrib.edge_id(x, array([1, 1, 2]), array([5, 6, 0])).asnumpy().tolist() == [3, -1, -1]
    assert stored(nd.zeros_like(x)) == stored(nd._internal._zeros(out=table())) == {}


def test_a_draw_fills_every_row_of_a_sparse_target():
    target = array(MATRIX, "row_sparse")
    assert mx.nd.random.uniform(1, 2, out=target) is target
    assert list(stored(target)) == [0, 1, 2]
    assert ((target.asnumpy() >= 1) & (target.asnumpy() <= 2)).all()


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize("stype", ["default", "row_sparse"])
@pytest.mark.parametrize("compiled", [False, True])
def test_sparse_and_dense_gradients_of_one_array_add_up(dtype, stype, compiled):
    def sparse_terms(F, ids, x, v):
        return lookup(F, ids, v).sum() + F.dot(x, v).sum() + lookup(F, ids, v).sum()

    ids, v = array([2, 2, 0]), array(MATRIX, stype, dtype)
    of_sparse = np.tile((MATRIX.sum(0) + np.array([2, 0, 4]))[:, None], 3)
    for build, expected in (sparse_terms, of_sparse), (lambda F, *a: sparse_terms(F, *a) + a[2].sum(), of_sparse + 1):
        for grad_stype in ("default", "row_sparse"):
            v.attach_grad(stype=grad_stype)
            with mx.autograd.record():
                loss = run(build, [ids, array(MATRIX, "csr", dtype), v], compiled)
            loss.backward()
            assert (v.grad.stype, v.grad.dtype) == (grad_stype, np.dtype(dtype))
            np.testing.assert_array_equal(v.grad.asnumpy(), expected)


@pytest.mark.parametrize("stype", ["default", "row_sparse"])
def test_second_derivatives(stype):
    w = array(MATRIX, stype)
    w.attach_grad(stype="default")
    with mx.autograd.record():
        loss = mx.nd.dot(array(MATRIX, "csr"), w).square().sum() + lookup(mx.nd, array([2]), w).square().sum()
        total = mx.autograd.grad(loss, [w], create_graph=True)[0].sum()
    total.backward()
    np.testing.assert_allclose(w.grad.asnumpy(), 2 * (MATRIX.T @ MATRIX + np.diag([0, 0, 1])) @ np.ones((3, 3)))


@pytest.mark.parametrize("target", ["float16", "bfloat16"])
@pytest.mark.parametrize("compiled", [False, True])
def test_mixed_precision(target, compiled, monkeypatch):
    def build(F, x, v):
        hidden = F.FullyConnected(F.dot(x, v), F.ones((3, 3)), num_hidden=3, no_bias=True)
        return F.broadcast_add(F.dot(x, v).sum(), F.dot(x, hidden, transpose_a=True).sum())

    monkeypatch.setattr(amp.amp, "_amp_initialized", False)
    x, v = array(MATRIX, "csr"), array(MATRIX, "row_sparse")
    v.attach_grad()
    try:
        amp.init(target)
        with mx.autograd.record():
            loss = run(build, [x, v], compiled)
        loss.backward()
    finally:
        modes.change(precision=None)
    expected = MATRIX.T @ (1 + 3 * MATRIX.sum(1, keepdims=True)) * np.ones(3)
    assert loss.astype("float32").asscalar() == (expected * MATRIX).sum()
    assert (v.grad.stype, v.grad.dtype) == ("row_sparse", np.float32)
    np.testing.assert_array_equal(v.grad.asnumpy(), expected)


@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (3, 3)])
def test_arrays_that_store_nothing(shape):
    with mx.np_shape():
        x, zeros = array(np.zeros(shape), "csr"), np.zeros(shape)
        for stype in ("default", "row_sparse"):
            w = array(np.ones((shape[1], 2)), stype)
            w.attach_grad(stype="row_sparse")
            with mx.autograd.record():
                y = mx.nd.dot(x, w)
            y.backward()
            np.testing.assert_array_equal(y.asnumpy(), np.zeros((shape[0], 2)), strict=False)
            assert stored(w.grad) == {}
        for each in (x, array(zeros, "row_sparse")):
            assert stored(mx.nd.elemwise_add(each, mx.nd.elemwise_mul(each, mx.nd.sqrt(each)))) == {}
            assert mx.nd.norm(each).asnumpy().tolist() == [0]
            for axis in (0, 1):
                for reduce in (mx.nd.sum, mx.nd.norm):
                    assert reduce(each, axis=axis).asnumpy().tolist() == zeros.sum(axis).tolist()


def test_only_stored_values_meet_nan_and_infinity():
    x, odd = array(MATRIX, "csr"), array([[np.nan], [np.inf], [1]])
    np.testing.assert_array_equal(mx.nd.dot(x, odd).asnumpy(), [[np.inf], [0], [np.nan]])
    np.testing.assert_array_equal(mx.nd.broadcast_mul(x, odd).asnumpy(), [[0, np.nan, 0], [0, 0, 0], [3, 0, -4]])
    kept = mx.nd.sparse.retain(odd.tostype("row_sparse"), array([2]))
    np.testing.assert_array_equal(mx.nd.dot(x, kept).asnumpy(), [[0], [0], [-4]])
    np.testing.assert_array_equal(mx.nd.norm(odd.tostype("csr"), axis=1).asnumpy(), [np.nan, np.inf, 1])


def test_norms_whose_squares_are_out_of_range():
    x = array([[3e200, 4e200], [3e-200, 4e-200]], "csr", "float64")
    np.testing.assert_allclose(mx.nd.norm(x, axis=1).asnumpy(), [5e200, 5e-200], rtol=1e-14)


def test_integers_stay_exact():
    big = 2**60 + 1
    for stype in ("csr", "row_sparse"):
        x = array([[big, 0], [0, 0], [2, -3]], stype, "int64")
        assert mx.nd.elemwise_add(x, x).asnumpy().tolist() == [[2 * big, 0], [0, 0], [4, -6]]
        assert mx.nd.sum(x, axis=0).asnumpy().tolist() == [big + 2, -3]


@pytest.mark.parametrize("compiled", [False, True])
def test_a_result_that_csr_cannot_hold_is_dense(compiled):
    with pytest.warns(UserWarning, match="Storage type fallback detected: take"):
        result = run(lambda F, x, at: F.square(F.take(x, at)), [array(MATRIX, "csr"), array([[2, 0]])], compiled)
    np.testing.assert_array_equal(result.asnumpy(), MATRIX[[[2, 0]]] ** 2)


@pytest.mark.parametrize("compiled", [False, True])
def test_an_operator_without_a_kernel_warns(compiled, monkeypatch):
    def cosine():
        return run(lambda F, x: F.cos(x), [array(MATRIX, "csr")], compiled)

    with pytest.warns(UserWarning, match=r"cos has no kernel for inputs stored as \[csr\]"):
        np.testing.assert_allclose(cosine().asnumpy(), np.cos(MATRIX), rtol=1e-6)
    monkeypatch.setenv("MXNET_STORAGE_FALLBACK_LOG_VERBOSE", "0")
    assert cosine().stype == "default"


def test_a_gradient_is_sparse_only_if_all_its_terms_are():
    x, v = mx.sym.var("x"), mx.sym.var("v")
    for symbol, expected in (machine(mx.sym, x, v), "row_sparse"), (mx.sym.dot(x, v).sum() + v.sum(), "default"):
        nodes, (matrix,), (weight,) = nodes_of(symbol._outputs), x._outputs, v._outputs
        stypes = infer_stypes(nodes, {matrix.node: "csr", weight.node: "row_sparse"})
        assert infer_gradient_stypes(nodes, symbol._outputs, stypes)[Value(weight.node)] == expected
