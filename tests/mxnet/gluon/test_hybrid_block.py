import copy
import pickle

import numpy as np
import pytest

import mxnet as mx
from mxnet import gluon
from mxnet._core import layers
from mxnet.gluon import nn

both_modes = pytest.mark.parametrize("hybridize", [False, True])


class Wrapper(gluon.HybridBlock):
    def __init__(self, body):
        super().__init__()
        self.body = body
        self.traces = 0

    def hybrid_forward(self, F, x):
        self.traces += F is mx.sym
        return self.body(x)


def summing(weight, **options):
    """Gives ``weight`` times the sum of each row."""
    layer = nn.Dense(1, use_bias=False, **options)
    layer.initialize(mx.init.Constant(weight))
    return layer


def compiled(block):
    block.hybridize()
    return block


def run(net, **options):
    return net(mx.nd.array([[1, 2]], **options)).asscalar()


def test_changed_parameters_are_seen_without_a_new_trace(tmp_path):
    net = compiled(Wrapper(summing(1)))
    weight = net.body.weight
    assert run(net) == 3
    net.save_parameters(tmp_path / "w")
    weight.set_data(mx.nd.full((1, 2), 2))
    assert run(net) == 6
    net.load_parameters(tmp_path / "w")
    assert run(net) == 3
    weight.initialize(mx.init.Constant(4), force_reinit=True)
    weight.reset_ctx(mx.cpu(1))
    assert run(net, ctx=mx.cpu(1)) == 12
    weight.cast("float64")
    assert run(net, ctx=mx.cpu(1), dtype="float64") == 12
    assert net.traces == 1


def test_a_replaced_grandchild_is_seen():
    net = compiled(Wrapper(Wrapper(summing(1))))
    assert run(net) == 3
    net.body.body = summing(5)
    assert run(net) == 15


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float64"])
def test_cast_after_a_call(dtype):
    net = compiled(Wrapper(summing(2)))
    run(net)
    net.cast(dtype)
    x = mx.nd.array([[1, 2]]).astype(dtype)
    assert (net(x).dtype, net(x).astype("float32").asscalar()) == (x.dtype, 6)


@both_modes
def test_each_context_gets_its_own_gradient(hybridize, gpu):
    net = Wrapper(nn.Dense(1))
    net.initialize(ctx=[mx.cpu(), gpu])
    net.hybridize(hybridize)
    for value, ctx in enumerate([mx.cpu(), gpu], start=1):
        with mx.autograd.record():
            out = net(mx.nd.full((1, 2), value, ctx=ctx))
        out.backward()
    assert [grad.asnumpy().tolist() for grad in net.body.weight.list_grad()] == [[[1, 1]], [[2, 2]]]


@both_modes
def test_new_arrays_are_made_beside_the_input(hybridize, gpu):
    block = nn.HybridLambda(lambda F, x: F.ones((2,)) + x)
    block.hybridize(hybridize)
    out = block(mx.nd.ones(2, ctx=gpu))
    assert (out.context, out.asnumpy().tolist()) == (gpu, [2, 2])


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda net: pickle.loads(pickle.dumps(net))])
def test_a_copy_of_a_compiled_network_is_independent(clone):
    net = compiled(Wrapper(Wrapper(summing(1))))
    run(net)
    other = clone(net)
    other.body.body.weight.set_data(mx.nd.full((1, 2), 2))
    with mx.autograd.record():
        out = other(mx.nd.array([[1, 2]]))
    out.backward()
    assert (run(net), out.asscalar()) == (3, 6)
    assert other.body.body.weight.grad().asnumpy().tolist() == [[1, 2]]
    other.body.body = summing(3)
    assert (run(net), run(other), net.traces) == (3, 9, 1)


def test_a_dropped_layer_is_initialized_too():
    class TwoHeads(Wrapper):
        def hybrid_forward(self, F, x):
            self.dropped(F.concat(x, x))
            return self.body(x)

    net = TwoHeads(summing(1))
    net.dropped, net.never_called = summing(1), summing(1)
    with pytest.warns(UserWarning, match=net.dropped.weight.name):
        assert run(compiled(net)) == 3
    assert net.dropped.weight.data().shape == (1, 4)
    assert net.never_called.weight.shape == (1, 0)


@both_modes
def test_a_shape_that_nothing_determines_is_named(hybridize):
    class Offset(gluon.HybridBlock):
        def __init__(self):
            super().__init__(prefix="offset_")
            self.table = self.params.get("table", shape=(0,), allow_deferred_init=True)

        def hybrid_forward(self, F, x, table):
            return F.broadcast_add(x, F.sum(table))

    block = Offset()
    block.initialize()
    block.hybridize(hybridize)
    with pytest.raises(ValueError, match=r"'offset_table' does not follow from inputs of shape \(1, 2\)"):
        run(block)


def test_a_seed_gives_one_network_in_both_modes():
    def first_output(hybridize):
        mx.random.seed(1)
        last, first = nn.Dense(1), nn.Dense(3)
        net = nn.HybridLambda(lambda F, x: last(first(x)))
        net.last, net.first = last, first
        net.initialize()
        net.hybridize(hybridize)
        return run(net)

    assert first_output(True) == pytest.approx(first_output(False), rel=1e-5)


def test_an_unregistered_layer_is_explained():
    hidden = summing(1, in_units=2)
    with pytest.raises(AssertionError, match=f"{hidden.weight.name}.*register"):
        run(compiled(nn.HybridLambda(lambda F, x: hidden(x))))


def test_unused_inputs_and_none_results():
    block = compiled(nn.HybridLambda(lambda F, x, y: (None, [y * 2])))
    with pytest.warns(UserWarning, match="input at position 0"):
        nothing, (doubled,) = block(mx.nd.array([1]), mx.nd.array([4]))
    assert (nothing, doubled.asscalar()) == (None, 8)


def test_a_branch_on_recording_is_decided_at_the_first_call():
    block = compiled(nn.HybridLambda(lambda F, x: x * (2 if mx.autograd.is_recording() else 3)))
    with mx.autograd.record():
        block(mx.nd.ones(1))
    assert block(mx.nd.ones(1)).asscalar() == 2


def test_inference_without_running():
    layer = nn.Dense(2, dtype=None)
    x = mx.nd.ones((1, 5), dtype="float64")
    layer.infer_shape(x)
    layer.infer_type(x)
    assert (layer.weight.shape, np.dtype(layer.weight.dtype)) == ((2, 5), np.float64)


@both_modes
def test_a_very_deep_network_is_walked_a_few_times_only(hybridize, monkeypatch):
    net, walks, block_paths = nn.HybridSequential(), [], layers.block_paths
    monkeypatch.setattr(layers, "block_paths", lambda root: walks.append(root) or block_paths(root))
    net.add(*(nn.Dense(1, bias_initializer="ones") for _ in range(1100)))
    net.initialize(mx.init.One())
    net.hybridize(hybridize)
    assert net(mx.nd.zeros((1, 1))).asscalar() == 1100
    assert len(net(mx.sym.var("x")).list_inputs()) == 2201
    assert 0 < walks.count(net) < 5


@pytest.mark.parametrize("backend", [None, "MKLDNN", "ONEDNN"])
def test_optimize_for_prepares_an_export(backend, tmp_path):
    net = Wrapper(summing(2))
    net.optimize_for(mx.nd.ones((1, 2)), backend=backend)
    net.export(tmp_path / "net")
    assert run(gluon.SymbolBlock.imports(tmp_path / "net-symbol.json", "data", tmp_path / "net-0000.params")) == 6


def test_other_backends_and_options_are_not_ignored():
    with pytest.warns(UserWarning, match="TensorRT"):
        summing(1).optimize_for(mx.nd.ones((1, 2)), backend="TensorRT")
    with pytest.warns(UserWarning, match="static_aloc"):
        summing(1).hybridize(static_aloc=True)


def test_an_operator_hook_can_be_added_after_the_first_call():
    net, seen = compiled(Wrapper(summing(2))), []
    run(net)
    net.register_op_hook(lambda name, op, array: seen.append((op, array.asscalar())))
    run(net)
    assert seen == [(b"FullyConnected", 6)]
