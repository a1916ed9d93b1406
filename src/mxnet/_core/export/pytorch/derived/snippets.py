"""Source text that is edited at the positions of its syntax tree, so that its layout and comments stay."""

from __future__ import annotations

import ast
import functools
import itertools
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

FUNCTIONS = (ast.FunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_ATOMS = (ast.Name, ast.Attribute, ast.Call, ast.Subscript)


class Edit(NamedTuple):
    start: int  # in bytes, as the tree counts
    end: int
    text: str


class Snippet:
    """Whole statements. Lines count from 1, and ranges of lines include both ends."""

    def __init__(self, text: str) -> None:
        self.text, self.tree, self._bytes = text, ast.parse(text), text.encode()
        self._lines = self._bytes.splitlines(keepends=True)
        self._starts = [0, 0, *itertools.accumulate(map(len, self._lines))]

    @functools.cached_property
    def names(self) -> set[str]:
        return loaded(self.tree)

    @functools.cached_property
    def members(self) -> set[str]:
        """The names that follow a dot."""
        return {node.attr for node in ast.walk(self.tree) if isinstance(node, ast.Attribute)}

    def start(self, node: Any) -> int:
        return self._starts[node.lineno] + int(node.col_offset)

    def end(self, node: Any) -> int:
        return self._starts[node.end_lineno] + int(node.end_col_offset)

    def source(self, node: ast.AST) -> str:
        return self._bytes[self.start(node) : self.end(node)].decode()

    def atom(self, node: ast.AST) -> str:
        """The source of an expression, safe to put anywhere."""
        return self.source(node) if isinstance(node, _ATOMS) else f"({self.source(node)})"

    def lines(self, first: int, last: int) -> str:
        return b"".join(self._lines[first - 1 : last]).decode()

    def first_line(self, statement: ast.stmt) -> int:
        """Where a statement begins, with its decorators and the comments above it."""
        line = min(each.lineno for each in (statement, *getattr(statement, "decorator_list", ())))
        while line > 1 and self._lines[line - 2].lstrip().startswith(b"#"):
            line -= 1
        return line

    def block(self, statements: list[ast.stmt], column: int = 0) -> str:
        """The lines of consecutive statements, moved to ``column``."""
        lines = self.lines(self.first_line(statements[0]), last_line(statements[-1]))
        return textwrap.indent(textwrap.dedent(lines), " " * column)

    def replace(self, node: ast.AST, text: str) -> Edit:
        return Edit(self.start(node), self.end(node), text)

    def replace_lines(self, first: int, last: int, text: str = "") -> Edit:
        return Edit(self._starts[first], self._starts[last + 1], text)

    def remove(self, statement: ast.stmt) -> Edit:
        return self.replace_lines(self.first_line(statement), last_line(statement))

    def remove_keyword(self, call: ast.Call, keyword: ast.keyword) -> Edit:
        arguments = sorted([*call.args, *call.keywords], key=self.start)
        position = arguments.index(keyword)
        if position:
            comma = self._bytes.rindex(b",", 0, self.start(keyword))
            return Edit(comma, self.end(keyword), "")
        return Edit(self.start(keyword), self.start(arguments[1]) if arguments[1:] else self.end(keyword), "")

    def edited(self, edits: Iterable[Edit]) -> Snippet:
        """Of edits that overlap, only the first in the text is made."""
        parts, position = [], 0
        for start, end, new in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
            if start >= position:
                parts += [self._bytes[position:start], new.encode()]
                position = end
        text = b"".join([*parts, self._bytes[position:]]).decode()
        return self if text == self.text else Snippet(text)


def last_line(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno


def bindings(node: ast.AST) -> Iterator[str]:
    """A name for each place under ``node`` that binds one."""
    for each in ast.walk(node):
        if isinstance(each, ast.arg):
            yield each.arg
        elif isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Load):
            yield each.id
        elif isinstance(each, ast.FunctionDef) and each is not node:
            yield each.name


def loaded(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)}


def locals_within(node: ast.AST, outer: frozenset[str]) -> frozenset[str]:
    """The local names that the children of ``node`` see."""
    return outer.union(bindings(node)) if isinstance(node, FUNCTIONS + _COMPREHENSIONS) else outer
