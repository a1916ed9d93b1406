"""Sorting and selecting. Equal elements keep their order, on every device, and NaN counts as the largest."""

from __future__ import annotations

import math
from typing import Literal

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.registry.attributes import Attrs, DType
from mxnet._core.registry.operators import numbered, op
from mxnet._core.registry.rules import UNKNOWN, Shapes, Types, axis_index, declared_type, known, require


def _ranked_shape(shapes: Shapes, attrs: Attrs) -> None:
    data, count, returns = shapes.inputs[0], getattr(attrs, "k", 0), getattr(attrs, "ret_typ", None)
    if data is None:
        return
    sizes = list(data) if attrs.axis is not None else [math.prod(data) if known(data) else UNKNOWN]
    axis = axis_index(attrs.axis or 0, len(sizes))
    length = sizes[axis]
    require(length == UNKNOWN or count <= length, f"k must be at most {length}, the length of the axis, got {count}.")
    if hasattr(attrs, "dtype") and returns not in ("value", "mask"):
        require(
            length - 1 <= dtypes.largest_whole(attrs.dtype),
            f"dtype {dtypes.NAMES[attrs.dtype]} cannot hold all {length} positions. Use dtype='int64'.",
        )
    if count > 0:
        sizes[axis] = count
    for index in range(len(shapes.outputs)):
        shapes.output(index, data if returns == "mask" else tuple(sizes))


def _along(data: Tensor, axis: int | None) -> tuple[Tensor, int]:
    return (data.flatten(), 0) if axis is None else (data, axis)


def _first(data: Tensor, axis: int, count: int, ascending: bool) -> Tensor:
    """The positions of the first ``count`` elements in sorted order."""
    data = data.detach()
    # torch.topk is much faster than a sort, but orders ties arbitrarily. Looking for ties would stall a GPU.
    if data.is_cpu and 0 < count * 8 < data.shape[axis] and data.dtype is not torch.bool:
        best, positions = data.topk(count + 1, axis, largest=not ascending)
        in_order = torch.lt if ascending else torch.gt
        if in_order(best.narrow(axis, 0, count), best.narrow(axis, 1, count)).all():
            return positions.narrow(axis, 0, count)
    return data.argsort(dim=axis, descending=not ascending, stable=True).narrow(axis, 0, count)


@op("sort", shape=_ranked_shape, outputs=numbered(1), methods=("sort",))
def sort(data: Tensor, *, axis: int | None = -1, is_ascend: bool = True) -> Tensor:
    """The elements in order along ``axis``. NaN counts as the largest.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    axis : int
        The axis to order along. None flattens the array first.
    is_ascend : bool
        Put the smallest element first, or else the largest.

    Examples
    --------
    >>> mx.nd.sort(mx.nd.array([3, 1, 2])).asnumpy().tolist()
    [1.0, 2.0, 3.0]
    """
    data, axis = _along(data, axis)
    return data.sort(dim=axis, descending=not is_ascend, stable=True).values


@op("argsort", shape=_ranked_shape, dtype=declared_type, methods=("argsort",))
def argsort(data: Tensor, *, axis: int | None = -1, is_ascend: bool = True, dtype: DType = torch.float32) -> Tensor:
    """The positions of the elements, in the order that ``sort`` gives them.

    Equal elements keep their order.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    axis : int
        The axis to order along. None flattens the array first.
    is_ascend : bool
        Put the smallest element first, or else the largest.
    dtype : str or numpy.dtype
        The type of the positions, which must be able to hold all of them.

    Examples
    --------
    >>> mx.nd.argsort(mx.nd.array([30, 10, 20])).asnumpy().tolist()
    [1.0, 2.0, 0.0]
    """
    data, axis = _along(data, axis)
    return _first(data, axis, data.shape[axis], is_ascend).to(dtype)


def _topk_type(types: Types, attrs: Attrs) -> None:
    if attrs.ret_typ != "indices":
        types.unify(outputs=[0])
    if attrs.ret_typ in ("indices", "both"):
        types.output(len(types.outputs) - 1, attrs.dtype)


_TOPK_OUTPUTS = {"indices": ["output"], "mask": ["output"], "value": numbered(1), "both": numbered(2)}


@op(
    "topk", shape=_ranked_shape, dtype=_topk_type, outputs=lambda attrs: _TOPK_OUTPUTS[attrs.ret_typ], methods=("topk",)
)
def topk(
    data: Tensor,
    *,
    axis: int | None = -1,
    k: int = 1,
    ret_typ: Literal["both", "indices", "mask", "value"] = "indices",
    is_ascend: bool = False,
    dtype: DType = torch.float32,
) -> Tensor | tuple[Tensor, Tensor]:
    """The ``k`` largest elements along ``axis``, or with ``is_ascend`` the smallest, in order.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    axis : int
        The axis to order along. None flattens the array first.
    k : int
        How many to take, and so the length of ``axis`` in the result. Below 1, it takes all.
    ret_typ : {'both', 'indices', 'mask', 'value'}
        What to give: their positions (``indices``), their values (``value``), values and positions (``both``), or a
        ``mask`` in the data's shape that is 1 where they are.
    is_ascend : bool
        Take the smallest elements instead.
    dtype : str or numpy.dtype
        The type of the positions, which must be able to hold all of them.

    Examples
    --------
    >>> mx.nd.topk(mx.nd.array([10, 30, 20]), k=2).asnumpy().tolist()
    [1.0, 2.0]
    >>> mx.nd.topk(mx.nd.array([10, 30, 20]), k=2, ret_typ="value").asnumpy().tolist()
    [30.0, 20.0]
    """
    lines, axis = _along(data, axis)
    positions = _first(lines, axis, k if k > 0 else lines.shape[axis], is_ascend)
    if ret_typ == "indices":
        return positions.to(dtype)
    if ret_typ == "mask":
        return lines.new_zeros(lines.shape).scatter_(axis, positions, 1).view(data.shape)
    values = lines.gather(axis, positions)
    return values if ret_typ == "value" else (values, positions.to(dtype))
