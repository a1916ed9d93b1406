"""Metrics of the confusion matrix: F1, and Matthews' correlation for two classes or more."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from mxnet._core.docstrings import fill_doc
from mxnet.metric._docs import AVERAGE, NAMES
from mxnet.metric.base import EvalMetric, Names, check_label_shapes, numpy_pairs, register
from mxnet.metric.classification import predicted_classes

_CELLS = ("true_negatives", "false_positives", "false_negatives", "true_positives")


def checked_average(average: str) -> dict[str, str]:
    """The part of a configuration that says how batches are combined."""
    if average not in ("macro", "micro"):
        raise ValueError(f"average must be 'macro' (the mean over batches) or 'micro' (all samples), got {average!r}.")
    return {} if average == "macro" else {"average": average}


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _correlation(matrix: np.ndarray) -> float:
    """Pearson's correlation of the one-hot true and predicted classes. NaN if either is constant."""
    truths, guesses, count = matrix.sum(1), matrix.sum(0), matrix.sum()
    spread = (count**2 - truths @ truths) * (count**2 - guesses @ guesses)
    return float((count * matrix.trace() - truths @ guesses) / math.sqrt(spread)) if spread else math.nan


class _BinaryClassificationMetrics:
    """The four counts of a classifier with classes 0 and 1, locally and (prefixed ``global_``) globally."""

    true_negatives: int
    false_positives: int
    false_negatives: int
    true_positives: int
    global_true_negatives: int
    global_false_positives: int
    global_false_negatives: int
    global_true_positives: int

    def __init__(self) -> None:
        self.reset_stats()

    def local_reset_stats(self) -> None:
        vars(self).update(dict.fromkeys(_CELLS, 0))

    def reset_stats(self) -> None:
        vars(self).update({scope + cell: 0 for scope in ("", "global_") for cell in _CELLS})

    def update_binary_stats(self, label: Any, pred: Any) -> None:
        """Count a batch of labels and of scores for the two classes."""
        truth, guess = check_label_shapes(label.asnumpy().astype(np.int64).ravel(), pred.asnumpy().argmax(1).ravel())
        if len(classes := np.unique(truth)) > 2:
            raise ValueError(
                f"F1 and MCC only support binary classification, but the labels hold {len(classes)} classes. Use PCC."
            )
        counts = np.bincount(2 * (truth == 1) + (guess == 1), minlength=4).tolist()
        for cell, count in zip(_CELLS, counts, strict=True):
            vars(self)[cell] += count
            vars(self)["global_" + cell] += count

    def _counts(self, use_global: bool) -> list[int]:
        return [getattr(self, "global_" * use_global + cell) for cell in _CELLS]

    def _fscore(self, use_global: bool) -> float:
        _, false_alarms, misses, hits = self._counts(use_global)
        return _share(2 * hits, 2 * hits + false_alarms + misses)

    def matthewscc(self, use_global: bool = False) -> float:
        """Matthews' correlation, taken as zero where it is undefined."""
        value = _correlation(np.array(self._counts(use_global), np.float64).reshape(2, 2))
        return 0.0 if math.isnan(value) else value

    precision = property(lambda self: _share(self.true_positives, self.true_positives + self.false_positives))
    recall = property(lambda self: _share(self.true_positives, self.true_positives + self.false_negatives))
    fscore = property(lambda self: self._fscore(False))
    total_examples = property(lambda self: sum(self._counts(False)))
    global_precision = property(
        lambda self: _share(self.global_true_positives, self.global_true_positives + self.global_false_positives)
    )
    global_recall = property(
        lambda self: _share(self.global_true_positives, self.global_true_positives + self.global_false_negatives)
    )
    global_fscore = property(lambda self: self._fscore(True))
    global_total_examples = property(lambda self: sum(self._counts(True)))


class _BinaryMetric(EvalMetric):
    def __init__(self, name: str, output_names: Names, label_names: Names, average: str) -> None:
        self.average = self._average = average
        self.metrics = self._metrics = _BinaryClassificationMetrics()
        super().__init__(name, output_names, label_names, has_global_stats=True, **checked_average(average))

    def _score(self, use_global: bool) -> float:
        raise NotImplementedError

    def update(self, labels: Any, preds: Any) -> None:
        counts = self.metrics
        for label, pred in zip(*check_label_shapes(labels, preds, wrap=True), strict=False):
            counts.update_binary_stats(label, pred)
        if self.average == "macro":
            self._accumulate(self._score(False), 1)
            counts.reset_stats()
        else:
            self.num_inst, self.global_num_inst = counts.total_examples, counts.global_total_examples
            self.sum_metric = self._score(False) * self.num_inst
            self.global_sum_metric = self._score(True) * self.global_num_inst

    def reset(self) -> None:
        super().reset()
        self.metrics.reset_stats()

    def reset_local(self) -> None:
        super().reset_local()
        self.metrics.local_reset_stats()


@register
@fill_doc(names=NAMES, average=AVERAGE)
class F1(_BinaryMetric):
    """The harmonic mean of precision and recall of class 1: ``2 TP / (2 TP + FP + FN)``, or 0 where that is 0 / 0.

    Labels are 0 or 1, and scores have the shape (samples, 2).

    Parameters
    ----------
    {names}
    {average}

    Examples
    --------
    >>> metric = mx.metric.F1()
    >>> metric.update([mx.nd.array([1, 0, 1])], [mx.nd.array([[0, 1], [0, 1], [1, 0]])])
    >>> metric.get()
    ('f1', 0.5)
    """

    def __init__(
        self, name: str = "f1", output_names: Names = None, label_names: Names = None, average: str = "macro"
    ) -> None:
        super().__init__(name, output_names, label_names, average)

    def _score(self, use_global: bool) -> float:
        return self.metrics._fscore(use_global)


@register
@fill_doc(names=NAMES, average=AVERAGE)
class MCC(_BinaryMetric):
    """Matthews' correlation for two classes, from -1 to 1. It is 0 where labels or predictions are all alike.

    Labels are 0 or 1, and scores have the shape (samples, 2). The value is::

        (TP * TN - FP * FN) / sqrt((TP + FP) * (TP + FN) * (TN + FP) * (TN + FN))

    Parameters
    ----------
    {names}
    {average}

    Examples
    --------
    >>> metric = mx.metric.MCC()
    >>> metric.update([mx.nd.array([1, 0, 1])], [mx.nd.array([[0, 1], [1, 0], [1, 0]])])
    >>> metric.get()
    ('mcc', 0.5)
    """

    def __init__(
        self, name: str = "mcc", output_names: Names = None, label_names: Names = None, average: str = "macro"
    ) -> None:
        super().__init__(name, output_names, label_names, average)

    def _score(self, use_global: bool) -> float:
        return self.metrics.matthewscc(use_global)


@register
@fill_doc(names=NAMES)
class PCC(EvalMetric):
    """Matthews' correlation for any number of classes, of all samples.

    Labels are class numbers from 0. Predictions are class numbers of the labels' shape, or scores along axis 1. The
    value is NaN while either has shown just one class. The local and global confusion matrices, ``lcm`` and ``gcm``,
    count [predicted, true].

    Parameters
    ----------
    {names}
    has_global_stats
        With False, ``get_global`` gives the local value.
    """

    lcm: np.ndarray
    gcm: np.ndarray
    sum_metric: float
    global_sum_metric: float

    def __init__(
        self, name: str = "pcc", output_names: Names = None, label_names: Names = None, has_global_stats: bool = True
    ) -> None:
        self.k = 2
        super().__init__(name, output_names, label_names, has_global_stats=has_global_stats)

    def update(self, labels: Any, preds: Any) -> None:
        for label, pred in numpy_pairs(labels, preds):
            cells = np.stack(predicted_classes(label, pred, axis=1)[::-1])
            if cells.min(initial=0) < 0:
                raise ValueError(f"PCC takes classes from 0 upwards, got {cells.min()}.")
            if (more := int(cells.max(initial=0)) + 1 - self.k) > 0:
                self.k += more
                self.lcm, self.gcm = np.pad(self.lcm, (0, more)), np.pad(self.gcm, (0, more))
            for matrix in self.lcm, self.gcm:
                np.add.at(matrix, (cells[0], cells[1]), 1)
        self.num_inst += 1
        self.global_num_inst += 1
        self.sum_metric = _correlation(self.lcm) * self.num_inst
        self.global_sum_metric = _correlation(self.gcm) * self.global_num_inst

    def reset(self) -> None:
        super().reset()
        self.lcm = np.zeros((self.k, self.k))
        self.gcm = np.zeros((self.k, self.k))

    def reset_local(self) -> None:
        super().reset_local()
        self.lcm = np.zeros((self.k, self.k))
