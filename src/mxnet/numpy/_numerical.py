"""Rounding, clipping, differences and polynomials."""

from __future__ import annotations

import math
from typing import Any

import numpy as onp

from mxnet._core.docstrings import fill_doc
from mxnet._core.imperative.array import Array
from mxnet._frontend.ufunc_options import check_options
from mxnet.numpy import _elementwise
from mxnet.numpy._dispatch import Tensor, call, is_number
from mxnet.numpy._docs import OUT
from mxnet.numpy._elementwise import OUT_AND_OPTIONS

__all__ = ["around", "clip", "diff", "ediff1d", "floor_divide", "nan_to_num", "polyval", "round", "round_"]


@fill_doc(trailing=OUT_AND_OPTIONS)
def around(x: Tensor, decimals: int = 0, out: Tensor = None, **kwargs: Any) -> Tensor:
    """Each element, rounded to ``decimals`` places. A half goes to the even neighbour.

    Parameters
    ----------
    x
        An array of any shape. A number gives NumPy's number.
    decimals
        How many places stay after the point. -1 rounds to tens.
    {trailing}

    Examples
    --------
    >>> mx.np.around(mx.np.array([0.5, 1.5, 2.6]))
    array([0., 2., 3.])
    """
    check_options("around", kwargs)
    return onp.around(x, decimals) if is_number(x) else call("_npi_around", x, out=out, decimals=decimals)


round = round_ = around


@fill_doc(out=OUT)
def clip(a: Tensor, a_min: Any = None, a_max: Any = None, out: Tensor = None) -> Tensor:
    """``minimum(maximum(a, a_min), a_max)``. Elements outside the bounds get no gradient.

    Parameters
    ----------
    a
        An array of any shape. Integers stay integers, unless a bound has a fraction or is an array of floats.
    a_min, a_max
        Numbers, or arrays that are broadcast with ``a``. One of them may be None, for no bound.
    {out}

    Examples
    --------
    >>> mx.np.clip(mx.np.array([-5, 1, 5]), 0, 2)
    array([0., 1., 2.])
    """
    if a_min is None and a_max is None:
        raise ValueError("clip() needs a_min, a_max or both, got None for each.")
    if not is_number(a) and all(bound is None or is_number(bound) for bound in (a_min, a_max)):
        low, high = -math.inf if a_min is None else a_min, math.inf if a_max is None else a_max
        return call("_npi_clip", a, out=out, a_min=low, a_max=high)
    if a_max is None:
        return _elementwise.maximum(a, a_min, out)
    return _elementwise.minimum(a if a_min is None else _elementwise.maximum(a, a_min), a_max, out)


def nan_to_num(
    x: Tensor, copy: bool = True, nan: float = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Tensor:
    """The array with numbers in place of NaN and the infinities. Those elements get no gradient.

    Parameters
    ----------
    x
        An array of any shape. A number gives NumPy's number.
    copy
        False writes the result into ``x``, unless that is a symbol.
    nan
        What NaN becomes.
    posinf, neginf
        What plus and minus infinity become. None is the largest, or the lowest, finite value of the type.
    """
    if is_number(x):
        return onp.nan_to_num(x, nan=nan, posinf=posinf, neginf=neginf)
    out = x if not copy and isinstance(x, Array) else None
    return call("_npi_nan_to_num", x, out=out, nan=nan, posinf=posinf, neginf=neginf)


def _call_with_ends(operator: str, data: Tensor, begin: Any, end: Any, **attrs: Any) -> Tensor:
    """Numbers become attributes, and arrays further inputs."""
    inputs = [data]
    for side, value in ("begin", begin), ("end", end):
        if is_number(value):
            attrs[f"to_{side}_scalar"] = value
        elif value is not None:
            attrs[f"to_{side}_arr_given"] = True
            inputs.append(value)
    return call(operator, *inputs, **attrs)


def diff(a: Tensor, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Tensor:
    """Each element minus the one before it along ``axis``. For booleans, whether the two differ.

    Parameters
    ----------
    a
        An array with at least one axis.
    n
        How often to take differences. Each time the axis gets shorter by 1.
    axis
        The axis to run along.
    prepend, append
        What is first joined to either end of that axis: a number, or an array that matches ``a`` in the other axes.

    Examples
    --------
    >>> mx.np.diff(mx.np.array([1, 4, 9]), prepend=0)
    array([1., 3., 5.])
    """
    return _call_with_ends("_npi_diff", a, prepend, append, n=n, axis=axis)


def ediff1d(ary: Tensor, to_end: Any = None, to_begin: Any = None) -> Tensor:
    """The differences between neighbours in the flattened array, as a vector.

    Parameters
    ----------
    ary
        An array of any shape.
    to_end, to_begin
        A number, or an array whose elements are put after, or before, the differences.
    """
    return _call_with_ends("_npi_ediff1d", ary, to_begin, to_end)


def polyval(p: Tensor, x: Tensor) -> Tensor:
    """The polynomial at each element of ``x``. The vector ``p`` has its coefficients, from the highest power down.

    Examples
    --------
    >>> mx.np.polyval([2, 0, 1], mx.np.array([1, 3]))
    array([ 3., 19.])
    """
    return call("_npi_polyval", p, x)


@fill_doc(trailing=OUT_AND_OPTIONS)
def floor_divide(x1: Tensor, x2: Tensor, out: Tensor = None, **kwargs: Any) -> Tensor:
    """``x1 // x2``: the whole number ``q`` of ``x1 = q * x2 + x1 % x2``.

    Integers stay integers, and dividing them by 0 is an error.

    Parameters
    ----------
    x1, x2
        Arrays, which are broadcast together, or numbers.
    {trailing}
    """
    check_options("floor_divide", kwargs)
    if is_number(x1) and is_number(x2):
        return onp.floor_divide(x1, x2)
    # MXNet has no such operator, so this is written in those that it can load. The classic division keeps integers.
    remainder = _elementwise.mod(x1, x2)
    zeros = call("zeros_like", remainder)
    dividend, divisor = _elementwise.subtract(x1, zeros), _elementwise.subtract(x2, zeros)  # in one type and shape
    estimate = _elementwise.trunc(call("elemwise_div", dividend, divisor))
    # The estimate is too high by 1 where it is negative and inexact, or where the division has rounded up.
    excess = _elementwise.rint(call("elemwise_div", remainder - (dividend - estimate * divisor), divisor))
    # That is NaN for a divisor of 0 or infinity. The step is then 1 just where the remainder is not finite.
    return _elementwise.subtract(estimate - nan_to_num(excess), nan_to_num(remainder * 0, nan=1), out)
