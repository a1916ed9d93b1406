"""Takes the graph and the weights of a block, for the exporters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from mxnet import symbol
from mxnet._core import layers
from mxnet._core.export.preparation import DynamicAxes, prepare
from mxnet._core.export.source import Call, ExportError, Source, Weight
from mxnet._core.graph.ir import Node, next_serial
from mxnet._frontend.array_classes import in_class_of
from mxnet.gluon.block import arguments, tracing
from mxnet.gluon.block.symbol_block import SymbolBlock
from mxnet.gluon.block.tree import walk
from mxnet.ndarray import NDArray


class CallLog:
    """Tells which calls of a block's children made a node, by its serial number."""

    def __init__(self, root: Any) -> None:
        self.root, self.paths = root, layers.block_paths(root)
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

    def _note_stretch(self) -> None:
        stretch = range(self._since, next_serial())
        self._since = stretch.stop
        self._calls.update(dict.fromkeys(stretch, tuple(call for call, _ in self._stack)))
        block = self._stack[-1][1] if self._stack else self.root
        if isinstance(block, SymbolBlock):
            self._in_loaded_graph.update(dict.fromkeys(stretch, self.paths[id(block)]))

    def _enter(self, block: Any, inputs: Any) -> None:
        self._note_stretch()
        path = self.paths[id(block)]
        self._stack.append((Call(path, type(block).__name__, self._counts[path]), block))
        self._counts[path] += 1

    def _leave(self, block: Any, inputs: Any, outputs: Any) -> None:
        self._note_stretch()
        self._stack.pop()

    def calls_of(self, node: Node) -> tuple[Call, ...]:
        calls = self._calls.get(node.serial, ())
        if (path := self._in_loaded_graph.get(node.serial)) is None:
            return calls
        return (*calls, Call(f"{path}.{node.name}" if path else node.name, "", calls[-1].number if calls else 0))


def _weights(block: Any) -> dict[str, Weight]:
    paths = layers.block_paths(block)
    names: dict[str, str] = {}
    for member in walk(block):
        for key, param in member._reg_params.items():
            own = param.name if isinstance(member, SymbolBlock) else key
            names.setdefault(param.name, f"{paths[id(member)]}.{own}".lstrip("."))
    return {
        name: Weight(names.get(name, name), param.list_data()[0]._t.cpu(), param.grad_req != "null")
        for name, param in tracing.parameters_by_name(block).items()
        if param._data is not None
    }


def source_of(
    block: Any, example: Sequence[NDArray], dynamic_batch: bool = True, dynamic_axes: DynamicAxes | None = None
) -> Source:
    """What ``block`` computes from these inputs in prediction. Its parameters must have their values."""
    if isinstance(block, SymbolBlock):
        names = [each.name for each in block._cached_graph[0]]
        if len(names) != len(example):
            raise ExportError(f"The model takes {len(names)} inputs ({', '.join(names)}), but got {len(example)}.")
    else:
        names = ["data"] if len(example) == 1 else [f"data{position}" for position in range(len(example))]
    log = CallLog(block)
    with log.listening(), layers.tracing(block):
        result = block(*(in_class_of(array, symbol.var(name)) for name, array in zip(names, example, strict=True)))
    return prepare(
        type(block).__name__,
        [value for each in arguments.present(result) for value in each._outputs],
        {name: array._t.cpu() for name, array in zip(names, example, strict=True)},
        _weights(block),
        dynamic_batch=dynamic_batch,
        dynamic_axes=dynamic_axes,
        calls_of=log.calls_of,
    )
