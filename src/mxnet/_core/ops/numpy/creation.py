"""NumPy's operators that make arrays from their attributes."""

from __future__ import annotations

import math

import torch
from torch import Tensor

import mxnet._core.ops.tensor.creation  # noqa: F401  (declares the classic operators)
from mxnet._core import dtypes
from mxnet._core.ops.numpy.declaring import classic, index_type, np_op, result_shape
from mxnet._core.registry.attributes import Attrs, Double, DType, Ints, Scalar
from mxnet._core.registry.integer_gradients import widest_float
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, declared_type, require, same_shape, show


def given_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.output(0, attrs.shape)


def is_open(attrs: Attrs) -> bool:
    """In a graph, a size of -1 is inferred from the array's users, as for a recurrent cell's first state."""
    return -1 in attrs.shape


@np_op("_npi_zeros", shape=given_shape, dtype=declared_type, open_shape=is_open)
def zeros(*, shape: Ints = (), device: torch.device, dtype: DType = torch.float32) -> Tensor:
    return torch.zeros(shape, dtype=dtype, device=device)


@np_op("_npi_ones", shape=given_shape, dtype=declared_type, open_shape=is_open)
def ones(*, shape: Ints = (), device: torch.device, dtype: DType = torch.float32) -> Tensor:
    return torch.ones(shape, dtype=dtype, device=device)


def _sizes(*sizes: int) -> Shape:
    require(min(sizes, default=0) >= 0, f"sizes must not be negative, got {sizes}.")
    return sizes


@np_op("_npi_full", shape=result_shape(lambda attrs: _sizes(*attrs.shape)), dtype=declared_type)
def full(*, shape: Ints = (), device: torch.device, dtype: DType = torch.float32, value: Scalar) -> Tensor:
    return torch.full(shape, dtypes.fill_value(value, dtype), dtype=dtype, device=device)


@np_op("_npi_full_like", shape=same_shape, dtype=declared_type)
def full_like(a: Tensor, *, fill_value: Scalar, ctx: str = "", dtype: DType | None = None) -> Tensor:
    return a.new_full(a.shape, dtypes.fill_value(fill_value, dtype or a.dtype), dtype=dtype)


def _range_length(start: float, stop: float | None, step: float) -> int:
    require(step != 0, "step must not be 0.")
    start, stop = (0, start) if stop is None else (start, stop)
    if isinstance(start, int) and isinstance(stop, int) and isinstance(step, int):
        return len(range(start, stop, step))
    require(math.isfinite((stop - start) / step), f"the range from {start} to {stop} by {step} has no end.")
    return max(math.ceil((stop - start) / step), 0)


def _range_shape(attrs: Attrs) -> Shape:
    return (_range_length(attrs.start, attrs.stop, attrs.step),)


@np_op("_npi_arange", shape=result_shape(_range_shape), dtype=declared_type)
def arange(
    *, start: Scalar, stop: Scalar | None = None, step: Scalar = 1, device: torch.device, dtype: DType = torch.float32
) -> Tensor:
    count, first = _range_length(start, stop, step), 0 if stop is None else start
    if isinstance(first, int) and isinstance(step, int):
        return torch.arange(first, first + count * step, step, device=device).to(dtype)
    return (torch.arange(count, dtype=widest_float(device), device=device) * step + first).to(dtype)


@np_op("_npi_logspace", shape=result_shape(lambda attrs: _sizes(attrs.num)), dtype=declared_type)
def logspace(
    *,
    start: Double,
    stop: Double,
    num: int,
    endpoint: bool = True,
    base: Double = 10.0,
    device: torch.device,
    dtype: DType = torch.float32,
) -> Tensor:
    spaced = classic("_linspace")
    return (
        base ** spaced(start=start, stop=stop, num=num, endpoint=endpoint, device=device, dtype=widest_float(device))
    ).to(dtype)


def _eye_shape(attrs: Attrs) -> Shape:
    return _sizes(attrs.N, attrs.N if attrs.M is None else attrs.M)


@np_op("_npi_eye", shape=result_shape(_eye_shape), dtype=declared_type)
def eye(*, N: int, M: int | None = None, k: int = 0, device: torch.device, dtype: DType = torch.float32) -> Tensor:
    return classic("_eye")(N=N, M=M or N, k=k, device=device, dtype=dtype)[:, :M]


@np_op("_npi_identity", shape=result_shape(lambda attrs: _sizes(*attrs.shape)), dtype=declared_type)
def identity(*, shape: Ints, device: torch.device, dtype: DType = torch.float32) -> Tensor:
    return eye(N=shape[0], device=device, dtype=dtype)


def _grid_shape(attrs: Attrs) -> Shape:
    return _sizes(len(attrs.dimensions), *attrs.dimensions)


@np_op("_npi_indices", shape=result_shape(_grid_shape), dtype=declared_type)
def indices(*, dimensions: Ints, dtype: DType = torch.int32, device: torch.device) -> Tensor:
    if not dimensions:
        return torch.zeros(0, dtype=dtype, device=device)
    axes = [torch.arange(size, device=device) for size in dimensions]
    return torch.stack(torch.meshgrid(*axes, indexing="ij")).to(dtype)


def _diagonal_shape(attrs: Attrs, data: Shape) -> Shape:
    is_cube = len(data) > 1 and len(set(data) - {UNKNOWN}) < 2
    require(is_cube, f"the array must have two axes or more, all of one size, got {show(data)}.")
    return len(data), max(data)


@np_op("_npi_diag_indices_from", shape=result_shape(_diagonal_shape), dtype=index_type, may_alias=True)
def diag_indices_from(data: Tensor) -> Tensor:
    return torch.arange(len(data), device=data.device).expand(data.dim(), -1)


def _declare_window(name: str, *weights: float) -> None:
    """A sum of cosines, with these weights for the frequencies 0, 1 and so on."""

    def compute(*, M: int, device: torch.device, dtype: DType = torch.float32) -> Tensor:
        if M < 2:
            return torch.ones(max(M, 0), dtype=dtype, device=device)
        angles = torch.arange(M, dtype=widest_float(device), device=device) * (2 * math.pi / (M - 1))
        return torch.stack([weight * (angles * order).cos() for order, weight in enumerate(weights)]).sum(0).to(dtype)

    np_op(name, shape=result_shape(lambda attrs: (max(attrs.M, 0),)), dtype=declared_type)(compute)


_declare_window("_npi_hanning", 0.5, -0.5)
_declare_window("_npi_hamming", 0.54, -0.46)
_declare_window("_npi_blackman", 0.42, -0.5, 0.08)
