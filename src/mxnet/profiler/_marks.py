"""What a program adds to a profile itself: spans, counters and markers, grouped in domains."""

from __future__ import annotations

from typing import Self

from mxnet._core import profiling
from mxnet._core.errors import MXNetError

__all__ = ["Counter", "Domain", "Event", "Frame", "Marker", "Task"]

_SCOPES = "global", "process", "thread", "task", "marker"


class _Named:
    name: str

    def __str__(self) -> str:
        return self.name


class Domain(_Named):
    """A group of tasks, frames, counters and markers."""

    def __init__(self, name: str) -> None:
        self.name = name

    def new_task(self, name: str) -> Task:
        return Task(self, name)

    def new_frame(self, name: str) -> Frame:
        return Frame(self, name)

    def new_counter(self, name: str, value: int | None = None) -> Counter:
        return Counter(self, name, value)

    def new_marker(self, name: str) -> Marker:
        return Marker(self, name)


class _Span(_Named):
    def __init__(self, category: str, name: str) -> None:
        self._category, self.name = category, name
        self._started: float | None = None

    def start(self) -> None:
        self._started = profiling.now()

    def stop(self) -> None:
        if self._started is None:
            raise MXNetError(
                f"The profiler's {type(self).__name__.lower()} {self.name!r} has not started. Call start()."
            )
        profiling.note("span", self._category, self.name, profiling.now() - self._started, self._started)


class Task(_Span):
    """A piece of one thread's work, from ``start()`` to ``stop()``. Tasks may nest."""

    def __init__(self, domain: Domain, name: str) -> None:
        super().__init__(domain.name, name)


class Frame(_Span):
    """A stretch of the whole process's time, such as one batch, from ``start()`` to ``stop()``."""

    def __init__(self, domain: Domain, name: str) -> None:
        super().__init__(f"{domain.name},frame", name)


class Event(_Span):
    """A span from ``start()`` to ``stop()`` that belongs to no domain."""

    def __init__(self, name: str) -> None:
        super().__init__("event", name)


class Counter(_Named):
    """A number whose changes the trace plots. ``+=`` and ``-=`` work too."""

    def __init__(self, domain: Domain, name: str, value: int | None = None) -> None:
        self._category, self.name, self._value = domain.name, name, 0
        if value is not None:
            self.set_value(value)

    def set_value(self, value: int) -> None:
        self._value = int(value)
        profiling.note("counter", self._category, self.name, self._value)

    def increment(self, delta: int = 1) -> None:
        self.set_value(self._value + delta)

    def decrement(self, delta: int = 1) -> None:
        self.increment(-delta)

    def __iadd__(self, delta: int) -> Self:
        self.increment(delta)
        return self

    def __isub__(self, delta: int) -> Self:
        self.decrement(delta)
        return self


class Marker(_Named):
    """A name for instants."""

    def __init__(self, domain: Domain, name: str) -> None:
        self.domain, self.name = domain, name

    def mark(self, scope: str = "process") -> None:
        """Mark this instant, for the ``global`` trace or for this ``process``, ``thread``, ``task`` or ``marker``."""
        if scope not in _SCOPES:
            raise MXNetError(f"The scope of a marker must be one of {', '.join(_SCOPES)}, got {scope!r}.")
        profiling.note("instant", f"{self.domain.name},instant_marker", self.name, scope)
