"""Operators that join several arrays into one, or split one into several."""

from __future__ import annotations

import itertools
import numbers
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from mxnet._core.registry.attributes import Attrs, Ints
from mxnet._core.registry.operators import numbered, op
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, axis_index, require
from mxnet._core.registry.sizes import inserted, quotient, spliced, total


def _share_other_axes(shapes: Shapes, dim: int) -> tuple[int, Shape] | None:
    """Make the inputs and the output agree except along ``dim``. Gives that axis, and the shape with it unknown."""
    common: Shape | None = None
    axis = dim
    for name, shape in zip((*shapes.names, "the output"), (*shapes.inputs, *shapes.outputs), strict=True):
        if shape is not None:
            axis = axis_index(dim, len(shape), "dim")
            common = shapes.merge(name, spliced(shape, axis, UNKNOWN), common)
    if common is None:
        return None
    for index in range(len(shapes.inputs)):
        shapes.input(index, common)
    return axis, common


def _concat_shape(shapes: Shapes, attrs: Attrs) -> None:
    if shared := _share_other_axes(shapes, attrs.dim):
        axis, common = shared
        shapes.output(0, spliced(common, axis, total([shape[axis] for shape in shapes.inputs if shape])))


@op("Concat", "concat", "_sparse_concat", shape=_concat_shape)
def concat(*data: Tensor, num_args: int, dim: int = 1) -> Tensor:
    """The arrays joined along the existing axis ``dim``.

    Parameters
    ----------
    *data : NDArray or Symbol
        Arrays of one type, whose shapes differ only along ``dim``.
    num_args : int
        How many arrays there are. The call fills it in.
    dim : int
        The axis to join along. The default is 1, not 0.

    Examples
    --------
    >>> mx.nd.concat(mx.nd.array([[1, 2]]), mx.nd.array([[3]]), dim=1).asnumpy().tolist()
    [[1.0, 2.0, 3.0]]
    """
    return torch.cat(data, dim)


def _rnn_concat_shape(shapes: Shapes, attrs: Attrs) -> None:
    _concat_shape(shapes, attrs)
    if (output := shapes.outputs[0]) is None:
        return
    axis = attrs.dim % len(output)
    sizes = [shape[axis] for shape in shapes.inputs if shape]
    if output[axis] != UNKNOWN and UNKNOWN in sizes:
        # What is open are the first layer's input weights, one per direction and all of one size.
        left = output[axis] - sum(size for size in sizes if size != UNKNOWN)
        require(left > 0, f"the known inputs leave nothing of the output's {output[axis]} elements for the others.")
        each = quotient(left, sizes.count(UNKNOWN), "what is left for the inputs of unknown size")
        for index, size in enumerate(sizes):
            if size == UNKNOWN:
                shapes.input(index, spliced(output, axis, each))


@op("_rnn_param_concat", shape=_rnn_concat_shape)
def rnn_param_concat(*data: Tensor, num_args: int, dim: int = 1) -> Tensor:
    """``concat`` for the weights of an RNN: inputs of unknown size share equally what the output leaves."""
    return torch.cat(data, dim)


def _stack_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify(outputs=())
    if (each := shapes.inputs[0]) is not None:
        shapes.output(0, inserted(each, axis_index(attrs.axis, len(each) + 1), len(shapes.inputs)))


@op("stack", shape=_stack_shape)
def stack(*data: Tensor, axis: int = 0, num_args: int) -> Tensor:
    """Arrays of one shape, joined along a new axis.

    Parameters
    ----------
    *data : NDArray or Symbol
        Arrays of one shape and type.
    axis : int
        The place of the new axis in the result.
    num_args : int
        How many arrays there are. The call fills it in.

    Examples
    --------
    >>> mx.nd.stack(mx.nd.array([1, 2]), mx.nd.array([3, 4]), axis=1).asnumpy().tolist()
    [[1.0, 3.0], [2.0, 4.0]]
    """
    return torch.stack(data, axis)


def _split_outputs(attrs: Attrs) -> list[str]:
    require(attrs.num_outputs > 0, f"num_outputs must be positive, got {attrs.num_outputs}.")
    return numbered(attrs.num_outputs)


def _state_parts(shapes: Shapes, axis: int, sizes: Sequence[int], squeeze: bool) -> None:
    """State the outputs from the input and their sizes along ``axis``, and the input's other sizes from them."""
    require(
        not squeeze or all(size in (1, UNKNOWN) for size in sizes),
        f"squeeze_axis needs parts of size 1, got {max(sizes, key=lambda size: size != 1)}.",
    )
    for _ in range(2):  # what the last output tells must reach the first
        for index, size in enumerate(sizes):
            shapes.output(index, spliced(shapes.inputs[0] or (), axis, *([] if squeeze else [size])))
            shapes.input(0, (inserted if squeeze else spliced)(shapes.outputs[index] or (), axis, UNKNOWN))


def _split_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is not None:
        axis = axis_index(attrs.axis, len(data))
        size = quotient(data[axis], attrs.num_outputs, f"the size of axis {axis}")
        _state_parts(shapes, axis, [size] * attrs.num_outputs, attrs.squeeze_axis)


@op("SliceChannel", "split", shape=_split_shape, outputs=_split_outputs, may_alias=True, methods=("split",))
def split(data: Tensor, *, num_outputs: int, axis: int = 1, squeeze_axis: bool = False) -> Sequence[Tensor]:
    """The array cut into ``num_outputs`` equal parts along ``axis``.

    Parameters
    ----------
    data : NDArray or Symbol
        The array to cut.
    num_outputs : int
        The number of parts, which must divide the length of ``axis``.
    axis : int
        The axis to cut. The default is 1, not 0.
    squeeze_axis : bool
        Drop ``axis`` from the parts, where it must have size 1.

    Examples
    --------
    >>> [part.shape for part in mx.nd.split(mx.nd.ones((2, 6)), num_outputs=3)]
    [(2, 2), (2, 2), (2, 2)]
    """
    return data.unbind(axis) if squeeze_axis else data.split([data.shape[axis] // num_outputs] * num_outputs, axis)


def _part_sizes(size: int, starts: Ints, sections: int) -> list[int]:
    if sections > 0:
        each, longer = divmod(size, sections)
        return [size if size == UNKNOWN else each + (index < longer) for index in range(sections)]
    sizes = [end - start for start, end in itertools.pairwise(starts)]
    require(
        starts[0] == 0 and min(sizes, default=0) >= 0 and (size == UNKNOWN or starts[-1] <= size),
        f"indices must start at 0, never fall, and stay within the axis's size {size}, got {starts}.",
    )
    return [*sizes, size if size == UNKNOWN else size - starts[-1]]


def _split_v2_outputs(attrs: Attrs) -> list[str]:
    require(attrs.sections > 0 or attrs.indices, "give either indices or a positive number of sections.")
    return numbered(attrs.sections if attrs.sections > 0 else len(attrs.indices))


def _split_v2_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is not None:
        axis = axis_index(attrs.axis, len(data))
        _state_parts(shapes, axis, _part_sizes(data[axis], attrs.indices, attrs.sections), attrs.squeeze_axis)


@op("_split_v2", shape=_split_v2_shape, outputs=_split_v2_outputs, may_alias=True)
def split_v2(
    data: Tensor, *, indices: Ints, axis: int = 1, squeeze_axis: bool = False, sections: int = 0
) -> Sequence[Tensor]:
    """The parts along ``axis`` that start at ``indices``, or ``sections`` parts of nearly equal size."""
    return data.unbind(axis) if squeeze_axis else data.split(_part_sizes(data.shape[axis], indices, sections), axis)


def split_attributes(indices_or_sections: object) -> dict[str, Any]:
    """The attributes of ``_split_v2`` for the argument of the function ``split_v2``."""
    if isinstance(indices_or_sections, tuple):
        return {"indices": [0, *indices_or_sections], "sections": 0}
    if isinstance(indices_or_sections, numbers.Integral) and int(indices_or_sections) > 0:
        return {"indices": [], "sections": int(indices_or_sections)}
    raise ValueError(
        f"split_v2() needs a positive number of parts or a tuple of positions, got {indices_or_sections!r}."
    )
