"""The handlers that end training."""

from __future__ import annotations

from typing import Any

import numpy as np

from mxnet.gluon.contrib.estimator.event_handler import monitoring
from mxnet.gluon.contrib.estimator.event_handler.events import BatchEnd, EpochEnd, TrainBegin, TrainEnd
from mxnet.metric import EvalMetric


class StoppingHandler(TrainBegin, BatchEnd, EpochEnd):
    """Ends training after ``max_epoch`` epochs, after ``max_batch`` batches, or at the limit given to ``fit``."""

    def __init__(self, max_epoch: int | None = None, max_batch: int | None = None) -> None:
        self.max_epoch, self.max_batch = max_epoch, max_batch
        self._restart()

    def _restart(self) -> None:
        self.current_epoch = self.current_batch = 0
        self.stop_training = False

    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self._restart()

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> bool:
        self.current_batch += 1
        return self._stop_at(self.current_batch, self.max_batch, estimator.max_batch)

    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> bool:
        self.current_epoch += 1
        return self._stop_at(self.current_epoch, self.max_epoch, estimator.max_epoch)

    def _stop_at(self, count: int, *limits: int | None) -> bool:
        self.stop_training |= any(limit is not None and count >= limit for limit in limits)
        return self.stop_training


class EarlyStoppingHandler(TrainBegin, EpochEnd, TrainEnd):
    """Ends training once a metric has stopped improving.

    Parameters
    ----------
    monitor
        One of the estimator's ``train_metrics`` or ``val_metrics``, which is read after each epoch.
    min_delta
        An improvement must pass the best value so far by more than this.
    patience
        The number of epochs in a row without improvement that ends training. 0 acts as 1.
    mode
        ``"max"`` if higher is better, ``"min"`` if lower is, or ``"auto"`` to guess from the metric's name.
    baseline
        The value to beat at first. With None, the first epoch sets it.
    """

    def __init__(
        self,
        monitor: EvalMetric,
        min_delta: float = 0,
        patience: int = 0,
        mode: str = "auto",
        baseline: float | None = None,
    ) -> None:
        self.monitor_op = monitoring.comparison(self, monitor, mode)
        self.monitor, self.patience, self.baseline = monitor, patience, baseline
        self.min_delta = min_delta if self.monitor_op is np.greater else -min_delta
        self._restart()

    def _restart(self) -> None:
        self.best = monitoring.worst(self.monitor_op) if self.baseline is None else self.baseline
        self.wait = self.current_epoch = self.stopped_epoch = 0
        self.stop_training = False

    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self._restart()

    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> bool:
        if (value := monitoring.reading(self, self.monitor)) is not None:
            improved = self.monitor_op(value - self.min_delta, self.best)
            self.best, self.wait = (value, 0) if improved else (self.best, self.wait + 1)
            if self.wait >= max(self.patience, 1):
                self.stop_training, self.stopped_epoch = True, self.current_epoch
        self.current_epoch += 1
        return self.stop_training

    def train_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        if self.stop_training:
            estimator.logger.info(
                f"[Epoch {self.stopped_epoch}] EarlyStoppingHandler: early stopping due to {self.monitor.name} "
                "not improving"
            )
