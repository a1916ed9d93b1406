"""Every optimizer follows MXNet's trajectory for ten steps, and keeps the same states."""

import numpy as np

import mxnet as mx
from tests.oracle import program, raised

COMMON = {"learning_rate": 0.1, "wd": 0.05, "rescale_grad": 0.5, "clip_gradient": 0.4}
VARIANTS = {
    "sgd": [{"momentum": 0.9}, {"momentum": 0}],
    "ccsgd": [{"momentum": 0.9}],
    "nag": [{"momentum": 0.9}, {"momentum": 0}],
    "signum": [{"wd_lh": 0.1}, {"momentum": 0}],
    "dcasgd": [{"lamda": 0.5}],
    "test": [{}],
    "adam": [{"beta1": 0.8, "beta2": 0.9, "epsilon": 0.01}],
    "adamax": [{"beta1": 0.8, "beta2": 0.9}],
    "nadam": [{"beta1": 0.8, "beta2": 0.9, "schedule_decay": 0.5}],
    "adagrad": [{"eps": 0.1}],
    "adadelta": [{"rho": 0.8, "epsilon": 0.01}],
    "rmsprop": [{"clip_weights": 0.8}, {"centered": True, "gamma2": 0.5}],
    "ftrl": [{"lamda1": 0.2, "beta": 2}],
    "ftml": [{"beta1": 0.7, "beta2": 0.9}],
    "lars": [{"momentum": 0.9, "eta": 0.5, "eps": 0.1}, {"momentum": 0.9, "momentum_correction": False}],
    "lbsgd": [{"momentum": 0.9, "warmup_strategy": "lars"}]
    + [
        {"batch_scale": 2, "warmup_epochs": 2, "updates_per_epoch": 4, "warmup_strategy": strategy}
        for strategy in ("linear", "power2", "sqrt", "none")
    ],
    "lamb": [{"lower_bound": 1.0, "upper_bound": 1.5}, {"bias_correction": False}],
    "groupadagrad": [{"wd": 0}],
}
NAMES = {0: "a_weight", 1: "a_bias"}


def _ten_steps(optimizer, dtype="float32"):
    random = np.random.RandomState(0)
    updater = mx.optimizer.get_updater(optimizer)
    weights = [mx.nd.array(random.randn(2, columns), dtype=dtype) for columns in (2, 1)]
    path = []
    for _ in range(10):
        grads = [mx.nd.array(random.randn(*weight.shape), dtype=dtype) for weight in weights]
        updater([0, 1], grads, weights)
        path.append(np.concatenate([weight.asnumpy().ravel() for weight in weights]))
    return {"path": np.stack(path), "states": [updater.states[0], updater.states[1]], "count": optimizer.num_update}


@program(cases=list(VARIANTS), tol=2e-5)
def defaults(name):
    return _ten_steps(mx.optimizer.create(name))


@program(cases=list(VARIANTS), tol=2e-5)
def all_options(name):
    results = []
    for options in VARIANTS[name]:
        schedule = mx.lr_scheduler.FactorScheduler(3, 0.5, base_lr=0.1)
        optimizer = mx.optimizer.create(name, param_idx2name=NAMES, lr_scheduler=schedule, **{**COMMON, **options})
        optimizer.set_lr_mult({"a_bias": 2})
        results.append(_ten_steps(optimizer))
    return results


@program(cases=["sgd", "nag", "signum", "adam", "rmsprop", "lars", "lamb"], tol=2e-3)
def multi_precision(name):
    return _ten_steps(mx.optimizer.create(name, multi_precision=True, **COMMON, **VARIANTS[name][0]), "float16")


@program(cases=["sgd", "adam"], tol=1e-7)
def float64(name):
    return _ten_steps(mx.optimizer.create(name, **COMMON, **VARIANTS[name][0]), "float64")


def multipliers():
    optimizer = mx.optimizer.SGD(learning_rate=2, wd=3, param_idx2name={0: "a_weight", 1: "a_bias", 2: "a_gamma"})
    before = optimizer._get_wds([0, 1, 2, 3])
    optimizer.set_lr_mult({0: 5, "a_weight": 7, "a_bias": 11})
    optimizer.set_wd_mult({"a_gamma": 0.5})
    return [[float(value) for value in row] for row in (before, optimizer._get_lrs([0, 1, 2]), [optimizer._get_wd(2)])]


def refusals():
    scheduled = mx.optimizer.SGD(lr_scheduler=mx.lr_scheduler.FactorScheduler(1))
    return [
        raised(mx.optimizer.create, "nothing"),
        raised(mx.optimizer.SGD, param_idx2name=3),
        raised(scheduled.set_learning_rate, 1),
        raised(mx.optimizer.contrib.GroupAdaGrad().create_state, 0, mx.nd.ones(2)),
    ]


def contrib_functions():
    def arrays(count):
        """Pairs of weights, gradients, means, variances and, as a fifth, the float32 copies of 16-bit weights."""
        made = [[mx.nd.array(np.random.rand(3)) for _ in range(2)] for _ in range(4)]
        if count == 4:
            return made
        return [*([each.astype("float16") for each in pair] for pair in made[:2]), *made[2:], made[0]]

    contrib, results = mx.nd.contrib, []
    for function, count in ((contrib.adamw_update, 4), (contrib.mp_adamw_update, 5)):
        inputs = [pair[0] for pair in arrays(count)]
        results.append(function(*inputs, 0.5, 0.1, 0.7, 0.8, 0.9, 0.01, 0.2, 0.3, out=inputs[0]))
    for function, count in ((contrib.multi_adamw_update, 4), (contrib.multi_mp_adamw_update, 5)):
        inputs = arrays(count)
        function(*inputs, mx.nd.array([0.5]), [0.1, 0.2], [0.3, 0], [1, 0.7], out=inputs[0], beta1=0.5)
        results.append(inputs[0])
    for function, count in ((contrib.multi_lamb_update, 4), (contrib.multi_mp_lamb_update, 5)):
        inputs = arrays(count)
        function(*inputs, [1, 2], [0.1, 0.2], [0.3, 0], out=inputs[0])
        results.append(inputs[0])
    return results


def schedules():
    module = mx.lr_scheduler
    made = [
        module.FactorScheduler(2, 0.5, 0.2, 1, 2, 0.1),
        module.FactorScheduler(3, 0.5, base_lr=1, warmup_steps=4, warmup_begin_lr=0.1, warmup_mode="constant"),
        module.MultiFactorScheduler([2, 3, 7], 0.5, 1, 2, 0.1),
        module.PolyScheduler(7, 1, 3, 0.1, 2, 0.1),
        module.CosineScheduler(7, 1, 0.1, 2, 0.1),
    ]
    rates = [[schedule(update) for update in (0, 1, 2, 3, 4, 6, 7, 8, 30)] for schedule in made]
    refused = [
        raised(module.FactorScheduler, 0),
        raised(module.FactorScheduler, 1, 2),
        raised(module.MultiFactorScheduler, (1, 2)),
        raised(module.MultiFactorScheduler, [2, 2]),
        raised(module.PolyScheduler, 2.0),
        raised(module.CosineScheduler, 0),
        raised(module.LRScheduler, warmup_begin_lr=1),
        raised(module.LRScheduler, warmup_mode="cubic"),
    ]
    return np.array(rates), [sorted(vars(schedule)) for schedule in made], refused
