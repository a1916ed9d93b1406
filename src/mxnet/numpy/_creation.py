"""The functions that make new arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as onp

from mxnet._core.devices import Context
from mxnet._core.docstrings import fill_doc
from mxnet.numpy._dispatch import Tensor, as_array, call, is_number, is_symbol
from mxnet.numpy._docs import OUT, PLACEMENT

__all__ = [
    "arange",
    "blackman",
    "empty",
    "empty_like",
    "eye",
    "full",
    "full_like",
    "hamming",
    "hanning",
    "identity",
    "indices",
    "linspace",
    "logspace",
    "ones",
    "ones_like",
    "zeros",
    "zeros_like",
]

ShapeLike = int | Sequence[int]
_SHAPE_AND_ORDER = """
shape
    The size of each axis, or one integer for a vector.
order
    Must be 'C': arrays are row-major.
"""
_LIKE = """
dtype
    The type of the elements. None is that of the model.
order
    Must be 'C': arrays are row-major.
ctx
    The context of the result. None is that of the model.
"""
_SPACING = """
num
    The number of values.
endpoint
    Whether the last value is the end itself, or one step before it.
axis
    Where the values lie if the ends are arrays. For numbers it must be 0.
"""


def _placement(dtype: Any, ctx: Context | None, order: str = "C") -> dict[str, Any]:
    """Without a context among its attributes, a node computes where its graph does."""
    if order != "C":
        raise NotImplementedError(f"Arrays are row-major, so order must be 'C', got {order!r}.")
    return {"dtype": "float32" if dtype is None else dtype} | ({} if ctx is None else {"ctx": ctx})


@fill_doc(shape=_SHAPE_AND_ORDER, placement=PLACEMENT)
def zeros(shape: ShapeLike, dtype: Any = None, order: str = "C", ctx: Context | None = None) -> Tensor:
    """An array of zeros.

    Parameters
    ----------
    {shape}
    {placement}
    """
    return call("_npi_zeros", shape=shape, **_placement(dtype, ctx, order))


@fill_doc(shape=_SHAPE_AND_ORDER, placement=PLACEMENT)
def ones(shape: ShapeLike, dtype: Any = None, order: str = "C", ctx: Context | None = None) -> Tensor:
    """An array of ones.

    Parameters
    ----------
    {shape}
    {placement}
    """
    return call("_npi_ones", shape=shape, **_placement(dtype, ctx, order))


@fill_doc(shape=_SHAPE_AND_ORDER, placement=PLACEMENT)
def empty(shape: ShapeLike, dtype: Any = None, order: str = "C", ctx: Context | None = None) -> Tensor:
    """An array whose values are yet to be written. They are zeros.

    Parameters
    ----------
    {shape}
    {placement}
    """
    return zeros(shape, dtype, order, ctx)


@fill_doc(shape=_SHAPE_AND_ORDER, placement=PLACEMENT, out=OUT)
def full(
    shape: ShapeLike,
    fill_value: Any,
    dtype: Any = None,
    order: str = "C",
    ctx: Context | None = None,
    out: Tensor = None,
) -> Tensor:
    """An array with one value everywhere.

    Parameters
    ----------
    {shape}
    fill_value
        A number, or an array to broadcast. A boolean or an array also sets the default type.
    {placement}
    {out}
    """
    if is_number(fill_value):
        dtype = "bool" if dtype is None and isinstance(fill_value, bool | onp.bool_) else dtype
        return call("_npi_full", out=out, shape=shape, value=fill_value + 0, **_placement(dtype, ctx, order))
    _placement(dtype, ctx, order)
    values = fill_value if is_symbol(fill_value) else as_array(fill_value, ctx)
    values = values if ctx is None or is_symbol(values) else values.as_in_ctx(ctx)
    return call("_npi_broadcast_to", values if dtype is None else values.astype(dtype), out=out, shape=shape)


@fill_doc(like=_LIKE, out=OUT)
def full_like(
    a: Tensor, fill_value: float, dtype: Any = None, order: str = "C", ctx: Context | None = None, out: Tensor = None
) -> Tensor:
    """An array of the shape of another, with one value everywhere.

    Parameters
    ----------
    a
        The model.
    fill_value
        The number.
    {like}
    {out}
    """
    _placement(dtype, ctx, order)
    a = a if ctx is None or is_symbol(a) else as_array(a).as_in_ctx(ctx)
    return call("_npi_full_like", a, out=out, fill_value=fill_value + 0, dtype=dtype)


@fill_doc(like=_LIKE, out=OUT)
def zeros_like(
    a: Tensor, dtype: Any = None, order: str = "C", ctx: Context | None = None, out: Tensor = None
) -> Tensor:
    """An array of zeros with the shape of another.

    Parameters
    ----------
    a
        The model.
    {like}
    {out}
    """
    return full_like(a, 0, dtype, order, ctx, out)


@fill_doc(like=_LIKE, out=OUT)
def ones_like(a: Tensor, dtype: Any = None, order: str = "C", ctx: Context | None = None, out: Tensor = None) -> Tensor:
    """An array of ones with the shape of another.

    Parameters
    ----------
    a
        The model.
    {like}
    {out}
    """
    return full_like(a, 1, dtype, order, ctx, out)


def empty_like(
    prototype: Tensor, dtype: Any = None, order: str = "C", subok: bool = False, shape: ShapeLike | None = None
) -> Tensor:
    """An array like another, whose values are yet to be written. They are zeros.

    Parameters
    ----------
    prototype
        The model.
    dtype
        The type of the elements. None is that of the model.
    order
        Must be 'C': arrays are row-major.
    subok
        Whether a subclass may be returned. None ever is.
    shape
        The result's shape. None is that of the model.
    """
    if shape is None:
        return zeros_like(prototype, dtype, order)
    return call(
        "_npi_broadcast_to",
        zeros_like(call("_np_sum", prototype), dtype or getattr(prototype, "dtype", None), order),
        shape=shape,
    )


@fill_doc(placement=PLACEMENT)
def arange(
    start: float, stop: float | None = None, step: float = 1, dtype: Any = None, ctx: Context | None = None
) -> Tensor:
    """Evenly spaced values, by their distance.

    Parameters
    ----------
    start, stop
        The first value, and the end, which is left out. One number alone is the end, and the values start at 0.
    step
        The distance.
    {placement}
    """
    start, stop, step = (_number(each) for each in (start, stop, 1 if step is None else step))
    start, stop = (0, start) if stop is None else (start, stop)
    return call("_npi_arange", start=start, stop=stop, step=step, **_placement(dtype, ctx))


def _number(value: Any) -> Any:
    return value.item() if hasattr(value, "item") else value


@fill_doc(spacing=_SPACING, placement=PLACEMENT)
def linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Any = None,
    axis: int = 0,
    ctx: Context | None = None,
) -> Any:
    """Evenly spaced values, by their number.

    Parameters
    ----------
    start, stop
        The first value and the end: numbers, or arrays that are broadcast together.
    {spacing}
    retstep
        Also return the distance between the values.
    {placement}
    """
    intervals = num - bool(endpoint)
    if is_number(start) and is_number(stop):
        if axis not in (0, -1):
            raise ValueError(f"axis must be 0 where start and stop are numbers, got {axis}.")
        values = call("_linspace", start=start, stop=stop, num=num, endpoint=bool(endpoint), **_placement(dtype, ctx))
    else:
        start, stop = (each if is_number(each) else as_array(each, ctx) for each in (start, stop))
        span = stop - start
        shares = linspace(0, 1, num, endpoint, dtype=(span * 1.0).dtype, ctx=span.ctx).reshape(num, *[1] * span.ndim)
        values = call("_np_moveaxis", start + shares * span, source=0, destination=axis).astype(dtype or "float32")
    return (values, (stop - start) / intervals if intervals > 0 else onp.nan) if retstep else values


@fill_doc(spacing=_SPACING, placement=PLACEMENT)
def logspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    base: float = 10.0,
    dtype: Any = None,
    axis: int = 0,
    ctx: Context | None = None,
) -> Tensor:
    """Powers of a base, with evenly spaced exponents.

    Parameters
    ----------
    start, stop
        The first exponent and the end: numbers, or arrays that are broadcast together.
    {spacing}
    base
        The base.
    {placement}
    """
    if not (is_number(start) and is_number(stop) and axis == 0):
        return (base ** linspace(start, stop, num, endpoint, axis=axis, ctx=ctx)).astype(dtype or "float32")
    spacing = {"start": start, "stop": stop, "num": num, "endpoint": bool(endpoint)}
    return call("_npi_logspace", **spacing, base=base, **_placement(dtype, ctx))


@fill_doc(placement=PLACEMENT)
def eye(
    N: int, M: int | None = None, k: int = 0, dtype: Any = None, ctx: Context | None = None, order: str = "C"
) -> Tensor:
    """A matrix with ones on a diagonal, and zeros elsewhere.

    Parameters
    ----------
    N, M
        The numbers of rows and of columns. Without ``M`` it is square.
    k
        How many places above the main diagonal.
    {placement}
    order
        Must be 'C': arrays are row-major.
    """
    return call("_npi_eye", N=N, M=M, k=k, **_placement(dtype, ctx, order))


@fill_doc(placement=PLACEMENT)
def identity(n: int, dtype: Any = None, ctx: Context | None = None) -> Tensor:
    """The identity matrix.

    Parameters
    ----------
    n
        The number of rows and of columns.
    {placement}
    """
    return call("_npi_identity", shape=(n, n), **_placement(dtype, ctx))


def indices(dimensions: Sequence[int], dtype: Any = "int32", ctx: Context | None = None) -> Tensor:
    """The index of each element of a grid along each axis, with the shape ``(len(dimensions), *dimensions)``.

    Parameters
    ----------
    dimensions
        The grid's shape.
    dtype
        The type of the indices.
    ctx
        The context of the result. None is the current one.
    """
    return call("_npi_indices", dimensions=tuple(dimensions), **_placement(dtype or "int32", ctx))


@fill_doc(placement=PLACEMENT)
def hanning(M: int, dtype: Any = None, ctx: Context | None = None) -> Tensor:
    """The Hann window, ``0.5 - 0.5 * cos(t)``, for ``t`` from 0 to ``2 * pi``.

    Parameters
    ----------
    M
        The number of points.
    {placement}
    """
    return call("_npi_hanning", M=M, **_placement(dtype, ctx))


@fill_doc(placement=PLACEMENT)
def hamming(M: int, dtype: Any = None, ctx: Context | None = None) -> Tensor:
    """The Hamming window, ``0.54 - 0.46 * cos(t)``, for ``t`` from 0 to ``2 * pi``.

    Parameters
    ----------
    M
        The number of points.
    {placement}
    """
    return call("_npi_hamming", M=M, **_placement(dtype, ctx))


@fill_doc(placement=PLACEMENT)
def blackman(M: int, dtype: Any = None, ctx: Context | None = None) -> Tensor:
    """The Blackman window, ``0.42 - 0.5 * cos(t) + 0.08 * cos(2 * t)``, for ``t`` from 0 to ``2 * pi``.

    Parameters
    ----------
    M
        The number of points.
    {placement}
    """
    return call("_npi_blackman", M=M, **_placement(dtype, ctx))
