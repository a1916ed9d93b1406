"""What is known of an ONNX tensor during an import."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mxnet.symbol import Symbol


class Unsupported(Exception):
    """Why one node cannot be imported."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Unsupported(reason)


@dataclass(frozen=True, order=True)
class Axis:
    """A dynamic axis, and a symbol that has it. Axes of one name are equally long."""

    name: str
    symbol: Symbol = field(compare=False)
    index: int = field(compare=False)


@dataclass(frozen=True)
class Size:
    """A size that is known only at run time: a number times the lengths of some axes."""

    factor: int
    axes: tuple[Axis, ...]

    def __mul__(self, other: Dim) -> Dim:
        if isinstance(other, Size):
            return Size(self.factor * other.factor, tuple(sorted(self.axes + other.axes)))
        return Size(self.factor * int(other), self.axes) if other else 0

    __rmul__ = __mul__


Dim = int | Size


def quotient(whole: Dim, part: Dim) -> Dim | None:
    """``whole / part``, if it is sure to be a whole number."""
    above, below = (each if isinstance(each, Size) else Size(each, ()) for each in (whole, part))
    if not below.factor or above.factor % below.factor or Counter(below.axes) - Counter(above.axes):
        return None
    left = tuple((Counter(above.axes) - Counter(below.axes)).elements())
    return Size(above.factor // below.factor, left) if left else above.factor // below.factor


@dataclass(eq=False)
class Tensor:
    """A symbol, a value that is known already, or both. The symbol of a tensor without axes has the shape ``(1,)``."""

    name: str
    dtype: np.dtype[Any]
    dims: tuple[Dim, ...] | None  # None if even the rank is unknown
    symbol: Symbol | None = None
    value: np.ndarray[Any, Any] | None = None  # of dtype object if it holds a Size
    is_weight: bool = False  # training may change it, so it is not folded away

    @classmethod
    def of(cls, name: str, value: Any) -> Tensor:
        array = np.asarray(value)
        if array.dtype == object and not any(isinstance(each, Size) for each in array.flat):
            array = array.astype(np.int64)
        return cls(name, np.dtype(np.int64) if array.dtype == object else array.dtype, array.shape, value=array)

    @property
    def shape(self) -> tuple[Dim, ...]:
        if self.dims is None:
            raise Unsupported(f"the rank of {self.name!r} is unknown; declare the shapes of the model's inputs")
        return self.dims

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def holds_sizes(self) -> bool:
        return self.value is not None and self.value.dtype == object

    @property
    def constant(self) -> np.ndarray[Any, Any] | None:
        return None if self.is_weight or self.holds_sizes else self.value

    def axis(self, axis: int) -> int:
        require(-self.rank <= axis < self.rank, f"{self.name!r} has {self.rank} axes, so it has no axis {axis}")
        return axis % self.rank

    def length(self, axis: int) -> int:
        size = self.shape[axis]
        if isinstance(size, Size):
            raise Unsupported(f"axis {axis} of {self.name!r} is dynamic; export the model with a fixed size there")
        return size
