"""Backward passes through a graph that several contexts share.

One context's loss then has a gradient on every context. Calls from concurrent threads are gathered into one pass.
Calls that come one after the other each make a pass through the whole graph, and their gradients add up.
"""

from __future__ import annotations

import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from mxnet._core.errors import MXNetError, warn
from mxnet._core.imperative.array import Array
from mxnet._core.imperative.tape import Joint, Node


@dataclass(eq=False)
class Request:
    """One call of ``backward``."""

    heads: Sequence[Array]
    head_grads: Sequence[Array | None]
    retain: bool
    nodes: Sequence[Node]  # that the heads come from, on their own contexts
    thread: threading.Thread = field(default_factory=threading.current_thread)


class Pass(Protocol):
    def __call__(self, requests: Sequence[Request], visited: Collection[Node], retain: bool) -> Sequence[Node]:
        """One pass for all requests, which adds to the variables among ``visited``. Gives the nodes that it reached."""


@dataclass
class Round:
    """The backward calls that have reached one shared graph, until every context has made one."""

    served: set[Node] = field(default_factory=set)  # members of the joint
    pending: list[Request] = field(default_factory=list)
    visited: set[Node] = field(default_factory=set)
    returned_early: set[threading.Thread] = field(default_factory=set)  # before the gradients were whole
    failure: BaseException | None = None


_changed = threading.Condition()


def run(joint: Joint, request: Request, one_pass: Pass) -> None:
    own = set(joint.members).intersection(request.nodes)
    with _changed:
        if joint.round is None or own & joint.round.served:
            joint.round = Round()
        current: Round = joint.round
        current.served |= own
        current.pending.append(request)

        def is_done() -> bool:
            return request not in current.pending

        if len(current.served) < len(joint.members):
            try:
                joint.partners.wait(_changed, is_done, "backward", request.heads[0]._ctx)
            except BaseException:
                if not is_done():  # withdraw the call, so that it can be made again
                    current.pending.remove(request)
                    current.served -= own
                raise
        if not is_done():
            _run_pending(joint, current, one_pass)
        elif current.failure is not None:
            raise MXNetError(f"The backward pass failed in another thread: {current.failure}") from current.failure


def _run_pending(joint: Joint, current: Round, one_pass: Pass) -> None:
    requests, current.pending = current.pending, []
    callers = {request.thread for request in requests}
    is_last = len(current.served) == len(joint.members)
    if is_last and len(callers) > 1:
        joint.partners.synchronized(callers)
    retain = not is_last or any(request.retain for request in requests)
    try:
        current.visited.update(one_pass(requests, current.visited, retain))
    except BaseException as error:
        current.failure = error
        raise
    finally:
        _changed.notify_all()
    if not is_last:
        current.returned_early |= callers
    elif current.returned_early - callers:
        warn(
            "backward() through a SyncBatchNorm returned in one thread before another had called it. The gradients are "
            "whole now, but any that were read in between were not. Read them after every thread's backward() has "
            "returned, or give all losses to one autograd.backward([...])."
        )
