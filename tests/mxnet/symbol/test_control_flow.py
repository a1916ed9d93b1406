"""Control flow and Python operators where MXNet's result is undefined, or it fails."""

import json

import numpy as np
import pytest

import mxnet as mx
from mxnet import autograd, nd, sym


@pytest.mark.parametrize(("start", "expected"), [(1, [2, 4, 0]), (9, [0, 0, 0]), (-9, [-18, -16, -14])])
def test_while_loop_pads_with_zeros(start, expected, gpu):
    outputs, _ = sym.contrib.while_loop(lambda i: i < 3, lambda i: (i * 2, i + 1), sym.var("i"), max_iterations=3)
    assert nd.CachedOp(sym.load_json(outputs.tojson()))(nd.array([start], gpu)).asnumpy().ravel().tolist() == expected


def test_the_gradient_of_a_compiled_while_loop():
    _, (_, power) = sym.contrib.while_loop(
        lambda i, v: i < 3, lambda i, v: (None, [i + 1, v * sym.var("x")]), [sym.var("i"), sym.var("v")], 9
    )
    x = nd.array([2])
    x.attach_grad()
    with autograd.record():
        y = nd.CachedOp(power)(nd.zeros(1), nd.ones(1), x)
    y.backward()
    assert (y.asscalar(), x.grad.asscalar()) == (2**3, 3 * 2**2)


def test_a_body_may_leave_its_data_unread():
    _, state = sym.contrib.foreach(lambda item, total: ([], total * 2), sym.var("data"), sym.var("total"))
    assert nd.CachedOp(state)(nd.zeros(3), nd.ones(1)).asscalar() == 8


def test_batch_norm_in_a_loop_moves_its_statistics_at_each_step():
    layer = mx.gluon.nn.BatchNorm(momentum=0.5, in_channels=1)
    net = mx.gluon.nn.HybridLambda(lambda F, x: F.contrib.foreach(lambda item, _: (layer(item), []), x, [])[0])
    net.register_child(layer)
    net.initialize()
    net.hybridize()
    with autograd.record():
        net(nd.array([[[1], [3]], [[7], [9]]]))
    np.testing.assert_allclose(layer.running_mean.data().asnumpy(), [0.5 * (0.5 * 2) + 0.5 * 8])


def test_a_damaged_loop_is_refused():
    outputs, _ = sym.contrib.foreach(lambda item, total: (item, total + item), sym.var("data"), sym.var("total"))
    stored = json.loads(outputs.tojson())
    stored["nodes"][-1]["attrs"]["remain_locs"] = "[5]"
    with pytest.raises(mx.MXNetError, match="subgraphs must have"):
        sym.load_json(json.dumps(stored))


def test_an_unregistered_python_operator_loads_and_fails_by_name():
    stored = json.loads(sym.exp(sym.var("data"), name="it").tojson())
    stored["nodes"][-1].update(op="Custom", attrs={"op_type": "mine"})
    with pytest.raises(mx.MXNetError, match=r"'mine' \(node 'it'\).*Import the module"):
        nd.CachedOp(sym.load_json(json.dumps(stored)))(nd.ones(1))


def test_a_python_operators_exception_is_reported():
    class Failing(mx.operator.CustomOp):
        def forward(self, is_train, req, in_data, out_data, aux):
            raise KeyError("my own")

    @mx.operator.register("failing")
    class Prop(mx.operator.CustomOpProp):
        def create_operator(self, ctx, in_shapes, in_dtypes):
            return Failing()

    with pytest.raises(mx.MXNetError, match=r"Custom.*my own"):
        nd.Custom(nd.ones(1), op_type="failing")
