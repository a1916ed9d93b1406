"""What each name of a program stands for."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

# The full names that a name may stand for. "" is anything that is not followed, and no member at all is None.
Meaning = frozenset[str]
UNKNOWN: Meaning = frozenset({""})


@dataclass
class Scope:
    """The ``names`` of a module, a class or a function. ``is_open`` says that a star import brought unknown ones."""

    parent: Scope | None = None
    names: dict[str, Meaning] = field(default_factory=dict)
    is_class: bool = False
    is_open: bool = False

    def inner(self, local_names: Iterable[str] = (), is_class: bool = False) -> Scope:
        """A scope within this one, where ``local_names`` hide outer ones, for a class if ``is_class``."""
        parent = self.parent if self.is_class else self  # a method does not see the names of its class
        return Scope(parent, dict.fromkeys(local_names, UNKNOWN), is_class)

    def look_up(self, name: str) -> Meaning:
        """The meaning of ``name``. One that nothing defines counts as a member of ``builtins``."""
        if name in self.names:
            return self.names[name]
        if self.is_open and not hasattr(builtins, name):
            return UNKNOWN
        return self.parent.look_up(name) if self.parent else frozenset({f"builtins.{name}"})


def merge(branches: list[dict[str, Meaning]]) -> dict[str, Meaning]:
    """The names after one of the ``branches`` has run."""
    merged: dict[str, Meaning] = {}
    for branch in branches:
        for name, meaning in branch.items():
            earlier = merged.setdefault(name, meaning)
            if earlier is not meaning:
                merged[name] = earlier | meaning
    return merged


def bound_names(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The names that ``nodes`` bind in their own scope, which are local to a function from its first line."""
    for node in nodes:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name
            case ast.Lambda() | ast.comprehension():
                pass
            case ast.Name(ctx=ast.Store()):
                yield node.id
            case ast.alias():
                yield node.asname or node.name.partition(".")[0]
            case _:
                yield from bound_names(ast.iter_child_nodes(node))
