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
    """Zeros. A 0 in ``shape`` is left to inference."""
    return _internal._zeros(shape=shape, dtype=_or_float32(dtype), **kwargs)


def ones(shape: ShapeLike, dtype: Any = None, **kwargs: Any) -> Symbol:
    """Ones. A 0 in ``shape`` is left to inference."""
    return _internal._ones(shape=shape, dtype=_or_float32(dtype), **kwargs)


def full(shape: ShapeLike, val: float, dtype: Any = None, **kwargs: Any) -> Symbol:
    """An array filled with ``val``. A 0 in ``shape`` is left to inference."""
    # MXNet's files hold a float here, so an integer stays one only where a float would round it.
    value = int(val) if isinstance(val, Integral) and abs(int(val)) > 2**53 else float(val)
    return _internal._full(shape=shape, dtype=_or_float32(dtype), value=value, **kwargs)


def eye(N: int, M: int = 0, k: int = 0, dtype: Any = None, **kwargs: Any) -> Symbol:
    """An N by M matrix (square if M is 0) with ones on the diagonal ``k`` places above the main one."""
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
    """Evenly spaced values, each ``repeat`` times. ``infer_range`` leaves a missing ``stop`` to inference."""
    return _internal._arange(
        start=start, stop=stop, step=step, repeat=repeat, infer_range=infer_range, name=name, dtype=_or_float32(dtype)
    )


def linspace(
    start: float, stop: float, num: int, endpoint: bool = True, name: str | None = None, dtype: Any = None
) -> Symbol:
    """``num`` evenly spaced values from ``start`` to ``stop``, which is included if ``endpoint``."""
    return _internal._linspace(start=start, stop=stop, num=num, endpoint=endpoint, name=name, dtype=_or_float32(dtype))


def histogram(a: Symbol, bins: int | Symbol = 10, range: tuple[float, float] | None = None, **kwargs: Any) -> Symbol:
    """The counts and the edges of a histogram: of ``bins`` equal bins over ``range``, or with the edges ``bins``."""
    if isinstance(bins, Symbol):
        return _internal._histogram(data=a, bins=bins, **kwargs)
    if range is None:
        raise ValueError("histogram() of a symbol needs range=(low, high), or a symbol of edges as bins.")
    return _internal._histogram(data=a, bin_cnt=bins, range=range, **kwargs)
