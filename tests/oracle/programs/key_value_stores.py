"""The stores of one process, alone and behind a Trainer or a Module."""

import numpy as np

import mxnet as mx
from tests.oracle import program, raised

CONTEXTS = [mx.cpu(place) for place in range(3)]


def _draw(ctx=None, dtype="float32"):
    return mx.nd.array(np.random.normal(size=(2, 3)), ctx, dtype)


def _pulled(store, key, dtype="float32"):
    copies = [mx.nd.zeros((2, 3), ctx, dtype) for ctx in CONTEXTS]
    store.pull(key, out=copies)
    return copies


@program(cases=["local", "device"])
def sums(kind):
    store, keys = mx.kv.create(kind), ["a", "b"]
    store.init(keys, [_draw(), _draw()])
    results = {"kind": [store.type, store.rank, store.num_workers], "init": _pulled(store, "b")}
    store.push(keys, [[_draw(ctx) for ctx in CONTEXTS] for _ in keys])
    results["push"] = [_pulled(store, key) for key in keys]
    results["in place"] = [_draw(ctx) for ctx in CONTEXTS]
    store.pushpull("a", results["in place"])
    results["out"] = [_draw(), _draw(mx.cpu(1))]
    store.pushpull(keys, [_draw(), _draw()], out=results["out"])
    results["broadcast"] = [_draw(ctx) for ctx in CONTEXTS]
    store.broadcast("c", _draw(), results["broadcast"])
    return results


@program(cases=["float16", "float64", "int32"])
def types(dtype):
    store = mx.kv.create()
    store.init(0, _draw(dtype=dtype))
    store.push(0, [_draw(ctx, dtype) for ctx in CONTEXTS[:2]])
    return _pulled(store, 0, dtype)


@program(cases=[3, "three"])
def own_updater(key):
    store, seen = mx.kv.create(), []

    def update(name, pushed, stored):
        seen.append(name.decode() if isinstance(name, bytes) else name)
        stored += 2 * pushed

    store.init(key, _draw())
    store._set_updater(update)
    for _ in range(2):
        store.push(key, [_draw(ctx) for ctx in CONTEXTS])
    return _pulled(store, key), seen


@program(cases=["sgd", "adam"], tol=1e-5)
def optimizer(name):
    store = mx.kv.create("device")
    store.init([4, 7], [_draw(), _draw()])
    store.set_optimizer(mx.optimizer.create(name, learning_rate=0.1, wd=0.01, rescale_grad=0.5))
    for _ in range(3):
        store.push([4, 7], [[_draw(ctx) for ctx in CONTEXTS] for _ in range(2)])
    return _pulled(store, 4), _pulled(store, 7)


def refusals():
    def initialized():
        store = mx.kv.create()
        store.init(0, _draw())
        return store

    return {
        "name": raised(lambda: mx.kv.create(3)),
        "twice": raised(lambda: initialized().init(0, _draw())),
        "mixed keys": raised(lambda: initialized().init("a", _draw())),
        "lengths": raised(lambda: initialized().init([1, 2], [_draw()])),
        "compression": raised(lambda: initialized().set_gradient_compression({"type": "2bit"})),
    }


def _trained(**options):
    weight = mx.gluon.Parameter("weight", shape=(2, 3))
    weight.initialize(mx.init.Constant(_draw()), CONTEXTS)
    trainer = mx.gluon.Trainer([weight], "sgd", {"learning_rate": 0.1, "momentum": 0.9}, **options)
    for _ in range(3):
        with mx.autograd.record():
            losses = [(copy * _draw(copy.context)).square() for copy in weight.list_data()]
        mx.autograd.backward(losses)
        trainer.step(3)
    return weight.list_data(), bool(trainer._update_on_kvstore)


@program(cases=["local", "device", "teststore"], tol=1e-5)
def behind_a_trainer(kind):
    return _trained(kvstore=kind), _trained(kvstore=mx.kv.create(kind))


@program(cases=["local", "device"], tol=1e-5)
def behind_a_module(kind):
    line = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=3, name="line")
    model = mx.mod.Module(mx.sym.SoftmaxOutput(line, name="softmax"), context=CONTEXTS)
    data = mx.io.NDArrayIter(np.random.normal(size=(14, 4)), np.arange(14) % 3, batch_size=7)
    model.fit(data, kvstore=kind, initializer=mx.init.Constant(0.1), num_epoch=2)
    return dict(sorted(model.get_params()[0].items()))
