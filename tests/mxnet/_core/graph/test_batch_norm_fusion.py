"""The pass that fuses BatchNorm with a sum and a ReLU, against the same graph without it."""

import numpy as np
import pytest

import mxnet as mx
from mxnet._core import settings
from mxnet._core.graph.compiler import CompiledGraph

SHAPE = (4, 3, 5, 4)
F = mx.sym


def norm(data, name="norm", op="BatchNorm", **attrs):
    return getattr(F, op)(data, name=name, **{"fix_gamma": False, "momentum": 0.7} | attrs)


def shared_statistics(x, z):
    state = {name: F.var(f"shared_{name}") for name in ("moving_mean", "moving_var")}
    first, second = norm(x, "first", **state), norm(z, "second", **state)
    return [F.relu(second), F.relu(first)]


def read_twice(x, z):
    y = norm(x)
    return [F.relu(y), y * z]


def sum_read_twice(x, z):
    total = norm(x) + z
    return [F.relu(total), total]


def added_to_itself(x, z):
    y = norm(x)
    return F.relu(y + y)


# Each graph of x and z, with the number of fusions in it.
GRAPHS = {
    "activation": (lambda x, z: F.Activation(norm(x), act_type="relu"), 1),
    "fixed gamma": (lambda x, z: F.relu(norm(x, fix_gamma=True, eps=0.3)), 1),
    "last axis": (lambda x, z: F.relu(norm(x, axis=-1)), 1),
    "global statistics": (lambda x, z: F.relu(norm(x, use_global_stats=True) + z), 1),
    "version 1": (lambda x, z: F.relu(norm(x, op="BatchNorm_v1")), 1),
    "sum on the right": (lambda x, z: F.relu(F.broadcast_add(z, norm(x))), 1),
    "own input added": (lambda x, z: F.relu(norm(x) + x), 1),
    "two norms summed": (lambda x, z: F.relu(norm(x) + norm(z, "other")), 1),
    "residual block": (lambda x, z: F.relu(norm(F.relu(norm(x, "inner")) * z) + x), 2),
    "strided inputs": (lambda x, z: F.relu(norm(F.swapaxes(x, 0, 3)) + F.swapaxes(z, 0, 3)), 1),
    "true broadcast": (lambda x, z: F.relu(F.broadcast_add(norm(x), F.mean(z, axis=0))), 0),
    "other activation": (lambda x, z: F.Activation(norm(x), act_type="tanh"), 0),
    "relu of the mean": (lambda x, z: F.broadcast_mul(F.relu(norm(x, output_mean_var=True)[1]), F.sum(z)), 0),
    "read twice": (read_twice, 0),
    "sum read twice": (sum_read_twice, 1),
    "sum alone": (lambda x, z: z + norm(x), 1),
    "sum before a clip": (lambda x, z: F.clip(norm(x) + z, -0.25, 0.5), 1),
    "clip": (lambda x, z: F.clip(norm(x), -0.3, 0.6), 1),
    "clip with crossed bounds": (lambda x, z: F.clip(norm(x), 0.5, -0.5), 0),
    "added to itself": (added_to_itself, 0),
}


def run(build, training=True, variables=None, **changed):
    """The number of fusions, and the outputs, inputs and gradients after a forward and a backward pass."""
    built = build(F.var("x", shape=SHAPE), F.var("z", shape=SHAPE))
    symbol = F.Group(built) if isinstance(built, list) else built
    argument_shapes, _, state_shapes = symbol.infer_shape()
    shapes = dict(zip(symbol.list_arguments(), argument_shapes, strict=True))
    shapes |= zip(symbol.list_auxiliary_states(), state_shapes, strict=True)
    random = np.random.default_rng(0)

    def draw(shape, low=-1):
        return mx.nd.array(random.uniform(low, 1, shape), dtype="float64")

    inputs = {name: draw(shapes[name], 0.5 if name.endswith("var") else -1) for name in symbol.list_inputs()}
    variables = [inputs[name] for name in variables or symbol.list_arguments()]
    for variable in variables:
        variable.attach_grad()
    graph = CompiledGraph(symbol._outputs)
    with settings.Change(**changed), mx.autograd.record(train_mode=training):
        outputs = graph(mx.nd.NDArray, list(inputs.values()))
    mx.autograd.backward(outputs, [draw(output.shape) for output in outputs])
    arrays = [*outputs, *inputs.values(), *(variable.grad for variable in variables)]
    return graph.last_program.fired.get("fuse_batch_norm", 0), [array.asnumpy() for array in arrays]


def check(build, fusions, **how):
    (count, fused), (none, plain) = run(build, **how), run(build, **how, disable_passes=["fuse_batch_norm"])
    assert (count, none) == (fusions, 0)
    for got, wanted in zip(fused, plain, strict=True):
        np.testing.assert_allclose(got, wanted, atol=1e-12)


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("kernels", ["native", "torch"])
@pytest.mark.parametrize(("build", "fusions"), GRAPHS.values(), ids=GRAPHS)
def test_fusing_changes_no_result(build, fusions, kernels, training):
    check(build, fusions, training=training, kernels=kernels)


@pytest.mark.parametrize("convention", ["standard", "mxnet-cpu", "mxnet-cudnn"])
@pytest.mark.parametrize("variables", [["x"], ["z"], ["norm_beta"]], ids=str)
def test_each_convention_with_frozen_inputs(convention, variables):
    check(lambda x, z: F.relu(norm(x) + z), 1, batchnorm=convention, variables=variables)


def test_shared_statistics_keep_their_order_of_updates():
    check(shared_statistics, 0)
    check(shared_statistics, 2, training=False)


def test_a_program_with_a_fused_sum_is_not_reused_for_a_broadcast():
    symbol = F.relu(F.broadcast_add(norm(F.var("x"), eps=0), F.var("z")))
    graph, x = mx.nd.CachedOp(symbol), np.arange(-3, 3).reshape(2, 3)
    identity = [mx.nd.array([value] * 3) for value in (1, 0, 0, 1)]
    for z in (np.ones((2, 3)), np.ones((1, 3)), np.ones((4, 2, 3))):
        np.testing.assert_array_equal(graph(mx.nd.array(x), *identity, mx.nd.array(z)).asnumpy(), np.maximum(x + z, 0))
