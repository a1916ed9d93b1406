"""Operators that cut an array, split it, or join several."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence

import torch

from mxnet._core import dtypes
from mxnet._core.export.onnx.builder import END
from mxnet._core.export.onnx.context import Context, rule
from mxnet._core.export.onnx.rules.reshaping import at_least
from mxnet._core.export.onnx.terms import Dim, Term, concat, product, smaller, stack


def _box(c: Context, data: Term, parts: Mapping[int, slice]) -> Term:
    """``parts`` has a slice, as Python means it, for some axes of the node's first input."""
    rows: list[tuple[Dim, Dim, int, int]] = []
    for axis, part in parts.items():
        step = part.step or 1
        if step == 1 and part.start in (None, 0) and part.stop is None:
            continue
        start = (0 if step > 0 else -1) if part.start is None else part.start
        stop = (END if step > 0 else -END) if part.stop is None else part.stop
        if step < 0 and start < -1:
            # ONNX moves a start before the first item to that item, where Python takes nothing.
            stop = c.ints(stop).where(c.ints(c.sizes()[axis]) >= -start, 0)
        rows.append((start, stop, axis, step))
    return data.op("Slice", *(c.ints(*column) for column in zip(*rows, strict=True))) if rows else data


def _parts(c: Context) -> dict[int, slice]:
    return dict(
        enumerate(itertools.starmap(slice, itertools.zip_longest(c.attrs.begin, c.attrs.end, c.attrs.step or ())))
    )


@rule("slice")
def slice_box(c: Context) -> Term:
    return _box(c, c.data, _parts(c))


@rule("_slice_assign", "_slice_assign_scalar")
def slice_assign(c: Context) -> Term:
    sizes = c.sizes()
    places = _box(c, c.arange(product(sizes)).reshape(*sizes), _parts(c)).reshape(-1)
    if c.inputs[1:]:
        values = c.inputs[1].reshape(-1)
    else:
        values = c.full([places.size(0)], dtypes.fill_value(c.attrs.scalar, c.data.dtype), c.data.dtype)
    return c.as_result(c.data.reshape(-1).op("ScatterElements", places, values), sizes)


@rule("slice_axis")
def slice_axis(c: Context) -> Term:
    return _box(c, c.data, {c.attrs.axis: slice(c.attrs.begin, c.attrs.end)})


@rule("slice_like")
def slice_like(c: Context) -> Term:
    sizes = c.sizes(1)
    return _box(c, c.data, {axis % c.rank: slice(sizes[axis % c.rank]) for axis in c.attrs.axes or range(c.rank)})


@rule("Crop")
def crop(c: Context) -> Term:
    wanted = c.sizes(1)[2:] if c.inputs[1:] else c.attrs.h_w
    centred = [(whole - part) // 2 for whole, part in zip(c.sizes()[2:], wanted, strict=True)]
    corner = centred if c.attrs.center_crop else c.attrs.offset
    return _box(c, c.data, {2 + axis: slice(corner[axis], corner[axis] + wanted[axis]) for axis in (0, 1)})


@rule("Concat", "_rnn_param_concat")
def join(c: Context) -> Term:
    return concat(c.inputs, c.attrs.dim)


@rule("stack", "_npi_stack")
def join_on_new_axis(c: Context) -> Term:
    return stack([each.cast(c.result_type) for each in c.inputs], c.attrs.axis)


@rule("_npi_concatenate", "_npi_vstack", "_npi_hstack", "_npi_dstack", "_npi_column_stack")
def numpy_join(c: Context) -> Term:
    name, parts = c.node.op_name, [each.cast(c.result_type) for each in c.inputs]
    ranks = [len(c.shape(index)) for index in range(len(parts))]
    if name == "_npi_concatenate":
        return concat([each.reshape(-1) for each in parts] if c.attrs.axis is None else parts, c.attrs.axis or 0)
    if name == "_npi_column_stack":
        return concat([each if rank > 1 else each.reshape(-1, 1) for each, rank in zip(parts, ranks, strict=True)], 1)
    least, axis = {"_npi_vstack": (2, 0), "_npi_hstack": (1, int(c.rank > 1)), "_npi_dstack": (3, 2)}[name]
    return concat([at_least(each, rank, least) for each, rank in zip(parts, ranks, strict=True)], axis)


def _squeezed(c: Context, parts: Sequence[Term], axis: int) -> list[Term]:
    return [each.squeeze(axis) if c.attrs.squeeze_axis else each for each in parts]


@rule("SliceChannel")
def split(c: Context) -> list[Term]:
    count, axis = c.attrs.num_outputs, c.attrs.axis
    sizes = c.ints(*[c.sizes()[axis] // count] * count)
    return _squeezed(c, c.data.op_many("Split", [sizes], count, axis=axis), axis)


@rule("_split_v2", "_npi_split", "_npi_hsplit", "_npi_dsplit")
def split_at(c: Context) -> list[Term]:
    axis = {"_npi_hsplit": int(c.rank > 1), "_npi_dsplit": 2}.get(c.node.op_name, c.attrs.axis)
    starts, count = c.attrs.indices, c.attrs.sections
    if count > 0:
        size = c.sizes()[axis]
        each, longer = size // count, size % count
        starts = [each * index + smaller(longer, index) for index in range(count)]
    return _squeezed(c, [c.data.cut(axis, *bounds) for bounds in itertools.pairwise([*starts, END])], axis)


def is_nonzero(data: Term) -> Term:
    return data if data.dtype is torch.bool else ~data.equals(0)


@rule("_contrib_boolean_mask")
def boolean_mask(c: Context) -> Term:
    return c.data.op("Gather", is_nonzero(c.inputs[1]).op("NonZero").squeeze(0), axis=c.attrs.axis)


@rule("_npx_nonzero")
def nonzero(c: Context) -> Term:
    return at_least(is_nonzero(c.data), c.rank, 1).op("NonZero").transpose(1, 0)
