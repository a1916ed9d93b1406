"""Sums, extremes and statistics along axes."""

from __future__ import annotations

from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet.numpy._dispatch import Tensor, call
from mxnet.numpy._docs import OUT

__all__ = ["sum"]

Axes = int | tuple[int, ...] | None
_ALONG_AXES = """
a
    An array of any shape.
axis
    The axis or axes to reduce. None means all, and ``()`` none.
keepdims
    Whether the reduced axes stay, with size 1.
"""


@fill_doc(along_axes=_ALONG_AXES, out=OUT)
def sum(
    a: Tensor, axis: Axes = None, dtype: Any = None, out: Tensor = None, keepdims: bool = False, initial: Any = None
) -> Tensor:
    """The sum along ``axis``.

    Parameters
    ----------
    {along_axes}
    dtype
        The type to sum in. None is that of ``a``, or int64 for booleans.
    {out}
    initial
        A number to add to each sum.

    Examples
    --------
    >>> mx.np.sum(mx.np.array([[1, 2], [3, 4]]), axis=1)
    array([3., 7.])
    """
    return call("_np_sum", a, out=out, axis=axis, dtype=dtype, keepdims=keepdims, initial=initial)
