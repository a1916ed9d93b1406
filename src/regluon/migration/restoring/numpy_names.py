"""NumPy's removed functions, constants and methods that have no equal today. Each is named as it was."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

NINF, PZERO, NZERO = float("-inf"), 0.0, -0.0

sctypes: dict[str, list[type]] = {
    "int": [np.int8, np.int16, np.int32, np.int64],
    "uint": [np.uint8, np.uint16, np.uint32, np.uint64],
    "float": [np.float16, np.float32, np.float64, np.longdouble],
    "complex": [np.complex64, np.complex128, np.clongdouble],
    "others": [bool, object, bytes, str, np.void],
}


class _Casts:
    def __getitem__(self, dtype: Any) -> Any:
        return functools.partial(np.array, dtype=np.dtype(dtype))


cast = _Casts()


def alen(a: Any) -> int:
    return len(a) if hasattr(a, "__len__") else len(np.atleast_1d(a))


def asfarray(a: Any, dtype: Any = float) -> Any:
    return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else float)


def asscalar(a: Any) -> Any:
    return a.item()


def in1d(ar1: Any, ar2: Any, *args: Any, **kwargs: Any) -> Any:
    return np.isin(ar1, ar2, *args, **kwargs).ravel()


def issubclass_(arg1: Any, arg2: Any) -> bool:
    return isinstance(arg1, type) and issubclass(arg1, arg2)


def msort(a: Any) -> Any:
    return np.sort(a, axis=0)


def itemset(self: Any, *args: Any) -> None:
    *index, value = args
    if not index and self.size != 1:
        raise ValueError(f"itemset() without an index needs an array of one element, got shape {self.shape}.")
    where = tuple(index) if len(index) > 1 else index[0] if index else 0
    (self if isinstance(where, tuple) else self.flat)[where] = value


def newbyteorder(self: Any, new_order: str = "S") -> Any:
    return self.view(self.dtype.newbyteorder(new_order))


def ptp(self: Any, *args: Any, **kwargs: Any) -> Any:
    return np.ptp(self, *args, **kwargs)


def tostring(self: Any, order: str = "C") -> Any:
    return self.tobytes(order)
