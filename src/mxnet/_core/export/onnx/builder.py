"""Collects an ONNX graph as plain records, so that the rules can be imported without the onnx package."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor

# The numbers of onnx.TensorProto.DataType.
TYPE_CODES = {
    torch.float32: 1,
    torch.uint8: 2,
    torch.int8: 3,
    torch.int16: 5,
    torch.int32: 6,
    torch.int64: 7,
    torch.bool: 9,
    torch.float16: 10,
    torch.float64: 11,
    torch.bfloat16: 16,
}
END = 2**63 - 1  # the end of a Slice that takes all that is left
Size = int | str  # a number, or the name of an int64 tensor of shape (1,)

_GIVE_BOOL = frozenset(
    {"Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual", "And", "Or", "Xor", "Not", "IsNaN", "IsInf"}
)
_GIVE_INT64 = frozenset({"Shape", "Size", "ArgMax", "ArgMin", "NonZero", "NonMaxSuppression"})
_THEN_INDICES = frozenset({"TopK", "MaxPool", "Unique"})
_TYPED_BY = {"Where": 1, "CastLike": 1, "OneHot": 2, "QuantizeLinear": 2, "DequantizeLinear": 1}


class Unsupported(Exception):
    """A node has no ONNX form. ``reason`` is a clause, such as "it draws random numbers"."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass
class Step:
    """One ONNX node. An attribute may be a tensor or a ``Body``, and "" is an input that is left out."""

    op: str
    inputs: list[str]
    outputs: list[str]
    attrs: dict[str, Any]


@dataclass
class Body:
    """A subgraph of Loop, Scan or If. It may read every tensor made before it."""

    inputs: dict[str, int] = field(default_factory=dict)  # with their ranks
    steps: list[Step] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)


class Builder:
    """Tensors go by name, and ``types`` has the type of each.

    Rules need not mind which types ONNX Runtime has kernels for, since the writer casts around such steps. It also
    drops the steps and constants that no output needs.
    """

    def __init__(self, opset: int, reserved: Iterable[str] = ()) -> None:
        self.opset = opset
        self.steps: list[Step] = []
        self.constants: dict[str, Tensor] = {}  # the initializers, weights among them
        self.types: dict[str, torch.dtype] = {}
        self.scope = ""  # what new names start with
        self._taken, self._counts = set(reserved), Counter[str]()
        self._small: dict[tuple[object, ...], str] = {}

    def unique(self, wanted: str) -> str:
        """Take ``wanted``, or the first free name that is made of it and a number."""
        name = wanted
        while not name or name in self._taken:
            self._counts[wanted] += 1
            name = f"{wanted}_{self._counts[wanted]}"
        self._taken.add(name)
        return name

    def declare(self, hint: str, dtype: torch.dtype) -> str:
        """A new name for a tensor of this type."""
        self.type_code(dtype)
        name = self.unique(f"{self.scope}/{hint}")
        self.types[name] = dtype
        return name

    @staticmethod
    def type_code(dtype: torch.dtype) -> int:
        if dtype not in TYPE_CODES:
            raise Unsupported(f"it computes in {str(dtype).removeprefix('torch.')}")
        return TYPE_CODES[dtype]

    def add(self, op: str, *inputs: str, **attrs: Any) -> str:
        """A step with one result. Attributes that are None are left out."""
        return self.add_many(op, inputs, 1, **attrs)[0]

    def add_many(self, op: str, inputs: Sequence[str], count: int, **attrs: Any) -> list[str]:
        """A step with ``count`` results."""
        attrs = {name: value for name, value in attrs.items() if value is not None}
        outputs = [self.declare(op, dtype) for dtype in itertools.islice(self._result_types(op, inputs, attrs), count)]
        self.steps.append(Step(op, list(inputs), outputs, attrs))
        return outputs

    def _result_types(self, op: str, inputs: Sequence[str], attrs: dict[str, Any]) -> Iterable[torch.dtype]:
        if op in ("If", "Loop", "Scan"):
            body: Body = attrs["then_branch" if op == "If" else "body"]
            return [self.types[name] for name in body.outputs[op == "Loop" :]]
        if op in _GIVE_BOOL or op in _GIVE_INT64:
            return [torch.bool if op in _GIVE_BOOL else torch.int64]
        if (code := attrs.get("to", attrs.get("dtype"))) is not None:
            return [dtype for dtype, each in TYPE_CODES.items() if each == code]
        if op in ("ConstantOfShape", "Constant"):
            return [attrs["value"].dtype if "value" in attrs else torch.float32]
        first = self.types[inputs[_TYPED_BY.get(op, 0)]]
        return itertools.chain([first], itertools.repeat(torch.int64 if op in _THEN_INDICES else first))

    def constant(self, value: Any, dtype: torch.dtype | None = None, hint: str = "constant") -> str:
        """An initializer from a number, a list, an array or a tensor. A Python float is float32 by default."""
        tensor = torch.as_tensor(value.copy() if isinstance(value, np.ndarray) else value, dtype=dtype).detach()
        # The text tells -0.0 from 0.0, and makes NaN equal to itself.
        key = (tensor.dtype, tensor.shape, repr(tensor.tolist())) if tensor.numel() <= 16 else None
        if key in self._small:
            return self._small[key]
        name = self.declare(hint, tensor.dtype)
        self.constants[name] = tensor
        if key:
            self._small[key] = name
        return name

    def like(self, value: Any, tensor: str) -> str:
        """A constant of the same type as ``tensor``."""
        return self.constant(value, self.types[tensor])

    def cast(self, tensor: str, dtype: torch.dtype) -> str:
        return tensor if self.types[tensor] == dtype else self.add("Cast", tensor, to=self.type_code(dtype))

    def size(self, tensor: str, axis: int) -> str:
        """The length of an axis at run time, of shape (1,)."""
        return self.add("Shape", tensor, start=axis, end=axis + 1 or None)

    def ints(self, sizes: Iterable[Size]) -> str:
        """One int64 list. A name among ``sizes`` is an int64 list itself, of any length."""
        parts: list[str] = []
        for is_name, run in itertools.groupby(sizes, key=lambda each: isinstance(each, str)):
            items = list(run)
            parts += map(str, items) if is_name else [self.constant(list(map(int, items)), torch.int64)]
        if not parts:
            return self.constant([], torch.int64)
        return parts[0] if len(parts) == 1 else self.add("Concat", *parts, axis=0)

    def reshape(self, tensor: str, sizes: Iterable[Size]) -> str:
        """One size may be -1, and 0 means an empty axis."""
        sizes = list(sizes)
        may_be_empty = -1 not in sizes and any(isinstance(each, str) or each == 0 for each in sizes)
        return self.add("Reshape", tensor, self.ints(sizes), allowzero=1 if may_be_empty else None)

    @contextmanager
    def body(self, *inputs: tuple[torch.dtype, int]) -> Iterator[Body]:
        """Collect the steps of a subgraph, whose inputs have these types and ranks. Set its ``outputs`` inside."""
        body = Body({self.declare("carried", dtype): rank for dtype, rank in inputs})
        outer, self.steps = self.steps, body.steps
        try:
            yield body
            # A subgraph must make each of its outputs itself.
            body.outputs = [self.add("Identity", name) for name in body.outputs]
        finally:
            self.steps = outer
