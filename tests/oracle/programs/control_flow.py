"""foreach, while_loop and cond, eager and hybridized, and operators written in Python."""

import json

import numpy as np

import mxnet as mx
from mxnet import autograd, gluon, nd, sym
from tests.oracle import program, raised

MODES = ["eager", "hybridized"]


def _arrays(*shapes):
    return [nd.array(np.random.randn(*shape)) for shape in shapes]


def _flat(nested):
    return [leaf for each in nested for leaf in _flat(each)] if isinstance(nested, (list, tuple)) else [nested]


def _run(net, mode, inputs, train=True):
    net.initialize(mx.init.Constant(0.3))
    net.hybridize(mode == "hybridized")
    for each in inputs:
        each.attach_grad()
    with autograd.record(train_mode=train):
        outputs = net(*inputs)
    autograd.backward(
        _flat(outputs), [nd.arange(each.size).reshape(each.shape) for each in _flat(outputs)], train_mode=train
    )
    weights = [each.grad() for each in net.collect_params().values() if each.grad_req != "null"]
    return outputs, [each.grad for each in inputs], weights


class _Recurrent(gluon.HybridBlock):
    def __init__(self):
        super().__init__()
        self.dense = gluon.nn.Dense(3)

    def hybrid_forward(self, F, steps, gates, state):
        outside = F.tanh(state)

        def body(items, states):
            new = F.tanh(self.dense(items[0]) + states[0] * outside) * items[1]
            return [new * 2, [items[1] + new]], [new]

        return F.contrib.foreach(body, [steps, gates], [state])


@program(cases=MODES)
def foreach_with_a_deferred_layer(mode):
    return _run(_Recurrent(), mode, _arrays((4, 2, 5), (4, 2, 3), (2, 3)))


@program(cases=MODES)
def nested_foreach(mode):
    def forward(F, data, state):
        def outer(rows, total):
            products, total = F.contrib.foreach(lambda row, s: (row * s, s + row), rows, total)
            return products, total * 0.5

        return F.contrib.foreach(outer, data, state)

    return _run(gluon.nn.HybridLambda(forward), mode, _arrays((2, 3, 2), (2,)))


@program(cases=MODES)
def while_loop(mode):
    def forward(F, count, value, factor):
        outputs, (_, last) = F.contrib.while_loop(
            lambda i, v: i < 3, lambda i, v: (v + factor, (i + 1, v * factor)), (count, value), max_iterations=5
        )
        return F.slice_axis(outputs, axis=0, begin=0, end=3), last  # MXNet leaves the rest undefined

    net, inputs = gluon.nn.HybridLambda(forward), [nd.zeros(1), *_arrays((2,), (2,))]
    net.hybridize(mode == "hybridized")
    return net(*inputs) if mode == "hybridized" else _run(net, mode, inputs)  # MXNet cannot record the compiled loop


@program(cases=MODES)
def cond(mode):
    def forward(F, flag, x):
        return F.contrib.cond(flag > 0, lambda: [x * x, x + 1], lambda: [x * 3, F.exp(x)])

    results = [_run(gluon.nn.HybridLambda(forward), mode, [nd.array([flag]), *_arrays((2,))]) for flag in (1, -1)]
    return [(outputs, grads[1]) for outputs, grads, _ in results]


def _scan():
    def body(item, states):
        hidden = sym.BatchNorm(sym.FullyConnected(item, num_hidden=3, name="fc"), name="bn")
        return hidden + states[0], [hidden * states[0]]

    return sym.contrib.foreach(body, sym.var("data"), [sym.var("state")])[0]


def structure_of_a_loop():
    graph = sym.load_json(_scan().tojson())
    loop = json.loads(graph.tojson())["nodes"][-1]
    return (
        loop["attrs"],
        graph.list_arguments(),
        graph.list_auxiliary_states(),
        graph.infer_shape(data=(4, 2, 5), state=(2, 3)),
    )


def float_tests():
    x = nd.array([1, np.inf, -np.inf, np.nan])
    return nd.contrib.isinf(x), nd.contrib.isnan(x), nd.contrib.isfinite(x)


def bad_loops():
    one = nd.ones(1)
    return [
        raised(lambda: nd.contrib.while_loop(lambda i: i, lambda i: (i, i), one)),
        raised(lambda: nd.contrib.while_loop(lambda: one, lambda: (one, []), [], max_iterations=2)),
        raised(lambda: nd.contrib.foreach(lambda x, s: (x, s), [1], [])),
        raised(lambda: sym.contrib.cond(sym.var("p"), lambda: [sym.var("a")] * 2, lambda: sym.var("b"))),
    ]


class _Counting(mx.operator.CustomOp):
    def forward(self, is_train, req, in_data, out_data, aux):
        self.seen = in_data[0] * 1
        aux[0][:] += 1
        self.assign(out_data[0], req[0], in_data[0] ** 2)

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        self.assign(in_grad[0], req[0], 2 * self.seen * out_grad[0])


@mx.operator.register("counting")
class _CountingProp(mx.operator.CustomOpProp):
    def list_auxiliary_states(self):
        return ["calls"]

    def infer_shape(self, in_shape):
        return in_shape, in_shape, [[1]]

    def create_operator(self, ctx, in_shapes, in_dtypes):
        return _Counting()


def each_call_of_a_custom_operator_keeps_its_state():
    graph = sym.Custom(sym.var("x"), op_type="counting", name="it")
    compiled, calls, x = nd.CachedOp(graph), nd.zeros(1), nd.array([1, 2])
    x.attach_grad()
    with autograd.record():
        y = compiled(compiled(x, calls), calls)
    y.backward()
    return y, x.grad, calls, graph.list_auxiliary_states(), graph.list_outputs(), graph.infer_shape(x=(2,))


class _Ramp(mx.operator.CustomOp):
    def forward(self, is_train, req, in_data, out_data, aux):
        self.assign(out_data[0], req[0], nd.arange(3))


@mx.operator.register("ramp")
class _RampProp(mx.operator.CustomOpProp):
    def list_arguments(self):
        return []

    def infer_shape(self, in_shape):
        return [], [(3,)], []

    def infer_type(self, in_type):
        return [], [np.float32], []

    def create_operator(self, ctx, in_shapes, in_dtypes):
        return _Ramp()


def a_custom_operator_without_inputs():
    graph = sym.Custom(op_type="ramp") + sym.var("x")
    return nd.Custom(op_type="ramp"), graph.eval(x=nd.ones(3))
