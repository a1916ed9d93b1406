"""The handlers that do an estimator's work: updating weights, updating metrics and validating."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mxnet.gluon.contrib.estimator.event_handler.events import BatchEnd, EpochBegin, EpochEnd, TrainBegin, is_due
from mxnet.gluon.contrib.estimator.utils import _check_metrics, _listed
from mxnet.metric import Loss


class GradientUpdateHandler(BatchEnd):
    """Takes the trainer's step after each batch. The batch size is the number of losses.

    Handlers run from the lowest ``priority`` up, so one that changes the gradients needs a lower one than this.
    """

    def __init__(self, priority: float = -2000) -> None:
        self.priority = priority

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        estimator.trainer.step(sum(len(losses) for losses in _listed(kwargs["loss"])))


class MetricHandler(EpochBegin, BatchEnd):
    """Resets ``metrics`` for each epoch and updates them with each batch. A ``metric.Loss`` is given the losses.

    Parameters
    ----------
    metrics
        One metric or a list, from the estimator's ``train_metrics`` or ``val_metrics``.
    priority
        Handlers run from the lowest up. The default is after the update of the weights, and before logging.
    """

    def __init__(self, metrics: Any, priority: float = -1000) -> None:
        self.metrics, self.priority = _check_metrics(metrics), priority

    def epoch_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        for metric in self.metrics:
            metric.reset()

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        for metric in self.metrics:
            metric.update(kwargs["label"], kwargs["loss" if isinstance(metric, Loss) else "pred"])


class ValidationHandler(TrainBegin, BatchEnd, EpochEnd):
    """Validates at intervals during training.

    Parameters
    ----------
    val_data
        The ``DataLoader`` to validate on.
    eval_fn
        Usually ``estimator.evaluate``. It gets the keywords ``val_data``, ``batch_axis`` and ``event_handlers``.
    epoch_period, batch_period
        Validate every so many epochs, and every so many batches. None means never.
    priority
        Handlers run from the lowest up. The default is before those that watch the validation metrics.
    event_handlers
        The handlers for the validation pass itself.
    """

    def __init__(
        self,
        val_data: Any,
        eval_fn: Callable[..., Any],
        epoch_period: int | None = 1,
        batch_period: int | None = None,
        priority: float = -1000,
        event_handlers: Any = None,
    ) -> None:
        self.val_data, self.eval_fn, self.event_handlers = val_data, eval_fn, event_handlers
        self.epoch_period, self.batch_period, self.priority = epoch_period, batch_period, priority
        self.current_epoch = self.current_batch = 0

    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self.current_epoch = self.current_batch = 0

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self.current_batch += 1
        if is_due(self.current_batch, self.batch_period):
            self._validate(estimator)

    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self.current_epoch += 1
        if is_due(self.current_epoch, self.epoch_period):
            self._validate(estimator)

    def _validate(self, estimator: Any) -> None:
        self.eval_fn(val_data=self.val_data, batch_axis=estimator.batch_axis, event_handlers=self.event_handlers)
