"""How close two results of a given type must be."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Number
from typing import Any

import numpy as np

from mxnet._core import settings
from mxnet._core.docstrings import fill_doc
from mxnet.test_utils._docs import TOLERANCES

__all__ = [
    "default_atols",
    "default_dtype",
    "default_numeric_eps",
    "default_rtols",
    "effective_dtype",
    "get_atol",
    "get_etol",
    "get_rtol",
    "get_tolerance",
    "get_tols",
]

Table = Mapping[np.dtype, float]
Tolerance = float | Table | None

_EXACT = dict.fromkeys(map(np.dtype, ("bool", "int8", "uint8", "int32", "uint32", "int64", "uint64")), 0)


def _per_float(half: float, single: float, double: float) -> dict[np.dtype, float]:
    return {np.dtype("float16"): half, np.dtype("float32"): single, np.dtype("float64"): double}


def default_dtype() -> type:
    """The type of the random test data: ``np.float32``."""
    return np.float32


def default_rtols() -> dict[np.dtype, float]:
    """The relative tolerance of each dtype."""
    return _per_float(1e-2, 1e-4, 1e-5) | _EXACT


def default_atols() -> dict[np.dtype, float]:
    """The absolute tolerance of each dtype."""
    return _per_float(1e-1, 1e-3, 1e-20) | _EXACT


def default_numeric_eps() -> dict[np.dtype, float]:
    """The width of a finite difference in each floating-point dtype."""
    return _per_float(2.0**-6, 2.0**-9, 2.0**-14)


def effective_dtype(dat: Any) -> np.dtype:
    """The dtype whose tolerance suits the array ``dat``: its own, or float16 for float32 on a GPU that may use TF32."""
    dtype = np.dtype(dat.dtype) if hasattr(dat, "dtype") else np.asarray(dat).dtype
    on_gpu = getattr(getattr(dat, "context", None), "device_type", None) == "gpu"
    return np.dtype("float16") if dtype == np.float32 and on_gpu and settings.current.tf32 else dtype


def get_tolerance(dat: Any, tol: Tolerance, default_tol: Table) -> float:
    """One tolerance for one array, as a number.

    Parameters
    ----------
    dat
        The array, whose ``effective_dtype`` is looked up.
    tol
        A number, which is returned as it is; a dict by dtype; or None.
    default_tol
        The dict for dtypes that ``tol`` lacks.
    """
    if isinstance(tol, Number):
        return tol
    table: Any = tol or {}
    dtype = effective_dtype(dat)
    for candidate in table, default_tol:
        if dtype in candidate:
            return candidate[dtype]
    raise KeyError(f"There is no tolerance for {dtype}. Give rtol and atol as numbers.")


@fill_doc(tolerances=TOLERANCES)
def get_tols(x: Any, y: Any, rtol: Tolerance, atol: Tolerance) -> tuple[float, float]:
    """The relative and the absolute tolerance for comparing two arrays: those of the less precise one.

    Parameters
    ----------
    x, y
        The arrays.
    {tolerances}
    """
    return (
        max(get_tolerance(each, rtol, default_rtols()) for each in (x, y)),
        max(get_tolerance(each, atol, default_atols()) for each in (x, y)),
    )


def get_rtol(rtol: float | None = None, dtype: Any = np.dtype(np.float64)) -> float:  # noqa: B008
    """``rtol``, or if that is None the default relative tolerance of ``dtype``."""
    return default_rtols()[np.dtype(dtype)] if rtol is None else rtol


def get_atol(atol: float | None = None, dtype: Any = np.dtype(np.float64)) -> float:  # noqa: B008
    """``atol``, or if that is None the default absolute tolerance of ``dtype``."""
    return default_atols()[np.dtype(dtype)] if atol is None else atol


def get_etol(etol: float | None = None) -> float:
    """The share of elements that may differ: ``etol``, or 0 if that is None."""
    return 0 if etol is None else etol
