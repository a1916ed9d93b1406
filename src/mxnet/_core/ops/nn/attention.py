"""The products of multi-head attention, on projections that are interleaved head by head.

A projection has the shape ``(steps, batch, heads * parts * width)``: for each head, its query, key and value (three
parts) or its key and value (two) lie side by side. Scores have the shape ``(batch * heads, query steps, key steps)``.
"""

from __future__ import annotations

import math

from torch import Tensor

from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels.precision import needs_wider_products
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, float_type, require, show

_PROJECTIONS = """
queries_keys_values : NDArray or Symbol
    Of shape ``(steps, batch, heads * 3 * width)``: for each head in turn, its query, key and value.
"""
_MEMORY = """
keys_values : NDArray or Symbol
    Of shape ``(key steps, batch, heads * 2 * width)``: for each head in turn, its key and value.
"""


def _head_sizes(shapes: Shapes, index: int, heads: int, parts: int) -> Shape:
    """The steps, batch and width of one part of one head."""
    require(heads > 0, f"heads must be at least 1, got {heads}.")
    name, shape = shapes.names[index], shapes.inputs[index] or (UNKNOWN,) * 3
    require(len(shape) == 3, f"{name} must have the shape (steps, batch, features), got {show(shape)}.")
    steps, batch, features = shape
    require(
        features == UNKNOWN or features % (heads * parts) == 0,
        f"the last axis of {name} must hold {parts} equal parts for each of {heads} heads, but has {features} values.",
    )
    return steps, batch, UNKNOWN if features == UNKNOWN else features // (heads * parts)


def _times(size: int, factor: int) -> int:
    return UNKNOWN if size == UNKNOWN else size * factor


def _self_scores_shape(shapes: Shapes, attrs: Attrs) -> None:
    steps, batch, _ = _head_sizes(shapes, 0, attrs.heads, 3)
    shapes.output(0, (_times(batch, attrs.heads), steps, steps))


def _self_values_shape(shapes: Shapes, attrs: Attrs) -> None:
    steps, batch, width = _head_sizes(shapes, 0, attrs.heads, 3)
    shapes.input(1, (_times(batch, attrs.heads), steps, steps))
    shapes.output(0, (steps, batch, _times(width, attrs.heads)))


def _cross_scores_shape(shapes: Shapes, attrs: Attrs) -> None:
    steps, batch, width = _head_sizes(shapes, 0, attrs.heads, 1)
    key_steps = _head_sizes(shapes, 1, attrs.heads, 2)[0]
    shapes.input(1, (key_steps, batch, _times(width, 2 * attrs.heads)))
    shapes.output(0, (_times(batch, attrs.heads), steps, key_steps))


def _cross_values_shape(shapes: Shapes, attrs: Attrs) -> None:
    key_steps, batch, width = _head_sizes(shapes, 0, attrs.heads, 2)
    shapes.input(1, (_times(batch, attrs.heads), UNKNOWN, key_steps))
    shapes.output(0, (_head_sizes(shapes, 1, 1, 1)[1], batch, _times(width, attrs.heads)))


def by_head(projection: Tensor, heads: int, parts: int) -> tuple[Tensor, ...]:
    """Each part, with the shape ``(batch * heads, steps, width)``. Row-major data is not copied."""
    steps, batch, features = projection.shape
    if needs_wider_products(projection):
        projection = projection.float()
    split = projection.reshape(steps, batch * heads, parts, features // (heads * parts))
    return tuple(part.transpose(0, 1) for part in split.unbind(2))


def _scores(queries: Tensor, keys: Tensor) -> Tensor:
    return queries.new_empty(()).baddbmm(queries, keys.mT, beta=0, alpha=max(queries.shape[2], 1) ** -0.5)


def _weighted(attention: Tensor, values: Tensor, heads: int) -> Tensor:
    mixed = attention.to(values.dtype).bmm(values).to(attention.dtype)
    rows, steps, width = mixed.shape
    return mixed.transpose(0, 1).reshape(steps, rows // heads, heads * width)


@op("_contrib_interleaved_matmul_selfatt_qk", shape=_self_scores_shape, dtype=float_type)
@fill_doc(projections=_PROJECTIONS)
def self_attention_scores(queries_keys_values: Tensor, *, heads: int) -> Tensor:
    """Each head's ``queries @ keys.T / sqrt(width)``, from ``(steps, batch, heads * 3 * width)``.

    The result has the shape ``(batch * heads, query steps, key steps)``.

    Parameters
    ----------
    {projections}
    heads : int
        The number of attention heads.
    """
    queries, keys, _ = by_head(queries_keys_values, heads, 3)
    return _scores(queries, keys).to(queries_keys_values.dtype)


@op("_contrib_interleaved_matmul_selfatt_valatt", shape=_self_values_shape, dtype=float_type)
@fill_doc(projections=_PROJECTIONS)
def self_attention_values(queries_keys_values: Tensor, attention: Tensor, *, heads: int) -> Tensor:
    """Each head's ``attention @ values``, with the shape ``(steps, batch, heads * width)``.

    Parameters
    ----------
    {projections}
    attention : NDArray or Symbol
        The weights, of shape ``(batch * heads, query steps, key steps)``.
    heads : int
        The number of attention heads.
    """
    return _weighted(attention, by_head(queries_keys_values, heads, 3)[2], heads)


@op("_contrib_interleaved_matmul_encdec_qk", shape=_cross_scores_shape, dtype=float_type)
@fill_doc(memory=_MEMORY)
def cross_attention_scores(queries: Tensor, keys_values: Tensor, *, heads: int) -> Tensor:
    """Each head's ``queries @ keys.T / sqrt(width)``, with keys from ``(key steps, batch, heads * 2 * width)``.

    The result has the shape ``(batch * heads, query steps, key steps)``.

    Parameters
    ----------
    queries : NDArray or Symbol
        Of shape ``(query steps, batch, heads * width)``.
    {memory}
    heads : int
        The number of attention heads.
    """
    return _scores(by_head(queries, heads, 1)[0], by_head(keys_values, heads, 2)[0]).to(queries.dtype)


@op("_contrib_interleaved_matmul_encdec_valatt", shape=_cross_values_shape, dtype=float_type)
@fill_doc(memory=_MEMORY)
def cross_attention_values(keys_values: Tensor, attention: Tensor, *, heads: int) -> Tensor:
    """Each head's ``attention @ values``, with the shape ``(query steps, batch, heads * width)``.

    Parameters
    ----------
    {memory}
    attention : NDArray or Symbol
        The weights, of shape ``(batch * heads, query steps, key steps)``.
    heads : int
        The number of attention heads.
    """
    return _weighted(attention, by_head(keys_values, heads, 2)[1], heads)


def _has_last_axis(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify()
    require(shapes.inputs[0] != (), "data must have at least one dimension.")


@op("_contrib_div_sqrt_dim", shape=_has_last_axis, dtype=float_type)
def div_sqrt_dim(data: Tensor) -> Tensor:
    """``data`` divided by the square root of the length of its last axis.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    """
    return data / math.sqrt(data.shape[-1])
