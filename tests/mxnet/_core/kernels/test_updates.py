"""The updates of many tensors, on each kernel, against the formulas in float64."""

import numpy as np
import pytest
import torch

from mxnet._core.kernels import updates

SIZES = [1, 15, 1025, 40_001]  # partial vectors, partial blocks, and enough for threads
LRS, WDS = [0.1, 0.05, 0.1, 0.1], [0.0, 0.01, 0.0, 0.2]
TOLERANCE = {torch.float64: 1e-12, torch.float32: 2e-6, torch.float16: 4e-3, torch.bfloat16: 3e-2}


def columns(count, dtype=torch.float32, sizes=SIZES):
    random = np.random.RandomState(0)
    return [
        [torch.tensor(random.uniform(0.5, 1.5, size) * sign).to(dtype) for size, sign in zip(sizes, signs, strict=True)]
        for signs in ([1, -1, 1, 1], [1, 1, -1, -1], [-1, 1, 1, 1], [1, 1, 1, 1])[:count]
    ]


def wide(tensors):
    return [each.double().numpy().copy() for each in tensors]


def limited(values, bound):
    return values if bound < 0 else np.clip(values, -bound, bound)


def assert_close(tensor, expected):
    tolerance = TOLERANCE[tensor.dtype]
    np.testing.assert_allclose(tensor.double().numpy(), expected, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("dtype", TOLERANCE, ids=str)
@pytest.mark.parametrize("clip", [-1, 0.5])
@pytest.mark.parametrize("momentum", [0, 0.9])
def test_sgd(kernel, dtype, clip, momentum):
    weights, grads, velocities = columns(3, dtype)
    before = list(zip(wide(weights), wide(grads), wide(velocities), LRS, WDS, strict=True))
    updates.sgd(weights, grads, velocities if momentum else (), LRS, WDS, momentum, 0.5, clip)
    for place, (w, g, v, lr, wd) in enumerate(before):
        step = momentum * v - lr * (limited(0.5 * g, clip) + wd * w)
        assert_close(weights[place], w + step)
        assert_close(velocities[place], step if momentum else v)
        assert_close(grads[place], g)


def check_adam(tensors, clip):
    before = list(zip(*map(wide, tensors), LRS, WDS, strict=True))
    updates.adam(*tensors, LRS, WDS, 0.8, 0.7, 0.1, 0.5, clip)
    for place, (w, g, m, v, lr, wd) in enumerate(before):
        decayed = limited(0.5 * g + wd * w, clip)
        m, v = 0.8 * m + 0.2 * decayed, 0.7 * v + 0.3 * decayed**2
        for column, expected in zip(tensors, (w - lr * m / (np.sqrt(v) + 0.1), g, m, v), strict=True):
            assert_close(column[place], expected)


@pytest.mark.parametrize("dtype", TOLERANCE, ids=str)
@pytest.mark.parametrize("clip", [-1, 0.5])
def test_adam(kernel, dtype, clip):
    check_adam(columns(4, dtype), clip)


def test_empty_and_strided_tensors_are_updated_once(kernel):
    check_adam(columns(4, sizes=[3, 5, 0, 7]), -1)
    tensors = columns(4)
    tensors[1][-1] = tensors[1][-1].repeat_interleave(2)[::2]
    check_adam(tensors, -1)


def test_without_pytorchs_private_kernels(kernel, monkeypatch):
    for name in [name for name in dir(torch) if name.startswith("_foreach_")]:
        monkeypatch.delattr(torch, name)
    check_adam(columns(4), 0.5)


def test_writes_are_counted(kernel):
    weights, grads, means, variances = columns(4)
    updates.adam(weights, grads, means, variances, LRS, WDS, 0.8, 0.7, 0.1, 0.5, -1)
    assert all(each._version > 0 for each in (*weights, *means, *variances))
    assert all(each._version == 0 for each in grads)


def test_clipping_keeps_nan_and_bounds_infinity(kernel):
    weight = torch.zeros(3)
    updates.sgd([weight], [torch.tensor([np.nan, np.inf, -np.inf])], (), [1], [0], 0, 1, 2)
    assert_close(weight, [np.nan, -2, 2])


def test_a_weight_listed_twice_is_stepped_twice(kernel, set_threads):
    set_threads(3)
    weight, grad = torch.zeros(100_000), torch.ones(100_000)
    updates.sgd([weight, weight], [grad, grad], (), [1, 2], [0, 0], 0, 1, -1)
    assert_close(weight, np.full(100_000, -3))


def test_the_binding_checks_everything_before_it_writes(native_kernel):
    weights, grads = (torch.zeros(4), torch.zeros(4)), (torch.ones(4), torch.ones(3))
    with pytest.raises(ValueError, match="grad must be laid out like weight"):
        native_kernel.update_parameters(weights, grads, (), (), (1, 1), (0, 0), 0, 0, 0, 1, -1)
    with pytest.raises(ValueError, match="one entry for each weight"):
        native_kernel.update_parameters(weights, weights, (), weights, (1, 1), (0, 0), 0, 0, 0, 1, -1)
    assert not weights[0].any()
