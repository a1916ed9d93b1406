"""The update operators."""

import numpy as np

from tests.mxnet._core.ops.inputs import normal, positive, uniform, values
from tests.mxnet._core.ops.table import Row

WIDE = ("float32", "float64")
SCALING = {"rescale_grad": 0.5, "clip_gradient": 0.3}
STEP = {"lr": 0.1, "wd": 0.2, **SCALING}
MANY = {"lrs": (0.1, 0.3), "wds": (0.2, 0.0)}
ADAMW = {"beta1": 0.8, "beta2": 0.9, "epsilon": 0.01, "clip_gradient": 0.3}
LAMB = {"beta1": 0.8, "beta2": 0.9, "epsilon": 0.01, **SCALING}
BOUNDS = {"lower_bound": 0.1, "upper_bound": 1.2}

ANY, SQUARE = normal(2, 3), positive(2, 3)
ANY32, SQUARE32 = normal(2, 3, dtype="float32"), positive(2, 3, dtype="float32")


def single(*numbers, dtype="float32"):
    return values(numbers, dtype=dtype)


def update(name, *inputs, dtypes=WIDE, **attrs):
    return Row(name, ANY, ANY, *inputs, dtypes=dtypes, grads=(), **attrs)


def mixed(name, *inputs, **attrs):
    return update(name, *inputs, dtypes="float16", **attrs)


def two_weights(name, states, *tail, **attrs):
    """Rows of the plain and of the mixed-precision form. ``states`` are the makers of one weight's states."""
    for mp, dtype, master in (("", "float32", []), ("mp_", "float16", [normal])):
        inputs = []
        for shape in ((2, 3), (4,)):
            inputs += [normal(*shape), normal(*shape), *(make(*shape, dtype="float32") for make in states + master)]
        yield Row(name.format(mp), *inputs, *tail, dtypes=dtype, out=(0, len(inputs) // 2), **attrs)


def by_formula(formula, reason):
    """The options for a row whose ``formula`` gives the new weight and the written inputs."""
    return {
        "expect": lambda *inputs: formula(*inputs)[0],
        "expect_inputs": lambda *inputs: formula(*inputs)[1],
        "reason": reason,
    }


def scaled(grad):
    return np.clip(0.5 * grad, -0.3, 0.3)


def group_adagrad(weight, grad, history):
    history = history + np.mean(scaled(grad) ** 2, axis=1, keepdims=True)
    return weight - 0.1 * scaled(grad) / np.sqrt(history + 1e-5), {2: history}


def adagrad(weight, grad, history):
    history = history + scaled(grad) ** 2
    return weight - 0.1 * scaled(grad) / np.sqrt(history + 1e-7), {2: history}


def adamw(weight, grad, mean, var, scale):
    mean, var = 0.8 * mean + 0.2 * scaled(grad), 0.9 * var + 0.1 * scaled(grad) ** 2
    return weight - 0.7 * (0.1 * mean / (np.sqrt(var) + 0.01) + 0.2 * weight), {2: mean, 3: var}


def mixed_lamb(weight, direction, weight_norm, direction_norm, weight32):
    weight = weight32 - 0.1 * weight_norm / direction_norm * direction
    return weight, {4: weight}


ROWS = [
    update("sgd_update", lr=0.1),
    update("sgd_update", **STEP, out=[0]),
    update("sgd_mom_update", ANY, momentum=0.9, **STEP),
    update("sgd_mom_update", ANY, momentum=0.9, lr=0.1, rescale_grad=0.5, out=[0]),
    mixed("mp_sgd_update", ANY32, **STEP),
    mixed("mp_sgd_mom_update", ANY32, ANY32, momentum=0.9, **STEP),
    update("nag_mom_update", ANY, momentum=0.9, **STEP, out=[0]),
    mixed("mp_nag_mom_update", ANY32, ANY32, momentum=0.9, **STEP),
    update("signsgd_update", **STEP),
    update("signum_update", ANY, momentum=0.9, wd_lh=0.1, **STEP),
    update("adam_update", ANY, SQUARE, lr=0.1),
    update("adam_update", ANY, SQUARE, beta1=0.8, beta2=0.9, epsilon=0.01, **STEP, out=[0]),
    update("rmsprop_update", SQUARE, clip_weights=0.7, **STEP),
    update("rmspropalex_update", SQUARE, uniform(2, 3, high=0.5), ANY, clip_weights=0.7, **STEP),
    update("ftrl_update", ANY, SQUARE, lamda1=0.5, beta=2, **STEP),
    update("ftml_update", SQUARE, SQUARE, ANY, t=3, lr=0.1, wd=0.2, rescale_grad=0.5, clip_grad=0.3),
    update(
        "_contrib_group_adagrad_update",
        positive(2, 1),
        lr=0.1,
        **SCALING,
        **by_formula(group_adagrad, "MXNet has it for sparse gradients only."),
    ),
    update(
        "_sparse_adagrad_update",
        SQUARE,
        lr=0.1,
        **SCALING,
        **by_formula(adagrad, "MXNet has it for sparse gradients only."),
    ),
    update("_sparse_adagrad_update", SQUARE, lr=0.1, wd=0.1, error=True, match="no weight decay"),
    update(
        "_adamw_update",
        ANY,
        SQUARE,
        single(0.5),
        lr=0.1,
        wd=0.2,
        eta=0.7,
        **ADAMW,
        **by_formula(adamw, "MXNet overwrites the gradient."),
    ),
    update("_adamw_update", ANY, SQUARE, single(float("nan")), lr=0.1, eta=1, dtypes="float32", out=[0]),
    mixed("_mp_adamw_update", ANY32, SQUARE32, ANY32, single(0.5), lr=0.1, wd=0.2, eta=0.7, **ADAMW),
    update("lamb_update_phase1", ANY, SQUARE, t=3, wd=0.2, **LAMB),
    update("lamb_update_phase1", ANY, SQUARE, t=3, wd=0.2, bias_correction=False),
    update("lamb_update_phase2", [2], [4], lr=0.1, **BOUNDS),
    update("lamb_update_phase2", [0], [4], lr=0.1),
    mixed("mp_lamb_update_phase1", ANY32, SQUARE32, ANY32, t=3, wd=0.2, **LAMB),
    Row(
        "mp_lamb_update_phase2",
        ANY,
        ANY32,
        single(2),
        single(4),
        ANY32,
        lr=0.1,
        dtypes="float16",
        grads=(),
        **by_formula(mixed_lamb, "MXNet leaves weight32 as it was, so the next step starts over."),
    ),
    *two_weights("multi_{}sgd_update", [], num_weights=2, **MANY, **SCALING),
    *two_weights("multi_{}sgd_mom_update", [normal], num_weights=2, momentum=0.9, **MANY, **SCALING),
    *two_weights("preloaded_multi_{}sgd_update", [], single(0.1, 0.3), single(0.2, 0), num_weights=2, **SCALING),
    *two_weights(
        "preloaded_multi_{}sgd_mom_update", [normal], single(0.1, 0.3), single(0.2, 0), num_weights=2, momentum=0.9
    ),
    *two_weights(
        "_multi_{}adamw_update", [normal, positive], single(0.5), num_weights=2, etas=(1, 0.7), **MANY, **ADAMW
    ),
    *two_weights(
        "_multi_{}lamb_update",
        [normal, positive],
        num_tensors=2,
        learning_rates=(0.1, 0.3),
        wds=(0.2, 0.0),
        step_count=(1, 3),
        **LAMB,
        **BOUNDS,
    ),
    Row("multi_lars", [1, 2, 3], [1, 0, 4], [0, 1, 9], [1, 1, 0.5], eta=0.1, eps=0.01, rescale_grad=2, grads=()),
    # Without outputs it has no place in a graph, so tests/mxnet/optimizer checks its effect.
    Row("reset_arrays", ANY, normal(4), num_arrays=2, grads=()),
    Row("reset_arrays", ANY, normal(4), num_arrays=3, error=True, match="expected 3 inputs"),
    Row("sgd_update", ANY, normal(3), lr=0.1, error=True, match="grad must have shape"),
    Row("sgd_update", ANY, normal(2, 3, dtype="float64"), lr=0.1, error=True, match="grad must be float32"),
    Row("sgd_update", ANY, ANY, error=True, match="lr"),
    Row("multi_sgd_update", ANY, ANY, **MANY, error=True, match="lrs must have 1"),
]
