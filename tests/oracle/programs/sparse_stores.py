"""Row-sparse values and gradients in a key-value store."""

import warnings

import numpy as np

import mxnet as mx
from tests.oracle import program, raised


def _rows(indices, value=1):
    dense = np.zeros((5, 2), "float32")
    dense[indices] = value * np.arange(1, 11).reshape(5, 2)[indices]
    return mx.nd.array(dense).tostype("row_sparse")


def _seen(array):
    return [array.stype, array.asnumpy(), array.indices.asnumpy().tolist() if array.stype != "default" else None]


def _store(value, kind="local"):
    store = mx.kv.create(kind)
    store.init("w", value)
    return store


@program(cases=["some", "all", "none"])
def pulling_rows(stored):
    store, results = _store(_rows({"some": [1, 3], "all": [0, 1, 2, 3, 4], "none": []}[stored])), []
    for ids, dtype in ([3, 0, 3], "float32"), ([[4, 0], [4, 1]], "int64"), ([3.7], "float32"), ([], "int32"):
        out = _rows([2])
        store.row_sparse_pull("w", out, row_ids=mx.nd.array(ids, dtype=dtype))
        results.append(_seen(out))
    return results


def pulling_into_many():
    store = _store(_rows([0, 1, 2, 3, 4]))
    store.init("v", _rows([1, 2], 10))
    outs = [[_rows([]), _rows([]).copyto(mx.cpu(1))] for _ in range(3)]
    store.row_sparse_pull("w", outs[0], row_ids=mx.nd.array([1]))
    ids = [[mx.nd.array([1]), mx.nd.array([2, 0])], [mx.nd.array([3]), mx.nd.array([2], mx.cpu(1))]]
    store.row_sparse_pull(["w", "v"], outs[1:], row_ids=ids)
    return [[*_seen(out), str(out.context)] for pair in outs for out in pair]


def pulling_whole_values():
    results = []
    for value in _rows([1, 3]), mx.nd.array(_rows([1, 3]).asnumpy()):
        store, dense, ignored, sparse = _store(value), mx.nd.ones((5, 2)), _rows([0]), _rows([0])
        store.pull("w", dense)
        with warnings.catch_warnings(action="ignore"):
            store.pull("w", ignored)
        store.pull("w", sparse, ignore_sparse=False)
        results.append([_seen(each) for each in (dense, ignored, sparse)])
    return results


@program(cases=["local", "device"])
def pushing(kind):
    results = []
    for with_updater in False, True:
        for pushed in _rows([2]), [_rows([0, 2]), _rows([2, 4], -1).copyto(mx.cpu(1))], _rows([]), mx.nd.ones((5, 2)):
            store, out, given = _store(_rows([1, 3]), kind), _rows([]), []

            def update(key, gradient, value, given=given):
                given.append([_seen(gradient), value.stype])
                mx.nd.array(value.asnumpy() + gradient.asnumpy()).tostype("row_sparse").copyto(value)

            if with_updater:
                store._set_updater(update)
            store.push("w", pushed)
            store.pull("w", out, ignore_sparse=False)
            results.append([_seen(out), given])
    return results


def refusals():
    store = _store(_rows([1]))
    return [
        raised(store.row_sparse_pull, "w", mx.nd.ones((5, 2)), row_ids=mx.nd.array([1])),
        raised(store.row_sparse_pull, "w", _rows([])),
        raised(store.row_sparse_pull, "w", _rows([]), row_ids=np.array([1])),
    ]
