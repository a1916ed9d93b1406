"""Arrays to and from PyTorch tensors, without copying. Gradients do not cross."""

from __future__ import annotations

import torch

from mxnet._core import devices, dtypes
from mxnet._core.imperative.interop import mark_foreign
from mxnet.ndarray import NDArray


def to_torch(array: NDArray) -> torch.Tensor:
    """Return a PyTorch tensor on an array's memory, so that a write to either shows in both.

    Parameters
    ----------
    array : NDArray
        The array to share. Gradients do not flow between it and the tensor.

    Returns
    -------
    torch.Tensor
        It has the array's shape and dtype, is on the device that holds the array, and does not require a gradient.

    Examples
    --------
    >>> x = mx.nd.array([1, 2, 3])
    >>> regluon.to_torch(x)[0] = 7
    >>> x.asnumpy().tolist()
    [7.0, 2.0, 3.0]
    """
    if not isinstance(array, NDArray):
        raise TypeError(f"to_torch() needs an NDArray, got {type(array).__name__}.")
    return mark_foreign(array._t).detach()


def from_torch(tensor: torch.Tensor) -> NDArray:
    """Return an array with a PyTorch tensor's values, on the same memory where that is possible.

    Parameters
    ----------
    tensor : torch.Tensor
        A dense tensor on the CPU or a GPU, of a dtype that MXNet has. It is copied if it is not contiguous, or was
        made under ``torch.inference_mode()``. Gradients do not flow between it and the array.

    Returns
    -------
    NDArray
        It has the tensor's dtype, and the context of the tensor's device.

    Examples
    --------
    >>> import torch
    >>> tensor = torch.zeros(2)
    >>> regluon.from_torch(tensor)[:] = 5
    >>> tensor.tolist()
    [5.0, 5.0]
    """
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
