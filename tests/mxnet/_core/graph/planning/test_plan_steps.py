"""The native steps on their own: accuracy, special values and refusals."""

import numpy as np
import pytest
import torch

import mxnet as mx
from mxnet._core.kernels import native

INF, NAN = np.inf, np.nan
SPECIAL = np.array([0, -0.0, 1e-45, -1e-40, 1e-30, 1, -1, 88.7, 88.8, -87.4, -103.9, -110, 3e38, -3e38, INF, -INF, NAN])
AT, PIXEL, OPEN = (0, 0), (1, 1, 1, 1, 0, 1), (-INF, INF)


def applied(operation, values):
    plan, x = native.module.Plan(), torch.from_numpy(values)
    y = torch.empty_like(x)
    plan.chain(([(native.module.Operation[operation], [0], None)], [(AT, [0, 1])]), [1, len(x)], (1, 0), [0, 1])
    plan.run(native.module.Weights([]), [x, y])
    return y.numpy()


@pytest.mark.parametrize("instructions", native.instruction_sets())
@pytest.mark.parametrize(
    ("operation", "definition", "units"),
    [("EXPONENTIAL", np.exp, 2), ("SIGMOID", lambda x: 1 / (1 + np.exp(-x)), 3), ("TANH", np.tanh, 3)],
)
def test_elementary_functions(operation, definition, units, instructions):
    sizes = np.geomspace(1e-44, 120, 20_000)
    x = np.concatenate([SPECIAL, np.linspace(-105, 90, 50_001), sizes, -sizes]).astype("float32")
    with native.use_instruction_set(instructions), np.errstate(all="ignore"):
        found, exact = applied(operation, x), definition(x.astype("float64"))
        rounded = exact.astype("float32")
    is_finite = np.isfinite(rounded)
    np.testing.assert_array_equal(found[~is_finite], rounded[~is_finite])
    np.testing.assert_array_equal(np.signbit(found[is_finite]), np.signbit(rounded[is_finite]))
    # As in MXNet, a sigmoid is 0 once its exponential overflows.
    allowed = units * np.spacing(np.abs(rounded[is_finite])).astype("float64") + 3e-39 * (operation == "SIGMOID")
    assert (np.abs(found[is_finite] - exact[is_finite]) <= allowed).all()


def pooled(kind):
    return lambda F, x: F.Pooling(F.concat(x, x * 0 + 1, dim=3), kernel=(1, 2), pool_type=kind)


# Each with its definition in NumPy.
FORMULAS = {
    "relu": (lambda F, x: F.relu(x) + 0, lambda x: np.maximum(x, 0) + 0),
    "clip": (lambda F, x: F.clip(x, -1, 1), lambda x: np.clip(x, -1, 1)),
    "plus zero": (lambda F, x: 1 / (x + 0), lambda x: 1 / (x + 0)),
    "plus zero, negated": (lambda F, x: 1 / -(x + 0), lambda x: 1 / -(x + 0)),
    "zeros of both signs": (lambda F, x: 1 / (x * 0.0) - 1 / (x * -0.0), lambda x: 1 / (x * 0.0) - 1 / (x * -0.0)),
    "overflow in between": (lambda F, x: x * 4 * 0.25, lambda x: x * 4 * 0.25),
    "a number beyond float32": (lambda F, x: x * 1e39, lambda x: x * INF),
    "quotient": (lambda F, x: x / 3, lambda x: x / 3),
    "root": (lambda F, x: F.sqrt(x), np.sqrt),
    "maximum": (lambda F, x: F.maximum(F.ones_like(x), x), lambda x: np.maximum(1, x)),
    "minimum": (lambda F, x: F.minimum(x, 2), lambda x: np.minimum(x, 2)),
    "not equal": (lambda F, x: x != x, lambda x: x != x),
    "where": (lambda F, x: F.where(x, F.ones_like(x), F.zeros_like(x)), lambda x: x != 0),
    "max pooling": (pooled("max"), lambda x: np.maximum(x, x * 0 + 1)),
    "sum pooling": (pooled("sum"), lambda x: x + (x * 0 + 1)),
}


@pytest.mark.parametrize("name", FORMULAS)
def test_special_values(name):
    function, definition = FORMULAS[name]
    x, layer = SPECIAL.astype("float32").reshape(1, -1, 1, 1), mx.sym.FullyConnected(mx.sym.ones((1, 1)), num_hidden=1)
    graph = mx.nd.CachedOp(mx.sym.Group([function(mx.sym, mx.sym.var("x")), layer]))  # a plan needs a layer
    found, _ = graph(mx.nd.array(x), mx.nd.ones((1, 1)), mx.nd.ones(1))
    assert graph._graph.last_plan is not None
    with np.errstate(all="ignore"):
        np.testing.assert_array_equal(found.asnumpy(), definition(x))


def copies(count=1, source=0, operands=1, steps=(1, 1)):
    return [(native.module.Operation.COPY, [source], None)] * count, [(AT, steps)] * operands


def convolution(plan, **changes):
    sizes = {"counts": (1, 4, 4), "vertical": PIXEL, "horizontal": PIXEL, "groups": 1, "x_pitch": 4, "y_pitch": 4}
    absent = dict.fromkeys(("bias", "addend", "before", "after", "spread"))
    plan.convolution(**{**sizes, **absent, "x": AT, "weight": (-1, 0), "y": (1, 0), "bounds": OPEN, **changes})


def depthwise(plan, counts, axis):
    plan.depthwise(counts, axis, PIXEL, AT, AT, None, None, AT, OPEN, None, None, None, OPEN)


REFUSALS = {
    "two to six axes": lambda plan: plan.chain(copies(), [1] * 7, AT, [1] * 7),
    "one step for each axis": lambda plan: plan.chain(copies(), [2, 2], AT, [1]),
    "must not be negative": lambda plan: plan.chain(copies(steps=(1, -1)), [2, 2], AT, [2, 1]),
    "too many operands": lambda plan: plan.chain(copies(operands=9), [2, 2], AT, [2, 1]),
    "or instructions": lambda plan: plan.chain(copies(count=13), [2, 2], AT, [2, 1]),
    "an earlier result": lambda plan: plan.chain(copies(source=1), [2, 2], AT, [2, 1]),
    "pitch must be at least": lambda plan: convolution(plan, x_pitch=3),
    "whole vectors": lambda plan: convolution(plan, counts=(1, 4, 2), groups=2),
    "Only a pointwise": lambda plan: convolution(plan, vertical=(1, 1, 3, 1, 1, 1), before=copies(operands=0)),
    "inside the output": lambda plan: convolution(plan, spread=(1, 1, 1, 0, 1, 1)),
    "window's sizes": lambda plan: convolution(plan, vertical=(1, 1, 1, 0, 0, 1)),
    "must not be empty": lambda plan: convolution(plan, counts=(0, 4, 4)),
    "keeps its channels": lambda plan: depthwise(plan, (1, 4, 8), PIXEL),
    "inside the padded image": lambda plan: depthwise(plan, (1, 4, 4), (1, 2, 1, 1, 0, 1)),
    "dense layer": lambda plan: plan.dense(1, 0, 1, AT, AT, None, AT),
    "can be padded": lambda plan: plan.transposition((1, 1, 1, 1), False, 1, AT, AT),
    "their product": lambda plan: plan.softmax(2**40, 2**40, AT, AT),
    "slots of each kind": lambda plan: plan.softmax(1, 1, (2**30, 0), AT),
    "inside a row": lambda plan: plan.box_nms((1, 2, 6), (3, 1, 0), 1, 0.5, 0, -1, False, AT, AT),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_bad_step_is_refused(message):
    plan = native.module.Plan()
    with pytest.raises(ValueError, match=message):
        REFUSALS[message](plan)
    assert len(plan) == 0


@pytest.mark.parametrize(
    ("weights", "tensors", "message"),
    [
        ([torch.ones(4)], [], "more tensors or weights"),
        ([], [torch.ones(5)], "more tensors or weights"),
        ([torch.ones(3)], [torch.ones(5)], "at least 4 float32"),
        ([torch.ones(4)], [torch.ones(4)], "at least 5 float32"),
        ([torch.ones(4)], [torch.ones(5).double()], "float32"),
        ([torch.ones(4)], [torch.ones(10)[::2]], "contiguous"),
        ([torch.ones(4)], [None], "a tensor"),
    ],
)
def test_bad_tensors_are_refused(weights, tensors, message):
    plan = native.module.Plan()
    plan.softmax(1, 4, (-1, 0), (0, 1))
    with pytest.raises((TypeError, ValueError), match=message):
        plan.run(native.module.Weights(weights), tensors)
