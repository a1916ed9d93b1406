"""Matrix and tensor products."""

from __future__ import annotations

import functools
import math
from typing import Literal

import torch
from torch import Tensor

from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, float_type, forward, known, require, show

Storage = Literal["csr", "default", "row_sparse"]


def _require_inner_sizes(left: int, right: int) -> None:
    require(
        left == right or UNKNOWN in (left, right),
        f"the axes that are summed over must have one length, got {left} on the left and {right} on the right.",
    )


def matrix_product_shape(left: Shape, right: Shape, transpose_left: bool, transpose_right: bool) -> Shape:
    """The shape of the product of two stacks of matrices. The stacks do not broadcast."""
    require(
        len(left) == len(right) >= 2,
        f"the factors must have the same number of dimensions, 2 or more, got {show(left)} and {show(right)}.",
    )
    rows, inner_left = left[:-3:-1] if transpose_left else left[-2:]
    inner_right, columns = right[:-3:-1] if transpose_right else right[-2:]
    _require_inner_sizes(inner_left, inner_right)
    batch = Shapes.merge("the batch of the right factor", right[:-2], left[:-2]) or ()
    return (*batch, rows, columns)


def transposed(matrices: Tensor, transpose: bool) -> Tensor:
    return matrices.mT if transpose else matrices


def _dot_shape(shapes: Shapes, attrs: Attrs) -> None:
    left, right = shapes.inputs
    if left is None or right is None:
        return
    require(left and right, "the factors must have at least one dimension.")
    if len(left) == len(right) == 1:
        require(not (attrs.transpose_a or attrs.transpose_b), "two vectors cannot be transposed.")
    left = (*left[1:], left[0]) if attrs.transpose_a else left
    right = (right[-1], *right[:-1]) if attrs.transpose_b else right
    _require_inner_sizes(left[-1], right[0])
    shapes.output(0, left[:-1] + right[1:] or (1,))


@op("dot", shape=_dot_shape, dtype=float_type)
def dot(
    lhs: Tensor,
    rhs: Tensor,
    *,
    transpose_a: bool = False,
    transpose_b: bool = False,
    forward_stype: Storage | None = None,
) -> Tensor:
    """The sum of products over the last axis of ``lhs`` and the first of ``rhs``.

    For matrices this is the matrix product. The result has the other axes of ``lhs`` and then those of ``rhs``. Two
    vectors give the shape ``(1,)``.

    Parameters
    ----------
    lhs, rhs : NDArray or Symbol
        The factors, of one floating-point type.
    transpose_a : bool
        Sum over the first axis of ``lhs`` instead.
    transpose_b : bool
        Sum over the last axis of ``rhs`` instead.
    forward_stype : str
        The storage type of the result. None gives ``row_sparse`` for a transposed ``csr`` matrix times a dense or
        ``row_sparse`` one, ``csr`` for a dense matrix times a ``csr`` one, and otherwise a dense result.

    Examples
    --------
    >>> mx.nd.dot(mx.nd.array([[1, 2], [3, 4]]), mx.nd.array([[1], [10]])).asnumpy().tolist()
    [[21.0], [43.0]]
    """
    if lhs.dim() == rhs.dim() == 2:
        return transposed(lhs, transpose_a) @ transposed(rhs, transpose_b)
    axes = [0 if transpose_a else lhs.dim() - 1], [rhs.dim() - 1 if transpose_b else 0]
    return torch.atleast_1d(torch.tensordot(lhs, rhs, axes))


def _batch_dot_shape(shapes: Shapes, attrs: Attrs) -> None:
    left, right = shapes.inputs
    if left is not None and right is not None:
        require(len(left) >= 3, f"lhs must have 3 dimensions or more, got {show(left)}. For two matrices, use dot.")
        product = matrix_product_shape(left, right, attrs.transpose_a, attrs.transpose_b)
        if known((left[-2 if attrs.transpose_a else -1], right[-1 if attrs.transpose_b else -2])):  # as in MXNet
            shapes.output(0, product)


@op("batch_dot", shape=_batch_dot_shape, dtype=float_type)
def batch_dot(
    lhs: Tensor,
    rhs: Tensor,
    *,
    transpose_a: bool = False,
    transpose_b: bool = False,
    forward_stype: Storage | None = None,
) -> Tensor:
    """The products of the matrices in the last two axes. The axes before them must be alike.

    Parameters
    ----------
    lhs, rhs : NDArray or Symbol
        Of 3 axes or more: ``(..., m, k)`` and ``(..., k, n)`` after any transposition. The result is ``(..., m, n)``.
    transpose_a, transpose_b : bool
        Exchange the last two axes of ``lhs``, or of ``rhs``, first.
    forward_stype : str
        Has no effect: the result is dense.

    Examples
    --------
    >>> mx.nd.batch_dot(mx.nd.ones((5, 2, 3)), mx.nd.ones((5, 4, 3)), transpose_b=True).shape
    (5, 2, 4)
    """
    return transposed(lhs, transpose_a) @ transposed(rhs, transpose_b)


def _khatri_rao_shape(attrs: Attrs, *factors: Shape) -> Shape:
    require(
        all(len(factor) == 2 and factor[1] == factors[0][1] for factor in factors),
        "the factors must be matrices with the same number of columns.",
    )
    return math.prod(rows for rows, _ in factors), factors[0][1]


@op("khatri_rao", shape=forward(_khatri_rao_shape), may_alias=True)
def khatri_rao(*args: Tensor, num_args: int) -> Tensor:
    """The Kronecker product of the matrices, column by column.

    Parameters
    ----------
    *args : NDArray or Symbol
        Matrices with equally many columns. The result has the product of their numbers of rows.
    num_args : int
        How many matrices there are. The call fills it in.
    """
    return functools.reduce(lambda left, right: (left[:, None] * right).flatten(0, 1), args)
