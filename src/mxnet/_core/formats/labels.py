"""Labels are stored as floating-point numbers, which cannot tell large class numbers apart."""

from __future__ import annotations

from typing import Any

import numpy as np

from mxnet._core.errors import warn


def first_rounded(labels: Any, dtype: Any = np.float32) -> int | None:
    """The flat position of the first label that ``dtype`` changes, where it no longer has every whole number."""
    given = np.ravel(labels)
    exact = given.astype(np.longdouble if given.dtype.kind in "iu" else np.float64, copy=False)
    if not (is_large := np.abs(exact) > _whole_up_to(dtype)).any():
        return None
    with np.errstate(over="ignore"):
        changed = is_large & (exact.astype(dtype) != exact)
    return int(changed.argmax()) if changed.any() else None


def warn_if_rounded(labels: Any, where: str, advice: str, dtype: Any = np.float32) -> None:
    """One warning for all of ``labels``. ``where`` names their file."""
    if (position := first_rounded(labels, dtype)) is not None:
        given = np.ravel(labels)[position]
        warn(
            f"The label {given:.17g} in {where} becomes {float(np.dtype(dtype).type(given)):.17g}: "
            f"{np.dtype(dtype).name} has every whole number only up to {_whole_up_to(dtype):,}. {advice}"
        )


def _whole_up_to(dtype: Any) -> int:
    return 2 ** (np.finfo(dtype).nmant + 1)
