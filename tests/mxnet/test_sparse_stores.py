"""Where a store treats row-sparse arrays otherwise than MXNet's does."""

import numpy as np
import pytest

import mxnet as mx


def rows(*values, ctx=None):
    return mx.nd.array(np.array(values)[:, None], ctx).tostype("row_sparse")


def values_of(array):
    return array.asnumpy().ravel().tolist()


@pytest.fixture
def store():
    store = mx.kv.create("device")
    store.init(0, rows(1, 2, 3))
    return store


@pytest.mark.parametrize("bad", [3, -1, float("nan"), float("inf")])
def test_a_row_that_is_not_there_is_refused_before_anything_is_written(store, bad):
    outs = [rows(0, 7, 0), rows(0, 7, 0)]
    with pytest.raises(mx.MXNetError, match="Key 0 has 3 rows"):
        store.row_sparse_pull(0, outs, row_ids=[mx.nd.array([0]), mx.nd.array([1, bad])])
    assert [values_of(out) for out in outs] == [[0, 7, 0]] * 2


@pytest.mark.parametrize("call", ["pushpull", "push, then pull"])
def test_gradients_get_their_sum_back(store, call):
    grads = [rows(1, 0, 0), rows(2, 0, 5, ctx=mx.cpu(1))]
    if call == "pushpull":
        store.pushpull(0, grads)
    else:
        store.push(0, grads)
        store.pull(0, [grad.detach() for grad in grads])
    assert [values_of(grad) for grad in grads] == [[3, 0, 5]] * 2


def test_pull_says_that_it_skips_a_sparse_array(store):
    out = rows(0, 7, 0)
    with pytest.warns(UserWarning, match="row_sparse_pull"):
        store.pull(0, out)
    assert values_of(out) == [0, 7, 0]


def test_rows_of_a_dense_value(store):
    out = rows(0, 7, 0)
    store.init(1, mx.nd.array([[4], [5], [6]]))
    store.row_sparse_pull(1, out, row_ids=mx.nd.array([2]))
    assert values_of(out) == [0, 0, 6]


def test_compression_leaves_rows_as_they_are(store):
    store.set_gradient_compression({"type": "2bit"})
    grad = rows(0, 7, 0)
    with pytest.warns(UserWarning, match="compression is for dense arrays"):
        store.pushpull(0, [grad, rows(0, 1, 0)])
    assert values_of(grad) == [0, 8, 0]
