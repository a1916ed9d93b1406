"""Lines of code whose variables and layers have no names yet."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor

from mxnet._core.graph.ir import Node, Value

_MARK = re.compile(r"\b_v(\d+)_\b")


class Argument(NamedTuple):
    """An argument of a constructor, as code."""

    keyword: str
    value: str
    default: str | None = None  # None for one that is passed by position


class Stored(NamedTuple):
    """An entry of the state dict."""

    origin: Hashable  # entries of one origin are one tensor
    tensor: Tensor
    is_parameter: bool
    trainable: bool


@dataclass(eq=False)
class Layer:
    """A module of torch.nn, or a subclass of one from ``rules.layers.DEFINITIONS``."""

    constructor: str
    arguments: tuple[Argument, ...]
    state: dict[str, Stored]
    hint: str  # its name, if the user gave none
    weight_name: str = ""

    @property
    def identity(self) -> Hashable:
        return self.constructor, self.arguments, tuple(each.origin for each in self.state.values())


@dataclass(eq=False)
class Local:
    """A variable that lives only inside a loop or a branch."""

    hint: str


@dataclass(eq=False)
class Like:
    """Any tensor at hand, from which a new one takes its device and, if given, this type."""

    dtype: torch.dtype | None


class Marks:
    """Identifiers that stand for values and layers in code, until those are named."""

    def __init__(self) -> None:
        self._things: list[Hashable] = []
        self._numbers: dict[Hashable, int] = {}

    def of(self, thing: Hashable) -> str:
        if thing not in self._numbers:
            self._numbers[thing] = len(self._things)
            self._things.append(thing)
        return f"_v{self._numbers[thing]}_"

    def within(self, *code: str) -> list[Hashable]:
        return list(dict.fromkeys(self._things[int(number)] for each in code for number in _MARK.findall(each)))

    def only(self, code: str) -> Hashable | None:
        """What the code stands for, if it is one mark and no more."""
        return self.within(code)[0] if _MARK.fullmatch(code) else None

    def replace(self, code: str, spell: Callable[[Hashable], str]) -> str:
        return _MARK.sub(lambda match: spell(self._things[int(match[1])]), code)


@dataclass(eq=False)
class Statement:
    """``target = code``, after the loop or branch in ``preamble``."""

    node: Node
    results: list[Value]
    target: str
    code: str
    preamble: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # how it trains otherwise than in MXNet

    def reads(self, marks: Marks) -> list[Hashable]:
        return marks.within(*self.preamble, self.code)

    def replace(self, marks: Marks, new: dict[Hashable, Hashable]) -> None:
        lines = (self.code, *self.preamble)
        self.code, *self.preamble = (marks.replace(each, lambda old: marks.of(new.get(old, old))) for each in lines)
