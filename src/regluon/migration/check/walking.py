"""Follows a program in the order in which it would run, and collects its uses of names."""

from __future__ import annotations

import ast
from collections import deque
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import Any

from regluon.migration.check import guards
from regluon.migration.check.findings import Place
from regluon.migration.check.scopes import UNKNOWN, Meaning, Scope, bound_names, merge
from regluon.migration.check.uses import Definitions, Guard, Role, Use

_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
_F: Meaning = frozenset({"mxnet.ndarray", "mxnet.symbol"})
_EXPECTING = ("suppress", "raises", "assertRaises", "assertRaisesRegex", "assert_raises")
_INSPECTING = ("isinstance", "issubclass", "hasattr", "getattr", "setattr", "print", "help", "dir", "type")


def uses_in(
    trees: dict[int, ast.Module], definitions: Definitions, exports: Callable[[str], Collection[str] | None]
) -> list[Use]:
    """The uses in one file.

    Parameters
    ----------
    trees
        The tree of each cell, by its number. A Python file is the one cell 0.
    definitions
        Receives what the file defines.
    exports
        Gives the names that a star import of a module brings, or None if they are unknown.
    """
    walker = _Walker(definitions, exports)
    for walker.cell, tree in trees.items():
        walker.block(tree.body)
    while walker.pending:
        function, walker.scope, walker.guard, walker.cell = walker.pending.popleft()
        walker.function_body(function)
    return walker.uses


class _Walker(ast.NodeVisitor):
    def __init__(self, definitions: Definitions, exports: Callable[[str], Collection[str] | None]) -> None:
        self.definitions, self.exports = definitions, exports
        self.uses: list[Use] = []
        self.scope, self.guard, self.cell = Scope(), Guard(), 0
        self.module = self.scope
        self.answers: dict[str, Any] = {}  # names that hold the result of a test for a version or a feature
        # A function's body waits until the scopes around it are complete, as they are when it is called.
        self.pending: deque[tuple[_Function, Scope, Guard, int]] = deque()

    def block(self, nodes: Iterable[ast.AST], **changes: Any) -> None:
        outer = self.guard
        self.guard = replace(outer, **changes) if changes else outer
        for node in nodes:
            self.visit(node)
            if isinstance(node, ast.If) and (guards.leaves(node.body) or guards.leaves(node.orelse)):
                holds = guards.truth(node.test, self.answers)
                if holds is not None and guards.leaves(node.body if holds else node.orelse):
                    break
                # Code after an early return is a branch too. A version check that raises guards nothing.
                if holds is None and not guards.gives_up(node.body):
                    self.guard = replace(self.guard, asked=self.asked_after(node.test))
        self.guard = outer

    def asked_after(self, test: ast.expr) -> bool:
        return self.guard.asked or guards.asks(test, self.answers)

    def branch(self, start: dict[str, Meaning], nodes: Iterable[ast.AST], **changes: Any) -> dict[str, Meaning]:
        self.scope.names = dict(start)
        self.block(nodes, **changes)
        return self.scope.names

    def meaning(self, node: ast.AST | None) -> Meaning:
        match node:
            case ast.Name():
                return self.scope.look_up(node.id)
            case ast.Attribute():
                owners = ("" if each.startswith("builtins.") else each for each in self.meaning(node.value))
                return frozenset(owner and f"{owner}.{node.attr}" for owner in owners)
            case ast.IfExp():
                return self.meaning(node.body) | self.meaning(node.orelse)
            case ast.Constant(value=None):  # as in `except ImportError: mx = None`
                return frozenset()
        return UNKNOWN

    def record(self, meaning: Meaning, text: str, role: Role, line: int, call: ast.Call | None = None) -> None:
        paths = frozenset() if "" in meaning else meaning
        if paths or call:
            self.uses.append(Use(paths, text, role, Place(self.cell, line), self.guard, call))

    def use(self, node: ast.expr, role: Role, call: ast.Call | None = None) -> None:
        if isinstance(node, ast.Name | ast.Attribute):
            self.record(self.meaning(node), guards.dotted(node), role, node.end_lineno or node.lineno, call)
        while isinstance(node, ast.Attribute):
            node = node.value
        if not isinstance(node, ast.Name):
            self.visit(node)

    def assign(self, target: ast.expr, value: ast.expr | None, meaning: Meaning) -> None:
        if isinstance(target, ast.Name):
            self.scope.names[target.id] = meaning
            guards.remember(target.id, value, self.answers)
        elif isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple) and len(target.elts) == len(value.elts):
            for each in list(zip(target.elts, value.elts, map(self.meaning, value.elts), strict=True)):
                self.assign(*each)
        else:
            self.visit(target)

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Load):
            self.use(node, Role.READ)
        else:
            self.scope.names[node.id] = UNKNOWN

    def visit_Attribute(self, node: ast.Attribute) -> None:
        if isinstance(node.ctx, ast.Store):
            self.definitions.patched |= self.meaning(node)
        self.use(node if isinstance(node.ctx, ast.Load) else node.value, Role.READ)

    def visit_Constant(self, node: ast.Constant) -> None:
        pass  # NodeVisitor's own is slow

    def visit_BinOp(self, node: ast.BinOp) -> None:
        if isinstance(node.op, ast.RShift) and guards.dotted(node.left) == "print":  # it compiles, and then fails
            self.record(self.meaning(node.left), "print >>", Role.READ, node.lineno)
        left: ast.expr = node
        while isinstance(left, ast.BinOp):  # a long sum is a deep tree
            self.visit(left.right)
            left = left.left
        self.visit(left)

    def visit_Call(self, node: ast.Call) -> None:
        self.use(node.func, Role.CALL, node)
        name = guards.dotted(node.func).rpartition(".")[2]
        role = Role.READ if name in _INSPECTING or name in _EXPECTING else Role.PASS
        for argument in [*node.args, *(each.value for each in node.keywords)]:
            self.use(argument, role)

    def visit_Assign(self, node: ast.Assign) -> None:
        self.visit(node.value)
        meaning = self.meaning(node.value)
        for target in node.targets:
            self.assign(target, node.value, meaning)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.visit(node.value)
            self.assign(node.target, node.value, self.meaning(node.value))

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            self.record(frozenset({alias.name}), alias.name, Role.IMPORT, alias.lineno)
            package = alias.name.partition(".")[0]
            self.imported(alias.asname or package, alias.name if alias.asname else package)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        module = "" if node.level else node.module or ""
        for alias in node.names:
            path = module if alias.name == "*" else module and f"{module}.{alias.name}"
            self.record(frozenset({path}), path, Role.IMPORT, alias.lineno)
            if alias.name != "*":
                self.imported(alias.asname or alias.name, path)
            elif (names := self.exports(module)) is None:
                self.scope.is_open = True
            else:
                self.scope.names.update({name: frozenset({f"{module}.{name}"}) for name in names})

    def imported(self, name: str, path: str) -> None:
        # What is imported with a way out, as in `try: import cPickle`, is used only where the import worked.
        is_optional = self.guard.covers(ModuleNotFoundError) and path.partition(".")[0] not in ("mxnet", "numpy")
        self.scope.names[name] = UNKNOWN if is_optional else frozenset({path})

    def visit_If(self, node: ast.If | ast.IfExp) -> None:
        self.visit(node.test)
        body, orelse = (each if isinstance(each, list) else [each] for each in (node.body, node.orelse))
        if (holds := guards.truth(node.test, self.answers)) is not None:
            self.block(body if holds else orelse)
        else:
            start, asked = self.scope.names, self.asked_after(node.test)
            self.scope.names = merge([self.branch(start, each, asked=asked) for each in (body, orelse)])

    def visit_IfExp(self, node: ast.IfExp) -> None:
        self.visit_If(node)

    def visit_BoolOp(self, node: ast.BoolOp) -> None:
        outer = self.guard
        for value in node.values:
            self.visit(value)
            holds = guards.truth(value, self.answers)
            if holds is isinstance(node.op, ast.Or):
                break
            if holds is None:
                self.guard = replace(self.guard, asked=self.asked_after(value))
        self.guard = outer

    def visit_Try(self, node: ast.Try) -> None:
        start = self.scope.names
        caught = guards.exception_names(*(each.type for each in node.handlers if not guards.gives_up(each.body)))
        self.branch(start, node.body, caught=self.guard.caught | caught)
        self.block(node.orelse, asked=self.guard.asked or bool(caught & guards.MISSING_NAME))
        ends = [self.scope.names]
        for handler in node.handlers:
            is_fallback = guards.is_fallback(node.body, handler)
            names = start | ({handler.name: UNKNOWN} if handler.name else {})
            ends.append(self.branch(names, handler.body, asked=self.guard.asked or is_fallback))
        self.scope.names = merge(ends)
        self.block(node.finalbody)

    def visit_With(self, node: ast.With) -> None:
        self.block(node.items)
        calls = [item.context_expr for item in node.items if isinstance(item.context_expr, ast.Call)]
        expected = [each for call in calls if guards.dotted(call.func).endswith(_EXPECTING) for each in call.args]
        self.block(node.body, caught=self.guard.caught | guards.exception_names(*expected))

    def visit_For(self, node: ast.For) -> None:
        self.visit(node.iter)
        self.block([node.target, *node.body, *node.orelse])

    def comprehension(self, node: _Comprehension) -> None:
        self.visit(node.generators[0].iter)
        outer, self.scope = self.scope, self.scope.inner(bound_names(each.target for each in node.generators))
        tests = [test for each in node.generators for test in each.ifs]
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        asked = self.guard.asked or any(guards.asks(test, self.answers) for test in tests)
        self.block([*(each.iter for each in node.generators[1:]), *tests, *results], asked=asked)
        self.scope = outer

    visit_ListComp = visit_SetComp = visit_GeneratorExp = visit_DictComp = comprehension

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        for each in node.decorator_list:
            self.use(each, Role.CALL)
        for each in node.bases:
            self.use(each, Role.SUBCLASS)
        outer, self.scope = self.scope, self.scope.inner(is_class=True)
        self.block(node.body)
        self.scope = outer
        outer.names[node.name] = UNKNOWN

    def function(self, node: _Function) -> None:
        self.block(filter(None, [*node.args.defaults, *node.args.kw_defaults]))
        if not isinstance(node, ast.Lambda):
            for each in node.decorator_list:
                self.use(each, Role.CALL)
            self.scope.names[node.name] = UNKNOWN
            if self.scope.is_class:
                self.definitions.functions.add(node.name)
        # Handlers around a definition are gone by the time of the call.
        self.pending.append((node, self.scope, replace(self.guard, caught=frozenset()), self.cell))

    visit_FunctionDef = visit_AsyncFunctionDef = visit_Lambda = function

    def function_body(self, node: _Function) -> None:
        body = node.body if isinstance(node.body, list) else [node.body]
        parameters = [each.arg for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)]
        self.scope = self.scope.inner([*parameters, *bound_names(body)])
        if getattr(node, "name", "") == "hybrid_forward" and len(node.args.args) > 1:
            self.scope.names[parameters[1]] = _F
        self.block(body)

    def visit_Global(self, node: ast.Global) -> None:
        for name in node.names:
            self.scope.names[name] = self.module.names.setdefault(name, UNKNOWN)
