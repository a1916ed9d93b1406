"""Summaries of whole arrays: histograms, finiteness and sums of squares."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.kernels.precision import widened
from mxnet._core.ops.tensor.whole_numbers import are_whole, evenly_spaced, is_integer
from mxnet._core.registry.attributes import Attrs, Scalar
from mxnet._core.registry.integer_gradients import widest_float
from mxnet._core.registry.operators import numbered, op, require_plausible
from mxnet._core.registry.rules import Shapes, Types, known, require, show


def _histogram_shape(shapes: Shapes, attrs: Attrs) -> None:
    count, span = attrs.bin_cnt, attrs.range
    require((count is None) == (span is None), "bin_cnt and range must be given together.")
    if count is not None:
        require(count > 0, f"bin_cnt must be positive, got {count}.")
        require(len(span) == 2 and span[0] <= span[1], f"range must be (lowest, highest), got {span}.")
    elif known(edges := shapes.inputs[1]):
        require(len(edges) == 1 and edges[0] > 1, f"bins must be a vector of two edges or more, got {show(edges)}.")
        count = edges[0] - 1
    else:
        return
    shapes.output(0, (count,))
    shapes.output(1, (count + 1,))


def _histogram_type(types: Types, attrs: Attrs) -> None:
    types.unify(outputs=[1])
    types.output(0, torch.int64)


def _equal_bins(low: float, high: float, count: int, data: Tensor) -> Tensor:
    """The edges, rounded as the data is: the counts must fit the edges as they are returned."""
    if low == high:
        low, high = low - 0.5, high + 0.5
    if is_integer(data.dtype) and are_whole(low, high):
        return evenly_spaced(int(low), int(high), count, count + 1, data.device)
    # Made on the CPU, so that an element on an edge falls into the same bin on every device.
    edges = torch.linspace(float(low), float(high), count + 1, dtype=widest_float(data.device)).to(data.device)
    return edges.to(torch.int64 if is_integer(data.dtype) else data.dtype)  # 256 is a usual last edge for uint8


@op(
    "_histogram",
    shape=_histogram_shape,
    dtype=_histogram_type,
    inputs=lambda attrs: ("data", "bins") if attrs.bin_cnt is None else ("data",),
    outputs=numbered(2),
)
def histogram(
    data: Tensor, bins: Tensor | None = None, *, bin_cnt: int | None = None, range: tuple[Scalar, ...] | None = None
) -> tuple[Tensor, Tensor]:
    """The counts and the edges of ``bin_cnt`` equal bins over ``range``, or of the bins with the given edges.

    Each bin includes its lower edge, and the last one also its upper edge.
    """
    wide = torch.int64 if is_integer(data.dtype) else widest_float(data.device)
    if bins is not None:
        edges = bins.detach().to(wide, copy=True)
        require((edges[1:] >= edges[:-1]).all(), "the edges in bins must not decrease.")
    else:
        assert bin_cnt is not None and range is not None  # the shape rule has checked
        edges = _equal_bins(range[0], range[1], bin_cnt, data).to(wide)
    elements = data.detach().flatten().to(wide)
    inside = elements[(elements >= edges[0]) & (elements <= edges[-1])]
    counts = torch.bincount(torch.bucketize(inside, edges[1:-1], right=True), minlength=len(edges) - 1)
    return counts, edges.to(data.dtype)


def _listed_arrays(attrs: Attrs) -> list[str]:
    require_plausible(attrs.num_arrays, "num_arrays")
    require(attrs.num_arrays, "num_arrays must be at least 1.")
    return [f"array_{index}" for index in range(attrs.num_arrays)]


def _float32_summary(types: Types, attrs: Attrs) -> None:
    types.output(0, torch.float32)


def _one_flag(shapes: Shapes, attrs: Attrs) -> None:
    shapes.output(0, (1,))


def _keep_earlier_failure(result: Tensor, earlier: Tensor, attrs: Attrs) -> Tensor:
    return result if attrs.init_output else result * earlier


_FINITENESS = {"shape": _one_flag, "dtype": _float32_summary, "merge_out": _keep_earlier_failure}


def _are_finite(arrays: Sequence[Tensor]) -> Tensor:
    # The extremes take one pass over memory, where isfinite() takes several. A NaN becomes both of them.
    extremes = [each for array in arrays if array.is_floating_point() and array.numel() for each in array.aminmax()]
    flags = torch.stack(extremes).isfinite() if extremes else arrays[0].new_ones(1, dtype=torch.bool)
    return flags.all(0, keepdim=True).float()


@op("all_finite", **_FINITENESS)
def all_finite(data: Tensor, *, init_output: bool = True) -> Tensor:
    """1 if no element is infinite or NaN, or else 0. Without ``init_output``, a 0 in ``out`` stays.

    The result is float32, of shape ``(1,)``.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    init_output : bool
        If False, the result is multiplied by what ``out`` holds, so that several calls can share one flag.
    """
    return _are_finite([data])


@op("multi_all_finite", inputs=_listed_arrays, **_FINITENESS)
def multi_all_finite(*data: Tensor, num_arrays: int = 1, init_output: bool = True) -> Tensor:
    """``all_finite`` of several arrays together.

    The result is float32, of shape ``(1,)``.

    Parameters
    ----------
    *data : NDArray or Symbol
        Arrays of any shapes.
    num_arrays : int
        How many arrays there are.
    init_output : bool
        If False, the result is multiplied by what ``out`` holds, so that several calls can share one flag.
    """
    return _are_finite(data)


@op(
    "multi_sum_sq",
    shape=lambda shapes, attrs: shapes.output(0, (attrs.num_arrays,)),
    dtype=_float32_summary,
    inputs=_listed_arrays,
)
def multi_sum_sq(*data: Tensor, num_arrays: int) -> Tensor:
    """The sum of the squares of each array, as a float32 vector.

    Parameters
    ----------
    *data : NDArray or Symbol
        Arrays of any shapes.
    num_arrays : int
        How many arrays there are.
    """
    return torch.stack([array.to(dtypes.accumulator(array.dtype)).square().sum().float() for array in data])


def _verdict_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify([0, 1], [])
    shapes.output(0, ())


def _verdict_type(types: Types, attrs: Attrs) -> None:
    types.unify([0, 1], [])
    types.output(0, torch.uint8)


@op("_contrib_allclose", shape=_verdict_shape, dtype=_verdict_type)
def allclose(a: Tensor, b: Tensor, *, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = True) -> Tensor:
    """1 if ``|a - b| <= atol + rtol * |b|`` everywhere, and else 0.

    Parameters
    ----------
    a, b : NDArray or Symbol
        Arrays of one shape and type.
    rtol : float
        The tolerance as a share of ``abs(b)``.
    atol : float
        The tolerance that holds even where ``b`` is 0.
    equal_nan : bool
        Count two NaNs in one place as close.
    """
    return torch.isclose(widened(a), widened(b), rtol, atol, equal_nan).all().byte()
