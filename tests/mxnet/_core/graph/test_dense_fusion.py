"""The pass that makes one node of a dense layer and its BatchNorm, against the plain reference in float64."""

import math

import numpy as np
import pytest

import mxnet as mx
import regluon
from mxnet._core.graph.compiler import CompiledGraph
from mxnet._core.kernels import dense, native

F = mx.sym
pytestmark = pytest.mark.skipif(not native.available, reason="it fuses native kernels")


@pytest.fixture(autouse=True)
def native_on_any_processor(monkeypatch):
    monkeypatch.setattr(dense, "most_native_weights", math.inf)


def layer(x, name="a", units=7, dense=(), **attrs):
    sums = F.FullyConnected(x, num_hidden=units, name=f"{name}_dense", **dict(dense))
    return F.BatchNorm(sums, name=name, **{"fix_gamma": False, "momentum": 0.7} | attrs)


def shared_weight(x):
    weight = {"weight": F.var("weight")}
    return layer(F.tanh(layer(x, "a", 5, weight)), "b", 5, weight)


def sums_read_twice(x):
    sums = F.FullyConnected(x, num_hidden=3, name="dense")
    return F.BatchNorm(sums, fix_gamma=False, name="norm") * sums


# Each graph of x, with the number of fusions in it.
GRAPHS = {
    "alone": (layer, 1),
    "relu": (lambda x: F.relu(layer(x, eps=0.3)), 1),
    "clip": (lambda x: F.clip(layer(x, axis=-1), -0.3, 0.6), 1),
    "stack": (lambda x: layer(F.relu(layer(x, units=33)), "b", 1), 2),
    "strided input": (lambda x: layer(F.slice_axis(x, axis=1, begin=1, end=4)), 1),
    "shared weight": (shared_weight, 2),
    "gradient of zeros": (lambda x: F.sign(layer(x)) + layer(x, "b"), 1),
    "sums read twice": (sums_read_twice, 0),
    "sum after it": (lambda x: layer(x, units=5) + x, 0),
    "no bias": (lambda x: layer(x, dense={"no_bias": True}), 0),
    "fixed gamma": (lambda x: layer(x, fix_gamma=True), 0),
    "global statistics": (lambda x: layer(x, use_global_stats=True), 0),
    "across the batch": (lambda x: layer(x, units=18, axis=0), 0),
    "three axes": (lambda x: layer(F.reshape(x, (18, 5, 1))), 0),
}


def run(build, dtype, requests=(), twice=False, **settings):
    """The number of fusions, and the output, inputs and gradients after a forward and a backward pass."""
    symbol, random = build(F.var("x", shape=(18, 5))), np.random.default_rng(0)
    argument_shapes, _, state_shapes = symbol.infer_shape()
    names = symbol.list_arguments() + symbol.list_auxiliary_states()
    shapes = dict(zip(names, argument_shapes + state_shapes, strict=True))

    def draw(shape, low=-1):
        return mx.nd.array(random.uniform(low, 1, shape), dtype=dtype)

    inputs = {name: draw(shapes[name], 0.5 if name.endswith("var") else -1) for name in symbol.list_inputs()}
    requests = dict.fromkeys(symbol.list_arguments(), "write") | dict(requests)
    variables = {name: inputs[name] for name, request in requests.items() if request != "null"}
    for name, variable in variables.items():
        variable.attach_grad(requests[name])
        variable.grad[:] = 3
    graph = CompiledGraph(symbol._outputs)
    with regluon.settings(**settings), mx.autograd.record():
        (y,) = graph(mx.nd.NDArray, list(inputs.values()))
        head = mx.autograd.grad(y, inputs["x"], draw(y.shape), create_graph=True)[0] ** 2 if twice else y
    head.backward(draw(head.shape))
    arrays = [y, *inputs.values(), *(variable.grad for variable in variables.values())]
    return graph.last_program.fired.get("fuse_dense", 0), [array.asnumpy() for array in arrays]


def check(build, fusions, **how):
    (count, found), (_, expected) = run(build, "float32", **how), run(build, "float64", **how, kernels="reference")
    assert count == fusions
    largest = max(np.abs(each).max() for each in expected)
    for got, wanted in zip(found, expected, strict=True):
        np.testing.assert_allclose(got, wanted, atol=1e-5 * largest)


@pytest.mark.parametrize(("build", "fusions"), GRAPHS.values(), ids=GRAPHS)
def test_results_are_the_references(build, fusions):
    check(build, fusions)


@pytest.mark.parametrize("request_", ["add", "null"])
@pytest.mark.parametrize("name", ["x", "a_dense_weight", "a_dense_bias", "a_gamma", "a_beta"])
def test_each_gradient_request_is_honoured(name, request_):
    check(GRAPHS["relu"][0], 1, requests={name: request_})


def test_second_derivatives():
    check(GRAPHS["stack"][0], 2, twice=True)


@pytest.mark.parametrize("convention", ["mxnet-cpu", "mxnet-cudnn"])
def test_old_conventions_keep_their_statistics(convention):
    check(layer, 0, batchnorm=convention)


def test_it_gives_the_bits_of_the_two_layers():
    """So `compare`, which watches them one by one, sees what training computes."""
    build = GRAPHS["stack"][0]
    (count, fused), (none, plain) = run(build, "float32"), run(build, "float32", disable_passes=["fuse_dense"])
    assert (count, none) == (2, 0)
    for got, wanted in zip(fused, plain, strict=True):
        np.testing.assert_array_equal(got, wanted)
