"""Functions that make symbols from numbers, and those that choose an operator's attributes from their arguments."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral
from typing import Any

from mxnet.symbol import _internal
from mxnet.symbol.symbol import Symbol, split_v2

__all__ = ["arange", "eye", "full", "histogram", "linspace", "ones", "split_v2", "zeros"]

ShapeLike = int | Sequence[int]


def _or_float32(dtype: Any) -> Any:
    return "float32" if dtype is None else dtype


def zeros(shape: ShapeLike, dtype: Any = None, **kwargs: Any) -> Symbol:
    """Zeros of ``dtype``, float32 by default. A 0 in ``shape`` is left to inference. It also takes ``name``."""
    return _internal._zeros(shape=shape, dtype=_or_float32(dtype), **kwargs)


def ones(shape: ShapeLike, dtype: Any = None, **kwargs: Any) -> Symbol:
    """Ones of ``dtype``, float32 by default. A 0 in ``shape`` is left to inference. It also takes ``name``."""
    return _internal._ones(shape=shape, dtype=_or_float32(dtype), **kwargs)


def full(shape: ShapeLike, val: float, dtype: Any = None, **kwargs: Any) -> Symbol:
    """An array with one value throughout.

    Parameters
    ----------
    shape
        Its sizes. A 0 is left to inference.
    val
        The value.
    dtype
        Its type; None means float32.
    **kwargs
        What every operator takes, such as ``name``.
    """
    # MXNet's files hold a float here, so an integer stays one only where a float would round it.
    value = int(val) if isinstance(val, Integral) and abs(int(val)) > 2**53 else float(val)
    return _internal._full(shape=shape, dtype=_or_float32(dtype), value=value, **kwargs)


def eye(N: int, M: int = 0, k: int = 0, dtype: Any = None, **kwargs: Any) -> Symbol:
    """A matrix of zeros with ones on one diagonal.

    Parameters
    ----------
    N, M
        The numbers of rows and columns. ``M=0`` makes it square.
    k
        How far the diagonal lies above the main one; negative for below.
    dtype
        Its type; None means float32.
    **kwargs
        What every operator takes, such as ``name``.
    """
    return _internal._eye(N=N, M=M, k=k, dtype=_or_float32(dtype), **kwargs)


def arange(
    start: float,
    stop: float | None = None,
    step: float = 1.0,
    repeat: int = 1,
    infer_range: bool = False,
    name: str | None = None,
    dtype: Any = None,
) -> Symbol:
    """A vector of values that are a fixed step apart.

    Parameters
    ----------
    start, stop
        The first value, and the bound, which is left out. Without ``stop``, it runs from 0 to ``start``.
    step
        The difference between neighbours.
    repeat
        How often each value appears in a row.
    infer_range
        Whether a missing ``stop`` follows from the inferred shape instead.
    name
        The node's name; None numbers it.
    dtype
        Its type; None means float32.
    """
    return _internal._arange(
        start=start, stop=stop, step=step, repeat=repeat, infer_range=infer_range, name=name, dtype=_or_float32(dtype)
    )


def linspace(
    start: float, stop: float, num: int, endpoint: bool = True, name: str | None = None, dtype: Any = None
) -> Symbol:
    """A vector of a given number of evenly spaced values.

    Parameters
    ----------
    start, stop
        The ends of the interval.
    num
        The vector's length.
    endpoint
        Whether ``stop`` is the last value, or one step beyond it.
    name
        The node's name; None numbers it.
    dtype
        Its type; None means float32.
    """
    return _internal._linspace(start=start, stop=stop, num=num, endpoint=endpoint, name=name, dtype=_or_float32(dtype))


def histogram(a: Symbol, bins: int | Symbol = 10, range: tuple[float, float] | None = None, **kwargs: Any) -> Symbol:
    """A symbol of two outputs: the count in each bin, and the bins' edges.

    Parameters
    ----------
    a
        The values, of any shape.
    bins
        A number of equal bins, or a Symbol of edges.
    range
        The lowest and highest edge. A number of bins needs it.
    **kwargs
        What every operator takes, such as ``name``.
    """
    if isinstance(bins, Symbol):
        return _internal._histogram(data=a, bins=bins, **kwargs)
    if range is None:
        raise ValueError("histogram() of a symbol needs range=(low, high), or a symbol of edges as bins.")
    return _internal._histogram(data=a, bin_cnt=bins, range=range, **kwargs)
