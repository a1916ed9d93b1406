"""Watches a side that runs on Regluon, and sees inside its hybridized blocks as they run their fused graphs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import Any

import numpy as np

import mxnet as mx
from mxnet._core.graph.ir import Node, Value, running_order
from mxnet._core.graph.tapping import Tap, needs_gradient
from regluon.comparison import recorder
from regluon.comparison.recorder import UNTRACKED, Json


@dataclass
class _Traced:
    """A block's call during tracing."""

    path: str
    block: Any
    inputs: list[Value] = field(default_factory=list)
    outputs: list[Value] = field(default_factory=list)
    layouts: Json = field(default_factory=dict)
    params: list[str] = field(default_factory=list)
    children: list[_Traced] = field(default_factory=list)
    serials: range = range(0)  # of the nodes that it made

    def walk(self) -> Iterator[_Traced]:
        for child in self.children:
            yield child
            yield from child.walk()

    def made(self, node: Node) -> bool:
        return node.op is not None and node.serial in self.serials


def _next_serial() -> int:
    return Node(None, "", {}).serial


def _values(nest: Any) -> tuple[list[Value], Any]:
    symbols, layout = recorder.split(nest, identity=lambda symbol: tuple(symbol._outputs))
    return [value for symbol in symbols for value in symbol._outputs], layout


class GraphWatcher(recorder.Watcher):
    """Adds the calls inside compiled graphs. One whose edge was fused away is listed without ports."""

    def __init__(self, net: Any, params: dict[str, Any], gradients: bool) -> None:
        super().__init__(net, params, gradients)
        self._tracing: list[_Traced] = []
        self._traces: dict[int, _Traced] = {}
        self._after_backward: list[Callable[[], None]] = []
        for path, block in recorder.blocks_of(net):
            if isinstance(block, mx.gluon.HybridBlock):
                vars(block)["_call_cached_op"] = partial(self._run_graph, path, block, block._call_cached_op)
        for name, param in params.items():
            param.var = partial(self._read_symbol, name, param.var)

    def is_tracked(self, array: Any) -> bool:
        return needs_gradient(array)

    def _read_symbol(self, name: str, method: Any) -> Any:
        if self._tracing:
            self._tracing[-1].params.append(name)
        return method()

    def forward(self, path: str, block: Any, method: Any, *args: Any, **kwargs: Any) -> Any:
        if not self._tracing:
            return super().forward(path, block, method, *args, **kwargs)
        traced, first = _Traced(path, block), _next_serial()
        self._tracing[-1].children.append(traced)
        self._tracing.append(traced)
        traced.inputs, traced.layouts["arguments"] = _values((args, kwargs))
        result = method(*args, **kwargs)
        traced.outputs, traced.layouts["result"] = _values(result)
        self._tracing.pop().serials = range(first, _next_serial())
        return result

    def _run_graph(self, path: str, block: Any, method: Any, *args: Any) -> Any:
        if block._cached_op is None:
            self._traces[id(block)] = _Traced(path, block)
            self._tracing = [self._traces[id(block)]]
            block._build_cache(*args)
            self._tracing = []
        root, compiled, caller = self._traces[id(block)], block._cached_op._graph, self.stack[-1]
        wanted = {value for each in root.walk() for value in (*each.inputs, *each.outputs)}
        tap = compiled.watcher = Tap(compiled, wanted, self.writer.put)
        own = list(caller["params"])
        result = method(*args)
        compiled.watcher = None
        if not root.children:
            return result
        caller["params"] = own + root.params  # running a graph reads those of all its layers
        heads: list[tuple[Value, np.ndarray]] = []

        def keep(value: Value, gradient: np.ndarray) -> None:
            heads.append((value, gradient))

        arrays, layout = recorder.split(result, unique=False)
        for position, value in enumerate(compiled.outputs):
            if self.gradients and needs_gradient(arrays[position]):
                arrays[position] = recorder._Tap(partial(keep, value))(arrays[position])
        view = _View(root, compiled.outputs, tap)
        self._list_calls(root, view, heads)
        caller["makers"] = [view.makers(value) for value in compiled.outputs]
        inputs = block._cached_graph[0]
        caller["readers"] = [view.readers(each._outputs[0]) for each in inputs]
        return recorder.rebuild(layout, arrays)

    def _list_calls(self, parent: _Traced, view: _View, heads: list[tuple[Value, np.ndarray]]) -> None:
        for traced in parent.children:
            with self.calling(traced.path, traced.block) as call:
                call["params"] = traced.params
                self._list_calls(traced, view, heads)
            if view.shows(traced):
                call.update(traced.layouts)
                call["inputs"] = [self._port(view.tap, value, traced, True, []) for value in traced.inputs]
                call["outputs"] = [self._port(view.tap, value, traced, False, heads) for value in traced.outputs]
                for port, value in zip(call["inputs"] + call["outputs"], traced.inputs + traced.outputs, strict=True):
                    port.update(makers=view.makers(value), readers=view.readers(value))

    def _port(self, tap: Tap, value: Value, traced: _Traced, inward: bool, heads: list[Any]) -> Json:
        """An input's gradient is the share of the readers inside the call, and an output's that of all others."""
        port: Json = {"value": tap.values[value], "grad": UNTRACKED}

        def add_shares() -> None:
            shares = [share for node, share in tap.gradients[value] if traced.made(node.covers[0]) == inward]
            shares += [share for head, share in heads if head == value]
            port["grad"] = self.writer.put(reduce(np.add, shares)) if shares else None

        if self.gradients and value in tap.tracked:
            self._after_backward.append(add_shares)
        return port

    def finish(self) -> list[Json]:
        while self._after_backward:
            self._after_backward.pop()()
        return super().finish()


class _View:
    """Which calls can still be told apart in the program that ran, and whose work each of its values is."""

    def __init__(self, root: _Traced, outputs: Sequence[Value], tap: Tap) -> None:
        self.tap = tap
        nodes = [node for node in running_order(outputs) if node.op]
        self._joined = [node.covers for node, _, _ in tap.steps if len(node.covers) > 1]
        self._joined += _merged(nodes, {each for node, _, _ in tap.steps for each in node.covers})
        self._layers = dict.fromkeys(nodes, root.path)
        for traced in root.walk():  # parents first, so the innermost call wins
            self._layers.update({node: traced.path for node in nodes if node.serial in traced.serials})
        shown = [each for each in root.walk() if self.shows(each)]
        self._edges = {value for each in shown for value in (*each.inputs, *each.outputs)}
        self._before = {value: [(node, read)] for node, read, written in tap.steps for value in written}
        self._after: dict[Value, list[tuple[Node, list[Value]]]] = {}
        for node, read, written in tap.steps:
            for value in read:
                self._after.setdefault(value, []).append((node, written))

    def shows(self, traced: _Traced) -> bool:
        return (
            all(value in self.tap.values for value in (*traced.inputs, *traced.outputs))
            and all(traced.made(value.node) for value in traced.outputs)
            and all(len({traced.made(node) for node in group}) == 1 for group in self._joined)
        )

    def makers(self, value: Value) -> list[str]:
        return self._layers_near(value, self._before)

    def readers(self, value: Value) -> list[str]:
        return self._layers_near(value, self._after)

    def _layers_near(self, value: Value, links: dict[Value, list[tuple[Node, list[Value]]]]) -> list[str]:
        """The layers between ``value`` and the next visible values. Those with unfused work of their own come first."""
        found: dict[Node, None] = {}
        pending = [value]
        while pending:
            for node, further in links.get(pending.pop(), []):
                if node not in found:
                    found[node] = None
                    pending.extend(each for each in further if each not in self._edges)
        ordered = sorted(found, key=lambda node: len(node.covers) > 1)
        return list(dict.fromkeys(self._layers[each] for node in ordered for each in node.covers))


def _merged(nodes: Sequence[Node], computed: set[Node]) -> list[tuple[Node, ...]]:
    """Each node that the compiler dropped as a repeat, with the one that stands for it."""
    first: dict[object, Node] = {}
    replacements: dict[Node, Node] = {}
    for node in nodes:
        inputs = [(replacements.get(value.node, value.node), value.slot) for value in node.inputs]
        original = first.setdefault((node.op, repr(node.attrs), *inputs), node)
        if node not in computed:
            replacements[node] = original
    return list(replacements.items())
