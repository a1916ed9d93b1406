"""The options for printing arrays."""

from __future__ import annotations

from typing import Any

import numpy as onp

__all__ = ["set_printoptions"]


def set_printoptions(precision: int | None = None, threshold: int | None = None, **kwarg: Any) -> None:
    """Change how arrays are printed, NumPy's own included.

    Parameters
    ----------
    precision
        The most digits after the point. None leaves it as it is.
    threshold
        The most elements that are shown in full. None leaves it as it is.
    **kwarg
        Further options of ``numpy.set_printoptions``, such as ``linewidth`` and ``suppress``.
    """
    onp.set_printoptions(precision=precision, threshold=threshold, **kwarg)
