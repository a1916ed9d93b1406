"""NumPy's operators that count how often values occur."""

from __future__ import annotations

import math

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.ops.numpy.declaring import as_type, floating, np_op, result_type
from mxnet._core.ops.numpy.reductions import summed_type
from mxnet._core.registry.attributes import Attrs, Double
from mxnet._core.registry.integer_gradients import widest_float
from mxnet._core.registry.operators import numbered
from mxnet._core.registry.rules import Shape, Shapes, axis_index, forward, require, show


def _extras(attrs: Attrs) -> int:
    return attrs.return_index + attrs.return_inverse + attrs.return_counts


def _unique_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is not None and attrs.axis is not None:
        axis_index(attrs.axis, len(data))


def _ranks(values: Tensor) -> Tensor:
    """The place of each element among the distinct ones. All NaNs share the last."""
    missing = values.isnan()
    distinct, ranks = values.masked_fill(missing, 0).unique(return_inverse=True)
    return ranks.masked_fill(missing, len(distinct)).unique(return_inverse=True)[1] if missing.any() else ranks


@np_op(
    "_npi_unique",
    shape=_unique_shape,
    dtype=result_type(lambda attrs, dtype: [dtype, *[torch.int64] * _extras(attrs)]),
    outputs=lambda attrs: numbered(1 + _extras(attrs)),
)
def unique(
    data: Tensor,
    *,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
) -> Tensor | list[Tensor]:
    data, axis = (data.flatten(), 0) if axis is None else (data, axis)
    inverse = _ranks(data.detach())
    if not data.numel():
        inverse = inverse.new_zeros(data.shape[axis])
    elif data.dim() > 1:
        inverse = inverse.unique(dim=axis, return_inverse=True)[1]
    counts = inverse.bincount()
    places = torch.arange(len(inverse), device=data.device)
    first = torch.full_like(counts, len(inverse)).scatter_reduce(0, inverse, places, "amin")
    values = data.index_select(axis, first)
    extras = [first] * return_index + [inverse] * return_inverse + [counts] * return_counts
    return [values, *extras] if extras else values


def _totals(bins: Tensor, weights: Tensor | None, length: int) -> Tensor:
    """The count or the weight in each of ``length`` bins, in a wide type."""
    if weights is None:
        return bins.bincount(minlength=length)
    wide = weights.to(widest_float(weights.device) if weights.is_floating_point() else torch.int64)
    return wide.new_zeros(length).index_add(0, bins, wide)


def _bincount_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify(outputs=[])
    data = shapes.inputs[0]
    require(data is None or len(data) == 1, f"the data must have one axis, got {show(data)}. Use ravel().")
    require(attrs.minlength >= 0, f"minlength must not be negative, got {attrs.minlength}.")


def _bincount_type(data: torch.dtype, weights: torch.dtype | None = None) -> torch.dtype:
    require(not data.is_floating_point, f"the data must be integers, got {dtypes.NAMES[data]}. Convert with astype().")
    dtype = weights or data
    return dtype if dtype.is_floating_point or dtype is torch.int32 else torch.int64


@np_op(
    "_npi_bincount",
    shape=_bincount_shape,
    dtype=result_type(lambda attrs, *types: _bincount_type(*types)),
    inputs=lambda attrs: ("data", "weights")[: 1 + attrs.has_weights],
)
def bincount(data: Tensor, weights: Tensor | None = None, *, minlength: int = 0, has_weights: bool = False) -> Tensor:
    lowest, highest = map(int, data.long().aminmax()) if len(data) else (0, -1)
    require(lowest >= 0, f"the data must not be negative, got {lowest}.")
    totals = _totals(data.long(), weights, max(minlength, highest + 1))
    return as_type(totals, _bincount_type(data.dtype, None if weights is None else weights.dtype))


def _histogram_shape(attrs: Attrs, data: Shape, *others: Shape) -> list[Shape]:
    count, span = attrs.bin_cnt, attrs.range
    if count is None:
        edges = others[0]
        require(len(edges) == 1 and edges[0] > 1, f"bins must be a vector of two edges or more, got {show(edges)}.")
        count = edges[0] - 1
    require(count > 0, f"bins must be positive, got {count}.")
    require(span is None or (len(span) == 2 and span[0] <= span[1]), f"range must be (lowest, highest), got {span}.")
    if attrs.has_weights:
        require(others[-1] == data, f"weights must have the shape of the data, {show(data)}, got {show(others[-1])}.")
    return [(count,), (count + 1,)]


def _histogram_types(attrs: Attrs, data: torch.dtype, *others: torch.dtype) -> list[torch.dtype]:
    edges = others[0] if attrs.bin_cnt is None else floating(data)
    counts = summed_type(None, others[-1]) if attrs.has_weights else torch.int64
    return [torch.promote_types(floating(edges), floating(counts)) if attrs.density else counts, edges]


def _equal_edges(elements: Tensor, count: int, span: tuple[float, ...] | None) -> Tensor:
    low, high = span or (map(float, elements.aminmax()) if len(elements) else (0.0, 1.0))
    require(math.isfinite(high - low), f"the range must be finite, got ({low}, {high}). Give one as range.")
    margin = 0.5 if low == high else 0
    # Made on the CPU, so that an element on an edge falls into the same bin on every device.
    return torch.linspace(low - margin, high + margin, count + 1, dtype=elements.dtype).to(elements.device)


@np_op(
    "_npi_histogram",
    shape=forward(_histogram_shape),
    dtype=result_type(_histogram_types),
    inputs=lambda attrs: ["data", *["bins"] * (attrs.bin_cnt is None), *["weights"] * attrs.has_weights],
    outputs=numbered(2),
)
def histogram(
    data: Tensor,
    *others: Tensor,
    bin_cnt: int | None = None,
    range: tuple[Double, ...] | None = None,
    has_weights: bool = False,
    density: bool = False,
) -> tuple[Tensor, Tensor]:
    attrs = Attrs(bin_cnt=bin_cnt, has_weights=has_weights, density=density)
    count_type, edge_type = _histogram_types(attrs, data.dtype, *(each.dtype for each in others))
    elements = data.detach().flatten().to(widest_float(data.device))
    if bin_cnt is None:
        edges = others[0].detach().to(elements.dtype, copy=True)
        require((edges[1:] >= edges[:-1]).all(), "the edges in bins must not decrease.")
    else:
        edges = _equal_edges(elements, bin_cnt, range)
        if data.is_floating_point():  # an element that equals an edge as it is returned belongs above it
            edges = edges.to(edge_type).to(elements.dtype)
    inside = (elements >= edges[0]) & (elements <= edges[-1])
    bins = torch.bucketize(elements[inside], edges[1:-1], right=True)
    counts = _totals(bins, others[-1].flatten()[inside] if has_weights else None, len(edges) - 1)
    return (counts / edges.diff() / counts.sum() if density else counts).to(count_type), edges.to(edge_type)
