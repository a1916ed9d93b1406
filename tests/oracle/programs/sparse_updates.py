"""Ten steps of each optimizer from row-sparse gradients, and the update operators on each mix of storage types."""

import itertools
import warnings

import numpy as np

import mxnet as mx
from tests.oracle import program

SHAPE = (6, 2)
# Row 5 is never touched, row 1 often, and one gradient stores nothing.
ROWS = [[1, 3], [0, 1], [], [1], [2, 3, 4], [1, 3], [0], [0, 1, 2, 3, 4], [4], [1, 2]]
COMMON = {"learning_rate": 0.1, "wd": 0.2, "rescale_grad": 0.5, "clip_gradient": 0.4}
STANDARD, MOMENTUM = {"lazy_update": False}, {"momentum": 0.9}
VARIANTS = {
    "sgd": [{}, STANDARD, MOMENTUM, {**MOMENTUM, **STANDARD}, {**MOMENTUM, "clip_gradient": None}],
    "adam": [{}, STANDARD, {"clip_gradient": None}],
    "adagrad": [{"wd": 0}, {"wd": 0, "eps": 0.1, "clip_gradient": None}],
    "ftrl": [{"lamda1": 0.1}],
    "groupadagrad": [{"wd": 0}],
    "lars": [{"eta": 0.5}, {"eta": 0.5, **MOMENTUM}, {"eta": 0.5, **MOMENTUM, **STANDARD}],
    "lbsgd": [MOMENTUM, {"batch_scale": 2}],
    "nag": [MOMENTUM],
    "rmsprop": [{}],
    **{name: [{}] for name in ["adadelta", "adamax", "dcasgd", "ftml", "lamb", "nadam", "signum"]},
}


def _gradient(rows, dtype="float32"):
    dense = np.zeros(SHAPE)
    dense[rows] = np.random.randn(len(rows), SHAPE[1])
    return mx.nd.array(dense, dtype=dtype).tostype("row_sparse")


def _described(value):
    if isinstance(value, (list, tuple)):
        return [_described(each) for each in value]
    return None if value is None else [value.stype, value.asnumpy()]


def _ten_steps(name, options, stype, dtype="float32"):
    updater = mx.optimizer.get_updater(mx.optimizer.create(name, **{**COMMON, **options}))
    weight = mx.nd.array(np.random.randn(*SHAPE), dtype=dtype).tostype(stype)
    path = []
    for rows in ROWS:
        updater(0, _gradient(rows, dtype), weight)
        path.append(weight.asnumpy())
    return {"path": np.stack(path), "stype": weight.stype, "state": _described(updater.states[0])}


@program(cases=list(VARIANTS), tol=2e-5)
def dense_weight(name):
    return [_ten_steps(name, options, "default") for options in VARIANTS[name]]


# MXNet's NAG decays its velocity from another weight when it has to update a dense copy.
@program(cases=[name for name in VARIANTS if name != "nag"], tol=2e-5)
def row_sparse_weight(name):
    return [_ten_steps(name, options, "row_sparse") for options in VARIANTS[name]]


@program(cases=["sgd", "adam"], tol=2e-3)
def multi_precision(name):
    options = {"multi_precision": True, **(MOMENTUM if name == "sgd" else {})}
    return [_ten_steps(name, options, stype, "float16") for stype in ("default", "row_sparse")]


def _one_step(function, weight_stype, state_stypes, state_shape=SHAPE, **attrs):
    weight = mx.nd.array(np.random.randn(*SHAPE)).tostype(weight_stype)
    states = [mx.nd.array(np.random.rand(*state_shape)).tostype(stype) for stype in state_stypes]
    function(weight, _gradient([1, 4]), *states, lr=0.1, rescale_grad=0.5, clip_gradient=0.4, out=weight, **attrs)
    return _described([weight, *states])


@program(cases=["sgd_update", "sgd_mom_update", "adam_update", "ftrl_update"], tol=2e-5)
def operator(name):
    count = {"sgd_update": 0, "sgd_mom_update": 1}.get(name, 2)
    variants = [{}] if name == "ftrl_update" else [{}, STANDARD]
    stypes = ("default", "row_sparse")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Storage type fallback")
        return [
            _one_step(getattr(mx.nd, name), weight, [state] * count, wd=0.2, **attrs)
            for weight, state, attrs in itertools.product(stypes, stypes, variants)
        ]


@program(cases=["default", "row_sparse"], tol=2e-5)
def adagrad_operators(stype):
    return [
        _one_step(mx.nd.sparse.adagrad_update, stype, [stype], epsilon=0.1),
        _one_step(mx.nd.contrib.group_adagrad_update, stype, [stype], (SHAPE[0], 1)),
    ]
