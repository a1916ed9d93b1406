"""Reads the metric that a handler watches, and knows which way is better."""

from __future__ import annotations

import math
import re
from typing import Any

import numpy as np

from mxnet._core.errors import warn
from mxnet.metric import EvalMetric

_HIGHER_IS_BETTER = re.compile(r"acc|f1|mcc|pcc|pearson", re.IGNORECASE)


def comparison(handler: Any, monitor: Any, mode: str) -> np.ufunc:
    """``np.greater`` or ``np.less``: whether a new value of ``monitor`` is better than an old one."""
    who = type(handler).__name__
    if not isinstance(monitor, EvalMetric):
        raise ValueError(f"{who}'s monitor must be one of estimator.train_metrics or .val_metrics, got {monitor!r}.")
    if mode not in ("auto", "min", "max"):
        warn(f"{who}'s mode must be 'auto', 'min' or 'max', got {mode!r}. Using 'auto'.", RuntimeWarning)
    if mode not in ("min", "max"):
        mode = "max" if _HIGHER_IS_BETTER.search(monitor.name) else "min"
        warn(f"{who} guesses from the name {monitor.name!r} that mode={mode!r} is meant. Pass mode to be sure.")
    return np.greater if mode == "max" else np.less


def worst(is_better: np.ufunc) -> float:
    return -math.inf if is_better is np.greater else math.inf


def reading(handler: Any, monitor: EvalMetric) -> float | None:
    """The monitor's value, which is NaN if training has diverged; or None, with a warning, if nothing updated it."""
    name, value = monitor.get()
    if np.size(value) != 1:
        raise ValueError(f"{type(handler).__name__}'s monitor must give one value, got {name}. Monitor one of them.")
    value = float(np.ravel(value)[0])
    if math.isnan(value) and not getattr(monitor, "num_inst", 0):
        warn(
            f"{type(handler).__name__}'s monitor {name!r} is not updated yet. It must be one of "
            "estimator.train_metrics or, with val_data, of estimator.val_metrics.",
            RuntimeWarning,
        )
        return None
    return value
