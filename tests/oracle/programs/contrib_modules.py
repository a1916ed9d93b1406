"""``mx.contrib``: the older autograd, ``DataLoaderIter``, SVRG, and what operator rows cannot show."""

import numpy as np

import mxnet as mx
from mxnet.contrib import autograd as old_autograd
from mxnet.contrib.svrg_optimization.svrg_module import SVRGModule
from tests.oracle import program, raised


def older_autograd():
    x, y = mx.nd.array([1, 2]), mx.nd.array([3, 5])
    with old_autograd.train_section():
        modes = [mx.autograd.is_recording(), mx.autograd.is_training()]
        with old_autograd.test_section():
            modes += [mx.autograd.is_recording(), mx.autograd.is_training()]
    return [
        modes,
        old_autograd.grad_and_loss(lambda a, b: a * a * b)(x, y),
        old_autograd.grad(lambda a, factor, b: [a * b * factor, b * b], argnum=[2])(x, 3, y),
        raised(old_autograd.grad(lambda a: a), 1.0),
    ]


def loader_as_iterator():
    data = mx.gluon.data.ArrayDataset(np.arange(10.0).reshape(5, 2), np.arange(5))
    batches = mx.contrib.io.DataLoaderIter(mx.gluon.data.DataLoader(data, 3), label_name="target")
    seen = [[each.name, each.shape] for each in batches.provide_data + batches.provide_label]
    for _ in range(2):
        seen += [[each.pad, each.data[0].shape, each.data[0][: 3 - each.pad], each.label[0][:2]] for each in batches]
        batches.reset()
    return seen


@program(cases=[8, 10], tol=1e-5)
def svrg_with_one_snapshot(samples):
    data, targets = np.random.rand(samples, 3), np.random.rand(samples)
    net = mx.sym.LinearRegressionOutput(
        mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, name="line"), name="softmax"
    )
    module = SVRGModule(net, update_freq=3)
    options = {"optimizer_params": {"learning_rate": 0.2}, "initializer": mx.init.Constant(0.3)}
    module.fit(mx.io.NDArrayIter(data, targets, 4), eval_metric="mse", num_epoch=3, **options)
    return [module.get_params()[0], raised(SVRGModule, net), raised(SVRGModule, net, update_freq=0)]


@program(tol=1e-4)
def hawkes_gradients():
    parameters = [mx.nd.array(np.random.uniform(0.2, 0.9, shape)) for shape in ((2, 3), 3, 3)]
    state, lags = mx.nd.array(np.random.rand(2, 3)), mx.nd.array(np.random.rand(2, 5))
    marks = mx.nd.array(np.random.randint(0, 3, (2, 5)), dtype="int32")
    for each in parameters:
        each.attach_grad()
    with mx.autograd.record():
        likelihood, _ = mx.nd.contrib.hawkesll(
            *parameters, state, lags, marks, mx.nd.array([5, 3]), mx.nd.array([6, 7])
        )
    likelihood.backward()
    return [each.grad for each in parameters]


def operator_descriptions():
    return [list(mx.operator.get_operator_arguments(name)) for name in ("Activation", "FullyConnected")]


def other_paths():
    from mxnet.ndarray.ndarray import array
    from mxnet.symbol.symbol import ones
    from mxnet.symbol_doc import SymbolDoc

    return [
        array([-1, 2]),
        SymbolDoc.get_output_shape(ones((2, 3))),
        mx.nd._internal._set_value(3.0, out=mx.nd.zeros(2)),
        mx.nd._internal._copyto(array([1, 2]), out=mx.nd.zeros(2)),
    ]
