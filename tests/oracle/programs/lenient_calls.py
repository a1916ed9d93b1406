"""Calls that are loosely spelled, and that MXNet accepts with one clear meaning."""

import json

import numpy as np

import mxnet as mx
from mxnet import autograd, nd, sym
from tests.oracle import program


def _random(*shape):
    return nd.array(np.random.uniform(0.5, 1.5, shape))


def keywords_that_are_no_shapes():
    executor = (sym.var("a") * sym.var("b")).simple_bind(mx.cpu(), a=(2,), b=7, force_rebind=True, mode="fast")
    smaller = executor.reshape(a=(1,), b=(1,), force_rebind=True)
    return executor.forward(a=_random(2), b=_random(2)), smaller.outputs[0].shape


def unknown_back_end():
    return (sym.var("a") * 2).optimize_for("absent").eval(a=_random(2))


def an_array_as_a_dtype():
    like, a = nd.ones(1, dtype="int32"), sym.var("a")
    arrays = [_random(2).astype(like), nd.cast(_random(2), dtype=like), nd.array([3], dtype=like)]
    arrays += [nd.zeros(2, dtype=like), nd.full(2, 3, dtype=like), nd.arange(2, dtype=like)]
    stored = [sym.cast(a, dtype=each).attr("dtype") for each in (like, np.int8(1), "f4", "double", float, "B")]
    return arrays, stored, sym.var("b", dtype=like).attr("__dtype__"), np.dtype((a * 2).infer_type(a=like)[1][0]).name


def constant_arrays_are_described():
    described = [mx.init.Constant(value).dumps() for value in (_random(2, 2), np.eye(2), 3)]
    weight = sym.var("w", shape=(2, 2), init=mx.init.Constant(_random(2, 2)))
    module = mx.mod.Module(sym.var("data") + weight, label_names=None)
    module.bind([("data", (2, 2))])
    module.init_params()
    return described, module.get_params()[0]["w"]


def long_window_attributes():
    image, weight, offset = _random(1, 1, 4, 4), _random(1, 1, 2, 2), nd.zeros((1, 8, 3, 3))
    long = {"kernel": (2, 2), "stride": (2, 2, 5), "pad": (1, 1, 0)}
    filters = {"num_filter": 1, "no_bias": True}
    return [
        nd.Pooling(image, kernel=(2, 2), pad=(0, 0, 0)),
        nd.Pooling(image[0], kernel=(2,), stride=(2, 2), pad=(0, 0), pool_type="avg"),
        nd.Pooling_v1(image, **long),
        sym.Pooling(sym.var("a"), **long).eval(a=image),
        nd.Convolution_v1(image, weight, dilate=(1, 1, 1), **long, **filters),
        nd.contrib.DeformableConvolution(image, offset, weight, **long, **filters),
        nd.contrib.ModulatedDeformableConvolution(image, offset, _random(1, 4, 3, 3), weight, **long, **filters),
        nd.Deconvolution(image[0, :, :1], weight[0, :, :1], kernel=(2,), target_shape=(5, 5), **filters),
    ]


def other_long_attributes():
    image, affine = _random(1, 1, 4, 4), nd.array([[0.5, 0, 0, 0, 0.5, 0]])
    return [
        nd.Crop(image, h_w=(2, 3, 9), offset=(1, 0, 9)),
        nd.GridGenerator(affine, transform_type="affine", target_shape=(2, 3, 9)),
        nd.SpatialTransformer(image, affine, transform_type="affine", sampler_type="bilinear", target_shape=(2, 3, 9)),
        nd.image.adjust_lighting(_random(2, 2, 3), alpha=(0.1, 0, 0, 9)),
    ]


def a_probability_rounded_to_below_zero():
    return nd.random.multinomial(nd.array([0, 1, -1e-8]), shape=3)


class _SquareLoss(mx.operator.CustomOp):
    def forward(self, is_train, req, in_data, out_data, aux):
        self.assign(out_data[0], req[0], in_data[0] ** 2)

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        self.assign(in_grad[0], req[0], in_data[0] * 2)


@mx.operator.register("lenient_square_loss")
class _SquareLossProp(mx.operator.CustomOpProp):
    def __init__(self):
        super().__init__(need_top_grad=False)

    def create_operator(self, ctx, shapes, dtypes):
        return _SquareLoss()


_HEADS = {
    "custom": lambda F, x: F.Custom(x, op_type="lenient_square_loss"),
    "blocked": lambda F, x: F.BlockGrad(x) * 2,
    "argmax": lambda F, x: F.argmax(x, axis=1),
    "comparison": lambda F, x: x > 1,
    "rounded": lambda F, x: F.round(x),
    "MakeLoss": lambda F, x: F.MakeLoss(x * x),
    "make_loss": lambda F, x: F.make_loss(x * x),
    "softmax": lambda F, x: F.SoftmaxOutput(x, F.argmin(x, axis=1)),
    "regression": lambda F, x: F.LinearRegressionOutput(x, F.zeros_like(x)),
}


@program(cases=list(_HEADS))
def unused_head_gradient(kind):
    x, grads, a = _random(2, 3), [_random(2, 3), _random(5)], sym.var("a")
    executor = sym.Group([a * 2, _HEADS[kind](sym, a)]).bind(mx.cpu(), [x], [nd.zeros((2, 3))])
    executor.forward(is_train=True)
    executor.backward(grads)
    x.attach_grad()
    with autograd.record():
        heads = [x * 2, _HEADS[kind](nd, x)]
    autograd.backward(heads, grads)
    return executor.grad_arrays, x.grad


def flat_head_gradient():
    x = _random(2, 3)
    x.attach_grad()
    with autograd.record():
        y = x * 2
    y.backward(_random(6))
    return x.grad


def more_head_gradients_than_outputs():
    module = mx.mod.Module(sym.var("data") * 2, label_names=None)
    module.bind([("data", (2, 3))], inputs_need_grad=True)
    module.init_params()
    module.forward(mx.io.DataBatch([_random(2, 3)]))
    module.backward([_random(2, 3), _random(2, 3)])
    return module.get_input_grads()


@program(cases=[False, True])
def shapes_in_files(saved_as_numpy):
    with mx.np_shape(saved_as_numpy):
        text = sym.Group([sym.var("a", shape=(0, 3)), sym.var("b", shape=())]).tojson()
    with mx.np_shape():
        loaded = sym.load_json(text)
        return json.loads(text)["attrs"], loaded.attr_dict(), loaded.infer_shape_partial()[0]


def an_old_unknown_size_is_inferred():
    text = (sym.var("a", shape=(0, 3)) + sym.var("b")).tojson()
    with mx.np_shape():
        return sym.load_json(text).infer_shape(b=(2, 3))


@program(cases=["dense", "reciprocal", "log", "sin"])
def second_order_twice(kind):
    x, w = _random(1, 2), _random(3, 2)
    x.attach_grad(), w.attach_grad()
    seen = []
    with autograd.record():
        y = nd.FullyConnected(x, w, num_hidden=3, no_bias=True) if kind == "dense" else getattr(nd, kind)(x)
        for first, second in [(x, w), (w, x)] if kind == "dense" else [(x, x)] * 2:
            gradient = autograd.grad(y, first, create_graph=True, retain_graph=True)[0]
            seen.append(autograd.grad(gradient, second)[0])
    y.backward()
    return seen, x.grad


@program(cases=["dense", "sigmoid"])
def later_operators_after_a_second_order_pass(kind):
    """The gradient of a sigmoid reads its output, which is a constant afterwards. A dense layer's does not."""
    x, w = _random(1, 2), _random(2, 2)
    x.attach_grad(), w.attach_grad()
    with autograd.record():
        y = nd.FullyConnected(x, w, num_hidden=2, no_bias=True) if kind == "dense" else x.sigmoid()
        autograd.grad(y, x, create_graph=True, retain_graph=True)[0].backward()
    x.grad[:] = -9
    with autograd.record():
        z = y * w
    z.backward()
    return x.grad, w.grad


def a_callback_follows_new_shapes():
    module = mx.mod.Module(sym.exp(sym.var("data"), name="exp"), label_names=None)
    module.bind([("data", (1, 2))], for_training=False)
    module.init_params()
    names = []
    module._exec_group.execs[0].set_monitor_callback(lambda name, _: names.append(name.decode()))
    for rows in 1, 3, 2, 1:
        module.forward(mx.io.DataBatch([_random(rows, 2)]))
        module.get_outputs()[0].wait_to_read()
    return names
