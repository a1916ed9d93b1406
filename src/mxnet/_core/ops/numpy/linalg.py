"""NumPy's inverses, solvers and decompositions, on stacks of matrices. They compute in float32 or float64."""

from __future__ import annotations

import functools
import math
from typing import Literal

import torch
from torch import Tensor

from mxnet._core.ops.numpy.declaring import as_type, classic, np_op, promoted, result_type
from mxnet._core.registry.attributes import Attrs, Double, Ints
from mxnet._core.registry.operators import numbered
from mxnet._core.registry.rules import Shape, broadcast, forward, require, show
from mxnet._core.registry.sizes import distinct_axes

_linalg = functools.partial(np_op, dtype=result_type(lambda attrs, *types: promoted(torch.float32, *types)))
_of_first_input = result_type(lambda attrs, dtype, *others: promoted(torch.float32, dtype))


def _real(tensor: Tensor, other: torch.dtype = torch.float32) -> Tensor:
    return as_type(tensor, promoted(torch.float32, tensor.dtype, other))


def _matrices(shape: Shape) -> Shape:
    require(len(shape) >= 2, f"it needs a matrix or a stack of them, got {show(shape)}.")
    return shape


def _squares(shape: Shape) -> Shape:
    require(_matrices(shape)[-1] == shape[-2], f"the last two axes must have one length, got {show(shape)}.")
    return shape


_same_squares = forward(lambda attrs, shape: _squares(shape))
_vector_per_matrix = forward(lambda attrs, shape: _squares(shape)[:-1])
_values_and_vectors = forward(lambda attrs, shape: [_squares(shape)[:-1], shape])


@_linalg("_npi_inv", shape=_same_squares)
def inv(A: Tensor) -> Tensor:
    return classic("_linalg_inverse")(_real(A))


@_linalg("_npi_cholesky", shape=_same_squares)
def cholesky(A: Tensor) -> Tensor:
    return classic("_linalg_potrf")(_real(A))


@_linalg("_npi_det", shape=forward(lambda attrs, shape: _squares(shape)[:-2]))
def det(A: Tensor) -> Tensor:
    return torch.linalg.det(_real(A))


@_linalg("_npi_slogdet", shape=forward(lambda attrs, shape: [_squares(shape)[:-2]] * 2), outputs=numbered(2))
def slogdet(A: Tensor) -> tuple[Tensor, ...]:
    return tuple(torch.linalg.slogdet(_real(A)))


def _holds_vectors(matrices: Shape, right: Shape) -> bool:
    return len(right) in (1, len(matrices) - 1)


def _solve_shape(attrs: Attrs, matrices: Shape, right: Shape) -> Shape:
    side, rank = _squares(matrices)[-1], 1 if _holds_vectors(matrices, right) else 2
    require(
        len(right) >= rank and right[-rank] == side,
        f"b must hold {'vectors of' if rank == 1 else 'matrices with'} {side} rows, got {show(right)}.",
    )
    return broadcast(matrices[:-2], right[:-rank]) + right[-rank:]


@_linalg("_npi_solve", shape=forward(_solve_shape))
def solve(A: Tensor, B: Tensor) -> Tensor:
    holds_vectors = _holds_vectors(A.shape, B.shape)
    columns = B.unsqueeze(-1) if holds_vectors else B
    columns = columns[(None,) * (A.dim() - columns.dim())]  # with fewer axes, PyTorch might see vectors
    solution, failures = torch.linalg.solve_ex(_real(A, B.dtype), _real(columns, A.dtype))
    require(not failures.any(), "a is singular, so there is no single solution. Use lstsq or pinv.")
    return solution.squeeze(-1) if holds_vectors else solution


def _pinv_shape(attrs: Attrs, shape: Shape, rcond: Shape = ()) -> Shape:
    *stack, rows, columns = _squares(shape) if attrs.hermitian else _matrices(shape)
    require(broadcast(shape[:-2], rcond) == shape[:-2], f"rcond must fit the stack {show(stack)}, got {show(rcond)}.")
    return *stack, columns, rows


@_linalg("_npi_pinv", shape=forward(_pinv_shape), dtype=_of_first_input)
def pinv(A: Tensor, rcond: Tensor, *, hermitian: bool = False) -> Tensor:
    return torch.linalg.pinv(_real(A), rtol=_real(rcond.detach()), hermitian=hermitian)


@_linalg("_npi_pinv_scalar_rcond", shape=forward(_pinv_shape))
def pinv_scalar_rcond(A: Tensor, *, rcond: Double = 1e-15, hermitian: bool = False) -> Tensor:
    return torch.linalg.pinv(_real(A), rtol=rcond, hermitian=hermitian)


def _tensorinv_shape(attrs: Attrs, shape: Shape) -> Shape:
    require(attrs.ind > 0, f"ind must be positive, got {attrs.ind}.")
    rows, columns = shape[: attrs.ind], shape[attrs.ind :]
    require(math.prod(rows) == math.prod(columns), f"the axes {rows} and {columns} must hold equally many elements.")
    return columns + rows


@_linalg("_npi_tensorinv", shape=forward(_tensorinv_shape))
def tensorinv(a: Tensor, *, ind: int = 2) -> Tensor:
    side = math.prod(a.shape[:ind])
    return inv(a.reshape(side, side)).reshape(a.shape[ind:] + a.shape[:ind])


def _moved_last(axes: Ints, rank: int) -> list[int]:
    last = distinct_axes(axes, rank)
    return [axis for axis in range(rank) if axis not in last] + last


def _tensorsolve_shape(attrs: Attrs, a: Shape, b: Shape) -> Shape:
    shape = tuple(a[axis] for axis in _moved_last(attrs.a_axes, len(a)))
    require(
        math.prod(shape[: len(b)]) == math.prod(b) == math.prod(shape[len(b) :]),
        f"a must have the axes of b, {show(b)}, and then axes with as many elements, got {show(shape)}.",
    )
    return shape[len(b) :]


@_linalg("_npi_tensorsolve", shape=forward(_tensorsolve_shape))
def tensorsolve(a: Tensor, b: Tensor, *, a_axes: Ints = ()) -> Tensor:
    a = a.permute(_moved_last(a_axes, a.dim()))
    return solve(a.reshape(b.numel(), b.numel()), b.flatten()).reshape(a.shape[b.dim() :])


def _svd_shape(attrs: Attrs, shape: Shape) -> list[Shape]:
    *stack, rows, columns = _matrices(shape)
    rank = min(rows, columns)
    return [(*stack, rows, rank), (*stack, rank), (*stack, rank, columns)]


@_linalg("_npi_svd", shape=forward(_svd_shape), outputs=numbered(3))
def svd(A: Tensor) -> tuple[Tensor, ...]:
    return tuple(torch.linalg.svd(_real(A), full_matrices=False))


def _real_eigenvalues(values: Tensor) -> Tensor:
    require(not values.imag.any(), "the eigenvalues are complex, which no array can hold. Use NumPy's function.")
    return values.real.clone()


@_linalg("_npi_eig", shape=_values_and_vectors, outputs=numbered(2))
def eig(A: Tensor) -> tuple[Tensor, Tensor]:
    values, vectors = torch.linalg.eig(_real(A))
    return _real_eigenvalues(values), vectors.real.clone()


@_linalg("_npi_eigvals", shape=_vector_per_matrix)
def eigvals(A: Tensor) -> Tensor:
    return eig(A)[0]  # torch.linalg.eigvals hands NaN to LAPACK unchecked


@_linalg("_npi_eigh", shape=_values_and_vectors, outputs=numbered(2))
def eigh(A: Tensor, *, UPLO: Literal["L", "U"] = "L") -> tuple[Tensor, ...]:
    return tuple(torch.linalg.eigh(_real(A), UPLO))


@_linalg("_npi_eigvalsh", shape=_vector_per_matrix)
def eigvalsh(A: Tensor, *, UPLO: Literal["L", "U"] = "L") -> Tensor:
    return torch.linalg.eigvalsh(_real(A), UPLO)
