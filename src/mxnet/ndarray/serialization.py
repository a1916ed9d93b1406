"""NDArrays as the entries of MXNet's files and pickles."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from mxnet._core import devices, dtypes
from mxnet._core.errors import MXNetError
from mxnet._core.formats import params
from mxnet._core.imperative.array import A, Array, tensor_from_numpy, tensor_to_numpy
from mxnet._core.imperative.sparse_array import wrap
from mxnet._core.kernels.sparse import building, formats
from mxnet._core.modes import thread


def to_entry(array: Array) -> params.Entry:
    stored, ctx = array._stored, array._ctx
    if not isinstance(stored, formats.Sparse):
        return params.Entry(tensor_to_numpy(stored), ctx.device_type, ctx.device_id)
    indptr = tensor_to_numpy(stored.indptr) if isinstance(stored, formats.Csr) else None
    values, indices = tensor_to_numpy(stored.data), tensor_to_numpy(stored.indices)
    sparse = params.Sparse(stored.layout, tuple(stored.shape), values, indices, indptr)
    return params.Entry(sparse, ctx.device_type, ctx.device_id)


def from_entries(cls: type[A], entries: Sequence[params.Entry]) -> list[A]:
    """Arrays that take over the entries' memory."""
    return [_from_entry(cls, entry) for entry in entries]


def to_bytes(array: Array) -> bytes:
    return params.encode_entry(to_entry(array), thread.modes.numpy_shapes)


def from_bytes(cls: type[A], data: bytes | bytearray) -> A:
    return from_entries(cls, [params.decode_entry(data)])[0]


def _from_entry(cls: type[A], entry: params.Entry) -> A:
    data = entry.data
    dtype = dtypes.to_torch((data.values if isinstance(data, params.Sparse) else data).dtype)
    # As in MXNet, an array returns to its GPU where there is one, and all others go to cpu(0).
    on_gpu = entry.device_type == "gpu" and 0 <= entry.device_id < devices.usable_gpus()
    ctx, device = devices.place(devices.Context("gpu", entry.device_id) if on_gpu else devices.Context("cpu"))
    stored = _sparse_value(data) if isinstance(data, params.Sparse) else tensor_from_numpy(data)
    return wrap(cls, stored.to(device, dtype), ctx)


def _sparse_value(sparse: params.Sparse) -> formats.Sparse:
    """Of values at one position it keeps the last, as the dense form does in MXNet."""
    values, shape = tensor_from_numpy(sparse.values), sparse.shape
    indices = building.whole_numbers("indices", sparse.indices)
    if not len(indices):  # MXNet may leave such an array's other parts unset
        if sparse.indptr is None:
            return formats.zeros(sparse.stype, shape, values.dtype, devices.CPU)
        try:  # NumPy's zeros touch no memory, however many rows the file claims
            return formats.Csr(values.view(0), indices, tensor_from_numpy(np.zeros(shape[0] + 1, np.int64)), shape)
        except (MemoryError, ValueError):
            raise MXNetError(
                f"Cannot load {sparse.source}: a {sparse.stype} array of shape {shape} does not fit in memory."
            ) from None
    if sparse.indptr is None:
        return building.row_sparse_of_parts(values, indices, shape)
    return building.csr_of_parts(values, indices, building.whole_numbers("indptr", sparse.indptr), shape, adds=False)
