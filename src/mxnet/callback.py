"""Functions for ``fit`` to call after a batch or an epoch: checkpoints and progress reports."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from mxnet._core.formats.atomic import FilePath
from mxnet._frontend import paths as _paths
from mxnet.base import _as_list


class BatchEndParam(NamedTuple):
    """What a callback gets after a batch.

    Parameters
    ----------
    epoch, nbatch
        The numbers of the epoch, and of the batch within it.
    eval_metric
        The running metric, or None.
    locals
        The variables of the calling loop, as a dict.
    """

    epoch: int
    nbatch: int
    eval_metric: Any
    locals: Any


def notify(callbacks: Any, *args: Any) -> None:
    """Call a callback, each of a list of them, or None."""
    for callback in () if callbacks is None else _as_list(callbacks):
        callback(*args)


def module_checkpoint(
    mod: Any, prefix: FilePath, period: int = 1, save_optimizer_states: bool = False
) -> Callable[..., None]:
    """An ``epoch_end_callback`` that has ``mod`` save a checkpoint every ``period`` epochs.

    Parameters
    ----------
    mod
        The Module.
    prefix
        The start of the files' paths. Their number is the count of finished epochs.
    period
        The epochs between checkpoints.
    save_optimizer_states
        Whether to write a ``.states`` file too.
    """

    def save(iter_no: int, sym: Any = None, arg: Any = None, aux: Any = None) -> None:
        if (iter_no + 1) % max(int(period), 1) == 0:
            mod.save_checkpoint(prefix, iter_no + 1, save_optimizer_states)

    return save


def do_checkpoint(prefix: FilePath, period: int = 1) -> Callable[..., None]:
    """An ``epoch_end_callback`` that saves the graph and the parameters every ``period`` epochs.

    The files' paths start with ``prefix``, and their number is the count of finished epochs.
    """
    from mxnet.model.checkpoints import save_checkpoint  # here, since mxnet.model imports this module

    def save(iter_no: int, sym: Any, arg: Any, aux: Any) -> None:
        if (iter_no + 1) % max(int(period), 1) == 0:
            save_checkpoint(prefix, iter_no + 1, sym, arg, aux)

    return save


def _values(param: BatchEndParam) -> list[tuple[str, Any]]:
    return [] if param.eval_metric is None else param.eval_metric.get_name_value()


def log_train_metric(period: int, auto_reset: bool = False) -> Callable[[BatchEndParam], None]:
    """A ``batch_end_callback`` that logs the metric every ``period`` batches, and restarts it with ``auto_reset``."""

    def report(param: BatchEndParam) -> None:
        if param.nbatch % period or param.eval_metric is None:
            return
        for name, value in _values(param):
            logging.info("Iter[%d] Batch[%d] Train-%s=%f", param.epoch, param.nbatch, name, value)
        if auto_reset:
            param.eval_metric.reset_local()

    return report


class Speedometer:
    """A ``batch_end_callback`` that logs the samples per second and the metric.

    Parameters
    ----------
    batch_size
        The samples in a batch.
    frequent
        The batches between reports.
    auto_reset
        Whether each report's metric is of those batches alone, or of the epoch so far.
    """

    def __init__(self, batch_size: int, frequent: int = 50, auto_reset: bool = True) -> None:
        self.batch_size, self.frequent, self.auto_reset = batch_size, frequent, auto_reset
        self.init, self.tic, self.last_count = False, 0.0, 0

    def __call__(self, param: BatchEndParam) -> None:
        starts_epoch = not self.init or param.nbatch < self.last_count
        self.init, self.last_count = True, param.nbatch
        if not starts_epoch:
            if param.nbatch % self.frequent:
                return
            self._report(param, time.time() - self.tic)
        self.tic = time.time()

    def _report(self, param: BatchEndParam, seconds: float) -> None:
        speed = f"Speed: {self.frequent * self.batch_size / seconds if seconds > 0 else math.inf:.2f} samples/sec"
        if param.eval_metric is None:
            logging.info("Iter[%d] Batch [%d]\t%s", param.epoch, param.nbatch, speed)
            return
        values = "".join(f"\t{name}={value:f}" for name, value in _values(param))
        first = param.nbatch - self.frequent if self.auto_reset else 0
        logging.info("Epoch[%d] Batch [%d-%d]\t%s%s", param.epoch, first, param.nbatch, speed, values)
        if self.auto_reset:
            param.eval_metric.reset_local()


class ProgressBar:
    """Logs a bar of ``length`` characters for an epoch of ``total`` batches."""

    def __init__(self, total: int, length: int = 80) -> None:
        self.total, self.bar_len = total, length

    def __call__(self, param: BatchEndParam) -> None:
        bar = "=" * round(self.bar_len * param.nbatch / self.total)
        logging.info("[%s] %d%%\r", bar.ljust(self.bar_len, "-"), math.ceil(100 * param.nbatch / self.total))


class LogValidationMetricsCallback:
    """An ``eval_end_callback`` that logs the metric."""

    def __call__(self, param: BatchEndParam) -> None:
        for name, value in _values(param):
            logging.info("Epoch[%d] Validation-%s=%f", param.epoch, name, value)


_paths.publish("mxnet.model", BatchEndParam)
