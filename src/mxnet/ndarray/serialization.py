"""NDArrays as the entries of MXNet's files and pickles."""

from __future__ import annotations

from collections.abc import Sequence

from mxnet._core import devices, dtypes
from mxnet._core.errors import warn
from mxnet._core.formats import params
from mxnet._core.imperative.array import tensor_from_numpy, tensor_to_numpy
from mxnet.ndarray.ndarray import NDArray


def to_entry(array: NDArray) -> params.Entry:
    return params.Entry(tensor_to_numpy(array._t), array.context.device_type, array.context.device_id)


def from_entries(entries: Sequence[params.Entry]) -> list[NDArray]:
    """Dense arrays that take over the entries' memory."""
    if count := sum(isinstance(entry.data, params.Sparse) for entry in entries):
        subject = "1 sparse array was" if count == 1 else f"{count} sparse arrays were"
        warn(f"{subject} loaded dense, because Regluon has no sparse storage.")
    return [_from_entry(entry) for entry in entries]


def to_bytes(array: NDArray) -> bytes:
    return params.encode_entry(to_entry(array))


def from_bytes(data: bytes | bytearray) -> NDArray:
    return from_entries([params.decode_entry(data)])[0]


def _from_entry(entry: params.Entry) -> NDArray:
    values = entry.data.to_dense() if isinstance(entry.data, params.Sparse) else entry.data
    dtype = dtypes.to_torch(values.dtype)
    # As in MXNet, an array returns to its GPU where there is one, and all others go to cpu(0).
    on_gpu = entry.device_type == "gpu" and 0 <= entry.device_id < devices.num_gpus()
    ctx, device = devices.place(devices.Context("gpu", entry.device_id) if on_gpu else devices.Context("cpu"))
    return NDArray._wrap(tensor_from_numpy(values).to(device, dtype), ctx)
