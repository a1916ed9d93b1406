"""For programs that run each context in a thread of its own: whether a thread has partners, and the wait for them.

A thread that is known to have partners waits while any of them is at work, and ``worker_timeout`` is an error. One that
cannot have any does not wait. A clock decides only in between, before a model's threads have first come together or
while all of them are idle: the first turn of a plain loop looks exactly like a thread whose partner is late.
"""

from __future__ import annotations

import functools
import logging
import os
import sys
import threading
import time
import weakref
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from threading import Thread
from typing import ParamSpec, TypeVar

from mxnet._core import layers, settings
from mxnet._core.devices import Context
from mxnet._core.errors import MXNetError

P = ParamSpec("P")
R = TypeVar("R")

GRACE_SECONDS = 5.0  # for a first sign of partners
MAIN_THREAD_GRACE_SECONDS = 1.0  # it seldom has a share of its own beside other threads
_POLL_SECONDS = 0.05  # nothing signals that a thread has ended, or has entered a model
_WAITING_MODULES = ("threading", "concurrent.futures.thread", "multiprocessing.pool")
_MAX_SOLO_PASSES = 2  # one may be a warm-up

_first_call = threading.RLock()
_waiting: set[Thread] = set()


def one_thread_at_a_time(function: Callable[P, R]) -> Callable[P, R]:
    """For the work of a model's first call, such as tracing and deferred initialization, which must happen once."""

    @functools.wraps(function)
    def locked(*args: P.args, **kwargs: P.kwargs) -> R:
        with _first_call:
            return function(*args, **kwargs)

    return locked


def _other_threads() -> set[Thread]:
    return {thread for thread in threading.enumerate() if thread.is_alive()} - {threading.current_thread()}


def _is_idle(thread: Thread) -> bool:
    """Whether it waits, with no time limit, for a task, a result or another thread's end."""
    frame = sys._current_frames().get(thread.ident or 0)
    if frame is None:
        return True
    limit = frame.f_locals.get("timeout") if frame.f_globals.get("__name__") in _WAITING_MODULES else 0
    return limit is None or limit < 0


@dataclass
class _SoloRun:
    """What one thread has run without partners."""

    passes: int = 0
    loops_over_contexts: bool = False
    current_pass: dict[Hashable, Context] = field(default_factory=dict)  # by layer
    bystanders: weakref.WeakSet[Thread] = field(default_factory=weakref.WeakSet)  # were waited for, and did not come

    def arrive(self, layer: Hashable, ctx: Context) -> None:
        if layer in self.current_pass:  # so this is the next pass
            self.loops_over_contexts |= self.current_pass[layer] != ctx
            self.current_pass = {}

    def stays_alone(self) -> bool:
        if self.current_pass:
            return True
        settled = self.loops_over_contexts or self.passes >= _MAX_SOLO_PASSES
        return settled and _other_threads().issubset(self.bystanders)

    def go_on(self, layer: Hashable, ctx: Context) -> None:
        if not self.current_pass:
            self.passes += 1
            self.bystanders.update(_other_threads())
        self.current_pass[layer] = ctx


class Partners:
    """What is known of the threads that run one direction of one model. Callers hold their condition's lock."""

    def __init__(self, direction: str) -> None:
        self._direction = direction
        self.have_synchronized = False
        self._bystanders: weakref.WeakSet[Thread] = weakref.WeakSet()  # had no part in the last synchronization
        self._solo_runs: weakref.WeakKeyDictionary[Thread, _SoloRun] = weakref.WeakKeyDictionary()

    def synchronized(self, threads: Collection[Thread]) -> None:
        """Record that these threads have come together."""
        self.have_synchronized = True
        self._bystanders = weakref.WeakSet(set(threading.enumerate()).difference(threads))
        self._solo_runs.clear()

    def loops_over_contexts(self) -> bool:
        """Whether this thread has run one layer for several contexts in turn."""
        solo = self._solo_runs.get(threading.current_thread())
        return solo is not None and solo.loops_over_contexts

    def wait(self, condition: threading.Condition, have_come: Callable[[], bool], key: Hashable, ctx: Context) -> bool:
        """Wait at the layer ``key`` until ``have_come()``. False if this thread is to go on without partners."""
        me = threading.current_thread()
        solo = self._solo_runs.setdefault(me, _SoloRun())
        solo.arrive(key, ctx)
        _waiting.add(me)
        try:
            if not solo.stays_alone() and self._block(condition, have_come):
                return True
        finally:
            _waiting.discard(me)
        solo.go_on(key, ctx)
        return False

    def _are_expected(self) -> bool:
        if not self.have_synchronized:
            return False
        possible = [each for each in _other_threads() - _waiting if not (each.daemon and each in self._bystanders)]
        if all(map(_is_idle, possible)):  # as when a last, short batch gives some context no shard
            return False
        main = threading.main_thread()
        if threading.current_thread() is not main:
            return True
        # The main thread may follow threaded training with a plain loop.
        return main not in self._bystanders and not _other_threads().issubset(self._bystanders)

    def _block(self, condition: threading.Condition, have_come: Callable[[], bool]) -> bool:
        is_main = threading.current_thread() is threading.main_thread()
        grace = MAIN_THREAD_GRACE_SECONDS if is_main else GRACE_SECONDS
        timeout = settings.current.worker_timeout
        started = last_sign = time.monotonic()
        reported = False
        while not have_come():
            if not _other_threads():
                return False
            now = time.monotonic()
            if self._are_expected() or layers.threads_in_same_model() - _waiting:
                last_sign = now
                if now - started > timeout:
                    raise MXNetError(
                        f"SyncBatchNorm's {self._direction} pass has waited {timeout:g} s (the setting worker_timeout) "
                        "for the threads of the other contexts. One is stuck, or busy with other work. Run "
                        "every context in every step, each in a thread of its own, or raise the setting."
                    )
                if now - started > GRACE_SECONDS and not reported:
                    reported = True
                    logging.getLogger(__name__).warning(
                        "SyncBatchNorm's %s pass is waiting for the threads of the other contexts, for up to %g s "
                        "(the setting worker_timeout).",
                        self._direction,
                        timeout,
                    )
            elif now - last_sign > grace:
                return False
            condition.wait(_POLL_SECONDS)
        return True


class ModelThreads:
    """A model's partners by direction, since a program may run forward in threads and backward in one."""

    def __init__(self) -> None:
        self.forward, self.backward = Partners("forward"), Partners("backward")


_models: weakref.WeakKeyDictionary[object, ModelThreads] = weakref.WeakKeyDictionary()


def of_current_model() -> ModelThreads:
    model = layers.current_model()
    return _models.get(model) or _models.setdefault(model, ModelThreads())


def model_failed() -> None:
    """This thread leaves its model by an exception, so the others must no longer count on it."""
    if (known := _models.get(layers.current_model())) is not None:
        known.forward.have_synchronized = known.backward.have_synchronized = False


def _forget_other_threads() -> None:
    global _first_call
    _first_call = threading.RLock()
    _waiting.clear()
    _models.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_other_threads)
