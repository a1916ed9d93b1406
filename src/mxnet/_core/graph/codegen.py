"""Turns a graph into one straight-line Python function."""

from __future__ import annotations

import itertools
import linecache
import math
import re
import weakref
from collections.abc import Callable, Sequence, Set
from types import FunctionType, TracebackType
from typing import Any

import torch
from torch import Tensor

from mxnet._core import dtypes, profiling
from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.rewriting import Graph
from mxnet._core.graph.weight_cache import WeightCache
from mxnet._core.layers import LAYERS_BY_LINE, Layer
from mxnet._core.registry.checks import check_inputs
from mxnet._core.registry.integer_gradients import call_with_proxies

Watcher = Callable[[Node, Sequence[Tensor], Sequence[Tensor]], None]

_file_numbers = itertools.count()


class Code:
    """The function ``run(values, stored, watch)`` of a graph, and its source.

    ``values`` are the variables' tensors to compute on, and ``stored`` those that take writes. If it is watched,
    ``watch(node, inputs, outputs)`` is called after each node. Nodes in ``unchecked`` check their inputs as they run.
    ``caches`` holds folded and packed weights, which all programs for one context share.
    """

    def __init__(self, graph: Graph, unchecked: Set[Node], caches: dict[object, WeightCache]) -> None:
        writer = _Writer(graph, unchecked, caches)
        self.source = "\n".join(writer.lines) + "\n"
        self._nodes_by_line, self._operator_names = writer.nodes_by_line, writer.operator_names
        self._filename = filename = f"<regluon graph {next(_file_numbers)}>"
        layers = {line: node.layer or Layer(node.name, "") for line, node in writer.nodes_by_line.items()}
        namespace = {**writer.constants, LAYERS_BY_LINE: layers}
        # The source holds only our own names and literals. A model's text is in comments, escaped, or in `namespace`.
        exec(compile(self.source, filename, "exec"), namespace)
        self.run: Callable[[Sequence[Tensor], Sequence[Tensor], Watcher | None], list[Tensor]] = namespace.pop("run")
        linecache.cache[filename] = len(self.source), None, self.source.splitlines(True), filename  # for tracebacks
        weakref.finalize(self, linecache.cache.pop, filename, None)

    def timed(self) -> Callable[..., list[Tensor]]:
        """``run`` with each operator timed for the profiler. It is the same code, with the same fusions."""
        namespace = self.run.__globals__
        timers = {key: profiling.timed(name, namespace[key]) for key, name in self._operator_names.items()}
        return FunctionType(self.run.__code__, namespace | timers)

    def failing_node(self, traceback: TracebackType | None) -> Node | None:
        while traceback is not None and traceback.tb_frame.f_code.co_filename != self._filename:
            traceback = traceback.tb_next
        return self._nodes_by_line.get(traceback.tb_lineno) if traceback else None


def _is_literal(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_is_literal, value))
    return value is None or type(value) in (bool, int, str) or (type(value) is float and not math.isnan(value))


class _Writer:
    def __init__(self, graph: Graph, unchecked: Set[Node], caches: dict[object, WeightCache]) -> None:
        self.graph, self.unchecked, self.caches = graph, unchecked, caches
        self.constants: dict[str, Any] = {"inf": math.inf}
        self.nodes_by_line: dict[int, Node] = {}
        self.operator_names: dict[str, str] = {}
        self.positions = {variable: position for position, variable in enumerate(graph.variables)}
        self.names = {Value(variable): f"x{position}" for variable, position in self.positions.items()}
        self.lines = ["def run(values, stored, watch):", f"    [{', '.join(self.names.values())}] = values"]

        steps = [node for node in graph.nodes if node.op]
        last_reader = {value: node for node in steps for value in (*node.outputs, *node.inputs)}
        for value in graph.outputs:
            last_reader.pop(value, None)
        for node in steps:
            self.write_step(node)
            values = dict.fromkeys((*node.inputs, *node.outputs))
            if done := [self.names[value] for value in values if value.node.op and last_reader.get(value) is node]:
                self.lines.append(f"    del {', '.join(done)}")
        self.lines.append(f"    return [{', '.join(self.names[value] for value in graph.outputs)}]")

    def constant(self, value: Any, hint: str) -> str:
        name = re.sub(r"\W", "_", hint, flags=re.ASCII)
        if self.constants.setdefault(name, value) is not value:
            name = f"{name}_{len(self.constants)}"
            self.constants[name] = value
        return name

    def spelled(self, name: str, value: Any) -> str:
        if _is_literal(value):
            return repr(value)
        return self.constant(value, dtypes.NAMES[value] if isinstance(value, torch.dtype) else f"the_{name}")

    def keywords(self, node: Node) -> list[str]:
        assert node.op is not None
        keywords = node.op.keywords(node.attrs, self.graph.training, self.graph.device)
        if node.op.declaration.open_attributes:
            return [f"**{self.constant(keywords, 'attributes')}"]
        defaults = node.op.function.__kwdefaults__ or {}
        return [
            f"{name}={self.spelled(name, value)}"
            for name, value in keywords.items()
            if not (name in defaults and repr(defaults[name]) == repr(value))
        ]

    def write_step(self, node: Node) -> None:
        op = node.op
        assert op is not None
        inputs = [self.names[value] for value in node.inputs]
        for index in range(len(inputs)) if op.cached else node.mutated:
            position = self.positions.get(node.inputs[index].node)
            inputs[index] = f"{inputs[index]}.data" if position is None else f"stored[{position}]"
        for value in node.outputs:
            self.names[value] = f"v{len(self.names)}"
        outputs = [self.names[value] for value in node.outputs]

        origin = f"{node.layer.path or node.layer.name}: " if node.layer else ""
        self.lines.append(f"    # {ascii(origin + ' + '.join(each.name for each in node.covers))[1:-1]}")
        statements = []
        if not self.unchecked.isdisjoint(node.covers):
            check, attrs = self.constant(check_inputs, "check_inputs"), self.constant(node.attrs, "attrs")
            statements.append(f"{check}({self.constant(op, 'operator')}, {attrs}, [{', '.join(inputs)}])")
        compute = op.compute
        if op.cached:
            compute = self.caches.setdefault((op, repr(node.attrs), *node.covers), WeightCache(compute))
        operands = inputs
        if self.graph.watched:
            offer = self.constant(_operands, "operands")
            operands = [f"*{offer}(watch, {self.constant(node, 'node')}, [{', '.join(inputs)}])"]
        function, arguments = self.constant(compute, f"op_{op.name.lstrip('_')}"), [*operands, *self.keywords(node)]
        self.operator_names[function] = op.name
        if self.may_have_proxies(node):
            function, arguments = self.constant(call_with_proxies, "call_with_proxies"), [function, *arguments]
        call = f"{function}({', '.join(arguments)})"
        if len(outputs) != 1:
            statements.append(f"[{', '.join(outputs)}] = {call}")
        elif callable(op.outputs):
            statements.append(f"{outputs[0]} = {self.constant(_single, 'single')}({call})")
        else:
            statements.append(f"{outputs[0]} = {call}")
        for statement in statements:
            self.lines.append(f"    {statement}")
            self.nodes_by_line[len(self.lines)] = node
        if self.graph.watched:
            self.lines.append(
                f"    watch({self.constant(node, 'node')}, [{', '.join(inputs)}], [{', '.join(outputs)}])"
            )

    def may_have_proxies(self, node: Node) -> bool:
        if not self.graph.recording or node.mutated or (node.op and not node.op.has_integer_gradients):
            return False
        kinds = [self.graph.types.get(value) for value in node.inputs if value in self.graph.originals]
        return any(kind is None or not kind.is_floating_point for kind in kinds)


def _operands(watch: Watcher, node: Node, inputs: Sequence[Tensor]) -> Sequence[Tensor]:
    """A watcher with a method ``operands`` may give a node aliases of its inputs, to see their gradients."""
    return watch.operands(node, inputs) if hasattr(watch, "operands") else inputs


def _single(result: Tensor | Sequence[Tensor]) -> Tensor:
    """An operator whose number of outputs varies may give a lone one in a sequence."""
    return result if isinstance(result, Tensor) else result[0]
