"""Tensors of an ONNX graph with Python's operators, so that a rule reads as its formula."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import torch

from mxnet._core.export.onnx.builder import END, Builder

Dim: TypeAlias = "int | Term"  # a size: fixed, or an int64 tensor of shape (1,)
Operand: TypeAlias = "Term | float | Sequence[Any] | torch.Tensor"


class Term:
    """An operand that is not a term becomes a constant of this one's type."""

    def __init__(self, builder: Builder, name: str) -> None:
        self.builder, self.name = builder, name

    @property
    def dtype(self) -> torch.dtype:
        return self.builder.types[self.name]

    def like(self, value: Operand) -> Term:
        return value if isinstance(value, Term) else Term(self.builder, self.builder.like(value, self.name))

    def ints(self, sizes: Sequence[Dim]) -> Term:
        return ints(self.builder, sizes)

    def op(self, op: str, *others: Operand | None, **attrs: Any) -> Term:
        """The ONNX operator, with this as its first input. None is an input that is left out."""
        return self.op_many(op, others, 1, **attrs)[0]

    def op_many(self, op: str, others: Sequence[Operand | None], count: int, **attrs: Any) -> list[Term]:
        names = [self.name, *("" if each is None else self.like(each).name for each in others)]
        while not names[-1]:
            names.pop()
        return [Term(self.builder, name) for name in self.builder.add_many(op, names, count, **attrs)]

    def _combine(self, op: str, other: Operand, neutral: int) -> Term:
        is_size = self.dtype is torch.int64 and isinstance(other, int)
        return self if is_size and other == neutral else self.op(op, other)

    def __add__(self, other: Operand) -> Term:
        return self._combine("Add", other, 0)

    def __sub__(self, other: Operand) -> Term:
        return self._combine("Sub", other, 0)

    def __mul__(self, other: Operand) -> Term:
        return self._combine("Mul", other, 1)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: Operand) -> Term:
        return self.like(other).op("Sub", self)

    def __truediv__(self, other: Operand) -> Term:
        return self.op("Div", other)

    def __rtruediv__(self, other: Operand) -> Term:
        return self.like(other).op("Div", self)

    def __floordiv__(self, other: Dim) -> Term:
        """For integers that are not negative, since ONNX rounds towards 0."""
        return self._combine("Div", other, 1)

    def __mod__(self, other: Dim) -> Term:
        return self.op("Mod", other)

    def __lt__(self, other: Operand) -> Term:
        return self.op("Less", other)

    def __gt__(self, other: Operand) -> Term:
        return self.op("Greater", other)

    def __ge__(self, other: Operand) -> Term:
        return self.op("GreaterOrEqual", other)

    def __and__(self, other: Term) -> Term:
        return self.op("And", other)

    def __or__(self, other: Term) -> Term:
        return self.op("Or", other)

    def __invert__(self) -> Term:
        return self.op("Not")

    def equals(self, other: Operand) -> Term:
        return self.op("Equal", other)

    def where(self, condition: Term, other: Operand) -> Term:
        """This where ``condition`` holds, and ``other`` elsewhere."""
        return condition.op("Where", self, self.like(other))

    def cast(self, dtype: torch.dtype) -> Term:
        return Term(self.builder, self.builder.cast(self.name, dtype))

    def widened(self) -> Term:
        return self.cast(torch.float32) if self.dtype in (torch.float16, torch.bfloat16) else self

    def size(self, axis: int) -> Term:
        return Term(self.builder, self.builder.size(self.name, axis))

    def reshape(self, *sizes: Dim) -> Term:
        return Term(self.builder, self.builder.reshape(self.name, _names(sizes)))

    def expand(self, *sizes: Dim) -> Term:
        return self.op("Expand", self.ints(sizes))

    def unsqueeze(self, *axes: int) -> Term:
        return self.op("Unsqueeze", self.ints(axes)) if axes else self

    def squeeze(self, *axes: int) -> Term:
        return self.op("Squeeze", self.ints(axes)) if axes else self

    def transpose(self, *order: int) -> Term:
        return self if list(order) == sorted(order) else self.op("Transpose", perm=list(order))

    def move_axis(self, source: int, target: int, rank: int) -> Term:
        order = list(range(rank))
        order.insert(target % rank, order.pop(source))
        return self.transpose(*order)

    def cut(self, axis: int, start: Dim, stop: Dim = END) -> Term:
        return self.op("Slice", self.ints([start]), self.ints([stop]), self.ints([axis]))

    def field(self, index: int) -> Term:
        """One item of the last axis, which goes."""
        return self.op("Gather", Term(self.builder, self.builder.constant(index, torch.int64)), axis=-1)

    def pad(self, before: Sequence[Dim], after: Sequence[Dim], value: float = 0, *, may_fold: bool = False) -> Term:
        """Older ONNX Runtimes fold zeros into a pooling's padding, with wrong results, unless the axes are named."""
        if all(each == 0 for each in (*before, *after)):
            return self
        return self.op("Pad", self.ints([*before, *after]), value, None if may_fold else self.ints(range(len(before))))

    def reduce(self, op: str, *axes: int, keep: bool = True) -> Term:
        return self.op(op, self.ints(axes), keepdims=int(keep)) if axes else self

    def top(self, count: Dim, axis: int, *, largest: bool = True) -> Term:
        """The positions of the first ``count`` in sorted order. ONNX keeps equal values in their order."""
        return self.op_many("TopK", [self.ints([count])], 2, axis=axis, largest=int(largest))[1]


def _names(sizes: Sequence[Dim]) -> list[int | str]:
    return [each.name if isinstance(each, Term) else each for each in sizes]


def ints(builder: Builder, sizes: Sequence[Dim]) -> Term:
    return Term(builder, builder.ints(_names(sizes)))


def concat(parts: Sequence[Term], axis: int) -> Term:
    return parts[0].op("Concat", *parts[1:], axis=axis) if parts[1:] else parts[0]


def stack(parts: Sequence[Term], axis: int) -> Term:
    return concat([each.unsqueeze(axis) for each in parts], axis)


def product(sizes: Sequence[Dim]) -> Dim:
    result: Dim = 1
    for size in sorted(sizes, key=lambda each: isinstance(each, Term)):
        result = result * size
    return result


def smaller(size: Dim, limit: int) -> Dim:
    return size.op("Min", limit) if isinstance(size, Term) else min(size, limit)
