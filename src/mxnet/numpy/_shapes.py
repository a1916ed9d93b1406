"""The functions that change an array's shape, or the order of its axes or elements."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as onp

from mxnet._core.docstrings import fill_doc
from mxnet._core.registry.rules import broadcast
from mxnet.numpy._dispatch import Tensor, as_array, call
from mxnet.numpy._docs import OUT

__all__ = [
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "broadcast_arrays",
    "broadcast_to",
    "copy",
    "expand_dims",
    "flip",
    "fliplr",
    "flipud",
    "meshgrid",
    "moveaxis",
    "pad",
    "ravel",
    "repeat",
    "reshape",
    "resize",
    "roll",
    "rot90",
    "shape",
    "squeeze",
    "swapaxes",
    "tile",
    "transpose",
]


Axes = int | Sequence[int]


@fill_doc(out=OUT)
def reshape(a: Tensor, newshape: int | Sequence[int], order: str = "C", out: Tensor = None) -> Tensor:
    """A copy of the elements in another shape.

    Parameters
    ----------
    a
        An array of any shape.
    newshape
        The new sizes. One may be -1, for what the others leave.
    order
        'C' reads and places the elements with the last axis changing fastest, and 'F' with the first.
    {out}
    """
    return call("_np_reshape", a, out=out, newshape=newshape, order=order)


def transpose(a: Tensor, axes: Sequence[int] | None = None) -> Tensor:
    """A copy of ``a`` with its axes in the order ``axes``. None reverses them."""
    return call("_np_transpose", a, axes=axes)


def shape(a: Any) -> tuple[int, ...]:
    """The size of each axis of ``a``, which may also be nested lists."""
    return tuple(as_array(a).shape)


def copy(a: Tensor, out: Tensor = None) -> Tensor:
    """A copy of ``a``, written into ``out`` if that is given."""
    return call("_np_copy", a, out=out)


def ravel(x: Tensor, order: str = "C") -> Tensor:
    """A copy of ``x`` with one axis. ``order`` is as in ``reshape``."""
    return reshape(x, -1, order)


def resize(a: Tensor, new_shape: Axes) -> Tensor:
    """An array of the shape ``new_shape``, filled with the elements of ``a`` again and again."""
    return call("_npi_resize", a, new_shape=new_shape)


@fill_doc(out=OUT)
def squeeze(a: Tensor, axis: Axes | None = None, out: Tensor = None) -> Tensor:
    """A copy without axes of size 1.

    Parameters
    ----------
    a
        An array of any shape.
    axis
        The axis or axes to drop. None drops all of size 1.
    {out}
    """
    return call("_np_squeeze", a, out=out, axis=axis)


def expand_dims(a: Tensor, axis: Axes) -> Tensor:
    """A copy of ``a`` with a new axis of size 1 at ``axis``, or at each of several places."""
    return call("_npi_expand_dims", a, axis=axis)


def swapaxes(a: Tensor, axis1: int, axis2: int) -> Tensor:
    """A copy with two axes in each other's place.

    Parameters
    ----------
    a
        An array of any shape.
    axis1, axis2
        The two axes.
    """
    return call("SwapAxis", a, dim1=axis1, dim2=axis2)


def moveaxis(a: Tensor, source: Axes, destination: Axes) -> Tensor:
    """A copy with some axes moved, and the others in their order.

    Parameters
    ----------
    a
        An array of any shape.
    source, destination
        The axis or axes to move, and the place of each in the result.
    """
    return call("_np_moveaxis", a, source=source, destination=destination)


def atleast_1d(*arys: Tensor) -> Any:
    """Each of ``arys`` with one axis or more. Several come as a list."""
    return call("_np_atleast_1d", *arys, num_args=len(arys)) if arys else []


def atleast_2d(*arys: Tensor) -> Any:
    """Each of ``arys`` with two axes or more, the new ones in front. Several come as a list."""
    return call("_np_atleast_2d", *arys, num_args=len(arys)) if arys else []


def atleast_3d(*arys: Tensor) -> Any:
    """Each of ``arys`` with three axes or more: a vector becomes (1, n, 1). Several come as a list."""
    return call("_np_atleast_3d", *arys, num_args=len(arys)) if arys else []


def broadcast_to(array: Tensor, shape: Axes) -> Tensor:
    """A copy of ``array``, repeated to the sizes ``shape``. A size of -2 is the array's own."""
    return call("_npi_broadcast_to", array, shape=shape)


def broadcast_arrays(*args: Tensor) -> list[Tensor]:
    """The arrays ``args``, broadcast to one shape. It takes no symbols."""
    common: tuple[int, ...] = functools.reduce(broadcast, map(shape, args), ())
    return [broadcast_to(each, common) for each in args]


def meshgrid(*xi: Tensor, indexing: str = "xy", sparse: bool = False, copy: bool = True) -> list[Tensor]:
    """The coordinates of each point of a grid, as an array for each axis.

    Parameters
    ----------
    *xi
        The coordinates along each axis.
    indexing
        With 'ij' the axes are in the order of ``xi``. With 'xy' the first two are swapped, as in an image.
    sparse
        Leave the results unbroadcast, with size 1 in all axes but their own. Symbols need this.
    copy
        False allows views. The results are copies either way.
    """
    if indexing not in ("xy", "ij"):
        raise ValueError(f"indexing must be 'xy' or 'ij', got {indexing!r}.")
    axes = [1, 0, *range(2, len(xi))] if indexing == "xy" and len(xi) > 1 else range(len(xi))
    lines = [
        reshape(x, tuple(-1 if at == axis else 1 for at in range(len(xi)))) for x, axis in zip(xi, axes, strict=True)
    ]
    return lines if sparse else broadcast_arrays(*lines)


@fill_doc(out=OUT)
def flip(m: Tensor, axis: Axes | None = None, out: Tensor = None) -> Tensor:
    """A copy with the elements in reverse order.

    Parameters
    ----------
    m
        An array of any shape.
    axis
        The axis or axes to reverse. None means all.
    {out}
    """
    return call("_npi_flip", m, out=out, axis=axis)


def fliplr(m: Tensor) -> Tensor:
    """A copy of ``m`` with its columns in reverse order."""
    return flip(m, 1)


def flipud(m: Tensor) -> Tensor:
    """A copy of ``m`` with its rows in reverse order."""
    return flip(m, 0)


def roll(a: Tensor, shift: Axes, axis: Axes | None = None) -> Tensor:
    """A copy with the elements moved along an axis. Those that leave at one end enter at the other.

    Parameters
    ----------
    a
        An array of any shape.
    shift
        How many places to move them towards the end: one number, or one for each axis.
    axis
        The axis or axes. None moves them in the order of the flattened array.
    """
    return call("_np_roll", a, shift=shift, axis=axis)


def rot90(m: Tensor, k: int = 1, axes: Sequence[int] = (0, 1)) -> Tensor:
    """A copy that is turned by quarters.

    Parameters
    ----------
    m
        An array with two axes or more.
    k
        The number of quarter turns, from the first of ``axes`` towards the second.
    axes
        The two axes of the plane.
    """
    return call("_npi_rot90", m, k=k, axes=axes)


def tile(A: Tensor, reps: Axes) -> Tensor:
    """Copies of ``A`` side by side, as many along each of the last axes as ``reps`` says."""
    return call("_npi_tile", A, reps=reps)


def repeat(a: Tensor, repeats: Any, axis: int | None = None) -> Tensor:
    """A copy with each item along an axis repeated.

    Parameters
    ----------
    a
        An array of any shape.
    repeats
        How often: one count, or one for each item.
    axis
        The axis. None flattens the array first.
    """
    return call("_np_repeat", a, repeats=repeats.asnumpy() if hasattr(repeats, "asnumpy") else repeats, axis=axis)


def pad(x: Tensor, pad_width: Any = None, mode: str = "constant", **kwargs: Any) -> Tensor:
    """A copy with a border.

    Parameters
    ----------
    x
        An array of any shape.
    pad_width
        The widths before and after, as a pair for each axis. One pair or one number serves all axes.
    mode
        What the border holds: 'constant', 'edge', 'reflect', 'symmetric', 'wrap', 'maximum', 'minimum' or 'mean'.
    **kwargs
        ``constant_values``, one number that is 0 by default, or ``reflect_type``, which must be 'even'.
    """
    widths = onp.asarray(pad_width)
    if widths.dtype.kind not in "iu" or widths.ndim > 2:
        raise TypeError(f"pad_width must be an integer, a pair or a list of pairs, got {pad_width!r}.")
    widths = onp.broadcast_to(widths, (len(widths) if widths.ndim == 2 else 1, 2))
    if unknown := kwargs.keys() - {"constant": {"constant_values"}}.get(mode, {"reflect_type"}):
        raise ValueError(f"pad() with mode={mode!r} does not take {', '.join(sorted(unknown))}.")
    if "constant_values" in kwargs:
        kwargs = {"constant_value": kwargs["constant_values"]}
    return call("_npi_pad", x, pad_width=tuple(map(tuple, widths.tolist())), mode=mode, **kwargs)
