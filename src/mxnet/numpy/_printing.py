"""The printed forms of an array."""

from __future__ import annotations

import re
from typing import Any

import numpy as onp

from mxnet._core import dtypes

_AS_IN_MXNET: Any = "1.21"  # NumPy 2 adds shapes, and turns to exponents sooner


def _values(array: Any) -> onp.ndarray:
    return (array.detach().astype("float32") if array.dtype == dtypes.BFLOAT16 else array).asnumpy()


def array_repr(array: Any) -> str:
    """NumPy's form, in which float32 is the type that goes without saying."""
    with onp.printoptions(legacy=_AS_IN_MXNET):
        text = repr(_values(array)).removesuffix(")")
    name = dtypes.name(array._t.dtype)
    if array.dtype in (onp.float32, dtypes.BFLOAT16):
        text = re.sub(r",\s+dtype=float32$", "", text)
    if name not in ("float32", "bool") and "dtype=" not in text:
        text += f", dtype={name}"
    return f"{text})" if array.ctx.device_type == "cpu" else f"{text}, ctx={array.ctx})"


def array_str(array: Any) -> str:
    with onp.printoptions(legacy=_AS_IN_MXNET):
        text = str(_values(array))
    return text if array.ctx.device_type == "cpu" or not array.ndim else f"{text} @{array.ctx}"
