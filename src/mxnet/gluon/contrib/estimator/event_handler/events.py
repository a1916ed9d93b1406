"""The mixins by which a handler subscribes to events."""

from __future__ import annotations

from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet.gluon.contrib.estimator.utils import _listed

_ARGUMENTS = """
estimator
    The ``Estimator`` that is running.
*args
    Empty: all details of an event come as keywords.
"""


class EventHandler:
    """The base of all handlers. Those with a lower attribute ``priority`` are called first."""


class TrainBegin(EventHandler):
    """Derive a handler from it to have ``train_begin`` called when ``fit`` starts."""

    @fill_doc(arguments=_ARGUMENTS)
    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        """Called once, before the first epoch of ``fit``.

        Parameters
        ----------
        {arguments}
        """


class TrainEnd(EventHandler):
    """Derive a handler from it to have ``train_end`` called when ``fit`` finishes."""

    @fill_doc(arguments=_ARGUMENTS)
    def train_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        """Called once, after the last epoch of ``fit``.

        Parameters
        ----------
        {arguments}
        """


class EpochBegin(EventHandler):
    """Derive a handler from it to have ``epoch_begin`` called before each pass over the data."""

    @fill_doc(arguments=_ARGUMENTS)
    def epoch_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        """Called before each pass over the data.

        Parameters
        ----------
        {arguments}
        """


class EpochEnd(EventHandler):
    """Derive a handler from it to have ``epoch_end`` called after each pass over the data."""

    @fill_doc(arguments=_ARGUMENTS)
    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> bool | None:
        """Called after each pass over the data, also one that was cut short. True ends training.

        Parameters
        ----------
        {arguments}
        """
        return False


class BatchBegin(EventHandler):
    """Derive a handler from it to have ``batch_begin`` called before each batch."""

    @fill_doc(arguments=_ARGUMENTS)
    def batch_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        """Called before each batch is run.

        Parameters
        ----------
        {arguments}
        **kwargs
            ``batch``, as the loader gave it.
        """


class BatchEnd(EventHandler):
    """Derive a handler from it to have ``batch_end`` called after each batch."""

    @fill_doc(arguments=_ARGUMENTS)
    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> bool | None:
        """Called after each batch is run. True ends training.

        Parameters
        ----------
        {arguments}
        **kwargs
            ``batch``, and ``pred``, ``label`` and ``loss`` as lists with an entry for each context.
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
