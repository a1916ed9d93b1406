"""NumPy's operators that give the same elements another shape or order."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Literal

import torch
from torch import Tensor

from mxnet._core.ops.numpy.declaring import np_op, result_shape, result_type
from mxnet._core.registry.attributes import Attrs, Ints
from mxnet._core.registry.operators import numbered
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, axis_index, known, require, same_shape, show
from mxnet._core.registry.sizes import distinct_axes, inserted, product, quotient


def _reshaped(shapes: Shapes, attrs: Attrs) -> None:
    wanted, data = attrs.newshape, shapes.inputs[0]
    require(min(wanted, default=0) >= -1 and wanted.count(-1) < 2, f"one size at most may be -1, got {wanted}.")
    if data is not None and (size := product(data)) != UNKNOWN:
        rest = product([each for each in wanted if each != -1])
        fits = rest > 0 and size % rest == 0 if -1 in wanted else rest == size
        require(fits, f"an array of shape {show(data)} cannot take the shape {wanted}.")
        wanted = tuple(size // rest if each == -1 else each for each in wanted)
    shapes.output(0, wanted)


def _reversed_axes(a: Tensor) -> Tensor:
    return a.permute(tuple(reversed(range(a.dim()))))


@np_op("_np_reshape", shape=_reshaped, may_alias=True)
def reshape(a: Tensor, *, newshape: Ints, order: Literal["C", "F"] = "C") -> Tensor:
    return a.reshape(newshape) if order == "C" else _reversed_axes(_reversed_axes(a).reshape(newshape[::-1]))


def _transposed(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is not None:
        axes = range(len(data))[::-1] if attrs.axes is None else distinct_axes(attrs.axes, len(data))
        require(len(axes) == len(data), f"axes must name each of the {len(data)} axes, got {attrs.axes}.")
        shapes.output(0, tuple(data[axis] for axis in axes))


@np_op("_np_transpose", shape=_transposed, may_alias=True)
def transpose(a: Tensor, *, axes: Ints | None = None) -> Tensor:
    return _reversed_axes(a) if axes is None else a.permute(axes)


def _decoded(data: Shape, codes: Ints) -> Iterator[int | None]:
    """The sizes that the codes of ``npx.reshape`` stand for. None is the one that the others leave."""
    sizes, pending = iter(data), iter(codes)

    def take() -> int:
        size = next(sizes, None)
        require(size is not None, f"the codes {codes} need more axes than shape {show(data)} has.")
        return size or 0

    for code in pending:
        require(code >= -6, f"newshape takes sizes and the codes -1 to -6, got {code}.")
        if code >= -1:
            next(sizes, None)
            yield None if code == -1 else code
        elif code == -2:
            yield take()
        elif code == -3:
            require(take() in (1, UNKNOWN), f"-3 drops an axis of size 1, which {show(data)} does not have there.")
        elif code == -4:
            yield from sizes
        elif code == -5:
            yield product([take(), take()])
        else:
            whole, parts = take(), list(itertools.islice(pending, 2))
            require(len(parts) == 2 and max(parts) > 0, "-6 must be followed by two sizes, of which one may be -1.")
            parts = [quotient(whole, max(parts), "the size to split") if each == -1 else each for each in parts]
            require(
                whole == UNKNOWN or product(parts) == whole, f"an axis of size {whole} does not split into {parts}."
            )
            yield from parts


def _coded_shape(data: Shape, codes: Ints, reverse: bool) -> Shape:
    step = -1 if reverse else 1
    sizes = list(_decoded(data[::step], codes[::step]))[::step]
    require(sizes.count(None) < 2, f"one size at most may be -1, got {codes}.")
    total, rest = product(data), product([each for each in sizes if each is not None])
    if UNKNOWN in (total, rest):
        return tuple(UNKNOWN if each is None else each for each in sizes)
    fits = rest > 0 and total % rest == 0 if None in sizes else rest == total
    require(fits, f"an array of shape {show(data)} cannot take the shape {codes}.")
    return tuple(total // rest if each is None else each for each in sizes)


@np_op(
    "_npx_reshape",
    "_npi_reshape",
    shape=result_shape(lambda attrs, data: _coded_shape(data, attrs.newshape, attrs.reverse)),
    may_alias=True,
)
def reshape_by_codes(a: Tensor, *, newshape: Ints, reverse: bool = False, order: Literal["C"] = "C") -> Tensor:
    """A copy in another shape, whose sizes may be taken from the axes of ``a``.

    Parameters
    ----------
    a
        An array of any shape.
    newshape
        Sizes and codes, which are matched with the axes of ``a`` in turn. -1 is what the others leave, -2 copies a
        size, -3 drops an axis of size 1, -4 copies all further sizes, -5 joins two axes, and -6 splits one into the
        two sizes that follow, of which one may be -1.
    reverse
        Match from the last axis instead.
    order
        Must be 'C'.
    """
    return a.reshape(_coded_shape(tuple(a.shape), newshape, reverse))


@np_op("_np_copy", shape=same_shape, may_alias=True)
def copy(a: Tensor) -> Tensor:
    return a


def _squeezed(data: Shape, axis: Ints | None) -> Shape | None:
    if axis is None:
        return tuple(size for size in data if size != 1) if known(data) else None
    axes = distinct_axes(axis, len(data))
    require(
        all(data[each] in (1, UNKNOWN) for each in axes), f"only axes of size 1 can go, got {axis} of {show(data)}."
    )
    return tuple(size for place, size in enumerate(data) if place not in axes)


@np_op("_np_squeeze", shape=result_shape(lambda attrs, data: _squeezed(data, attrs.axis)), may_alias=True)
def squeeze(a: Tensor, *, axis: Ints | None = None) -> Tensor:
    return a.reshape(_squeezed(tuple(a.shape), axis) or ())


def _expanded(data: Shape, axis: Ints) -> Shape:
    for place in sorted(distinct_axes(axis, len(data) + len(axis))):
        data = inserted(data, place, 1)
    return data


@np_op("_npi_expand_dims", shape=result_shape(lambda attrs, data: _expanded(data, attrs.axis)), may_alias=True)
def expand_dims(data: Tensor, *, axis: Ints) -> Tensor:
    return data.reshape(_expanded(tuple(data.shape), axis))


def _moved(attrs: Attrs, data: Shape) -> Shape:
    source, destination = (distinct_axes(axes, len(data)) for axes in (attrs.source, attrs.destination))
    require(len(source) == len(destination), "each source needs one destination.")
    placed = dict(zip(destination, source, strict=True))
    others = (axis for axis in range(len(data)) if axis not in source)
    return tuple(data[placed[at] if at in placed else next(others)] for at in range(len(data)))


@np_op("_np_moveaxis", shape=result_shape(_moved), may_alias=True)
def moveaxis(a: Tensor, *, source: Ints, destination: Ints) -> Tensor:
    return a.movedim(source, destination)


def at_least(data: Shape, rank: int) -> Shape:
    """As NumPy adds axes: first one in front, and for the third one behind."""
    data = (1,) * (min(rank, 2) - len(data)) + data
    return data + (1,) * (rank - len(data))


def _declare_at_least(rank: int) -> None:
    def compute(*arys: Tensor, num_args: int) -> list[Tensor]:
        return [each.reshape(at_least(tuple(each.shape), rank)) for each in arys]

    np_op(
        f"_np_atleast_{rank}d",
        shape=result_shape(lambda attrs, *shapes: [at_least(each, rank) for each in shapes]),
        dtype=result_type(lambda attrs, *types: list(types)),
        outputs=lambda attrs: numbered(attrs.num_args),
        may_alias=True,
    )(compute)


for _rank in 1, 2, 3:
    _declare_at_least(_rank)


def _broadcast(data: Shape, wanted: Ints) -> Shape:
    """A size of -2 is the array's own."""
    own = (1,) * (len(wanted) - len(data)) + data
    result = tuple(size if target == -2 else target for size, target in zip(own, wanted, strict=False))
    fits = len(own) == len(wanted) and all(
        size in (1, UNKNOWN, target) for size, target in zip(own, result, strict=True)
    )
    require(fits and -1 not in wanted, f"an array of shape {show(data)} cannot be broadcast to {wanted}.")
    return result


@np_op("_npi_broadcast_to", shape=result_shape(lambda attrs, data: _broadcast(data, attrs.shape)), may_alias=True)
def broadcast_to(array: Tensor, *, shape: Ints = ()) -> Tensor:
    return array.expand(_broadcast(tuple(array.shape), shape))


def _checked_axes(attrs: Attrs, data: Shape) -> Shape:
    for axis in attrs.axis or ():
        axis_index(axis, len(data))
    return data


@np_op("_npi_flip", shape=result_shape(_checked_axes))
def flip(data: Tensor, *, axis: Ints | None) -> Tensor:
    return data.flip(list(range(data.dim())) if axis is None else distinct_axes(axis, data.dim()))


@np_op("_np_roll", shape=result_shape(_checked_axes), may_alias=True)
def roll(data: Tensor, *, shift: Ints, axis: Ints | None = None) -> Tensor:
    if axis is None:
        return data.flatten().roll(sum(shift)).view(data.shape)
    count = max(len(shift), len(axis))
    require({len(shift), len(axis)} <= {1, count}, f"each axis needs one shift, got {shift} for the axes {axis}.")
    return data.roll(shift * (count // len(shift)), axis * (count // len(axis)))


def _rotated(attrs: Attrs, data: Shape) -> Shape:
    require(len(attrs.axes) == 2, f"axes must name the two axes of a plane, got {attrs.axes}.")
    first, second = distinct_axes(attrs.axes, len(data))
    swap = {first: second, second: first} if attrs.k % 2 else {}
    return tuple(data[swap.get(axis, axis)] for axis in range(len(data)))


@np_op("_npi_rot90", shape=result_shape(_rotated), may_alias=True)
def rot90(data: Tensor, *, k: int = 1, axes: Ints = (0, 1)) -> Tensor:
    return torch.rot90(data, k, axes)


def _tiled(attrs: Attrs, data: Shape) -> Shape:
    require(min(attrs.reps, default=0) >= 0, f"reps must not be negative, got {attrs.reps}.")
    rank = max(len(data), len(attrs.reps))
    return tuple(map(product, zip(*((1,) * (rank - len(each)) + each for each in (data, attrs.reps)), strict=True)))


@np_op("_npi_tile", shape=result_shape(_tiled), may_alias=True)
def tile(data: Tensor, *, reps: Ints) -> Tensor:
    return data.tile(reps)


def _repeated(attrs: Attrs, data: Shape) -> Shape:
    data, axis = ((product(data),), 0) if attrs.axis is None else (data or (1,), attrs.axis)
    axis, repeats = axis_index(axis, len(data)), attrs.repeats
    require(min(repeats, default=0) >= 0, f"repeats must not be negative, got {repeats}.")
    require(len(repeats) == 1 or data[axis] in (len(repeats), UNKNOWN), f"give one count, or {data[axis]}.")
    return (*data[:axis], product([data[axis], *repeats]) if len(repeats) == 1 else sum(repeats), *data[axis + 1 :])


@np_op("_np_repeat", shape=result_shape(_repeated), may_alias=True)
def repeat(data: Tensor, *, repeats: Ints, axis: int | None = None) -> Tensor:
    data = data.flatten() if axis is None or not data.dim() else data
    if len(repeats) == 1:
        return data.repeat_interleave(repeats[0], axis or 0)
    places = [place for place, count in enumerate(repeats) for _ in range(count)]
    return data.index_select(axis or 0, torch.tensor(places, dtype=torch.int64).to(data.device))


@np_op("_npi_resize", shape=lambda shapes, attrs: shapes.output(0, attrs.new_shape))
def resize(data: Tensor, *, new_shape: Ints) -> Tensor:
    count = product(new_shape)
    if not data.numel():
        return data.new_zeros(new_shape)
    return data.flatten().repeat(-(-count // data.numel()))[:count].view(new_shape)
