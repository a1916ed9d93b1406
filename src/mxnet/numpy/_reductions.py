"""Sums, extremes and statistics along axes."""

from __future__ import annotations

from typing import Any

import numpy as onp

from mxnet._core.docstrings import fill_doc
from mxnet.numpy._dispatch import Tensor, call, is_number
from mxnet.numpy._docs import OUT

__all__ = [
    "all", "amax", "amin", "any", "argmax", "argmin", "average", "cumsum", "max", "mean", "min", "percentile", "prod",
    "product", "quantile", "sometrue", "std", "sum", "trace", "var",
]  # fmt: skip

Axes = int | tuple[int, ...] | None
_ALONG_AXES = """
a
    An array of any shape.
axis
    The axis or axes to reduce. None means all, and ``()`` none.
keepdims
    Whether the reduced axes stay, with size 1.
"""
_EXTREME = f"""{_ALONG_AXES}{OUT.strip()}
initial
    A number that takes part in each comparison. An empty axis needs one.
"""
_POSITION = f"""
a
    An array of any shape.
axis
    The axis to search along. None gives a position in the flattened array.
{OUT.strip()}
keepdims
    Whether the axis stays, with size 1.
"""
_SPREAD = f"""{_ALONG_AXES}dtype
    The type of the result. None is that of ``a``, or float32 for integers.
{OUT.strip()}
ddof
    The squared deviations of ``n`` elements are divided by ``n - ddof``. 1 gives the unbiased variance.
"""
_BETWEEN = f"""{_ALONG_AXES}{OUT.strip()}
overwrite_input
    Permits a change to ``a``, which is never needed.
interpolation
    What to give between two elements: ``linear``, ``lower``, ``higher``, ``midpoint`` or ``nearest``.
"""


@fill_doc(along_axes=_ALONG_AXES, out=OUT)
def sum(
    a: Tensor, axis: Axes = None, dtype: Any = None, out: Tensor = None, keepdims: bool = False, initial: Any = None
) -> Tensor:
    """The sum along ``axis``.

    Parameters
    ----------
    {along_axes}
    dtype
        The type to sum in. None is that of ``a``, or int64 for booleans.
    {out}
    initial
        A number to add to each sum.

    Examples
    --------
    >>> mx.np.sum(mx.np.array([[1, 2], [3, 4]]), axis=1)
    array([3., 7.])
    """
    return call("_np_sum", a, out=out, axis=axis, dtype=dtype, keepdims=keepdims, initial=initial)


@fill_doc(along_axes=_ALONG_AXES, out=OUT)
def prod(
    a: Tensor, axis: Axes = None, dtype: Any = None, out: Tensor = None, keepdims: bool = False, initial: Any = None
) -> Tensor:
    """The product along ``axis``.

    Parameters
    ----------
    {along_axes}
    dtype
        The type to multiply in. None is that of ``a``, or int64 for booleans.
    {out}
    initial
        A further factor of each product.
    """
    return call("_np_prod", a, out=out, axis=axis, dtype=dtype, keepdims=keepdims, initial=initial)


@fill_doc(along_axes=_ALONG_AXES, out=OUT)
def mean(a: Tensor, axis: Axes = None, dtype: Any = None, out: Tensor = None, keepdims: bool = False) -> Tensor:
    """The mean along ``axis``. That of no elements is NaN.

    Parameters
    ----------
    {along_axes}
    dtype
        The type of the result. None is that of ``a``, or float32 for integers and booleans.
    {out}

    Examples
    --------
    >>> mx.np.mean(mx.np.array([[1, 2], [3, 4]]), axis=0)
    array([2., 3.])
    """
    return call("_npi_mean", a, out=out, axis=axis, dtype=dtype, keepdims=keepdims)


@fill_doc(out=OUT)
def average(a: Tensor, axis: Axes = None, weights: Tensor = None, returned: bool = False, out: Tensor = None) -> Tensor:
    """``sum(a * weights) / sum(weights)`` along ``axis``. Integers give float32.

    Parameters
    ----------
    a
        An array of any shape.
    axis
        The axis or axes to reduce. None means all.
    weights
        In the shape of ``a``, or of the axes that ``axis`` names. They must not sum to 0. None weighs all with 1.
    returned
        Give a list of the average and the sum of the weights, in one shape.
    {out}
    """
    inputs = (a,) if weights is None else (a, weights)
    return call("_npi_average", *inputs, out=out, axis=axis, returned=returned, weighted=weights is not None)


@fill_doc(spread=_SPREAD)
def var(
    a: Tensor, axis: Axes = None, dtype: Any = None, out: Tensor = None, ddof: int = 0, keepdims: bool = False
) -> Tensor:
    """The variance along ``axis``.

    Parameters
    ----------
    {spread}
    """
    return call("_npi_var", a, out=out, axis=axis, dtype=dtype, ddof=ddof, keepdims=keepdims)


@fill_doc(spread=_SPREAD)
def std(
    a: Tensor, axis: Axes = None, dtype: Any = None, out: Tensor = None, ddof: int = 0, keepdims: bool = False
) -> Tensor:
    """The standard deviation along ``axis``: the root of ``var``.

    Parameters
    ----------
    {spread}
    """
    return call("_npi_std", a, out=out, axis=axis, dtype=dtype, ddof=ddof, keepdims=keepdims)


@fill_doc(extreme=_EXTREME)
def max(a: Tensor, axis: Axes = None, keepdims: bool = False, out: Tensor = None, initial: Any = None) -> Tensor:
    """The largest element along ``axis``, or NaN if there is one. Elements that tie each get the whole gradient.

    Parameters
    ----------
    {extreme}

    Examples
    --------
    >>> mx.np.max(mx.np.array([[1, 5], [3, 4]]), axis=1)
    array([5., 4.])
    """
    return call("_np_max", a, out=out, axis=axis, keepdims=keepdims, initial=initial)


@fill_doc(extreme=_EXTREME)
def min(a: Tensor, axis: Axes = None, keepdims: bool = False, out: Tensor = None, initial: Any = None) -> Tensor:
    """The smallest element along ``axis``, or NaN if there is one. Elements that tie each get the whole gradient.

    Parameters
    ----------
    {extreme}
    """
    return call("_np_min", a, out=out, axis=axis, keepdims=keepdims, initial=initial)


@fill_doc(along_axes=_ALONG_AXES, out=OUT)
def all(a: Tensor, axis: Axes = None, keepdims: bool = False, out: Tensor = None) -> Tensor:
    """Whether no element along ``axis`` is 0.

    Parameters
    ----------
    {along_axes}
    {out}
    """
    return call("_np_all", a, out=out, axis=axis, keepdims=keepdims)


@fill_doc(along_axes=_ALONG_AXES, out=OUT)
def any(a: Tensor, axis: Axes = None, keepdims: bool = False, out: Tensor = None) -> Tensor:
    """Whether some element along ``axis`` is not 0.

    Parameters
    ----------
    {along_axes}
    {out}
    """
    return call("_np_any", a, out=out, axis=axis, keepdims=keepdims)


product, amax, amin, sometrue = prod, max, min, any


@fill_doc(position=_POSITION)
def argmax(a: Tensor, axis: int | None = None, out: Tensor = None, *, keepdims: bool = False) -> Tensor:
    """The position, as int64, of the first NaN or else of the first largest element along ``axis``.

    Parameters
    ----------
    {position}

    Examples
    --------
    >>> mx.np.argmax(mx.np.array([[1, 5], [4, 3]]), axis=1).tolist()
    [1, 0]
    """
    return call("_npi_argmax", a, out=out, axis=axis, keepdims=keepdims)


@fill_doc(position=_POSITION)
def argmin(a: Tensor, axis: int | None = None, out: Tensor = None, *, keepdims: bool = False) -> Tensor:
    """The position, as int64, of the first NaN or else of the first smallest element along ``axis``.

    Parameters
    ----------
    {position}
    """
    return call("_npi_argmin", a, out=out, axis=axis, keepdims=keepdims)


@fill_doc(out=OUT)
def cumsum(a: Tensor, axis: int | None = None, dtype: Any = None, out: Tensor = None) -> Tensor:
    """The running sums along ``axis``, each of which includes its own element.

    Parameters
    ----------
    a
        An array of any shape.
    axis
        The axis to run along. None flattens the array first.
    dtype
        The type to sum in. None is that of ``a``, or int64 for booleans.
    {out}
    """
    return call("_np_cumsum", a, out=out, axis=axis, dtype=dtype)


@fill_doc(between=_BETWEEN)
def percentile(
    a: Tensor,
    q: Any,
    axis: Axes = None,
    out: Tensor = None,
    overwrite_input: bool | None = None,
    interpolation: str = "linear",
    keepdims: bool = False,
) -> Tensor:
    """The value that lies ``q`` percent of the way through the sorted elements. Integers give float32.

    Parameters
    ----------
    q
        A number or an array, from 0 to 100. Its axes come first in the result.
    {between}

    Examples
    --------
    >>> mx.np.percentile(mx.np.array([4, 0, 2]), [25, 100])
    array([1., 4.])
    """
    attrs = {"axis": axis, "interpolation": interpolation, "keepdims": keepdims}
    if is_number(q):
        return call("_npi_percentile", a, out=out, q_scalar=q, **attrs)
    return call("_npi_percentile", a, _exact(q), out=out, **attrs)


@fill_doc(between=_BETWEEN)
def quantile(
    a: Tensor,
    q: Any,
    axis: Axes = None,
    out: Tensor = None,
    overwrite_input: bool | None = None,
    interpolation: str = "linear",
    keepdims: bool = False,
) -> Tensor:
    """``percentile`` at ``100 * q``.

    Parameters
    ----------
    q
        A number or an array, from 0 to 1. Its axes come first in the result.
    {between}
    """
    return percentile(a, _exact(q) * 100, axis, out, overwrite_input, interpolation, keepdims)


def _exact(q: Any) -> Any:
    """A list would become float32, whose rounding can select another element."""
    return onp.asarray(q) if isinstance(q, list | tuple) else q


@fill_doc(out=OUT)
def trace(a: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1, out: Tensor = None) -> Tensor:
    """The sum along a diagonal.

    Parameters
    ----------
    a
        An array of two axes or more.
    offset
        0 is the main diagonal. Positive ones lie above it, and negative ones below.
    axis1, axis2
        The axes of the rows and the columns. The result has the others.
    {out}
    """
    return call("_np_trace", a, out=out, offset=offset, axis1=axis1, axis2=axis2)
