"""Operators that read or write the elements which another array points at. Float indices are truncated."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Literal

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core.dtypes import fill_value
from mxnet._core.errors import MXIndexError
from mxnet._core.kernels.transfers import upload
from mxnet._core.ops.tensor.traced import is_traced
from mxnet._core.registry.attributes import Attrs, DType, Ints, Scalar
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import (
    UNKNOWN,
    Shape,
    Shapes,
    Types,
    axis_index,
    declared_type,
    forward,
    known,
    require,
    show,
    type_of,
)
from mxnet._core.registry.sizes import spliced


def checked_positions(indices: Tensor, size: int, axis: int) -> Tensor:
    """``indices`` as int64 counted from the front. Checked here, since on a GPU a bad index ends the process."""
    positions = indices.long()
    if is_traced(positions):
        return torch.arange(size, device=positions.device)[positions]
    if positions.numel():
        low, high = map(int, torch.aminmax(positions))
        if low < -size or high >= size:
            raise MXIndexError(
                f"index {high if high >= size else low} is out of bounds for axis {axis} with size {size}."
            )
        if low < 0:
            return positions % size
    return positions


@functools.cache
def _largest_index(dtype: torch.dtype) -> float:
    return min(2.0**62, torch.finfo(dtype).max)


def _positions(indices: Tensor, size: int, mode: str = "clip") -> Tensor:
    if mode == "clip" and indices.is_floating_point():
        # What a float beyond int64 converts to depends on the processor.
        indices = (indices.detach() if indices.requires_grad else indices).clamp(0, _largest_index(indices.dtype))
    positions = indices.long()
    require(size or not positions.numel(), "cannot take elements from an empty axis.")
    if mode == "raise":
        require(((positions >= 0) & (positions < size)).all(), f"the indices must be between 0 and {size - 1}.")
        return positions
    return positions.clamp(0, size - 1) if mode == "clip" else positions % max(size, 1)


def _take_shape(shapes: Shapes, attrs: Attrs) -> None:
    data, indices = shapes.inputs
    if data is not None and known(indices):
        shapes.output(0, spliced(data, axis_index(attrs.axis, len(data)), *indices))


@op("take", shape=_take_shape, dtype=type_of(0), methods=("take",))
def take(a: Tensor, indices: Tensor, *, axis: int = 0, mode: Literal["clip", "raise", "wrap"] = "clip") -> Tensor:
    """The slices of ``a`` along ``axis`` at ``indices``.

    In the result's shape, the shape of ``indices`` stands in place of ``axis``.

    Parameters
    ----------
    a : NDArray or Symbol
        The array to read.
    indices : NDArray or Symbol
        Positions along ``axis``, in an array of any shape. Fractions are dropped.
    axis : int
        The axis that the positions count along.
    mode : {'clip', 'raise', 'wrap'}
        What an index out of range does: ``clip`` moves it to the nearest end (so -1 reads the first slice), ``wrap``
        takes it modulo the length, and ``raise`` is an error.

    Examples
    --------
    >>> mx.nd.take(mx.nd.array([[1, 2], [3, 4], [5, 6]]), mx.nd.array([2, 0])).asnumpy().tolist()
    [[5.0, 6.0], [1.0, 2.0]]
    """
    taken = a.index_select(axis, _positions(indices, a.shape[axis], mode).reshape(-1))
    return taken.reshape(spliced(a.shape, axis % a.dim(), *indices.shape))


def _embedding_shape(shapes: Shapes, attrs: Attrs) -> None:
    table = attrs.input_dim, attrs.output_dim
    require(min(table) > 0, f"input_dim and output_dim must be positive, got {table}.")
    shapes.input(1, table)
    if (data := shapes.inputs[0]) is not None:
        shapes.output(0, (*data, attrs.output_dim))


def _embedding_type(types: Types, attrs: Attrs) -> None:
    types.input(1, types.inputs[1] or types.outputs[0] or attrs.dtype)
    types.unify([1])


@op("Embedding", "_sparse_Embedding", shape=_embedding_shape, dtype=_embedding_type)
def embedding(
    data: Tensor,
    weight: Tensor,
    *,
    input_dim: int,
    output_dim: int,
    dtype: DType = torch.float32,
    sparse_grad: bool = False,
) -> Tensor:
    """The row of ``weight`` for each index in ``data``, clipped to the table.

    Parameters
    ----------
    data : NDArray or Symbol
        Row numbers, of any shape. The result has the shape ``(*data.shape, output_dim)``.
    weight : NDArray or Symbol
        The table, of shape ``(input_dim, output_dim)``. It may be ``row_sparse``.
    input_dim : int
        The number of rows: the size of the vocabulary.
    output_dim : int
        The length of each row.
    dtype : str or numpy.dtype
        The type of ``weight``, where nothing else in a graph settles it.
    sparse_grad : bool
        Give ``weight`` a ``row_sparse`` gradient, of the rows that were looked up.

    Examples
    --------
    >>> table = mx.nd.array([[1, 2], [3, 4], [5, 6]])
    >>> mx.nd.Embedding(mx.nd.array([2, 0]), table, input_dim=3, output_dim=2).asnumpy().tolist()
    [[5.0, 6.0], [1.0, 2.0]]
    """
    return F.embedding(_positions(data, input_dim), weight)


def _pick_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(attrs.axis is not None, "axis must be given: picking from the flattened array is not supported.")
    data, index = shapes.inputs
    if data is None:
        return
    axis = axis_index(attrs.axis, len(data))
    kept, dropped = spliced(data, axis, 1), spliced(data, axis) or (1,)
    shapes.input(1, kept if index is not None and len(index) == len(data) else dropped)
    shapes.output(0, kept if attrs.keepdims else dropped)


@op("pick", "choose_element_0index", shape=_pick_shape, dtype=type_of(0), methods=("pick",))
def pick(
    data: Tensor,
    index: Tensor,
    *,
    axis: int | None = -1,
    keepdims: bool = False,
    mode: Literal["clip", "wrap"] = "clip",
) -> Tensor:
    """One element of each line along ``axis``: the one that ``index`` names.

    Parameters
    ----------
    data : NDArray or Symbol
        The array to read.
    index : NDArray or Symbol
        One position for each line: the shape of ``data`` without ``axis``, or with size 1 there.
    axis : int
        The axis that the positions count along. None is not supported.
    keepdims : bool
        Leave ``axis`` in the result, with size 1.
    mode : {'clip', 'wrap'}
        ``clip`` moves an index out of range to the nearest end, and ``wrap`` takes it modulo the length.

    Examples
    --------
    >>> mx.nd.pick(mx.nd.array([[1, 2], [3, 4]]), mx.nd.array([1, 0]), axis=1).asnumpy().tolist()
    [2.0, 3.0]
    """
    along = axis or 0
    positions = _positions(index, data.shape[along], mode)
    picked = data.gather(along, positions if index.dim() == data.dim() else positions.unsqueeze(along))
    return picked if keepdims or data.dim() == 1 else picked.squeeze(along)


def _batch_take_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify([1])
    data, indices = shapes.inputs
    if known(data) and known(indices):
        require(
            len(data) >= 2 and math.prod(data[:-1]) == math.prod(indices),
            f"there must be one index for each row of a, got shapes {data} and {indices}.",
        )


def _batch_take_type(types: Types, attrs: Attrs) -> None:
    types.unify([0])
    types.input(1, torch.int32)


@op("batch_take", shape=_batch_take_shape, dtype=_batch_take_type)
def batch_take(a: Tensor, indices: Tensor) -> Tensor:
    """``a[i, indices[i]]`` for each row ``i``, with the indices clipped.

    Parameters
    ----------
    a : NDArray or Symbol
        The rows, along the last axis.
    indices : NDArray or Symbol
        One int32 position for each row. The result has its shape.
    """
    return a.gather(-1, _positions(indices, a.shape[-1]).reshape(*a.shape[:-1], 1)).reshape(indices.shape)


def _per_row_shape(shapes: Shapes, matrix: int, vectors: Sequence[int]) -> None:
    shapes.unify([matrix])
    if (data := shapes.inputs[matrix]) is not None:
        require(len(data) == 2, f"{shapes.names[matrix]} must be a matrix, got shape {show(data)}.")
        for index in vectors:
            shapes.input(index, data[:1])


@op("fill_element_0index", shape=lambda shapes, attrs: _per_row_shape(shapes, 0, (1, 2)), dtype=type_of(0, 1))
def fill_element(lhs: Tensor, mhs: Tensor, rhs: Tensor) -> Tensor:
    """A copy of the matrix ``lhs`` with ``mhs[i]`` in column ``rhs[i]`` of each row ``i``.

    Parameters
    ----------
    lhs : NDArray or Symbol
        A matrix.
    mhs : NDArray or Symbol
        A vector with the new value for each row.
    rhs : NDArray or Symbol
        A vector with the column for each row. A column out of range leaves its row as it is.
    """
    return torch.where(_is_at(rhs, lhs.shape[1]), mhs.unsqueeze(1), lhs)


def _is_at(indices: Tensor, depth: int) -> Tensor:
    return indices.long().unsqueeze(-1) == torch.arange(depth, device=indices.device)


def _one_hot_shape(attrs: Attrs, indices: Shape) -> Shape:
    require(attrs.depth >= 0, f"depth must not be negative, got {attrs.depth}.")
    return (*indices, attrs.depth)


@op("one_hot", shape=forward(_one_hot_shape), dtype=declared_type, methods=("one_hot",))
def one_hot(
    indices: Tensor, *, depth: int, on_value: Scalar = 1.0, off_value: Scalar = 0.0, dtype: DType = torch.float32
) -> Tensor:
    """For each index, ``depth`` values: ``on_value`` at the index, if it is in range, and ``off_value`` elsewhere.

    Parameters
    ----------
    indices : NDArray or Symbol
        Class numbers, of any shape. The result has the shape ``(*indices.shape, depth)``.
    depth : int
        The number of classes.
    on_value, off_value : float
        The value at the index, and the value everywhere else.
    dtype : str or numpy.dtype
        The type of the result.

    Examples
    --------
    >>> mx.nd.one_hot(mx.nd.array([2, 0]), 3).asnumpy().tolist()
    [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]
    """
    result = indices.new_full((*indices.shape, depth), fill_value(off_value, dtype), dtype=dtype)
    return result.masked_fill_(_is_at(indices, depth), fill_value(on_value, dtype))


@op("_onehot_encode", shape=lambda shapes, attrs: _per_row_shape(shapes, 1, (0,)), dtype=type_of(1))
def onehot_encode(lhs: Tensor, rhs: Tensor) -> Tensor:
    """One-hot rows for the indices ``lhs``, in the shape and type of the matrix ``rhs``."""
    return _is_at(lhs, rhs.shape[1]).to(rhs.dtype)


def _gathered_shape(data: Shape, indices: Shape) -> Shape:
    require(
        len(indices) >= 2 and 1 <= indices[0] <= len(data),
        f"indices must have two axes or more, and a row for each indexed axis of {show(data)}, got shape {indices}.",
    )
    return (*indices[1:], *data[indices[0] :])


def _flat_positions(indices: Tensor, shape: Sequence[int]) -> Tensor:
    """Positions in an array of ``shape`` whose indexed axes have been flattened into one."""
    flat = checked_positions(indices[0], shape[0], 0)
    for axis in range(1, len(indices)):
        flat = flat * shape[axis] + checked_positions(indices[axis], shape[axis], axis)
    return flat.reshape(-1)


def _as_rows(data: Tensor, indices: Tensor) -> Tensor:
    return data.flatten(0, indices.dim() - 2)


@op("gather_nd", shape=forward(lambda attrs, *shapes: _gathered_shape(*shapes)), dtype=type_of(0))
def gather_nd(data: Tensor, indices: Tensor) -> Tensor:
    """The elements or slices at a list of coordinates: ``data[indices[0], indices[1], ...]``.

    With ``m = len(indices)``, the result has the shape ``(*indices.shape[1:], *data.shape[m:])``.

    Parameters
    ----------
    data : NDArray or Symbol
        The array to read.
    indices : NDArray or Symbol
        Two axes or more. ``indices[i]`` holds positions along axis ``i`` of ``data``. Negative ones count from the end,
        and one out of range is an error.

    Examples
    --------
    >>> mx.nd.gather_nd(mx.nd.array([[1, 2], [3, 4]]), mx.nd.array([[0, 1], [1, 0]])).asnumpy().tolist()
    [2.0, 3.0]
    """
    rows = data.flatten(0, len(indices) - 1).index_select(0, _flat_positions(indices, data.shape))
    return rows.reshape(*indices.shape[1:], *data.shape[len(indices) :])


def _scatter_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(min(attrs.shape, default=-1) >= 0, f"shape must be a tuple of sizes, got {attrs.shape}.")
    shapes.output(0, attrs.shape)
    shapes.unify(range(len(shapes.inputs) - 2))
    if known(indices := shapes.inputs[-1]):
        shapes.input(len(shapes.inputs) - 2, _gathered_shape(attrs.shape, indices))


def _scatter(target: Tensor, data: Tensor, indices: Tensor, accumulate: bool) -> Tensor:
    rows, positions = target.flatten(0, len(indices) - 1), _flat_positions(indices, target.shape)
    return rows.index_put((positions,), _as_rows(data, indices), accumulate).reshape(target.shape)


@op("scatter_nd", shape=_scatter_shape, dtype=type_of(0))
def scatter_nd(data: Tensor, indices: Tensor, *, shape: Ints) -> Tensor:
    """Zeros of ``shape``, with ``data`` at ``indices``. Of the values for one place, any one is kept.

    Parameters
    ----------
    data : NDArray or Symbol
        The values, in the shape that ``gather_nd`` would give for these indices.
    indices : NDArray or Symbol
        Two axes or more. ``indices[i]`` holds positions along axis ``i`` of the result.
    shape : tuple of int
        The shape of the result.
    """
    return _scatter(data.new_zeros(shape), data, indices, accumulate=False)


@op("_backward_gather_nd", shape=_scatter_shape, dtype=type_of(0))
def scatter_sum_nd(data: Tensor, indices: Tensor, *, shape: Ints) -> Tensor:
    """Zeros of ``shape``, with ``data`` at ``indices``. The values for one place are summed."""
    return _scatter(data.new_zeros(shape), data, indices, accumulate=True)


@op("_scatter_set_nd", shape=_scatter_shape, dtype=type_of(0, 1))
def scatter_set_nd(lhs: Tensor, rhs: Tensor, indices: Tensor, *, shape: Ints) -> Tensor:
    """``lhs`` with ``rhs`` at ``indices``."""
    return _scatter(lhs, rhs, indices, accumulate=False)


def _where_shape(shapes: Shapes, attrs: Attrs) -> None:
    if not known(shapes.inputs[0]):  # as in MXNet, nothing follows before the condition's shape
        return
    shapes.unify([1, 2])
    condition, data = shapes.inputs[:2]
    if condition is not None and data is not None:
        if len(condition) == 1 and len(data) > 1:
            shapes.input(0, data[:1])
        else:
            shapes.unify()


@op("where", "_sparse_where", shape=_where_shape, dtype=type_of(1, 2))
def where(condition: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """``x`` where ``condition`` is not 0, and ``y`` elsewhere. A vector condition chooses whole rows.

    Parameters
    ----------
    condition : NDArray or Symbol
        In the shape of ``x``, or a vector as long as its first axis.
    x, y : NDArray or Symbol
        The values to choose from, of one shape and type. They do not broadcast.

    Examples
    --------
    >>> mx.nd.where(mx.nd.array([1, 0]), mx.nd.array([1, 2]), mx.nd.array([10, 20])).asnumpy().tolist()
    [1.0, 20.0]
    """
    return torch.where(condition.bool().reshape(*condition.shape, *[1] * (x.dim() - condition.dim())), x, y)


def _strides(shape: Ints | None) -> list[int]:
    require(shape and min(shape[1:], default=1) > 0, f"shape must be positive after its first size, got {shape}.")
    sizes = shape or ()
    return [math.prod(sizes[axis + 1 :]) for axis in range(len(sizes))]


def _ravel_shape(shapes: Shapes, attrs: Attrs) -> None:
    rank = len(_strides(attrs.shape))
    shapes.output(0, (UNKNOWN,))
    shapes.input(0, (rank, *(shapes.outputs[0] or ())))
    shapes.output(0, (shapes.inputs[0] or ())[1:])


@op("_ravel_multi_index", "ravel_multi_index", shape=_ravel_shape)
def ravel_multi_index(data: Tensor, *, shape: Ints | None = None) -> Tensor:
    """The row-major position, in an array of ``shape``, of each column of coordinates.

    Parameters
    ----------
    data : NDArray or Symbol
        Coordinates, of shape ``(len(shape), points)``. The result has the shape ``(points,)``.
    shape : tuple of int
        The shape that the coordinates refer to. Its first size is not read.
    """
    strides = upload(torch.tensor(_strides(shape)), data.device)
    return (data.long() * strides[:, None]).sum(0).to(data.dtype)


def _unravel_shape(shapes: Shapes, attrs: Attrs) -> None:
    rank = len(_strides(attrs.shape))
    if (data := shapes.inputs[0]) is not None:
        shapes.output(0, (rank, *data))
    if (output := shapes.outputs[0]) is not None:
        shapes.input(0, output[1:])


@op("_unravel_index", "unravel_index", shape=_unravel_shape)
def unravel_index(data: Tensor, *, shape: Ints | None = None) -> Tensor:
    """The coordinates, along a new first axis, of row-major positions in an array of ``shape``.

    Parameters
    ----------
    data : NDArray or Symbol
        Positions, of any shape. The result has the shape ``(len(shape), *data.shape)``.
    shape : tuple of int
        The shape that the positions refer to. Its first size may be -1, for no limit.

    Examples
    --------
    >>> mx.nd.unravel_index(mx.nd.array([5, 1]), shape=(2, 3)).asnumpy().tolist()
    [[1.0, 0.0], [2.0, 1.0]]
    """
    left, coordinates = data.long(), []
    for size in (shape or ())[:0:-1]:
        coordinates.append(left % size)
        left = left // size
    coordinates.append(left % shape[0] if shape and shape[0] > 0 else left)
    return torch.stack(coordinates[::-1]).to(data.dtype)


def _index_copy_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify([0])
    shapes.input(1, (UNKNOWN,))
    old, index = shapes.inputs[:2]
    if old is not None and index is not None:
        shapes.input(2, (*index, *old[1:]))


@op("_contrib_index_copy", shape=_index_copy_shape, dtype=type_of(0, 2))
def index_copy(old_tensor: Tensor, index_vector: Tensor, new_tensor: Tensor) -> Tensor:
    """A copy of ``old_tensor`` with the rows of ``new_tensor`` at the rows that ``index_vector`` names.

    Parameters
    ----------
    old_tensor : NDArray or Symbol
        The array to start from. It is not written.
    index_vector : NDArray or Symbol
        Positions along its first axis. One out of range is an error.
    new_tensor : NDArray or Symbol
        The new rows, one for each position.
    """
    return old_tensor.index_copy(0, checked_positions(index_vector, len(old_tensor), 0), new_tensor)


def _boolean_mask_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is not None:
        shapes.input(1, (data[axis_index(attrs.axis, len(data))],))


@op("_contrib_boolean_mask", shape=_boolean_mask_shape, dtype=type_of(0))
def boolean_mask(data: Tensor, index: Tensor, *, axis: int = 0) -> Tensor:
    """The slices of ``data`` along ``axis`` at which ``index`` is not 0.

    The length of the result depends on the values of ``index``, so a graph cannot infer it.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    index : NDArray or Symbol
        A vector as long as ``axis``.
    axis : int
        The axis to select along.

    Examples
    --------
    >>> mx.nd.contrib.boolean_mask(mx.nd.array([5, 6, 7]), mx.nd.array([1, 0, 1])).asnumpy().tolist()
    [5.0, 7.0]
    """
    return data.index_select(axis, index.nonzero().view(-1))
