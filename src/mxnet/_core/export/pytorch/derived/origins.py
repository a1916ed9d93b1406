"""Finds the source of our functions, classes and constants, and what the names in it stand for."""

from __future__ import annotations

import ast
import functools
import inspect
import sys
import textwrap
from collections.abc import Mapping
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from mxnet._core import modes, settings
from mxnet._core.export.pytorch.derived.literals import NotDerivable
from mxnet._core.export.pytorch.derived.snippets import FUNCTIONS, Snippet, last_line
from mxnet._core.kernels import native
from mxnet._core.ops.numpy.declaring import classic


class Known(NamedTuple):
    """The value of an expression at export."""

    value: Any
    name: str
    module: ModuleType | None = None  # if it is a global of that module


def is_ours(value: object) -> bool:
    name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return isinstance(name, str) and name.partition(".")[0] == "mxnet"


def is_record(value: object) -> bool:
    return isinstance(value, tuple) and hasattr(value, "_fields")


class Scope(NamedTuple):
    """The names around a definition."""

    module: ModuleType
    closure: Mapping[str, Any]

    @classmethod
    def of(cls, definition: Any) -> Scope:
        cells = getattr(definition, "__closure__", None) or ()
        names = definition.__code__.co_freevars if cells else ()
        closure = {name: cell.cell_contents for name, cell in zip(names, cells, strict=True)}
        return cls(sys.modules[definition.__module__], closure)

    def resolve(self, node: ast.AST, local: frozenset[str]) -> Known | None:
        """What ``node`` stands for, if it is a name from outside the definition or a fixed part of one."""
        match node:
            case ast.Name(name, ast.Load()) if name not in local:
                if name in self.closure:
                    return Known(self.closure[name], name)
                if name in vars(self.module):
                    return Known(vars(self.module)[name], name, self.module)
            case ast.Attribute(base, name, ast.Load()) if owner := self.resolve(base, local):
                return _member(owner.value, name)
            case ast.Subscript(base, ast.Constant(str(key)), ast.Load()) if table := self.resolve(base, local):
                return Known(table.value[key], key)
            case ast.Call(callee, [ast.Constant(str(name))]) if function := self.resolve(callee, local):
                return Known(classic(name), name) if function.value is classic else None
        return None


def _member(owner: Any, name: str) -> Known | None:
    if owner is native:
        return Known(False, name) if name == "available" else None
    if isinstance(owner, ModuleType):
        return Known(getattr(owner, name), name, owner) if is_ours(owner) else None
    is_mode = owner is settings.current or owner is modes.thread or isinstance(owner, modes.Modes)
    if is_mode or (is_record(owner) and name in owner._fields):
        return Known(getattr(owner, name), name)
    return None


@functools.cache
def _source_of(module: ModuleType) -> Snippet:
    try:
        return Snippet(inspect.getsource(module))
    except OSError:
        raise NotDerivable(f"this install of Regluon lacks the source of {module.__name__}") from None


@functools.cache
def _functions_by_line(module: ModuleType) -> dict[int, list[ast.FunctionDef | ast.Lambda]]:
    found: dict[int, list[ast.FunctionDef | ast.Lambda]] = {}
    for node in ast.walk(_source_of(module).tree):
        if isinstance(node, FUNCTIONS):
            line = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            found.setdefault(line, []).append(node)
    return found


def function_source(function: FunctionType) -> str:
    """A ``def`` statement, even for a lambda."""
    module, code = sys.modules[function.__module__], function.__code__
    source, is_lambda = _source_of(module), code.co_name == "<lambda>"
    nodes = [
        node for node in _functions_by_line(module)[code.co_firstlineno] if isinstance(node, ast.Lambda) == is_lambda
    ]
    if len(nodes) > 1:  # several lambdas on one line, of which the innermost come last
        spans = set(code.co_positions())
        nodes = [node for node in nodes if not spans.isdisjoint(_spans(node))]
        if not nodes:
            raise NotDerivable("Python keeps no columns of its source, as with -X no_debug_ranges")
    node = nodes[-1]
    if isinstance(node, ast.FunctionDef):
        return textwrap.dedent(source.lines(code.co_firstlineno, last_line(node)))
    body = source.source(node.body) if node.body.lineno == last_line(node.body) else source.atom(node.body)
    return f"def function({ast.unparse(node.args)}):\n    return {body}\n"


def _spans(node: ast.FunctionDef | ast.Lambda) -> list[tuple[int | None, ...]]:
    assert isinstance(node, ast.Lambda)
    parts = (each for each in ast.walk(node.body) if isinstance(each, ast.expr))
    return [(each.lineno, each.end_lineno, each.col_offset, each.end_col_offset) for each in parts]


def class_source(kind: type) -> str:
    source = _source_of(sys.modules[kind.__module__])
    return source.block([next(node for node in source.tree.body if getattr(node, "name", None) == kind.__name__)])


def assignment_of(module: ModuleType, name: str) -> tuple[ModuleType, str, str | None]:
    """The module that defines a global, its name there, and the statement if one alone gives its value."""
    source = _source_of(module)
    for node in source.tree.body:
        match node:
            case ast.ImportFrom(str(origin), aliases) if is_ours(sys.modules[origin]):
                for alias in aliases:
                    if (alias.asname or alias.name) == name:
                        return assignment_of(sys.modules[origin], alias.name)
            case ast.Assign([ast.Name(target)]) | ast.AnnAssign(ast.Name(target)) if target == name:
                may_have_changed = isinstance(vars(module)[name], dict | list | set)
                return module, name, None if may_have_changed else source.block([node])
    return module, name, None
