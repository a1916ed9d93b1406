"""The handler that reports progress, in the lines that scripts written for MXNet parse."""

from __future__ import annotations

import math
import numbers
import time
from typing import Any

from mxnet.gluon.contrib.estimator.event_handler.events import (
    BatchBegin,
    BatchEnd,
    EpochBegin,
    EpochEnd,
    TrainBegin,
    TrainEnd,
)
from mxnet.gluon.contrib.estimator.utils import _check_metrics


def _samples_in(batch: Any, axis: int) -> int:
    while isinstance(batch, list | tuple | dict):
        batch = next(iter(batch.values() if isinstance(batch, dict) else batch))
    return batch.shape[axis]


class LoggingHandler(TrainBegin, TrainEnd, EpochBegin, EpochEnd, BatchBegin, BatchEnd):
    """Writes progress, times and metrics to ``estimator.logger``.

    Parameters
    ----------
    log_interval
        ``"epoch"`` reports after each epoch. A number also reports every so many batches.
    metrics
        One metric or a list, from the estimator's ``train_metrics`` or ``val_metrics``. None shows none.
    priority
        Handlers run from the lowest up. The default is last, when the metrics are up to date.
    """

    def __init__(self, log_interval: int | str = "epoch", metrics: Any = None, priority: float = math.inf) -> None:
        if log_interval != "epoch" and not (isinstance(log_interval, numbers.Integral) and int(log_interval) > 0):
            raise ValueError(f"log_interval must be 'epoch' or a positive number of batches, got {log_interval!r}.")
        self.log_interval, self.metrics, self.priority = log_interval, _check_metrics(metrics), priority
        self._is_training = False
        self._restart()

    def _restart(self) -> None:
        self.current_epoch = self.batch_index = self.processed_samples = 0
        self.log_interval_time = 0.0

    def _values(self) -> list[str]:
        return [f"{name}: {value:.4f}" for metric in self.metrics for name, value in metric.get_name_value()]

    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self._restart()
        self.train_start, self._is_training = time.time(), True
        optimizer, rate = type(estimator.trainer.optimizer).__name__, estimator.trainer.learning_rate
        extent = f"{estimator.max_epoch} epochs" if estimator.max_epoch else f"{estimator.max_batch} batches"
        estimator.logger.info(f"Training begin: using optimizer {optimizer} with current learning rate {rate:.4f} ")
        estimator.logger.info(f"Train for {extent}.")

    def train_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self._is_training = False
        summary = f"Train finished using total {int(time.time() - self.train_start)}s with {self.current_epoch} epochs."
        estimator.logger.info(f"{summary} {', '.join(self._values())}".rstrip())

    def epoch_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self.epoch_start = time.time()
        if self._is_training or any(metric.name.startswith("training") for metric in self.metrics):
            rate = estimator.trainer.learning_rate
            estimator.logger.info(f"[Epoch {self.current_epoch}] Begin, current learning rate: {rate:.4f}")
        else:
            estimator.logger.info("Validation Begin")

    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        summary = f"[Epoch {self.current_epoch}] Finished in {time.time() - self.epoch_start:.3f}s"
        estimator.logger.info(", ".join([summary, *self._values()]))
        self.current_epoch, self.batch_index = self.current_epoch + 1, 0

    def batch_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self.batch_start = time.time()

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        if self.log_interval != "epoch":
            self.log_interval_time += time.time() - self.batch_start
            self.processed_samples += _samples_in(kwargs["batch"], estimator.batch_axis)
            if self.batch_index % int(self.log_interval) == 0:
                place = f"[Epoch {self.current_epoch}][Batch {self.batch_index}][Samples {self.processed_samples}]"
                line = f"{place} time/interval: {self.log_interval_time:.3f}s {', '.join(self._values())}"
                estimator.logger.info(line.rstrip())
                self.log_interval_time = 0.0
        self.batch_index += 1
