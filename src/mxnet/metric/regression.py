"""Metrics of real-valued outputs: errors, correlation, and the mean of a loss."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mxnet._core.docstrings import fill_doc
from mxnet.metric._docs import AVERAGE, NAMES
from mxnet.metric.base import EvalMetric, Names, alias, as_list, check_label_shapes, numpy_pairs, register
from mxnet.metric.confusion import checked_average

_SHAPES = """
Labels and predictions are broadcast against each other, and a vector counts as one column. Each batch has the
same weight, whatever its size.
"""


class _BatchError(EvalMetric):
    """The mean over batches of a summary of their errors. A vector counts as one column."""

    def _summary(self, errors: np.ndarray) -> Any:
        raise NotImplementedError

    def update(self, labels: Any, preds: Any) -> None:
        for pair in numpy_pairs(labels, preds):
            label, pred = (part[:, None] if part.ndim == 1 else part for part in pair)
            self._accumulate(self._summary(np.subtract(label, pred, dtype=np.float64)), 1)


@register
@fill_doc(shapes=_SHAPES, names=NAMES)
class MAE(_BatchError):
    """The mean absolute error, averaged over batches.

    {shapes}

    Parameters
    ----------
    {names}

    Examples
    --------
    >>> metric = mx.metric.MAE()
    >>> metric.update([mx.nd.array([0, 0])], [mx.nd.array([1, -7])])
    >>> metric.get()
    ('mae', 4.0)
    """

    def __init__(self, name: str = "mae", output_names: Names = None, label_names: Names = None) -> None:
        super().__init__(name, output_names, label_names, has_global_stats=True)

    def _summary(self, errors: np.ndarray) -> Any:
        return np.abs(errors).mean()


@register
@fill_doc(shapes=_SHAPES, names=NAMES)
class MSE(_BatchError):
    """The mean squared error, averaged over batches.

    {shapes}

    Parameters
    ----------
    {names}

    Examples
    --------
    >>> metric = mx.metric.MSE()
    >>> metric.update([mx.nd.array([0, 0])], [mx.nd.array([1, -7])])
    >>> metric.get()
    ('mse', 25.0)
    """

    def __init__(self, name: str = "mse", output_names: Names = None, label_names: Names = None) -> None:
        super().__init__(name, output_names, label_names, has_global_stats=True)

    def _summary(self, errors: np.ndarray) -> Any:
        return np.square(errors).mean()


@register
@fill_doc(shapes=_SHAPES, names=NAMES)
class RMSE(_BatchError):
    """The root of each batch's mean squared error, averaged over batches.

    {shapes}

    Parameters
    ----------
    {names}

    Examples
    --------
    >>> metric = mx.metric.RMSE()
    >>> metric.update([mx.nd.array([0, 0])], [mx.nd.array([1, -7])])
    >>> metric.get()
    ('rmse', 5.0)
    """

    def __init__(self, name: str = "rmse", output_names: Names = None, label_names: Names = None) -> None:
        super().__init__(name, output_names, label_names, has_global_stats=True)

    def _summary(self, errors: np.ndarray) -> Any:
        return math.sqrt(np.square(errors).mean())


@dataclass(frozen=True)
class _Moments:
    """Count, means and centred products of two variables. Adding them loses no precision to a large mean."""

    count: int = 0
    means: Any = 0.0
    products: Any = 0.0

    @classmethod
    def of(cls, label: np.ndarray, pred: np.ndarray) -> _Moments:
        values = np.array([label.ravel(), pred.ravel()], np.float64)
        means = values.mean(1, keepdims=True)
        return cls(label.size, means, (values - means) @ (values - means).T)

    def __add__(self, other: _Moments) -> _Moments:
        count, shift = self.count + other.count, other.means - self.means
        between = shift @ shift.T * (self.count * other.count / count)
        return _Moments(count, self.means + shift * (other.count / count), self.products + other.products + between)

    def with_products(self, label: np.ndarray, pred: np.ndarray) -> _Moments:
        centred = np.array([label.ravel(), pred.ravel()], np.float64) - self.means
        return replace(self, products=self.products + centred.prod(0).sum() * (1 - np.eye(2)))

    def correlation(self) -> float:
        if not self.count:
            return math.nan
        spread = math.sqrt(self.products[0, 0] * self.products[1, 1])
        return float(self.products[0, 1] / spread) if spread else math.nan


@register
@alias("pearsonr")
@fill_doc(names=NAMES, average=AVERAGE)
class PearsonCorrelation(EvalMetric):
    """Pearson's correlation of labels and predictions, which have one shape. It is NaN if either is constant.

    Parameters
    ----------
    {names}
    {average}

    Examples
    --------
    >>> metric = mx.metric.PearsonCorrelation()
    >>> metric.update([mx.nd.array([1, 2, 3])], [mx.nd.array([6, 4, 2])])
    >>> metric.get()
    ('pearsonr', -1.0)
    """

    _local: _Moments
    _global: _Moments

    def __init__(
        self, name: str = "pearsonr", output_names: Names = None, label_names: Names = None, average: str = "macro"
    ) -> None:
        self.average = average
        super().__init__(name, output_names, label_names, has_global_stats=True, **checked_average(average))

    def update(self, labels: Any, preds: Any) -> None:
        for label, pred in numpy_pairs(labels, preds):
            batch = _Moments.of(*check_label_shapes(label, pred, shape=True))
            self._accumulate(batch.correlation(), 1)
            if self.average == "micro":
                self._pool(self._local + batch, self._global + batch)

    def _pool(self, local: _Moments, overall: _Moments) -> None:
        self._local, self._global = local, overall
        if self.average == "micro":
            self.sum_metric = local.correlation() * self.num_inst
            self.global_sum_metric = overall.correlation() * self.global_num_inst

    def reset_micro(self) -> None:
        """Forget the values that ``average='micro'`` has pooled, but not the number of updates."""
        self._pool(_Moments(), _Moments())

    def update_variance(self, new_values: np.ndarray, *aggregate: Any) -> tuple[int, float, float]:
        """The ``*aggregate`` of some numbers once the NumPy array ``new_values`` has joined them.

        An aggregate is a count, a mean, and the sum of the squared distances from it. The metric is not changed.
        """
        values = np.asarray(new_values)
        total = _Moments(*aggregate) + _Moments.of(values, values)
        return total.count, float(total.means[0, 0]), float(total.products[0, 0])

    def update_cov(self, label: np.ndarray, pred: np.ndarray) -> None:
        """Add to the pooled covariance the products of ``label`` and ``pred``, each less its pooled mean."""
        self._pool(self._local.with_products(label, pred), self._global.with_products(label, pred))

    def reset(self) -> None:
        super().reset()
        self._local = _Moments()
        self._global = _Moments()

    def reset_local(self) -> None:
        super().reset_local()
        self._local = _Moments()


@register
@fill_doc(names=NAMES)
class Loss(EvalMetric):
    """The mean of all elements of the outputs, for a network that returns its loss. Labels are not used.

    Parameters
    ----------
    {names}

    Examples
    --------
    >>> metric = mx.metric.Loss()
    >>> metric.update(None, [mx.nd.array([1, 2, 6])])
    >>> metric.get()
    ('loss', 3.0)
    """

    def __init__(self, name: str = "loss", output_names: Names = None, label_names: Names = None) -> None:
        super().__init__(name, output_names, label_names, has_global_stats=True)

    def update(self, _: Any, preds: Any) -> None:
        for pred in as_list(preds):
            self._accumulate(pred.asnumpy().sum(dtype=np.float64), pred.size)


@register
@fill_doc(names=NAMES)
class Torch(Loss):
    """``Loss``, named for a Torch criterion.

    Parameters
    ----------
    {names}
    """

    def __init__(self, name: str = "torch", output_names: Names = None, label_names: Names = None) -> None:
        super().__init__(name, output_names, label_names)


@register
@fill_doc(names=NAMES)
class Caffe(Loss):
    """``Loss``, named for a Caffe criterion.

    Parameters
    ----------
    {names}
    """

    def __init__(self, name: str = "caffe", output_names: Names = None, label_names: Names = None) -> None:
        super().__init__(name, output_names, label_names)
