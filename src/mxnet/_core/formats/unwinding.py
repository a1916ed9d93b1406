"""Tells whether the code that used an object ended by an exception.

A finalizer cannot see that for itself: by the time it runs, the exception is gone, and Python keeps no exit status.
So the frames that use the object get a trace function, which hears only of their exceptions and their ends.
"""

from __future__ import annotations

import dis
import os
import sys
import threading
from collections.abc import Iterator
from types import FrameType
from typing import Any

# Frames are traced only while their thread has a trace function. This one ignores its arguments, and is not Python
# code: it is called for every function, and a Ctrl-C that arrived inside it would switch tracing off.
_IGNORE_CALLS: Any = ().__init__  # type: ignore[misc]
_watches: set[FailureWatch] = set()


def is_failure(error: BaseException | None) -> bool:
    """Whether leaving by ``error`` means that the work is not done. ``sys.exit(0)`` does not."""
    return error.code not in (None, 0) if isinstance(error, SystemExit) else error is not None


class FailureWatch:
    """Watches the calls that made an object and that use it. Under a debugger it sees only an uncaught exception."""

    def __init__(self, maker: FrameType | None) -> None:
        """``maker`` is the frame that made the object. With None, no frame is traced."""
        self._earlier_crash = getattr(sys, "last_value", None)
        self._maker_failed = self._thread_failed = False
        self._failed_users: set[int] = set()  # the tracers of frames that a traceback still holds
        if maker is not None:
            _watches.add(self)
            self._trace(maker, is_maker=True)

    @property
    def failed(self) -> bool:
        crashed = getattr(sys, "last_value", None) is not self._earlier_crash and not hasattr(sys, "ps1")
        return crashed or self._maker_failed or self._thread_failed or bool(self._failed_users)

    def used_by(self, frame: FrameType | None) -> None:
        """The work goes on in ``frame``, so the exceptions before this were handled."""
        if self in _watches:
            self._maker_failed = False
            self._failed_users.clear()
            self._trace(frame, is_maker=False)

    def stop(self) -> None:
        """End the tracing, which slows Python code."""
        if self in _watches:
            _watches.discard(self)
            _stop_idle_tracing()

    def _trace(self, innermost: FrameType | None, is_maker: bool) -> None:
        if sys.gettrace() is None:
            sys.settrace(_IGNORE_CALLS)
        if sys.gettrace() is not _IGNORE_CALLS:
            return
        for frame in _stack(innermost):
            if not isinstance(tracer := frame.f_trace, _Tracer):
                frame.f_trace = tracer = _Tracer()
            elif self in tracer.watches:
                return  # and so are its callers
            frame.f_trace_lines = False
            tracer.watches = {each: made for each, made in tracer.watches.items() if each in _watches}
            tracer.watches[self] = is_maker


class _Tracer:
    """The trace function of one frame. The frame alone holds it, so it is freed right after the frame's variables."""

    def __init__(self) -> None:
        self.watches: dict[FailureWatch, bool] = {}  # whether the frame was running when the object was made
        self._is_failure = True

    def __call__(self, frame: FrameType, event: str, argument: Any) -> None:
        if not _watches:
            _stop_idle_tracing()
        elif event == "exception" and not isinstance(error := argument[1], StopIteration):  # loops report their ends
            self._is_failure = is_failure(error) and not isinstance(error, GeneratorExit)
        elif event == "return" and self._is_failure and not _has_returned(frame):
            ends_thread = frame.f_code is getattr(threading.current_thread().run, "__code__", None)
            for watch, is_maker in self.watches.items():
                watch._maker_failed |= is_maker
                watch._thread_failed |= ends_thread
                watch._failed_users.add(id(self))

    def __del__(self) -> None:
        for watch in self.watches:  # an object that outlives the traceback belongs to whoever handled the exception
            watch._failed_users.discard(id(self))


def _has_returned(frame: FrameType) -> bool:
    return dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith(("RETURN", "YIELD", "RESUME"))


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def _stop_idle_tracing() -> None:
    if _watches:
        return
    if sys.gettrace() is _IGNORE_CALLS:
        sys.settrace(None)
        for frame in _stack(sys._getframe(1)):
            if isinstance(frame.f_trace, _Tracer):
                frame.f_trace, frame.f_trace_lines = None, True  # as a debugger expects to find it
    # Only a thread itself can stop its tracing, so the others are made to call their tracer at their next line.
    for other in sys._current_frames().keys() - {threading.get_ident()}:
        for frame in _stack(sys._current_frames().get(other)):
            if isinstance(frame.f_trace, _Tracer):
                frame.f_trace_lines = True


def _forget_parents_watches() -> None:
    if _watches:
        _watches.clear()
        _stop_idle_tracing()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parents_watches)
