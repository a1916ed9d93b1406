"""Derived operators at the edges of their values, with dynamic axes, and where they must be refused."""

import math
import statistics

import numpy as np
import pytest
import torch

import mxnet as mx
from mxnet._core.export.onnx.builder import Unsupported
from mxnet._core.export.onnx.derived import generalizing
from mxnet._core.graph.ir import Node, Value
from mxnet._core.registry.operators import OPERATORS, Operator
from mxnet._core.registry.rules import require, same_shape
from tests.mxnet._core.export.onnx.derived_models import Derived
from tests.mxnet._core.export.sources import of_symbol
from tests.mxnet._core.ops import running

X, Y = mx.sym.var("x"), mx.sym.var("y")
EDGES = np.float32([0, -0.0, 0.5, -0.5, 1, -1, 1.5, 2.5, -2.5, 3, -7, 1e-6, -1e-6, 1e20, np.inf, -np.inf, np.nan])


def normal(*shape):
    return np.random.default_rng(0).standard_normal(shape).astype("float32")


def source_of(graph, *inputs, axes=None):
    return of_symbol(graph, dict(zip("xy", inputs, strict=False)), dynamic_batch=False, dynamic_axes=axes)


def run(graph, *inputs):
    return Derived(source_of(graph, *inputs))(*inputs)[0]


def named(name, *inputs, **attrs):
    text = {key: str(value) for key, value in attrs.items()}
    return mx.sym.Symbol([Value(Node(OPERATORS[name], "node", text, [each._outputs[0] for each in inputs]))])


def derived_from(function, axes=None):
    """A new operator with this function, traced from an example of shape (4, 3)."""
    graph = mx.sym.Symbol([Value(Node(Operator("trial", function, same_shape), "node", {}, X._outputs))])
    return Derived(source_of(graph, normal(4, 3), axes=axes and {"x": axes}))


UNARY = {
    "round": lambda x: np.trunc(x + np.copysign(0.5, x)),
    "rint": lambda x: np.ceil(x - 0.5),
    "_npi_rint": np.rint,
    "fix": np.trunc,
    "sign": lambda x: np.nan_to_num(np.sign(x)),
    "relu": lambda x: np.maximum(x, 0),
    "log1p": np.log1p,
    "expm1": np.expm1,
    "cbrt": np.cbrt,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "logical_not": lambda x: x == 0,
    "_npi_isfinite": np.isfinite,
}
BINARY = {
    "broadcast_maximum": np.maximum,
    "broadcast_minimum": np.minimum,
    "broadcast_mod": lambda x, y: np.where(y == 0, 0, np.mod(x, y)),
    "broadcast_hypot": np.hypot,
    "broadcast_power": np.power,
    "broadcast_not_equal": np.not_equal,
    "broadcast_greater_equal": np.greater_equal,
    "broadcast_lesser_equal": np.less_equal,
    "broadcast_logical_and": np.logical_and,
    "_npi_arctan2": np.arctan2,
    "_npi_copysign": np.copysign,
}


@pytest.mark.parametrize("name", [*UNARY, *BINARY])
def test_halves_signs_infinities_and_nan(name):
    inputs = [EDGES] if name in UNARY else [EDGES[:, None], EDGES[None]]
    with np.errstate(all="ignore"):
        expected = {**UNARY, **BINARY}[name](*(each.astype(float) for each in inputs)).astype("float32")
    np.testing.assert_allclose(run(named(name, *[X, Y][: len(inputs)]), *inputs), expected, 2e-6)


def test_bounds_keep_nan_and_an_open_end():
    np.testing.assert_array_equal(run(X.clip(-1, 2), EDGES), np.clip(EDGES, -1, 2))
    np.testing.assert_array_equal(run(mx.sym.maximum(X, 1), EDGES), np.maximum(EDGES, 1))


def test_special_functions():
    x = np.array([-20.3, -2.5, -0.1, 1e-9, 0.7, 1, 2, 3.3, 170.5])
    np.testing.assert_allclose(run(mx.sym.gammaln(X), x), list(map(math.lgamma, x)), 1e-9, 1e-12)
    x = np.array([-1 + 1e-15, -0.9, -1e-12, 0, 0.009, 0.011, 0.1, 0.5, 0.99, 1 - 1e-7])
    expected = [np.sign(p) * -statistics.NormalDist().inv_cdf((1 - abs(p)) / 2) / math.sqrt(2) for p in x]
    np.testing.assert_allclose(run(mx.sym.erfinv(X), x), expected, 1e-8, 1e-15)
    np.testing.assert_array_equal(run(mx.sym.erfinv(X), np.float32([1, -1, 2])), [np.inf, -np.inf, np.nan])


@pytest.mark.parametrize("name", ["max", "min", "argmax", "argmin"])
def test_nan_wins_a_reduction(name):
    x = np.float32([[1, np.nan, 3, np.nan], [np.nan, 5, 0, 1], [2, 7, 7, 2], [np.inf, 0, 0, np.nan], [-np.inf] * 4])
    np.testing.assert_array_equal(run(named(name, X, axis=1), x), getattr(np, name)(x, 1))


def test_nan_is_sorted_last():
    np.testing.assert_array_equal(run(mx.sym.sort(X), EDGES), np.sort(EDGES))


@pytest.mark.parametrize("dtype", ["int8", "int32", "int64"])
def test_integer_division_truncates_and_the_remainder_follows_the_divisor(dtype):
    x, y = np.array([[7], [-7], [0], [-128]], dtype), np.array([[2, -2, 7, -3]], dtype)
    np.testing.assert_array_equal(run(mx.sym.broadcast_div(X, Y), x, y), np.trunc(x / y))
    np.testing.assert_array_equal(run(mx.sym.broadcast_mod(X, Y), x, y), x % y)


LARGE = np.array([[2**53 + 1, 2**31 + 5, -(2**60) - 1, 2**32 + 1, 3], [1, 3, 2**31, -(2**31) - 7, 2**32 - 1]])


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        (X.sum(axis=1), LARGE.sum(1)),
        (X.max(axis=1), LARGE.max(1)),
        (X.min(axis=0), LARGE.min(0)),
        (mx.sym.cumsum(X, axis=1), LARGE.cumsum(1)),
        (X.clip(0, 2**31 + 2), LARGE.clip(0, 2**31 + 2)),
        (mx.sym.maximum(X, 4), np.maximum(LARGE, 4)),
        (X % 10, LARGE % 10),
        (X**3, LARGE**3),
        (X.relu(), np.maximum(LARGE, 0)),
        (X.sign(), np.sign(LARGE)),
    ],
    ids=lambda each: each._outputs[0].node.op_name if isinstance(each, mx.sym.Symbol) else "",
)
def test_large_integers_stay_exact(graph, expected):
    np.testing.assert_array_equal(run(graph, LARGE), expected)


def test_half_precision_sums_in_float32():
    assert run(X.mean(), np.full(4096, 100, "float16")) == 100


def test_an_index_out_of_range_is_an_error_as_in_mxnet():
    x = normal(3, 4)
    model = Derived(source_of(mx.sym.gather_nd(X, Y), x, np.float32([[0], [0]])))
    assert model(x, np.float32([[-1], [-2]]))[0] == x[2, 2]
    with pytest.raises(Exception, match="out of data bounds"):
        model(x, np.float32([[0], [4]]))


SIZES = [(1, 1), (1, 29), (31, 1), (2, 2), (130, 17)]


@pytest.mark.parametrize("opset", [18, 20])
def test_attention_at_any_length_and_batch(opset):
    scores = mx.sym.contrib.interleaved_matmul_selfatt_qk(X, heads=2)
    graph = mx.sym.contrib.interleaved_matmul_selfatt_valatt(X, scores, heads=2)
    model = Derived(source_of(graph, normal(5, 1, 24), axes={"x": {0: "steps", 1: "batch"}}), opset)
    for steps, batch in SIZES:
        x = normal(steps, batch, 24)
        q, k, v = np.moveaxis(x.astype(float).reshape(steps, batch, 2, 3, 4), 3, 0)
        expected = np.einsum("sbhd,tbhd,tbhe->sbhe", q, k, v, optimize=True).reshape(steps, batch, 8) / 2
        np.testing.assert_allclose(model(x)[0], expected, 1e-4, 1e-3)


@pytest.mark.parametrize(
    ("graph", "expect"),
    [
        (mx.sym.contrib.div_sqrt_dim(X), lambda x: x / np.sqrt(x.shape[1])),
        (X.mean(axis=0), lambda x: x.mean(0)),
        (X.argmax(), lambda x: [x.argmax()]),
        (mx.sym.dot(X, X, transpose_b=True), lambda x: x @ x.T),
        (mx.sym.contrib.arange_like(X, start=2), lambda x: 2 + np.arange(x.size).reshape(x.shape)),
        (mx.sym.diag(X), np.diagonal),
        (X.shape_array(), lambda x: x.shape),
        (named("_npi_var", X, axis=0, ddof=-1), lambda x: x.var(0, ddof=-1)),
        (named("_npi_einsum", X, X, num_args=2, subscripts="ij,ik->jk"), lambda x: x.T @ x),
    ],
    ids=lambda each: each._outputs[0].node.op_name if isinstance(each, mx.sym.Symbol) else "",
)
def test_sizes_are_read_at_run_time(graph, expect):
    model = Derived(source_of(graph, normal(4, 4), axes={"x": {0: "rows", 1: "columns"}}))
    for shape in SIZES:
        x = normal(*shape)
        np.testing.assert_allclose(model(x)[0], expect(x.astype(float)), 1e-4, 1e-4)


def test_indices_are_clipped_to_a_dynamic_axis():
    indices = np.float32([-3, 0, 2.9, 50, 1000])
    model = Derived(source_of(X.take(Y), normal(4, 2), indices, axes={"x": {0: "rows"}}))
    for rows in 1, 2, 200:
        x = normal(rows, 2)
        np.testing.assert_array_equal(model(x, indices)[0], x.take(indices.astype(int), 0, mode="clip"))


def test_a_crop_that_takes_all_of_the_example():
    graph = mx.sym.image.crop(X, x=0, y=0, width=4, height=3)
    model = Derived(source_of(graph, normal(3, 4, 2), axes={"x": {0: "height", 1: "width"}}))
    np.testing.assert_array_equal(model(normal(9, 20, 2))[0], normal(9, 20, 2)[:3, :4])


def test_a_depth_is_no_size_to_trace_beyond():
    model = Derived(source_of(X.one_hot(3000), np.float32([0, 1]), axes={"x": {0: "batch"}}))
    np.testing.assert_array_equal(model(np.float32([2999]))[0], [np.arange(3000) == 2999])


def test_overlaps_of_more_boxes_than_one_pass_takes():
    boxes = np.float32([[0, 0, 2, 2], [1, 0, 3, 2]] * 300)
    model = Derived(source_of(mx.sym.contrib.box_iou(X, X), boxes, axes={"x": {0: "boxes"}}))
    np.testing.assert_allclose(model(boxes[:2])[0], [[1, 1 / 3], [1 / 3, 1]], 1e-6)


def test_a_formula_in_several_sizes():
    def function(x: torch.Tensor):
        rows, columns = x.shape
        return x * (3 * rows * columns - 1) + (rows - columns) + 2 / (columns + 1)

    model = derived_from(function, {0: "rows", 1: "columns"})
    for rows, columns in SIZES:
        expected = 3 * rows * columns - 1 + rows - columns + 2 / (columns + 1)
        np.testing.assert_allclose(model(np.ones((rows, columns), "float32"))[0], expected, 1e-6)


def writes_a_row(x):
    result = x.clone()
    result[0] = 1
    return result


def catches_the_refusal(x):
    try:
        return x * x.sum().item()
    except Exception:
        return x


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda x: x if x.sum() > 0 else -x, "depend on the values"),
        (lambda x: x * len(x.nonzero()), "depend on the values"),
        (lambda x: x * len(x[x > 0]), "depend on the values"),
        (catches_the_refusal, "depend on the values"),
        (lambda x: x * x.tolist()[0][0], "outside PyTorch"),
        (lambda x: torch.from_numpy(x.numpy() * 2), "outside PyTorch"),
        (lambda x: x * torch.tensor([x[0, 0]]), "outside PyTorch"),
        (lambda x: x + torch.rand(3), "random numbers"),
        (writes_a_row, "writes to a part"),
        (lambda x: x.digamma(), "needs digamma"),
        (lambda x: x * (len(x) % 2), "no formula"),
        (lambda x: x * (len(x) // 16), "no formula"),
        (lambda x: x * min(len(x), 40), "no formula"),
        (lambda x: x * torch.from_numpy(np.arange(len(x), dtype="float32"))[:, None], "steps depend on the size"),
        (lambda x: x if len(x) < 50 else -x, "treats the shapes"),
        (lambda x: sum(x) + x, "steps depend on the size"),
        (lambda x: x if len(x) > 1 else -x, r"treats the shapes \(1, 3\) unlike"),
    ],
)
def test_what_a_trace_would_get_wrong_is_refused(function, reason):
    with pytest.raises(Unsupported, match=reason):
        derived_from(function, {0: "rows"})


def test_a_size_is_traced_beyond_the_attributes():
    def function(x, *, limit: int = 500):
        return x * min(len(x), limit)

    with pytest.raises(Unsupported, match="no formula"):
        derived_from(function, {0: "rows"})


def test_a_check_of_values_is_left_out():
    def function(x):
        require((x != 1).all(), "no value may be 1.")
        return -x

    assert derived_from(function).ops == ["Neg"]


def test_random_operators_are_refused_unless_prediction_draws_nothing():
    with pytest.raises(Unsupported, match="random numbers"):
        run(running.find(mx.sym, "_random_normal_like")(X), normal(3))
    with pytest.raises(Unsupported, match="random numbers"):
        run(mx.sym.Dropout(X, p=0.5, mode="always"), normal(3))
    np.testing.assert_array_equal(run(mx.sym.Dropout(X, p=0.5), normal(3)), normal(3))


@pytest.mark.parametrize(
    ("graph", "ops"),
    [
        (X.exp(), ["Exp"]),
        (X.sum(axis=1), ["ReduceSum"]),
        (X > 2, ["Greater", "Cast"]),
        (mx.sym.batch_dot(X, X, transpose_b=True), ["Transpose", "MatMul"]),
        (mx.sym.where(X, X, X), ["Cast", "Where"]),
    ],
)
def test_graphs_have_no_idle_steps(graph, ops):
    assert Derived(source_of(graph, normal(2, 3, 4), axes={"x": {0: "batch"}})).ops == ops


def test_like_layers_are_traced_once(monkeypatch):
    traced, trace = [], generalizing.trace
    monkeypatch.setattr(generalizing, "trace", lambda node, *args: traced.append(node) or trace(node, *args))
    x = normal(2, 3)
    source = source_of(X.sin().sin().sin(), x, axes={"x": {0: "batch"}})
    np.testing.assert_allclose(Derived(source)(x), np.sin(np.sin(np.sin([x]))), 1e-5)
    assert len(set(traced)) == 1


def test_tracing_leaves_cached_tensors_fit_for_training():
    options = {"mean": (0.5, 0.25, 0.125), "std": (2, 4, 8)}
    run(mx.sym.image.normalize(X, **options), normal(3, 1, 1))
    x = mx.nd.ones((3, 1, 1))
    x.attach_grad()
    with mx.autograd.record():
        y = mx.nd.image.normalize(x, **options)
    y.backward()
    assert x.grad.asnumpy().ravel().tolist() == [1 / 2, 1 / 4, 1 / 8]
