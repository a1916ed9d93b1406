"""The types in which operators on half-precision data compute."""

from __future__ import annotations

import torch
from torch import Tensor

from mxnet._core.dtypes import HALF


def widened(tensor: Tensor) -> Tensor:
    """``tensor`` in the type that its sums are kept in."""
    return tensor.float() if tensor.dtype in HALF else tensor


def needs_wider_products(tensor: Tensor) -> bool:
    """Whether PyTorch's matrix products and convolutions could round partial sums to 16 bits, or be very slow."""
    return tensor.dtype is torch.float16 and tensor.device.type == "cpu"
