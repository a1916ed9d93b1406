"""Initializers: their descriptions, their choice by name, and the values that are not random."""

import warnings

import numpy as np

import mxnet as mx
from tests.oracle import raised

init = mx.init


def _filled(initializer, name="a_weight", shape=(2,), **attrs):
    array = mx.nd.array(np.full(shape, 7))
    initializer(init.InitDesc(name, attrs), array)
    return array


def descriptions():
    plain = [init.create(name) for name in ("zeros", "ones", "Uniform", "normal", "orthogonal", "xavier", "msraprelu")]
    made = [
        init.create("lstmbias", forget_bias=2),
        init.create('["normal", {"sigma": 2}]'),
        init.create('{"initializer": "uniform", "scale": 2}'),
        init.create({"initializer": "bilinear"}),
        init.Constant(mx.nd.ones(2)),
        init.Constant(np.ones((1, 2))),
        init.FusedRNN(init.One(), 2, 1, "lstm"),
    ]
    return [each.dumps() for each in plain + made], init.Normal(1) == init.Normal(1), init.Normal(1) == init.Normal(2)


def choice_by_name():
    three = init.Constant(3)
    by_ending = [_filled(three, f"a_{ending}") for ending in ("weight", "bias", "gamma", "beta", "min", "max")]
    return by_ending, _filled(three, "a_bias", __init__=init.Constant(4).dumps()), _filled(three, "a", __init__="ones")


def bare_names():
    shapes = {"a_moving_mean": 2, "a_moving_var": 2, "stn_loc_weight": 2, "stn_loc_bias": 6, "upsampling": (1, 1, 4, 4)}
    arrays = {name: mx.nd.ones(shape) * 7 for name, shape in shapes.items()}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        for name, array in arrays.items():
            init.Constant(3)(name, array)
    return arrays


def fixed_values():
    return [
        _filled(init.Bilinear(), shape=(2, 1, 3, 4)),
        _filled(init.Bilinear(), shape=(1, 2, 5, 5)),
        _filled(init.LSTMBias(2), shape=(8,)),
        _filled(init.Constant([1, 2]), shape=(2, 2)),
        _filled(init.FusedRNN(init.Constant(2), 1, 1, "lstm", forget_bias=5), shape=(20,)),
    ]


def fused_layout():
    seen = []

    class Spy(init.Initializer):
        def _init_weight(self, name, array):
            seen.append(f"{name} {array.shape}")
            array[:] = len(seen)

    array = mx.nd.zeros(168)
    init.FusedRNN(None, 2, 2, "gru", bidirectional=True)._init_weight(init.InitDesc("a", global_init=Spy()), array)
    return sorted(seen), (array > 0).asnumpy()


def composites():
    mixed = init.Mixed(["b.*", ".*"], [init.One(), init.Constant(2)])
    load = init.Load({"arg:a_weight": mx.nd.array([4, 5]), "aux:mean": mx.nd.array([6, 8])}, init.One())
    return [_filled(each, name) for each in (mixed, load) for name in ("a_weight", "b_weight")], _filled(load, "mean")


def refusals():
    return [
        raised(init.create, "nothing"),
        raised(init.create, 3),
        raised(init.create, init.One(), 3),
        raised(init.register, int),
        raised(init.One(), 3, mx.nd.ones(1)),
        raised(_filled, init.One(), "a_moving_mean"),
        raised(_filled, init.Xavier()),
        raised(_filled, init.Xavier("cubic"), shape=(2, 2)),
        raised(_filled, init.Xavier(factor_type="most"), shape=(2, 2)),
        raised(_filled, init.Mixed(["b"], [init.One()])),
        raised(_filled, init.Load({})),
        raised(_filled, init.Load({"a_weight": mx.nd.ones(3)})),
    ]
