# Written by tools/write_stubs.py from the operator registry. Do not edit.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from typing import Any, Literal

from mxnet.ndarray.ndarray import NDArray

__all__ = ['det', 'extractdiag', 'extracttrian', 'gelqf', 'gemm', 'gemm2', 'inverse', 'makediag', 'maketrian', 'potrf', 'potri', 'slogdet', 'sumlogdiag', 'syevd', 'syrk', 'trmm', 'trsm']

def det(A: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The determinant of a square matrix."""
def extractdiag(A: NDArray | None = None, offset: int = 0, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The diagonal of a square matrix, ``offset`` places above the main one."""
def extracttrian(A: NDArray | None = None, offset: int = 0, lower: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The triangle that begins at the diagonal ``offset``. If that is 0, ``lower`` picks the side."""
def gelqf(A: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> list[NDArray]:
    """Q and L of ``A = L @ Q``, where L is lower triangular and Q has orthonormal rows."""
def gemm(A: NDArray | None = None, B: NDArray | None = None, C: NDArray | None = None, transpose_a: bool = False, transpose_b: bool = False, alpha: float = ..., beta: float = ..., axis: int = -2, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``alpha * A @ B + beta * C``, with either factor transposed. The rows run along ``axis``."""
def gemm2(A: NDArray | None = None, B: NDArray | None = None, transpose_a: bool = False, transpose_b: bool = False, alpha: float = ..., axis: int = -2, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``alpha * A @ B``, with either factor transposed. The rows run along ``axis``."""
def inverse(A: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The inverse of a square matrix."""
def makediag(A: NDArray | None = None, offset: int = 0, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """A square matrix of zeros with the vector as its diagonal, ``offset`` places above the main one."""
def maketrian(A: NDArray | None = None, offset: int = 0, lower: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The reverse of ``extracttrian``, with zeros outside the triangle."""
def potrf(A: NDArray | None = None, lower: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The Cholesky factor of a symmetric, positive-definite matrix."""
def potri(A: NDArray | None = None, lower: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The inverse of the matrix whose Cholesky factor is A."""
def slogdet(A: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> list[NDArray]:
    """The sign of the determinant, and the logarithm of its magnitude."""
def sumlogdiag(A: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The sum of the logarithms of the diagonal of a square matrix."""
def syevd(A: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> list[NDArray]:
    """The eigenvectors, as rows, and the ascending eigenvalues of a symmetric matrix."""
def syrk(A: NDArray | None = None, transpose: bool = False, alpha: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``alpha * A @ A.T``, or with ``transpose``, ``alpha * A.T @ A``."""
def trmm(A: NDArray | None = None, B: NDArray | None = None, transpose: bool = False, rightside: bool = False, lower: bool = True, alpha: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``alpha * A @ B``, or with ``rightside``, ``alpha * B @ A``. Only the lower or upper triangle of A is read."""
def trsm(A: NDArray | None = None, B: NDArray | None = None, transpose: bool = False, rightside: bool = False, lower: bool = True, alpha: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The X of ``A @ X = alpha * B``, or with ``rightside``, of ``X @ A = alpha * B``, for triangular A."""
