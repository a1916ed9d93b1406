"""Reductions along axes. Half-precision data accumulates in float32, and small integers in int64."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import warn
from mxnet._core.kernels import division
from mxnet._core.registry.attributes import Attrs, DType, Ints
from mxnet._core.registry.integer_gradients import proxy_of, widest_float, with_proxy
from mxnet._core.registry.operators import numbered, op
from mxnet._core.registry.rules import (
    UNKNOWN,
    Shape,
    ShapeRule,
    Shapes,
    Types,
    axis_index,
    declared_type,
    float_type,
    known,
    require,
)

Formula = Callable[[Tensor, Ints], Tensor]  # reduces the given axes, of which there is at least one

_KEEPDIMS = """
keepdims : bool
    Leave each reduced axis in the result, with size 1. A result without any axis has the shape ``(1,)``.
"""


class Plan(NamedTuple):
    axes: Ints
    kept: Shape  # the input's shape, with 1 for each reduced axis
    result: Shape


@functools.lru_cache(maxsize=1024)
def _plan(shape: Shape, axis: Ints | int | None, keepdims: bool = False, exclude: bool = False) -> Plan:
    """No axes mean all axes, even with ``exclude``. A result without axes has the shape (1,)."""
    rank = len(shape)
    named = [axis_index(each, rank) for each in ((axis,) if isinstance(axis, int) else axis or ())]
    require(len(set(named)) == len(named), f"each axis may be named once, got {axis}.")
    axes = tuple(index for index in range(rank) if not named or (index in named) != exclude)
    kept = tuple(1 if index in axes else size for index, size in enumerate(shape))
    result = kept if keepdims else tuple(size for index, size in enumerate(shape) if index not in axes)
    return Plan(axes, kept, result or (1,))


def _reduce(formula: Formula, data: Tensor, plan: Plan) -> Tensor:
    # To PyTorch no axes would mean all of them.
    reduced = formula(data, plan.axes) if plan.axes else formula(data.unsqueeze(-1), (data.dim(),))
    return reduced if reduced.shape == plan.result else reduced.reshape(plan.result)


def _reduced_shape(needs_elements: bool = False) -> ShapeRule:
    def rule(shapes: Shapes, attrs: Attrs) -> None:
        if (data := shapes.inputs[0]) is not None:
            plan = _plan(data, attrs.axis, attrs.keepdims, getattr(attrs, "exclude", False))
            require(not needs_elements or all(data[axis] for axis in plan.axes), "an axis to reduce is empty.")
            shapes.output(0, plan.result)

    return rule


def _sum(data: Tensor, axes: Ints) -> Tensor:
    return data.sum(axes)  # PyTorch widens the accumulator itself


def _mean(data: Tensor, axes: Ints) -> Tensor:
    if math.prod([data.shape[axis] for axis in axes]) == 1:  # how many losses end; a copy is cheaper both ways
        return data.squeeze(axes).clone()
    if data.is_floating_point():
        return division.average(data.to(dtypes.accumulator(data.dtype)), axes)
    return torch.div(data.sum(axes), math.prod(data.shape[axis] for axis in axes), rounding_mode="trunc")


def _product(data: Tensor, axes: Ints) -> Tensor:
    last = tuple(range(-len(axes), 0))
    return _widened(data).movedim(axes, last).flatten(last[0]).prod(-1)


def _widened(data: Tensor) -> Tensor:
    return data.to(dtypes.accumulator(data.dtype))


def _gradient_to_every_tie(grads: Sequence[Tensor], inputs: Any, outputs: Any, **attrs: Any) -> Tensor:
    """PyTorch would share the gradient among ties."""
    kept = _plan(inputs[0].shape, **attrs).kept
    return grads[0].reshape(kept) * (inputs[0] == outputs[0].reshape(kept))


_REDUCER_DOC = """{summary} along ``axis``. By default, of everything.

The result has the data's type.{ties}

Parameters
----------
data : NDArray or Symbol
    An array of any shape.
axis : int or tuple of int
    The axes to reduce. Negative ones count from the last. None or ``()`` means all, even with ``exclude``.
{keepdims}
exclude : bool
    Reduce the axes that ``axis`` does not name.

Examples
--------
>>> mx.nd.{name}(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
{of_rows}
"""


def _reducer(names: str, formula: Formula, summary: str, of_rows: list[float], *, extreme: bool = False) -> None:
    def compute(data: Tensor, *, axis: Ints | None = None, keepdims: bool = False, exclude: bool = False) -> Tensor:
        reduced = _reduce(formula, data, _plan(data.shape, axis, keepdims, exclude))
        return reduced if reduced.dtype is data.dtype else reduced.to(data.dtype)

    name, *aliases = names.split()
    compute.__name__ = name
    compute.__doc__ = _REDUCER_DOC.format(
        summary=summary,
        ties=" Elements that tie for it each get the whole gradient." if extreme else "",
        keepdims=_KEEPDIMS.strip(),
        name=f"_internal.{name}" if name.startswith("_") else name,
        of_rows=of_rows,
    )
    op(
        name,
        *aliases,
        shape=_reduced_shape(needs_elements=extreme),
        backward=_gradient_to_every_tie if extreme else None,
        methods=() if name.startswith("_") else (name,),
    )(compute)


_reducer("sum sum_axis", _sum, "The sum", [3.0, 7.0])
_reducer("mean", _mean, "The mean", [1.5, 3.5])
_reducer("prod", _product, "The product", [2.0, 12.0])
_reducer("nansum", lambda data, axes: _sum(data.masked_fill(data.isnan(), 0), axes), "The sum without NaNs", [3.0, 7.0])
_reducer(
    "nanprod",
    lambda data, axes: _product(data.masked_fill(data.isnan(), 1), axes),
    "The product without NaNs",
    [2.0, 12.0],
)
_reducer("_square_sum", lambda data, axes: _sum(_widened(data).square(), axes), "The sum of squares", [5.0, 25.0])
_reducer("max max_axis", torch.amax, "The largest element", [2.0, 4.0], extreme=True)
_reducer("min min_axis", torch.amin, "The smallest element", [1.0, 3.0], extreme=True)


def _norm_type(types: Types, attrs: Attrs) -> None:
    declared_type(types, Attrs(dtype=attrs.out_dtype))


def _norm_gradient(
    grads: Sequence[Tensor], inputs: Any, outputs: Any, *, ord: int, axis: Ints | None, **others: Any
) -> Tensor:
    data, kept = inputs[0], _plan(inputs[0].shape, axis).kept
    if ord == 1:
        return grads[0].reshape(kept) * data.sign()
    length = outputs[0].reshape(kept)
    return grads[0].reshape(kept) * (data / length.masked_fill(length == 0, 1))  # 0 at the origin, as for ord=1


@op("norm", shape=_reduced_shape(), dtype=_norm_type, backward=_norm_gradient, methods=("norm",))
@fill_doc(keepdims=_KEEPDIMS)
def norm(
    data: Tensor,
    *,
    ord: Literal[1, 2] = 2,
    axis: Ints | None = None,
    out_dtype: DType | None = None,
    keepdims: bool = False,
) -> Tensor:
    """The L1 or L2 norm of the elements along ``axis``. By default, of all of them.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    ord : {1, 2}
        1 sums the magnitudes, and 2 takes the root of the sum of squares.
    axis : tuple of int
        One axis or several. Over two axes, the L2 norm is the Frobenius norm.
    out_dtype : str or numpy.dtype
        The type of the result. None keeps that of the data.
    {keepdims}

    Examples
    --------
    >>> mx.nd.norm(mx.nd.array([[3, 4], [0, -2]]), axis=1).asnumpy().tolist()
    [5.0, 2.0]
    """

    def formula(data: Tensor, axes: Ints) -> Tensor:
        if ord == 1 and not data.is_floating_point():
            return data.long().abs().sum(axes)
        # Squares can leave a type's range where the norm does not: use a wider type or, if there is none, a scale.
        wide = widest_float(data.device)
        if data.dtype is not wide or ord == 1 or not data.numel():
            return torch.linalg.vector_norm(data.to(wide), ord, axes)
        scale = data.abs().amax(axes, keepdim=True).clamp(torch.finfo(wide).tiny, torch.finfo(wide).max)
        return torch.linalg.vector_norm(data / scale, ord, axes, keepdim=True) * scale

    return _reduce(formula, data, _plan(data.shape, axis, keepdims)).to(out_dtype or data.dtype)


def _moments_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(attrs.axes, "axes must name at least one axis. For the moments of the whole array, name all of them.")
    if (data := shapes.inputs[0]) is not None:
        for index in range(2):
            shapes.output(index, _plan(data, attrs.axes, attrs.keepdims).result)


@op("moments", shape=_moments_shape, dtype=float_type, outputs=numbered(2))
@fill_doc(keepdims=_KEEPDIMS)
def moments(data: Tensor, *, axes: Ints | None = None, keepdims: bool = False) -> tuple[Tensor, Tensor]:
    """The mean and the biased variance along ``axes``.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    axes : tuple of int
        The axes to reduce. At least one must be named.
    {keepdims}
    """
    plan = _plan(data.shape, axes, keepdims)
    variance, mean = torch.var_mean(_widened(data), plan.axes, correction=0)
    return mean.reshape(plan.result).to(data.dtype), variance.reshape(plan.result).to(data.dtype)


def _position(find: Callable[..., Tensor], data: Tensor, axis: int | None, keepdims: bool) -> Tensor:
    length = data.numel() if axis is None else data.shape[axis]
    if length - 1 > dtypes.largest_whole(data.dtype):
        name = dtypes.NAMES[data.dtype]
        warn(f"argmax and argmin answer in the data's type, and {name} cannot hold all {length} positions. Cast first.")
    positions = find(data.to(torch.uint8) if data.dtype is torch.bool else data.detach(), axis)
    return positions.reshape(_plan(data.shape, axis, keepdims).result).to(data.dtype)


@op("argmax", shape=_reduced_shape(needs_elements=True), methods=("argmax",))
@fill_doc(keepdims=_KEEPDIMS)
def argmax(data: Tensor, *, axis: int | None = None, keepdims: bool = False) -> Tensor:
    """The position of the first largest element along ``axis``, or in the flattened array, in the data's type.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    axis : int
        The axis to search along. None searches the whole array.
    {keepdims}

    Examples
    --------
    >>> mx.nd.argmax(mx.nd.array([[1, 9, 2], [7, 3, 7]]), axis=1).asnumpy().tolist()
    [1.0, 0.0]
    """
    return _position(torch.argmax, data, axis, keepdims)


@op("argmin", shape=_reduced_shape(needs_elements=True), methods=("argmin",))
@fill_doc(keepdims=_KEEPDIMS)
def argmin(data: Tensor, *, axis: int | None = None, keepdims: bool = False) -> Tensor:
    """The position of the first smallest element along ``axis``, or in the flattened array, in the data's type.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    axis : int
        The axis to search along. None searches the whole array.
    {keepdims}

    Examples
    --------
    >>> mx.nd.argmin(mx.nd.array([[1, 9, 2], [7, 3, 7]]), axis=1).asnumpy().tolist()
    [0.0, 1.0]
    """
    return _position(torch.argmin, data, axis, keepdims)


def _channel_shape(shapes: Shapes, attrs: Attrs) -> None:
    _reduced_shape(needs_elements=True)(shapes, Attrs(axis=1, keepdims=False))


@op("argmax_channel", shape=_channel_shape, methods=("argmax_channel",))
def argmax_channel(data: Tensor) -> Tensor:
    """``argmax`` along axis 1.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of two axes or more. The result lacks axis 1.
    """
    return argmax(data, axis=1)


def _cumsum_shape(shapes: Shapes, attrs: Attrs) -> None:
    data = shapes.inputs[0]
    if attrs.axis is None:
        shapes.output(0, (math.prod(data) if known(data) else UNKNOWN,))
        return
    shapes.unify()
    if data is not None:
        axis_index(attrs.axis, len(data))


@op("cumsum", shape=_cumsum_shape, dtype=declared_type)
def cumsum(a: Tensor, *, axis: int | None = None, dtype: DType | None = None) -> Tensor:
    """The running sum along ``axis``, or of the flattened array. The elements are first cast to ``dtype``.

    Parameters
    ----------
    a : NDArray or Symbol
        An array of any shape.
    axis : int
        The axis to sum along. None gives a vector.
    dtype : str or numpy.dtype
        The type of the result. None keeps that of ``a``.

    Examples
    --------
    >>> mx.nd.cumsum(mx.nd.array([1, 2, 3])).asnumpy().tolist()
    [1.0, 3.0, 6.0]
    """

    def running_sum(terms: Tensor) -> Tensor:
        return terms.flatten().cumsum(0) if axis is None else terms.cumsum(axis)

    dtype = dtype or a.dtype
    sums = running_sum(_widened(a.to(dtype))).to(dtype)
    if a.is_floating_point() != dtype.is_floating_point and proxy_of(a).requires_grad:
        return with_proxy(sums, running_sum(proxy_of(a)))
    return sums
