"""Reading arrays from text."""

from __future__ import annotations

from typing import Any

import numpy as onp

from mxnet.numpy._dispatch import as_array

__all__ = ["genfromtxt"]


def genfromtxt(*args: Any, **kwargs: Any) -> Any:
    """A table of numbers from a text file, or from a list of lines. As in NumPy, it is float64 by default.

    ``args`` and ``kwargs`` are those of ``numpy.genfromtxt``. The further keyword ``ctx`` is the result's context.

    Examples
    --------
    >>> mx.np.genfromtxt(["1,2", "3,"], delimiter=",", filling_values=0).tolist()
    [[1.0, 2.0], [3.0, 0.0]]
    """
    ctx = kwargs.pop("ctx", None)
    table = onp.genfromtxt(*args, **kwargs)
    if type(table) is not onp.ndarray or table.dtype.kind not in "biuf":
        raise TypeError("genfromtxt can give only a plain table of numbers. For names, text or masks, use NumPy's.")
    return as_array(table, ctx)
