"""Configuring, starting and stopping the profiler, and writing out what it has."""

from __future__ import annotations

import atexit
import dataclasses
import os
import threading
import time
from typing import Any

from mxnet._core import modes, profiling
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import MXNetError, NotBuiltError, warn
from mxnet._core.formats.atomic import atomic_write
from mxnet._unbuilt.advice import SERVER_PROFILES
from mxnet.profiler._reports import Aggregate, as_json, as_table, chrome_trace

__all__ = [
    "dump",
    "dump_profile",
    "dumps",
    "pause",
    "profiler_set_config",
    "profiler_set_state",
    "resume",
    "set_config",
    "set_kvstore_handle",
    "set_state",
]

_SORT_KEYS = "total", "avg", "min", "max", "count"
_TRUTH = {"true": True, "1": True, "false": False, "0": False}

_PROCESS = """
profile_process
    Must be "worker": there are no parameter servers to profile.
"""


@dataclasses.dataclass
class _Config:
    filename: str = "profile.json"
    profile_all: bool = False
    profile_symbolic: bool = True
    profile_imperative: bool = True
    profile_memory: bool = True
    profile_api: bool = True
    continuous_dump: bool = True
    dump_period: float = 30
    aggregate_stats: bool = False


class _Profiler:
    def __init__(self) -> None:
        self.config, self.aggregate = _Config(), Aggregate()
        self.records: list[profiling.Record] = []
        self.has_run = self.running = self.paused = self.unwritten = False
        self.written_at = time.monotonic()
        self.process = os.getpid()
        self.lock = threading.RLock()

    def apply(self) -> None:
        config, switches, on = self.config, profiling.switches, self.running and not self.paused
        switches.sink = self.take if on else None
        modes.change(
            profile_operators=bool(on and (config.profile_all or config.profile_imperative)),
            profile_graphs=bool(on and (config.profile_all or config.profile_symbolic)),
        )
        switches.memory = on and (config.profile_all or config.profile_memory)

    def take(self, record: profiling.Record) -> None:
        with self.lock:
            self.records.append(record)
            self.unwritten = True
            if self.config.aggregate_stats:
                self.aggregate.add(record)
            due = self.config.continuous_dump and time.monotonic() - self.written_at >= self.config.dump_period
            if due and record.kind == "span":  # a counter may come from the collector, in the middle of a write
                self.write()

    def write(self) -> None:
        with self.lock:
            self.unwritten = False
            with atomic_write(self.config.filename, "w") as file:
                file.write(chrome_trace(list(self.records)))
            self.written_at = time.monotonic()


_profiler = _Profiler()


@atexit.register
def _write_the_rest() -> None:
    if _profiler.unwritten and _profiler.process == os.getpid():
        _profiler.write()


def _leave_to_parent() -> None:
    # A forked loader would overwrite the trace, or wait for a lock whose thread it lacks.
    _profiler.running, _profiler.lock = False, threading.RLock()
    _profiler.apply()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)


def _require_worker(profile_process: str) -> None:
    if profile_process == "server":
        raise NotBuiltError("Profiling a parameter server", SERVER_PROFILES.advice)
    if profile_process != "worker":
        raise KeyError(f"profile_process must be 'worker' or 'server', got {profile_process!r}.")


def _option(name: str, value: Any) -> Any:
    if name not in vars(_Config()):
        raise MXNetError(f"set_config() has no option {name!r}. The options are {', '.join(vars(_Config()))}.")
    try:
        if name == "filename":
            return os.path.abspath(value)
        return float(value) if name == "dump_period" else _TRUTH[str(value).lower()]
    except (KeyError, TypeError, ValueError):
        expected = {"filename": "a path", "dump_period": "a number of seconds"}.get(name, "True or False")
        raise MXNetError(f"set_config(): {name} must be {expected}, got {value!r}.") from None


@fill_doc(process=_PROCESS)
def set_config(**kwargs: Any) -> None:
    """Choose what is recorded and where it goes. Options that are left out get their defaults again.

    Parameters
    ----------
    filename
        Where the trace goes, in the format of Chrome's trace viewer. "profile.json" by default.
    profile_imperative, profile_symbolic, profile_memory
        Record eager operators, graphs, and memory. All are on by default.
    profile_all
        Record those three, whatever their own options say.
    profile_api
        Has no effect.
    aggregate_stats
        Keep the totals that ``dumps`` reports. Off by default.
    continuous_dump, dump_period
        Whether the trace is also written during a run, and after how many seconds. By default it is, every 30.
    {process}
    """
    _require_worker(kwargs.pop("profile_process", "worker"))
    config = _Config(**{name: _option(name, value) for name, value in kwargs.items()})
    if not _profiler.unwritten and config.filename != _profiler.config.filename:
        _profiler.records = []
    _profiler.config = config
    _profiler.apply()


@fill_doc(process=_PROCESS)
def set_state(state: str = "stop", profile_process: str = "worker") -> None:
    """Start or stop recording.

    Parameters
    ----------
    state
        "run" or "stop".
    {process}
    """
    _require_worker(profile_process)
    if state not in ("run", "stop"):
        raise KeyError(f"The profiler's state must be 'run' or 'stop', got {state!r}.")
    _profiler.running, _profiler.paused, _profiler.written_at = state == "run", False, time.monotonic()
    _profiler.has_run |= _profiler.running
    _profiler.apply()


@fill_doc(process=_PROCESS)
def pause(profile_process: str = "worker") -> None:
    """Record nothing until ``resume``.

    Parameters
    ----------
    {process}
    """
    _require_worker(profile_process)
    _profiler.paused = True
    _profiler.apply()


@fill_doc(process=_PROCESS)
def resume(profile_process: str = "worker") -> None:
    """Go on recording.

    Parameters
    ----------
    {process}
    """
    set_state("run", profile_process)


@fill_doc(process=_PROCESS)
def dump(finished: bool = True, profile_process: str = "worker") -> None:
    """Write the trace to the ``filename`` of ``set_config``. The profiler must have run.

    Parameters
    ----------
    finished
        Also stop the profiler, so that its next run starts a new trace.
    {process}
    """
    _require_worker(profile_process)
    if not _profiler.has_run:
        raise MXNetError("The profiler has not run, so there is no trace. Call mx.profiler.set_state('run') first.")
    if finished:
        set_state("stop")
    if _profiler.records or not os.path.exists(_profiler.config.filename):
        _profiler.write()
    if finished:
        _profiler.records = []


def dumps(reset: bool = False, format: str = "table", sort_by: str = "total", ascending: bool = False) -> str:
    """Each name's count and times, as text. It is empty without ``set_config(aggregate_stats=True)``.

    Parameters
    ----------
    reset
        Start the totals again afterwards.
    format
        "table" or "json".
    sort_by
        The figure that orders the rows: "total", "avg", "min", "max" or "count".
    ascending
        Put the smallest first.
    """
    for name, value, choices in (
        ("reset", reset, (False, True)),
        ("format", format, ("table", "json")),
        ("sort_by", sort_by, _SORT_KEYS),
        ("ascending", ascending, (False, True)),
    ):
        if value not in choices:
            raise AssertionError(f"dumps(): {name} must be one of {choices}, got {value!r}.")
    with _profiler.lock:
        figures = _profiler.aggregate.figures(sort_by, ascending)
        if reset:
            _profiler.aggregate = Aggregate()
    if not _profiler.config.aggregate_stats:
        return ""
    return as_json(figures) if format == "json" else as_table(figures)


def set_kvstore_handle(handle: Any) -> None:
    """Raise NotBuiltError: MXNet reached its parameter servers through the store ``handle``, and there are none."""
    _require_worker("server")


def profiler_set_config(mode: str = "symbolic", filename: str = "profile.json") -> None:
    """The older ``set_config``: ``mode`` is "symbolic" or "all", and the trace goes to ``filename``."""
    warn("profiler_set_config() is deprecated: use set_config().")
    set_config(**{"profile_imperative": False, f"profile_{mode}": True}, filename=filename)


def profiler_set_state(state: str = "stop") -> None:
    """The older name of ``set_state``: ``state`` is "run" or "stop"."""
    warn("profiler_set_state() is deprecated: use set_state().")
    set_state(state)


def dump_profile() -> None:
    """The older name of ``dump``."""
    warn("dump_profile() is deprecated: use dump().")
    dump()
