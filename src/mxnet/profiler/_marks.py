"""What a program adds to a profile itself: spans, counters and markers, grouped in domains."""

from __future__ import annotations

from typing import Self

from mxnet._core import profiling
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import MXNetError

__all__ = ["Counter", "Domain", "Event", "Frame", "Marker", "Task"]

_SCOPES = "global", "process", "thread", "task", "marker"

_MARK = """
domain
    The ``Domain`` that it belongs to.
name
    What the trace calls it.
"""


class _Named:
    name: str

    def __str__(self) -> str:
        return self.name


class Domain(_Named):
    """A group of tasks, frames, counters and markers. Its ``name`` is their category in the trace."""

    def __init__(self, name: str) -> None:
        self.name = name

    def new_task(self, name: str) -> Task:
        """A ``Task`` called ``name`` in this domain."""
        return Task(self, name)

    def new_frame(self, name: str) -> Frame:
        """A ``Frame`` called ``name`` in this domain."""
        return Frame(self, name)

    def new_counter(self, name: str, value: int | None = None) -> Counter:
        """A ``Counter`` called ``name`` in this domain, which starts at ``value``, or else at 0."""
        return Counter(self, name, value)

    def new_marker(self, name: str) -> Marker:
        """A ``Marker`` called ``name`` in this domain."""
        return Marker(self, name)


class _Span(_Named):
    def __init__(self, category: str, name: str) -> None:
        self._category, self.name = category, name
        self._started: float | None = None

    def start(self) -> None:
        """Note the time at which the span begins."""
        self._started = profiling.now()

    def stop(self) -> None:
        """Record the span since the last ``start``, if the profiler is running."""
        if self._started is None:
            raise MXNetError(
                f"The profiler's {type(self).__name__.lower()} {self.name!r} has not started. Call start()."
            )
        profiling.note("span", self._category, self.name, profiling.now() - self._started, self._started)


@fill_doc(mark=_MARK)
class Task(_Span):
    """A piece of one thread's work, from ``start()`` to ``stop()``. Tasks may nest.

    Parameters
    ----------
    {mark}
    """

    def __init__(self, domain: Domain, name: str) -> None:
        super().__init__(domain.name, name)


@fill_doc(mark=_MARK)
class Frame(_Span):
    """A stretch of the whole process's time, such as one batch, from ``start()`` to ``stop()``.

    Parameters
    ----------
    {mark}
    """

    def __init__(self, domain: Domain, name: str) -> None:
        super().__init__(f"{domain.name},frame", name)


class Event(_Span):
    """A span called ``name``, from ``start()`` to ``stop()``, that belongs to no domain."""

    def __init__(self, name: str) -> None:
        super().__init__("event", name)


@fill_doc(mark=_MARK)
class Counter(_Named):
    """A number whose changes the trace plots. ``+=`` and ``-=`` work too.

    Parameters
    ----------
    {mark}
    value
        The first value. With None it is 0, and nothing is recorded until it changes.
    """

    def __init__(self, domain: Domain, name: str, value: int | None = None) -> None:
        self._category, self.name, self._value = domain.name, name, 0
        if value is not None:
            self.set_value(value)

    def set_value(self, value: int) -> None:
        """Make the counter ``value``, as an integer, and record that if the profiler is running."""
        self._value = int(value)
        profiling.note("counter", self._category, self.name, self._value)

    def increment(self, delta: int = 1) -> None:
        """Add ``delta``, and record the new value."""
        self.set_value(self._value + delta)

    def decrement(self, delta: int = 1) -> None:
        """Subtract ``delta``, and record the new value."""
        self.increment(-delta)

    def __iadd__(self, delta: int) -> Self:
        self.increment(delta)
        return self

    def __isub__(self, delta: int) -> Self:
        self.decrement(delta)
        return self


@fill_doc(mark=_MARK)
class Marker(_Named):
    """A name for instants, which ``mark`` puts in the trace.

    Parameters
    ----------
    {mark}
    """

    def __init__(self, domain: Domain, name: str) -> None:
        self.domain, self.name = domain, name

    def mark(self, scope: str = "process") -> None:
        """Mark this instant. ``scope`` is what it concerns: "global", "process", "thread", "task" or "marker"."""
        if scope not in _SCOPES:
            raise MXNetError(f"The scope of a marker must be one of {', '.join(_SCOPES)}, got {scope!r}.")
        profiling.note("instant", f"{self.domain.name},instant_marker", self.name, scope)
