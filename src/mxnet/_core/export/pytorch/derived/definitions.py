"""Copies a function, and all that it refers to, into one namespace."""

from __future__ import annotations

import ast
import builtins
import copy
import functools
import inspect
import itertools
import keyword
from collections.abc import Hashable, Iterable, Iterator
from types import FunctionType, ModuleType
from typing import Any

from mxnet._core import modes
from mxnet._core.export.pytorch.derived import headers, origins
from mxnet._core.export.pytorch.derived.literals import NotDerivable, is_scalar, literal
from mxnet._core.export.pytorch.derived.naming import IMPORTS, operator_names, outside_name
from mxnet._core.export.pytorch.derived.origins import Known, Scope
from mxnet._core.export.pytorch.derived.simplification import simplified
from mxnet._core.export.pytorch.derived.snippets import Edit, Snippet, locals_within
from mxnet._core.export.pytorch.derived.stand_ins import REPLACEMENTS
from mxnet._core.export.pytorch.derived.wrapping import wrapped

_UNAVAILABLE = frozenset({*vars(builtins), *keyword.kwlist, *IMPORTS})


@functools.cache
def _undecorated(text: str, module: ModuleType) -> Snippet:
    return headers.undecorated(Snippet(text), Scope(module, {}))


@functools.cache
def _plain_source(definition: Any, frozen: modes.Modes) -> Snippet:
    """With the current settings and modes written in. ``frozen`` tells them apart in the cache."""
    text = origins.class_source(definition) if isinstance(definition, type) else origins.function_source(definition)
    scope = Scope.of(definition)
    return simplified(_undecorated(text, scope.module), scope)


def unread_attributes(function: Any) -> set[str]:
    """The attributes of an operator that only its shape rule reads, or nothing does. Its copy does not take them."""
    if operator_names().get(function, "_").startswith("_"):
        return set()
    source = _plain_source(function, modes.thread.modes)
    node = source.tree.body[0]
    assert isinstance(node, ast.FunctionDef)
    return {each.arg for each in node.args.kwonlyargs} - source.names


def _is_loss_scaling(value: object) -> bool:
    return getattr(value, "__qualname__", "").startswith("_with_loss_scale.")


class Definitions:
    """Operators have public names. All else is private, so that no local variable hides it."""

    def __init__(self, reserved: Iterable[str]) -> None:
        self.texts: dict[str, str] = {}  # by name, each after those that it needs
        self._names: dict[Hashable, str] = {}
        self._taken = {*reserved, *_UNAVAILABLE}

    def copy(self) -> Definitions:
        other = copy.copy(self)
        other.texts, other._names, other._taken = dict(self.texts), dict(self._names), set(self._taken)
        return other

    def expression(self, value: Any, hint: str) -> str:
        """Code for ``value``. ``hint`` names what has no name of its own."""
        return literal(value, lambda item: self._reference(item, hint))

    def _reference(self, value: Any, hint: str) -> str:
        if origins.is_record(value):
            fields = (self.expression(item, f"{hint}_{name}") for name, item in value._asdict().items())
            return f"{self._reference(type(value), hint)}({', '.join(fields)})"
        if isinstance(value, functools.partial):
            arguments = [self.expression(each, hint) for each in (value.func, *value.args)]
            arguments += [f"{name}={self.expression(each, hint)}" for name, each in value.keywords.items()]
            return f"functools.partial({', '.join(arguments)})"
        if callable(value):
            value = REPLACEMENTS.get(value, value)
        if not origins.is_ours(value):
            return outside_name(value)
        value = inspect.unwrap(value)
        if _is_loss_scaling(value):
            return self._reference(Scope.of(value).closure["backward"], hint)
        if not isinstance(value, FunctionType | type):
            raise NotDerivable(f"it needs {hint.strip('_')}, a part of Regluon's engine")
        return self._names.get(value) or self._define(value, hint)

    def _define(self, definition: Any, hint: str) -> str:
        own = hint if "<" in definition.__qualname__ else definition.__name__
        name = self._claim(definition, operator_names().get(definition, f"_{own.lstrip('_')}"), definition.__module__)
        source = _plain_source(definition, modes.thread.modes)
        node = source.tree.body[0]
        # A NamedTuple without a docstring makes one up.
        is_documented = not isinstance(node, ast.ClassDef) or ast.get_docstring(node)
        source = headers.titled(
            source, name, definition.__doc__ if is_documented else None, unread_attributes(definition)
        )
        return self._add(name, source, Scope.of(definition))

    def _constant(self, known: Known, owner: str) -> str:
        if known.module is None:
            key: Hashable = (owner, known.name)
            module, wanted, text = None, f"{owner}_{known.name}".upper(), None
        else:
            module, wanted, text = origins.assignment_of(known.module, known.name)
            key = (module, wanted)
        if key in self._names:
            return self._names[key]
        name = self._claim(key, f"_{wanted.lstrip('_')}", module.__name__ if module else "")
        if module is None or text is None:
            self.texts[name] = wrapped(f"{name} = {self.expression(known.value, wanted.lower())}")
            return name
        return self._add(name, headers.titled(_undecorated(text, module), name), Scope(module, {}))

    def _claim(self, key: Hashable, wanted: str, module: str) -> str:
        family = module.rpartition(".")[2]
        if not wanted.startswith("_"):
            second = f"{wanted}_op"
        elif wanted[1].islower():
            second = f"_{family}{wanted}"
        else:
            second = wanted
        choices = itertools.chain([wanted, second], (f"{second}_{number}" for number in itertools.count(2)))
        name = self._names[key] = next(each for each in choices if each not in self._taken)
        self._taken.add(name)
        return name

    def _add(self, name: str, source: Snippet, scope: Scope) -> str:
        edits = list(self._links(name, source, scope, source.tree, frozenset()))
        self.texts[name] = wrapped(source.edited(edits).text)
        return name

    def _links(self, owner: str, source: Snippet, scope: Scope, node: ast.AST, local: frozenset[str]) -> Iterator[Edit]:
        """Edits that point the outside names under ``node`` at their copies."""
        if known := scope.resolve(node, local):
            text = self._link(known, owner)
            if text.partition(".")[0] in local:
                raise NotDerivable(f"a variable of {owner} hides {text}")
            yield source.replace(node, text)
            return
        dropped = []
        if isinstance(node, ast.Call) and (callee := scope.resolve(node.func, local)):
            dropped = [each for each in node.keywords if each.arg in unread_attributes(callee.value)]
            yield from (source.remove_keyword(node, each) for each in dropped)
        local = locals_within(node, local)
        for child in ast.iter_child_nodes(node):
            if child not in dropped:
                yield from self._links(owner, source, scope, child, local)

    def _link(self, known: Known, owner: str) -> str:
        value = known.value
        if callable(value) or inspect.ismodule(value):
            return self._reference(value, known.name if known.module else f"{owner}_{known.name}")
        if known.module is None and is_scalar(value):
            return literal(value)
        return self._constant(known, owner)
