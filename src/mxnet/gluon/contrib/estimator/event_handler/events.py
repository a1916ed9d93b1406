"""The mixins by which a handler subscribes to events."""

from __future__ import annotations

from typing import Any

from mxnet.gluon.contrib.estimator.utils import _listed


class EventHandler:
    """The base of all handlers. Those with a lower attribute ``priority`` are called first."""


class TrainBegin(EventHandler):
    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        """Called once, before the first epoch of ``fit``."""


class TrainEnd(EventHandler):
    def train_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        """Called once, after the last epoch of ``fit``."""


class EpochBegin(EventHandler):
    def epoch_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        """Called before each pass over the data."""


class EpochEnd(EventHandler):
    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> bool | None:
        """Called after each pass over the data, also one that was cut short. True ends training."""
        return False


class BatchBegin(EventHandler):
    def batch_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        """Called with the keyword ``batch``."""


class BatchEnd(EventHandler):
    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> bool | None:
        """Called with the keywords ``batch`` and, as lists by context, ``pred``, ``label`` and ``loss``.

        True ends training.
        """
        return False


EVENTS = {
    "train_begin": TrainBegin,
    "epoch_begin": EpochBegin,
    "batch_begin": BatchBegin,
    "batch_end": BatchEnd,
    "epoch_end": EpochEnd,
    "train_end": TrainEnd,
}


def _check_event_handlers(handlers: Any) -> list[EventHandler]:
    """A new list of one handler, several or none."""
    for handler in (listed := _listed(handlers)):
        if not isinstance(handler, EventHandler):
            raise ValueError(
                f"An event handler must derive from a mixin such as EpochEnd or BatchEnd, got {handler!r}."
            )
    return listed


def is_due(count: int, period: int | None) -> bool:
    """Whether ``count`` finished batches or epochs complete a period. None and 0 mean never."""
    return bool(period and count % period == 0)
