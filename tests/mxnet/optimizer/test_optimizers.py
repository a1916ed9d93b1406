"""Programs' own optimizers, and what MXNet's recorded trajectories cannot show."""

import numpy as np
import pytest

import mxnet as mx
from mxnet._core.imperative import eager

OPTIMIZERS = {name for name in mx.optimizer.Optimizer.opt_registry if not name.startswith("_")}


def step(optimizer, weights, times=1, grad=1):
    updater = mx.optimizer.get_updater(optimizer)
    for _ in range(times):
        updater(list(range(len(weights))), [mx.nd.ones_like(weight) * grad for weight in weights], weights)
    return [weight.asnumpy().tolist() for weight in weights]


def ones(count, dtype="float32"):
    return [mx.nd.ones(1, dtype=dtype) for _ in range(count)]


@pytest.mark.parametrize("base", [mx.optimizer.Optimizer, mx.optimizer.SGD, mx.optimizer.Adam])
@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_an_overridden_update_gets_one_float32_parameter_at_a_time(base, dtype):
    class Halving(base):
        def update(self, index, weight, grad, state):
            assert weight.dtype == grad.dtype == np.float32
            self._update_count(index)
            weight[:] = weight * self._get_lr(index) + index

    optimizer = Halving(learning_rate=0.5, multi_precision=True)
    assert step(optimizer, ones(2, dtype), times=2) == [[0.25], [1.75]]
    assert optimizer.num_update == 2


def test_an_overridden_rate_is_used():
    class ByIndex(mx.optimizer.SGD):
        def _get_lr(self, index):
            return index + 1

    assert step(ByIndex(), ones(2)) == [[0], [-1]]


def test_aggregating_optimizers_get_lists_of_one_dtype():
    calls = []

    class Listing(mx.optimizer.Optimizer):
        def update_multi_precision(self, index, weight, grad, state):
            calls.append(index)

    optimizer = Listing()
    optimizer.aggregate_num = 2
    step(optimizer, [*ones(1), *ones(1, "float64"), *ones(2)])
    assert calls == [[0, 2], [3], [1]]


@pytest.mark.parametrize("name", ["sgd", "adam"])
def test_a_schedule_adds_nothing_to_the_cache_of_calls(name):
    schedule = mx.lr_scheduler.CosineScheduler(100, base_lr=0.1)
    optimizer, weights = mx.optimizer.create(name, learning_rate=0.1, lr_scheduler=schedule), ones(3)
    step(optimizer, weights)
    before = len(eager._calls)
    step(optimizer, weights, times=5)
    assert len(eager._calls) == before


@pytest.mark.filterwarnings("ignore:An optimizer that works in 16 bits")
@pytest.mark.parametrize("name", sorted(OPTIMIZERS - {"sgld"}))
def test_gpu_agrees_with_cpu_and_the_write_is_noticed(name, gpu):
    on_cpu, on_gpu = (mx.nd.array([[1, -2], [3, 4]], ctx) for ctx in (mx.cpu(), gpu))
    version = on_cpu._t._version
    expected = step(mx.optimizer.create(name), [on_cpu], times=2)
    assert on_cpu._t._version > version
    np.testing.assert_allclose(step(mx.optimizer.create(name), [on_gpu], times=2), expected, rtol=1e-5)


@pytest.mark.parametrize("name", sorted(OPTIMIZERS))
def test_a_zero_gradient_gives_no_nan(name):
    assert np.isfinite(step(mx.optimizer.create(name), [mx.nd.ones((2, 2))], times=2, grad=0)).all()


def test_langevin_step_has_half_the_drift_and_the_rate_as_variance():
    mx.random.seed(0)
    (moved,) = step(mx.optimizer.SGLD(learning_rate=0.25, wd=2), [mx.nd.ones(20_000)], grad=4)
    assert np.mean(moved) == pytest.approx(1 - 0.125 * (4 + 2), abs=0.02)
    assert np.var(moved) == pytest.approx(0.25, rel=0.05)


def test_delay_compensation_with_momentum():
    weight, earlier, velocity = 1.0, 1.0, 0.0
    for _ in range(3):
        velocity = 0.9 * velocity - 0.1 * (2 + 0.5 * 4 * (weight - earlier))
        earlier, weight = weight, weight + velocity
    optimizer = mx.optimizer.DCASGD(0.9, 0.5, learning_rate=0.1)
    np.testing.assert_allclose(step(optimizer, [mx.nd.ones(2)], times=3, grad=2), weight, rtol=1e-5)


def test_lars_corrects_the_momentum_of_every_parameter():
    schedule = mx.lr_scheduler.FactorScheduler(1, 0.5, base_lr=1)
    names = {index: f"layer{index}_bias" for index in range(6)}
    optimizer = mx.optimizer.LARS(0.5, lr_scheduler=schedule, param_idx2name=names)
    assert step(optimizer, ones(6), times=2) == [[1 - 1 - (0.5 * 0.5 * 1 + 0.5)]] * 6


def test_a_curve_that_starts_past_its_end_gives_the_final_rate():
    assert mx.lr_scheduler.CosineScheduler(10, base_lr=1, final_lr=0.25)(11) == 0.25


def test_notices():
    with pytest.warns(UserWarning, match=r"learning_rate \(0.001\) replaces the base_lr"):
        assert mx.optimizer.Adam(lr_scheduler=mx.lr_scheduler.FactorScheduler(1, base_lr=1)).learning_rate == 0.001
    with pytest.warns(UserWarning, match="multi_precision=True"):
        step(mx.optimizer.SGD(), ones(1, "float16"))


def test_a_gradient_of_another_shape_is_refused_before_any_write():
    weights = [mx.nd.ones(2), mx.nd.ones(2)]
    with pytest.raises(mx.MXNetError, match=r"grad_1 must have shape \(2,\), got \(1,\)"):
        mx.optimizer.get_updater(mx.optimizer.Adam())([0, 1], [mx.nd.ones(2), mx.nd.ones(1)], weights)
    assert weights[0].asnumpy().tolist() == [1, 1]


def test_reset_arrays():
    arrays = [mx.nd.ones(2), mx.nd.ones(1, dtype="float16")]
    mx.nd.reset_arrays(*arrays, num_arrays=2)
    assert [array.asnumpy().tolist() for array in arrays] == [[0, 0], [0]]
