"""Symbols: names, attributes, inference in both directions, composition and JSON."""

import copy
import json
import pickle
import warnings

import numpy as np

import mxnet as mx
from mxnet import sym
from tests.oracle import raised


def _net():
    data = sym.var("data")
    hidden = sym.Convolution(data, num_filter=4, kernel=(3, 3), name="conv")
    hidden = sym.Activation(sym.BatchNorm(hidden, name="bn"), "relu")
    return sym.FullyConnected(hidden * 2, num_hidden=5, no_bias=True, lr_mult=3)


def _types(groups):
    return [[str(each and np.dtype(each)) for each in group] for group in groups]


def automatic_names():
    a, b = sym.var("a"), sym.var("b")
    made = [a + b, a - b, a * b, a / b, a % b, a**b, a + 1, 1 - a, 1 / a, a**2, 2**a, -a, a == b, a > 1, abs(a)]
    made += [sym.maximum(a, b), sym.maximum(1, a), sym.concat(a, b), sym.Concat(a, b), a.reshape((1,)), a.sum()]
    made += [a.astype("int32"), sym.linalg.gemm2(a, b), sym.zeros(1), sym.add_n(a, b), a.flatten(), a.expand_dims(0)]
    with mx.name.Prefix("in_"):
        made += [sym.exp(a), sym.exp(a, name="own")]
    return [each.name for each in made]


def lists():
    net = _net()
    internals = net.get_internals()
    return {
        "arguments": net.list_arguments(),
        "states": net.list_auxiliary_states(),
        "inputs": net.list_inputs(),
        "internals": internals.list_outputs(),
        "children": internals["bn_output"].get_children().list_outputs(),
        "printed": [repr(net), repr(internals[:3]), repr(internals[1])],
        "several": sym.split(net, 2, name="parts").list_outputs(),
        "errors": [raised(lambda: net["nothing"]), raised(lambda: net[1]), raised(lambda: bool(net))],
        "text": net.debug_str(),
    }


def attributes():
    with mx.AttrScope(ctx_group="one", __mood__="calm"):
        weight = sym.var("weight", shape=(2, 3), dtype="float16", wd_mult=0.5, attr={"note": "mine"})
        with mx.AttrScope(__mood__="glad"):
            net = sym.FullyConnected(sym.var("data"), weight, num_hidden=2, attr={"__own__": "1"})
    net._set_attr(force_mirroring="True")
    return net.attr_dict(), net.list_attr(), weight.attr("wd_mult"), raised(lambda: sym.var("x", plain="1"))


def stored_form():
    document = json.loads(_net().tojson())
    del document["node_row_ptr"]  # counts MXNet's hidden outputs, and no reader uses it
    return document


def round_trips():
    net = _net()
    copies = [sym.load_json(net.tojson()), pickle.loads(pickle.dumps(net)), copy.deepcopy(net)]
    return [each.tojson() == net.tojson() for each in copies]


def shapes_flow_both_ways():
    a, b, w = sym.var("a"), sym.var("b"), sym.var("w")
    state = sym.FullyConnected(sym.zeros((0, 4)), num_hidden=3, name="state")
    return {
        "weights": _net().infer_shape(data=(2, 3, 8, 8)),
        "sum": (a + b).infer_shape(a=(2, 3)),
        "through a function": (a * sym.exp(w)).infer_shape(a=(2, 3)),
        "begin state": (state + a).get_internals().infer_shape(a=(7, 3))[1],
        "declared": (sym.var("c", shape=(0, 3)) + sym.var("d", shape=(2, 0))).infer_shape(),
    }


def partial_shapes():
    a, b = sym.var("a"), sym.var("b")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        incomplete = [each is None for each in (a + b).infer_shape()]
    return {
        "batch": _net().get_internals()["conv_output"].infer_shape_partial(data=(0, 3, 8, 8)),
        "nothing": (a + b).infer_shape_partial(),
        "incomplete": incomplete,
        "no broadcasting": raised(lambda: (a + b).infer_shape(a=(2, 3), b=(1, 3))),
        "unknown name": raised(lambda: a.infer_shape(c=(1,))),
    }


def shapes_that_wait_for_another():
    x, y = mx.sym.var("x"), mx.sym.var("y")
    chosen, product = mx.sym.where(mx.sym.var("c"), x, y), mx.sym.batch_dot(x, y)
    return [
        *(chosen.infer_shape_partial(c=c, x=(2, 2), y=(2, 2)) for c in ((0,), (2,))),
        *(product.infer_shape_partial(x=(0, 3, 4), y=y) for y in ((0, 0, 5), (0, 4, 5))),
        mx.sym._internal._identity_with_attr_like_rhs(x, y).infer_shape(y=(2, 3)),
    ]


def an_operator_alone():
    parts = mx.sym.split(mx.sym.var("x"), num_outputs=2)._gen_atomic_symbol()(mx.sym.var("y"), name="again")
    return parts.list_outputs(), parts.infer_shape(y=(1, 4)), raised(lambda: parts.gradient(["y"]))


def types():
    a, b = sym.var("a"), sym.var("b")
    return {
        "half": _types(_net().infer_type(data="float16")),
        "backwards": _types((a.exp() + b).infer_type(b="float64")),
        "partial": _types((a.astype("int32") + b).infer_type_partial()),
        "mixed": raised(lambda: (a + b).infer_type(a="float32", b="float64")),
    }


def composition():
    first = sym.FullyConnected(sym.var("data"), num_hidden=3, name="first")
    second = sym.FullyConnected(num_hidden=2, name="second")
    joined = second(second_data=first, name="joined")
    return joined.list_arguments(), joined.list_outputs(), second.list_arguments(), raised(lambda: second(x=first))


def bad_calls():
    a = sym.var("a")
    calls = [
        lambda: sym.relu(mx.nd.ones(2)),
        lambda: sym.relu(sym.Group([a, a])),
        lambda: sym.relu(other=a),
        lambda: sym.Activation(a, act_type="none"),
        lambda: sym.clip(a, a_min=0),
        lambda: sym.sum(a, axes=1),
        lambda: a + "1",
    ]
    return [raised(call) for call in calls]
