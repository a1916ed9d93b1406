"""The functions that change an array's shape, or the order of its axes or elements."""

from __future__ import annotations

from collections.abc import Sequence

from mxnet.numpy._dispatch import Tensor, call

__all__ = ["reshape", "transpose"]


def reshape(a: Tensor, newshape: int | Sequence[int], order: str = "C") -> Tensor:
    """A copy of the elements in another shape.

    Parameters
    ----------
    a
        An array of any shape.
    newshape
        The new sizes. One may be -1, for what the others leave.
    order
        'C' reads and places the elements with the last axis changing fastest, and 'F' with the first.
    """
    return call("_np_reshape", a, newshape=newshape, order=order)


def transpose(a: Tensor, axes: Sequence[int] | None = None) -> Tensor:
    """A copy of ``a`` with its axes in the order ``axes``. None reverses them."""
    return call("_np_transpose", a, axes=axes)
