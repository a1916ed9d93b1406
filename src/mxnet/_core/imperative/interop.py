"""Arrays on memory that NumPy, or a library that speaks DLPack, also holds."""

from __future__ import annotations

import types
import weakref
from typing import Any

import numpy as np
import torch
import torch.utils.dlpack

from mxnet._core import dtypes
from mxnet._core.devices import Context, place
from mxnet._core.errors import MXNetError
from mxnet._core.imperative.array import A, Array, from_values, tensor_from_numpy
from mxnet._core.registry.checks import refuse_tracing

# By id, the bases of the arrays that from_numpy made read-only. Their memory is known to take writes.
_shared_bases: weakref.WeakValueDictionary[int, np.ndarray] = weakref.WeakValueDictionary()


def mark_foreign(tensor: torch.Tensor) -> torch.Tensor:
    """Note that others may write to this memory unseen, so that nothing computed from it is kept."""
    refuse_tracing()
    vars(tensor.untyped_storage())["is_foreign"] = True
    torch.autograd.graph.increment_version(tensor)
    return tensor


def is_foreign(tensor: torch.Tensor) -> bool:
    return hasattr(tensor.untyped_storage(), "is_foreign")


def _base(values: np.ndarray) -> np.ndarray:
    while isinstance(values.base, np.ndarray):
        values = values.base
    return values


def _writable_view(values: np.ndarray) -> np.ndarray:
    """NumPy would refuse to set the flag on a view of a read-only array."""
    interface = {**values.__array_interface__, "data": (values.ctypes.data, False)}
    return np.asarray(types.SimpleNamespace(__array_interface__=interface, owner=values))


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
    base = _base(values)
    if values.flags.writeable:
        _shared_bases[id(base)] = base
    # Other read-only memory is copied, since a write to it could end the process.
    source = _writable_view(values) if id(base) in _shared_bases else values
    array = cls._wrap(mark_foreign(tensor_from_numpy(source)), place(Context("cpu"))[0])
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
