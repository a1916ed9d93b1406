"""Writes a program's calls into the graph, and gives the rules their operands, sizes and casts."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from mxnet._core.export.onnx.builder import Builder, Size
from mxnet._core.export.onnx.derived.program import (
    Axis,
    Call,
    Formula,
    Program,
    RealFormula,
    Ref,
    WholeFormula,
    leaves,
    mapped,
)
from mxnet._core.registry.rules import UNKNOWN, Shape

_MOST_FOLDED = 256  # larger constants are computed in the graph, to keep the file small


@dataclass(eq=False)
class Operand:
    """A tensor as a rule sees it."""

    value: str | Tensor  # its name in the graph, or a constant
    dtype: torch.dtype
    shape: Shape
    before_reshape: Operand | None = None
    before_widening: Operand | None = None

    @property
    def rank(self) -> int:
        return len(self.shape)


Whole = int | WholeFormula
Number = float | Formula
Rule = Callable[..., str | Operand]  # takes the emitter and the call's arguments; the result is cast to the call's type


class Emitter:
    dtype: torch.dtype  # of the result of the call at hand
    shape: Shape

    def __init__(self, builder: Builder, program: Program, inputs: Sequence[str]) -> None:
        self.builder, self._program = builder, program
        self._operands = {at: Operand(name, program.types[at], program.shapes[at]) for at, name in enumerate(inputs)}
        self._made: dict[str, str] = {}

    def run(self, rules: Mapping[str, Rule]) -> list[str]:
        for call in self._program.calls:
            self.dtype, self.shape = self._program.types[call.result], self._program.shapes[call.result]
            self._operands[call.result] = self._emit(call, rules)
        return [self.tensor(self._operands[index]) for index in self._program.outputs]

    def _emit(self, call: Call, rules: Mapping[str, Rule]) -> Operand:
        arguments = [call.args, call.kwargs]
        args, kwargs = mapped(lambda leaf: self._operands[leaf.index] if isinstance(leaf, Ref) else leaf, arguments)
        if (constant := self._folded(call, [args, kwargs])) is not None:
            return Operand(constant, self.dtype, self.shape)
        result = rules[call.name](self, *args, **kwargs)
        if isinstance(result, Operand):
            return result
        return Operand(self.cast(result, self.dtype), self.dtype, self.shape)

    def _folded(self, call: Call, arguments: list[Any]) -> Tensor | None:
        if UNKNOWN in self.shape:
            return None
        if 0 in self.shape:
            return torch.empty(self.shape, dtype=self.dtype)

        def value(leaf: Any) -> Any:
            if not isinstance(leaf, Operand):
                return leaf
            is_empty = 0 in leaf.shape and UNKNOWN not in leaf.shape
            return torch.empty(leaf.shape, dtype=leaf.dtype) if is_empty else leaf.value

        if any(
            isinstance(leaf, Formula | Operand) and not isinstance(value(leaf), Tensor) for leaf in leaves(arguments)
        ):
            return None
        args, kwargs = mapped(value, arguments)
        sizes = [leaf.numel() for leaf in leaves(args) if isinstance(leaf, Tensor)]
        if 0 in sizes or math.prod(self.shape) <= max(_MOST_FOLDED, sum(sizes)):
            return call.function(*args, **kwargs).contiguous()
        return None

    def add(self, op: str, *inputs: str, **attrs: Any) -> str:
        """A step, unless the same one was made before."""
        if (key := repr((op, inputs, attrs))) not in self._made:
            self._made[key] = self.builder.add(op, *inputs, **attrs)
        return self._made[key]

    def cast(self, name: str, dtype: torch.dtype) -> str:
        return name if self.builder.types[name] == dtype else self.add("Cast", name, to=self.builder.type_code(dtype))

    def tensor(self, operand: Operand | Number, dtype: torch.dtype | None = None) -> str:
        """The name of the operand in this type, by default in its own. A number has no axes."""
        if isinstance(operand, Operand):
            dtype = dtype or operand.dtype
            if isinstance(operand.value, Tensor):
                return self.builder.constant(operand.value.to(dtype))
            if operand.before_widening and dtype != operand.dtype:
                return self.tensor(operand.before_widening, dtype)
            return self.cast(operand.value, dtype)
        dtype = dtype or self.dtype
        if isinstance(operand, Formula):
            vector = self._whole(operand) if isinstance(operand, WholeFormula) else self._real(operand, dtype)
            return self.cast(self.add("Squeeze", vector), dtype)
        exact = torch.tensor(operand, dtype=torch.float64 if isinstance(operand, float) else torch.int64)
        return self.builder.constant(exact.to(dtype))

    def size(self, operand: Operand, axis: int) -> Size:
        axis %= operand.rank
        if operand.shape[axis] != UNKNOWN:
            return operand.shape[axis]
        return self.add("Shape", self.tensor(operand), start=axis, end=axis + 1)

    def ints(self, *sizes: Whole | Size) -> str:
        return self.builder.ints(map(self.resolved, sizes))

    def resolved(self, size: Whole | Size) -> Size:
        return self._whole(size) if isinstance(size, WholeFormula) else size

    def _product(self, axes: Sequence[Axis]) -> str:
        sizes = (self.ints(self.size(self._operands[tensor], axis)) for tensor, axis in axes)
        return functools.reduce(functools.partial(self.add, "Mul"), sizes)

    def _whole(self, formula: WholeFormula) -> str:
        terms = [
            self._product(axes) if factor == 1 else self.add("Mul", self._product(axes), self.ints(factor))
            for factor, axes in formula.terms
        ]
        if formula.offset:
            terms.append(self.ints(formula.offset))
        total = functools.reduce(functools.partial(self.add, "Add"), terms)
        return total if formula.divisor == 1 else self.add("Div", total, self.ints(formula.divisor))

    def _real(self, formula: RealFormula, dtype: torch.dtype) -> str:
        dtype = torch.promote_types(dtype, torch.float32)
        result = self.cast(self._product(formula.axes), dtype)
        for op, number, idle in ("Add", formula.offset, 0), ("Pow", formula.power, 1), ("Mul", formula.scale, 1):
            if number != idle:
                result = self.add(op, result, self.tensor(number, dtype))
        return result
