"""Functions that choose an operator and its attributes from NumPy-like arguments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from mxnet._core.errors import warn
from mxnet._core.registry.rules import axis_index
from mxnet.ndarray import _internal, op
from mxnet.ndarray.creation import array
from mxnet.ndarray.ndarray import NDArray, split_v2

__all__ = ["concatenate", "histogram", "moveaxis", "onehot_encode", "split_v2"]


def _counted_axes(axes: int | Sequence[int], rank: int, name: str) -> list[int]:
    given = np.atleast_1d(axes).tolist()
    counted = [axis % rank for axis in given if -rank <= axis < rank]
    if len(set(counted)) != len(given):
        raise ValueError(f"moveaxis(): {name} must be distinct axes of an array with {rank}, got {axes}.")
    return counted


def moveaxis(tensor: NDArray, source: int | Sequence[int], destination: int | Sequence[int]) -> NDArray:
    """A copy with some axes in new places, and the other axes in their order.

    Parameters
    ----------
    tensor
        The array to rearrange.
    source, destination
        The axes to move, and the place of each in the result: two integers, or two sequences of one length. Negative
        ones count from the end.

    Examples
    --------
    >>> mx.nd.moveaxis(mx.nd.zeros((2, 3, 4)), 0, -1).shape
    (3, 4, 2)
    """
    moved, places = _counted_axes(source, tensor.ndim, "source"), _counted_axes(destination, tensor.ndim, "destination")
    if len(moved) != len(places):
        raise ValueError(f"moveaxis() needs one destination for each source, got {source} and {destination}.")
    placed = dict(zip(places, moved, strict=True))
    others = (axis for axis in range(tensor.ndim) if axis not in moved)
    return op.transpose(tensor, axes=[placed[at] if at in placed else next(others) for at in range(tensor.ndim)])


def concatenate(arrays: list[NDArray], axis: int = 0, always_copy: bool = True) -> NDArray:
    """Join a list of arrays along an axis that they have, on the context of the first.

    Parameters
    ----------
    arrays
        A list of arrays of one type, whose shapes differ only in ``axis``.
    axis
        The axis whose sizes add up.
    always_copy
        If false, the only array of a list of one is returned itself.

    Examples
    --------
    >>> mx.nd.concatenate([mx.nd.ones((1, 3)), mx.nd.ones((2, 3))]).shape
    (3, 3)
    """
    if not (isinstance(arrays, list) and arrays and all(isinstance(each, NDArray) for each in arrays)):
        raise AssertionError("concatenate() needs a list of one NDArray or more.")
    if len(arrays) == 1 and not always_copy:
        return arrays[0]
    axis = axis_index(axis, arrays[0].ndim)
    if len({(each.ndim, each.shape[:axis], each.shape[axis + 1 :], each.dtype) for each in arrays}) > 1:
        found = ", ".join(f"{each.shape} {np.dtype(each.dtype)}" for each in arrays)
        raise AssertionError(f"concatenate() needs one type, and shapes that differ only in axis {axis}, got {found}.")
    return op.concat(*(each.as_in_context(arrays[0].context) for each in arrays), dim=axis)


def onehot_encode(indices: NDArray, out: NDArray) -> NDArray:
    """Write a one-hot row for each of the ``n`` ``indices`` into ``out``, of shape ``(n, classes)``, and return it."""
    return _internal._onehot_encode(indices, out, out=out)


def histogram(a: NDArray, bins: int | NDArray = 10, range: tuple[float, float] | None = None) -> Any:
    """The counts of values in bins, and the edges of the bins, which are one more.

    Parameters
    ----------
    a
        The values, in any shape.
    bins
        The number of equal bins, or an NDArray of rising edges.
    range
        The lowest and the highest edge, for a number of bins. None takes the extremes of ``a``, warns, and gives
        float32 counts.

    Examples
    --------
    >>> counts, edges = mx.nd.histogram(mx.nd.array([0.5, 1.5, 1.7]), bins=2, range=(0, 2))
    >>> counts.asnumpy().tolist(), edges.asnumpy().tolist()
    ([1, 2], [0.0, 1.0, 2.0])
    """
    if isinstance(bins, NDArray):
        return _internal._histogram(data=a, bins=bins)
    if not isinstance(bins, int | np.integer):
        raise ValueError(f"histogram(): bins must be an integer or an NDArray of edges, got {bins!r}.")
    if range is not None:
        return _internal._histogram(data=a, bin_cnt=bins, range=range)
    warn("histogram() without range is computed by NumPy, and gives float32 counts. Pass range=(low, high).")
    return tuple(array(each, a.context) for each in np.histogram(a.asnumpy(), bins))
