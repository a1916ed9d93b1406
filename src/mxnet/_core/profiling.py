"""Collects the profiler's events. The modes say whether operators and graphs are timed."""

from __future__ import annotations

import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from torch import Tensor

from mxnet._core import devices

OPERATORS, CUSTOM_OPERATORS, STORAGE = "operator", "Custom Operator", "Device Storage"


class Record(NamedTuple):
    """A span of ``value`` microseconds, a counter's new value, or an instant whose scope is ``value``."""

    kind: Literal["span", "counter", "instant"]
    category: str
    name: str
    microseconds: float
    value: Any
    thread: int


@dataclass
class Switches:
    memory: bool = False
    sink: Callable[[Record], None] | None = None


class _Inside(threading.local):
    custom_operator: str | None = None


switches = Switches()
_inside = _Inside()
_bytes_in_use: dict[str, int] = {}
_memory_lock = threading.RLock()  # re-entrant, because the collector may free a result at any point


def now() -> float:
    return time.perf_counter_ns() / 1000


def note(kind: Any, category: str, name: str, value: Any, start: float | None = None) -> None:
    if sink := switches.sink:
        sink(Record(kind, category, name, now() if start is None else start, value, threading.get_native_id()))


@contextmanager
def span(category: str, name: str) -> Iterator[None]:
    """Time a block, with the work that it starts on an accelerator."""
    devices.synchronize()
    start = now()
    yield
    devices.synchronize()
    note("span", category, name, now() - start, start)


def timed(name: str, compute: Callable[..., Any]) -> Callable[..., Any]:
    """An operator's function that also notes its time and the memory of its results."""

    def run(*tensors: Tensor, **keywords: Any) -> Any:
        outer = _inside.custom_operator
        category, label = (CUSTOM_OPERATORS, f"{outer}::{name}") if outer else (OPERATORS, name)
        if name == "Custom":
            _inside.custom_operator = keywords.get("op_type")
            category, label = CUSTOM_OPERATORS, f"{_inside.custom_operator}::pure_python"
        try:
            with span(category, label):
                results = compute(*tensors, **keywords)
        finally:
            _inside.custom_operator = outer
        if switches.memory:
            _track([results] if isinstance(results, Tensor) else results, tensors)
        return results

    return run


def _track(results: Any, inputs: tuple[Any, ...]) -> None:
    held = [each.untyped_storage() for each in inputs if isinstance(each, Tensor)]
    for result in results:
        if isinstance(result, Tensor) and not any(result.untyped_storage() is each for each in held):
            storage, name = result.untyped_storage(), f"Memory: {result.device.type}/{result.device.index or 0}"
            held.append(storage)
            _count_bytes(name, storage.nbytes())
            weakref.finalize(storage, _count_bytes, name, -storage.nbytes()).atexit = False


def _count_bytes(name: str, change: int) -> None:
    with _memory_lock:
        total = _bytes_in_use[name] = _bytes_in_use.get(name, 0) + change
    if switches.memory:
        note("counter", STORAGE, name, total)
