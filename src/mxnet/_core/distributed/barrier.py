"""Lets threads that reach the same layer compute it together, in one call and one node of the autograd graph."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from mxnet._core.devices import Context, current_context
from mxnet._core.distributed.threads import wait_for_others
from mxnet._core.errors import MXNetError

Share = TypeVar("Share")
Result = TypeVar("Result")

_LOSSES_TO_GIVE_UP = 2  # passes in which a thread has waited in vain, after which it no longer waits


class RecordedCall(Protocol):
    """A node of the autograd tape."""

    def join(self, calls: Sequence[Any]) -> None: ...


class _Running(threading.local):
    call: RecordedCall | None = None  # set while a recorded operator or graph runs that may meet other threads


running = _Running()


class _Member(NamedTuple):
    order: tuple[int, int]
    share: Any
    call: RecordedCall | None


class _Meeting(Generic[Result]):
    def __init__(self) -> None:
        self.members: list[_Member] = []
        self.results: Sequence[Result] | BaseException | None = None


class _Habits(threading.local):
    def __init__(self) -> None:
        self.alone_at: dict[Hashable, Context] = {}  # the layers of this pass, if it has found no partners
        self.losses = 0
        self.loops = False


_habits = _Habits()
_changed = threading.Condition()
_open: dict[Hashable, _Meeting[Any]] = {}


def loops_over_contexts() -> bool:
    """Whether this thread has run one layer for several contexts in turn."""
    return _habits.loops


def meet(key: Hashable, count: int, share: Share, compute: Callable[[list[Share]], Sequence[Result]]) -> Result | None:
    """This thread's part of ``compute(shares)``, once ``count`` threads have come with ``key``. None if they do not."""
    ctx = current_context()
    me = _Member((ctx.device_typeid, ctx.device_id), share, running.call)
    with _changed:
        meeting = _open.setdefault((key, count), _Meeting())
        members = meeting.members
        members.append(me)
        try:
            if len(members) == count:
                members.sort(key=lambda member: member.order)  # so that no result depends on who came first
                del _open[key, count]
                _changed.notify_all()
            elif not (_is_worth_waiting(key, ctx) and wait_for_others(_changed, lambda: len(members) == count)):
                _habits.losses += not _habits.alone_at
                _habits.alone_at[key] = ctx
                return None
        finally:
            if len(members) < count:
                members[:] = [member for member in members if member is not me]
                if not members:
                    del _open[key, count]
    _habits.alone_at, _habits.losses, _habits.loops = {}, 0, False
    if members[0] is me:
        _lead(meeting, compute)
    with _changed:
        _changed.wait_for(lambda: meeting.results is not None)
    if not isinstance(meeting.results, Sequence):
        raise MXNetError(f"It failed in another thread: {meeting.results}") from meeting.results
    return next(result for member, result in zip(members, meeting.results, strict=True) if member is me)


def _is_worth_waiting(key: Hashable, ctx: Context) -> bool:
    if key in _habits.alone_at:  # a new pass
        _habits.loops |= _habits.alone_at[key] != ctx
        _habits.alone_at = {}
    return not (_habits.alone_at or _habits.loops or _habits.losses >= _LOSSES_TO_GIVE_UP)


def _lead(meeting: _Meeting[Result], compute: Callable[[list[Any]], Sequence[Result]]) -> None:
    try:
        if calls := [member.call for member in meeting.members if member.call is not None]:
            calls[0].join(calls)
        meeting.results = compute([member.share for member in meeting.members])
    except BaseException as error:
        meeting.results = error
        raise
    finally:
        with _changed:
            _changed.notify_all()
