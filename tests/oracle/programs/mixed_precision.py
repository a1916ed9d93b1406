"""What of ``mx.contrib.amp`` MXNet can run on a CPU without switching it on for the whole process."""

import inspect

import numpy as np

import mxnet as mx
from mxnet.contrib import amp
from tests.oracle import program


def signatures():
    names = "init init_trainer scale_loss unscale convert_symbol convert_model convert_hybrid_block list_lp16_ops"
    parameters = {name: inspect.signature(getattr(amp, name)).parameters.values() for name in names.split()}
    return {name: [f"{each.name}={each.default}" for each in found] for name, found in parameters.items()}


def loss_scale_over_time():
    param = mx.gluon.Parameter("weight", shape=(2,))
    param.initialize(mx.init.One())
    scaler, history = amp.loss_scaler.LossScaler(), []
    scaler._scale_seq_len = 3
    for gradient in [1, np.inf, 1, np.nan, -np.inf, np.inf, *[1] * 40]:
        param.grad()[1] = gradient
        history.append([bool(scaler.has_overflow([param])), float(scaler.loss_scale)])
    return history


@program(cases=[False, True])
def types_of_a_converted_model(cast):
    graph = mx.sym.Convolution(mx.sym.var("data"), kernel=(1, 1), num_filter=2, name="conv")
    graph = mx.sym.Activation(mx.sym.BatchNorm(graph, name="norm"), "relu", name="relu")
    graph = mx.sym.softmax(mx.sym.FullyConnected(graph, num_hidden=2, name="dense"), name="softmax")
    arguments, _, states = graph.infer_shape(data=(1, 2, 2, 2))
    weights = {name: mx.nd.ones(shape) for name, shape in zip(graph.list_arguments()[1:], arguments[1:], strict=True)}
    states = {name: mx.nd.ones(shape) for name, shape in zip(graph.list_auxiliary_states(), states, strict=True)}
    mixed, weights, states = amp.convert_model(graph, weights, states, cast_optional_params=cast)
    internals = mixed.get_internals()
    types = dict(zip(internals.list_outputs(), internals.infer_type(data="float32")[1], strict=True))
    layers = {name: np.dtype(types[f"{name}_output"]).name for name in ("conv", "norm", "relu", "dense", "softmax")}
    return layers, weights, states, mixed.list_arguments(), mixed.list_outputs()
