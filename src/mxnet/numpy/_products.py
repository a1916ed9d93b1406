"""Matrix and tensor products. Mixed types compute in the wider one, and integers exactly."""

from __future__ import annotations

import string
from collections.abc import Sequence
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet._frontend.ufunc_options import check_options
from mxnet.numpy._dispatch import Tensor, call, is_number
from mxnet.numpy._docs import OUT
from mxnet.numpy._elementwise import OUT_AND_OPTIONS, multiply

__all__ = ["dot", "einsum", "inner", "matmul", "outer", "tensordot", "vdot"]

_LETTERS = string.ascii_uppercase + string.ascii_lowercase  # in the order that an implicit output has


@fill_doc(out=OUT)
def dot(a: Tensor, b: Tensor, out: Tensor = None) -> Tensor:
    """The sum of products over the last axis of ``a`` and the last but one of ``b``, or the only one of a vector.

    For matrices this is the matrix product. The result has the other axes of ``a`` and then those of ``b``.

    Parameters
    ----------
    a, b
        The factors. A number, or an array without axes, scales the other one.
    {out}

    Examples
    --------
    >>> mx.np.dot(mx.np.array([[1, 2], [3, 4]]), mx.np.array([1, 10]))
    array([21., 43.])
    """
    return multiply(a, b, out) if is_number(a) or is_number(b) else call("_np_dot", a, b, out=out)


@fill_doc(trailing=OUT_AND_OPTIONS)
def matmul(a: Tensor, b: Tensor, out: Tensor = None, **kwargs: Any) -> Tensor:
    """``a @ b``: the products of the matrices in the last two axes. The axes before them are broadcast.

    Parameters
    ----------
    a, b
        Of shapes ``(..., m, k)`` and ``(..., k, n)``, which give ``(..., m, n)``. A vector has no ``m``, or no ``n``.
    {trailing}

    Examples
    --------
    >>> mx.np.matmul(mx.np.ones((5, 2, 3)), mx.np.ones((3, 4))).shape
    (5, 2, 4)
    """
    if kwargs:
        check_options("matmul", kwargs)
    return call("_npi_matmul", a, b, out=out)


def tensordot(a: Tensor, b: Tensor, axes: Any = 2) -> Tensor:
    """The sum of products over pairs of axes. The result has the other axes of ``a`` and then those of ``b``.

    Parameters
    ----------
    a, b
        The factors.
    axes
        How many of the last axes of ``a`` to pair with the first of ``b``. Or a pair: the axis or axes of ``a``, and
        their partners in ``b``.
    """
    if is_number(axes):
        return call("_npi_tensordot_int_axes", a, b, axes=axes)
    if len(axes) != 2:
        raise ValueError(f"tensordot(): axes must be a number, or a pair with the axes of each factor, got {axes!r}.")
    of_a, of_b = ((each,) if is_number(each) else tuple(each) for each in axes)
    if len(of_a) != len(of_b):
        raise ValueError(f"tensordot(): axes must name equally many axes of each factor, got {of_a} and {of_b}.")
    return call("_npi_tensordot", a, b, a_axes_summed=of_a, b_axes_summed=of_b)


def inner(a: Tensor, b: Tensor) -> Tensor:
    """The sum of products over the last axes of ``a`` and ``b``. A factor without axes scales the other one."""
    return multiply(a, b) if is_number(a) or is_number(b) else tensordot(a, b, (-1, -1))


def _flat(a: Tensor) -> Tensor:
    return call("_np_reshape", a, newshape=(-1,))


def outer(a: Tensor, b: Tensor) -> Tensor:
    """The matrix of all products, with a row for each element of ``a`` and a column for each of ``b``."""
    return tensordot(_flat(a), _flat(b), 0)


def vdot(a: Tensor, b: Tensor) -> Tensor:
    """The dot product of ``a`` and ``b``, both flattened. They must have equally many elements."""
    return tensordot(_flat(a), _flat(b), 1)


def _term(labels: Sequence[Any]) -> str:
    if not isinstance(labels, list | tuple) or any(each not in (..., *range(len(_LETTERS))) for each in labels):
        raise ValueError(
            f"einsum() needs subscripts first, or a list of numbers from 0 to 51 after each operand, got {labels!r}."
        )
    return "".join("..." if each is ... else _LETTERS[each] for each in labels)


@fill_doc(out=OUT)
def einsum(*operands: Any, out: Tensor = None, optimize: Any = False) -> Tensor:
    """Sums of products, with a letter for each axis: ``"ij,jk->ik"`` is the matrix product.

    Letters that the output lacks are summed over. Without ``->``, the output has those that occur once, in
    alphabetical order. A letter twice in one term takes a diagonal, and ``...`` stands for axes that are broadcast.

    Parameters
    ----------
    *operands
        The subscripts and then the arrays. Or each array followed by a list of numbers in place of its letters, and
        at the end perhaps that of the output.
    {out}
    optimize
        A hint, which changes nothing: the operands are always multiplied in pairs.

    Examples
    --------
    >>> mx.np.einsum("ii->i", mx.np.array([[1, 2], [3, 4]]))
    array([1., 4.])
    """
    if len(operands) < 2:
        raise ValueError("einsum() needs subscripts and at least one array.")
    if isinstance(operands[0], str):
        subscripts, arrays = operands[0], operands[1:]
    else:
        subscripts, arrays = ",".join(map(_term, operands[1::2])), operands[:-1:2]
        if len(operands) % 2:
            subscripts += f"->{_term(operands[-1])}"
    return call(
        "_npi_einsum", *arrays, out=out, num_args=len(arrays), subscripts=subscripts, optimize=int(bool(optimize))
    )
