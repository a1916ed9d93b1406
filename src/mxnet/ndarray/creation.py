"""Functions that make arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from mxnet._core.devices import Context, current_context, synchronize
from mxnet._core.errors import warn
from mxnet._core.imperative import interop
from mxnet._core.imperative.array import from_values
from mxnet.ndarray import _internal
from mxnet.ndarray.ndarray import NDArray

__all__ = [
    "arange",
    "array",
    "from_dlpack",
    "from_numpy",
    "to_dlpack_for_read",
    "to_dlpack_for_write",
    "eye",
    "linspace",
    "empty",
    "full",
    "ones",
    "waitall",
    "zeros",
]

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


def arange(
    start: float,
    stop: float | None = None,
    step: float = 1.0,
    repeat: int = 1,
    infer_range: bool | None = None,
    ctx: Context | None = None,
    dtype: Any = np.float32,
) -> NDArray:
    """Evenly spaced values from ``start`` to before ``stop`` (or from 0 to before ``start``), each ``repeat`` times."""
    if infer_range is not None:
        warn("infer_range has a meaning only for symbols: leave it out of mx.nd.arange().", DeprecationWarning)
    return _internal._arange(start=start, stop=stop, step=step, repeat=repeat, ctx=ctx, dtype=_as_in_numpy(dtype))


def linspace(
    start: float, stop: float, num: int, endpoint: bool = True, ctx: Context | None = None, dtype: Any = np.float32
) -> NDArray:
    """``num`` evenly spaced values from ``start`` to ``stop``, which is included if ``endpoint``."""
    return _internal._linspace(start=start, stop=stop, num=num, endpoint=endpoint, ctx=ctx, dtype=_as_in_numpy(dtype))


def _as_in_numpy(dtype: Any) -> Any:
    return np.float64 if dtype is None else dtype  # where float32 is the default, MXNet reads None as NumPy does


def eye(N: int, M: int = 0, k: int = 0, ctx: Context | None = None, dtype: Any = None, **kwargs: Any) -> NDArray:
    """An N by M matrix (square if M is 0) with ones on the diagonal ``k`` places above the main one."""
    return _internal._eye(N=N, M=M, k=k, ctx=ctx, dtype=np.float32 if dtype is None else dtype, **kwargs)


def from_numpy(ndarray: np.ndarray, zero_copy: bool = True, array_cls: type[NDArray] = NDArray) -> NDArray:
    """A CPU array of the same type, on the same memory. The NumPy array becomes read-only.

    ``ndarray`` must be row-major, and may be shared any number of times. The result is a copy without ``zero_copy``,
    or if something other than this function made ``ndarray`` read-only. ``array_cls`` is the result's class.
    """
    return interop.from_numpy(array_cls, ndarray, zero_copy)


def from_dlpack(dlpack: Any) -> NDArray:
    """An array on the memory of a DLPack capsule."""
    return interop.from_dlpack(NDArray, dlpack)


def to_dlpack_for_read(data: NDArray) -> Any:
    """A DLPack capsule of the array's memory, for another library to read."""
    return data.to_dlpack_for_read()


def to_dlpack_for_write(data: NDArray) -> Any:
    """A DLPack capsule of the array's memory, for another library to write."""
    return data.to_dlpack_for_write()


def waitall() -> None:
    """Wait until everything that has been started is computed."""
    synchronize()
