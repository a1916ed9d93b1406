"""NumPy's matrix and tensor products."""

from __future__ import annotations

import collections
import functools
import re
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from mxnet._core.ops.numpy.declaring import as_type, np_op, promoted, promoted_type
from mxnet._core.registry.attributes import Attrs, Ints
from mxnet._core.registry.rules import UNKNOWN, Shape, ShapeRule, Shapes, broadcast, forward, require, show
from mxnet._core.registry.sizes import distinct_axes

SummedAxes = tuple[Sequence[int], Sequence[int]]  # of the left factor and of the right one, in pairs


def _multiply(formula: Callable[..., Tensor], *factors: Tensor) -> Tensor:
    dtype = promoted(*[each.dtype for each in factors])
    if dtype.is_floating_point:
        return formula(*[as_type(each, dtype) for each in factors])
    # PyTorch multiplies matrices of integers only on a CPU, and those of booleans nowhere.
    return formula(*[each.to("cpu", torch.int64) for each in factors]).to(factors[0].device, dtype)


def _match_summed(shapes: Shapes, left: Shape, right: Shape, axes: SummedAxes) -> tuple[Shape, Shape]:
    """Give the summed axes one size, which completes a weight's shape. Returns the sizes of the other axes."""
    require(len(axes[0]) == len(axes[1]), f"both factors must name equally many axes, got {axes[0]} and {axes[1]}.")
    of_left, of_right = distinct_axes(axes[0], len(left)), distinct_axes(axes[1], len(right))
    lefts, rights = list(left), list(right)
    for one, other in zip(of_left, of_right, strict=True):
        require(
            left[one] == right[other] or UNKNOWN in (left[one], right[other]),
            f"axis {one} of {show(left)} and axis {other} of {show(right)} are summed over, and must have one length.",
        )
        lefts[one] = rights[other] = max(left[one], right[other])
    shapes.input(0, tuple(lefts))
    shapes.input(1, tuple(rights))
    return (
        tuple(size for axis, size in enumerate(left) if axis not in of_left),
        tuple(size for axis, size in enumerate(right) if axis not in of_right),
    )


def _contraction_shape(summed: Callable[..., SummedAxes]) -> ShapeRule:
    """``summed(left_rank, right_rank, **attrs)`` names the axes."""

    def rule(shapes: Shapes, attrs: Attrs) -> None:
        left, right = shapes.inputs
        if left is not None and right is not None:
            first, second = _match_summed(shapes, left, right, summed(len(left), len(right), **vars(attrs)))
            shapes.output(0, first + second)

    return rule


def _contract(a: Tensor, b: Tensor, axes: SummedAxes) -> Tensor:
    return _multiply(functools.partial(torch.tensordot, dims=(list(axes[0]), list(axes[1]))), a, b)


def _dot_axes(left: int, right: int) -> SummedAxes:
    return ((-1,), (max(right - 2, 0),)) if left and right else ((), ())


@np_op("_np_dot", shape=_contraction_shape(_dot_axes), dtype=promoted_type)
def dot(a: Tensor, b: Tensor) -> Tensor:
    if not (a.dim() and 0 < b.dim() <= 2):
        return _contract(a, b, _dot_axes(a.dim(), b.dim()))
    return matmul(a, b)


def _named_axes(left: int, right: int, a_axes_summed: Ints, b_axes_summed: Ints) -> SummedAxes:
    is_scaling = not (left and right) and a_axes_summed == b_axes_summed == (-1,)  # inner() of an array without axes
    return ((), ()) if is_scaling else (a_axes_summed, b_axes_summed)


@np_op("_npi_tensordot", shape=_contraction_shape(_named_axes), dtype=promoted_type)
def tensordot(a: Tensor, b: Tensor, *, a_axes_summed: Ints, b_axes_summed: Ints) -> Tensor:
    return _contract(a, b, _named_axes(a.dim(), b.dim(), a_axes_summed, b_axes_summed))


def _adjacent_axes(left: int, right: int, axes: int) -> SummedAxes:
    require(0 <= axes <= min(left, right), f"axes must be between 0 and {min(left, right)}, got {axes}.")
    return range(left - axes, left), range(axes)


@np_op("_npi_tensordot_int_axes", shape=_contraction_shape(_adjacent_axes), dtype=promoted_type)
def tensordot_int_axes(a: Tensor, b: Tensor, *, axes: int) -> Tensor:
    return _contract(a, b, _adjacent_axes(a.dim(), b.dim(), axes))


def _matmul_shape(shapes: Shapes, attrs: Attrs) -> None:
    left, right = shapes.inputs
    if left is not None and right is not None:
        require(left and right, "both factors must have at least one axis. To scale an array, use *.")
        _match_summed(shapes, left, right, _dot_axes(len(left), len(right)))
        shapes.output(0, broadcast(left[:-2], right[:-2]) + left[-2:-1] + right[1:][-1:])


@np_op("_npi_matmul", shape=_matmul_shape, dtype=promoted_type)
def matmul(a: Tensor, b: Tensor) -> Tensor:
    return a @ b if a.dtype is b.dtype and a.is_floating_point() else _multiply(torch.matmul, a, b)


def _split_term(term: str) -> tuple[str, str, str]:
    """The letters before the ellipsis, the ellipsis if there is one, and the letters after it."""
    require(
        re.fullmatch(r"[a-zA-Z]*(\.\.\.[a-zA-Z]*)?", term),
        f"each term of the subscripts must be letters with one '...' at most, got {term!r}.",
    )
    return term.partition("...")


def _einsum_shape(attrs: Attrs, *operands: Shape) -> Shape:
    inputs, arrow, output = attrs.subscripts.replace(" ", "").partition("->")
    terms = inputs.split(",")
    require(len(terms) == len(operands), f"{attrs.subscripts!r} is for {len(terms)} operands, got {len(operands)}.")
    sizes: dict[str, int] = {}
    unnamed: Shape = ()
    for term, shape in zip(terms, operands, strict=True):
        front, dots, back = _split_term(term)
        end = len(shape) - len(back)
        require(end >= len(front) if dots else end == len(front), f"the term {term!r} does not fit {show(shape)}.")
        unnamed = broadcast(unnamed, shape[len(front) : end])
        for letter, size in zip(front + back, shape[: len(front)] + shape[end:], strict=True):
            earlier = sizes.get(letter, 1)
            require(earlier == size or 1 in (earlier, size), f"the axis {letter!r} has sizes {earlier} and {size}.")
            sizes[letter] = earlier if size == 1 else size
    if not arrow:
        uses = collections.Counter(inputs)
        output = "..." + "".join(sorted(letter for letter in sizes if uses[letter] == 1))
    front, dots, back = _split_term(output)
    require(dots or not unnamed, "the output must have '...' too, for the axes that no letter names.")
    require(
        len(sizes.keys() & set(front + back)) == len(front + back),
        f"the output must have distinct letters that the operands have too, got {output!r}.",
    )
    return *(sizes[letter] for letter in front), *unnamed, *(sizes[letter] for letter in back)


@np_op("_npi_einsum", shape=forward(_einsum_shape), dtype=promoted_type, may_alias=True)
def einsum(*data: Tensor, num_args: int, subscripts: str = "", optimize: int = 0) -> Tensor:
    return _multiply(functools.partial(torch.einsum, subscripts.replace(" ", "")), *data)
