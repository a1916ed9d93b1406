"""Functions that make arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from mxnet._core.array import from_values
from mxnet._core.devices import Context, current_context, synchronize
from mxnet.ndarray import _internal
from mxnet.ndarray.ndarray import NDArray

__all__ = ["array", "empty", "full", "ones", "waitall", "zeros"]

ShapeLike = int | Sequence[int]


def array(source_array: Any, ctx: Context | None = None, dtype: Any = None) -> NDArray:
    """A copy of an NDArray, in its type, or of NumPy data, nested lists or a number, as float32."""
    if isinstance(source_array, NDArray):
        copy = source_array.copyto(ctx or current_context())
        return copy if dtype is None else copy.astype(dtype, copy=False)
    try:
        return from_values(NDArray, source_array, ctx, np.float32 if dtype is None else dtype)
    except ValueError as error:
        raise TypeError(f"Cannot make an array of numbers from this {type(source_array).__name__}: {error}") from None


def zeros(shape: ShapeLike, ctx: Context | None = None, dtype: Any = None, stype: Any = None, **kwargs: Any) -> NDArray:
    """An array of zeros."""
    result = _internal._zeros(shape=shape, ctx=ctx, dtype=np.float32 if dtype is None else dtype, **kwargs)
    return result if stype in (None, "default") else result.tostype(stype)


def empty(shape: ShapeLike, ctx: Context | None = None, dtype: Any = None, stype: Any = None) -> NDArray:
    """An array whose values are to be written later."""
    return zeros(shape, ctx, dtype, stype)


def ones(shape: ShapeLike, ctx: Context | None = None, dtype: Any = None, **kwargs: Any) -> NDArray:
    """An array of ones."""
    return _internal._ones(shape=shape, ctx=ctx, dtype=np.float32 if dtype is None else dtype, **kwargs)


def full(
    shape: ShapeLike, val: Any, ctx: Context | None = None, dtype: Any = np.float32, out: NDArray | None = None
) -> NDArray:
    """An array filled with ``val``."""
    result = empty(shape, ctx, dtype) if out is None else out
    result[:] = val
    return result


def waitall() -> None:
    """Wait until everything that has been started is computed."""
    synchronize()
