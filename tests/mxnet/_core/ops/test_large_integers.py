"""Attributes and scalars reach integer data exactly. The expected values are Python's integers."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mxnet as mx

LARGE = [("int32", 2**24 + 1), ("int32", 2**31 - 5), ("int64", 2**53 + 1), ("int64", -(2**62) - 3)]


def masked(F, x, value):
    lengths = F.ones(1, dtype="int32")
    return F.SequenceMask(x.reshape((3, 1)), lengths, use_sequence_length=True, value=value)


def padded(F, x, value):
    return F.pad(x.reshape((1, 1, 1, 3)), mode="constant", pad_width=(0,) * 7 + (1,), constant_value=value)


# Each gets x = [n - 1, n, n + 1].
CASES = {
    "clip above": (lambda F, x, n, t: F.clip(x, n - 3, n), lambda n: [n - 1, n, n]),
    "clip below": (lambda F, x, n, t: F.clip(x, n, math.inf), lambda n: [n, n, n + 1]),
    "arange": (lambda F, x, n, t: F.arange(n, n + 3, dtype=t), lambda n: [n, n + 1, n + 2]),
    "arange down": (lambda F, x, n, t: F.arange(n, n - 3, -2, repeat=2, dtype=t), lambda n: [n, n, n - 2, n - 2]),
    "arange step": (lambda F, x, n, t: F.arange(0, n + n // abs(n), n, dtype=t), lambda n: [0, n]),
    "arange_like": (lambda F, x, n, t: F.contrib.arange_like(x, start=n, step=2), lambda n: [n, n + 2, n + 4]),
    "linspace": (lambda F, x, n, t: F.linspace(n, n + 4, 3, dtype=t), lambda n: [n, n + 2, n + 4]),
    "full": (lambda F, x, n, t: F.full(2, n, dtype=t), lambda n: [n, n]),
    "one_hot": (lambda F, x, n, t: F.one_hot(F.ones(1), 2, n, n + 2, dtype=t), lambda n: [n + 2, n]),
    "pad": (lambda F, x, n, t: padded(F, x, n), lambda n: [n - 1, n, n + 1, n]),
    "SequenceMask": (lambda F, x, n, t: masked(F, x, n), lambda n: [n - 1, n, n]),
    "randint": (lambda F, x, n, t: F.random.randint(n, n + 1, shape=2, dtype=t), lambda n: [n, n]),
    "quadratic": (lambda F, x, n, t: F.contrib.quadratic(x, b=-1, c=n), lambda n: [1, 0, -1]),
    "norm": (lambda F, x, n, t: F.norm(F.full(1, n, dtype=t), ord=1), lambda n: [abs(n)]),
    "histogram": (lambda F, x, n, t: F.histogram(x, 2, (n, n + 2))[0], lambda n: [1, 1]),
    "add": (lambda F, x, n, t: F.ones_like(x) + n, lambda n: [n + 1] * 3),
    "subtract": (lambda F, x, n, t: n - x, lambda n: [1, 0, -1]),
    "multiply": (lambda F, x, n, t: (x - n) * n, lambda n: [-n, 0, n]),
    "divide": (lambda F, x, n, t: x / n, lambda n: [0, 1, 1] if n > 0 else [1, 1, 0]),
    "modulo": (lambda F, x, n, t: x % n, lambda n: [(n - 1) % n, 0, (n + 1) % n]),
    "power": (lambda F, x, n, t: x**1, lambda n: [n - 1, n, n + 1]),
    "power of a number": (lambda F, x, n, t: F.power(n, F.ones_like(x)), lambda n: [n] * 3),
    "maximum": (lambda F, x, n, t: F.maximum(x, n), lambda n: [n, n, n + 1]),
    "equal": (lambda F, x, n, t: x == n, lambda n: [0, 1, 0]),
    "greater": (lambda F, x, n, t: x > n, lambda n: [0, 0, 1]),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(("dtype", "n"), LARGE)
def test_eagerly_and_through_json(case, dtype, n):
    function, expected = CASES[case]
    x = mx.nd.array([n - 1, n, n + 1], dtype=dtype)
    for number in n, np.int64(n):
        assert function(mx.nd, x, number, dtype).asnumpy().ravel().tolist() == expected(n)
        graph = mx.sym.load_json(function(mx.sym, mx.sym.var("x"), number, dtype).tojson())
        (result,) = graph.eval(**dict.fromkeys(graph.list_arguments(), x))
        assert result.asnumpy().ravel().tolist() == expected(n)


@pytest.mark.parametrize(("dtype", "n"), LARGE)
def test_assignment(dtype, n):
    x = mx.nd.zeros(6, dtype=dtype)
    x[0], x[1:2], x[[2]], x[3:4] = n, np.int64(n), n, [n]
    x.slice_assign_scalar(n, (4,), (5,), (1,))
    x[5:] += n
    assert x.asnumpy().tolist() == [n] * 6


@pytest.mark.parametrize(("dtype", "n"), LARGE)
def test_constant_initializer(dtype, n):
    for init in mx.init.Constant(n), mx.init.create(mx.init.Constant(n).dumps()):
        parameter = mx.gluon.Parameter("weight", shape=(1,), dtype=dtype, init=init, grad_req="null")
        parameter.initialize()
        assert parameter.data().asnumpy().tolist() == [n]


@given(st.integers(-(2**63), 2**63 - 1), st.integers(-(2**63), 2**63 - 1), st.integers(2, 9), st.booleans())
def test_linspace_truncates_the_exact_values(start, stop, num, endpoint):
    expected = [int(start + Fraction(i * (stop - start), num - endpoint)) for i in range(num)]
    assert mx.nd.linspace(start, stop, num, endpoint, dtype="int64").asnumpy().tolist() == expected


def test_integer_powers():
    x = mx.nd.array([3, -3, 1, -1], dtype="int64")
    assert (x**39).asnumpy().tolist() == [3**39, -(3**39), 1, -1]
    assert (x**-1).asnumpy().tolist() == [0, 0, 1, -1]


def test_fractional_coefficients_keep_every_int32():
    assert mx.nd.contrib.quadratic(mx.nd.array([2**24 + 1], dtype="int32"), b=1, c=0.5).asscalar() == 2**24 + 1


def test_histogram_of_bytes_may_end_at_256():
    counts, _ = mx.nd.histogram(mx.nd.array([0, 127, 128, 255, 255], dtype="uint8"), 2, (0, 256))
    assert counts.asnumpy().tolist() == [2, 3]


@pytest.mark.parametrize("value", [0.1, 2**24 + 1])
def test_float64_data_gets_the_float32_that_mxnet_holds(value):
    x, rounded = mx.nd.full(3, 1e9, dtype="float64"), float(np.float32(value))
    for result in mx.nd.clip(x, 0, value), masked(mx.nd, x, value), mx.nd.contrib.quadratic(x, c=value):
        assert result.asnumpy().ravel()[-1] == rounded


def test_ignore_label_is_compared_in_the_type_of_the_labels():
    n = 2**24 + 1
    x = mx.nd.zeros((2, 2), dtype="float64")
    x.attach_grad()
    with mx.autograd.record():
        y = mx.nd.SoftmaxOutput(x, mx.nd.array([n, 0], dtype="float64"), use_ignore=True, ignore_label=n)
    y.backward()
    assert x.grad.asnumpy().tolist() == [[0, 0], [-0.5, 0.5]]
