"""For programs that run each context in a thread of its own."""

from __future__ import annotations

import functools
import os
import threading
import time
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from mxnet._core import layers, settings

P = ParamSpec("P")
R = TypeVar("R")

PATIENCE_SECONDS = 5.0
MAIN_THREAD_PATIENCE_SECONDS = 1.0  # it seldom has a share of its own beside other threads
_POLL_SECONDS = 0.05

_first_call = threading.RLock()
_waiting: set[threading.Thread] = set()


def one_thread_at_a_time(function: Callable[P, R]) -> Callable[P, R]:
    """For the work of a model's first call, such as tracing and deferred initialization, which must happen once."""

    @functools.wraps(function)
    def locked(*args: P.args, **kwargs: P.kwargs) -> R:
        with _first_call:
            return function(*args, **kwargs)

    return locked


def wait_for_others(condition: threading.Condition, have_come: Callable[[], bool]) -> bool:
    """Wait, holding ``condition``, for threads that may not exist. The wait starts anew while one runs our model."""
    me = threading.current_thread()
    patience = MAIN_THREAD_PATIENCE_SECONDS if me is threading.main_thread() else PATIENCE_SECONDS
    started = hopeful = time.monotonic()
    _waiting.add(me)
    try:
        while not have_come():
            now = time.monotonic()
            if threading.active_count() == 1:
                return False
            if now - started < settings.current.worker_timeout and layers.threads_in_same_model() - _waiting:
                hopeful = now
            if now - hopeful > patience:
                return False
            condition.wait(_POLL_SECONDS)
        return True
    finally:
        _waiting.discard(me)


def _forget_other_threads() -> None:
    global _first_call
    _first_call = threading.RLock()
    _waiting.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_other_threads)
