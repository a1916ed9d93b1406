"""NumPy's operators that join arrays, whose types may differ, or split one."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from mxnet._core.ops.numpy.declaring import in_one_type, np_op, promoted_type, result_shape
from mxnet._core.ops.numpy.reshaping import at_least
from mxnet._core.registry.attributes import Attrs, Ints
from mxnet._core.registry.operators import numbered
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, axis_index, require, show
from mxnet._core.registry.sizes import inserted, product, spliced, total

Arrangement = Callable[[Shape, int | None], tuple[Shape, int]]  # the shape in which an input is joined, and the axis


def _joined(arrange: Arrangement, attrs: Attrs, shapes: tuple[Shape, ...]) -> Shape:
    parts = [arrange(each, attrs.axis)[0] for each in shapes]
    require(parts[0], "arrays without axes cannot be joined. Use stack.")
    axis = axis_index(arrange(shapes[0], attrs.axis)[1], len(parts[0]))
    common = None
    for place, part in enumerate(parts):
        require(len(part) == len(parts[0]), f"all arrays must have {len(parts[0])} axes, got {show(shapes[place])}.")
        common = Shapes.merge(f"array {place}", spliced(part, axis, UNKNOWN), common)
    return spliced(common or (), axis, total([part[axis] for part in parts]))


def _declare_join(name: str, arrange: Arrangement) -> None:
    def compute(*data: Tensor, num_args: int, axis: int | None = 0) -> Tensor:
        arranged = [arrange(tuple(each.shape), axis) for each in data]
        parts = [each.reshape(shape) for each, (shape, _) in zip(in_one_type(*data), arranged, strict=True)]
        return torch.cat(parts, arranged[0][1])

    rule = result_shape(lambda attrs, *shapes: _joined(arrange, attrs, shapes))
    np_op(name, shape=rule, dtype=promoted_type)(compute)


_declare_join("_npi_concatenate", lambda shape, axis: ((product(shape),), 0) if axis is None else (shape, axis))
_declare_join("_npi_vstack", lambda shape, axis: (at_least(shape, 2), 0))
_declare_join("_npi_hstack", lambda shape, axis: (at_least(shape, 1), int(len(shape) > 1)))
_declare_join("_npi_dstack", lambda shape, axis: (at_least(shape, 3), 2))
_declare_join("_npi_column_stack", lambda shape, axis: (shape if len(shape) > 1 else (product(shape), 1), 1))


def _stacked(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify(outputs=())
    if (each := shapes.inputs[0]) is not None:
        shapes.output(0, inserted(each, axis_index(attrs.axis, len(each) + 1), len(shapes.inputs)))


@np_op("_npi_stack", shape=_stacked, dtype=promoted_type)
def stack(*data: Tensor, axis: int = 0, num_args: int) -> Tensor:
    return torch.stack(in_one_type(*data), axis)


def _parts(size: int, starts: Ints, sections: int) -> list[range]:
    if sections > 0:
        each, longer = divmod(size, sections)
        starts = tuple(index * each + min(index, longer) for index in range(sections))
    return [range(size)[start:stop] for start, stop in zip(starts, [*starts[1:], None], strict=True)]


def _part_names(attrs: Attrs) -> list[str]:
    require(attrs.sections > 0 or attrs.indices, "give either indices or a positive number of sections.")
    return numbered(attrs.sections if attrs.sections > 0 else len(attrs.indices))


def _declare_split(name: str, axis_of: Callable[[int, int], int], *, evenly: bool) -> None:
    def rule(attrs: Attrs, data: Shape) -> list[Shape]:
        require(not attrs.squeeze_axis, "squeeze_axis is not supported. Use mx.np.squeeze.")
        axis = axis_index(axis_of(attrs.axis, len(data)), len(data))
        if data[axis] == UNKNOWN:
            return [data] * len(_part_names(attrs))
        is_even = not (evenly and attrs.sections and data[axis] % attrs.sections)
        require(is_even, f"an axis of size {data[axis]} does not split into {attrs.sections} equal parts.")
        return [spliced(data, axis, len(part)) for part in _parts(data[axis], attrs.indices, attrs.sections)]

    def compute(
        data: Tensor, *, indices: Ints, axis: int = 1, squeeze_axis: bool = False, sections: int = 0
    ) -> Sequence[Tensor]:
        axis = axis_of(axis, data.dim())
        parts = _parts(data.shape[axis], indices, sections)
        if sum(map(len, parts)) == data.shape[axis]:  # one node for the backward pass
            return data.split(list(map(len, parts)), axis)
        return [data.narrow(axis, min(part.start, data.shape[axis]), len(part)) for part in parts]

    np_op(name, shape=result_shape(rule), outputs=_part_names, may_alias=True)(compute)


_declare_split("_npi_split", lambda axis, rank: axis, evenly=False)
_declare_split("_npi_hsplit", lambda axis, rank: int(rank > 1), evenly=True)
_declare_split("_npi_dsplit", lambda axis, rank: 2, evenly=True)
