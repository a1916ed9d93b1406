"""Collects the metrics of a training run as rows."""

from __future__ import annotations

import datetime
import importlib
import math
import time
import weakref
from collections.abc import Callable, Mapping
from typing import Any

# Per metric, where it was last read and what it said. Several loggers may follow one run, and the first one resets it.
_readings: weakref.WeakKeyDictionary[Any, tuple[tuple[int, int], dict[str, Any]]] = weakref.WeakKeyDictionary()


def needed(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(f"mx.notebook needs {module} ({error}). Run: pip install 'regluon[notebook]'") from error


def metric_values(param: Any) -> dict[str, Any]:
    return {} if param.eval_metric is None else dict(param.eval_metric.get_name_value())


def taken_values(param: Any) -> dict[str, Any]:
    """The values, after which the metric starts afresh."""
    metric, position, values = param.eval_metric, (param.epoch, param.nbatch), metric_values(param)
    if metric is not None:
        last_position, last_values = _readings.get(metric, (None, values))
        if last_position == position and all(map(math.isnan, values.values())):
            return last_values
        _readings[metric] = position, values
        metric.reset()
    return values


class PandasLogger:
    """Keeps a table for training, one for evaluation and one for the epochs' durations.

    A row of the first two has the metrics, ``epoch``, ``minibatch_count``, ``elapsed``, ``batches_per_sec`` and
    ``records_per_sec``. Install it with ``module.fit(..., **logger.callback_args())``.

    Parameters
    ----------
    batch_size
        The examples in a batch, for ``records_per_sec``. With None, that is NaN.
    frequent
        The number of training batches between two rows.

    Examples
    --------
    >>> logger = mx.notebook.callback.PandasLogger(batch_size=32)
    >>> logger.append_metrics({"accuracy": 0.5}, "eval")
    >>> logger.eval_df["accuracy"].tolist()
    [0.5]
    """

    def __init__(self, batch_size: int | None, frequent: int = 50) -> None:
        needed("pandas")
        if frequent < 1:
            raise ValueError(f"frequent must be a number of batches, 1 or more, got {frequent}.")
        self.batch_size, self.frequent = batch_size, frequent
        self.start_time = self.last_epoch_time = datetime.datetime.now()
        self.last_time = self._last_call = time.time()
        self._batches = 0  # since `last_time`
        self._rows: dict[str, list[dict[str, Any]]] = {"train": [], "eval": [], "epoch": []}

    def _table(self, name: str) -> Any:
        return needed("pandas").DataFrame(self._rows[name])

    @property
    def train_df(self) -> Any:
        """A new DataFrame with a row for every ``frequent`` training batches so far."""
        return self._table("train")

    @property
    def eval_df(self) -> Any:
        """A new DataFrame with a row for each evaluation so far."""
        return self._table("eval")

    @property
    def epoch_df(self) -> Any:
        """A new DataFrame with ``epoch_time`` and ``elapsed`` for each epoch so far."""
        return self._table("epoch")

    @property
    def all_dataframes(self) -> dict[str, Any]:
        """The three tables, under ``'train'``, ``'eval'`` and ``'epoch'``."""
        return {name: self._table(name) for name in self._rows}

    def elapsed(self) -> datetime.timedelta:
        """The time since the logger was made."""
        return datetime.datetime.now() - self.start_time

    def append_metrics(self, metrics: Mapping[str, Any], df_name: str) -> None:
        """Add the dict ``metrics`` as a row of the table ``df_name``. New keys become new columns."""
        if df_name not in self._rows:
            raise KeyError(f"df_name must be 'train', 'eval' or 'epoch', got {df_name!r}.")
        self._rows[df_name].append(dict(metrics))

    def _log(self, table: str, param: Any, values: Mapping[str, Any], batches: int, since: float) -> None:
        now = time.time()
        speed = batches / (now - since) if now > since else math.inf
        progress = {"epoch": param.epoch, "minibatch_count": param.nbatch, "elapsed": self.elapsed()}
        speeds = {"batches_per_sec": speed, "records_per_sec": speed * (self.batch_size or math.nan)}
        self.append_metrics({**values, **progress, **speeds}, table)
        self.last_time, self._batches = now, 0

    def train_cb(self, param: Any) -> None:
        """The ``batch_end_callback``. Every ``frequent`` batches, it logs the metric of ``param`` and resets it."""
        self._batches += 1
        if param.nbatch % self.frequent == 0:
            self._log("train", param, taken_values(param), self._batches, self.last_time)
        self._last_call = time.time()

    def eval_cb(self, param: Any) -> None:
        """The ``eval_end_callback``. It logs the metric of ``param``, and leaves it for ``fit`` to report."""
        self._log("eval", param, metric_values(param), param.nbatch, self._last_call)
        self._last_call = time.time()

    def epoch_cb(self, *args: Any) -> None:
        """The ``epoch_end_callback``. It logs the epoch's duration, and needs none of the ``*args`` from ``fit``."""
        now = datetime.datetime.now()
        self.append_metrics({"elapsed": now - self.start_time, "epoch_time": now - self.last_epoch_time}, "epoch")
        self.last_epoch_time = now

    def callback_args(self) -> dict[str, Callable[..., None]]:
        """The keywords for ``fit`` that install the three callbacks."""
        return {
            "batch_end_callback": self.train_cb,
            "eval_end_callback": self.eval_cb,
            "epoch_end_callback": self.epoch_cb,
        }
