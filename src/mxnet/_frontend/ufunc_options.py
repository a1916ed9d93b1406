"""The keywords that NumPy's element-wise functions share. ``mx.np`` takes each at its default only."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

DEFAULTS = {"where": True, "casting": "same_kind", "order": "K", "dtype": None, "subok": True}
_TYPES = "int8", "uint8", "int32", "int64", "float16", "float32", "float64"


def is_legal(key: str, value: Any) -> bool:
    if key == "casting":
        return value in ("no", "equiv", "safe", "same_kind", "unsafe")
    if key == "dtype":
        return any(value in (name, getattr(np, name)) for name in _TYPES)
    return key == "where" or isinstance(value, {"order": str, "subok": bool}.get(key, ()))


def check_options(name: str, options: Mapping[str, Any]) -> None:
    for key, value in options.items():
        if key not in DEFAULTS:
            raise TypeError(f"{name}() got an unexpected keyword argument {key!r}.")
        if value is DEFAULTS[key] or (isinstance(value, str) and value == DEFAULTS[key]):
            continue
        kind = NotImplementedError if is_legal(key, value) else TypeError
        raise kind(f"{name}() takes only {key}={DEFAULTS[key]!r}, got {value!r}. Use astype() or mx.np.where().")
