"""Copies from the host to a GPU that do not wait for the work queued there."""

from __future__ import annotations

import torch
from torch import Tensor


def upload(values: Tensor, device: torch.device) -> Tensor:
    """``values.to(device)`` for a CPU tensor, which may be written or freed as soon as this returns.

    The GPU reads a page-locked copy that nothing else can reach. PyTorch reuses that memory only once it has been read.
    """
    if device.type in ("cpu", "mps"):  # MPS would read the source itself, at some later time
        return values.to(device)
    private = values.clone() if values.is_pinned() else values  # pin_memory copies only what is not pinned
    return private.pin_memory().to(device, non_blocking=True)
