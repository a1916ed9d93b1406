"""MXNet's bookkeeping for autograd: which arrays are in a graph, and which variables they come from.

PyTorch holds the derivatives. The tape holds what PyTorch's graph does not know: edges without a gradient, which
graphs a backward pass has used up, and each variable's buffer, ``grad_req`` and fresh flag.
"""

from __future__ import annotations

import itertools
import weakref
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from mxnet._core.distributed.threads import Partners


class Reshaped(NamedTuple):
    """A step that is no operator: a view in another shape."""

    shape: tuple[int, ...]


class Copied(NamedTuple):
    """A copy, which is converted and broadcast where these are given."""

    dtype: torch.dtype | None = None
    shape: tuple[int, ...] | None = None


class Indexed(NamedTuple):
    key: Any  # as the program wrote it
    rank: int  # of the array that was indexed
    shape: tuple[int, ...]  # of the result


class Applied(NamedTuple):
    """An ``autograd.Function``."""

    rerun: Callable[[Sequence[Any]], tuple[Sequence[Any], Callable[..., Any]]]  # to the outputs and the backward rule
    classes: Sequence[Any]  # of the inputs
    input_types: Sequence[torch.dtype]
    output_types: Sequence[torch.dtype]


class Node:
    """One recorded call or, without parents, an array that a recorded call has used."""

    __slots__ = ("alive", "call", "parents", "results", "tracked")

    def __init__(self, parents: list[Entry], tracked: bool, call: Any = None) -> None:
        self.parents = parents
        self.tracked = tracked  # whether it comes from a variable that wants a gradient
        self.call = call  # what was done, from which graph/recorded.py rebuilds a graph
        self.alive = True
        self.results: tuple[weakref.ref[Any], ...] = ()  # the arrays that hold its part of PyTorch's graph

    def release(self) -> None:
        """Make its results constants, so that one that is kept holds nothing but its values."""
        for reference in self.results:
            array = reference()
            if array is not None and array._entry is not None and array._entry[0] is self:
                array._leave_graph()
        self.alive, self.parents, self.call, self.results = False, [], None, ()

    @staticmethod
    def join(calls: Sequence[Node], partners: Partners) -> None:
        """Record that these calls, of several threads, have computed a layer together."""
        # The layers of a compiled graph all belong to one call, which needs one joint.
        if any(call.tracked for call in calls) and not all(type(call.parents[-1][0]) is Joint for call in calls):
            joint = Joint(calls, partners)
            for call in calls:
                call.parents.append((joint, 0))


class Constant(Node):
    __slots__ = ("storage", "tensor")

    def __init__(self, tensor: Tensor) -> None:
        self.parents, self.tracked, self.call, self.alive, self.results = [], False, None, True, ()
        self.tensor, self.storage = tensor, tensor.untyped_storage()


class Variable(Constant):
    """An array with a gradient buffer. The buffer is kept here, so that older graphs still fill an older one."""

    __slots__ = ("buffer", "buffer_storage", "direct", "fresh", "grad_req", "leaf")

    def __init__(self, leaf: Tensor, buffer: Any, grad_req: str) -> None:
        """``buffer`` is a tensor, or a sparse array's cell."""
        super().__init__(leaf)
        self.leaf, self.buffer, self.grad_req, self.fresh = leaf, buffer, grad_req, False
        self.tracked = grad_req != "null"
        is_dense = isinstance(buffer, Tensor)
        self.buffer_storage = buffer.untyped_storage() if is_dense else None
        # Whether a kernel may write the gradient straight into the buffer.
        self.direct = is_dense and grad_req == "write" and buffer.dtype is leaf.dtype and buffer.device == leaf.device


class Joint(Node):
    """A last parent of calls in several threads that computed a layer together, so that each depends on all."""

    __slots__ = ("members", "number", "partners", "round")

    def __init__(self, members: Sequence[Node], partners: Partners) -> None:
        super().__init__([], False)
        self.members, self.number = members, next(_joint_numbers)
        self.partners = partners  # the threads that make its backward calls
        self.round: Any = None  # for joint_backward


_joint_numbers = itertools.count()


Entry = tuple[Node, int]  # a node, and which of its outputs
