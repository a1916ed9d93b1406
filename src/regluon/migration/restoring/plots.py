"""Lets Matplotlib plot a list that mixes numbers with arrays of one element, as it did before NumPy 1.24."""

from __future__ import annotations

import functools
from typing import Any


def _evened(values: Any) -> Any:
    if not isinstance(values, (list, tuple)) or {getattr(each, "shape", ()) for each in values} != {(), (1,)}:
        return values
    import numpy as np

    return [np.asarray(each).item() for each in values]


def accept_mixed_lists(module: Any) -> None:
    """Wrap ``Axes.plot`` in ``module``, which is ``matplotlib.axes``."""
    original = module.Axes.plot

    @functools.wraps(original)
    def plot(self: Any, *args: Any, **kwargs: Any) -> Any:
        return original(self, *map(_evened, args), **kwargs)

    module.Axes.plot = plot
