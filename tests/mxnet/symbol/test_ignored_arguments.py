"""What is accepted and ignored gives a warning, and what has no clear meaning still raises."""

import pytest

import mxnet as mx
from mxnet import nd, sym


def backward(graph, *grads):
    executor = graph.simple_bind(mx.cpu(), a=(2, 3))
    executor.forward(is_train=True)
    executor.backward(grads)


A = sym.var("a")
IGNORED = {
    "no input named force_rebind": lambda: A.simple_bind(mx.cpu(), a=(2,), force_rebind=True),
    "shape of b must be a tuple": lambda: (A + sym.var("b")).simple_bind(mx.cpu(), a=(2,), b=2),
    "no graph backend 'absent'": lambda: A.optimize_for("absent"),
    "'precision' would go to a graph backend": lambda: A.optimize_for("MKLDNN", precision="int8"),
    r"pad=\(0, 0, 0\) needs only 2": lambda: sym.Pooling(A, kernel=(2, 2), pad=(0, 0, 0)),
    r"the one of shape \(5,\) is ignored": lambda: backward(sym.MakeLoss(A), nd.ones(5)),
    "rest of 2 head gradients": lambda: backward(A * 2, nd.ones((2, 3)), nd.ones((2, 3))),
}


@pytest.mark.parametrize("message", IGNORED)
def test_what_is_ignored_is_named(message):
    with pytest.warns(UserWarning, match=message):
        IGNORED[message]()


@pytest.mark.parametrize("graph", [A * 2, sym.SoftmaxOutput(A, out_grad=True)], ids=["product", "softmax"])
def test_a_head_gradient_that_counts_must_fit(graph):
    with pytest.raises(mx.MXNetError, match=r"shape \(2, 3\), got \(5,\)"):
        backward(graph, nd.ones(5))


def test_a_negative_probability_is_no_rounding():
    with pytest.raises(mx.MXNetError, match="not negative"):
        nd.random.multinomial(nd.array([1, -0.001]))


def test_a_monitor_sees_the_arrays_of_a_new_shape():
    module = mx.mod.Module(sym.negative(sym.var("data"), name="minus"), label_names=None)
    module.bind([("data", (1, 2))], for_training=False)
    module.init_params()
    monitor = mx.monitor.Monitor(1, stat_func=nd.sum)
    module.install_monitor(monitor)
    monitor.tic()
    module.forward(mx.io.DataBatch([nd.ones((3, 2))]))
    assert {name: float(text) for _, name, text in monitor.toc()} == {"minus_output": -6, "data": 6}
