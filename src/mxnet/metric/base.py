"""The base class of metrics, their registry, and the metrics that are made of others or of a function."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy

from mxnet import registry
from mxnet._core.docstrings import fill_doc
from mxnet.metric._docs import FUNCTION, NAMES
from mxnet.ndarray import NDArray

Names = Sequence[str] | None


def check_label_shapes(labels: Any, preds: Any, wrap: bool = False, shape: bool = False) -> tuple[Any, Any]:
    """Return the labels and the predictions, or raise ValueError if they do not agree in length.

    Parameters
    ----------
    labels, preds
        Arrays, or lists of arrays.
    wrap
        Return a lone NDArray as a list of one.
    shape
        Compare the whole shapes of two arrays, not just their lengths.
    """
    ours, theirs = (labels.shape, preds.shape) if shape else (len(labels), len(preds))
    if ours != theirs:
        raise ValueError(f"Shape of labels {ours} does not match shape of predictions {theirs}")
    return (as_list(labels), as_list(preds)) if wrap else (labels, preds)


def as_list(arrays: Any) -> Any:
    return [arrays] if isinstance(arrays, NDArray) else arrays


def numpy_pairs(labels: Any, preds: Any) -> Iterator[tuple[numpy.ndarray, numpy.ndarray]]:
    """Each output's labels and predictions, as NumPy arrays."""
    for label, pred in zip(*check_label_shapes(labels, preds, wrap=True), strict=False):
        yield label.asnumpy(), pred.asnumpy()


def _plain(value: Any) -> Any:
    # NumPy 2 keeps sums in float32, which JSON cannot write.
    return value.item() if isinstance(value, numpy.generic) else value


def _named(names: Any, values: Any) -> list[tuple[str, Any]]:
    names, values = (part if isinstance(part, list) else [part] for part in (names, values))
    return list(zip(names, values, strict=False))


@fill_doc(names=NAMES)
class EvalMetric:
    """A running score of predictions. A subclass's ``update`` adds to ``sum_metric`` and ``num_inst``.

    Local statistics run since the last ``reset_local`` or ``reset``, and global ones since the last ``reset``.

    Parameters
    ----------
    {names}
    **kwargs
        Kept for ``get_config``. A subclass that adds to ``global_sum_metric`` and ``global_num_inst`` too passes
        ``has_global_stats=True``.
    """

    num_inst: Any
    sum_metric: Any
    global_num_inst: Any
    global_sum_metric: Any

    def __init__(self, name: Any, output_names: Names = None, label_names: Names = None, **kwargs: Any) -> None:
        self.name = str(name)
        self.output_names = output_names
        self.label_names = label_names
        self._has_global_stats = kwargs.pop("has_global_stats", False)
        self._kwargs = kwargs
        self.reset()

    def __str__(self) -> str:
        return f"EvalMetric: {dict(self.get_name_value())}"

    def get_config(self) -> dict[str, Any]:
        """The keywords from which ``create`` makes a new metric like this one."""
        identity = {"metric": type(self).__name__, "name": self.name}
        return {**self._kwargs, **identity, "output_names": self.output_names, "label_names": self.label_names}

    def update_dict(self, label: Mapping[str, NDArray], pred: Mapping[str, NDArray]) -> None:
        """Like ``update``, with ``label`` and ``pred`` as dicts of arrays by name.

        ``label_names`` and ``output_names`` choose the arrays and their order.
        """
        self.update(list(_chosen(label, self.label_names).values()), list(_chosen(pred, self.output_names).values()))

    def update(self, labels: Any, preds: Any) -> None:
        """Take in one batch: ``labels``, a list of NDArrays, and ``preds``, a list of as many outputs.

        The built-in metrics also take a lone NDArray for each.
        """
        raise NotImplementedError(f"{type(self).__name__} must define update(labels, preds).")

    def reset(self) -> None:
        """Forget the local and the global statistics."""
        self.num_inst, self.sum_metric = 0, 0.0
        self.global_num_inst, self.global_sum_metric = 0, 0.0

    def reset_local(self) -> None:
        """Forget the local statistics."""
        self.num_inst, self.sum_metric = 0, 0.0

    def get(self) -> tuple[Any, Any]:
        """The name and the local value, which is NaN before any update."""
        return self.name, self._value(self.sum_metric, self.num_inst)

    def get_global(self) -> tuple[Any, Any]:
        """The name and the global value; the local one for a metric that keeps no other."""
        if not self._has_global_stats:
            return self.get()
        return self.name, self._value(self.global_sum_metric, self.global_num_inst)

    def get_name_value(self) -> list[tuple[str, Any]]:
        """``get`` as a list of (name, value) pairs."""
        return _named(*self.get())

    def get_global_name_value(self) -> list[tuple[str, Any]]:
        """``get_global`` as a list of (name, value) pairs."""
        return _named(*self.get_global()) if self._has_global_stats else self.get_name_value()

    def _value(self, total: Any, count: Any) -> Any:
        return math.nan if count == 0 else _plain(total / count)

    def _accumulate(self, total: Any, count: Any) -> None:
        total, count = _plain(total), _plain(count)
        self.sum_metric += total
        self.global_sum_metric += total
        self.num_inst += count
        self.global_num_inst += count


def _chosen(arrays: Mapping[str, NDArray], names: Names) -> Mapping[str, NDArray]:
    if names is None:
        return arrays
    if missing := [name for name in names if name not in arrays]:
        raise KeyError(f"The metric wants the arrays {missing}, but there are only {list(arrays)}.")
    return {name: arrays[name] for name in names}


register = registry.get_register_func(EvalMetric, "metric")
alias = registry.get_alias_func(EvalMetric, "metric")
_create = registry.get_create_func(EvalMetric, "metric")


def create(metric: Any, *args: Any, **kwargs: Any) -> Any:
    """Make a metric from a name, a configuration, a function, or a list of those.

    Parameters
    ----------
    metric
        A registered name such as "acc", or a dict from ``get_config``. A function of (label, pred) gives a
        ``CustomMetric``, and a list a ``CompositeEvalMetric``. A metric is returned as it is.
    *args, **kwargs
        Arguments for the metric's class; with a list, for each of them.

    Examples
    --------
    >>> mx.metric.create("top_k_accuracy", top_k=5).name
    'top_k_accuracy_5'
    """
    if isinstance(metric, list):
        return CompositeEvalMetric([create(part, *args, **kwargs) for part in metric])
    if callable(metric):
        return CustomMetric(metric, *args, **kwargs)
    return _create(metric, *args, **kwargs)


@register
@alias("composite")
class CompositeEvalMetric(EvalMetric):
    """Several metrics that are updated together. ``get`` returns a list of names and a list of values.

    Parameters
    ----------
    metrics
        A list of metrics, in any form that ``create`` takes.
    name
        The name of the group. ``get`` reports those of its members.
    output_names, label_names
        The outputs and the labels that ``update_dict`` hands on. None stands for all.

    Examples
    --------
    >>> metric = mx.metric.CompositeEvalMetric(["mae", "mse"])
    >>> metric.update([mx.nd.array([0, 0])], [mx.nd.array([1, 3])])
    >>> metric.get()
    (['mae', 'mse'], [2.0, 5.0])
    """

    def __init__(
        self,
        metrics: Sequence[Any] | None = None,
        name: str = "composite",
        output_names: Names = None,
        label_names: Names = None,
    ) -> None:
        self.metrics: list[Any] = []
        super().__init__(name, output_names, label_names, has_global_stats=True)
        self.metrics = [create(metric) for metric in metrics or ()]

    def add(self, metric: Any) -> None:
        """Append ``metric``, in any form that ``create`` takes."""
        self.metrics.append(create(metric))

    def get_metric(self, index: int) -> Any:
        """The metric at the position ``index``. One out of range raises ValueError."""
        if not -len(self.metrics) <= index < len(self.metrics):
            raise ValueError(f"Metric index {index} is out of range: there are {len(self.metrics)} metrics.")
        return self.metrics[index]

    def update_dict(self, labels: Mapping[str, NDArray], preds: Mapping[str, NDArray]) -> None:
        labels, preds = (
            {name: array for name, array in arrays.items() if names is None or name in names}
            for arrays, names in ((labels, self.label_names), (preds, self.output_names))
        )
        for metric in self.metrics:
            metric.update_dict(labels, preds)

    def update(self, labels: Any, preds: Any) -> None:
        for metric in self.metrics:
            metric.update(labels, preds)

    def reset(self) -> None:
        for metric in self.metrics:
            metric.reset()

    def reset_local(self) -> None:
        for metric in self.metrics:
            metric.reset_local()

    def get(self) -> tuple[Any, Any]:
        return _joined([metric.get() for metric in self.metrics])

    def get_global(self) -> tuple[Any, Any]:
        return _joined([metric.get_global() for metric in self.metrics])

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "metrics": [metric.get_config() for metric in self.metrics]}


def _joined(results: list[tuple[Any, Any]]) -> tuple[list[str], list[Any]]:
    names: list[str] = []
    values: list[Any] = []
    for name, value in results:
        if isinstance(name, str) and not isinstance(value, list | tuple):
            name, value = [name], [value]
        names.extend([name] if isinstance(name, str) else name)
        values.extend(value)
    return names, values


@register
@fill_doc(function=FUNCTION)
class CustomMetric(EvalMetric):
    """The mean of a function of your own.

    Parameters
    ----------
    feval
        Called as ``feval(label, pred)`` with NumPy arrays, for each output of each batch. It returns a score, or a
        tuple of a sum and a count.
    {function}
    output_names, label_names
        The outputs and the labels that ``update_dict`` uses. None stands for all.

    Examples
    --------
    >>> metric = mx.metric.CustomMetric(lambda label, pred: abs(label - pred).max(), name="worst")
    >>> metric.update([mx.nd.array([0, 0])], [mx.nd.array([1, 3])])
    >>> metric.get()
    ('worst', 3.0)
    """

    def __init__(
        self,
        feval: Callable[..., Any],
        name: str | None = None,
        allow_extra_outputs: bool = False,
        output_names: Names = None,
        label_names: Names = None,
    ) -> None:
        if name is None:
            name = getattr(feval, "__name__", type(feval).__name__)
            name = f"custom({name})" if "<" in name else name
        options = {"feval": feval, "allow_extra_outputs": allow_extra_outputs}
        super().__init__(name, output_names, label_names, has_global_stats=True, **options)
        self._feval = feval
        self._allow_extra_outputs = allow_extra_outputs

    def update(self, labels: Any, preds: Any) -> None:
        if self._allow_extra_outputs:
            labels, preds = as_list(labels), as_list(preds)
            labels, preds = labels[: len(preds)], preds[: len(labels)]
        for label, pred in numpy_pairs(labels, preds):
            score = self._feval(label, pred)
            self._accumulate(*(score if isinstance(score, tuple) else (score, 1)))

    def get_config(self) -> dict[str, Any]:
        raise NotImplementedError("A CustomMetric holds a function, so it has no configuration to store.")


@fill_doc(function=FUNCTION)
def np(numpy_feval: Callable[..., Any], name: str | None = None, allow_extra_outputs: bool = False) -> CustomMetric:
    """Make a ``CustomMetric`` of a function of two NumPy arrays.

    Parameters
    ----------
    numpy_feval
        Called as ``numpy_feval(label, pred)``. It returns a score, or a tuple of a sum and a count.
    {function}
    """
    return CustomMetric(numpy_feval, name, allow_extra_outputs)
