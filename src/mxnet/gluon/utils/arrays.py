"""Sharing a batch among devices, and clipping gradients."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import pairwise
from typing import Any

import numpy as np

from mxnet import ndarray as nd
from mxnet._core.errors import warn
from mxnet._core.kernels.tensor_lists import norms, scale_all
from mxnet._frontend.array_classes import as_classic, is_numpy, keeps_class
from mxnet._frontend.stored_values import editing_stored_values, stored_values
from mxnet.context import Context
from mxnet.gluon._arrays import new_array
from mxnet.ndarray import NDArray
from mxnet.util import is_np_shape


def split_data(data: NDArray, num_slice: int, batch_axis: int = 0, even_split: bool = True) -> list[NDArray]:
    """Cut a batch into a list of consecutive parts.

    Parameters
    ----------
    data
        The array. Parts along axis 0 are views of it, and others are copies.
    num_slice
        The number of parts.
    batch_axis
        The axis to cut along.
    even_split
        Whether parts of unequal size are a ``ValueError``. If not, they may differ by one, the larger ones first.

    Examples
    --------
    >>> [part.asnumpy().tolist() for part in mx.gluon.utils.split_data(mx.nd.arange(5), 2, even_split=False)]
    [[0.0, 1.0, 2.0], [3.0, 4.0]]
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
    return [keeps_class(nd.slice_axis)(data, axis=batch_axis, begin=begin, end=end) for begin, end in bounds]


def split_and_load(
    data: Any, ctx_list: Sequence[Context], batch_axis: int = 0, even_split: bool = True
) -> list[NDArray]:
    """Share a batch among contexts, and return the list of parts.

    Parameters
    ----------
    data
        An NDArray, or a NumPy array or list for ``mx.nd.array`` (in NumPy mode, ``mx.np.array``).
    ctx_list
        The contexts, which get one part each, in order.
    batch_axis, even_split
        As for ``split_data``.

    Examples
    --------
    >>> parts = mx.gluon.utils.split_and_load(np.ones((4, 3)), [mx.cpu(0), mx.cpu(1)])
    >>> [(part.shape, part.context) for part in parts]
    [((2, 3), cpu(0)), ((2, 3), cpu(1))]
    """
    if len(ctx_list) == 0:
        raise ValueError("split_and_load: ctx_list is empty. Without a GPU, pass [mx.cpu()].")
    batch = data if isinstance(data, NDArray) else new_array(data, ctx_list[0])
    parts = [batch] if len(ctx_list) == 1 else split_data(batch, len(ctx_list), batch_axis, even_split)
    if batch.context.device_type == "cpu_pinned":
        for part in parts:
            part._ctx = batch._ctx  # parts along another axis are copies on cpu(), from where the host would wait
    return [part.as_in_context(ctx) for part, ctx in zip(parts, ctx_list, strict=True)]


def clip_global_norm(arrays: Iterable[NDArray], max_norm: float, check_isfinite: bool = True) -> Any:
    """Shrink ``arrays`` in place by one factor, so that the L2 norm of them all together is at most ``max_norm``.

    Parameters
    ----------
    arrays
        One array or more, usually gradients, on any contexts.
    max_norm
        The limit. Arrays within it keep their values.
    check_isfinite
        Whether to warn of a norm that is NaN or infinite, which makes the call wait for the device.

    Returns
    -------
    number or NDArray
        The norm before clipping: a number with ``check_isfinite``, and else an array of shape (1,), or ()
        for ``mx.np``.

    Examples
    --------
    >>> grads = [mx.nd.array([6.0]), mx.nd.array([8.0])]
    >>> float(mx.gluon.utils.clip_global_norm(grads, max_norm=5))
    10.0
    >>> [float(grad.asscalar()) for grad in grads]
    [3.0, 4.0]
    """
    given = list(arrays)
    arrays = [as_classic(array) for array in given]
    if not arrays:
        raise AssertionError("clip_global_norm needs at least one array, got none.")
    home = arrays[0].context
    total = nd.norm(NDArray._wrap(norms([stored_values(array)._t for array in arrays]), home))
    result = total.asscalar() if check_isfinite else total
    if check_isfinite and not np.isfinite(result):
        warn(f"clip_global_norm: the norm is {result} (nan or inf), so the clipped arrays are of no use.")
    factor = nd.minimum(max_norm / (total + 1e-8), 1).reshape(())
    with ExitStack() as stack:
        scale_all([stack.enter_context(editing_stored_values(array))._t for array in arrays], factor._t)
    return total.reshape(()).as_np_ndarray() if is_numpy(given) and not check_isfinite else result


def shape_is_known(shape: Sequence[int] | None) -> bool:
    """Whether ``shape`` has every size. None and ``()`` are an unknown rank, and 0 is an unknown size.

    Under NumPy's shapes only None is an unknown rank, and only -1 an unknown size.
    """
    if is_np_shape():
        if any(size < -1 for size in shape or ()):
            raise AssertionError(f"The sizes of a shape cannot be below -1, which means unknown, got {shape}.")
        return shape is not None and -1 not in shape
    if shape is not None and any(size < 0 for size in shape):
        raise AssertionError(f"The sizes of a shape cannot be negative (0 means unknown), got {tuple(shape)}.")
    return shape is not None and len(shape) > 0 and all(shape)
