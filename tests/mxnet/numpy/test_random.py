"""Seeds, placement and errors. The distributions themselves are in rows/draws.py."""

import pytest

import mxnet as mx
from mxnet import np, npx
from mxnet.numpy import random

DRAWS = {
    "uniform": lambda **ctx: random.uniform(size=20, **ctx),
    "normal": lambda **ctx: random.normal(np.zeros(20), **ctx),
    "beta": lambda **ctx: random.beta(2, [3] * 20, **ctx),
    "gumbel": lambda **ctx: random.gumbel(size=20, **ctx),
    "randint": lambda **ctx: random.randint(9, size=20, **ctx),
    "choice": lambda **ctx: random.choice([1, 2, 3], 20, p=[1, 1, 2], **ctx),
    "bernoulli": lambda **ctx: npx.random.bernoulli(logit=0, size=40, **ctx),
    "multinomial": lambda: random.multinomial(9, [0.5, 0.5], 20),
    "multivariate_normal": lambda: random.multivariate_normal(np.zeros(2), np.eye(2)),
}


@pytest.mark.parametrize("name", DRAWS)
def test_a_seed_repeats_the_draws(name):
    results = []
    for seed in random.seed, npx.seed, mx.random.seed:
        seed(3)
        results.append([DRAWS[name]().tolist() for _ in range(2)])
    assert results[0] == results[1] == results[2]
    assert results[0][0] != results[0][1]


@pytest.mark.parametrize("name", [name for name in DRAWS if not name.startswith("multi")])
def test_draws_land_on_their_context(name, gpu):
    assert DRAWS[name](ctx=gpu).ctx == gpu


def test_out_gives_the_shape_and_type():
    out = np.zeros(50, "float64")
    assert random.uniform(1, 2, out=out) is out
    assert out.min() >= 1 and len(set(out.tolist())) == 50


def test_shuffle_moves_whole_rows():
    x = np.arange(40).reshape(20, 2)
    rows = x.tolist()
    random.shuffle(x)
    assert sorted(x.tolist()) == rows != x.tolist()


def test_a_singular_covariance():
    draws = random.multivariate_normal(np.zeros(2), np.ones((2, 2)), 50)
    assert abs(draws[:, 0] - draws[:, 1]).max() < 1e-2 < draws.std()


@pytest.mark.parametrize(
    "draw, message",
    [
        (lambda: random.normal(0, np.array([1, -2])), "scale >= 0, got -2"),
        (lambda: random.gamma(0), "shape > 0"),
        (lambda: random.beta(-0.5, 1), "a > 0"),
        (lambda: random.pareto(float("nan")), "a > 0, got nan"),
        (lambda: random.rand(-1), "negative"),
        (lambda: random.randint(3, 3), "low < high"),
        (lambda: random.choice(2, 3, replace=False), "cannot choose 3 of 2"),
        (lambda: random.multinomial(3, [0.8, 0.8, 0]), "<= 1, got 1.6"),
        (lambda: random.multivariate_normal(np.zeros(2), -np.eye(2)), "negative eigenvalues"),
        (lambda: npx.random.bernoulli(1.5), "between 0 and 1"),
        (lambda: npx.random.bernoulli(), "exactly one"),
    ],
)
def test_bad_parameters(draw, message):
    with pytest.raises(ValueError, match=message):
        draw()


def test_size_must_hold_the_parameters():
    with pytest.raises(mx.MXNetError, match="cannot hold"):
        random.uniform(np.zeros((3, 2)), 1, 2)
