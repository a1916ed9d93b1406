"""Operators that give the same elements, in the same order, another shape."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mxnet._core.export.onnx.context import Context, rule
from mxnet._core.export.onnx.terms import Dim, Term, product
from mxnet._core.registry.rules import UNKNOWN


class _Codes(NamedTuple):
    """The numbers that a new shape uses for each special case."""

    keep: int
    keep_rest: int
    merge: int
    split: int
    drop: int | None = None


_CLASSIC = _Codes(keep=0, keep_rest=-2, merge=-3, split=-4)
_NUMPY = _Codes(keep=-2, keep_rest=-4, merge=-5, split=-6, drop=-3)


def _decoded(source: Sequence[Dim], shape: Sequence[int], codes: _Codes) -> list[Dim]:
    sizes: list[Dim] = []
    pending = iter(shape)
    for code in pending:
        used = len(source) if code == codes.keep_rest else 2 if code == codes.merge else 1
        if code in (codes.keep, codes.keep_rest):
            sizes += source[:used]
        elif code == codes.merge:
            sizes.append(product(source[:2]))
        elif code == codes.split:
            parts = next(pending), next(pending)
            sizes += [source[0] // max(parts) if part == -1 else part for part in parts]
        elif code != codes.drop:
            sizes.append(code)
        source = source[used:]
    return sizes


def _by_codes(c: Context, shape: Sequence[int], codes: _Codes, *, reverse: bool) -> Term:
    step = -1 if reverse else 1
    return c.as_result(c.data, _decoded(c.sizes()[::step], shape[::step], codes)[::step])


@rule("Reshape")
def reshape(c: Context) -> Term:
    attrs = c.attrs
    if attrs.shape or not attrs.target_shape:
        return _by_codes(c, attrs.shape, _CLASSIC, reverse=attrs.reverse)
    sizes = [size or -1 for size in attrs.target_shape]
    return _by_codes(c, [0, *sizes[1:]] if attrs.keep_highest else sizes, _CLASSIC, reverse=False)


@rule("_npx_reshape")
def reshape_by_codes(c: Context) -> Term:
    return _by_codes(c, c.attrs.newshape, _NUMPY, reverse=c.attrs.reverse)


@rule("_np_reshape")
def numpy_reshape(c: Context) -> Term:
    shape = c.attrs.newshape
    if c.attrs.order == "C":
        return c.as_result(c.data, shape)
    return c.data.transpose(*range(c.rank)[::-1]).reshape(*shape[::-1]).transpose(*range(len(shape))[::-1])


@rule("reshape_like")
def reshape_like(c: Context) -> Term:
    sizes, attrs = c.sizes(), c.attrs
    sizes[attrs.lhs_begin : attrs.lhs_end] = c.sizes(1)[attrs.rhs_begin : attrs.rhs_end]
    return c.as_result(c.data, sizes)


@rule("Flatten")
def flatten(c: Context) -> Term:
    return c.data if c.rank == 2 else c.data.op("Flatten", axis=1)


@rule("expand_dims", "_npi_expand_dims")
def expand_dims(c: Context) -> Term:
    axes = [c.attrs.axis] if isinstance(c.attrs.axis, int) else c.attrs.axis
    return c.data.unsqueeze(*sorted(axis % len(c.result_shape) for axis in axes))


@rule("squeeze", "_np_squeeze")
def squeeze(c: Context) -> Term:
    if UNKNOWN not in c.result_shape and c.attrs.axis is None:
        return c.data.reshape(*c.result_shape)
    example = c.source.probes[0][c.node.inputs[0]]
    given = [axis for axis, size in enumerate(example) if size == 1] if c.attrs.axis is None else c.attrs.axis
    axes = sorted(axis % c.rank for axis in given)
    # The classic operator leaves one axis where NumPy's leaves none.
    return c.data.squeeze(*axes[: c.rank - len(c.result_shape)]) if c.rank else c.data.reshape(*c.result_shape)


def at_least(tensor: Term, rank: int, wanted: int) -> Term:
    """As NumPy's ``atleast_1d`` to ``atleast_3d``."""
    return tensor.unsqueeze(*range(min(wanted, 2) - rank), *range(max(rank, 2), wanted))


@rule("_np_atleast_1d", "_np_atleast_2d", "_np_atleast_3d")
def numpy_at_least(c: Context) -> list[Term]:
    return [at_least(each, len(c.shape(index)), int(c.node.op_name[-2])) for index, each in enumerate(c.inputs)]
