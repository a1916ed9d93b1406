"""The functions of ``mx.np.linalg`` that NumPy computes, on a CPU. They have no gradients, and take no symbols."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as onp

from mxnet._core.imperative.eager import deliver
from mxnet.numpy._dispatch import Tensor, as_array, is_symbol
from mxnet.numpy._on_host import run_on_host

__all__ = ["cond", "lstsq", "matrix_power", "matrix_rank", "multi_dot", "qr"]


def _through_numpy(name: str, inputs: Sequence[Any], compute: Callable[..., Any]) -> Any:
    arrays = tuple(each if is_symbol(each) else as_array(each, user=f"linalg.{name}") for each in inputs)
    return run_on_host(f"linalg.{name}", compute, arrays, {})


def cond(x: Tensor, p: Any = None) -> Any:
    """The condition number of each matrix in ``x``, in the norm whose ``ord`` is ``p``. None is the 2-norm."""
    return _through_numpy("cond", [x], lambda x: onp.linalg.cond(x, p))


def lstsq(a: Tensor, b: Tensor, rcond: Any = "warn") -> tuple[Any, ...]:
    """The ``x`` that brings ``a @ x`` closest to ``b``, the squared residuals, and the rank and singular values.

    Parameters
    ----------
    a
        A matrix of shape ``(m, n)``.
    b
        Of shape ``(m,)``, or ``(m, k)`` for ``k`` problems.
    rcond
        Singular values up to this share of the largest count as 0. ``"warn"`` is the machine's precision, and None
        that times ``max(m, n)``.
    """
    return _through_numpy("lstsq", [a, b], lambda a, b: onp.linalg.lstsq(a, b, -1 if rcond == "warn" else rcond))


def matrix_power(a: Tensor, n: int) -> Tensor:
    """Each square matrix in ``a`` to the whole power ``n``. A negative one inverts it first."""
    return _through_numpy("matrix_power", [a], lambda a: onp.linalg.matrix_power(a, n))


def matrix_rank(A: Tensor, tol: Any = None, hermitian: bool = False) -> Any:
    """How many singular values of each matrix exceed ``tol``.

    Parameters
    ----------
    A
        A vector, a matrix, or a stack of matrices.
    tol
        A number, or one for each matrix. None derives it from the size, the type and the largest singular value.
    hermitian
        Take the matrices to be symmetric, which is faster.
    """
    inputs = [A] if tol is None else [A, tol]
    return _through_numpy("matrix_rank", inputs, lambda a, tol=None: onp.linalg.matrix_rank(a, tol, hermitian))


def multi_dot(arrays: Sequence[Tensor], *, out: Tensor = None) -> Any:
    """The product of the matrices ``arrays`` in the cheapest order, written into ``out`` if that is given.

    The first and the last may be vectors.
    """
    result = _through_numpy("multi_dot", arrays, lambda *arrays: onp.asarray(onp.linalg.multi_dot(arrays)))
    return result if out is None else deliver([result], out)


def qr(a: Tensor, mode: Any = "reduced") -> Any:
    """The factors of ``a = q @ r``, where ``q`` has orthonormal columns and ``r`` is upper triangular.

    With ``mode="reduced"``, ``q`` has no more columns than ``a``. ``"complete"`` makes it square, ``"r"`` gives only
    ``r``, and ``"raw"`` LAPACK's reflectors and their scales.
    """
    return _through_numpy("qr", [a], lambda a: onp.linalg.qr(a, mode))
