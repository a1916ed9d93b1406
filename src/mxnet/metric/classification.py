"""Metrics that average a score per sample of a classifier: accuracies and likelihoods."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from mxnet._core.docstrings import fill_doc
from mxnet._frontend.array_classes import as_classic
from mxnet.metric._docs import LIKELIHOOD, NAMES
from mxnet.metric.base import EvalMetric, Names, alias, check_label_shapes, numpy_pairs, register


def predicted_classes(label: np.ndarray, pred: np.ndarray, axis: int) -> tuple[np.ndarray, np.ndarray]:
    """Flat true and predicted classes. Predictions of the labels' shape are classes already; others are scores."""
    if pred.shape != label.shape:
        pred = pred.argmax(axis)
    return check_label_shapes(label.astype(np.int64).ravel(), pred.astype(np.int64).ravel())


@register
@alias("acc")
@fill_doc(names=NAMES)
class Accuracy(EvalMetric):
    """The share of samples whose class is predicted.

    Labels are class numbers. Predictions of the labels' shape are class numbers too; others are scores, of which the
    highest counts.

    Parameters
    ----------
    axis
        The scores' axis of classes.
    {names}

    Examples
    --------
    >>> metric = mx.metric.Accuracy()
    >>> metric.update([mx.nd.array([1, 1])], [mx.nd.array([[0.2, 0.8], [0.6, 0.4]])])
    >>> metric.get()
    ('accuracy', 0.5)
    """

    def __init__(
        self, axis: int = 1, name: str = "accuracy", output_names: Names = None, label_names: Names = None
    ) -> None:
        super().__init__(name, output_names, label_names, axis=axis, has_global_stats=True)
        self.axis = axis

    def update(self, labels: Any, preds: Any) -> None:
        for label, pred in numpy_pairs(labels, preds):
            truth, guess = predicted_classes(label, pred, self.axis)
            self._accumulate(np.count_nonzero(truth == guess), truth.size)


@register
@alias("top_k_accuracy", "top_k_acc")
@fill_doc(names=NAMES)
class TopKAccuracy(EvalMetric):
    """The share of samples whose class is among the ``top_k`` with the highest scores.

    Labels are class numbers, and scores have the shape (samples, classes).

    Parameters
    ----------
    top_k
        2 or more, so the default is an error; for 1, use ``Accuracy``. It is appended to the name.
    {names}

    Examples
    --------
    >>> metric = mx.metric.TopKAccuracy(top_k=2)
    >>> metric.update([mx.nd.array([1, 2])], [mx.nd.array([[5, 3, 2], [5, 3, 2]])])
    >>> metric.get()
    ('top_k_accuracy_2', 0.5)
    """

    def __init__(
        self, top_k: int = 1, name: str = "top_k_accuracy", output_names: Names = None, label_names: Names = None
    ) -> None:
        if top_k <= 1:
            raise AssertionError(f"TopKAccuracy needs top_k of 2 or more, got {top_k}. For 1, use Accuracy.")
        super().__init__(f"{name}_{top_k}", output_names, label_names, top_k=top_k, has_global_stats=True)
        self.top_k = top_k

    def update(self, labels: Any, preds: Any) -> None:
        for label, pred in numpy_pairs(labels, preds):
            if pred.ndim > 2:
                raise AssertionError(f"TopKAccuracy takes scores of shape (samples, classes), got {pred.shape}.")
            truth, _ = check_label_shapes(label.astype(np.int64).ravel(), pred)
            if pred.ndim == 1:
                best = pred.astype(np.int64)[:, None]
            else:
                kept = min(self.top_k, pred.shape[1])
                best = np.argpartition(pred.astype(np.float32), -kept)[:, -kept:]
            self._accumulate(np.count_nonzero(best == truth[:, None]), truth.size)


@register
@fill_doc(names=NAMES)
class Perplexity(EvalMetric):
    """``exp`` of the mean negative log of the probability given to the label.

    Predictions are probabilities, and each distribution has one class number as its label. A probability below 1e-10
    counts as 1e-10.

    Parameters
    ----------
    ignore_label
        A label that is left out, such as that of padding. None counts all.
    axis
        The predictions' axis of classes.
    {names}

    Examples
    --------
    >>> metric = mx.metric.Perplexity(ignore_label=None)
    >>> metric.update([mx.nd.array([0, 3])], [mx.nd.full((2, 4), 0.25)])
    >>> round(metric.get()[1], 3)
    4.0
    """

    def __init__(
        self,
        ignore_label: int | None,
        axis: int = -1,
        name: str = "perplexity",
        output_names: Names = None,
        label_names: Names = None,
    ) -> None:
        options = {"ignore_label": ignore_label} | ({} if axis == -1 else {"axis": axis})
        super().__init__(name, output_names, label_names, has_global_stats=True, **options)
        self.ignore_label = ignore_label
        self.axis = axis

    def update(self, labels: Any, preds: Any) -> None:
        if len(labels) != len(preds):
            raise AssertionError(f"Perplexity got {len(labels)} label arrays for {len(preds)} predictions.")
        for label, pred in zip(*as_classic(check_label_shapes(labels, preds, wrap=True)), strict=True):
            rows = list(pred.shape)
            del rows[self.axis]
            if label.size != math.prod(rows):
                raise AssertionError(
                    f"Perplexity: shape mismatch. Predictions {pred.shape} need {math.prod(rows)} labels, "
                    f"got {label.shape}."
                )
            # Picked on the device, since a vocabulary's worth of probabilities is large.
            index = label.as_in_context(pred.context).reshape(rows or [1]).astype("int32")
            chance = pred.pick(index, axis=self.axis).asnumpy().astype(np.float64).ravel()
            if self.ignore_label is not None:
                chance = chance[label.asnumpy().ravel() != self.ignore_label]
            self._accumulate(-np.log(np.maximum(chance, 1e-10)).sum(), chance.size)

    def _value(self, total: Any, count: Any) -> float:
        return math.exp(super()._value(total, count))


class _LogLikelihood(EvalMetric):
    def __init__(self, eps: float, name: str, output_names: Names, label_names: Names) -> None:
        super().__init__(name, output_names, label_names, eps=eps, has_global_stats=True)
        self.eps = eps

    def update(self, labels: Any, preds: Any) -> None:
        for label, pred in numpy_pairs(labels, preds):
            if label.size != len(pred):
                raise AssertionError(f"{type(self).__name__} got {label.size} labels for {len(pred)} predictions.")
            chance = pred[np.arange(label.size), label.ravel().astype(np.int64)].astype(np.float64)
            self._accumulate(-np.log(chance + self.eps).sum(), label.size)


@register
@alias("ce")
@fill_doc(likelihood=LIKELIHOOD, names=NAMES)
class CrossEntropy(_LogLikelihood):
    """The mean of ``-log(p + eps)``, where ``p`` is the probability given to the label.

    Labels are class numbers, and predictions are probabilities of shape (samples, classes).

    Parameters
    ----------
    {likelihood}
    {names}

    Examples
    --------
    >>> metric = mx.metric.CrossEntropy()
    >>> metric.update([mx.nd.array([1])], [mx.nd.array([[0.5, 0.5]])])
    >>> round(metric.get()[1], 3)  # log 2
    0.693
    """

    def __init__(
        self, eps: float = 1e-12, name: str = "cross-entropy", output_names: Names = None, label_names: Names = None
    ) -> None:
        super().__init__(eps, name, output_names, label_names)


@register
@alias("nll_loss")
@fill_doc(likelihood=LIKELIHOOD, names=NAMES)
class NegativeLogLikelihood(_LogLikelihood):
    """``CrossEntropy`` under another name: the mean of ``-log(p + eps)``, for the label's probability ``p``.

    Parameters
    ----------
    {likelihood}
    {names}
    """

    def __init__(
        self, eps: float = 1e-12, name: str = "nll-loss", output_names: Names = None, label_names: Names = None
    ) -> None:
        super().__init__(eps, name, output_names, label_names)
