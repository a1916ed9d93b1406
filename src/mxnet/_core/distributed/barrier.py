"""Lets threads that reach the same layer compute it together, in one call and one node of the autograd graph."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

from mxnet._core.devices import Context, current_context
from mxnet._core.distributed import threads
from mxnet._core.errors import MXNetError

Share = TypeVar("Share")
Result = TypeVar("Result")


class RecordedCall(Protocol):
    """A node of the autograd tape."""

    def join(self, calls: Sequence[Any], partners: threads.Partners) -> None: ...


class _Running(threading.local):
    call: RecordedCall | None = None  # set while a recorded operator or graph runs that may reach a barrier


running = _Running()


class _Name(NamedTuple):
    key: Hashable
    parties: int


@dataclass(eq=False)
class _Party:
    """One thread at a barrier."""

    share: Any
    ctx: Context
    call: RecordedCall | None
    thread: threading.Thread
    model: threads.ModelThreads


@dataclass
class _Barrier:
    parties: list[_Party] = field(default_factory=list)
    results: Future[Sequence[Any]] = field(default_factory=Future)  # in the order of the parties


_changed = threading.Condition()
_filling: dict[_Name, _Barrier] = {}


def compute_together(
    key: Hashable, count: int, share: Share, compute: Callable[[list[Share]], Sequence[Result]]
) -> Result | None:
    """This thread's part of ``compute(shares)``, once ``count`` threads have come with ``key``. None if it is alone."""
    me = _Party(share, current_context(), running.call, threading.current_thread(), threads.of_current_model())
    barrier = _arrive(_Name(key, count), me)
    if barrier is None:
        return None
    if barrier.parties[0] is me:
        _lead(barrier, compute)
    if (error := barrier.results.exception()) is not None:
        raise MXNetError(f"It failed in another thread: {error}") from error
    results: Sequence[Result] = barrier.results.result()
    return results[barrier.parties.index(me)]


def _arrive(name: _Name, me: _Party) -> _Barrier | None:
    """The barrier once it is full, or None if this thread has no partners."""
    with _changed:
        barrier = _filling.setdefault(name, _Barrier())
        parties = barrier.parties
        parties.append(me)

        def is_full() -> bool:
            return len(parties) == name.parties

        if is_full():
            del _filling[name]
            # So that no result depends on who came first.
            parties.sort(key=lambda party: (party.ctx.device_typeid, party.ctx.device_id))
            for model in {party.model for party in parties}:
                model.forward.synchronized([party.thread for party in parties])
            _changed.notify_all()
            return barrier
        try:
            return barrier if me.model.forward.wait(_changed, is_full, name.key, me.ctx) else None
        finally:
            if not is_full():
                parties.remove(me)
                if not parties:
                    del _filling[name]


def _lead(barrier: _Barrier, compute: Callable[[list[Any]], Sequence[Any]]) -> None:
    try:
        if calls := [party.call for party in barrier.parties if party.call is not None]:
            calls[0].join(calls, barrier.parties[0].model.backward)
        barrier.results.set_result(compute([party.share for party in barrier.parties]))
    except BaseException as error:
        barrier.results.set_exception(error)
        raise
