"""``mx.np.ndarray`` and its symbol: printed forms, conversions, pickles, and the shapes and types of draws."""

import copy
import math
import pickle

import numpy as onp

import mxnet as mx
from mxnet import autograd, np, npx
from mxnet.util import use_np
from tests.oracle import program, raised


def _matrix():
    return np.array([[1, 2], [3, 4]])


@program(cases=["float16", "float32", "float64", "int8", "uint8", "int32", "int64", "bool"])
@use_np
def printed_forms(dtype):
    values = [1.5, [], onp.zeros((0, 2)), [[1, 0], [3, 4.5]], onp.arange(2000) % 7]
    values += [onp.arange(size) * 1.5 for size in (11, 16, 17)] + [[2e6, 3e6]] * (dtype in ("float32", "float64"))
    arrays = [np.array(onp.asarray(each).astype(dtype)) for each in values]
    return [[repr(each), str(each), f"{each}"] for each in arrays]


@use_np
def printed_contexts():
    arrays = [_matrix().as_in_ctx(ctx) for ctx in (mx.cpu(1), mx.Context("cpu_shared", 0))]
    return [[repr(each), str(each)] for each in arrays]


@use_np
def print_options():
    with onp.printoptions():
        np.set_printoptions(precision=2, threshold=7)
        return repr(np.arange(8) / 3)


@use_np
def python_conversions():
    x, half = _matrix(), np.array(2.5)
    rounded = round(half), round(half / 4, 1), math.ceil(half), math.floor(half), math.trunc(-half)
    return {
        "rounded": list(map(repr, rounded)),
        "format": [f"{half:.2f}", f"{half.astype('int32'):03d}", raised(lambda: f"{x:.2f}")],
        "truth": [bool(half), bool(x[:1, :1] - 1), raised(lambda: bool(x))],
        "rows": [repr(each) for row in x for each in (row, *row)],
        "items": [x.item(2), x.item(0, 1), half.item(), int(half), raised(lambda: len(half))],
    }


@use_np
def methods():
    x, values = _matrix(), onp.array([0, 7, 0], "float32")
    x.reshape_view(-1)[1] = 0
    results = [x, *x.nonzero(), x.astype(int, "C"), x.astype(None), x.copy("C"), x.copyto(np.zeros((2, 2), "int32"))]
    results += [np.array(values).slice_assign_scalar(3, (2,), (3,), (1,)), x[True], x[False], x[np.array([1.7, 0])]]
    return [*map(repr, results), raised(lambda: x.copy("F")), raised(lambda: x.copyto(mx.nd.zeros((2, 2))))]


@use_np
def pickles():
    """Equal bytes show that each side reads the other's."""
    arrays = [_matrix(), np.array(1.5), np.zeros((0, 2)), _matrix() > 2, _matrix().astype("int64")]
    copies = [[pickle.loads(pickle.dumps(each)), copy.copy(each), copy.deepcopy(each)] for each in arrays]
    return [[pickle.dumps(each, 2).hex() for each in arrays], repr(copies)]


@use_np
def writes_while_recording():
    x, target = _matrix(), np.zeros((2, 2))
    x.attach_grad()
    with autograd.record():
        target[:] = x
        square = target * x
        refused = [raised(lambda key=key: (x * 2).__setitem__(key, 1)) for key in (0, x > 2)]
    square.backward()
    return [repr(x.grad), refused]


@use_np
def numpy_results():
    x = _matrix()
    results = [np.corrcoef(x), np.argwhere(x), np.allclose(x, x), np.size(x), np.frexp(x), np.ix_(x[0] > 1)]
    results += [np.msort(-x), np.in1d(x, x[0]), onp.sin(x * 0), onp.mean(x), onp.shape(x), onp.float64(2) * x]
    return [*map(repr, results), repr(np.genfromtxt(["1,2"], delimiter=","))]


@use_np
def symbols():
    a, b = (mx.sym.var(name).as_np_ndarray() for name in "ab")
    group = mx.sym.Group([a, b], type(a))
    return {
        "forms": repr([a, a.name, a.num_outputs, group, group.num_outputs, len(group), group[-1], list(group)]),
        "array": [raised(lambda: len(a)), raised(lambda: list(a)), raised(lambda: a[b]), raised(lambda: a["a"])],
        "others": [raised(lambda: group.name), raised(lambda: a.__setitem__(0, 1))],
    }


@use_np
def shapes_and_types_of_draws():
    random, single, double = np.random, np.ones(2), np.ones(2, "float64")
    draws = [random.rand(), random.randn(2, 0), random.randint(3), random.randint(1, 3, 2, "int32"), random.choice(3)]
    draws += [random.choice(double, 3), random.choice(np.ones((3, 2)), 4), random.multinomial(3, [0.5, 0.5], (3,))]
    draws += [random.normal(dtype="float16"), random.beta(1, 1, dtype="float64"), npx.random.bernoulli(double / 2)]
    draws += [npx.random.normal_n(single, 1, 3), npx.random.uniform_n(0, double, (3, 4)), npx.random.normal_n()]
    for name in "uniform", "normal", "lognormal", "logistic", "gumbel", "gamma", "beta":
        draws += [getattr(random, name)(*each) for each in ((1, 2), (double, double + 1), (single, 2, (3, 2)))]
    for name in "exponential", "pareto", "power", "rayleigh", "weibull", "chisquare":
        draws += [getattr(random, name)(*each) for each in ((2,), (double,), (single, (3, 2)))]
    return [f"{each.shape} {each.dtype}" for each in draws]


def ufunc_options():
    options = [("where", 1), ("casting", "no"), ("casting", "x"), ("order", "C"), ("order", 1), ("dtype", "float32")]
    options += [("dtype", onp.int8), ("dtype", "bool"), ("subok", False), ("subok", 1), ("other", 1)]
    unary = mx.util.wrap_np_unary_func(lambda x, out: [x, out])
    binary = mx.util.wrap_np_binary_func(lambda x, y, out: [x, y, out])
    return {
        "legal": [mx.util.np_ufunc_legal_option(*each) for each in options],
        "calls": [unary(1, 2, order="K"), binary(1, 2, out=3, where=True)],
        "refused": [
            raised(lambda: unary(1, order="C")),
            raised(lambda: unary(1, casting="x")),
            raised(lambda: binary(1, 2, x=1)),
        ],
    }
