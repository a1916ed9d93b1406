"""Runs one program as several workers on this machine, and sees to it that they end together."""

from __future__ import annotations

import contextlib
import ctypes
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from typing import NoReturn

_LOOPBACK = "127.0.0.1"
_GRACE_SECONDS = 10.0  # for the others to notice a failure and report it, and again for them to obey a request to end
_POLL_SECONDS = 0.05
_SET_PARENT_DEATH_SIGNAL = 1  # for Linux's prctl


def run_workers(command: Sequence[str], count: int) -> int:
    """The exit status is 0, or that of the first worker to fail."""
    signal.signal(signal.SIGTERM, _exit_on_signal)
    processes: list[subprocess.Popen[bytes]] = []
    with _reserved_port() as port:
        try:
            for rank in range(count):
                stdin, environment = subprocess.DEVNULL if rank else None, _environment(rank, count, port)
                prepare = _end_with_parent if sys.platform == "linux" else None
                processes.append(subprocess.Popen(command, stdin=stdin, env=environment, preexec_fn=prepare))
            return _watch(processes)
        except KeyboardInterrupt:  # the terminal has told the workers too
            _wait(processes, _GRACE_SECONDS / 5)
            return 128 + signal.SIGINT
        finally:
            _stop(processes)


def _exit_on_signal(number: int, frame: object) -> NoReturn:
    sys.exit(128 + number)


def _end_with_parent() -> None:
    ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)


@contextlib.contextmanager
def _reserved_port() -> Iterator[int]:
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind((_LOOPBACK, 0))
        port = holder.getsockname()[1]
        if sys.platform != "linux":  # which lets worker 0 listen on a port that is held, but gives it to nobody else
            holder.close()
        yield port


def _environment(rank: int, count: int, port: int) -> dict[str, str]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    job = {
        **dict.fromkeys(["RANK", "LOCAL_RANK", "DMLC_WORKER_ID"], rank),
        **dict.fromkeys(["WORLD_SIZE", "LOCAL_WORLD_SIZE", "DMLC_NUM_WORKER"], count),
        "MASTER_ADDR": _LOOPBACK,
        "MASTER_PORT": port,
        "DMLC_ROLE": "worker",
        "TORCHELASTIC_USE_AGENT_STORE": False,
    }
    return {"OMP_NUM_THREADS": str(max(cores // count, 1)), **os.environ, **{name: str(job[name]) for name in job}}


def _watch(processes: Sequence[subprocess.Popen[bytes]]) -> int:
    while True:
        statuses = [process.poll() for process in processes]
        # A signal is a cause of failure, where an error may be the others' answer to it.
        if failures := sorted((status > 0, rank, status) for rank, status in enumerate(statuses) if status):
            break
        if None not in statuses:
            return 0
        time.sleep(_POLL_SECONDS)
    _, rank, status = failures[0]
    _wait(processes, min(_GRACE_SECONDS, float(os.environ.get("REGLUON_WORKER_TIMEOUT") or _GRACE_SECONDS)))
    ending = f"exited with status {status}" if status > 0 else f"was killed ({signal.strsignal(-status)})"
    print(f"regluon: worker {rank} of {len(processes)} {ending}, so the job stops.", file=sys.stderr)
    return status if status > 0 else 128 - status


def _wait(processes: Sequence[subprocess.Popen[bytes]], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for process in processes:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(max(deadline - time.monotonic(), 0))


def _stop(processes: Sequence[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    _wait(processes, _GRACE_SECONDS)
    for process in processes:
        process.kill()
        process.wait()
