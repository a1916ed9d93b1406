"""Lets an operator know that an exporter is recording its calls."""

from __future__ import annotations

import torch
from torch import Tensor


def is_traced(tensor: Tensor) -> bool:
    """If so, the operator should make the same calls whatever the sizes and values are."""
    return torch.overrides.has_torch_function((tensor,)) and tensor.is_cpu
