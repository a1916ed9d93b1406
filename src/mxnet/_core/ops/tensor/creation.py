"""Operators that make arrays from attributes, or from nothing but another array's shape."""

from __future__ import annotations

import math
from typing import Any

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.kernels.transfers import upload
from mxnet._core.modes import thread
from mxnet._core.ops.tensor.whole_numbers import are_whole, evenly_spaced, is_integer
from mxnet._core.registry.attributes import Attrs, DType, Ints, Scalar
from mxnet._core.registry.integer_gradients import widest_float
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import (
    UNKNOWN,
    Shapes,
    Types,
    axis_index,
    declared_type,
    require,
    same_shape,
)


def _filled_shape(shapes: Shapes, attrs: Attrs) -> None:
    if thread.modes.numpy_shapes and attrs.shape is not None:
        shapes.output(0, attrs.shape)
    elif attrs.shape:
        shapes.output(0, tuple(size or UNKNOWN for size in attrs.shape))


_FILLED: dict[str, Any] = {"shape": _filled_shape, "dtype": declared_type, "open_shape": True}


@op("_zeros", **_FILLED)
def zeros(*, shape: Ints = (), device: torch.device, dtype: DType = torch.float32) -> Tensor:
    """An array of zeros."""
    return torch.zeros(shape, dtype=dtype, device=device)


@op("_ones", **_FILLED)
def ones(*, shape: Ints = (), device: torch.device, dtype: DType = torch.float32) -> Tensor:
    """An array of ones."""
    return torch.ones(shape, dtype=dtype, device=device)


@op("_full", **_FILLED)
def full(*, shape: Ints | None = None, device: torch.device, dtype: DType = torch.float32, value: Scalar) -> Tensor:
    """An array filled with ``value``."""
    return torch.full(shape or (), dtypes.fill_value(value, dtype), dtype=dtype, device=device)


def _coded_type(types: Types, attrs: Attrs) -> None:
    require(attrs.dtype in (-1, *dtypes.BY_CODE), f"dtype must be -1 or the code of a type, got {attrs.dtype}.")
    types.output(0, dtypes.BY_CODE.get(attrs.dtype))


@op("_zeros_without_dtype", shape=_filled_shape, dtype=_coded_type, open_shape=True)
def zeros_without_dtype(*, shape: Ints | None = None, device: torch.device, dtype: int = -1) -> Tensor:
    """Zeros of the type with the code ``dtype``. In a graph, -1 leaves the type to inference."""
    require(dtype != -1, "nothing settles the type of the result. Use zeros() with a dtype.")
    return torch.zeros(shape or (), dtype=dtypes.BY_CODE[dtype], device=device)


@op("zeros_like", "_sparse_zeros_like", shape=same_shape, methods=("zeros_like",))
def zeros_like(data: Tensor) -> Tensor:
    """Zeros in the shape and type of ``data``.

    Parameters
    ----------
    data : NDArray or Symbol
        An array whose values are not read.

    Examples
    --------
    >>> mx.nd.zeros_like(mx.nd.array([[3, 4]])).asnumpy().tolist()
    [[0.0, 0.0]]
    """
    return data.new_zeros(data.shape)


@op("ones_like", shape=same_shape, methods=("ones_like",))
def ones_like(data: Tensor) -> Tensor:
    """Ones in the shape and type of ``data``.

    Parameters
    ----------
    data : NDArray or Symbol
        An array whose values are not read.

    Examples
    --------
    >>> mx.nd.ones_like(mx.nd.array([[3, 4]])).asnumpy().tolist()
    [[1.0, 1.0]]
    """
    return data.new_ones(data.shape)


def _progression(count: int, start: float, step: float, repeat: int, dtype: DType, device: torch.device) -> Tensor:
    positions = torch.arange(count, device=device)
    if repeat > 1:
        positions = positions // repeat
    # Start and step are cast first, as in MXNet: integers with step 0.5 stay at the start.
    start, step = dtypes.scalar_as(start, dtype), dtypes.scalar_as(step, dtype)
    if dtype.is_floating_point:
        positions = positions.to(dtypes.accumulator(dtype))
    return (positions * step + start).to(dtype)


def _range_length(start: float, stop: float | None, step: float, repeat: int, dtype: DType) -> int:
    start, stop = (0, start) if stop is None else (start, stop)
    require(step != 0, "step must not be 0.")
    require(repeat > 0, f"repeat must be positive, got {repeat}.")
    steps: float
    if is_integer(dtype) and are_whole(start, stop, step):
        steps = -((int(start) - int(stop)) // int(step))
    else:
        steps = (float(stop) - float(start)) / step
    require(0 < steps < math.inf, f"steps of {step} from {start} to {stop} must give a finite, non-empty range.")
    return math.ceil(steps) * repeat


def _has_open_end(attrs: Attrs) -> bool:
    return attrs.infer_range and attrs.stop is None


def _range_shape(shapes: Shapes, attrs: Attrs) -> None:
    if _has_open_end(attrs):
        shapes.output(0, (UNKNOWN,))
    else:
        shapes.output(0, (_range_length(attrs.start, attrs.stop, attrs.step, attrs.repeat, attrs.dtype),))


@op("_arange", shape=_range_shape, dtype=declared_type, open_shape=_has_open_end)
def arange(
    *,
    start: Scalar,
    stop: Scalar | None = None,
    step: Scalar = 1.0,
    repeat: int = 1,
    infer_range: bool = False,
    device: torch.device,
    dtype: DType = torch.float32,
    shape: Ints | None = None,
) -> Tensor:
    """Evenly spaced values from ``start`` to before ``stop``, each ``repeat`` times.

    With ``infer_range`` and no ``stop``, a graph fills in ``shape`` from what uses the result.
    """
    if infer_range and stop is None:
        require(shape, "infer_range needs a graph that settles the length. Give stop.")
        return _progression(math.prod(shape or ()), start, step, repeat, dtype, device)
    first = 0 if stop is None else start
    return _progression(_range_length(start, stop, step, repeat, dtype), first, step, repeat, dtype, device)


def _linspace_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(attrs.num >= 0, f"num must not be negative, got {attrs.num}.")
    shapes.output(0, (attrs.num,))


@op("_linspace", shape=_linspace_shape, dtype=declared_type)
def linspace(
    *, start: Scalar, stop: Scalar, num: int, endpoint: bool = True, device: torch.device, dtype: DType = torch.float32
) -> Tensor:
    """``num`` evenly spaced values from ``start`` to ``stop``, which is included if ``endpoint``."""
    intervals = max(num - endpoint, 1)
    if is_integer(dtype) and are_whole(start, stop):
        return evenly_spaced(int(start), int(stop), intervals, num, device).to(dtype)
    step = (float(stop) - float(start)) / intervals
    return (torch.arange(num, dtype=widest_float(device), device=device) * step + float(start)).to(dtype)


def _eye_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(min(attrs.N, attrs.M) >= 0, f"N and M must not be negative, got {attrs.N} and {attrs.M}.")
    shapes.output(0, (attrs.N, attrs.M or attrs.N))


@op("_eye", shape=_eye_shape, dtype=declared_type)
def eye(*, N: int, M: int = 0, k: int = 0, device: torch.device, dtype: DType = torch.float32) -> Tensor:
    """An N by M matrix (square if M is 0) with ones on the diagonal ``k`` places above the main one."""
    return (torch.arange(N, device=device)[:, None] + k == torch.arange(M or N, device=device)).to(dtype)


def _arange_like_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(attrs.repeat > 0, f"repeat must be positive, got {attrs.repeat}.")
    if attrs.axis is None:
        shapes.unify()
    elif (data := shapes.inputs[0]) is not None:
        shapes.output(0, (data[axis_index(attrs.axis, len(data))],))


@op("_contrib_arange_like", shape=_arange_like_shape)
def arange_like(
    data: Tensor, *, start: Scalar = 0.0, step: Scalar = 1.0, repeat: int = 1, ctx: str = "", axis: int | None = None
) -> Tensor:
    """Evenly spaced values in the shape of ``data``, or as many as ``axis`` is long, on the context of ``data``.

    Parameters
    ----------
    data : NDArray or Symbol
        Gives the result its shape and type. Its values are not read.
    start : float
        The first value.
    step : float
        The distance from one value to the next.
    repeat : int
        How many times in a row each value appears.
    ctx : str
        Has no effect.
    axis : int
        The axis whose length the resulting vector has. None fills the whole shape, in row-major order.

    Examples
    --------
    >>> mx.nd.contrib.arange_like(mx.nd.zeros((2, 3)), start=1, axis=1).asnumpy().tolist()
    [1.0, 2.0, 3.0]
    """
    shape = data.shape if axis is None else (data.shape[axis],)
    return _progression(math.prod(shape), start, step, repeat, data.dtype, data.device).view(shape)


def _int64(types: Types, attrs: Attrs) -> None:
    types.output(0, torch.int64)


def _rank_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.output(0, (UNKNOWN if shapes.inputs[0] is None else len(shapes.inputs[0]),))


@op("shape_array", shape=_rank_shape, dtype=_int64, methods=("shape_array",))
def shape_array(data: Tensor) -> Tensor:
    """The shape of ``data``, as an int64 vector.

    Parameters
    ----------
    data : NDArray or Symbol
        An array whose values are not read.
    """
    return upload(torch.tensor(data.shape, dtype=torch.int64), data.device)


@op("size_array", shape=lambda shapes, attrs: shapes.output(0, (1,)), dtype=_int64, methods=("size_array",))
def size_array(data: Tensor) -> Tensor:
    """The number of elements of ``data``, as an int64 vector of one.

    Parameters
    ----------
    data : NDArray or Symbol
        An array whose values are not read.
    """
    return data.new_full((1,), data.numel(), dtype=torch.int64)


def _index_array_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is not None:
        axes = data if attrs.axes is None else [axis_index(axis, len(data)) for axis in attrs.axes]
        shapes.output(0, (*data, len(axes)))


@op("_contrib_index_array", shape=_index_array_shape, dtype=_int64)
def index_array(data: Tensor, *, axes: Ints | None = None) -> Tensor:
    """Each element's own position along ``axes`` (all, by default), in a new last axis.

    The result is int64, of shape ``(*data.shape, len(axes))``.

    Parameters
    ----------
    data : NDArray or Symbol
        An array whose values are not read.
    axes : tuple of int
        The axes whose positions are listed, in this order.
    """
    chosen = range(data.dim()) if axes is None else [axis % data.dim() for axis in axes]
    result = data.new_empty((*data.shape, len(chosen)), dtype=torch.int64)
    for column, axis in enumerate(chosen):
        positions = torch.arange(data.shape[axis], device=data.device)
        result[..., column] = positions.view(data.shape[axis], *[1] * (data.dim() - axis - 1))
    return result
