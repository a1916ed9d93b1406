# Written by tools/write_stubs.py from the operator registry. Do not edit.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from typing import Any, Literal

from mxnet.symbol.symbol import Symbol

__all__ = ['det', 'extractdiag', 'extracttrian', 'gelqf', 'gemm', 'gemm2', 'inverse', 'makediag', 'maketrian', 'potrf', 'potri', 'slogdet', 'sumlogdiag', 'syevd', 'syrk', 'trmm', 'trsm']

def det(A: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The determinant of a square matrix."""
def extractdiag(A: Symbol | None = None, offset: int = 0, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The diagonal of a square matrix, ``offset`` places above the main one."""
def extracttrian(A: Symbol | None = None, offset: int = 0, lower: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The triangle that begins at the diagonal ``offset``. If that is 0, ``lower`` picks the side."""
def gelqf(A: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Q and L of ``A = L @ Q``, where L is lower triangular and Q has orthonormal rows."""
def gemm(A: Symbol | None = None, B: Symbol | None = None, C: Symbol | None = None, transpose_a: bool = False, transpose_b: bool = False, alpha: float = ..., beta: float = ..., axis: int = -2, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``alpha * A @ B + beta * C``, with either factor transposed. The rows run along ``axis``."""
def gemm2(A: Symbol | None = None, B: Symbol | None = None, transpose_a: bool = False, transpose_b: bool = False, alpha: float = ..., axis: int = -2, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``alpha * A @ B``, with either factor transposed. The rows run along ``axis``."""
def inverse(A: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The inverse of a square matrix."""
def makediag(A: Symbol | None = None, offset: int = 0, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """A square matrix of zeros with the vector as its diagonal, ``offset`` places above the main one."""
def maketrian(A: Symbol | None = None, offset: int = 0, lower: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The reverse of ``extracttrian``, with zeros outside the triangle."""
def potrf(A: Symbol | None = None, lower: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The Cholesky factor of a symmetric, positive-definite matrix."""
def potri(A: Symbol | None = None, lower: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The inverse of the matrix whose Cholesky factor is A."""
def slogdet(A: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The sign of the determinant, and the logarithm of its magnitude."""
def sumlogdiag(A: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The sum of the logarithms of the diagonal of a square matrix."""
def syevd(A: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The eigenvectors, as rows, and the ascending eigenvalues of a symmetric matrix."""
def syrk(A: Symbol | None = None, transpose: bool = False, alpha: float = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``alpha * A @ A.T``, or with ``transpose``, ``alpha * A.T @ A``."""
def trmm(A: Symbol | None = None, B: Symbol | None = None, transpose: bool = False, rightside: bool = False, lower: bool = True, alpha: float = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``alpha * A @ B``, or with ``rightside``, ``alpha * B @ A``. Only the lower or upper triangle of A is read."""
def trsm(A: Symbol | None = None, B: Symbol | None = None, transpose: bool = False, rightside: bool = False, lower: bool = True, alpha: float = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The X of ``A @ X = alpha * B``, or with ``rightside``, of ``X @ A = alpha * B``, for triangular A."""
