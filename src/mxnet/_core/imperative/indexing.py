"""Reading and writing arrays by index. The rules are NumPy's, but an array's class gives one element's shape."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from mxnet._core.dtypes import fill_value
from mxnet._core.errors import MXIndexError, MXNetError, MXValueError, warn
from mxnet._core.imperative import eager
from mxnet._core.imperative.array import (
    A,
    Array,
    assign,
    check_writable,
    from_values,
    own_memory,
    tensor_from_numpy,
    uploaded_if_pinned,
    view,
)
from mxnet._core.imperative.interop import is_foreign
from mxnet._core.imperative.tape import Indexed
from mxnet._core.modes import thread
from mxnet._core.ops.tensor.comparisons import is_comparison
from mxnet._core.ops.tensor.gathering import checked_positions
from mxnet._core.ops.tensor.slicing import ascending
from mxnet._core.registry.rules import Shape, broadcast

_ALL = slice(None)
_NUMBERS = (int, float, np.integer, np.floating, np.bool_)


class _Selection(NamedTuple):
    """A checked index, in the form that PyTorch takes."""

    key: tuple[Any, ...]
    shape: Shape  # of the selected elements
    flipped: list[int]  # their axes that had a negative step
    gathers: bool  # whether arrays are among the indices
    element_shape: Shape = ()  # of the result, if it is a single element

    def read(self, tensor: Tensor) -> Tensor:
        if self.gathers and len(self.key) == 1:  # quicker, and its gradient is the same from run to run
            return tensor.index_select(0, self.key[0].reshape(-1)).view(self.shape)
        part = tensor[self.key]
        if self.flipped:
            return part.flip(self.flipped)
        return part if self.shape or not tensor.dim() else part.view(self.element_shape)


def _index_array(item: Any, device: torch.device) -> Tensor:
    """A mask as a bool tensor, or positions as an int64 one."""
    if isinstance(item, Array):
        if item._t.dtype is torch.bool:
            return item._t.to(device)
        if is_comparison(item._t):
            warn(
                "A comparison gives the numbers 0 and 1, so as an index it selects positions 0 and 1, not a mask. "
                "For a mask, write x[(x < 0).astype('bool')] or use mx.nd.where. For positions, use astype('int32')."
            )
        return item._t.to(device, torch.int64, copy=True)  # a copy, since backward must not see later writes
    if not isinstance(item, list | tuple | range | np.ndarray):
        raise MXValueError(f"An index must be an integer, a slice, None, ..., a list or an array, got {item!r}.")
    values = np.asarray(item)
    if values.dtype.kind not in "biuf":
        raise TypeError(f"A list or an array of indices must hold numbers, got {values.dtype}.")
    return tensor_from_numpy(values if values.dtype.kind == "b" else values.astype(np.int64)).to(device)


def _is_mask(item: Any) -> bool:
    return isinstance(item, Tensor) and item.dtype is torch.bool


def _without_masks(items: list[Any], shape: Shape) -> list[Any]:
    """``items`` with each mask replaced by the positions that it marks, one array for each of its axes."""
    result: list[Any] = []
    for item in items:
        if not _is_mask(item):
            result.append(item)
            continue
        axis = sum(each is not None for each in result)
        if item.shape != (covered := shape[axis : axis + item.dim()]):
            raise MXIndexError(
                f"A mask at axis {axis} of an array of shape {shape} must have shape {covered}, "
                f"got {tuple(item.shape)}. To index by positions, use integers."
            )
        result += item.nonzero().unbind(1)
    return result


def _items(key: Any, tensor: Tensor) -> list[Any]:
    """The parts of ``key`` as integers, slices, None and int64 tensors, with masks and ``...`` spelled out."""
    items: list[Any] = []
    mask_ranks = []
    for item in key if isinstance(key, tuple) else (key,):
        if isinstance(item, int | np.integer):
            item = int(item)
        elif not (item is None or item is ... or isinstance(item, slice)):
            item = _index_array(item, tensor.device)
            if _is_mask(item):
                if not item.dim():
                    raise MXIndexError("A mask must have at least one axis, got a single boolean. Reshape it.")
                mask_ranks.append(item.dim())
            item = item if item.dim() else int(item)
        items.append(item)
    gaps = [position for position, item in enumerate(items) if item is ...]
    used = sum(item is not None for item in items) - len(gaps) + sum(mask_ranks) - len(mask_ranks)
    if len(gaps) > 1:
        raise MXIndexError("An index may have only one ellipsis (...).")
    if used > tensor.dim():
        raise MXIndexError(f"too many indices ({used}) for an array of shape {tuple(tensor.shape)}.")
    if gaps:
        items[gaps[0] : gaps[0] + 1] = [_ALL] * (tensor.dim() - used)
    return _without_masks(items, tuple(tensor.shape)) if mask_ranks else items


def _common_shape(tensors: Sequence[Tensor]) -> Shape:
    try:
        return functools.reduce(broadcast, [tuple(tensor.shape) for tensor in tensors])
    except MXNetError as error:
        raise MXValueError(f"The arrays in an index must agree, but {error}") from None


def _select(tensor: Tensor, key: Any, element_shape: Shape = ()) -> _Selection:
    index = _items(key, tensor)
    gathers = any(isinstance(item, Tensor) for item in index)
    sizes: list[int] = []
    flipped, picking, axis = [], [], 0
    for position, item in enumerate(index):
        if item is None:
            sizes.append(1)
            continue
        size = tensor.shape[axis]
        if isinstance(item, slice):
            index[position], backwards = ascending(item, size)
            if backwards:
                flipped.append(len(sizes))
            sizes.append(len(range(size)[item]))
        elif isinstance(item, Tensor):
            index[position] = checked_positions(item, size, axis)
            picking.append(position)
        elif not -size <= item < size:
            raise MXIndexError(f"index {item} is out of bounds for axis {axis} with size {size}.")
        elif gathers:  # beside arrays, NumPy treats an integer as one of them, and PyTorch would not
            index[position] = torch.full((1,), item, device=tensor.device)
            picking.append(position)
        axis += 1
    sizes += tensor.shape[axis:]
    if gathers:
        block = _common_shape([index[position] for position in picking])
        adjacent = picking[-1] - picking[0] == len(picking) - 1
        start = picking[0] if adjacent else 0
        sizes[start:start] = block
        flipped = [each + len(block) * (each >= start) for each in flipped]
    return _Selection(tuple(index), tuple(sizes), flipped, gathers, element_shape)


def _is_whole(key: Any) -> bool:
    return type(key) is slice and key.start is None and key.stop is None and key.step in (None, 1)


def get_item(array: A, key: Any) -> A:
    """``array[key]``: a view if the key has no arrays and selects one run of memory, and otherwise a copy."""
    tensor = array._t
    if _is_whole(key):
        return array
    if thread.modes.allows_shortcuts and (shape := tensor.shape):
        if type(key) is int and -shape[0] <= key < shape[0]:
            drops_axis = len(shape) > 1 or not array._element_shape()
            return array._wrap(tensor[key] if drops_axis else tensor.narrow(0, key, 1), array._ctx)
        if type(key) is slice and key.step is None:
            first, last, _ = key.indices(shape[0])
            return array._wrap(tensor[first:last], array._ctx)
    selection = _select(tensor, key, array._element_shape())
    step = Indexed(key, tensor.dim(), selection.shape or selection.element_shape)
    return eager.apply(selection.read, array, step=step) if selection.gathers else view(array, selection.read, step)


def get_rows(array: A, start: int | None, stop: int | None) -> A:
    """A view of some items of the first axis, which is a new handle even if it has them all."""
    selection = _select(array._t, key := slice(start, stop))
    return view(array, selection.read, Indexed(key, array._t.dim(), selection.shape))


def get_row(array: A, position: int) -> A:
    return get_item(array, operator.index(position))


def _as_source(array: Array, value: Any, shape: Shape) -> Array:
    """``value`` as an array that can be broadcast to ``shape``."""
    if not isinstance(value, Array):
        try:
            value = from_values(type(array), value, array._ctx, array._t.dtype)
        except (ValueError, TypeError) as error:
            raise TypeError(
                f"Cannot write this {type(value).__name__} into an {type(array).__name__}: {error}"
            ) from None
    given = tuple(value._t.shape)
    if given == shape:
        return value
    surplus = max(len(given) - len(shape), 0)
    if any(size not in (1, room) for size, room in zip(given[::-1], shape[::-1] + (1,) * surplus, strict=False)):
        raise MXValueError(f"Cannot broadcast a value of shape {given} to the selected shape {shape}.")
    return view(value, lambda tensor: tensor.view(given[surplus:])) if surplus else value


def set_item(array: Array, key: Any, value: Any) -> None:
    """``array[key] = value``, converting type and device and broadcasting."""
    tensor = array._t
    selection = None if _is_whole(key) else _select(tensor, key)
    if isinstance(value, _NUMBERS):
        check_writable(array)
        number = fill_value(value.item() if isinstance(value, np.generic) else value, tensor.dtype)
        if selection is None:
            tensor.fill_(number)
        elif selection.gathers:
            tensor[selection.key] = tensor.new_full((), number)
        else:
            tensor[selection.key].fill_(number)
    elif selection is None or (selection.shape == tensor.shape and not selection.gathers and not selection.flipped):
        assign(array, _as_source(array, value, tuple(tensor.shape)))
    else:
        source = _as_source(array, value, selection.shape)
        check_writable(array, [source])
        # Arrays from NumPy may overlap without PyTorch's knowledge.
        values = source._t.clone() if is_foreign(tensor) else own_memory(source._t, [tensor])
        values = uploaded_if_pinned(values, source._ctx, tensor.device)
        values = values.to(tensor.device, tensor.dtype).expand(selection.shape)
        tensor[selection.key] = values.flip(selection.flipped) if selection.flipped else values
