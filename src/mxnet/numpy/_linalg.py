"""The linear algebra that arrays and symbols share."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from mxnet._core.ops.numpy.norms import Flag
from mxnet.numpy import _elementwise, _reductions
from mxnet.numpy._dispatch import Tensor, call, is_number

__all__ = [
    "cholesky", "det", "eig", "eigh", "eigvals", "eigvalsh", "inv", "norm", "pinv", "slogdet", "solve", "svd",
    "tensorinv", "tensorsolve",
]  # fmt: skip


def norm(x: Tensor, ord: Any = None, axis: int | Sequence[int] | None = None, keepdims: bool = False) -> Tensor:
    """The norm of vectors or of matrices. Integers give float32.

    Parameters
    ----------
    x
        An array of any shape.
    ord
        None is the root of the sum of squares. For vectors, a number gives ``sum(abs(x) ** ord) ** (1 / ord)``, inf
        the largest magnitude, and 0 the count of elements that are not 0. For matrices, 1 gives the largest sum of
        magnitudes in a column, inf that in a row, 2 the largest singular value, ``"nuc"`` their sum, and ``"fro"`` the
        same as None. Minus inf, and for matrices -1 and -2, give the smallest. ``"inf"`` and ``"-inf"`` may be text.
    axis
        One axis for vectors, or two for matrices. None means all, of which there may be more only if ``ord`` is None.
    keepdims
        Whether those axes stay, with size 1.

    Examples
    --------
    >>> mx.np.linalg.norm(mx.np.array([[3, 4], [0, -2]]), axis=1)
    array([5., 2.])
    """
    axes: Any = axis if axis is None else tuple(axis) if isinstance(axis, Sequence) else (axis,)
    count = 0 if axes is None else len(axes)
    if ord in (None, "fro", "f", "nuc"):
        flag = Flag.NUCLEAR if ord == "nuc" else Flag.FLATTENED if ord is None and axes is None else Flag.FROBENIUS
        ord = 2
    elif is_number(ord) or ord in ("inf", "-inf"):
        ord = float(ord)
        if (math.isinf(ord) and count in (1, 2)) or (abs(ord) == 1 and count == 2):
            return _extreme_magnitude(x, ord, axes, keepdims)
        flag = Flag.SPECTRAL if count == 2 else Flag.BY_ORDER
    else:
        raise ValueError(f"norm(): ord must be None, a number, 'fro', 'nuc', 'inf' or '-inf', got {ord!r}.")
    return call("_npi_norm", x, ord=ord, axis=axes, keepdims=keepdims, flag=int(flag))


def _extreme_magnitude(x: Tensor, ord: float, axes: tuple[int, ...], keepdims: bool) -> Tensor:
    """The norms that MXNet's operator refuses, in operators that it runs."""
    magnitudes = _elementwise.absolute(call("_npi_true_divide_scalar", x, scalar=1))  # makes integers float32
    if len(axes) == 2:
        magnitudes = _reductions.sum(magnitudes, axes[1] if math.isinf(ord) else axes[0], keepdims=True)
    return (_reductions.max if ord > 0 else _reductions.min)(magnitudes, axes, keepdims)


def svd(a: Tensor) -> tuple[Tensor, ...]:
    """The reduced singular value decomposition ``(u, s, v)``, so that ``a = (u * s[..., None, :]) @ v``.

    For ``a`` of shape ``(..., m, n)`` and ``k = min(m, n)``, ``u`` is ``(..., m, k)`` with orthonormal columns, ``s``
    is ``(..., k)`` and descends, and ``v`` is ``(..., k, n)`` with orthonormal rows. Their signs are arbitrary.
    """
    return tuple(call("_npi_svd", a))


def cholesky(a: Tensor) -> Tensor:
    """The lower triangular ``L`` of ``a = L @ L.T``, for symmetric, positive-definite matrices ``(..., n, n)``.

    Only the lower triangle of ``a`` is read. The gradient is symmetric.
    """
    return call("_npi_cholesky", a)


def inv(a: Tensor) -> Tensor:
    """The inverse of each matrix in ``a``, of shape ``(..., n, n)``. A singular one is an error.

    Examples
    --------
    >>> mx.np.linalg.inv(mx.np.array([[2, 0], [0, 4]])).tolist()
    [[0.5, 0.0], [0.0, 0.25]]
    """
    return call("_npi_inv", a)


def det(a: Tensor) -> Tensor:
    """The determinant of each matrix in ``a``, of shape ``(..., n, n)``."""
    return call("_npi_det", a)


def slogdet(a: Tensor) -> list[Tensor]:
    """The sign of each determinant of ``a``, and the logarithm of its magnitude. A singular matrix gives 0 and -inf."""
    return call("_npi_slogdet", a)


def solve(a: Tensor, b: Tensor) -> Tensor:
    """The ``x`` of ``a @ x = b``. A singular matrix is an error.

    Parameters
    ----------
    a
        Square matrices, of shape ``(..., n, n)``.
    b
        Vectors ``(..., n)`` if it has one axis or one fewer than ``a``, and else matrices ``(..., n, k)``. The leading
        axes are broadcast.
    """
    return call("_npi_solve", a, b)


def pinv(a: Tensor, rcond: Any = 1e-15, hermitian: bool = False) -> Tensor:
    """The Moore-Penrose inverse, which gives least-squares solutions.

    Parameters
    ----------
    a
        Matrices of shape ``(..., m, n)``. The result is ``(..., n, m)``.
    rcond
        Singular values up to this share of the largest count as 0. An array gives each matrix its own. Rounding in
        float32 leaves values far above the default, so for a matrix without full rank give about 1e-6.
    hermitian
        Take the matrices to be symmetric, and read only their lower triangles.
    """
    if is_number(rcond):
        return call("_npi_pinv_scalar_rcond", a, rcond=rcond, hermitian=hermitian)
    return call("_npi_pinv", a, rcond, hermitian=hermitian)


def tensorinv(a: Tensor, ind: int = 2) -> Tensor:
    """The inverse of ``a`` as a matrix whose rows are its first ``ind`` axes. In the result those axes come last."""
    return call("_npi_tensorinv", a, ind=ind)


def tensorsolve(a: Tensor, b: Tensor, axes: Sequence[int] | None = None) -> Tensor:
    """The ``x`` of ``tensordot(a, x, x.ndim) = b``.

    Parameters
    ----------
    a
        Of shape ``b.shape + x.shape``, where ``x`` has as many elements as ``b``.
    b
        The right-hand side.
    axes
        Axes of ``a`` to move to its end first.
    """
    return call("_npi_tensorsolve", a, b, a_axes=() if axes is None else axes)


def eig(a: Tensor) -> tuple[Tensor, ...]:
    """The eigenvalues of the matrices ``a``, in no set order, and their unit eigenvectors as columns.

    Complex eigenvalues are an error, since no array can hold them.
    """
    return tuple(call("_npi_eig", a))


def eigvals(a: Tensor) -> Tensor:
    """The eigenvalues of the matrices ``a``, in no set order. Complex ones are an error."""
    return call("_npi_eigvals", a)


def eigh(a: Tensor, UPLO: str = "L") -> tuple[Tensor, ...]:
    """The ascending eigenvalues of the symmetric matrices ``a``, and their unit eigenvectors as columns.

    ``UPLO`` is the triangle that is read: ``"L"`` for the lower, or ``"U"``. The gradient is symmetric.
    """
    return tuple(call("_npi_eigh", a, UPLO=UPLO))


def eigvalsh(a: Tensor, UPLO: str = "L") -> Tensor:
    """The ascending eigenvalues of the symmetric matrices ``a``. ``UPLO`` is as in ``eigh``."""
    return call("_npi_eigvalsh", a, UPLO=UPLO)
