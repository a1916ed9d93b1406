"""Leaves out the methods that nothing calls, and the definitions that only they need."""

from __future__ import annotations

import ast
from collections.abc import Collection, Mapping

from mxnet._core.export.pytorch.derived.snippets import Snippet, last_line

_CALLED_BY_PYTORCH = frozenset({"forward", "backward"})


def pruned(texts: Mapping[str, str], roots: Collection[str]) -> dict[str, Snippet]:
    snippets = {name: Snippet(text) for name, text in texts.items()}
    while True:
        needed = set(roots).union(*(each.names - {name} for name, each in snippets.items()))
        members = _CALLED_BY_PYTORCH.union(*(each.members for each in snippets.values()))
        kept = {name: _with_methods(each, members) for name, each in snippets.items() if name in needed}
        if kept == snippets:
            return kept
        snippets = kept


def _with_methods(snippet: Snippet, members: Collection[str]) -> Snippet:
    node = snippet.tree.body[0]
    if not isinstance(node, ast.ClassDef):
        return snippet
    edits = [
        snippet.replace_lines(last_line(before) + 1, last_line(method))
        for before, method in zip(node.body, node.body[1:], strict=False)
        if isinstance(method, ast.FunctionDef) and method.name not in members and not method.name.startswith("__")
    ]
    return snippet.edited(edits)
