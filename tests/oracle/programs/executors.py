"""Binding symbols to arrays."""

import re

import numpy as np

import mxnet as mx
from tests.oracle import program, raised


def _random(*shape):
    return mx.nd.array(np.random.randn(*shape))


def _copies(arrays):
    return [None if each is None else each.asnumpy() for each in arrays]


def _network():
    net = mx.sym.Convolution(mx.sym.var("data"), kernel=(3, 3), num_filter=2, no_bias=True, name="conv")
    net = mx.sym.Activation(mx.sym.BatchNorm(net, fix_gamma=False, name="bn"), act_type="relu", name="relu")
    return mx.sym.SoftmaxOutput(mx.sym.FullyConnected(net, num_hidden=3, name="fc"), name="softmax")


@program(cases=["write", "add", "list", "dict"])
def gradient_requests(form):
    a, b = mx.sym.var("a"), mx.sym.var("b")
    request = {"list": ["add", "null"], "dict": {"b": "write"}}.get(form, form)
    grads = [mx.nd.ones(3), mx.nd.ones(3)]
    executor = mx.sym.Group([a * b, a + 1]).bind(mx.cpu(), [_random(3), _random(3)], grads, request)
    outputs, seen = list(executor.outputs), []
    for is_train in True, False:
        executor.forward(is_train, a=np.random.randn(3))
        executor.backward([_random(3), _random(3)])
        seen.append(_copies(outputs + grads))
    return seen


def backward_twice():
    executor = (mx.sym.var("a") * mx.sym.var("b")).simple_bind(mx.cpu(), a=(2,), grad_req="add")
    executor.forward(True, a=_random(2), b=_random(2))
    executor.backward(_random(2))
    executor.backward({"_mul0_output": _random(2)})
    return executor.grad_dict


@program(tol=1e-4)
def training_then_predicting():
    executor = _network().simple_bind(mx.cpu(), data=(4, 1, 4, 4))
    for array in executor.arg_arrays:
        array[:] = _random(*array.shape)
    executor.aux_dict["bn_moving_var"][:] = 1
    executor.forward(True, softmax_label=mx.nd.array([0, 1, 2, 1]))
    executor.backward()
    seen = _copies(executor.outputs + executor.grad_arrays[:-1] + executor.aux_arrays)
    seen += _copies(executor.forward())
    executor.copy_params_from({"conv_weight": _random(2, 1, 3, 3)}, {"bn_moving_mean": _random(2)})
    return seen + _copies(executor.forward())


def types_and_evaluation():
    net = mx.sym.FullyConnected(mx.sym.Cast(mx.sym.var("data"), dtype="float64"), num_hidden=2)
    executor = net.simple_bind(mx.cpu(), data=(1, 3), type_dict={"data": "int32"}, grad_req="null")
    return executor.arg_dict, executor.grad_arrays, (mx.sym.var("x") + mx.sym.ones(2)).eval(x=_random(2))


def reshaping_shares_memory():
    large = mx.sym.FullyConnected(mx.sym.var("x"), num_hidden=2).simple_bind(mx.cpu(), x=(3, 2), grad_req="null")
    for array in large.arg_arrays:
        array[:] = _random(*array.shape)
    small, larger = large.reshape(x=(2, 2)), large.reshape(allow_up_sizing=True, x=(4, 2))
    small.arg_dict["x"][0] = 7
    larger.arg_dict["x"][:] = 1
    refused = [raised(lambda: large.reshape(x=(4, 2))), raised(lambda: large.reshape(x=(3, 1)))]
    return large.forward(), small.forward(), larger.forward(), refused


def reshaping_shares_outputs():
    large = (mx.sym.var("x") + 1).simple_bind(mx.cpu(), x=(3, 2))
    large.reshape(x=(2, 2)).forward(x=_random(2, 2))[0].wait_to_read()
    return large.outputs[0][:2]


def memory_grows_with_what_gradients_pass_through():
    net = mx.sym.exp(mx.sym.exp(mx.sym.exp(mx.sym.var("x"))))
    trained, frozen, blocked = (
        int(re.search(r"Total (\d+) MB", symbol.simple_bind(mx.cpu(), request, x=(2**18,)).debug_str())[1])
        for symbol, request in ((net, "write"), (net, "null"), (mx.sym.BlockGrad(net), "write"))
    )
    return trained > frozen, frozen, blocked


def shared_arrays():
    net, buffers = mx.sym.FullyConnected(mx.sym.var("x"), num_hidden=2, name="fc"), {}
    sharing = {"shared_arg_names": ["fc_weight", "fc_bias"], "shared_buffer": buffers}
    first = net.simple_bind(mx.cpu(), x=(3, 2), **sharing)
    second = net.simple_bind(mx.cpu(), x=(2, 2), shared_exec=first, **sharing)
    for array in first.arg_arrays + first.grad_arrays:
        array[:] = _random(*array.shape)
    return second.arg_dict, second.grad_dict, sorted(buffers)


def context_groups():
    with mx.AttrScope(ctx_group="one"):
        hidden = mx.sym.var("a") * mx.sym.var("b")
    with mx.AttrScope(ctx_group="two"):
        net = hidden + mx.sym.var("c")
    executor = net.simple_bind(mx.cpu(), a=(2,), group2ctx={"one": mx.cpu(1), "two": mx.cpu(2)})
    executor.forward(True, a=_random(2), b=_random(2), c=_random(2))
    executor.backward(mx.nd.ones(2, mx.cpu(2)))
    arrays = executor.arg_arrays + executor.grad_arrays + executor.outputs
    return arrays, [str(array.context) for array in arrays]


@program(cases=[False, True])
def monitored_names(monitor_all):
    net = mx.sym.Activation(
        mx.sym.concat(mx.sym.var("data"), mx.sym.ones((1, 1), name="one"), name="join"), "tanh", name="act"
    )
    executor, names = net.simple_bind(mx.cpu(), data=(1, 2), grad_req="null"), []
    executor.set_monitor_callback(lambda name, _: names.append(name.decode()), monitor_all)
    executor.forward()[0].wait_to_read()
    return names


def refusals():
    net, x, cpu = mx.sym.var("a") * mx.sym.var("b"), mx.nd.ones(2), mx.cpu()
    executor = net.bind(cpu, [x, x])
    attempts = [
        lambda: net.bind(cpu, [x]),
        lambda: net.bind(cpu, {"a": x}),
        lambda: net.bind(cpu, 3),
        lambda: net.bind([cpu], [x, x]),
        lambda: net.bind(cpu, [x, np.ones(2)]),
        lambda: net.bind(cpu, [x, x], grad_req="both"),
        lambda: net.bind(cpu, [x, mx.nd.ones(3)]),
        lambda: net.bind(mx.cpu(1), [x, x]),
        lambda: net.simple_bind(cpu),
        lambda: executor.forward(c=x),
        lambda: executor.forward(a=mx.nd.ones(3)),
        lambda: executor.forward(a=[1, 2]),
        lambda: executor.backward([np.ones(2)]),
        lambda: executor.copy_params_from({"c": x}),
        lambda: (mx.sym.var("a") + mx.sym.var("a")).bind(cpu, [x, x]).arg_dict,
    ]
    return [raised(attempt) for attempt in attempts]
