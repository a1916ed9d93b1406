"""Backward passes through a graph that several contexts share.

One context's loss then has a gradient on every context. Calls from concurrent threads are gathered into one pass.
Calls that come one after the other each make a pass through the whole graph, and their gradients add up.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from mxnet._core.distributed.threads import wait_for_others
from mxnet._core.errors import MXNetError
from mxnet._core.imperative.array import Array
from mxnet._core.imperative.tape import Joint, Node


class Request(NamedTuple):
    heads: Sequence[Array]
    head_grads: Sequence[Array | None]
    retain: bool
    nodes: Sequence[Node]  # that the heads come from, on their own contexts


# Takes the requests, the nodes whose variables are to be added to, and whether to keep the graph. Gives all its nodes.
Pass = Callable[[Sequence[Request], Collection[Node], bool], Sequence[Node]]


class Round:
    """The backward calls that have reached one shared graph, until every context has made one."""

    def __init__(self) -> None:
        self.served: set[Node] = set()  # members of the joint
        self.pending: list[Request] = []
        self.visited: set[Node] = set()
        self.failure: BaseException | None = None


class _Habits(threading.local):
    waits = True


_habits = _Habits()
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
            return not any(each is request for each in current.pending)

        if len(current.served) < len(joint.members) and _habits.waits:
            _habits.waits = wait_for_others(_changed, is_done)
        if not is_done():
            requests, current.pending = current.pending, []
            retain = len(current.served) < len(joint.members) or any(each.retain for each in requests)
            try:
                current.visited.update(one_pass(requests, current.visited, retain))
            except BaseException as error:
                current.failure = error
                raise
            finally:
                _changed.notify_all()
        elif current.failure is not None:
            raise MXNetError(f"The backward pass failed in another thread: {current.failure}") from current.failure
