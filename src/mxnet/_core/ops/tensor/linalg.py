"""Linear algebra on stacks of matrices, which are in the last two axes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.docstrings import fill_doc
from mxnet._core.modes import thread
from mxnet._core.ops.tensor.products import matrix_product_shape, transposed
from mxnet._core.registry.attributes import Attrs, Double
from mxnet._core.registry.operators import Function, numbered, op
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, Types, axis_index, float_type, forward, require, show

_FACTORS = """
A, B : NDArray or Symbol
    Stacks of matrices, ``(..., m, k)`` and ``(..., k, n)`` after any transposition. The leading axes must be equal,
    and the result is ``(..., m, n)``.
"""
_PRODUCT = """
transpose_a, transpose_b : bool
    Transpose the matrices of that factor first.
alpha : float
    Multiplies the product.
axis : int
    The axis of the rows, in the inputs and the result. The columns are always along the last axis.
"""
_SQUARE = """
A : NDArray or Symbol
    A float32 or float64 matrix, or a stack of them, of shape ``(..., n, n)``.
"""
_TRIANGULAR = """
B : NDArray or Symbol
    Of shape ``(..., n, m)``, or ``(..., m, n)`` with ``rightside``. The result has its shape.
transpose : bool
    Use the transpose of the triangle.
rightside : bool
    Put the triangle on the right of the product.
lower : bool
    Read the lower triangle of ``A``, or else the upper one.
alpha : float
    Multiplies the result.
"""
_OFFSET = """
offset : int
    0 is the main diagonal. Positive ones lie above it, and negative ones below.
"""


def _full_precision(types: Types, attrs: Attrs) -> None:
    float_type(types, attrs)
    require(types.outputs[0] not in dtypes.HALF, "the data must be float32 or float64. Convert with astype().")


def _linalg(name: str, **properties: Any) -> Callable[[Function], Function]:
    return op(f"_linalg_{name}", f"linalg_{name}", **{"dtype": _full_precision, **properties})


def _side(shape: Shape) -> int:
    """The size of the square matrices in a stack."""
    require(
        len(shape) >= 2 and (shape[-1] == shape[-2] or UNKNOWN in shape[-2:]),
        f"A must be square in its last two axes, got {show(shape)}.",
    )
    return max(shape[-2:])


def _same_squares(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify()
    if shapes.inputs[0] is not None:
        _side(shapes.inputs[0])


def _number_per_matrix(shapes: Shapes, attrs: Attrs) -> None:
    if (matrices := shapes.inputs[0]) is not None:
        _side(matrices)
        shapes.output(0, matrices[:-2] or (1,))


def _determinant_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (matrices := shapes.inputs[0]) is not None:
        _side(matrices)
        for index in range(len(shapes.outputs)):
            shapes.output(index, _per_matrix(matrices))


def _per_matrix(matrices: Shape) -> Shape:
    """MXNet's files name these operators for ``mx.np.linalg`` too, where a single result has no axes."""
    return matrices[:-2] or (() if thread.modes.numpy_shapes else (1,))


def _scaled(tensor: Tensor, factor: float) -> Tensor:
    return tensor if factor == 1 else tensor * factor


def _diagonal(matrices: Tensor, offset: int = 0) -> Tensor:
    return matrices.diagonal(offset, -2, -1)


def _swapped(shape: Shape, axis: int) -> Shape:
    """``shape`` with the axis of the rows next to the last, or back again."""
    index = axis_index(axis, len(shape))
    require(index < len(shape) - 1, f"axis must not be the last one, which holds the columns, got {axis}.")
    sizes = list(shape)
    sizes[index], sizes[-2] = sizes[-2], sizes[index]
    return tuple(sizes)


def _gemm_shape(shapes: Shapes, attrs: Attrs) -> None:
    left, right = shapes.inputs[:2]
    if left is not None and right is not None:
        factors = _swapped(left, attrs.axis), _swapped(right, attrs.axis)
        shapes.output(0, _swapped(matrix_product_shape(*factors, attrs.transpose_a, attrs.transpose_b), attrs.axis))
    if len(shapes.inputs) == 3:
        shapes.input(2, shapes.outputs[0])
        shapes.output(0, shapes.inputs[2])


@_linalg("gemm2", shape=_gemm_shape, dtype=float_type)
@fill_doc(factors=_FACTORS, product=_PRODUCT)
def gemm2(
    A: Tensor, B: Tensor, *, transpose_a: bool = False, transpose_b: bool = False, alpha: Double = 1.0, axis: int = -2
) -> Tensor:
    """``alpha * A @ B``, with either factor transposed. The rows run along ``axis``.

    Parameters
    ----------
    {factors}
    {product}

    Examples
    --------
    >>> mx.nd.linalg.gemm2(mx.nd.array([[1, 2]]), mx.nd.array([[3, 4]]), transpose_b=True, alpha=2).asnumpy().tolist()
    [[22.0]]
    """
    product = transposed(A.swapaxes(axis, -2), transpose_a) @ transposed(B.swapaxes(axis, -2), transpose_b)
    return _scaled(product, alpha).swapaxes(axis, -2)


@_linalg("gemm", shape=_gemm_shape, dtype=float_type)
@fill_doc(factors=_FACTORS, product=_PRODUCT)
def gemm(
    A: Tensor,
    B: Tensor,
    C: Tensor,
    *,
    transpose_a: bool = False,
    transpose_b: bool = False,
    alpha: Double = 1.0,
    beta: Double = 1.0,
    axis: int = -2,
) -> Tensor:
    """``alpha * A @ B + beta * C``, with either factor transposed. The rows run along ``axis``.

    Parameters
    ----------
    {factors}
    C : NDArray or Symbol
        The term to add, in the shape of the result.
    {product}
    beta : float
        Multiplies ``C``. With 0, ``C`` is not read.
    """
    product = gemm2(A, B, transpose_a=transpose_a, transpose_b=transpose_b, alpha=alpha, axis=axis)
    return product.add(C, alpha=beta) if beta else product  # as in BLAS, a zero beta hides even NaN


def _syrk_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (factor := shapes.inputs[0]) is not None:
        shapes.output(0, matrix_product_shape(factor, factor, attrs.transpose, not attrs.transpose))


@_linalg("syrk", shape=_syrk_shape)
def syrk(A: Tensor, *, transpose: bool = False, alpha: Double = 1.0) -> Tensor:
    """``alpha * A @ A.T``, or with ``transpose``, ``alpha * A.T @ A``.

    Parameters
    ----------
    A : NDArray or Symbol
        A float32 or float64 stack of matrices, of shape ``(..., m, n)``.
    transpose : bool
        Give ``(..., n, n)`` instead of ``(..., m, m)``.
    alpha : float
        Multiplies the product.
    """
    return gemm2(A, A, transpose_a=transpose, transpose_b=not transpose, alpha=alpha)


def _triangular_product_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify(inputs=[1])
    triangle, other = shapes.inputs
    if other is not None:
        require(len(other) >= 2, f"B must have 2 dimensions or more, got {show(other)}.")
        side = other[-1 if attrs.rightside else -2]
        shapes.input(0, (*other[:-2], side, side))
    elif triangle is not None:
        _side(triangle)


@_linalg("trmm", shape=_triangular_product_shape)
@fill_doc(square=_SQUARE, triangular=_TRIANGULAR)
def trmm(
    A: Tensor, B: Tensor, *, transpose: bool = False, rightside: bool = False, lower: bool = True, alpha: Double = 1.0
) -> Tensor:
    """``alpha * A @ B``, or with ``rightside``, ``alpha * B @ A``. Only the lower or upper triangle of A is read.

    Parameters
    ----------
    {square}
    {triangular}
    """
    triangle = transposed(A.tril() if lower else A.triu(), transpose)
    return _scaled(B @ triangle if rightside else triangle @ B, alpha)


@_linalg("trsm", shape=_triangular_product_shape)
@fill_doc(square=_SQUARE, triangular=_TRIANGULAR)
def trsm(
    A: Tensor, B: Tensor, *, transpose: bool = False, rightside: bool = False, lower: bool = True, alpha: Double = 1.0
) -> Tensor:
    """The X of ``A @ X = alpha * B``, or with ``rightside``, of ``X @ A = alpha * B``, for triangular A.

    Parameters
    ----------
    {square}
    {triangular}
    """
    solution = torch.linalg.solve_triangular(transposed(A, transpose), B, upper=lower == transpose, left=not rightside)
    return _scaled(solution, alpha)


@_linalg("potrf", shape=_same_squares)
@fill_doc(square=_SQUARE)
def potrf(A: Tensor, *, lower: bool = True) -> Tensor:
    """The Cholesky factor of a symmetric, positive-definite matrix.

    A matrix that is not positive definite is an error. One that fails because it holds NaN gives NaN.

    Parameters
    ----------
    {square}
    lower : bool
        Give the lower triangular ``L`` of ``A = L @ L.T``, or else its transpose.
    """
    factor, failures = torch.linalg.cholesky_ex(A, upper=not lower)
    if failures.any():
        # NaN passes through, as in other operators, so that a training loop can skip the batch.
        failed, has_nan = failures != 0, A.isnan().flatten(-2).any(-1)
        require(not (failed & ~has_nan).any(), "A must be positive definite. Add a little to its diagonal.")
        factor = factor.masked_fill(failed[..., None, None], math.nan)
        return factor.tril() if lower else factor.triu()
    return factor


@_linalg("potri", shape=_same_squares)
@fill_doc(square=_SQUARE)
def potri(A: Tensor, *, lower: bool = True) -> Tensor:
    """The inverse of the matrix whose Cholesky factor is A.

    Parameters
    ----------
    {square}
    lower : bool
        Whether ``A`` is the lower factor or the upper one.
    """
    require(_diagonal(A).all(), "A must be a Cholesky factor, but it has a zero on its diagonal.")
    identity = torch.eye(A.shape[-1], dtype=A.dtype, device=A.device)
    inverse_factor = torch.linalg.solve_triangular(transposed(A, not lower), identity, upper=False)
    return inverse_factor.mT @ inverse_factor


def _gelqf_shape(attrs: Attrs, matrices: Shape) -> list[Shape]:
    require(
        len(matrices) >= 2 and matrices[-2] <= matrices[-1],
        f"A must hold matrices with no more rows than columns, got {show(matrices)}.",
    )
    return [matrices, (*matrices[:-1], matrices[-2])]


@_linalg("gelqf", shape=forward(_gelqf_shape), outputs=numbered(2))
def gelqf(A: Tensor) -> tuple[Tensor, Tensor]:
    """Q and L of ``A = L @ Q``, where L is lower triangular and Q has orthonormal rows.

    Q has the shape of ``A``, and L the shape ``(..., m, m)``.

    Parameters
    ----------
    A : NDArray or Symbol
        A float32 or float64 stack of matrices, of shape ``(..., m, n)`` with ``m <= n``.
    """
    orthonormal, triangle = torch.linalg.qr(A.mT)
    return orthonormal.mT, triangle.mT


def _syevd_shape(attrs: Attrs, matrices: Shape) -> list[Shape]:
    return [matrices, (*matrices[:-2], _side(matrices))]


def _syevd_gradient(grads: Sequence[Tensor], inputs: Any, outputs: Sequence[Tensor]) -> Tensor:
    vectors, values = outputs
    turn = grads[0] @ vectors.mT
    gaps = values[..., :, None] - values[..., None, :]
    # Equal eigenvalues leave their vectors undetermined. Skipping such pairs keeps the eigenvalues' gradient finite.
    inner = (turn - turn.mT) / (2 * gaps.masked_fill(gaps == 0, math.inf))
    return vectors.mT @ (inner + torch.diag_embed(grads[1])) @ vectors


@_linalg("syevd", shape=forward(_syevd_shape), outputs=numbered(2), backward=_syevd_gradient)
@fill_doc(square=_SQUARE)
def syevd(A: Tensor) -> tuple[Tensor, Tensor]:
    """The eigenvectors, as rows, and the ascending eigenvalues of a symmetric matrix.

    The entry of largest magnitude in each eigenvector is positive.

    The results ``U``, of shape ``(..., n, n)``, and ``L``, of shape ``(..., n)``, satisfy ``A = U.T @ diag(L) @ U``.

    Parameters
    ----------
    {square}
    """
    values, columns = torch.linalg.eigh(A)
    vectors = columns.mT
    return vectors * vectors.gather(-1, vectors.abs().argmax(-1, keepdim=True)).sign(), values


@_linalg("inverse", shape=_same_squares)
@fill_doc(square=_SQUARE)
def inverse(A: Tensor) -> Tensor:
    """The inverse of a square matrix.

    Parameters
    ----------
    {square}
    """
    result, failures = torch.linalg.inv_ex(A)
    require(not failures.any(), "A is singular, so it has no inverse.")
    return result


@_linalg("det", shape=_determinant_shape, outputs=numbered(1))
@fill_doc(square=_SQUARE)
def det(A: Tensor) -> Tensor:
    """The determinant of a square matrix.

    A result has one value for each matrix, and the shape ``(1,)`` for a single one, or ``()`` with NumPy's shapes.

    Parameters
    ----------
    {square}
    """
    return torch.linalg.det(A).reshape(_per_matrix(A.shape))


@_linalg("slogdet", shape=_determinant_shape, outputs=numbered(2))
@fill_doc(square=_SQUARE)
def slogdet(A: Tensor) -> tuple[Tensor, Tensor]:
    """The sign of the determinant, and the logarithm of its magnitude.

    A result has one value for each matrix, and the shape ``(1,)`` for a single one, or ``()`` with NumPy's shapes.

    Parameters
    ----------
    {square}
    """
    sign, logarithm = torch.linalg.slogdet(A)
    return sign.reshape(_per_matrix(A.shape)), logarithm.reshape(_per_matrix(A.shape))


@_linalg("sumlogdiag", shape=_number_per_matrix)
@fill_doc(square=_SQUARE)
def sumlogdiag(A: Tensor) -> Tensor:
    """The sum of the logarithms of the diagonal of a square matrix.

    A result has one value for each matrix, and the shape ``(1,)`` for a single one.

    Parameters
    ----------
    {square}
    """
    return torch.atleast_1d(_diagonal(A).log().sum(-1))


def _diagonal_length(matrices: Shape, offset: int) -> int:
    length = _side(matrices) - abs(offset)
    require(length > 0, f"offset must name a diagonal of {show(matrices[-2:])} matrices, got {offset}.")
    return length


def _vector_length(vectors: Shape) -> int:
    require(vectors, "A must have at least one dimension.")
    return vectors[-1]


def _extractdiag_shape(attrs: Attrs, matrices: Shape) -> Shape:
    return *matrices[:-2], _diagonal_length(matrices, attrs.offset)


@_linalg("extractdiag", shape=forward(_extractdiag_shape), may_alias=True)
@fill_doc(square=_SQUARE, offset=_OFFSET)
def extractdiag(A: Tensor, *, offset: int = 0) -> Tensor:
    """The diagonal of a square matrix, ``offset`` places above the main one.

    The result has the shape ``(..., n - abs(offset))``.

    Parameters
    ----------
    {square}
    {offset}
    """
    return _diagonal(A, offset)


def _makediag_shape(attrs: Attrs, vectors: Shape) -> Shape:
    side = _vector_length(vectors) + abs(attrs.offset)
    return *vectors[:-1], side, side


@_linalg("makediag", shape=forward(_makediag_shape))
@fill_doc(offset=_OFFSET)
def makediag(A: Tensor, *, offset: int = 0) -> Tensor:
    """A square matrix of zeros with the vector as its diagonal, ``offset`` places above the main one.

    Parameters
    ----------
    A : NDArray or Symbol
        Vectors along the last axis. Each matrix has the side ``A.shape[-1] + abs(offset)``.
    {offset}
    """
    return torch.diag_embed(A, offset)


def _triangle_positions(side: int, offset: int, lower: bool, device: torch.device) -> Tensor:
    """The places of a triangle's entries in the flattened matrix."""
    rows, columns = torch.tril_indices(side, side, -abs(offset), device=device)
    below = offset < 0 or (offset == 0 and lower)
    return rows * side + columns if below else columns * side + rows


def _extracttrian_shape(attrs: Attrs, matrices: Shape) -> Shape:
    length = _diagonal_length(matrices, attrs.offset)
    return *matrices[:-2], length * (length + 1) // 2


@_linalg("extracttrian", shape=forward(_extracttrian_shape))
@fill_doc(square=_SQUARE, offset=_OFFSET)
def extracttrian(A: Tensor, *, offset: int = 0, lower: bool = True) -> Tensor:
    """The triangle that begins at the diagonal ``offset``. If that is 0, ``lower`` picks the side.

    A lower triangle is read row by row, and an upper one column by column.

    Parameters
    ----------
    {square}
    {offset}
    lower : bool
        With ``offset=0``, whether the triangle is the lower one or the upper one.
    """
    return A.flatten(-2).index_select(-1, _triangle_positions(A.shape[-1], offset, lower, A.device))


def _side_for_triangle(entries: int, offset: int) -> int:
    length = math.isqrt(2 * entries)
    require(length * (length + 1) == 2 * entries, f"a triangle has 1, 3, 6, 10, ... entries, got {entries}.")
    return length + abs(offset)


def _maketrian_shape(attrs: Attrs, vectors: Shape) -> Shape:
    side = _side_for_triangle(_vector_length(vectors), attrs.offset)
    return *vectors[:-1], side, side


@_linalg("maketrian", shape=forward(_maketrian_shape))
@fill_doc(offset=_OFFSET)
def maketrian(A: Tensor, *, offset: int = 0, lower: bool = True) -> Tensor:
    """The reverse of ``extracttrian``, with zeros outside the triangle.

    Parameters
    ----------
    A : NDArray or Symbol
        The entries of each triangle along the last axis: 1, 3, 6, 10, ... of them.
    {offset}
    lower : bool
        With ``offset=0``, whether the triangle is the lower one or the upper one.
    """
    side = _side_for_triangle(A.shape[-1], offset)
    positions = _triangle_positions(side, offset, lower, A.device)
    return A.new_zeros(*A.shape[:-1], side * side).index_copy(-1, positions, A).unflatten(-1, (side, side))
