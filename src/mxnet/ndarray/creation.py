"""Functions that make arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from mxnet._core.devices import Context, current_context, synchronize
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import warn
from mxnet._core.imperative import interop
from mxnet._core.imperative.array import from_values
from mxnet.ndarray import _internal, _sparse_creation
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

_SHAPE = """
shape
    The size of each axis, or one integer for a vector.
"""

_PLACEMENT = """
ctx
    The context of the result. None is the current one.
dtype
    The type of the elements, as a NumPy type or its name. None is float32.
"""

_RANGE_PLACEMENT = """
ctx
    The context of the result. None is the current one.
dtype
    The type of the elements. It is float32 if left out, but None means float64.
"""

_OUT_KEYWORD = """
**kwargs
    ``out``, an array to write the result into.
"""


def array(source_array: Any, ctx: Context | None = None, dtype: Any = None) -> NDArray:
    """A new array with a copy of the given values.

    Parameters
    ----------
    source_array
        An NDArray, a NumPy array, nested lists or a number. A sparse array keeps its storage type, and a sparse
        matrix of SciPy's becomes CSR.
    ctx
        The context of the result. None is the current one, wherever the source is.
    dtype
        The type of the elements. None keeps the type of an NDArray or a SciPy matrix, and makes everything else
        float32, even NumPy integers.

    Examples
    --------
    >>> x = mx.nd.array([[1, 2], [3, 4]])
    >>> x.shape, x.dtype
    ((2, 2), <class 'numpy.float32'>)
    """
    if isinstance(source_array, NDArray):
        copy = source_array.copyto(ctx or current_context())
        return copy if dtype is None else copy.astype(dtype, copy=False)
    if _sparse_creation.is_scipy_sparse(source_array):
        return _sparse_creation.array(source_array, ctx, dtype)
    try:
        return from_values(NDArray, source_array, ctx, np.float32 if dtype is None else dtype)
    except ValueError as error:
        raise TypeError(f"Cannot make an array of numbers from this {type(source_array).__name__}: {error}") from None


@fill_doc(shape=_SHAPE, placement=_PLACEMENT, out_keyword=_OUT_KEYWORD)
def zeros(shape: ShapeLike, ctx: Context | None = None, dtype: Any = None, stype: Any = None, **kwargs: Any) -> NDArray:
    """An array of zeros.

    Parameters
    ----------
    {shape}
    {placement}
    stype
        The storage type: ``'row_sparse'``, ``'csr'``, or None or ``'default'`` for dense.
    {out_keyword}

    Examples
    --------
    >>> mx.nd.zeros((1, 2), dtype="int32").asnumpy().tolist()
    [[0, 0]]
    """
    return _sparse_creation.zeros("default" if stype is None else stype, shape, ctx, dtype, **kwargs)


@fill_doc(shape=_SHAPE, placement=_PLACEMENT)
def empty(shape: ShapeLike, ctx: Context | None = None, dtype: Any = None, stype: Any = None) -> NDArray:
    """An array whose values are to be written later.

    Parameters
    ----------
    {shape}
    {placement}
    stype
        The storage type: ``'row_sparse'``, ``'csr'``, or None or ``'default'`` for dense.
    """
    return zeros(shape, ctx, dtype, stype)


@fill_doc(shape=_SHAPE, placement=_PLACEMENT, out_keyword=_OUT_KEYWORD)
def ones(shape: ShapeLike, ctx: Context | None = None, dtype: Any = None, **kwargs: Any) -> NDArray:
    """An array of ones.

    Parameters
    ----------
    {shape}
    {placement}
    {out_keyword}

    Examples
    --------
    >>> mx.nd.ones(2).asnumpy().tolist()
    [1.0, 1.0]
    """
    return _internal._ones(shape=shape, ctx=ctx, dtype=np.float32 if dtype is None else dtype, **kwargs)


@fill_doc(shape=_SHAPE, placement=_PLACEMENT)
def full(
    shape: ShapeLike, val: Any, ctx: Context | None = None, dtype: Any = np.float32, out: NDArray | None = None
) -> NDArray:
    """An array filled with ``val``.

    Parameters
    ----------
    {shape}
    val
        A number, or an array that is broadcast to the shape.
    {placement}
    out
        An array to fill and return. With it, ``shape``, ``ctx`` and ``dtype`` are not used.

    Examples
    --------
    >>> mx.nd.full(2, 7).asnumpy().tolist()
    [7.0, 7.0]
    """
    result = empty(shape, ctx, dtype) if out is None else out
    result[:] = val
    return result


@fill_doc(range_placement=_RANGE_PLACEMENT)
def arange(
    start: float,
    stop: float | None = None,
    step: float = 1.0,
    repeat: int = 1,
    infer_range: bool | None = None,
    ctx: Context | None = None,
    dtype: Any = np.float32,
) -> NDArray:
    """A vector that counts from ``start`` to before ``stop``.

    Parameters
    ----------
    start, stop
        The first value, and the bound that is left out. Without ``stop``, it counts from 0 to before ``start``.
    step
        The difference between neighbours, which may be negative.
    repeat
        How many times in a row each value appears.
    infer_range
        Only for symbols. Here it warns, and has no effect.
    {range_placement}

    Examples
    --------
    >>> mx.nd.arange(1, 5, step=2, repeat=2).asnumpy().tolist()
    [1.0, 1.0, 3.0, 3.0]
    """
    if infer_range is not None:
        warn("infer_range has a meaning only for symbols: leave it out of mx.nd.arange().", DeprecationWarning)
    return _internal._arange(start=start, stop=stop, step=step, repeat=repeat, ctx=ctx, dtype=_as_in_numpy(dtype))


@fill_doc(range_placement=_RANGE_PLACEMENT)
def linspace(
    start: float, stop: float, num: int, endpoint: bool = True, ctx: Context | None = None, dtype: Any = np.float32
) -> NDArray:
    """A vector of ``num`` evenly spaced values.

    Parameters
    ----------
    start, stop
        The ends of the interval.
    num
        The length of the result.
    endpoint
        Whether ``stop`` is the last value. If not, it lies one step beyond.
    {range_placement}

    Examples
    --------
    >>> mx.nd.linspace(0, 1, 3).asnumpy().tolist()
    [0.0, 0.5, 1.0]
    """
    return _internal._linspace(start=start, stop=stop, num=num, endpoint=endpoint, ctx=ctx, dtype=_as_in_numpy(dtype))


def _as_in_numpy(dtype: Any) -> Any:
    return np.float64 if dtype is None else dtype  # where float32 is the default, MXNet reads None as NumPy does


@fill_doc(placement=_PLACEMENT, out_keyword=_OUT_KEYWORD)
def eye(N: int, M: int = 0, k: int = 0, ctx: Context | None = None, dtype: Any = None, **kwargs: Any) -> NDArray:
    """A matrix with ones on one diagonal, and zeros elsewhere.

    Parameters
    ----------
    N, M
        The numbers of rows and of columns. An ``M`` of 0 makes it square.
    k
        How far the diagonal lies above the main one, or below it if negative.
    {placement}
    {out_keyword}

    Examples
    --------
    >>> mx.nd.eye(2, 3, k=1).asnumpy().tolist()
    [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
    """
    return _internal._eye(N=N, M=M, k=k, ctx=ctx, dtype=np.float32 if dtype is None else dtype, **kwargs)


def from_numpy(ndarray: np.ndarray, zero_copy: bool = True, array_cls: type[NDArray] = NDArray) -> NDArray:
    """A CPU array of the same type, on the same memory. The NumPy array becomes read-only.

    Parameters
    ----------
    ndarray
        A row-major NumPy array, which may be shared any number of times. It is copied if something other than this
        function made it read-only.
    zero_copy
        False always makes a copy.
    array_cls
        The class of the result.
    """
    return interop.from_numpy(array_cls, ndarray, zero_copy)


def from_dlpack(dlpack: Any) -> NDArray:
    """An array that shares the memory of the DLPack capsule ``dlpack``. A capsule can be used once."""
    return interop.from_dlpack(NDArray, dlpack)


def to_dlpack_for_read(data: NDArray) -> Any:
    """A DLPack capsule of the memory of ``data``, for another library to read without a copy."""
    return data.to_dlpack_for_read()


def to_dlpack_for_write(data: NDArray) -> Any:
    """A DLPack capsule of the memory of ``data``. What another library writes there shows in ``data``."""
    return data.to_dlpack_for_write()


def waitall() -> None:
    """Wait until everything that has been started is computed."""
    synchronize()
