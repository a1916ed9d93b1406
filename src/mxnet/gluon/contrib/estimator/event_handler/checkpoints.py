"""The handler that saves training, and resumes it."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress
from typing import Any

from mxnet._core.formats.atomic import FilePath, atomic_write
from mxnet.gluon.contrib.estimator.event_handler import monitoring
from mxnet.gluon.contrib.estimator.event_handler.events import BatchEnd, EpochEnd, TrainBegin, is_due


class CheckpointHandler(TrainBegin, BatchEnd, EpochEnd):
    """Saves the parameters and the trainer's states at intervals, and can resume from them.

    A checkpoint is ``<model_prefix>-epoch<E>batch<B>``, with the endings ``.params`` and ``.states``. A hybridized
    network's graph goes to ``<model_prefix>-symbol.json``.

    Parameters
    ----------
    model_dir
        The folder to write in, which is made if need be.
    model_prefix
        Starts the name of each file.
    monitor
        The metric that ``save_best`` goes by: one of the estimator's ``train_metrics`` or ``val_metrics``.
    verbose
        Above 0, each save is logged.
    save_best
        Whether to also keep the checkpoint with the best value of ``monitor``, as ``<model_prefix>-best``.
    mode
        ``"max"`` if higher is better, ``"min"`` if lower is, or ``"auto"`` to guess from the metric's name.
    epoch_period, batch_period
        Save every so many epochs, and every so many batches. None means never.
    max_checkpoints
        How many of those that this handler wrote are kept, besides the best. Older ones are deleted.
    resume_from_checkpoint
        Whether ``fit`` loads the latest checkpoint and runs only what remains. It must then be limited by epochs and
        save by epochs alone, or be limited by batches and save by batches alone.
    """

    def __init__(
        self,
        model_dir: FilePath,
        model_prefix: str = "model",
        monitor: Any = None,
        verbose: int = 0,
        save_best: bool = False,
        mode: str = "auto",
        epoch_period: int | None = 1,
        batch_period: int | None = None,
        max_checkpoints: int = 5,
        resume_from_checkpoint: bool = False,
    ) -> None:
        if max_checkpoints < 0:
            raise ValueError(f"max_checkpoints must be 0 or more, got {max_checkpoints}.")
        if save_best:
            self.monitor_op = monitoring.comparison(self, monitor, mode)
        self.model_dir, self.model_prefix, self.verbose = os.fspath(model_dir), model_prefix, verbose
        self.monitor, self.save_best = monitor, save_best
        self.epoch_period, self.batch_period = epoch_period, batch_period
        self.max_checkpoints, self.resume_from_checkpoint = max_checkpoints, resume_from_checkpoint
        self.saved_checkpoints: list[str] = []
        os.makedirs(self.model_dir, exist_ok=True)
        self._restart()

    def _restart(self) -> None:
        self.current_epoch = self.current_batch = 0  # of this run
        self.trained_epoch = self.trained_batch = -1  # the last ones of the run that is resumed
        if self.save_best:
            self.best = monitoring.worst(self.monitor_op)

    def _path(self, name: str) -> str:
        return os.path.join(self.model_dir, name)

    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self._restart()
        if self.resume_from_checkpoint:
            self._resume_from_checkpoint(estimator)

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self.current_batch += 1
        if self.current_batch == 1:
            self._save_symbol(estimator)
        if is_due(self.current_batch, self.batch_period):
            self._save_checkpoint(estimator, self.trained_batch + self.current_batch)

    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        if is_due(self.current_epoch + 1, self.epoch_period):
            # MXNet's names count the batches here, and a run that may resume counts on from the name that it found.
            start = self.trained_batch if self.resume_from_checkpoint else 0
            self._save_checkpoint(estimator, start + self.current_batch)
        self.current_epoch += 1

    def _save_symbol(self, estimator: Any) -> None:
        path = self._path(f"{self.model_prefix}-symbol.json")
        if traced := getattr(estimator.net, "_cached_graph", None):
            traced[1].save(path)
        else:
            estimator.logger.info(f"CheckpointHandler: {path} is not written, since the network is not hybridized.")

    def _save_params_and_trainer(self, estimator: Any, file_prefix: str) -> None:
        estimator.net.save_parameters(self._path(f"{file_prefix}.params"))
        estimator.trainer.save_states(self._path(f"{file_prefix}.states"))

    def _save_checkpoint(self, estimator: Any, batch: int) -> None:
        epoch = self.trained_epoch + 1 + self.current_epoch
        name = f"{self.model_prefix}-epoch{epoch}batch{batch}"
        self._save_params_and_trainer(estimator, name)
        self.saved_checkpoints = [*(earlier for earlier in self.saved_checkpoints if earlier != name), name]
        while len(self.saved_checkpoints) > self.max_checkpoints:
            oldest = self.saved_checkpoints.pop(0)
            for ending in ".params", ".states":
                with suppress(FileNotFoundError):
                    os.remove(self._path(oldest + ending))
        news = [f"trained total {self.current_batch} batches, saving model at {self.model_dir} with prefix: {name}"]
        if self.save_best and (value := monitoring.reading(self, self.monitor)) is not None:
            news.append(self._keep_if_best(estimator, value))
        for line in news if self.verbose > 0 else ():
            estimator.logger.info(f"[Epoch {epoch}] CheckpointHandler: {line}")

    def _keep_if_best(self, estimator: Any, value: float) -> str:
        earlier, name = self.best, f"{self.model_prefix}-best"
        if not self.monitor_op(value, earlier):
            return f"{self.monitor.name} did not improve from {earlier:.5f}, skipping updating best model"
        self._save_params_and_trainer(estimator, name)
        self.best = value
        with atomic_write(self._path(f"{name}.json"), "w") as file:  # so that a resumed run knows what to beat
            json.dump({self.monitor.name: value}, file)
        return (
            f"{self.monitor.name} improved from {earlier:.5f} to {value:.5f}, "
            f"updating best model at {self.model_dir} with prefix: {name}"
        )

    def _whole_checkpoints(self) -> list[tuple[int, int, str]]:
        """The epoch, batch and name of each that has both its files, oldest first."""
        folder, stem = os.path.split(self.model_prefix)
        files = set(os.listdir(self._path(folder)))
        matches = (re.fullmatch(rf"({re.escape(stem)}-epoch(\d+)batch(\d+))\.params", file) for file in files)
        whole = (match for match in matches if match and f"{match[1]}.states" in files)
        return sorted((int(match[2]), int(match[3]), os.path.join(folder, match[1])) for match in whole)

    def _resume_from_checkpoint(self, estimator: Any) -> None:
        by_batches = bool(estimator.max_batch)
        unit, limit = ("batches", estimator.max_batch) if by_batches else ("epochs", estimator.max_epoch)
        if bool(self.batch_period) != by_batches or bool(self.epoch_period) == by_batches:
            raise AssertionError(
                f"To resume a fit() that is limited by {unit}, checkpoints must be saved by {unit} alone, got "
                f"epoch_period={self.epoch_period}, batch_period={self.batch_period}. Set the other period to None."
            )
        if not (found := self._whole_checkpoints()):
            estimator.logger.info(f"CheckpointHandler: No checkpoint found, training from scratch for {limit} {unit}")
            return
        epoch, batch, name = found[-1]
        if (remaining := limit - 1 - (batch if by_batches else epoch)) < 1:
            raise ValueError(
                f"The checkpoint {self._path(name)} has already had the {limit} {unit} that fit() was given. "
                "Ask for more, or start afresh with resume_from_checkpoint=False."
            )
        estimator.net.load_parameters(self._path(f"{name}.params"), ctx=estimator.context)
        estimator.trainer.load_states(self._path(f"{name}.states"))
        setattr(estimator, "max_batch" if by_batches else "max_epoch", remaining)
        self.trained_epoch, self.trained_batch = epoch, batch
        if self.save_best:
            self._recall_best()
        estimator.logger.info(
            f"CheckpointHandler: Checkpoint resumed from epoch {epoch} batch {batch}, "
            f"continue to train for {remaining} {unit}"
        )

    def _recall_best(self) -> None:
        path = self._path(f"{self.model_prefix}-best.json")
        try:
            with open(path, encoding="utf-8-sig") as file:
                self.best = float(json.load(file).get(self.monitor.name, self.best))
        except FileNotFoundError:
            pass  # MXNet writes none
        except (ValueError, TypeError, AttributeError) as error:
            raise ValueError(f"{path} must hold the best value by metric name ({error}). Delete it.") from None
