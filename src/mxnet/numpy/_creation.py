"""The functions that make new arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mxnet._core.devices import Context
from mxnet._core.docstrings import fill_doc
from mxnet.numpy._dispatch import Tensor, call
from mxnet.numpy._docs import PLACEMENT

__all__ = ["ones", "zeros"]

ShapeLike = int | Sequence[int]
_SHAPE_AND_ORDER = """
shape
    The size of each axis, or one integer for a vector.
order
    Must be 'C': arrays are row-major.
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
