"""Sorting and counting."""

from __future__ import annotations

from typing import Any

import numpy as onp

from mxnet._core.docstrings import fill_doc
from mxnet.numpy._dispatch import Tensor, as_array, call, is_number, is_symbol

__all__ = ["argsort", "bincount", "histogram", "sort", "unique"]

_KINDS = (None, "quicksort", "mergesort", "heapsort", "stable")
_SORTING = """
a
    An array with at least one axis.
axis
    The axis to order along. None flattens the array first.
kind
    The name of one of NumPy's algorithms. Whichever it is, equal elements keep their order.
order
    Must be None, since arrays have no fields.
"""


def _check_sorting(name: str, kind: str | None, order: None) -> None:
    if kind not in _KINDS:
        raise ValueError(f"{name}(): kind must be one of {_KINDS}, got {kind!r}.")
    if order is not None:
        raise NotImplementedError(f"{name}(): order must be None, since mx.np arrays have no fields, got {order!r}.")


@fill_doc(sorting=_SORTING)
def sort(a: Tensor, axis: int | None = -1, kind: str | None = None, order: None = None) -> Tensor:
    """A copy in ascending order along ``axis``. NaN comes last.

    Parameters
    ----------
    {sorting}

    Examples
    --------
    >>> mx.np.sort(mx.np.array([3, 1, 2]))
    array([1., 2., 3.])
    """
    _check_sorting("sort", kind, order)
    return call("sort", a, axis=axis, is_ascend=True)


@fill_doc(sorting=_SORTING)
def argsort(a: Tensor, axis: int | None = -1, kind: str | None = None, order: None = None) -> Tensor:
    """The positions of the elements, as int64, in the order that ``sort`` gives them.

    Parameters
    ----------
    {sorting}
    """
    _check_sorting("argsort", kind, order)
    return call("argsort", a, axis=axis, is_ascend=True, dtype="int64")


def unique(
    ar: Tensor,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
) -> Tensor:
    """The distinct elements, in ascending order. All NaNs count as one.

    With a ``return_`` option the result is a tuple, whose further items are int64 vectors.

    Parameters
    ----------
    ar
        An array of any shape.
    return_index
        Also give where each of them first occurs. That element gets the gradient.
    return_inverse
        Also give, for each element of ``ar``, its position in the result.
    return_counts
        Also give how often each occurs.
    axis
        Compare the slices along this axis, such as rows for 0. None compares single elements.

    Examples
    --------
    >>> mx.np.unique(mx.np.array([2, 1, 2]))
    array([1., 2.])
    """
    wanted = {"return_index": return_index, "return_inverse": return_inverse, "return_counts": return_counts}
    result = call("_npi_unique", ar, axis=axis, **wanted)
    return tuple(result) if isinstance(result, list) else result


def bincount(x: Tensor, weights: Tensor = None, minlength: int = 0) -> Tensor:
    """How often each number from 0 to the largest occurs. Counts are int32 for int32 data, and else int64.

    Parameters
    ----------
    x
        A vector of integers, none of them negative.
    weights
        What each element adds to its count, in place of 1. Floats give the result their type.
    minlength
        Zeros are appended to a result that is shorter.
    """
    if minlength < 0:
        raise ValueError(f"bincount(): minlength must not be negative, got {minlength}.")
    inputs = (x,) if weights is None else (x, weights)
    return call("_npi_bincount", *inputs, minlength=minlength, has_weights=weights is not None)


def histogram(
    a: Tensor,
    bins: Any = 10,
    range: tuple[float, float] | None = None,
    normed: bool | None = None,
    weights: Tensor = None,
    density: bool | None = None,
) -> Tensor:
    """A list of the int64 counts in each bin, and the bins' edges.

    Each bin includes its lower edge, and the last one also its upper edge.

    Parameters
    ----------
    a
        An array of any shape.
    bins
        The number of equal bins, their ascending edges or, for arrays only, one of NumPy's rules, such as ``auto``.
    range
        The lowest and highest edge of equal bins. None takes the extremes of ``a``.
    normed
        An old name for ``density``.
    weights
        What each element adds to its bin, in place of 1. The counts get their type.
    density
        Divide each count by the total and by its bin's width.

    Examples
    --------
    >>> [each.tolist() for each in mx.np.histogram(mx.np.array([0, 1, 4]), 2)]
    [[2, 1], [0.0, 2.0, 4.0]]
    """
    if isinstance(bins, str):
        if is_symbol(a):
            raise NotImplementedError(f"histogram(): bins={bins!r} needs the data. Give a symbol a number or edges.")
        edges = onp.histogram_bin_edges(as_array(a, user="histogram").asnumpy(), bins, range)
        bins = len(edges) - 1
    inputs = [a] if is_number(bins) else [a, bins]
    attrs: dict[str, Any] = {"bin_cnt": bins, "range": range} if is_number(bins) else {}
    # MXNet does not know the next two, so a graph has them only if they are used.
    if weights is not None:
        inputs.append(weights)
        attrs["has_weights"] = True
    if normed if density is None else density:
        attrs["density"] = True
    return call("_npi_histogram", *inputs, **attrs)
