"""The functions that pick, drop or insert elements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as onp

from mxnet._core.docstrings import fill_doc
from mxnet.numpy._dispatch import Tensor, call, is_number, is_symbol
from mxnet.numpy._docs import OUT

__all__ = [
    "delete",
    "diag",
    "diag_indices_from",
    "diagflat",
    "diagonal",
    "insert",
    "nonzero",
    "take",
    "tril",
    "unravel_index",
    "where",
]


def _places(obj: Any) -> tuple[list[Tensor], dict[str, Any]]:
    """An index as the inputs and the attributes of ``_npi_delete`` and ``_npi_insert_*``."""
    if isinstance(obj, slice):
        return [], {"start": obj.start, "stop": obj.stop, "step": 1 if obj.step is None else obj.step}
    return ([], {"int_ind": obj}) if is_number(obj) else ([obj], {})


def _rows(matrix: Tensor) -> Any:
    """A symbol does not know how many it has, and stays whole."""
    return matrix if is_symbol(matrix) else tuple(matrix)


def nonzero(a: Tensor) -> Any:
    """The indices of the elements of ``a`` that are not 0, as a tuple with an int64 vector for each axis."""
    return _rows(call("_npx_nonzero", a).T)


def where(condition: Tensor, x: Tensor = None, y: Tensor = None) -> Any:
    """The elements of ``x`` where the condition holds, and those of ``y`` elsewhere.

    Parameters
    ----------
    condition
        An array that holds where it is not 0. Alone, it gives ``nonzero(condition)``.
    x, y
        Arrays or numbers. All three are broadcast together.
    """
    if x is None and y is None:
        return nonzero(condition)
    if x is None or y is None:
        raise ValueError("where() needs both x and y, or neither.")
    if is_number(x) and is_number(y):
        return call("_npi_where_scalar2", condition, x=x + 0, y=y + 0)
    if is_number(y):
        return call("_npi_where_rscalar", condition, x, scalar=y + 0)
    return (
        call("_npi_where_lscalar", condition, y, scalar=x + 0) if is_number(x) else call("_npi_where", condition, x, y)
    )


@fill_doc(out=OUT)
def take(a: Tensor, indices: Tensor, axis: int | None = None, mode: str = "raise", out: Tensor = None) -> Tensor:
    """The items at some positions along an axis, in the shape of those positions.

    Parameters
    ----------
    a
        An array of any shape.
    indices
        The positions. Negative ones count from the end, and fractions are cut off.
    axis
        The axis. None flattens the array first.
    mode
        What a position out of range does: 'raise', 'wrap' around, or 'clip' to the nearest end.
    {out}
    """
    a = call("_np_reshape", a, newshape=-1) if axis is None else a
    return call("_npi_take", a, indices, out=out, axis=axis or 0, mode=mode)


def delete(arr: Tensor, obj: Any, axis: int | None = None) -> Tensor:
    """A copy without some items along an axis.

    Parameters
    ----------
    arr
        An array of any shape.
    obj
        The items to leave out: a position, a slice, an array of positions or a mask.
    axis
        The axis. None flattens the array first.
    """
    inputs, attrs = _places(obj)
    return call("_npi_delete", arr, *inputs, axis=axis, **attrs)


def insert(arr: Tensor, obj: Any, values: Any, axis: int | None = None) -> Tensor:
    """A copy with further items along an axis.

    Parameters
    ----------
    arr
        An array of any shape.
    obj
        The items before which to insert: a position, a slice or an array of positions.
    values
        A number, or an array that is broadcast to the new items and converted to the type of ``arr``.
    axis
        The axis. None flattens the array first.
    """
    inputs, attrs = _places(obj)
    operator = f"_npi_insert_{'tensor' if inputs else 'slice' if isinstance(obj, slice) else 'scalar'}"
    if is_number(values):
        return call(operator, arr, *inputs, val=values, axis=axis, **attrs)
    return call(operator, arr, values, *inputs, axis=axis, **attrs)


def diag(array: Tensor, k: int = 0) -> Tensor:
    """A matrix's diagonal ``k`` places above the main one or, if ``array`` is a vector, a matrix with it there."""
    return call("_np_diag", array, k=k)


def diagflat(array: Tensor, k: int = 0) -> Tensor:
    """A matrix with the elements of ``array`` on the diagonal ``k`` places above the main one."""
    return call("_np_diagflat", array, k=k)


def diagonal(a: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Tensor:
    """A copy of the diagonals of matrices, along a new last axis.

    Parameters
    ----------
    a
        An array with two axes or more.
    offset
        How many places above the main diagonal.
    axis1, axis2
        The axes of the rows and of the columns.
    """
    return call("_np_diagonal", a, offset=offset, axis1=axis1, axis2=axis2)


def diag_indices_from(arr: Tensor) -> Any:
    """The indices of the main diagonal of ``arr``, as a tuple with an int64 vector for each axis."""
    return _rows(call("_npi_diag_indices_from", arr))


def tril(m: Tensor, k: int = 0) -> Tensor:
    """A copy of the matrices ``m`` with zeros beyond the diagonal ``k`` places above the main one."""
    return call("_npi_tril", m, k=k)


def unravel_index(indices: Tensor, shape: int | Sequence[int], order: str = "C") -> Any:
    """Positions in a flattened array as its indices: a tuple with an array for each axis.

    Parameters
    ----------
    indices
        The positions.
    shape
        The array's shape.
    order
        'C' if the last axis changes fastest, and 'F' if the first does.
    """
    if is_number(indices):
        return onp.unravel_index(indices, shape, order)  # type: ignore[call-overload]
    if order not in ("C", "F"):
        raise ValueError(f"order must be 'C' or 'F', got {order!r}.")
    if order == "C":
        return _rows(call("_npi_unravel_index", indices, shape=shape))
    return _rows(call("_npi_flip", call("_npi_unravel_index", indices, shape=onp.ravel(shape)[::-1]), axis=0))
