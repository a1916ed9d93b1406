"""The gradient passes at a clamp's bounds, whatever PyTorch's own does there."""

import math

import numpy as np
import pytest
import torch

from mxnet._core.kernels import clamping


@pytest.mark.parametrize("trusts_torch", {False, clamping._TORCH_PASSES_AT_BOUNDS})
@pytest.mark.parametrize(
    ("low", "high", "gradient"), [(0, 2, [0, 1, 1, 1, 0]), (0, None, [0, 1, 1, 1, 1]), (None, 2, [1, 1, 1, 1, 0])]
)
def test_values_and_gradient(trusts_torch, low, high, gradient, monkeypatch):
    monkeypatch.setattr(clamping, "_TORCH_PASSES_AT_BOUNDS", trusts_torch)
    values = [-math.inf, 0, 1, 2, math.inf, math.nan]
    data = torch.tensor(values, requires_grad=True)
    clamped = clamping.clamp(data, low, high)
    np.testing.assert_array_equal(clamped.detach().numpy(), np.clip(values, low, high))
    assert torch.autograd.grad(clamped.sum(), data)[0].tolist() == [*gradient, 0]
