"""Shows the values and gradients inside a compiled graph, without changing what it computes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from functools import partial

import numpy as np
from torch import Tensor

from mxnet._core.graph.compiler import CompiledGraph
from mxnet._core.graph.ir import Node, Value
from mxnet._core.imperative.array import Array, in_graph, tensor_to_numpy


def needs_gradient(array: Array) -> bool:
    """Whether a backward pass may reach ``array``."""
    return in_graph(array) and array._linked.requires_grad


def _copy(tensor: Tensor) -> np.ndarray:
    return np.array(tensor_to_numpy(tensor.detach()), order="C")


class Tap:
    """A watcher for one call. It sees the ``wanted`` values of the original graph that the passes have left.

    ``values`` has what ``store`` made of each. After backward, ``gradients`` has each reader's share.
    """

    def __init__(self, compiled: CompiledGraph, wanted: Set[Value], store: Callable[[np.ndarray], str]) -> None:
        self._compiled, self._wanted, self._store = compiled, wanted, store
        self.values: dict[Value, str] = {}
        self.tracked: set[Value] = set()
        self.gradients: dict[Value, list[tuple[Node, np.ndarray]]] = defaultdict(list)
        # Each node of the program that ran, with the original values that it read and wrote.
        self.steps: list[tuple[Node, list[Value], list[Value]]] = []

    def _originals(self, values: Sequence[Value]) -> list[Value]:
        assert self._compiled.last_program is not None
        originals = self._compiled.last_program.graph.originals
        return [originals.get(value, value) for value in values]

    def _see(self, value: Value, tensor: Tensor) -> None:
        if value in self._wanted and value not in self.values:
            self.values[value] = self._store(_copy(tensor))
            if tensor.requires_grad:
                self.tracked.add(value)

    def operands(self, node: Node, inputs: Sequence[Tensor]) -> Sequence[Tensor]:
        """Gives the node an alias of its own for each input, whose gradient is then this node's share."""
        operands = list(inputs)
        for position, value in enumerate(self._originals(node.inputs)):
            self._see(value, inputs[position])
            if value in self._wanted and inputs[position].requires_grad:
                operands[position] = inputs[position][...]
                operands[position].register_hook(partial(self._receive, value, node))
        return operands

    def _receive(self, value: Value, reader: Node, gradient: Tensor | None) -> None:
        if gradient is not None:
            self.gradients[value].append((reader, _copy(gradient)))

    def __call__(self, node: Node, inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> None:
        written = self._originals(node.outputs)
        self.steps.append((node, self._originals(node.inputs), written))
        for value, tensor in zip(written, outputs, strict=True):
            self._see(value, tensor)
