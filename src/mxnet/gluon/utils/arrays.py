"""Sharing a batch among devices, and clipping gradients."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from mxnet import ndarray as nd
from mxnet._core import dtypes
from mxnet._core.errors import warn
from mxnet.context import Context
from mxnet.ndarray import NDArray


def split_data(data: NDArray, num_slice: int, batch_axis: int = 0, even_split: bool = True) -> list[NDArray]:
    """``data`` in ``num_slice`` parts along ``batch_axis``. Parts along axis 0 are views of ``data``.

    Without ``even_split`` the parts may differ in size by one, and the larger ones come first.
    """
    if num_slice < 1:
        raise ValueError(f"split_data: the number of slices, or of contexts, must be at least 1, got {num_slice}.")
    share, spare = divmod(data.shape[batch_axis], num_slice)
    if spare and even_split:
        raise ValueError(
            f"split_data: axis {batch_axis} of shape {data.shape} cannot be evenly split into {num_slice} slices. "
            f"Make the batch size a multiple of {num_slice}, or pass even_split=False."
        )
    bounds = pairwise(index * share + min(index, spare) for index in range(num_slice + 1))
    if batch_axis == 0:
        return [data[begin:end] for begin, end in bounds]
    return [nd.slice_axis(data, axis=batch_axis, begin=begin, end=end) for begin, end in bounds]


def split_and_load(
    data: Any, ctx_list: Sequence[Context], batch_axis: int = 0, even_split: bool = True
) -> list[NDArray]:
    """One part of ``data`` on each context, split as by ``split_data``. ``data`` may be a NumPy array or a list."""
    if len(ctx_list) == 0:
        raise ValueError("split_and_load: ctx_list is empty. Without a GPU, pass [mx.cpu()].")
    batch = data if isinstance(data, NDArray) else nd.array(data, ctx=ctx_list[0])
    parts = [batch] if len(ctx_list) == 1 else split_data(batch, len(ctx_list), batch_axis, even_split)
    return [part.as_in_context(ctx) for part, ctx in zip(parts, ctx_list, strict=True)]


def clip_global_norm(arrays: Iterable[NDArray], max_norm: float, check_isfinite: bool = True) -> Any:
    """Shrink ``arrays`` in place by one factor, so that the L2 norm of them all together is at most ``max_norm``.

    Returns the norm before clipping. With ``check_isfinite`` it is a number, and a warning is given if it is not
    finite. Without, it is an array of shape (1,), so that the call does not wait for the device.
    """
    arrays = list(arrays)
    if not arrays:
        raise AssertionError("clip_global_norm needs at least one array, got none.")
    home = arrays[0].context
    # Never in 16 bits, where the square of a norm above 256 overflows.
    wide = "float64" if any(dtypes.name(array.dtype) == "float64" for array in arrays) else "float32"
    norms = [nd.norm(array.astype(wide, copy=False)).as_in_context(home) for array in arrays]
    total = nd.norm(nd.concat(*norms, dim=0))
    result = total.asscalar() if check_isfinite else total
    if check_isfinite and not np.isfinite(result):
        warn(f"clip_global_norm: the norm is {result} (nan or inf), so the clipped arrays are of no use.")
    factor = nd.minimum(max_norm / (total + 1e-8), 1)
    for array in arrays:
        array *= factor.as_in_context(array.context).astype(array.dtype, copy=False)
    return result


def shape_is_known(shape: Sequence[int] | None) -> bool:
    """Whether the rank and every size are known. An unknown size is written as 0."""
    if shape is not None and any(size < 0 for size in shape):
        raise AssertionError(f"The sizes of a shape cannot be negative (0 means unknown), got {tuple(shape)}.")
    return shape is not None and len(shape) > 0 and all(shape)
