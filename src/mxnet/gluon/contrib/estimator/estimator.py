"""The loops of training and validation."""

from __future__ import annotations

import copy
import logging
import numbers
import sys
from collections.abc import Callable, Sequence
from typing import Any

from mxnet import metric
from mxnet._core.errors import warn
from mxnet.context import Context, cpu, gpu, num_gpus
from mxnet.gluon.contrib.estimator.batch_processor import BatchProcessor, Outcome
from mxnet.gluon.contrib.estimator.event_handler import (
    GradientUpdateHandler,
    LoggingHandler,
    MetricHandler,
    StoppingHandler,
    ValidationHandler,
)
from mxnet.gluon.contrib.estimator.event_handler.events import EVENTS, _check_event_handlers
from mxnet.gluon.contrib.estimator.utils import (
    _check_handler_metric_ref,
    _check_metrics,
    _listed,
    _suggest_metric_for_loss,
)
from mxnet.gluon.data import DataLoader
from mxnet.gluon.loss import Loss
from mxnet.gluon.trainer import Trainer
from mxnet.metric import EvalMetric

__all__ = ["Estimator"]


def _checked(name: str, value: Any, kind: type, spelled: str) -> Any:
    if not isinstance(value, kind):
        raise ValueError(f"The Estimator's {name} must be a {spelled}, got {type(value).__name__}.")
    return value


def _contexts(context: Any) -> list[Context]:
    gpus = num_gpus()
    contexts = [_checked("context", each, Context, "Context or a list of them") for each in _listed(context)]
    if not contexts and gpus > 1:
        warn(f"The Estimator uses only gpu(0) of {gpus} GPUs. To use more, pass a list of them as context.")
    for each in contexts:
        if each.device_type == "gpu" and each.device_id >= gpus:
            raise AssertionError(f"{each} is not available: there are {gpus} GPUs. Use another, or mx.cpu().")
    return contexts or [gpu(0) if gpus else cpu()]


def _has_values(parameter: Any) -> bool:
    """Whether it is initialized, or will be at the first call."""
    try:
        return bool(parameter.list_ctx())
    except RuntimeError:
        return False


def _named_for(phase: str, metrics: list[EvalMetric]) -> list[EvalMetric]:
    for each in metrics:
        each.name = f"{phase} {each.name.removeprefix('training ').removeprefix('validation ')}"
    return metrics


def _in_order(given: Any, defaults: Sequence[Any], known_metrics: list[EvalMetric]) -> list[Any]:
    """The given handlers and those defaults whose kind is not among them, by priority."""
    handlers = _check_event_handlers(given)
    # A StoppingHandler that is given may count in its own way, so the limit of fit() needs the default one too.
    added = [
        default
        for default in defaults
        if isinstance(default, StoppingHandler) or not any(isinstance(handler, type(default)) for handler in handlers)
    ]
    for handler in handlers if added else ():
        _check_handler_metric_ref(handler, known_metrics)
    return sorted(handlers + added, key=lambda handler: getattr(handler, "priority", 0))


class Estimator:
    """Runs the loops of training and validation, and reports to ``logger``, which writes to standard output.

    Parameters
    ----------
    net
        The block to train.
    loss
        A ``gluon.loss.Loss``, called with each prediction and label.
    train_metrics
        One metric or a list. None is the loss and, for softmax cross-entropy, the accuracy. Their names get the prefix
        "training".
    val_metrics
        The same, with the prefix "validation". None makes copies of ``train_metrics``.
    initializer
        Sets the parameters that have no values yet. None is the default of ``initialize()``.
    trainer
        The ``Trainer``. None is SGD at a learning rate of 0.001, with a warning.
    context
        One context, or a list that shares each batch. None is the first GPU if there is one, and else the CPU.
    val_net, val_loss
        What validation uses in place of ``net`` and ``loss``, if given.
    batch_processor
        A ``BatchProcessor``, to change what is done with a batch.

    Examples
    --------
    >>> net = mx.gluon.nn.Dense(1, use_bias=False, weight_initializer="zeros")
    >>> net.initialize()
    >>> trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.5})
    >>> estimator = mx.gluon.contrib.estimator.Estimator(net, mx.gluon.loss.L2Loss(), trainer=trainer, context=mx.cpu())
    >>> samples = mx.gluon.data.ArrayDataset(mx.nd.ones((4, 1)), mx.nd.ones(4))
    >>> estimator.fit(mx.gluon.data.DataLoader(samples, batch_size=4), epochs=2)
    Training begin: ...
    >>> net.weight.data().asnumpy().tolist()  # each step halves the distance to 1
    [[0.75]]
    """

    logger: Any = None
    max_epoch: int | None = None
    max_batch: int | None = None
    batch_axis = 0

    def __init__(
        self,
        net: Any,
        loss: Loss,
        train_metrics: Any = None,
        val_metrics: Any = None,
        initializer: Any = None,
        trainer: Trainer | None = None,
        context: Any = None,
        val_net: Any = None,
        val_loss: Loss | None = None,
        batch_processor: Any = None,
    ) -> None:
        self.net, self.val_net = net, net if val_net is None else val_net
        self.loss = _checked("loss", loss, Loss, "gluon.loss.Loss")
        self.val_loss = loss if val_loss is None else _checked("val_loss", val_loss, Loss, "gluon.loss.Loss")
        self.context = _contexts(context)
        if trainer is not None:
            _checked("trainer", trainer, Trainer, "gluon.Trainer")
        self.batch_processor = BatchProcessor() if batch_processor is None else batch_processor
        if not all(callable(getattr(self.batch_processor, name, None)) for name in ("fit_batch", "evaluate_batch")):
            raise ValueError(f"A batch_processor needs fit_batch() and evaluate_batch(), got {batch_processor!r}.")

        training = _check_metrics(train_metrics) or [
            *_listed(_suggest_metric_for_loss(loss)),
            metric.Loss(loss.name.rstrip("0123456789")),
        ]
        # One object cannot count for both phases, since validation may come in the middle of an epoch.
        validation = [copy.deepcopy(each) if each in training else each for each in _check_metrics(val_metrics)]
        self._val_metrics = _named_for("validation", validation or copy.deepcopy(training))
        self._train_metrics = _named_for("training", training)

        self.logger = logging.Logger("Estimator", logging.INFO)
        self.logger.addHandler(logging.StreamHandler(sys.stdout))
        self._initialize(initializer)
        if trainer is None:
            warn("No trainer specified, so the Estimator uses SGD with a learning rate of 0.001.")
            trainer = Trainer(net.collect_params(), "sgd", {"learning_rate": 0.001})
        self.trainer = trainer

    @property
    def train_metrics(self) -> list[EvalMetric]:
        """The list of metrics that ``fit`` updates. Give handlers these very objects to watch."""
        return self._train_metrics

    @property
    def val_metrics(self) -> list[EvalMetric]:
        """The list of metrics that ``evaluate`` updates, which hold the results of the last validation."""
        return self._val_metrics

    def _is_initialized(self) -> bool:
        return all(map(_has_values, self.net.collect_params().values()))

    def _initialize(self, initializer: Any) -> None:
        if not self._is_initialized():
            self.net.initialize(ctx=self.context, **({} if initializer is None else {"init": initializer}))
        elif initializer is not None:
            warn(
                "Network already fully initialized, so the Estimator's initializer is not used. To start afresh, "
                "call net.initialize(initializer, force_reinit=True)."
            )

    def _get_data_and_label(self, batch: Any, ctx: Sequence[Context], batch_axis: int = 0) -> tuple[Any, Any]:
        return BatchProcessor()._get_data_and_label(batch, ctx, batch_axis)

    def evaluate(self, val_data: DataLoader, batch_axis: int = 0, event_handlers: Any = None) -> None:
        """One pass over ``val_data``, which leaves its results in ``val_metrics``.

        Parameters
        ----------
        val_data
            A ``DataLoader`` of (data, label) batches.
        batch_axis
            The axis along which a batch is shared among the contexts.
        event_handlers
            One handler or a list. A ``MetricHandler`` and a ``LoggingHandler`` join them unless they are among them.
        """
        _checked("val_data", val_data, DataLoader, "gluon.data.DataLoader")
        listeners = self._listeners(self._prepare_default_validation_handlers(event_handlers))
        self._tell(listeners, "epoch_begin")
        for batch in val_data:
            self._run_batch(listeners, self.batch_processor.evaluate_batch, batch, batch_axis)
        self._tell(listeners, "epoch_end")

    def fit(
        self,
        train_data: DataLoader,
        val_data: DataLoader | None = None,
        epochs: int | None = None,
        event_handlers: Any = None,
        batches: int | None = None,
        batch_axis: int = 0,
    ) -> None:
        """Train for a number of ``epochs`` or of ``batches``, or until a handler ends a batch or an epoch with True.

        Parameters
        ----------
        train_data
            A ``DataLoader`` of (data, label) batches.
        val_data
            Another, to validate on after each epoch. None skips validation.
        epochs, batches
            How long to train. Give exactly one of the two.
        event_handlers
            One handler or a list. Those that update the weights, update the metrics, validate and log join them, unless
            one of that class is among them. All are called from the lowest ``priority`` up, by default 0.
        batch_axis
            The axis along which a batch is shared among the contexts.
        """
        _checked("train_data", train_data, DataLoader, "gluon.data.DataLoader")
        limits = [limit for limit in (epochs, batches) if limit]
        if len(limits) != 1 or not isinstance(limits[0], numbers.Real) or limits[0] < 0 or limits[0] % 1:
            raise ValueError(
                f"fit() needs a positive whole number of either epochs or batches, got {epochs=}, {batches=}."
            )
        self.max_epoch, self.max_batch, self.batch_axis = epochs or None, batches or None, batch_axis
        listeners = self._listeners(self._prepare_default_handlers(val_data, event_handlers))
        self._tell(listeners, "train_begin")
        while not self._fit_epoch(listeners, train_data):
            pass
        self._tell(listeners, "train_end")

    def _fit_epoch(self, listeners: dict[str, list[Any]], train_data: DataLoader) -> bool:
        """Whether a handler has asked to stop."""
        self._tell(listeners, "epoch_begin")
        stop = None
        for batch in train_data:
            if stop := self._run_batch(listeners, self.batch_processor.fit_batch, batch, self.batch_axis):
                break
        if stop is None:
            raise ValueError("train_data gave no batch. It is empty, or has fewer samples than a batch must have.")
        return self._tell(listeners, "epoch_end") or stop

    def _run_batch(
        self, listeners: dict[str, list[Any]], process: Callable[..., Outcome], batch: Any, axis: int
    ) -> bool:
        self._tell(listeners, "batch_begin", batch=batch)
        _, label, pred, loss = process(self, batch, axis)
        return self._tell(listeners, "batch_end", batch=batch, pred=pred, label=label, loss=loss)

    def _tell(self, listeners: dict[str, list[Any]], event: str, **details: Any) -> bool:
        """Call every handler of the event, and say whether any asks to stop."""
        answers = [getattr(handler, event)(self, **details) for handler in listeners[event]]
        return any(answers)

    def _listeners(self, handlers: Sequence[Any]) -> dict[str, list[Any]]:
        return dict(zip(EVENTS, self._categorize_handlers(handlers), strict=True))

    def _categorize_handlers(self, event_handlers: Sequence[Any]) -> tuple[list[Any], ...]:
        return tuple([handler for handler in event_handlers if isinstance(handler, mixin)] for mixin in EVENTS.values())

    def _prepare_default_handlers(self, val_data: DataLoader | None, event_handlers: Any) -> list[Any]:
        defaults = [
            StoppingHandler(),
            GradientUpdateHandler(),
            MetricHandler(self.train_metrics),
            LoggingHandler(metrics=self.train_metrics),
        ]
        if val_data is not None:
            defaults.append(ValidationHandler(val_data, self.evaluate))
            if not any(isinstance(handler, ValidationHandler) for handler in _listed(event_handlers)):
                _checked("val_data", val_data, DataLoader, "gluon.data.DataLoader")  # now, not an epoch later
        return _in_order(event_handlers, defaults, self.train_metrics + self.val_metrics)

    def _prepare_default_validation_handlers(self, event_handlers: Any) -> list[Any]:
        defaults = MetricHandler(self.val_metrics), LoggingHandler(metrics=self.val_metrics)
        return _in_order(event_handlers, defaults, self.val_metrics)
