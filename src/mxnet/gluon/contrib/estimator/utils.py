"""Checks of the metrics that an estimator and its handlers share."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from mxnet.gluon.loss import SoftmaxCrossEntropyLoss
from mxnet.metric import Accuracy, CompositeEvalMetric, EvalMetric


def _listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def _check_metrics(metrics: Any) -> list[EvalMetric]:
    """A new, flat list of the metrics in one metric, a composite, a list or None."""
    flat = []
    for metric in _listed(metrics):
        if not isinstance(metric, EvalMetric):
            raise ValueError(f"Expected a metric such as mx.metric.Accuracy(), or a list of them, got {metric!r}.")
        flat += _check_metrics(metric.metrics) if isinstance(metric, CompositeEvalMetric) else [metric]
    return flat


def _check_handler_metric_ref(handler: Any, known_metrics: Collection[EvalMetric]) -> None:
    """Refuse a handler that holds, in an attribute with "metric" in its name, a metric that nothing would update."""
    held = [each for name, value in vars(handler).items() if "metric" in name for each in _listed(value)]
    for metric in _check_metrics([each for each in held if isinstance(each, EvalMetric)]):
        _check_metric_known(handler, metric, known_metrics)


def _check_metric_known(handler: Any, metric: EvalMetric, known_metrics: Collection[EvalMetric]) -> None:
    if metric not in known_metrics:
        raise ValueError(
            f"The {type(handler).__name__}'s metric {metric.name!r} is none of the estimator's own objects, so it "
            "would never be updated. Take it from estimator.train_metrics or estimator.val_metrics."
        )


def _suggest_metric_for_loss(loss: Any) -> EvalMetric | None:
    return Accuracy() if isinstance(loss, SoftmaxCrossEntropyLoss) else None
