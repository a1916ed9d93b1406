"""Products with a sparse factor."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from mxnet._core.kernels.sparse import formats, products
from mxnet._core.kernels.sparse.formats import CSR, DENSE, ROW_SPARSE, Csr, RowSparse, Stored
from mxnet._core.kernels.sparse.linking import dense_form
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.storage import Stypes, computes_densely, gradient_storage, kernel, takes

Rows = Tensor | RowSparse


def _result_stype(attrs: Attrs, stypes: Stypes) -> str:
    if attrs.forward_stype is not None:
        return str(attrs.forward_stype)
    if stypes in ((CSR, DENSE), (CSR, ROW_SPARSE)) and attrs.transpose_a and not attrs.transpose_b:
        return ROW_SPARSE
    return CSR if stypes == (DENSE, CSR) and not attrs.transpose_a else DENSE


def _reshaped(array: Rows, items: Sequence[int]) -> Rows:
    """With each item of the first axis in the shape ``items``."""
    if array.shape[1:] == items:
        return array
    if isinstance(array, Tensor):
        return array.reshape(len(array), *items)
    return RowSparse(array.data.reshape(len(array.data), *items), array.indices, (len(array), *items))


def _matrix(array: Stored) -> Rows:
    array = array.to_dense() if isinstance(array, Csr) else array
    assert isinstance(array, Tensor | RowSparse)
    return _reshaped(array, (math.prod(array.shape[1:]),))


def _times(matrix: Csr, transpose: bool, other: Stored) -> Rows:
    """The sum is over the first axis of ``other``, which may have any number of further ones."""
    multiply = products.transposed_product if transpose else products.product
    return _reshaped(multiply(matrix, _matrix(other)), other.shape[1:])


def _gradient_of_matrix(transpose: bool, other: Stored, grad: Stored) -> Tensor:
    """That of the CSR factor of ``_times``. It is dense, since the zeros have gradients too."""
    first, second = (other, grad) if transpose else (grad, other)
    return dense_form(_matrix(first)) @ dense_form(_matrix(second)).T


def _left_rule(attrs: Attrs, stypes: Stypes) -> str | None:
    fits = stypes == (CSR, DENSE) or (stypes == (CSR, ROW_SPARSE) and not attrs.transpose_b)
    return _result_stype(attrs, stypes) if fits else None


def _left_gradients(
    grads: Sequence[Stored],
    inputs: Sequence[Any],
    outputs: Any,
    needed: Sequence[bool],
    *,
    transpose_a: bool,
    transpose_b: bool,
    forward_stype: str | None,
) -> tuple[Stored | None, Stored | None]:
    lhs, rhs = inputs
    left = right = None
    if needed[0]:
        left = _gradient_of_matrix(transpose_a, rhs.movedim(-1, 0) if transpose_b else rhs, grads[0])
    if needed[1]:
        right = _times(lhs, not transpose_a, grads[0])
        right = dense_form(right).movedim(0, -1) if transpose_b else right
    return left, right


@kernel("dot", _left_rule, backward=_left_gradients)
def _csr_on_left(lhs: Csr, rhs: Any, **attrs: Any) -> Stored:
    result = _times(lhs, attrs["transpose_a"], rhs.movedim(-1, 0) if attrs["transpose_b"] else rhs)
    return formats.converted(result, _result_stype(Attrs(**attrs), (CSR, formats.stype_of(rhs))))


def _right_gradients(
    grads: Sequence[Stored],
    inputs: Sequence[Any],
    outputs: Any,
    needed: Sequence[bool],
    *,
    transpose_a: bool,
    transpose_b: bool,
    forward_stype: str | None,
) -> tuple[Stored | None, Stored | None]:
    (lhs, rhs), grad = inputs, dense_form(grads[0]).movedim(-1, 0)
    left = right = None
    if needed[0]:
        left = dense_form(_times(rhs, transpose_b, grad))
        left = left if transpose_a else left.movedim(0, -1)
    if needed[1]:
        right = _gradient_of_matrix(not transpose_b, lhs if transpose_a else lhs.movedim(-1, 0), grad)
    return left, right


@kernel(
    "dot",
    lambda attrs, stypes: _result_stype(attrs, stypes) if stypes == (DENSE, CSR) else None,
    backward=_right_gradients,
)
def _csr_on_right(lhs: Tensor, rhs: Csr, **attrs: Any) -> Any:
    stype = _result_stype(Attrs(**attrs), (DENSE, CSR))
    if lhs.dim() != 2 and stype == CSR and attrs["forward_stype"] is None:
        return NotImplemented
    columns = _times(rhs, not attrs["transpose_b"], lhs if attrs["transpose_a"] else lhs.movedim(-1, 0))
    if isinstance(columns, Tensor) or stype != CSR or lhs.dim() != 2:
        return formats.converted(dense_form(columns).movedim(0, -1), stype)
    (width, height), stored = columns.shape, len(columns.indices)
    indptr = torch.arange(height + 1, device=lhs.device) * stored
    return Csr(columns.data.T.contiguous().view(-1), columns.indices.repeat(height), indptr, (height, width))


def _wants_sparse_result(attrs: Attrs) -> bool:
    return attrs.forward_stype not in (None, DENSE)


computes_densely(
    "dot",
    lambda attrs, stypes: attrs.forward_stype if _wants_sparse_result(attrs) else None,
    on_dense=_wants_sparse_result,
    warns=True,
)


def _gradient_stypes(attrs: Attrs, stypes: Stypes, grads: Stypes) -> Stypes:
    is_sparse = stypes[0] == CSR and not (attrs.transpose_a or attrs.transpose_b) and grads[0] != CSR
    return DENSE, ROW_SPARSE if is_sparse else DENSE


gradient_storage("dot", _gradient_stypes)

# The dense form of a row-sparse array that stores every row is its own memory, and a dense layer reads every row.
computes_densely("FullyConnected", takes(DENSE, (DENSE, ROW_SPARSE), (DENSE, ROW_SPARSE), gives=DENSE))
