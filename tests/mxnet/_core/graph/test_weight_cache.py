"""Folded, packed and cast weights are kept between calls, until anything writes to what they were made from."""

import numpy as np
import pytest

import mxnet as mx
import regluon
from mxnet import autograd, gluon, nd
from mxnet._core.kernels import convolution
from mxnet.contrib import amp
from mxnet.gluon import nn

X = np.random.default_rng(0).normal(1, 2, (4, 3, 5, 5)).astype("float32")


def network():
    """A layer that is folded and packed, one that is packed, one that is folded, and one that is only cast."""
    net = nn.HybridSequential(prefix="net_")
    with net.name_scope():
        net.add(nn.Conv2D(4, 3), nn.BatchNorm(momentum=0.5), nn.Conv2D(6, 1))
        net.add(nn.Dense(5), nn.BatchNorm(momentum=0.5), nn.Dense(3))
    net.initialize(mx.init.Xavier())
    net.hybridize()
    net(nd.array(X))
    return net


def in_place(write):
    def each(net, params, tmp_path):
        for param in params:
            write(param.data())
            yield

    return each


def set_data(net, params, tmp_path):
    for param in params:
        param.set_data(param.data() + 0.5)
        yield


def load_parameters(net, params, tmp_path):
    nd.save(str(tmp_path / "new.params"), {param.name: param.data() + 0.25 for param in params})
    net.load_parameters(str(tmp_path / "new.params"))
    yield


def initialize_again(net, params, tmp_path):
    net.initialize(mx.init.Constant(0.5), force_reinit=True)
    yield


def reset_ctx(net, params, tmp_path):
    net.collect_params().reset_ctx(mx.cpu())
    params[0].data()[:] += 1
    yield


def through_dlpack(net, params, tmp_path):
    theirs = regluon.to_torch(params[0].data()).numpy()
    for _ in range(2):
        theirs += 0.5
        yield


def optimizer(name, kernels="native", **options):
    def step(net, params, tmp_path):
        trainer = gluon.Trainer(params, name, {"learning_rate": 0.1, **options})
        for _ in range(2):
            with autograd.record(train_mode=False):  # so that only the optimizer writes
                loss = net(nd.array(X)).mean()
            loss.backward()
            with regluon.settings(kernels=kernels):
                trainer.step(1)
            yield

    return step


def statistics(kernels, rule="standard"):
    def move(net, params, tmp_path):
        with regluon.settings(kernels=kernels, batchnorm=rule):
            with autograd.record():
                y = net(nd.array(X))
            y.backward()
        yield

    return move


def statistics_unrecorded(net, params, tmp_path):
    with autograd.train_mode():
        net(nd.array(X))
    yield


def statistics_in_an_eager_call(net, params, tmp_path):
    norm = [param.data() for param in params if "batchnorm0" in param.name]
    with autograd.train_mode():
        nd.BatchNorm(nd.arange(8).reshape(2, 4), *norm, fix_gamma=False, momentum=0.5)
    yield


def pull(array):
    store = mx.kv.create()
    store.init(0, array + 0.5)
    store.pull(0, out=array)


WRITES = {
    "assignment": in_place(lambda array: array.__setitem__(slice(None), array.asnumpy() + 0.5)),
    "sum": in_place(lambda array: array.__iadd__(0.5)),
    "slice": in_place(lambda array: array[1:].__iadd__(0.5)),
    "reshaped view": in_place(lambda array: array.reshape(-1).__iadd__(0.5)),
    "detached view": in_place(lambda array: array.detach().__iadd__(0.5)),
    "index array": in_place(lambda array: array.__setitem__([0, 2], 3)),
    "out": in_place(lambda array: nd.broadcast_add(array, nd.array([0.5]), out=array)),
    "copyto": in_place(lambda array: (array + 0.5).copyto(array)),
    "random": in_place(lambda array: nd.random.uniform(2, 3, array.shape, out=array)),
    "update operator": in_place(lambda array: nd.sgd_update(array, -nd.ones_like(array), lr=0.5, out=array)),
    "key-value store": in_place(pull),
    "sgd": optimizer("sgd", momentum=0.9),
    "sgd on torch": optimizer("sgd", "torch", momentum=0.9),
    "adam": optimizer("adam"),
    "adam on torch": optimizer("adam", "torch"),
    "rmsprop": optimizer("rmsprop"),
    **{f"statistics on {kernels}": statistics(kernels) for kernels in ("native", "torch", "reference")},
    **{f"statistics as {rule}": statistics("native", rule) for rule in ("mxnet-cpu", "mxnet-cudnn")},
    **{
        write.__name__: write
        for write in (
            set_data,
            load_parameters,
            initialize_again,
            reset_ctx,
            through_dlpack,
            statistics_unrecorded,
            statistics_in_an_eager_call,
        )
    },
}


def plain(net, x):
    with regluon.settings(disable_passes="all"):
        return net(x).asnumpy()


def compiled_anew(net, x):
    graph, params = net._cached_graph[1], net.collect_params()
    return nd.CachedOp(graph)(*[params[name].data() if name in params else x for name in graph.list_inputs()]).asnumpy()


@pytest.mark.parametrize("mixed", [False, True], ids=["float32", "mixed"])
@pytest.mark.parametrize("write", WRITES)
def test_a_write_is_noticed(write, mixed, tmp_path):
    net, x = network(), nd.array(X)
    if mixed:
        net = amp.convert_hybrid_block(net, "bfloat16", ctx=mx.cpu())
    before, changes = net(x).asnumpy(), 0
    assert {"fold_batch_norm", "pack_weights"} <= net._cached_op._graph.last_program.fired.keys()
    assert ("keep_cast_weights" in net._cached_op._graph.last_program.fired) == mixed
    for _ in WRITES[write](net, list(net.collect_params().values()), tmp_path):
        found, expected = net(x).asnumpy(), plain(net, x)
        assert np.abs(found - expected).max() <= (0.04 if mixed else 1e-5) * np.abs(expected).max()
        # Some writes move the output by less than that allowance.
        np.testing.assert_array_equal(found, compiled_anew(net, x))
        before, changes = found, changes + (found != before).any()
    assert changes


def test_a_cast_is_noticed():
    net = network()
    for dtype, tolerance in (("float64", 1e-12), ("float16", 4e-3), ("float32", 1e-5)):
        net.cast(dtype)
        x = nd.array(X, dtype=dtype)
        found, expected = net(x).asnumpy(), plain(net, x)
        assert found.dtype == dtype
        assert np.abs(found - expected).max() <= tolerance * np.abs(expected).max()


def test_a_hundred_shapes_share_one_packing_of_each_weight(monkeypatch):
    net, packings, pack = nn.HybridSequential(), [], convolution.pack
    net.add(nn.Conv2D(4, 3), nn.BatchNorm(), nn.Activation("relu"), nn.Conv2D(2, 1), nn.GlobalAvgPool2D())
    net.initialize()
    net.hybridize()
    monkeypatch.setattr(convolution, "pack", lambda *arguments: packings.append(1) or pack(*arguments))
    for size in range(100):
        assert net(nd.ones((1 + size % 10, 3, 4, 3 + size // 10))).shape == (1 + size % 10, 2, 1, 1)
    compiled = net._cached_op._graph
    assert (len(packings), len(compiled._programs), len(compiled._programs[0].caches)) == (2, 1, 2)
    assert len(compiled._by_inputs) <= 64
