"""The functions of ``mx.np`` that NumPy computes, on copies. They pass no gradient, and symbols lack them."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as onp

from mxnet.numpy import _retired
from mxnet.numpy._on_host import run_on_host

_STILL_IN_NUMPY = """
    allclose apply_along_axis apply_over_axes argpartition argwhere array_equal array_equiv choose compress corrcoef
    correlate count_nonzero cov digitize divmod extract flatnonzero float_power frexp heaviside histogram2d
    histogram_bin_edges histogramdd i0 interp intersect1d isclose isin ix_ lexsort min_scalar_type modf nanargmax
    nanargmin nancumprod nancumsum nanmax nanmedian nanmin nanpercentile nanprod nanquantile ndim packbits partition
    piecewise poly polyadd polydiv polyfit polyint polymul polysub positive promote_types ptp real result_type rollaxis
    roots searchsorted select setdiff1d setxor1d signbit size spacing take_along_axis tril_indices_from trim_zeros
    triu_indices_from union1d unpackbits unwrap vander
""".split()  # noqa: SIM905
_NOTE = "It runs in NumPy, on copies. While autograd records, a result that would lose a gradient is an error."


def _on_copies(name: str) -> Callable[..., Any]:
    original = getattr(_retired if name in _retired.__all__ else onp, name)

    def function(*args: Any, **kwargs: Any) -> Any:
        return run_on_host(name, original, args, kwargs)

    if name in _retired.__all__:
        summary, gap, rest = inspect.cleandoc(original.__doc__).partition("\n\n")
        functools.update_wrapper(function, original, assigned=()).__doc__ = f"{summary}\n\n{_NOTE}{gap}{rest}"
    else:
        function.__doc__ = f"``numpy.{name}``, with ``args`` and ``kwargs`` as its arguments.\n\n{_NOTE}"
    function.__name__ = function.__qualname__ = name
    return function


__all__ = sorted([*_STILL_IN_NUMPY, *_retired.__all__])
globals().update({name: _on_copies(name) for name in __all__})
