"""Writes each call of a block as a method, and notes where each of the source's values shows in it."""

from __future__ import annotations

import ast
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import NamedTuple

from mxnet._core.export.pytorch.hierarchy import Block, Held, Hierarchy, Scope
from mxnet._core.export.pytorch.lowering import result_name
from mxnet._core.export.pytorch.names import Namespace, identifier
from mxnet._core.export.pytorch.statements import Layer, Local, Statement
from mxnet._core.export.pytorch.text import listed
from mxnet._core.export.pytorch.watching import watched_statements
from mxnet._core.graph.ir import Value


class Sighting(NamedTuple):
    """Values that a statement of a method gives or, without a method, that a module returns."""

    block: Block
    method: str
    statement: int
    values: Sequence[Hashable]


class Methods:
    """Fills in ``Block.methods``. ``reserved`` are the names of the module, which no variable may hide."""

    def __init__(self, hierarchy: Hierarchy, reserved: Collection[str]) -> None:
        self.hierarchy, self.marks, self.reserved = hierarchy, hierarchy.marks, reserved
        self._sightings: list[Sighting] = []
        self._in_loops = set[Hashable]()
        self._write(hierarchy.main)

    def sightings(self) -> list[Sighting]:
        """In running order. The calls of a layer that a loop uses cannot be counted."""
        return [
            each
            for each in self._sightings
            if each.method or not (each.block.layer and each.block.layer.identity in self._in_loops)
        ]

    def _parameters(self, scope: Scope) -> dict[Hashable, str]:
        space, names = Namespace(self.reserved), {}
        for position, thing in enumerate(scope.inputs):
            if isinstance(thing, Held):
                wanted = identifier(thing.label, "weight")
            elif isinstance(thing, Value) and scope is self.hierarchy.main and len(scope.inputs) > 1:
                wanted = identifier(thing.node.name, "input")
            else:
                wanted = "xyz"[position] if len(scope.inputs) <= 3 else f"x{position}"
            names[thing] = space.claim(wanted)
        return names

    def _write(self, scope: Scope) -> None:
        block, names = scope.block, self._parameters(scope)
        lines, own, count = [listed(["self", *names.values()])], [], 0
        last_reader = {thing: step for step in scope.steps for thing in self.hierarchy.reads(step)}
        for step in scope.steps:
            if isinstance(step, Scope):
                self._write(step)
            statement = step if isinstance(step, Statement) else None
            reads = self.hierarchy.reads(step)
            results: Sequence[Hashable] = step.results if isinstance(step, Statement) else step.outputs
            space = Namespace([*self.reserved, *names.values()])
            names |= {each: space.claim(each.hint) for each in reads if isinstance(each, Local)}
            preamble = [self._spell(line, names, block) for line in statement.preamble] if statement else []
            code = self._spell(self._code(step, block), names, block)
            count += len(watched_statements(ast.parse("\n".join(preamble)).body))
            self._note_calls(step, block)
            own.append(len(self._sightings))
            self._sightings.append(Sighting(block, "", count, results))
            count += 1

            done = [each for each in reads if each in names and last_reader[each] is step and each not in scope.outputs]
            freed = [names.pop(each) for each in done]
            used = [each for each in results if each in last_reader or each in scope.outputs]
            hint = self._hint(step, [] if preamble else freed, len(used))
            space = Namespace([*self.reserved, *names.values()])
            names |= {each: space.claim(hint) for each in used}
            target = statement.target if statement else listed(map(self.marks.of, results))
            if step is scope.steps[-1] and list(results) == scope.outputs and "(" not in target:
                lines += [*preamble, f"return {code}"]
                break
            target = self._spell(target, dict.fromkeys(results, "_") | names, block).replace("(_, _)", "_")
            lines += [*preamble, f"{target} = {code}"]
        else:
            lines.append(self._spell(f"return {listed(map(self.marks.of, scope.outputs))}", names, block))
        name = f"forward_{len(block.methods) + 1}" if block.methods else "forward"
        scope.method = block.methods.setdefault(tuple(lines), name)
        scope.is_inherited = lines[1:] == ["return super().forward(x)"] or _is_chain(scope)
        for position in own:
            self._sightings[position] = self._sightings[position]._replace(method=scope.method)

    def _code(self, step: Statement | Scope, within: Block) -> str:
        if isinstance(step, Statement):
            return step.code
        method = "" if step.method == "forward" else f".{step.method}"
        return f"{self.marks.of(step.block)}{method}({listed(map(self.marks.of, step.inputs))})"

    def _spell(self, code: str, names: Mapping[Hashable, str], within: Block) -> str:
        def spell(thing: Hashable) -> str:
            if isinstance(thing, Layer):
                home = self.hierarchy.homes[thing]
                return "super().forward" if home is within else home.code(within)
            if isinstance(thing, Block):
                return thing.code(within)
            return f"self.{thing.name}" if isinstance(thing, Held) and thing.block is within else names[thing]

        return self.marks.replace(code, spell).replace("super().forward.", "self.")  # an attribute of the layer

    def _hint(self, step: Statement | Scope, freed: Sequence[str], results: int) -> str:
        """A value that is worked on step by step keeps its name."""
        reads = self.hierarchy.reads(step)
        homes = [self.hierarchy.homes[each] for each in reads if isinstance(each, Layer)]
        if results == 1 and "x" in freed:
            return "x"
        if results == 1 and freed and sum(isinstance(each, Value) for each in reads) == 1:
            return "out" if homes or isinstance(step, Scope) else freed[0]  # a layer makes something else of it
        if isinstance(step, Statement) and (not homes or step.preamble):
            return result_name(step.node)
        block = step.block if isinstance(step, Scope) else homes[0]
        name = f"{block.parent.name}_{block.name}" if block.parent and block.parent.is_list else block.name
        name = name.lstrip("_")
        return name if name.isidentifier() and not block.scopes[1:] else "out"

    def _note_calls(self, step: Statement | Scope, within: Block) -> None:
        if isinstance(step, Scope):
            if step.method == "forward":
                self._sightings.append(Sighting(step.block, "", 0, step.outputs))
            return
        for layer in step.reads(self.marks):
            if isinstance(layer, Layer) and step.preamble:
                self._in_loops.add(layer.identity)
            elif isinstance(layer, Layer) and (home := self.hierarchy.homes[layer]) is not within:
                call = ast.parse(step.code, mode="eval").body
                is_result = isinstance(call, ast.Call) and ast.unparse(call.func) == self.marks.of(layer)
                self._sightings.append(Sighting(home, "", 0, step.results if is_result else ()))


def _is_chain(scope: Scope) -> bool:
    calls = [step for step in scope.steps if isinstance(step, Scope) and step.method == "forward"]
    if not scope.block.is_list or len(calls) < len(scope.steps):
        return False
    given, taken = [scope.inputs, *(each.outputs for each in calls)], [*(each.inputs for each in calls), scope.outputs]
    is_in_order = [each.block for each in calls] == list(scope.block.children.values())
    return is_in_order and given == taken and all(len(each) == 1 for each in given)
