"""What a program does with names, as the rules see it."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from regluon.migration.check.findings import Place


class Role(Enum):
    """What is done with a name."""

    IMPORT = auto()
    READ = auto()
    CALL = auto()  # also as a decorator
    PASS = auto()  # given to a function, which may call it
    SUBCLASS = auto()


@dataclass(frozen=True)
class Guard:
    """What stands between a use and its failure.

    ``caught`` names the exceptions that are handled around it. ``asked`` says that it depends on a test of a version
    or a feature.
    """

    caught: frozenset[str] = frozenset()
    asked: bool = False

    def covers(self, error: type[BaseException]) -> bool:
        """Whether the program is prepared for an ``error`` of this class."""
        return self.asked or any(kind.__name__ in self.caught for kind in error.__mro__)


@dataclass(frozen=True)
class Use:
    """One use of a name.

    ``paths`` are the full names that it may stand for, such as ``mxnet.ndarray.dot`` and ``mxnet.symbol.dot`` for
    ``F.dot``, and are empty if its origin is unknown. ``text`` is how the program writes it, and ``call`` is the call
    that it is the function of.
    """

    paths: frozenset[str]
    text: str
    role: Role
    place: Place
    guard: Guard
    call: ast.Call | None = None

    @property
    def name(self) -> str:
        """The last part of the full name."""
        return min(self.paths, default=self.text).rpartition(".")[2]

    @property
    def is_method(self) -> bool:
        """Whether it calls an attribute of an object whose origin is unknown."""
        return self.call is not None and not self.paths and "." in self.text

    def is_from(self, package: str) -> bool:
        """Whether it is sure to be ``package`` or a name in it."""
        return bool(self.paths) and all(f"{path}.".startswith(f"{package}.") for path in self.paths)

    def argument(self, keyword: str, position: int | None = None) -> ast.expr | None:
        """The argument that the call gives as ``keyword`` or at ``position``."""
        if self.call is None:
            return None
        if position is not None and position < len(self.call.args):
            return self.call.args[position]
        return next((each.value for each in self.call.keywords if each.arg == keyword), None)

    def constant(self, keyword: str, position: int | None = None) -> Any:
        """The value of the argument ``keyword``, or of that at ``position``, if it is a literal, or else None."""
        node = self.argument(keyword, position)
        return node.value if isinstance(node, ast.Constant) else None


@dataclass
class Definitions:
    """What a project provides itself: its ``modules``, its ``functions`` and methods, and the full names that it
    has ``patched`` into other packages. Uses of these are no findings."""

    modules: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)
    patched: set[str] = field(default_factory=set)

    def provides(self, use: Use) -> bool:
        """Whether ``use`` may mean something of the project's own."""
        if use.is_method:
            return use.name in self.functions
        return any(".".join(path.split(".")[:end]) in self.patched for path in use.paths for end in range(2, 7))
