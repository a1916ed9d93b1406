"""The draws have the means and variances that mathematics gives, and seeds repeat them."""

import numpy as np
import pytest
import torch

import mxnet as mx

COUNT = 40_000
# The parameters, and the mean and variance that follow from them.
MOMENTS = {
    "uniform": ((-1, 3), 1, 16 / 12),
    "normal": ((2, 3), 2, 9),
    "gamma": ((0.5, 4), 2, 8),
    "exponential": ((4,), 4, 16),
    "poisson": ((6,), 6, 6),
    "negative_binomial": ((3, 0.25), 9, 36),
    "generalized_negative_binomial": ((4, 0.5), 4, 12),
}


@pytest.fixture(autouse=True)
def seeded():
    mx.random.seed(0)


def assert_moments(draws, mean, variance):
    draws = draws.asnumpy().astype(float)
    assert abs(draws.mean() - mean) < 5 * np.sqrt(variance / draws.size)
    assert draws.var() == pytest.approx(variance, rel=0.1)


@pytest.mark.parametrize("name", MOMENTS)
def test_moments_for_numbers_and_like_an_array(name):
    parameters, mean, variance = MOMENTS[name]
    assert_moments(getattr(mx.random, name)(*parameters, shape=COUNT), mean, variance)
    # The operator takes the rate, and the function the mean.
    parameters = (1 / parameters[0],) if name == "exponential" else parameters
    assert_moments(getattr(mx.nd.random, f"{name}_like")(mx.nd.zeros(COUNT), *parameters), mean, variance)


@pytest.mark.parametrize("name", MOMENTS)
def test_each_row_follows_its_own_parameters(name):
    parameters, mean, variance = MOMENTS[name]
    draws = getattr(mx.nd.random, name)(*(mx.nd.array([1, value]) for value in parameters), shape=COUNT)
    assert_moments(draws[1], mean, variance)
    assert draws[0].mean().asscalar() == pytest.approx(0 if name == "negative_binomial" else 1, abs=0.05)


def test_no_dispersion_is_poisson():
    assert_moments(mx.random.generalized_negative_binomial(4, 0, shape=COUNT), 4, 4)


def test_randint_covers_a_half_open_interval():
    assert set(mx.random.randint(-2, 2, shape=200).asnumpy()) == {-2, -1, 0, 1}


def test_multinomial_frequencies_and_gradient():
    probabilities = np.array([[0.1, 0.0, 0.9], [0.5, 0.25, 0.25]])
    data = mx.nd.array(probabilities)
    data.attach_grad()
    with mx.autograd.record():
        classes, logarithms = mx.random.multinomial(data, shape=4000, get_prob=True)
    logarithms.backward()
    counts = np.stack([np.bincount(row, minlength=3) for row in classes.asnumpy()])
    np.testing.assert_allclose(counts / 4000, probabilities, atol=0.03)
    drawn = np.take_along_axis(probabilities, classes.asnumpy(), 1)
    np.testing.assert_allclose(logarithms.asnumpy(), np.log(drawn), rtol=1e-5)
    np.testing.assert_allclose(data.grad.asnumpy(), counts / np.maximum(probabilities, 1e-9), rtol=1e-3)


def test_shuffle_keeps_rows_whole_and_works_in_place():
    rows = np.arange(40).reshape(20, 2)
    data = mx.nd.array(rows)
    assert mx.random.shuffle(data, out=data) is data
    assert data.asnumpy().tolist() != rows.tolist()
    assert sorted(data.asnumpy().tolist()) == rows.tolist()


def test_zipfian_draws_and_expected_counts():
    expected = COUNT * np.log((np.arange(5) + 2) / (np.arange(5) + 1)) / np.log(6)
    classes, of_true, of_drawn = (each.asnumpy() for each in mx.nd.contrib.rand_zipfian(mx.nd.array([3]), COUNT, 5))
    np.testing.assert_allclose(np.bincount(classes), expected, rtol=0.06)
    np.testing.assert_allclose(of_true, expected[[3]])
    np.testing.assert_allclose(of_drawn, expected[classes])


def test_unique_zipfian_rows_are_distinct():
    classes, trials = (each.asnumpy() for each in mx.nd._internal._sample_unique_zipfian(range_max=9, shape=(3, 9)))
    assert np.sort(classes).tolist() == [list(range(9))] * 3
    assert (trials > 9).all()


@pytest.mark.parametrize("draw", [mx.nd.random.uniform, mx.nd.uniform])
def test_out_gives_the_shape_and_type(draw):
    target = mx.nd.zeros((2, 3), dtype="float64")
    assert draw(1, 2, out=target) is target
    assert (target.asnumpy() >= 1).all()


def test_default_shapes():
    assert [mx.random.normal().shape, mx.random.randn().shape, mx.random.randn(2, 3).shape] == [(1,), (1,), (2, 3)]


def test_parameters_must_be_of_one_kind():
    with pytest.raises(AssertionError, match="all numbers or all NDArrays, got int and NDArray"):
        mx.random.uniform(0, mx.nd.ones(2))
    with pytest.raises(ValueError, match="got str and int"):
        mx.random.uniform("0", 1)
    with pytest.raises(ValueError, match="integer"):
        mx.random.seed(1.5)


def test_symbols_have_the_names_of_mxnet():
    data = mx.sym.var("data")
    with mx.name.NameManager():
        made = [mx.sym.random.uniform(shape=2), mx.sym.random.normal(data, data), mx.sym.random.uniform_like(data)]
        assert [each.name for each in made] == ["_random_uniform0", "_sample_normal0", "uniform_like0"]
    assert len(mx.sym.random.multinomial(data).list_outputs()) == 2


def test_seeds_are_apart_from_those_of_pytorch():
    def draw(torch_seed):
        mx.random.seed(np.int64(5))
        torch.manual_seed(torch_seed)
        return mx.random.gamma(shape=4).asnumpy().tolist(), torch.rand(1).item()

    (first, after), (again, _) = draw(1), draw(2)
    assert first == again
    assert after == torch.rand(1, generator=torch.Generator().manual_seed(1)).item()


def test_seeding_one_device_leaves_the_others(gpu):
    expected = mx.random.uniform(shape=4).asnumpy().tolist()
    mx.random.seed(0)
    on_gpu = []
    for _ in range(2):
        mx.random.seed(9, gpu)
        on_gpu.append(mx.random.uniform(shape=4, ctx=gpu).asnumpy().tolist())
    assert on_gpu[0] == on_gpu[1]
    assert mx.random.uniform(shape=4).asnumpy().tolist() == expected
