"""Pools of worker processes that seed each task, and report a worker's death instead of waiting for it.

Each worker has a connection of its own and answers in order, so the parent needs no threads.
"""

from __future__ import annotations

import collections
import math
import multiprocessing
import os
import pickle
import queue
import random
import signal
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.reduction import ForkingPickler
from typing import Any, NamedTuple

import numpy as np
import torch

from mxnet._core import modes, rng, settings
from mxnet._core.dataloader import transport
from mxnet._core.devices import CPU

_LONGEST_WAIT = 2e6  # seconds; poll() counts milliseconds in 32 bits
_parent_ends: weakref.WeakSet[Any] = weakref.WeakSet()


def _close_parent_ends() -> None:
    for connection in list(_parent_ends):
        connection.close()


if hasattr(os, "register_at_fork"):
    # A worker ends when its connection closes, so no process but its parent may hold the other end.
    os.register_at_fork(after_in_child=_close_parent_ends)


class _Worker(NamedTuple):
    process: Any
    connection: Any
    awaited: collections.deque[weakref.ref[Task]]


class _Setup(NamedTuple):
    settings: dict[str, Any]
    modes: dict[str, Any]
    initializer: Callable[..., None]
    initargs: Sequence[Any]


def _start_method() -> str:
    """The program's choice, or else the system's default, but on Linux ``fork``, which MXNet's programs count on.

    Python 3.14 made ``forkserver`` the default there, and reports it as chosen once anything, even a progress bar,
    has made a lock. So choosing the default counts as no choice.
    """
    default = multiprocessing.get_all_start_methods()[0]
    method = multiprocessing.get_start_method(allow_none=True) or default
    return "fork" if sys.platform == "linux" and method == default else method


def _sent_after_start(setup: _Setup, method: str) -> memoryview | bytes | None:
    """The pickled set-up, or None if workers inherit it.

    A spawned worker that dies at its start would leave ``start()`` writing a large data set for ever.
    """
    if method == "fork":
        return None
    try:
        return ForkingPickler.dumps(setup)
    except RuntimeError:  # it holds something, such as a lock between processes, that only start() can hand over
        return None
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise TypeError(
            f"The DataLoader's workers are started by {method!r}, so the data set and batchify_fn must be picklable: "
            f"{error}. Define functions and classes at the top of a module, or pass thread_pool=True."
        ) from error


class Task:
    """A call that a worker will answer. If nobody keeps it, its answer is dropped."""

    def __init__(self, pool: WorkerPool, worker: _Worker) -> None:
        self._pool, self._worker = pool, worker
        self._answer: tuple[bytes, list[np.ndarray]] | None = None

    def get(self, timeout: float | None = None) -> Any:
        """The call's result, or its exception."""
        deadline = None if timeout is None else time.monotonic() + timeout
        with self._pool._receiving:
            while self._answer is None:
                self._pool._receive(self._worker, deadline)
        succeeded, value = transport.unpack(*self._answer)
        if succeeded:
            return value
        try:
            raise value
        finally:
            del value  # else the exception and this frame would keep each other, and the pool, alive


class WorkerPool:
    """Processes that first run ``initializer(*initargs)``, and then take tasks in turn."""

    def __init__(self, size: int, initializer: Callable[..., None], initargs: Sequence[Any]) -> None:
        self._workers: list[_Worker] = []
        self._owner = os.getpid()
        self._seed = self._submitted = 0
        self._sending, self._receiving = threading.Lock(), threading.Lock()  # several threads may share a loader
        self.terminate = weakref.finalize(self, _stop, self._workers, self._owner)
        inherited = {name: getattr(modes.thread.modes, name) for name in ("numpy_shapes", "numpy_arrays", "precision")}
        setup = _Setup(dict(vars(settings.current)), inherited, initializer, initargs)
        method = _start_method()
        context: Any = multiprocessing.get_context(method)
        sent = _sent_after_start(setup, method)
        for _ in range(size):
            ours, theirs = context.Pipe()
            _parent_ends.add(ours)
            process = context.Process(target=_serve, args=(theirs, None if sent else setup), daemon=True)
            with theirs:
                process.start()
            self._workers.append(_Worker(process, ours, collections.deque()))
        for worker in self._workers if sent else ():
            self._send(worker, sent)

    @property
    def is_running(self) -> bool:
        return self.terminate.alive and self._owner == os.getpid()

    def reseed(self) -> None:
        """Draw from ``mx.random`` the number that, with its position, seeds each task from now on."""
        self._seed, self._submitted = _draw_seed(), 0

    def apply_async(self, function: Callable[..., Any], args: Sequence[Any] = ()) -> Task:
        self._check_running()
        with self._sending:
            worker = self._workers[self._submitted % len(self._workers)]
            message = ForkingPickler.dumps(((self._seed, self._submitted), function, args))
            self._submitted += 1
            task = Task(self, worker)
            worker.awaited.append(weakref.ref(task))
            self._send(worker, message)
        return task

    def _check_running(self) -> None:
        if not self.is_running:
            raise RuntimeError("This DataLoader's workers have been stopped. Start a new loop over it.")

    def _send(self, worker: _Worker, message: Any) -> None:
        try:
            worker.connection.send_bytes(message)
        except OSError:
            pass  # the worker has died, which is reported when its answer is due
        except BaseException:
            self.terminate()  # half a message may be on its way
            raise

    def _receive(self, worker: _Worker, deadline: float | None) -> None:
        """Take the worker's next answer. Any failure stops the pool, since half an answer may have been read."""
        self._check_running()
        try:
            patience = None if deadline is None else min(max(0.0, deadline - time.monotonic()), _LONGEST_WAIT)
            if not (ready := wait([worker.connection, worker.process.sentinel], patience)):
                raise multiprocessing.TimeoutError
            try:
                answer = transport.receive(worker.connection) if worker.connection in ready else None
            except (EOFError, ConnectionError):
                answer = None
            if answer is None:
                raise RuntimeError(_exit_message(worker.process))
            if (task := worker.awaited.popleft()()) is not None:
                task._answer = answer
        except BaseException:
            self.terminate()
            raise


class WatchedPool:
    """Seeds and watches the tasks of a ``multiprocessing.Pool`` that another library has made.

    Left to itself, such a pool replaces a dead worker, and never answers the task that it had.
    """

    def __init__(self, pool: Any) -> None:
        self._pool, self._processes = pool, list(getattr(pool, "_pool", ()))
        self._seed, self._submitted = _draw_seed(), 0

    def apply_async(self, function: Callable[..., Any], args: Sequence[Any] = ()) -> WatchedTask:
        result = self._pool.apply_async(_call_seeded, ((self._seed, self._submitted), function, args))
        self._submitted += 1
        return WatchedTask(result, self._processes)


class WatchedTask(NamedTuple):
    result: Any
    processes: list[Any]

    def get(self, timeout: float | None = None) -> Any:
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        while not self.result.ready() and time.monotonic() < deadline:
            for process in self.processes:
                if process.exitcode:  # one that has done its share of tasks ends with 0
                    raise RuntimeError(_exit_message(process))
            self.result.wait(0.1)
        return self.result.get(0)


def _exit_message(process: Any) -> str:
    process.join(5)
    code = process.exitcode
    if code is not None and code < 0:
        cause = f"was killed by signal {-code} ({signal.strsignal(-code)}), as happens on a crash or a lack of memory"
    else:
        cause = f"exited with status {code}. Unless workers are forked, a script needs `if __name__ == '__main__':`"
    return f"The DataLoader's worker process {process.pid} {cause}. To find the cause, run with num_workers=0."


def _stop(workers: list[_Worker], owner: int) -> None:
    if owner != os.getpid():
        return
    for worker in workers:
        worker.process.kill()
    for worker in workers:
        worker.process.join()
        worker.connection.close()
    workers.clear()


def _serve(connection: Any, setup: _Setup | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    values, inherited, initializer, initargs = setup or connection.recv()
    settings.Change(**values)
    modes.change(**inherited)
    _use_one_thread()
    initializer(*initargs)
    # Threads do the reading and the writing, so that neither side ever waits on a full connection.
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    answers: queue.SimpleQueue[transport.Parcel] = queue.SimpleQueue()
    for step in lambda: tasks.put(connection.recv_bytes()), lambda: transport.send(connection, answers.get()):
        threading.Thread(target=_repeat_while_connected, args=(step,), daemon=True).start()
    while True:
        answer = _answer(tasks.get())
        for stream in sys.stdout, sys.stderr:  # workers end by being killed
            with suppress(AttributeError, OSError, ValueError):
                stream.flush()
        answers.put(answer)


def _repeat_while_connected(step: Callable[[], None]) -> None:
    try:
        while True:
            step()
    finally:
        os._exit(1)


def _use_one_thread() -> None:
    torch.set_num_threads(1)
    os.environ["OPENCV_FOR_THREADS_NUM"] = "1"
    if "cv2" in sys.modules:
        sys.modules["cv2"].setNumThreads(0)


def _draw_seed() -> int:
    return int(torch.randint(2**62, (), generator=rng.generator(CPU)))


def _call_seeded(entropy: tuple[int, int], function: Callable[..., Any], args: Sequence[Any]) -> Any:
    ours, numpy_high, numpy_low, python = np.random.SeedSequence(entropy).generate_state(4).tolist()
    rng.seed(ours)
    np.random.seed([numpy_high, numpy_low])
    random.seed(python << 64)  # with the same words, Python's generator would repeat NumPy's
    return function(*args)


def _answer(task: bytes) -> transport.Parcel:
    try:
        return transport.pack((True, _call_seeded(*pickle.loads(task))))
    except Exception as error:
        return transport.pack((False, _portable(error)))


def _portable(error: Exception) -> Exception:
    """The exception with its traceback as a note, or a stand-in for one that does not survive pickling."""
    note = f"Raised in the DataLoader's worker process {os.getpid()}:\n{traceback.format_exc()}"
    try:
        copy = pickle.loads(pickle.dumps(error))
    except Exception:
        copy = RuntimeError(f"{type(error).__name__}: {error}")
    copy.add_note(note)
    return copy
