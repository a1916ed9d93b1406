"""Operators that give the same elements, in the same order, another shape."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

from torch import Tensor

from mxnet._core.errors import MXNetError
from mxnet._core.registry.attributes import Attrs, Ints
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, axis_index, known, require, show, type_of
from mxnet._core.registry.sizes import distinct_axes, inserted, product, quotient, spliced

_KEEP, _INFER, _KEEP_REST, _MERGE, _SPLIT = 0, -1, -2, -3, -4


def _split_size(size: int, parts: Sequence[int]) -> list[int]:
    require(
        len(parts) == 2 and max(parts) > 0 and all(part > 0 or part == _INFER for part in parts),
        f"the code -4 must be followed by two sizes, of which one may be -1, got {tuple(parts)}.",
    )
    if _INFER in parts:
        other = quotient(size, max(parts), "the size that -4 splits")
        return [other if part == _INFER else part for part in parts]
    require(size in (UNKNOWN, math.prod(parts)), f"the code -4 cannot split {size} into {tuple(parts)}.")
    return list(parts)


def _decode(source: Shape, codes: Ints) -> list[int]:
    """The sizes that the codes spell, with the one to be inferred still unknown."""
    sizes: list[int] = []
    inferred = 0
    pending = list(codes)
    while pending:
        code = pending.pop(0)
        used = 2 if code == _MERGE else len(source) if code == _KEEP_REST else 1
        if code in (_KEEP, _MERGE, _SPLIT) and len(source) < used:
            raise MXNetError(f"the code {code} in the new shape refers to an axis that the data does not have.")
        if code in (_KEEP, _KEEP_REST):
            sizes += source[:used]
        elif code == _MERGE:
            sizes.append(product(source[:2]))
        elif code == _SPLIT:
            sizes += _split_size(source[0], pending[:2])
            del pending[:2]
        else:
            require(code >= _INFER, f"the codes of a new shape are 0, -1, -2, -3 and -4, got {code}.")
            inferred += code == _INFER
            sizes.append(code)
        source = source[used:]
    require(inferred <= 1, "the new shape may have only one -1.")
    return sizes


def _completed(shape: Shape, other: Shape) -> Shape:
    """``shape`` with its one unknown size, if so, chosen to give as many elements as ``other`` has."""
    if not known(other) or shape.count(UNKNOWN) > 1:
        return shape
    count, rest = math.prod(other), math.prod(size for size in shape if size != UNKNOWN)
    if UNKNOWN in shape and rest:
        shape = spliced(shape, shape.index(UNKNOWN), count // rest) if count % rest == 0 else shape
    if product(shape) != count:
        raise MXNetError(f"the {count} elements of shape {show(other)} do not fit the shape {show(shape)}.")
    return shape


@functools.lru_cache(maxsize=4096)
def _reshaped(source: Shape, shape: Ints, reverse: bool, target_shape: Ints, keep_highest: bool) -> Shape:
    if not shape and target_shape:  # the older spelling, in which 0 is the size to infer
        sizes = [size or _INFER for size in target_shape]
        shape, reverse = (_KEEP, *sizes[1:]) if keep_highest else tuple(sizes), False
    order = -1 if reverse else 1
    return _completed(tuple(_decode(source[::order], shape[::order])[::order]), source)


def _reshape_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is None:
        return
    if attrs.shape or attrs.target_shape or product(data) == 1:
        shapes.output(0, _reshaped(data, attrs.shape, attrs.reverse, attrs.target_shape, attrs.keep_highest))
    else:
        raise MXNetError("the attribute shape is required.")
    shapes.input(0, _completed(data, shapes.outputs[0] or ()))


@op("Reshape", "reshape", shape=_reshape_shape, may_alias=True, methods=("reshape",))
def reshape(
    data: Tensor, *, shape: Ints = (), reverse: bool = False, target_shape: Ints = (), keep_highest: bool = False
) -> Tensor:
    """The same elements in another shape.

    Besides sizes, ``shape`` may hold codes, matched to the axes of ``data`` from the left (from the right if
    ``reverse``): 0 keeps a size, -1 is whatever is left, -2 keeps all remaining sizes, -3 merges two axes, and -4
    splits one into the two sizes that follow.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    shape : tuple of int
        The new sizes, and codes.
    reverse : bool
        Match the codes to the axes from the right.
    target_shape : tuple of int
        An older spelling, read only without ``shape``. In it, 0 is the size to infer.
    keep_highest : bool
        With ``target_shape``, keep the size of the first axis whatever is given for it.

    Examples
    --------
    >>> x = mx.nd.ones((2, 3, 4))
    >>> mx.nd.reshape(x, shape=(0, -1)).shape
    (2, 12)
    >>> mx.nd.reshape(x, shape=(-3, -4, 2, -1)).shape
    (6, 2, 2)
    """
    return data.reshape(_reshaped(tuple(data.shape), shape, reverse, target_shape, keep_highest))


def _span(rank: int, begin: int | None, end: int | None, side: str) -> slice:
    first = 0 if begin is None else begin + rank * (begin < 0)
    last = rank if end is None else end + rank * (end < 0)
    require(
        0 <= first < last <= rank or rank == first == last == 0,
        f"{side}_begin={begin} and {side}_end={end} must enclose some of the {rank} axes of {side}.",
    )
    return slice(first, last)


def _borrowed(lhs: Shape, rhs: Shape, *bounds: int | None) -> Shape:
    replaced, taken = _span(len(lhs), bounds[0], bounds[1], "lhs"), _span(len(rhs), bounds[2], bounds[3], "rhs")
    return (*lhs[: replaced.start], *_completed(rhs[taken], lhs[replaced]), *lhs[replaced.stop :])


def _reshape_like_shape(shapes: Shapes, attrs: Attrs) -> None:
    lhs, rhs = shapes.inputs
    if lhs is not None and rhs is not None:
        shapes.output(0, _borrowed(lhs, rhs, attrs.lhs_begin, attrs.lhs_end, attrs.rhs_begin, attrs.rhs_end))


@op("reshape_like", shape=_reshape_like_shape, dtype=type_of(0), may_alias=True, methods=("reshape_like",))
def reshape_like(
    lhs: Tensor,
    rhs: Tensor,
    *,
    lhs_begin: int | None = None,
    lhs_end: int | None = None,
    rhs_begin: int | None = None,
    rhs_end: int | None = None,
) -> Tensor:
    """``lhs`` in the shape of ``rhs``, or with a range of its axes replaced by a range of those of ``rhs``.

    Parameters
    ----------
    lhs : NDArray or Symbol
        The array to reshape.
    rhs : NDArray or Symbol
        Gives the sizes. Its values are not read.
    lhs_begin, lhs_end : int
        The first axis of ``lhs`` to replace, and the one after the last. None leaves that end open.
    rhs_begin, rhs_end : int
        The range of axes of ``rhs`` to put there, which must hold as many elements.
    """
    if lhs_begin is lhs_end is rhs_begin is rhs_end is None:
        return lhs.reshape(rhs.shape)
    return lhs.reshape(_borrowed(tuple(lhs.shape), tuple(rhs.shape), lhs_begin, lhs_end, rhs_begin, rhs_end))


def _flatten_shape(shapes: Shapes, attrs: Attrs) -> None:
    if known(data := shapes.inputs[0]):
        require(data, "the data must have at least one axis.")
        shapes.output(0, (data[0], product(data[1:])))


@op("Flatten", "flatten", shape=_flatten_shape, may_alias=True, methods=("flatten",))
def flatten(data: Tensor) -> Tensor:
    """A matrix with one row per item of the first axis.

    Parameters
    ----------
    data : NDArray or Symbol
        Of shape ``(n, ...)``. A vector becomes a column.

    Examples
    --------
    >>> mx.nd.flatten(mx.nd.ones((2, 3, 4))).shape
    (2, 12)
    """
    return data.flatten(1) if data.dim() > 1 else data.unsqueeze(1)


def _expand_dims_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is not None:
        shapes.output(0, inserted(data, axis_index(attrs.axis, len(data) + 1), 1))
    if (output := shapes.outputs[0]) is not None:
        shapes.input(0, spliced(output, axis_index(attrs.axis, len(output))))


@op("expand_dims", shape=_expand_dims_shape, may_alias=True, methods=("expand_dims",))
def expand_dims(data: Tensor, *, axis: int) -> Tensor:
    """The array with a new axis of size 1.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    axis : int
        The place of the new axis in the result. -1 makes it the last.

    Examples
    --------
    >>> mx.nd.expand_dims(mx.nd.ones((2, 3)), axis=1).shape
    (2, 1, 3)
    """
    return data.unsqueeze(axis)


def _squeeze_shape(shapes: Shapes, attrs: Attrs) -> None:
    if not known(data := shapes.inputs[0]):
        return
    if attrs.axis is None:
        axes = [axis for axis, size in enumerate(data) if size == 1]
    else:
        axes = distinct_axes(attrs.axis, len(data))
        require(all(data[axis] == 1 for axis in axes), f"only axes of size 1 can be removed, got axis={attrs.axis}.")
    shapes.output(0, tuple(size for axis, size in enumerate(data) if axis not in axes) or (1,))


@op("squeeze", shape=_squeeze_shape, may_alias=True, methods=("squeeze",))
def squeeze(data: Tensor, *, axis: Ints | None = None) -> Tensor:
    """The array without its axes of size 1, or without the given ones. One axis always stays.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    axis : tuple of int
        The axes to remove, which must have size 1. None removes all such axes.

    Examples
    --------
    >>> mx.nd.squeeze(mx.nd.ones((1, 3, 1))).shape
    (3,)
    """
    result = data.squeeze() if axis is None else data.squeeze(axis)
    return result if result.dim() else result.view(1)
