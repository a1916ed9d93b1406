"""Joins samples into batches, and moves batches between contexts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mxnet import ndarray
from mxnet._core.dataloader import transport
from mxnet._core.devices import Context
from mxnet._frontend.array_classes import call_on_classic
from mxnet.gluon._arrays import new_array
from mxnet.ndarray import NDArray


def default_batchify_fn(data: Sequence[Any]) -> Any:
    """Stack the samples in ``data`` along a new first axis, keeping their type.

    Samples that are tuples give a list with a batch per part.
    """
    if not len(data):
        raise IndexError("A batch needs one sample at least, got none. Check the batch_sampler.")
    if isinstance(data[0], NDArray):
        return call_on_classic(ndarray.stack, *data) if data[0]._is_numpy else ndarray.stack(*data)
    if isinstance(data[0], tuple):
        if len(lengths := {len(sample) for sample in data}) > 1:
            raise ValueError(f"The samples of a batch must have as many parts each, got {sorted(lengths)}.")
        return [default_batchify_fn(parts) for parts in zip(*data, strict=True)]
    try:
        values = np.asarray(data)
    except ValueError as error:
        raise ValueError(
            f"The samples of a batch must have one shape; or pass a batchify_fn that pads. {error}"
        ) from None
    if values.dtype.kind not in "biuf":
        raise TypeError(f"Only numbers and arrays can be batched, got {type(data[0]).__name__}. Pass a batchify_fn.")
    return new_array(values, dtype=values.dtype)


def default_mp_batchify_fn(data: Sequence[Any]) -> Any:
    """``default_batchify_fn`` of the samples ``data``, for workers: the batch is on the context ``cpu_shared``."""
    shared = Context("cpu_shared")
    return _map_arrays(lambda array: transport.relabelled(array, shared), default_batchify_fn(data))


def _as_in_context(data: Any, ctx: Context) -> Any:
    """A batch with each of its arrays on ``ctx``. Tuples become lists."""
    move = transport.pinned if ctx.device_type == "cpu_pinned" else NDArray.as_in_context
    return _map_arrays(lambda array: move(array, ctx), data)


def _map_arrays(function: Callable[[NDArray], NDArray], data: Any) -> Any:
    if isinstance(data, list | tuple):
        return [_map_arrays(function, part) for part in data]
    if type(data) is dict:
        return {key: _map_arrays(function, part) for key, part in data.items()}
    return function(data) if isinstance(data, NDArray) else data
