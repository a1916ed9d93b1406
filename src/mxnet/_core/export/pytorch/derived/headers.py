"""Rewrites what surrounds a definition's code: its name, decorators, annotations and docstring."""

from __future__ import annotations

import ast
import inspect
import textwrap
import types
import typing
from collections.abc import Collection, Iterator
from typing import Any

from torch import Tensor

from mxnet._core.export.pytorch.derived.origins import Scope, is_ours
from mxnet._core.export.pytorch.derived.snippets import Edit, Snippet, last_line
from mxnet._core.export.pytorch.derived.wrapping import WIDTH


def undecorated(snippet: Snippet, scope: Scope) -> Snippet:
    """Without the decorators that register and document, and with annotations only on the fields of classes."""
    return snippet.edited(edit for node in ast.walk(snippet.tree) for edit in _plain(snippet, scope, node))


def _plain(snippet: Snippet, scope: Scope, node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.FunctionDef):
        yield _header(snippet, node, node.name)
        for decorator in node.decorator_list:
            known = scope.resolve(decorator.func if isinstance(decorator, ast.Call) else decorator, frozenset())
            if known and is_ours(getattr(known.value, "func", known.value)):
                yield snippet.replace_lines(decorator.lineno, last_line(decorator))
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.AnnAssign):
            continue
        if isinstance(node, ast.ClassDef):
            annotation = eval(snippet.source(child.annotation), vars(scope.module))
            yield snippet.replace(child.annotation, _type_name(annotation))
        elif child.value is None:
            yield snippet.remove(child)
        else:
            yield Edit(snippet.end(child.target), snippet.end(child.annotation), "")


def _type_name(annotation: Any) -> str:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        return " | ".join(map(_type_name, arguments))
    if origin is typing.Literal:
        return type(arguments[0]).__name__
    if origin in (tuple, list):
        return f"{origin.__name__}[{', '.join(map(_type_name, arguments))}]"
    if annotation in (bool, int, float, str):
        return str(annotation.__name__)
    return {...: "...", type(None): "None", Tensor: "torch.Tensor"}.get(annotation, "object")


def _header(snippet: Snippet, node: ast.FunctionDef, name: str, without: Collection[str] = ()) -> Edit:
    def parameter(each: ast.arg, default: ast.expr | None) -> str:
        return each.arg if default is None else f"{each.arg}={snippet.source(default)}"

    given = node.args
    positional = [*given.posonlyargs, *given.args]
    parts = list(map(parameter, positional, [*[None] * (len(positional) - len(given.defaults)), *given.defaults]))
    keywords = [
        parameter(each, default)
        for each, default in zip(given.kwonlyargs, given.kw_defaults, strict=True)
        if each.arg not in without
    ]
    if given.vararg or keywords:
        parts += [f"*{given.vararg.arg if given.vararg else ''}", *keywords]
    if given.kwarg:
        parts.append(f"**{given.kwarg.arg}")
    line = f"{' ' * node.col_offset}def {name}({', '.join(parts)}):\n"
    return snippet.replace_lines(node.lineno, snippet.first_line(node.body[0]) - 1, line)


def titled(snippet: Snippet, name: str, docstring: str | None = None, without: Collection[str] = ()) -> Snippet:
    """With this name and the first paragraph of ``docstring``, and without some keyword parameters."""
    node = snippet.tree.body[0]
    if isinstance(node, ast.Assign):
        return snippet.edited([snippet.replace(node.targets[0], name)])
    assert isinstance(node, ast.FunctionDef | ast.ClassDef)
    if isinstance(node, ast.FunctionDef):
        edits = [_header(snippet, node, name, without)]
    else:
        start = snippet.start(node) + len("class ")
        edits = [Edit(start, start + len(node.name), name)]
    if docstring:
        summary = " ".join(inspect.cleandoc(docstring).partition("\n\n")[0].split())
        lines = textwrap.fill(f'"""{summary}"""', WIDTH, initial_indent="    ", subsequent_indent="    ")
        first = snippet.first_line(node.body[0])
        last = last_line(node.body[0]) if ast.get_docstring(node) else first - 1
        edits.append(snippet.replace_lines(first, last, f"{lines}\n"))
    return snippet.edited(edits)
