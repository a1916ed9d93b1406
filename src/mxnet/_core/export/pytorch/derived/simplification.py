"""Takes out of a definition what is ours alone, and then the code that can no longer run or matter."""

from __future__ import annotations

import ast
import collections
import operator
from collections.abc import Callable, Iterator, Mapping
from types import FunctionType
from typing import Any

from mxnet._core import dtypes, rng
from mxnet._core.export.pytorch.derived.literals import literal
from mxnet._core.export.pytorch.derived.origins import Scope
from mxnet._core.export.pytorch.derived.snippets import Edit, Snippet, bindings, last_line, loaded, locals_within
from mxnet._core.export.pytorch.derived.stand_ins import CALLS

_COMPARISONS: Mapping[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
}
_LOOSE = (ast.BoolOp, ast.IfExp, ast.NamedExpr, ast.Lambda)


def simplified(snippet: Snippet, scope: Scope) -> Snippet:
    """A statement that is to go first becomes a bare ``None``, so that no block is ever empty."""
    # Each round makes one kind of edit, since a later kind relies on the earlier ones being done.
    while edits := (
        list(_expression_edits(snippet, scope, snippet.tree, frozenset()))
        or _first(_statement_edits(snippet))
        or next(_variable_edits(snippet), [])
    ):
        snippet = snippet.edited(edits)
    return snippet


def _first(edits: Iterator[Edit]) -> list[Edit]:
    return [edit] if (edit := next(edits, None)) else []


def _expression_edits(snippet: Snippet, scope: Scope, node: ast.AST, local: frozenset[str]) -> Iterator[Edit]:
    def value_of(part: ast.AST) -> Any:
        known = scope.resolve(part, local)
        return known.value if known else None

    known = scope.resolve(node, local)
    if known and known.module is None and _is_constant(known.value):
        text = literal(known.value)
        yield snippet.replace(node, f"({text})" if text.startswith("-") else text)
        return
    match node:
        case ast.Call(callee, arguments) if (
            isinstance(function := value_of(callee), FunctionType) and function in CALLS
        ):
            yield snippet.replace(node, CALLS[function].format(*map(snippet.atom, arguments)))
        case ast.Call(keywords=keywords):
            for keyword in keywords:
                if isinstance(keyword.value, ast.Call) and value_of(keyword.value.func) is rng.generator:
                    yield snippet.remove_keyword(node, keyword)
        case ast.Subscript(table, key) if value_of(table) is dtypes.NAMES:  # only messages name a type
            yield snippet.replace(node, snippet.atom(key))
        case _ if (folded := _folded(snippet, node)) is not None:
            yield snippet.replace(node, folded)
    local = locals_within(node, local)
    for child in ast.iter_child_nodes(node):
        yield from _expression_edits(snippet, scope, child, local)


def _is_constant(value: object) -> bool:
    """Whether its literal is short, and needs no name."""
    return value is None or type(value) in (bool, int, float, str) or (type(value) in (tuple, dict) and not value)


def _folded(snippet: Snippet, node: ast.AST) -> str | None:
    """A simpler form of an expression with constant parts. Conditions are taken to have no side effects."""
    match node:
        case ast.UnaryOp(ast.Not(), ast.Constant(value)):
            return str(not value)
        case ast.Compare(ast.Constant(left) | ast.NamedExpr(_, ast.Constant(left)), [test], [ast.Constant(right)]):
            return str(_COMPARISONS[type(test)](left, right)) if type(test) in _COMPARISONS else None
        case ast.BinOp(ast.Dict([]), ast.BitOr(), other):
            return snippet.atom(other)
        case ast.IfExp(ast.Constant(value), body, otherwise):
            return snippet.source(body if value else otherwise)
        case ast.BoolOp(kind, operands):
            decisive = isinstance(kind, ast.Or)
            flags = [each for each in operands if isinstance(each, ast.Constant) and isinstance(each.value, bool)]
            if any(each.value is decisive for each in flags):
                return str(decisive)
            if flags:
                rest = [each for each in operands if each not in flags]
                parts = [snippet.atom(each) if isinstance(each, _LOOSE) else snippet.source(each) for each in rest]
                return (" or " if decisive else " and ").join(parts) or str(not decisive)
    return None


def _statement_edits(snippet: Snippet) -> Iterator[Edit]:
    for parent in ast.walk(snippet.tree):
        for field in ("body", "orelse"):
            block = getattr(parent, field, None)
            for position, statement in enumerate(block if isinstance(block, list) else ()):
                assert block is not None
                if isinstance(statement, ast.Return | ast.Raise) and block[position + 1 :]:
                    yield snippet.replace_lines(last_line(statement) + 1, last_line(block[-1]))
                elif isinstance(statement, ast.If):
                    if _is_repeated(statement, block[position + 1 :]):
                        yield snippet.remove(statement)
                    yield from _branch_edits(snippet, statement)
                elif _does_nothing(statement) and len(block) > 1:
                    yield snippet.remove(statement)


def _is_repeated(branch: ast.If, rest: list[ast.stmt]) -> bool:
    """Whether a branch returns just what the statements after it do."""
    returns = isinstance(branch.body[-1], ast.Return) and not branch.orelse
    return returns and len(branch.body) == len(rest) and [*map(ast.dump, branch.body)] == [*map(ast.dump, rest)]


def _does_nothing(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and getattr(statement.value, "value", ...) is None


def _branch_edits(snippet: Snippet, node: ast.If) -> Iterator[Edit]:
    indent, is_elif = " " * node.col_offset, snippet.source(node).startswith("elif")
    first, last = snippet.first_line(node), last_line(node)

    def keep(block: list[ast.stmt]) -> Edit:
        if is_elif:
            return snippet.replace_lines(first, last, f"{indent}else:\n{snippet.block(block, node.col_offset + 4)}")
        return snippet.replace_lines(first, last, snippet.block(block, node.col_offset))

    is_empty = all(map(_does_nothing, node.body))
    is_decided = isinstance(node.test, ast.Constant)
    if is_decided and getattr(node.test, "value", None):
        yield keep(node.body)
    elif (is_decided or is_empty) and not node.orelse:
        yield snippet.replace_lines(first, last, "" if is_elif else f"{indent}None\n")
    elif is_decided and snippet.source(node.orelse[0]).startswith("elif"):
        yield Edit(snippet.start(node), snippet.start(node.orelse[0]) + (0 if is_elif else len("el")), "")
    elif is_decided:
        yield keep(node.orelse)
    elif is_empty and not snippet.source(node.orelse[0]).startswith("elif"):
        header = f"{indent}{'el' * is_elif}if not {snippet.atom(node.test)}:\n"
        yield snippet.replace_lines(first, last, header + snippet.block(node.orelse, node.col_offset + 4))
    elif node.orelse and all(map(_does_nothing, node.orelse)):
        yield snippet.replace_lines(last_line(node.body[-1]) + 1, last)


def _variable_edits(snippet: Snippet) -> Iterator[list[Edit]]:
    """Puts flags and settings that have one value where they are read, and drops variables that nothing reads."""
    for function in ast.walk(snippet.tree):
        if not isinstance(function, ast.FunctionDef):
            continue
        counts, read = collections.Counter(bindings(function)), loaded(function)
        for statement in ast.walk(function):
            pairs = _assigned(statement)
            for name, value in pairs:
                assert isinstance(statement, ast.Assign)
                if name not in read:
                    rest = [pair for pair in pairs if pair[0] != name]
                    names, values = (name for name, _ in rest), (snippet.source(value) for _, value in rest)
                    yield [snippet.replace(statement, f"{', '.join(names)} = {', '.join(values)}" if rest else "None")]
                elif counts[name] == 1 and isinstance(value, ast.Constant) and isinstance(value.value, bool | str):
                    uses = [each for each in ast.walk(function) if isinstance(each, ast.Name) and each.id == name]
                    yield [snippet.replace(each, literal(value.value)) for each in uses if type(each.ctx) is ast.Load]


def _assigned(statement: ast.AST) -> list[tuple[str, ast.expr]]:
    match statement:
        case ast.Assign([ast.Name(name)], value):
            return [(name, value)]
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            names = [each.id for each in targets if isinstance(each, ast.Name)]
            return list(zip(names, values, strict=True)) if len(names) == len(values) else []
    return []
