"""What a backward pass has used up, and what a program has dropped, is freed without the cycle collector."""

import copy
import gc
import pickle
import weakref

import numpy as np
import pytest

import mxnet as mx
import regluon
from mxnet import autograd, gluon, nd
from mxnet._core.kernels import buffers, native
from mxnet.gluon import nn


@pytest.fixture(autouse=True)
def no_collector():
    gc.disable()
    yield
    gc.enable()


def memory_of(array):
    return weakref.ref(array._t.untyped_storage())


class Square(autograd.Function):
    def forward(self, x):
        self.save_for_backward(x)
        return x * x

    def backward(self, dy):
        return 2 * self.saved_tensors[0] * dy


class SquareOp(mx.operator.CustomOp):
    def forward(self, is_train, req, in_data, out_data, aux):
        self.assign(out_data[0], req[0], in_data[0] ** 2)

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        self.assign(in_grad[0], req[0], 2 * in_data[0] * out_grad[0])


@mx.operator.register("freed_square")
class SquareProp(mx.operator.CustomOpProp):
    def create_operator(self, ctx, shapes, dtypes):
        return SquareOp()


def layer(make, hybridize):
    def step(x):
        block = make()
        block.initialize()
        block.hybridize(hybridize)
        return block(x)

    return step


LAYERS = {
    "dense": lambda: nn.Dense(8, flatten=False),
    "convolution": lambda: nn.Conv2D(8, 3),
    "batch_norm": nn.BatchNorm,
    "sync_batch_norm": gluon.contrib.nn.SyncBatchNorm,
    "pooling": nn.MaxPool2D,
}
SQUARES = {"function": lambda x: Square()(x), "custom": lambda x: nd.Custom(x, op_type="freed_square")}
STEPS = {
    **SQUARES,
    "own_backward": nd.make_loss,
    **{f"{name}-{on}": layer(make, on) for name, make in LAYERS.items() for on in (False, True)},
}


@pytest.mark.parametrize("kernels", ["native", "torch"])
@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_results_kept_after_backward_hold_no_forward_data(step, kernels):
    x = nd.ones((2, 8, 6, 6))
    x.attach_grad()
    with regluon.settings(kernels=kernels), autograd.record():
        hidden = x + 1
        output = step(hidden)
        # The metric is no part of the backward pass, and so stays in its graph.
        loss, metric = output.sum(), output.mean()
    watched = [memory_of(hidden), memory_of(output)]
    del hidden, output
    loss.backward()
    assert [each() for each in watched] == [None, None]
    assert metric.shape == loss.shape == (1,)


@pytest.mark.parametrize("square", SQUARES.values(), ids=SQUARES)
def test_a_retained_graph_keeps_the_state_of_a_users_operator(square):
    x = nd.array([1, 2, 3])
    x.attach_grad("add")
    with autograd.record():
        loss = square(x + 1).sum()
    loss.backward(retain_graph=True)
    loss.backward()
    np.testing.assert_array_equal(x.grad.asnumpy(), [8, 12, 16])


def test_a_kept_loss_holds_no_branch_that_the_pass_skipped():
    x, other = nd.ones(3), nd.ones(3)
    x.attach_grad()
    other.attach_grad()
    with autograd.record():
        hidden = other + 1
        loss = x + hidden.sin()
    watched = memory_of(hidden)
    del hidden
    assert watched() is not None
    autograd.grad(loss, [x])
    assert watched() is None


@pytest.mark.skipif(not native.available, reason="only the native kernel uses the pool")
def test_the_positions_of_maxima_go_back_to_the_pool_and_empty_cache_frees_it():
    x = nd.ones((1, 16, 256, 256))
    x.attach_grad()
    mx.cpu().empty_cache()
    leased = len(buffers._leases)
    with autograd.record():
        y = nd.Pooling(x, kernel=(3, 3), pad=(1, 1), pool_type="max")
        loss, _metric = y.sum(), y.mean()
    del y
    assert len(buffers._leases) == leased + 1
    loss.backward()
    assert len(buffers._leases) == leased and buffers.idle_bytes() > 0
    mx.cpu().empty_cache()
    assert buffers.idle_bytes() == 0


def small_net():
    net = nn.HybridSequential()
    with net.name_scope():
        net.add(nn.Conv2D(4, 3), nn.BatchNorm(), nn.Activation("relu"), nn.Dense(3))
    net.initialize()
    return net


def hybridized(_folder=None):
    net = small_net()
    net.hybridize()
    return net


def monitored(_folder):
    net = hybridized()
    net.register_op_hook(lambda *seen: None)
    return net


def imported(folder):
    net = hybridized()
    net(nd.ones((2, 3, 8, 8)))
    net.export(folder / "net")
    return nn.SymbolBlock.imports(str(folder / "net-symbol.json"), "data", str(folder / "net-0000.params"))


@pytest.mark.parametrize("on_store", [False, True])
@pytest.mark.parametrize("make", [lambda _: small_net(), hybridized, monitored, imported])
def test_a_dropped_net_is_freed_though_its_loss_is_kept(make, on_store, tmp_path):
    net, x = make(tmp_path), nd.ones((2, 3, 8, 8))
    trainer = gluon.Trainer(net.collect_params(), "adam", kvstore=mx.kv.create(), update_on_kvstore=on_store)
    with autograd.record():
        loss = net(x).sum()
    loss.backward()
    trainer.step(2)
    net(x)
    watched = [weakref.ref(net), weakref.ref(trainer), *(memory_of(p.data()) for p in net.collect_params().values())]
    del net, trainer
    assert [each() for each in watched] == [None] * 10
    assert np.isfinite(loss.asscalar())


@pytest.mark.parametrize("with_monitor", [False, True])
def test_a_dropped_module_and_its_executor_are_freed(with_monitor):
    data = mx.io.NDArrayIter(np.ones((4, 3, 8, 8), "f"), np.ones(4, "f"), 2)
    module = mx.mod.Module(mx.sym.SoftmaxOutput(small_net()(mx.sym.var("data")), name="softmax"))
    module.fit(data, num_epoch=1, monitor=mx.mon.Monitor(1) if with_monitor else None)
    predictions = module.predict(data)
    watched = [memory_of(each) for each in module._exec_group.execs[0].arg_arrays[1:-1]]
    del module
    assert [each() for each in watched] == [None] * 6
    assert predictions.shape == (4, 3)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda net: pickle.loads(pickle.dumps(net))])
@pytest.mark.parametrize("older_layout", [False, True])
def test_a_copy_goes_on_numbering_its_children(duplicate, older_layout):
    net = small_net()
    if older_layout:
        net._scope = net.name_scope()
        net._scope._counter = vars(net).pop("_name_counts")
    second = duplicate(net)
    with second.name_scope():
        assert nn.Dense(1).prefix == f"{net.prefix}dense1_"
    watched = weakref.ref(second)
    del second
    assert watched() is None
