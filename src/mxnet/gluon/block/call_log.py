"""Tells which calls of a block's children made a node, by its serial number."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from mxnet._core import layers
from mxnet._core.export.source import Call
from mxnet._core.graph.ir import Node, Value, next_serial
from mxnet.gluon.block import arguments
from mxnet.gluon.block.symbol_block import SymbolBlock
from mxnet.gluon.block.tree import walk


class CallLog:
    """``values_of`` gives the values that a symbol or an array stands for, and may make their nodes only then."""

    def __init__(self, root: Any, values_of: Callable[[Any], Sequence[Value]]) -> None:
        self.root, self.paths, self._values_of = root, layers.block_paths(root), values_of
        self.ports: dict[tuple[str, int], tuple[list[Value], list[Value]]] = {}  # each call's inputs and outputs
        self._calls: dict[int, tuple[Call, ...]] = {}
        self._in_loaded_graph: dict[int, str] = {}
        self._stack: list[tuple[Call, Any]] = []
        self._counts = Counter[str]()

    @contextmanager
    def listening(self) -> Iterator[None]:
        with ExitStack() as exits:
            for block in {id(each): each for each in walk(self.root) if each is not self.root}.values():
                exits.enter_context(block.register_forward_pre_hook(self._enter))
                exits.enter_context(block.register_forward_hook(self._leave))
            self._since = next_serial()
            yield
            self._note_stretch()

    def values_in(self, nest: Any) -> list[Value]:
        return [value for item in arguments.leaves(nest) for value in self._values_of(item)]

    def _note_stretch(self) -> None:
        stretch = range(self._since, next_serial())
        self._since = stretch.stop
        self._calls.update(dict.fromkeys(stretch, tuple(call for call, _ in self._stack)))
        block = self._stack[-1][1] if self._stack else self.root
        if isinstance(block, SymbolBlock):
            self._in_loaded_graph.update(dict.fromkeys(stretch, self.paths[id(block)]))

    def _enter(self, block: Any, inputs: Any) -> None:
        path = self.paths[id(block)]
        self.ports[path, self._counts[path]] = self.values_in(inputs), []
        self._note_stretch()
        self._stack.append((Call(path, type(block).__name__, self._counts[path]), block))
        self._counts[path] += 1

    def _leave(self, block: Any, inputs: Any, outputs: Any) -> None:
        call = self._stack[-1][0]
        self.ports[call.path, call.number][1].extend(self.values_in(outputs))
        self._note_stretch()
        self._stack.pop()

    def calls_of(self, node: Node) -> tuple[Call, ...]:
        calls = self._calls.get(node.serial, ())
        if (path := self._in_loaded_graph.get(node.serial)) is None:
            return calls
        return (*calls, Call(f"{path}.{node.name}" if path else node.name, "", calls[-1].number if calls else 0))
