"""The workers of a job, and the exchanges between them.

A collective whose sizes differ between workers aborts or hangs. So every exchange starts with a roll call: a message
of a size that all know, which says what its sender is doing. Small values travel in the roll call itself.
"""

from __future__ import annotations

import atexit
import functools
import hashlib
import json
import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import zip_longest
from typing import Any, NamedTuple

import torch
import torch.distributed as dist
from torch import Tensor

from mxnet._core import settings
from mxnet._core.distributed import environment, rendezvous
from mxnet._core.errors import MXNetError

_HEADER = 2  # a digest of the activity, and the number of values
_FIRST_WIDTH = 128


class Activity(NamedTuple):
    """What a worker is doing, which must be what all are doing."""

    verb: str  # completes "worker 1 is ..."
    terms: Sequence[str] = ()
    labels: Sequence[str] = ()  # a name for each term, for errors. Automatic names may differ between workers.
    advice: str = "Every worker must build the same model."

    def digest(self) -> int:
        text = "\n".join([self.verb, *self.terms]).encode()
        return int.from_bytes(hashlib.blake2b(text, digest_size=6).digest())  # exact in a float64


class Workers:
    """This process's view of the job."""

    def __init__(self) -> None:
        self.rank, self.size = dist.get_rank(), dist.get_world_size()
        self._timeout = settings.current.worker_timeout
        # For tensors on the CPU. None is the default group, but a program's own may be NCCL's, which takes none.
        self.cpu_group: dist.ProcessGroup | None = None
        if "cpu:" not in dist.get_backend_config():
            self.cpu_group = dist.new_group(backend="gloo", timeout=timedelta(seconds=self._timeout))
        self._process = os.getpid()
        self._width = _FIRST_WIDTH
        self._lock = threading.RLock()
        self._failure: str | None = None

    @contextmanager
    def exchanging(self, activity: Activity) -> Iterator[None]:
        """Hold the connection for a run of collectives, and put their failure into words."""
        if os.getpid() != self._process:
            raise MXNetError(f"A forked process is {activity.verb}, but only its parent is one of the workers.")
        with self._lock:
            if self._failure:
                raise MXNetError(self._failure)
            try:
                yield
            except (MXNetError, torch.OutOfMemoryError):
                raise
            except RuntimeError as error:
                self._failure = self._lost(activity, error)
                raise MXNetError(self._failure) from error

    def _lost(self, activity: Activity, error: RuntimeError) -> str:
        cause = "another worker was killed or has exited, or the connection to it was lost"
        if "timed out" in str(error).lower() or "timeout" in str(error).lower():
            cause = (
                f"another worker has not answered in {self._timeout:g} s (the setting worker_timeout). It is stuck, "
                "killed, out of reach or busy with something else"
            )
        return (
            f"Worker {self.rank} of {self.size} stops while {activity.verb}: {cause}. See that worker's output, and "
            "start the job again from its last checkpoint."
        )

    def gather(self, activity: Activity, values: Tensor | Sequence[float] = ()) -> Tensor:
        """Each worker's values, as the rows of a float64 matrix on the CPU. Shorter rows end in zeros."""
        own = torch.as_tensor(values, dtype=torch.float64, device="cpu").flatten()
        with self.exchanging(activity):
            digests, longest, rows = self._roll_call(activity.digest(), own)
            if len(set(digests)) > 1:
                raise _disagreement([Activity(*each) for each in self._gather_json(list(activity))])
            if longest > self._width:  # all have seen that, so all widen alike
                self._width = longest
                rows = self._roll_call(0, own)[2]
        return rows[:, :longest]

    def gather_json(self, activity: Activity, value: Any) -> list[Any]:
        """Each worker's plain data."""
        with self.exchanging(activity):
            self.gather(activity)
            return self._gather_json(value)

    def _roll_call(self, digest: int, values: Tensor) -> tuple[list[float], int, Tensor]:
        message = torch.zeros(_HEADER + self._width, dtype=torch.float64)
        message[0], message[1] = digest, len(values)
        if len(values) <= self._width:
            message[_HEADER : _HEADER + len(values)] = values
        rows = self._all_gather(message)
        digests, counts = rows[:, :_HEADER].T.tolist()
        return digests, int(max(counts)), rows[:, _HEADER:]

    def _gather_json(self, value: Any) -> list[Any]:
        text = json.dumps(value).encode()
        longest = int(self._all_gather(torch.tensor([len(text)])).max())
        rows = self._all_gather(torch.frombuffer(bytearray(text.ljust(longest)), dtype=torch.uint8))
        return [json.loads(row.numpy().tobytes()) for row in rows]

    def _all_gather(self, message: Tensor) -> Tensor:
        rows = message.new_empty((self.size, len(message)))
        dist.all_gather(list(rows), message, group=self.cpu_group)
        return rows


def _disagreement(activities: Sequence[Activity]) -> MXNetError:
    first = activities[0]
    rank, other = next((rank, each) for rank, each in enumerate(activities) if each.digest() != first.digest())
    if other.verb != first.verb:
        return MXNetError(
            f"The workers are out of step: worker 0 is {first.verb}, but worker {rank} is {other.verb}. All must run "
            "the same model, make the same calls in the same order, and take the same number of steps."
        )
    place = next(place for place, (a, b) in enumerate(zip_longest(first.terms, other.terms)) if a != b)
    ours, theirs = (_term(activity, place) for activity in (first, other))
    return MXNetError(
        f"The workers differ while {first.verb}: worker 0 has {ours}, where worker {rank} has {theirs}. {first.advice}"
    )


def _term(activity: Activity, place: int) -> str:
    if place >= len(activity.terms):
        return "nothing"
    return f"{activity.labels[place]} {activity.terms[place]}" if activity.labels else activity.terms[place]


_joining = threading.Lock()


def current() -> Workers | None:
    """The workers, who meet on the first call. None for a process that trains alone."""
    with _joining:
        _start_group()
        # Being alone is not remembered, since a program may start its own group later.
        return _join() if _has_group() else None


def _has_group() -> bool:
    return dist.is_available() and dist.is_initialized()


@functools.cache
def _start_group() -> None:
    if not _has_group() and (job := environment.job()) is not None:
        rendezvous.join(job)
        atexit.register(_leave, os.getpid())


@functools.cache
def _join() -> Workers | None:
    workers = Workers()
    workers.gather(Activity("joining the job"))  # so that the store's host does not end while others still read it
    return workers if workers.size > 1 else None


def _leave(process: int) -> None:
    if os.getpid() == process and dist.is_initialized():
        # Gloo's threads need the GIL to free the last exchange, and PyTorch 2.6 holds it while it waits for them.
        time.sleep(0.1)
        dist.destroy_process_group()
