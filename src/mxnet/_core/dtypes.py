"""Element types in their four spellings: NumPy's, PyTorch's, MXNet's names and the codes in its files."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch

from mxnet._core.errors import MXTypeError

# NumPy has no bfloat16, and MXNet spells it as this record type.
BFLOAT16 = np.dtype([("bfloat16", np.uint16)])

_TABLE: tuple[tuple[str, int, torch.dtype, Any], ...] = (
    ("float32", 0, torch.float32, np.float32),
    ("float64", 1, torch.float64, np.float64),
    ("float16", 2, torch.float16, np.float16),
    ("uint8", 3, torch.uint8, np.uint8),
    ("int32", 4, torch.int32, np.int32),
    ("int8", 5, torch.int8, np.int8),
    ("int64", 6, torch.int64, np.int64),
    ("bool", 7, torch.bool, np.bool_),
    ("bfloat16", 12, torch.bfloat16, BFLOAT16),
)
NAMES = {dtype: name for name, _, dtype, _ in _TABLE}
CODES = {dtype: code for _, code, dtype, _ in _TABLE}
BY_CODE = {code: dtype for _, code, dtype, _ in _TABLE}
NUMPY_TYPES = {dtype: numpy_type for _, _, dtype, numpy_type in _TABLE}
HALF = (torch.float16, torch.bfloat16)

_SPELLINGS: dict[Any, torch.dtype] = {
    spelling: dtype
    for name, _, dtype, numpy_type in _TABLE
    for spelling in (name, dtype, numpy_type, np.dtype(numpy_type))
}


def to_torch(dtype: Any) -> torch.dtype:
    try:
        return _SPELLINGS[dtype]
    except (KeyError, TypeError):
        pass
    # An array stands for its type, as in the NumPy of MXNet's day.
    spelling = dtype if isinstance(dtype, type) else getattr(dtype, "dtype", dtype)
    try:
        return _SPELLINGS[np.dtype(spelling).newbyteorder("=")]
    except (KeyError, TypeError, ValueError):
        raise MXTypeError(f"The dtype must be one of {', '.join(NAMES.values())}, got {dtype!r}.") from None


def to_numpy(dtype: Any) -> Any:
    """What ``NDArray.dtype`` shows: a NumPy scalar type such as ``numpy.float32``."""
    return NUMPY_TYPES[to_torch(dtype)]


def name(dtype: Any) -> str:
    return NAMES[to_torch(dtype)]


def accumulator(dtype: torch.dtype) -> torch.dtype:
    """The type to keep sums and statistics of ``dtype`` values in."""
    return torch.float32 if dtype in HALF else dtype


def largest_whole(dtype: torch.dtype) -> int:
    """The number up to which ``dtype`` holds every whole number."""
    if dtype.is_floating_point:
        return int(2 / torch.finfo(dtype).eps)
    return 1 if dtype is torch.bool else torch.iinfo(dtype).max


def scalar_as(value: float, dtype: torch.dtype) -> float:
    """``value`` as ``dtype`` holds it. MXNet casts a scalar before it computes, so integer ``7 * 0.5`` is 0."""
    if dtype is torch.float32 or dtype is torch.float64:
        return float(value)
    if dtype in HALF:
        return torch.tensor(float(value), dtype=dtype).item()
    if dtype is torch.bool:
        return bool(value)
    limits = torch.iinfo(dtype)
    if value in (float("inf"), float("-inf")):
        return limits.max if value > 0 else limits.min
    return (int(value) - limits.min) % (1 << limits.bits) + limits.min


def fill_value(value: float, dtype: torch.dtype) -> float:
    """``value`` in a form that PyTorch fills a tensor with. It refuses numbers beyond the type's range."""
    if dtype is torch.float32 and abs(value) > 3e38:
        return torch.tensor(float(value), dtype=dtype).item()
    return scalar_as(value, dtype)
