"""A clamp whose gradient passes at its bounds, as MXNet's does. Use it wherever autograd may see the clamp."""

from __future__ import annotations

import torch
from torch import Tensor

_TORCH_PASSES_AT_BOUNDS = tuple(map(int, torch.__version__.split(".")[:2])) < (2, 14)


def clamp(data: Tensor, low: float | None = None, high: float | None = None) -> Tensor:
    if _TORCH_PASSES_AT_BOUNDS or not (data.requires_grad and torch.is_grad_enabled()):
        return data.clamp(low, high)
    clamped = data.detach().clamp(low, high)
    return torch.where(clamped == data, data, clamped)
