"""What a caller can count on while predictions run as plans."""

import concurrent.futures
import contextlib
import copy
import gc
import multiprocessing
import sys
import weakref

import numpy as np
import pytest
import torch

import mxnet as mx
import regluon
from mxnet import autograd, gluon, nd
from mxnet._core.graph.planning import cache
from mxnet._core.layers import current_layer
from mxnet.gluon import nn
from tests.mxnet._core.graph.test_weight_cache import WRITES, X
from tests.mxnet._core.test_modes import MODES

S = mx.sym


def network(*more):
    """It has a weight of each kind: as stored, folded, packed, packed by groups or phases, and a norm's scale."""
    net = nn.HybridSequential(prefix="net_")
    with net.name_scope():
        net.add(
            nn.Conv2D(4, 3, padding=1), nn.BatchNorm(momentum=0.5), nn.PReLU(in_channels=4), nn.Conv2D(4, 1, groups=2)
        )
        net.add(nn.Conv2DTranspose(4, 2, 2), nn.AvgPool2D(), nn.BatchNorm(momentum=0.5), nn.Conv2D(4, 1))
        net.add(*more, nn.GlobalAvgPool2D(), nn.Dense(3))
    net.initialize(mx.init.Xavier())
    net.hybridize()
    return net


def plan_of(function):
    return getattr(function, "_cached_op", function)._graph.last_plan


def planned(function, *arrays):
    result = function(*arrays)
    assert plan_of(function) is not None
    return result.asnumpy()


def in_float64(net, x):
    """Operator by operator, on PyTorch's kernels."""
    graph, params = net._cached_graph[1], net.collect_params()
    arrays = [(params[name].data() if name in params else x).astype("float64") for name in graph.list_inputs()]
    with regluon.settings(disable_passes="all", kernels="torch"):
        return nd.CachedOp(graph)(*arrays).asnumpy()


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-5 * np.abs(expected).max())


def pointwise(x, weight=None, filters=2):
    return S.Convolution(x, S.var("w") if weight is None else weight, kernel=(1, 1), num_filter=filters, no_bias=True)


# Results


@pytest.mark.parametrize("side", [3, 400], ids=["small", "on reused blocks"])
def test_kept_outputs_are_not_overwritten(side):
    y = pointwise(S.var("x"))
    graph = nd.CachedOp(S.Group([y, y.reshape(-1), S.MakeLoss(y), S.MakeLoss(y + 0), S.ones((2,))]))
    weight = nd.ones((2, 1, 1, 1))
    kept = [graph(nd.full((1, 1, side, side), value), weight) for value in range(3)]
    assert plan_of(graph) is not None
    for value, outputs in enumerate(kept):
        for output, expected in zip(outputs, [value] * 4 + [1], strict=True):
            assert (output.asnumpy() == expected).all()
            output[:] = -1  # which no other output may show


def test_every_call_gives_the_same_bits():
    net, x = network(), nd.array(X)
    first = planned(net, x)
    planned(net, x[:1])
    assert all(planned(each, x).tobytes() == first.tobytes() for each in (net, net, copy.deepcopy(net)))
    assert_close(first, in_float64(net, x))


def test_data_from_pytorch_in_another_layout():
    net = network()
    x = regluon.from_torch(torch.from_numpy(X).contiguous(memory_format=torch.channels_last))
    assert_close(planned(net, x), in_float64(net, nd.array(X)))


def test_a_users_operator_may_keep_its_input():
    kept = []

    class Keep(mx.operator.CustomOp):
        def forward(self, is_train, req, in_data, out_data, aux):
            kept.append((in_data[0], current_layer()))
            self.assign(out_data[0], req[0], in_data[0] + 1)

    @mx.operator.register("keep_in_a_plan")
    class KeepProp(mx.operator.CustomOpProp):
        def create_operator(self, ctx, shapes, dtypes):
            return Keep()

    weight = S.var("w")
    y = S.Custom(pointwise(S.var("x"), weight), op_type="keep_in_a_plan", name="keeper")
    graph = nd.CachedOp(pointwise(pointwise(y, weight), weight))
    assert (planned(graph, nd.ones((1, 2, 1, 1)), nd.ones((2, 2, 1, 1))) == 12).all()
    ((array, layer),) = kept
    assert (array.asnumpy() == 2).all()
    assert layer.name == "keeper"


def test_long_sums_and_deep_sharing():
    y = pointwise(S.var("x"))
    shared = y
    for _ in range(30):
        shared = S.where(shared, shared, shared)
    graph = nd.CachedOp(S.add_n(shared, *[y] * 1200))
    assert (planned(graph, nd.ones((1, 1, 2, 2)), nd.ones((2, 1, 1, 1))) == 1201).all()


def test_concatenations_that_are_nested_deeper_than_pythons_stack():
    joined = y = pointwise(S.var("x"))
    for _ in range(600):
        joined = S.concat(joined, y, dim=2)
    found = planned(nd.CachedOp(joined), nd.ones((1, 1, 1, 1)), nd.array([3, 4]).reshape(2, 1, 1, 1))
    assert found[0, :, :, 0].tolist() == [[3] * 601, [4] * 601]


# Weights


@pytest.mark.parametrize("write", WRITES)
def test_a_write_is_noticed(write, tmp_path):
    net, x = network(), nd.array(X)
    before = planned(net, x)
    params = list(net.collect_params().values())
    for _ in WRITES[write](net, params, tmp_path):
        found = planned(net, x)
    assert (found != before).any()
    assert_close(found, in_float64(net, x))


def test_a_write_to_any_one_parameter_is_noticed():
    net, x = network(), nd.array(X)
    planned(net, x)
    for param in net.collect_params().values():
        param.data()[:] += 0.5
        assert_close(planned(net, x), in_float64(net, x))


def test_a_cast_and_a_move_are_noticed():
    net, x = network(), nd.array(X)
    planned(net, x)
    net.cast("float16")
    assert net(x.astype("float16")).dtype == np.float16
    net.cast("float32")
    assert_close(planned(net, x), in_float64(net, x))
    net.collect_params().reset_ctx(mx.cpu(1))
    assert net(x.as_in_context(mx.cpu(1))).context == mx.cpu(1)
    with pytest.raises(RuntimeError, match=r"cpu\(0\)"):
        net(x)


def test_a_weight_on_numpys_memory():
    values = np.ones((2, 1, 1, 1), "float32")
    graph, weight = nd.CachedOp(pointwise(S.var("x"))), nd.from_numpy(values[:])
    for value in (1, 2, 3):
        values[:] = value
        assert (planned(graph, nd.ones((1, 1, 2, 2)), weight) == value).all()


@pytest.mark.parametrize("dtype", ["float32", "float16"])
@pytest.mark.parametrize("cast", ["amp_cast", "amp_multicast"])
def test_a_weight_behind_a_cast(cast, dtype):
    y = S.amp_cast(pointwise(S.var("x"), S.var("first")), dtype)
    weight = S.amp_cast(S.var("w"), dtype) if cast == "amp_cast" else S.amp_multicast(S.var("w"), y, num_outputs=2)[0]
    graph = nd.CachedOp(pointwise(y, weight) if cast == "amp_cast" else pointwise(y.astype("float32"), weight))
    x, first, second = nd.ones((1, 2, 2, 2)), nd.ones((2, 2, 1, 1)), nd.ones((2, 2, 1, 1))
    for value in (1, 2, 3):
        second[:] = value
        assert (graph(x, first, second).asnumpy() == 4 * value).all()


def test_a_block_may_have_a_child_named_shortcut():
    class Residual(gluon.HybridBlock):
        def __init__(self):
            super().__init__()
            self._shortcut, self._operands = nn.Conv2D(2, 1, use_bias=False), nn.Activation("relu")

        def hybrid_forward(self, F, x):
            return self._operands(self._shortcut(x))

    net = Residual()
    net.initialize(mx.init.One())
    net.hybridize()
    assert [planned(net, nd.ones((1, 3, 1, 1))).sum() for _ in range(2)] == [6, 6]


@pytest.mark.filterwarnings("ignore:Storage type fallback")
def test_sparse_data_and_weights():
    graph = nd.CachedOp(S.FullyConnected(S.var("x"), S.var("w"), num_hidden=2, no_bias=True))
    x, weight = nd.array([[1, 0, 2]]), nd.array([[1, 2, 3], [0, 0, 0]])
    for arrays in [(x, weight), (x.tostype("csr"), weight), (x, weight.tostype("row_sparse")), (x, weight)]:
        assert graph(*arrays).asnumpy().tolist() == [[7, 0]]


# Threads and processes


def test_threads_share_a_graph_while_shapes_and_weights_change():
    x, weight = S.var("x"), S.var("w")
    graph = nd.CachedOp(pointwise(x, weight, 16).sigmoid() * 0 + pointwise(x * 2, weight, 16))

    def work(channels):
        weight = nd.zeros((16, channels, 1, 1))
        for turn in range(25):
            weight[:] = turn
            found = graph(nd.ones((1, channels, 30, 30 + turn % 3)), weight).asnumpy()
            assert found.shape == (1, 16, 30, 30 + turn % 3)
            assert (found == 2 * channels * turn).all()

    earlier = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            list(pool.map(work, (1, 2, 3, 3)))
    finally:
        sys.setswitchinterval(earlier)
    assert plan_of(graph) is not None


def test_threads_share_a_net():
    net, inputs = network(), [nd.array(X[: 1 + index % 4] + index) for index in range(40)]
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        results = list(pool.map(net, inputs))
    assert all(found.asnumpy().tobytes() == planned(net, x).tobytes() for x, found in zip(inputs, results, strict=True))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_predicts():
    graph, weight = nd.CachedOp(pointwise(S.var("x"))), nd.ones((2, 4, 1, 1))

    def works(value):
        return (planned(graph, nd.full((1, 4, 400, 400), value), weight) == 4 * value).all()

    def in_the_child():
        sys.exit(0 if works(2) else 1)

    earlier, child = torch.get_num_threads(), multiprocessing.get_context("fork").Process(target=in_the_child)
    torch.set_num_threads(2)
    try:
        assert works(1)
        child.start()
        child.join(60)
        child.kill()
        assert works(3)
    finally:
        torch.set_num_threads(earlier)
    assert child.exitcode == 0


# Memory


def test_old_plans_are_dropped_and_all_share_their_weights(monkeypatch):
    monkeypatch.setattr(cache, "_PLAN_LIMIT", 3)
    net, plans = network(), []
    for size in range(2, 9):
        planned(net, nd.ones((1, 3, 4, size)))
        plans.append(weakref.ref(plan_of(net)))
    assert [plan() is not None for plan in plans] == [False] * 4 + [True] * 3
    bound = net._cached_op._graph._plans._parameters.bound.values()
    large = [{tensor.data_ptr() for tensor in weights.tensors if tensor.numel() > 2} for weights in bound]
    assert large == [large[0]] * 3


def test_a_dropped_net_is_freed_at_once():
    gc.disable()
    try:
        net = network(nn.HybridLambda("sin"))
        planned(net, nd.array(X))
        (weights,) = net._cached_op._graph._plans._parameters.bound.values()
        references = [weakref.ref(each) for each in (net, plan_of(net), *weights.tensors)]
        del net, weights
        assert [each() for each in references] == [None] * len(references)
    finally:
        gc.enable()


# Names and switches


def test_errors_name_the_layer():
    def pick(F, x):
        return F.take(x, F.full((4,), 9), axis=1, mode="raise")

    net = network(nn.HybridLambda(pick, prefix="picker_"))
    with pytest.raises(mx.MXNetError, match=r"take .* in layer 'picker' \(8\)"):
        net(nd.array(X))
    assert plan_of(net) is not None
    with pytest.raises(mx.MXNetError, match=r"Convolution .* in layer 'net_conv0' \(0\)"):
        net(nd.ones((1, 2, 5, 5)))


def test_results_are_on_the_context_of_their_inputs():
    graph = nd.CachedOp(pointwise(S.var("x")))
    for ctx in mx.cpu(0), mx.cpu(1), mx.cpu(0):
        assert graph(nd.ones((1, 1, 2, 2), ctx), nd.ones((2, 1, 1, 1), ctx)).context == ctx
        assert plan_of(graph) is not None


def test_a_hook_sees_each_operator():
    net, names = network(), []
    planned(net, nd.array(X))
    net.register_op_hook(lambda name, operator, array: names.append(name.decode()))
    net(nd.array(X))
    assert {"net_conv0_fwd_output", "net_batchnorm1_fwd_output", "net_dense0_fwd_output"} <= set(names)


SWITCHES = {
    **MODES,
    **{name: lambda name=name: regluon.settings(disable_passes=[name]) for name in ("plan", "all", "fold_batch_norm")},
}


@pytest.mark.parametrize("switch", SWITCHES)
def test_what_switches_plans_off(switch):
    net, x = network(), nd.array(X)
    planned(net, x)
    with SWITCHES[switch]():
        net._cached_op(*net._gather_operands([x], x.context))
    assert (plan_of(net) is not None) == (switch in ("none", "numpy_shapes", "numpy_arrays", "fold_batch_norm"))
    assert_close(planned(net, x), in_float64(net, x))


def test_explanations_show_the_plan():
    net, x, step = network(), nd.array(X), "#   convolution: net_conv0_fwd + net_batchnorm0_fwd + net_prelu0_fwd\n"
    assert step in regluon.explain(net, x)
    assert step not in regluon.explain(net, x, training=True)
    for scope, has_plan in (contextlib.nullcontext, True), (autograd.record, False):
        with scope():
            net(x)
        assert (step in net._cached_op.explain()) == has_plan
