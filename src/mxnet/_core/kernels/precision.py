"""The types in which operators on half-precision data compute."""

from __future__ import annotations

import torch
from torch import Tensor

from mxnet._core.dtypes import HALF

_LONGEST_SUM = 1 << 16


def widened(tensor: Tensor) -> Tensor:
    """``tensor`` in the type that its sums are kept in."""
    return tensor.float() if tensor.dtype in HALF else tensor


def is_long_sum(data: Tensor, terms: int) -> bool:
    """Whether PyTorch's normalisation kernels, which on a CPU add one term after the other, would lose digits."""
    return terms > _LONGEST_SUM and data.is_cpu and data.dtype is not torch.float64


def _has_bfloat16_instructions() -> bool:
    if not hasattr(torch.cpu, "get_capabilities"):
        return True  # older versions do not tell, and choose a kernel themselves
    return any(present for name, present in torch.cpu.get_capabilities().items() if "bf16" in name)


cpu_multiplies_bfloat16 = _has_bfloat16_instructions()


def lacks_products(device: torch.device, dtype: torch.dtype) -> bool:
    """Whether PyTorch's matrix products and convolutions could round partial sums to 16 bits, or be very slow."""
    return dtype in HALF and device.type == "cpu" and not (dtype is torch.bfloat16 and cpu_multiplies_bfloat16)


def needs_wider_products(tensor: Tensor) -> bool:
    return tensor.dtype in HALF and lacks_products(tensor.device, tensor.dtype)
