"""Small symbolic models and their data, for Regluon and the real wheel alike."""

import contextlib
import logging
import re

import numpy as np

import mxnet as mx


class Drawn(mx.init.Initializer):
    """Values from NumPy that depend on the name alone, so that the order of initialization does not count."""

    def _init_weight(self, name, array):
        array[:] = np.random.RandomState(sum(name.encode())).randn(*array.shape) / 2


def random(*shape):
    return mx.nd.array(np.random.randn(*shape))


def network(batch_norm=False):
    net = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=4, no_bias=batch_norm, name="first")
    if batch_norm:
        net = mx.sym.BatchNorm(net, fix_gamma=False, name="bn")
    net = mx.sym.FullyConnected(mx.sym.Activation(net, "tanh", name="act"), num_hidden=3, name="second")
    return mx.sym.SoftmaxOutput(net, name="softmax")


def examples(count):
    draws = np.random.RandomState(count)
    return draws.randn(count, 5).astype("float32"), draws.randint(3, size=count).astype("float32")


def batches(count=24, size=8, **options):
    return mx.io.NDArrayIter(*examples(count), batch_size=size, **options)


def batch(size):
    return next(batches(size, size))


def ready(symbol=None, size=8, bind=None, **options):
    """A module with parameters."""
    module, data = mx.mod.Module(network() if symbol is None else symbol, **options), batches(size, size)
    module.bind(data.provide_data, data.provide_label, **(bind or {}))
    module.init_params(Drawn())
    return module


def values(arrays):
    """NumPy copies of nested arrays."""
    if isinstance(arrays, dict):
        return {name: values(each) for name, each in arrays.items()}
    if isinstance(arrays, (list, tuple)):
        return [values(each) for each in arrays]
    return None if arrays is None else arrays.asnumpy()


@contextlib.contextmanager
def logged():
    """The root logger's lines, without times and speeds, and with three decimals."""
    lines, handler, root = [], logging.Handler(), logging.getLogger()

    def keep(record):
        line = re.sub(r"(cost=|Speed: )[\d.inf]+", r"\1", record.getMessage())
        lines.append(re.sub(r"\d+\.\d{4,}", lambda number: f"{float(number[0]):.3f}", line))

    handler.emit, level = keep, root.level
    root.addHandler(handler)
    root.setLevel(logging.INFO)
    try:
        yield lines
    finally:
        root.removeHandler(handler)
        root.setLevel(level)
