"""NDArrays as the entries of MXNet's files and pickles."""

from __future__ import annotations

from collections.abc import Sequence

from mxnet._core import devices, dtypes
from mxnet._core.errors import warn
from mxnet._core.formats import params
from mxnet._core.imperative.array import A, Array, tensor_from_numpy, tensor_to_numpy
from mxnet._core.modes import thread


def to_entry(array: Array) -> params.Entry:
    return params.Entry(tensor_to_numpy(array._t), array._ctx.device_type, array._ctx.device_id)


def from_entries(cls: type[A], entries: Sequence[params.Entry]) -> list[A]:
    """Dense arrays that take over the entries' memory."""
    if count := sum(isinstance(entry.data, params.Sparse) for entry in entries):
        subject = "1 sparse array was" if count == 1 else f"{count} sparse arrays were"
        warn(f"{subject} loaded dense, because Regluon has no sparse storage.")
    return [_from_entry(cls, entry) for entry in entries]


def to_bytes(array: Array) -> bytes:
    return params.encode_entry(to_entry(array), thread.modes.numpy_shapes)


def from_bytes(cls: type[A], data: bytes | bytearray) -> A:
    return from_entries(cls, [params.decode_entry(data)])[0]


def _from_entry(cls: type[A], entry: params.Entry) -> A:
    values = entry.data.to_dense() if isinstance(entry.data, params.Sparse) else entry.data
    dtype = dtypes.to_torch(values.dtype)
    # As in MXNet, an array returns to its GPU where there is one, and all others go to cpu(0).
    on_gpu = entry.device_type == "gpu" and 0 <= entry.device_id < devices.usable_gpus()
    ctx, device = devices.place(devices.Context("gpu", entry.device_id) if on_gpu else devices.Context("cpu"))
    return cls._wrap(tensor_from_numpy(values).to(device, dtype), ctx)
