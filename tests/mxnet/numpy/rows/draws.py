"""Each row gives the mean and the variance of many draws, which mathematics knows, as it knows their gradients."""

import importlib
from math import gamma, pi

import numpy

from tests.mxnet.numpy.table import Row, given

COUNT = 100_000
EULER = 0.5772156649
A, B = given([1.25, 1.5]), given([0.5, 0.75])


def npx(np):
    return importlib.import_module(f"{np.__name__}_extension")


def moments(name, draw, formula, *inputs, gradient=False):
    if not inputs:  # MXNet cannot run a graph that has none
        return moments(name, lambda np, zero: draw(np).astype("float32") + zero, lambda zero: formula(), given(0))

    def call(np, *parameters):
        draws = draw(np, *parameters).astype("float32")
        return [draws.mean(axis=0), draws.var(axis=0)]

    def expect(np, *parameters):
        return [numpy.float64(each) for each in numpy.broadcast_arrays(*formula(*parameters))]

    return Row(f"random.{name}", call, *inputs, expect=expect, gradient=gradient, edges=False, tol=0.02)


def weibull(a):
    first, second = (numpy.vectorize(gamma)(1 + order / a) for order in (1, 2))
    return first, second - first**2


def lognormal(mean, sigma):
    return numpy.exp(mean + sigma**2 / 2), numpy.expm1(sigma**2) * numpy.exp(2 * mean + sigma**2)


def coin(p):
    return p, p * (1 - p)


# By name: the mean and variance, whether the parameters get a gradient, and the parameters.
DISTRIBUTIONS = {
    "uniform": (lambda low, high: ((low + high) / 2, (high - low) ** 2 / 12), False, B, A),
    "normal": (lambda loc, scale: (loc, scale**2), True, A, B),
    "lognormal": (lognormal, True, B, given([0.25, 0.125])),
    "logistic": (lambda loc, scale: (loc, (pi * scale) ** 2 / 3), True, A, B),
    "gumbel": (lambda loc, scale: (loc + EULER * scale, (pi * scale) ** 2 / 6), True, A, B),
    "exponential": (lambda scale: (scale, scale**2), True, B),
    "rayleigh": (lambda scale: (scale * (pi / 2) ** 0.5, (2 - pi / 2) * scale**2), True, A),
    "weibull": (weibull, True, A),
    "pareto": (lambda a: (1 / (a - 1), a / (a - 1) ** 2 / (a - 2)), True, given([5, 6])),
    "power": (lambda a: (a / (a + 1), a / (a + 1) ** 2 / (a + 2)), False, B),
    "gamma": (lambda shape, scale: (shape * scale, shape * scale**2), False, A, B),
    "chisquare": (lambda df: (df, 2 * df), False, given([4, 6])),
    "beta": (lambda a, b: (a / (a + b), a * b / (a + b) ** 2 / (a + b + 1)), False, A, B),
}


def rows_for(name, formula, gradient, *inputs):
    numbers = [float(each.build(0)[0]) for each in inputs]

    def draw(np, *parameters):
        return getattr(np.random, name)(*parameters, size=(COUNT, 2))

    yield moments(name, draw, formula, *inputs, gradient=gradient)
    yield moments(
        f"{name} of numbers", lambda np: draw(np, *numbers), lambda: formula(*(numpy.full(2, x) for x in numbers))
    )
    if len(inputs) == 2:
        yield moments(
            f"{name} of a number and an array",
            lambda np, second: draw(np, numbers[0], second),
            lambda second: formula(numbers[0], second),
            inputs[1],
            gradient=gradient,
        )


ROWS = [
    *(row for name, entry in DISTRIBUTIONS.items() for row in rows_for(name, *entry)),
    moments("beta near 0", lambda np: np.random.beta(1e-3, 3e-3, COUNT), lambda: coin(0.25)),
    moments("rand", lambda np: np.random.rand(COUNT), lambda: (1 / 2, 1 / 12)),
    moments("randn", lambda np: np.random.randn(COUNT), lambda: (0, 1)),
    moments("randint", lambda np: np.random.randint(-1, 3, COUNT), lambda: (1 / 2, 15 / 12)),
    Row("random.randint without axes", lambda np, x: x + np.random.randint(4, 5), given(1, "int64")),
    moments("choice", lambda np: np.random.choice(4, COUNT), lambda: (3 / 2, 15 / 12)),
    moments("choice of all", lambda np: np.random.choice(5, 5, replace=False), lambda: (2, 2)),
    moments(
        "choice with weights",
        lambda np, a, p: np.random.choice(a, COUNT, p=p),
        lambda a, p: (a @ p, a**2 @ p - (a @ p) ** 2),
        given([-2, 3]),
        given([0.25, 0.75]),
    ),
    moments(
        "multinomial",
        lambda np, p: np.random.multinomial(8, p, COUNT),
        lambda p: (8 * p, 8 * p * (1 - p)),
        given([0.25, 0.125, 0.625]),
    ),
    moments(
        "multivariate_normal",
        lambda np, mean, cov, mix: np.dot(np.random.multivariate_normal(mean, cov, COUNT), mix),
        lambda mean, cov, mix: (mean @ mix, numpy.diag(mix.T @ cov @ mix)),
        A,
        given([[2, 1], [1, 1]]),
        given([[1, 0, 1], [0, 1, -1]]),
    ),
    moments("bernoulli", lambda np: npx(np).random.bernoulli(0.25, size=COUNT), lambda: coin(0.25)),
    moments(
        "bernoulli of logits",
        lambda np, x: npx(np).random.bernoulli(logit=x, size=(COUNT, 2)),
        lambda x: coin(1 / (1 + numpy.exp(-x))),
        A,
    ),
    moments(
        "normal_n",
        lambda np, *both: npx(np).random.normal_n(*both, COUNT),
        DISTRIBUTIONS["normal"][0],
        A,
        B,
        gradient=True,
    ),
    moments("uniform_n", lambda np, *both: npx(np).random.uniform_n(*both, COUNT), DISTRIBUTIONS["uniform"][0], B, A),
]
