"""Arrays on memory that NumPy, or a library that speaks DLPack, also holds."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
import torch.utils.dlpack

from mxnet._core import dtypes
from mxnet._core.array import A, Array, from_values, tensor_from_numpy
from mxnet._core.devices import Context, place
from mxnet._core.errors import MXNetError


def mark_foreign(tensor: torch.Tensor) -> torch.Tensor:
    """Note that others may write to this memory unseen, so that nothing computed from it is kept."""
    vars(tensor.untyped_storage())["is_foreign"] = True
    torch.autograd.graph.increment_version(tensor)
    return tensor


def is_foreign(tensor: torch.Tensor) -> bool:
    return hasattr(tensor.untyped_storage(), "is_foreign")


def from_numpy(cls: type[A], values: np.ndarray, zero_copy: bool) -> A:
    if not isinstance(values, np.ndarray):
        raise TypeError(f"from_numpy() needs a NumPy array, got {type(values).__name__}. Use mx.nd.array().")
    try:
        dtypes.to_torch(values.dtype)
    except TypeError as error:
        raise ValueError(f"from_numpy(): {error}") from None
    if not zero_copy:
        return from_values(cls, values, Context("cpu"), values.dtype)
    if not values.flags.c_contiguous:
        raise ValueError("from_numpy() can share only row-major memory. Pass zero_copy=False.")
    array = cls._wrap(mark_foreign(tensor_from_numpy(values)), place(Context("cpu"))[0])
    values.flags.writeable = False  # the engine would not notice a write through NumPy
    return array


def to_dlpack(array: Array) -> Any:
    return torch.utils.dlpack.to_dlpack(mark_foreign(array._t))


def from_dlpack(cls: type[A], capsule: Any) -> A:
    try:
        tensor = torch.from_dlpack(capsule)
    except (RuntimeError, TypeError) as error:
        raise AssertionError(f"from_dlpack() needs a DLPack capsule that has not been used: {error}") from None
    dtypes.to_torch(tensor.dtype)
    if not tensor.is_contiguous():
        raise MXNetError(f"from_dlpack() can share only row-major memory, got strides {tensor.stride()}.")
    ctx = Context("cpu") if tensor.is_cpu else Context("gpu", tensor.device.index or 0)
    return cls._wrap(mark_foreign(tensor), place(ctx)[0])
