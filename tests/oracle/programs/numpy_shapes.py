"""The switch for NumPy's shapes."""

import threading

import mxnet as mx
from tests.oracle import raised


def switching():
    seen = [mx.is_np_shape(), mx.is_np_array()]
    with mx.np_shape():
        seen.append(mx.is_np_shape())
        with mx.np_shape(False), mx.np_array(False):
            seen.append(mx.is_np_shape())
        other = threading.Thread(target=lambda: seen.append(mx.is_np_shape()))
        other.start()
        other.join()
        seen.append(mx.is_np_shape())
    seen += [mx.set_np_shape(True), mx.set_np_shape(False)]
    return seen, raised(lambda: mx.util.set_np(shape=False)), raised(lambda: mx.use_np_shape(3))


def decorating():
    @mx.use_np_shape
    class Probe:
        def __init__(self):
            self.at_start = mx.is_np_shape()

        def method(self):
            return mx.is_np_shape()

        @property
        def attribute(self):
            return mx.is_np_shape()

    probe = Probe()
    return probe.at_start, probe.method(), probe.attribute, mx.use_np_shape(mx.is_np_shape)(), mx.is_np_shape()


@mx.use_np_shape
def arrays():
    joined = mx.nd.concat(mx.nd.ones((2, 0)), mx.nd.ones((2, 3)))
    return mx.nd.ones(()) + 1, mx.nd.zeros((0, 3)), mx.nd.arange(3)[1], mx.nd.ones((2, 3)).sum(), joined


@mx.use_np_shape
def inference():
    declared = [(mx.sym.var("a", shape=shape) + 1).infer_shape_partial() for shape in (None, (0, 3), (-1, 3))]
    return declared, (mx.sym.var("a") + 1).infer_shape(a=())


@mx.use_np_shape
def deferred_parameters():
    layer = mx.gluon.nn.Dense(2)
    layer.initialize(mx.init.One())
    layer.hybridize()
    return layer(mx.nd.ones((1, 3)))
