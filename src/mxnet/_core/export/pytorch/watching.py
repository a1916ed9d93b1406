"""Finds the source's values in a model.py, which its user may have edited since."""

from __future__ import annotations

import ast
import difflib
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

METADATA_KEY = "regluon.watch"
CALLBACK = "__regluon_watch__"
_LEAST_LIKENESS = 0.6


class Point(NamedTuple):
    """One time that a statement runs or, without a method, that a module returns."""

    module: str  # its path
    method: str  # as Class.method
    statement: int
    keys: Sequence[Sequence[str]]  # for each tensor of the result


def watched_statements(body: Sequence[ast.stmt]) -> list[ast.Assign | ast.Return]:
    return [each for each in body if isinstance(each, ast.Assign | ast.Return) and each.value]


def _methods(tree: ast.Module) -> Iterator[tuple[str, ast.FunctionDef]]:
    for owner in tree.body:
        for each in owner.body if isinstance(owner, ast.ClassDef) else ():
            if isinstance(each, ast.FunctionDef) and each.name.startswith("forward") and each.args.args:
                yield f"{getattr(owner, 'name', '')}.{each.name}", each


def _expressions(method: ast.FunctionDef) -> list[str]:
    return [ast.unparse(each.value) for each in watched_statements(method.body) if each.value]


def expressions(tree: ast.Module) -> dict[str, list[str]]:
    return {name: _expressions(method) for name, method in _methods(tree)}


def _pairs(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The positions of each statement that is still there, as it was or changed."""
    for _, start, stop, first, last in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if stop - start == last - first:
            yield from zip(range(start, stop), range(first, last), strict=True)
            continue
        for position in range(start, stop):
            if close := difflib.get_close_matches(old[position], new[first:last], 1, _LEAST_LIKENESS):
                first = new.index(close[0], first) + 1
                yield position, first - 1


def instrument(tree: ast.Module, exported: Mapping[str, Sequence[str]]) -> set[tuple[str, int]]:
    """Passes each known statement's value through ``CALLBACK(self, method, statement, value)``, and lists those."""
    found = set()
    for name, method in _methods(tree):
        statements = watched_statements(method.body)
        for old, new in _pairs(exported.get(name, ()), _expressions(method)):
            value = statements[new].value
            assert value is not None
            arguments = [ast.Name(method.args.args[0].arg, ast.Load()), ast.Constant(name), ast.Constant(old), value]
            statements[new].value = ast.copy_location(ast.Call(ast.Name(CALLBACK, ast.Load()), arguments, []), value)
            found.add((name, old))
    ast.fix_missing_locations(tree)
    return found
