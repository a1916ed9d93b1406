"""What a backward pass frees. A second-order pass leaves the forward graph that ``autograd.grad`` retained."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, TypeVar

import torch

from mxnet._core.imperative.array import Array, enter_graph
from mxnet._core.imperative.tape import Joint, Node, Variable
from mxnet._core.registry.integer_gradients import proxy_of

T = TypeVar("T")

# A dense layer and its gradient share these views of the inputs. They keep no values, so passing them frees nothing.
_VIEWS = ("TBackward0", "ViewBackward0")


class Gradient(Node):
    """A recorded ``autograd.grad``. Its first parents are the heads, and the others their head gradients."""

    __slots__ = ("functions", "heads", "variables", "weighted")

    def __init__(
        self, heads: Sequence[Array], head_grads: Sequence[Array | None], variables: Sequence[Variable]
    ) -> None:
        given = {position: each for position, each in enumerate(head_grads) if each is not None}
        self.variables, self.weighted = variables, list(given)
        parents = [*(head._entry for head in heads if head._entry), *enter_graph(list(given.values()))[0].parents]
        super().__init__(parents, any(parent.tracked for parent, _ in parents))
        self.heads = [weakref.ref(head) for head in heads]
        # Through views, because holding the node of an autograd.Function does not keep it alive in PyTorch 2.6.
        with torch.enable_grad():
            tensors = (proxy_of(head._g) for head in heads)
            self.functions = [tensor.view_as(tensor).grad_fn for tensor in tensors if tensor.grad_fn is not None]


def is_freed(node: Node) -> bool:
    """Whether no pass can go through the node. One that is not alive but has parents is only closed to new calls."""
    return node.tracked and not node.alive and not node.parents


def release(nodes: Iterable[Node]) -> None:
    for node in nodes:
        if not (node.tracked and type(node) is Variable):
            node.release()
            if type(node) is Joint:
                node.members, node.round = (), None
            elif type(node) is Gradient:
                node.functions, node.variables = [], ()


def _reached(starts: Iterable[T], sources: Callable[[T], Iterable[T]]) -> set[T]:
    seen = set(starts)
    pending = list(seen)
    while pending:
        fresh = set(sources(pending.pop())) - seen
        seen |= fresh
        pending += fresh
    return seen


def _functions_of(arrays: Iterable[Array]) -> list[Any]:
    return [function for array in arrays if (function := proxy_of(array._g).grad_fn) is not None]


def _torch_graph(functions: Iterable[Any]) -> set[Any]:
    """PyTorch's nodes behind these, without those of the leaves, which hold nothing to free."""
    return _reached(functions, lambda each: [fn for fn, _ in each.next_functions if fn and fn.next_functions])


def _direct_parents(node: Node) -> list[Node]:
    skipped = len(node.heads) if type(node) is Gradient else 0
    return [parent for parent, _ in node.parents[skipped:]]


class Cleanup:
    """Decides, before a pass from ``heads`` through ``nodes`` that retains nothing, what it will free."""

    def __init__(self, heads: Sequence[Array], nodes: Collection[Node]) -> None:
        self._heads, self._nodes = heads, nodes
        self._spared: set[Node] = set()
        # Whether the pass runs through a forward graph that is to survive it, so that PyTorch must not free that.
        self.retains_buffers = False
        kinds = set(map(type, nodes))
        if Gradient not in kinds or Joint in kinds:
            return
        direct = _reached((head._entry[0] for head in heads if head._entry), _direct_parents)
        gradients = [node for node in direct if type(node) is Gradient]
        forward = {node for node in nodes if node.tracked and node not in direct}
        forward_functions = _torch_graph(function for node in gradients for function in node.functions)
        shared = forward_functions & _torch_graph(_functions_of(heads))
        if all(function.name() in _VIEWS for function in shared):
            self._spared = forward
            return
        held = [array for node in gradients for head in node.heads if (array := head()) is not None]
        if any(array._entry and array._entry[0] in forward for array in held):
            self._spared, self.retains_buffers = forward, True

    def run(self) -> None:
        release(node for node in self._nodes if node not in self._spared)
        if not self.retains_buffers:
            return
        # As in MXNet, values that a pass has gone through are constants to later calls.
        for node in self._spared:
            node.alive = type(node) is Variable
