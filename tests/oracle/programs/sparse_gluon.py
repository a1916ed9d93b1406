"""Gluon's sparse parameters and gradients, and the Trainer's choices for them."""

import os
import tempfile

import numpy as np

import mxnet as mx
from mxnet import autograd, gluon, nd
from tests.oracle import program, raised

TWO = [mx.cpu(0), mx.cpu(1)]


def _described(array):
    indices = None if array.stype == "default" else array.indices.asnumpy()
    return [array.stype, str(array.context), indices, array.asnumpy()]


def _table(stype="row_sparse", ctx=None):
    param = gluon.Parameter("table", shape=(5, 2), stype=stype, grad_stype="row_sparse")
    param.initialize(ctx=ctx)
    param.set_data(nd.array(np.random.randn(5, 2)))
    return param


def reading_rows():
    param = _table(ctx=TWO)
    trainer = gluon.Trainer([param], "sgd")
    return {
        "one": _described(param.row_sparse_data(nd.array([[3, 0], [3, 1]], ctx=TWO[1]))),
        "each": [_described(each) for each in param.list_row_sparse_data(nd.array([4]))],
        "grad": [_described(each) for each in param.list_grad()],
        "store": [trainer._kvstore.type, trainer._update_on_kvstore],
        "variable": param.var().attr("__storage_type__"),
    }


def refusals():
    def step(**options):
        gluon.Trainer([_table()], "sgd", **options).step(1, ignore_stale_grad=True)

    param, ids = _table(), nd.array([0])
    found = [raised(param.data), raised(param.list_data), raised(param.row_sparse_data, ids)]
    trainer = gluon.Trainer([param], "sgd")
    found += [raised(gluon.Trainer, [param], "sgd"), raised(trainer.allreduce_grads)]
    found += [raised(_table("default").row_sparse_data, ids), raised(_table("default").list_row_sparse_data, ids)]
    return [*found, raised(step, kvstore=None), raised(step, update_on_kvstore=False)]


def _train(layer, contexts, hybrid=False, **options):
    layer.initialize(ctx=contexts)
    layer.weight.set_data(nd.array(np.random.randn(8, 2)))
    layer.hybridize(hybrid)
    trainer = gluon.Trainer(layer.collect_params(), "adam", {"learning_rate": 0.1, "wd": 0.1}, **options)
    for _ in range(4):
        ids = gluon.utils.split_and_load(nd.array(np.random.randint(7, size=(2, 2))), contexts)
        with autograd.record():
            losses = [layer(each).square() for each in ids]
        autograd.backward(losses)
        trainer.step(2)
    return {
        "weights": [layer(nd.arange(8, ctx=ctx)) for ctx in contexts],
        "grads": [_described(each) for each in layer.weight.list_grad()],
        "on store": trainer._update_on_kvstore,
    }


@program(cases=["eager", "hybrid"], tol=1e-5)
def sparse_gradient(mode):
    choices = [(TWO[:1], {}), (TWO, {}), (TWO, {"update_on_kvstore": True}), (TWO, {"kvstore": None})]
    return [
        _train(gluon.nn.Embedding(8, 2, sparse_grad=True), contexts, mode == "hybrid", **options)
        for contexts, options in choices
    ]


@program(tol=1e-5)
def sparse_embedding():
    layers = [gluon.contrib.nn.SparseEmbedding(8, 2) for _ in range(2)]
    return [repr(layers[0]), _train(layers[0], TWO[:1]), _train(layers[1], TWO)]


def changing():
    param = _table()
    param.set_data(nd.array(np.eye(5, 2)).tostype("row_sparse"))
    param.cast("float64")
    trainer = gluon.Trainer([param], "sgd")
    param.grad()[:] = nd.ones((5, 2), dtype="float64")
    filled = _described(param.grad())
    param.zero_grad()
    return [_described(param.row_sparse_data(nd.array([1]))), filled, _described(param.grad()), trainer.learning_rate]


def files():
    sparse, dense = gluon.contrib.nn.SparseEmbedding(5, 2), gluon.nn.Embedding(5, 2)
    sparse.initialize(mx.init.Constant(3))
    trainer = gluon.Trainer(sparse.collect_params(), "sgd")
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "table.params")
        sparse.save_parameters(path)
        saved = nd.load(path)["weight"]
        dense.load_parameters(path)
        loaded = _described(dense.weight.data())
        dense.weight.set_data(nd.array(np.random.randn(5, 2)))
        dense.save_parameters(path)
        sparse.load_parameters(path)
    return [_described(saved), loaded, sparse(nd.arange(5)), trainer.learning_rate]


class _Linear(gluon.HybridBlock):
    def __init__(self):
        super().__init__()
        self.weight = self.params.get("weight", shape=(6, 2), grad_stype="row_sparse")

    def hybrid_forward(self, F, x, weight):
        return F.dot(x, weight).tanh()


@program(cases=["eager", "hybrid"], tol=1e-5)
def csr_batches(mode):
    net = _Linear()
    net.initialize(ctx=TWO)
    net.weight.set_data(nd.array(np.random.randn(6, 2)))
    net.hybridize(mode == "hybrid")
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.5, "wd": 0.1, "momentum": 0.9})
    for shift in range(3):
        parts = gluon.utils.split_and_load(nd.array(np.eye(4, 6, shift) * (shift + 1)).tostype("csr"), TWO)
        with autograd.record():
            outputs = [net(part) for part in parts]
        autograd.backward(outputs)
        trainer.step(4)
    return [[_described(part) for part in parts], net.weight.list_data(), _described(net.weight.grad(TWO[0]))]
