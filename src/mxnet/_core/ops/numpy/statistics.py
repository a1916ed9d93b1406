"""NumPy's measures of centre and spread."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal

import torch
from torch import Tensor

from mxnet._core.kernels import division
from mxnet._core.ops.numpy.declaring import as_type, floating, floating_type, np_op, promoted, result_type
from mxnet._core.ops.numpy.reductions import axes_of, count_along, mean, mean_type, reduce, reduced_shape, without_axes
from mxnet._core.registry.attributes import Attrs, Double, DType, Ints
from mxnet._core.registry.integer_gradients import widest_float
from mxnet._core.registry.operators import numbered
from mxnet._core.registry.rules import Shape, forward, require, show


def _declare_spread(name: str, spread: Callable[..., Tensor]) -> None:
    @np_op(name, shape=reduced_shape, dtype=mean_type)
    def compute(
        a: Tensor, *, axis: Ints | None = None, dtype: DType | None = None, ddof: int = 0, keepdims: bool = False
    ) -> Tensor:
        dtype = dtype or floating(a.dtype)
        # float32 would lose the differences between large integers.
        a = as_type(a, promoted(a.dtype, dtype, torch.float32) if a.is_floating_point() else widest_float(a.device))
        if a.numel() and count_along(a.shape, axis) > ddof:
            result = reduce(lambda a, axes, keep: spread(a, axes, correction=ddof, keepdim=keep), a, axis, keepdims)
        else:  # no degrees of freedom: inf or NaN, without PyTorch's warning about its own arguments
            result = reduce(torch.sum, (a - mean(a, axis=axis, keepdims=True)).square(), axis, keepdims) / 0
        return as_type(result, dtype)


_declare_spread("_npi_var", torch.var)
_declare_spread("_npi_std", torch.std)


def _average_shape(attrs: Attrs, data: Shape, weights: Shape | None = None) -> list[Shape]:
    along = tuple(data[axis] for axis in axes_of(attrs.axis, len(data)))
    require(
        weights in (None, data, along),
        f"weights must have the shape of the data, {show(data)}, or of the axes given as axis, got {show(weights)}.",
    )
    return [without_axes(data, attrs.axis)] * (1 + attrs.returned)


@np_op(
    "_npi_average",
    shape=forward(_average_shape),
    dtype=floating_type,
    inputs=lambda attrs: ("a", "weights")[: 1 + attrs.weighted],
    outputs=lambda attrs: numbered(1 + attrs.returned),
)
def average(
    a: Tensor, weights: Tensor | None = None, *, axis: Ints | None = None, returned: bool = False, weighted: bool = True
) -> Tensor | list[Tensor]:
    if weights is None:
        result = mean(a, axis=axis)
        return [result, torch.ones_like(result) * float(count_along(a.shape, axis))] if returned else result
    dtype = floating(promoted(a.dtype, weights.dtype))
    if weights.shape != a.shape:
        axes = axes_of(axis, a.dim())
        weights = weights[(..., *[None] * (a.dim() - len(axes)))].movedim(tuple(range(len(axes))), tuple(axes))
    weights = as_type(weights, promoted(dtype, torch.float32))
    scale = reduce(torch.sum, weights, axis)
    require(scale.all(), "the weights sum to 0, so they cannot be normalized.")
    result = as_type(reduce(torch.sum, a * weights, axis) / scale, dtype)
    return [result, as_type(scale, dtype).expand(result.shape).clone()] if returned else result


def _percentile_shape(attrs: Attrs, data: Shape, q: Shape = ()) -> Shape:
    return *q, *without_axes(data, attrs.axis, attrs.keepdims)


@np_op(
    "_npi_percentile",
    shape=forward(_percentile_shape),
    dtype=result_type(lambda attrs, dtype, *others: floating(dtype)),
    inputs=lambda attrs: ("a", "q") if attrs.q_scalar is None else ("a",),
)
def percentile(
    a: Tensor,
    q: Tensor | None = None,
    *,
    axis: Ints | None = None,
    interpolation: Literal["higher", "linear", "lower", "midpoint", "nearest"] = "linear",
    keepdims: bool = False,
    q_scalar: Double | None = None,
) -> Tensor:
    dtype, wide = floating(a.dtype), widest_float(a.device)
    q = torch.tensor(q_scalar, dtype=wide, device=a.device) if q is None else q.to(wide)
    require(((q >= 0) & (q <= 100)).all(), "q must be between 0 and 100 for a percentile, or 0 and 1 for a quantile.")
    axes, shape = tuple(axes_of(axis, a.dim())), without_axes(a.shape, axis, keepdims)
    columns = a.movedim(axes, tuple(range(len(axes)))).reshape(count_along(a.shape, axis), math.prod(shape))
    if not len(columns):
        return a.new_full((*q.shape, *shape), math.nan, dtype=dtype)
    ordered = columns.sort(dim=0, stable=True).values
    places = division.divide(q.flatten(), 100) * (len(ordered) - 1)
    below, above = (ordered[index.long()].to(wide) for index in (places.floor(), places.ceil()))
    match interpolation:
        case "linear":
            result = below.lerp(above, places.frac()[:, None])
        case "midpoint":
            result = below / 2 + above / 2
        case "nearest":
            result = ordered[places.round().long()].to(wide)
        case _:
            result = below if interpolation == "lower" else above
    return result.masked_fill(ordered[-1].isnan(), math.nan).reshape((*q.shape, *shape)).to(dtype)  # NaN sorts last
