"""Arrays to and from PyTorch tensors, without copying. Gradients do not cross."""

from __future__ import annotations

import torch

from mxnet._core import devices, dtypes
from mxnet._core.imperative.interop import mark_foreign
from mxnet.ndarray import NDArray


def to_torch(array: NDArray) -> torch.Tensor:
    """A tensor on the array's memory, so that a write to either shows in both."""
    if not isinstance(array, NDArray):
        raise TypeError(f"to_torch() needs an NDArray, got {type(array).__name__}.")
    return mark_foreign(array._t).detach()


def from_torch(tensor: torch.Tensor) -> NDArray:
    """An array on the tensor's device. It shares the memory of a contiguous tensor, and copies any other."""
    if not isinstance(tensor, torch.Tensor):
        raise TypeError(f"from_torch() needs a torch.Tensor, got {type(tensor).__name__}.")
    if tensor.layout is not torch.strided or tensor.is_nested:
        raise TypeError("from_torch() needs a dense tensor, got a sparse or nested one. Convert it first.")
    if tensor.dtype not in dtypes.NAMES:
        raise TypeError(f"from_torch() takes {', '.join(dtypes.NAMES.values())}, got {tensor.dtype}.")
    kind = {devices.accelerator()[0]: "gpu", "cpu": "cpu"}.get(tensor.device.type)
    if kind is None:
        raise ValueError(f"from_torch() has no context for the device {tensor.device}. Call .cpu() first.")
    ctx, device = devices.place(devices.Context(kind, tensor.device.index or 0))
    # What torch.inference_mode() made can never be written or differentiated, so it is copied too.
    values = tensor.detach().resolve_neg().to(device, copy=tensor.is_inference())
    return NDArray._wrap(mark_foreign(values.contiguous()), ctx)
