"""The base class of metrics, their registry, and the metrics that are made of others or of a function."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy

from mxnet import registry
from mxnet.ndarray import NDArray

Names = Sequence[str] | None


def check_label_shapes(labels: Any, preds: Any, wrap: bool = False, shape: bool = False) -> tuple[Any, Any]:
    """Return both, after checking that their lengths (or with ``shape``, their shapes) agree.

    With ``wrap``, a lone NDArray comes back as a list of one.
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


class EvalMetric:
    """A running score of predictions. A subclass's ``update`` adds to ``sum_metric`` and ``num_inst``.

    Local statistics run since the last ``reset_local`` or ``reset``, global ones since the last ``reset``. A subclass
    that keeps ``global_sum_metric`` and ``global_num_inst`` too passes ``has_global_stats=True``. ``output_names`` and
    ``label_names`` choose the arrays that ``update_dict`` uses. Other keywords are kept for ``get_config``.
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
        """Like ``update``, with arrays given by name."""
        self.update(list(_chosen(label, self.label_names).values()), list(_chosen(pred, self.output_names).values()))

    def update(self, labels: Any, preds: Any) -> None:
        """Take in one batch: a list of label arrays, and a list of as many outputs."""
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
    """Make a metric from a registered name, a configuration, a function of (label, pred), or a list of those."""
    if isinstance(metric, list):
        return CompositeEvalMetric([create(part, *args, **kwargs) for part in metric])
    if callable(metric):
        return CustomMetric(metric, *args, **kwargs)
    return _create(metric, *args, **kwargs)


@register
@alias("composite")
class CompositeEvalMetric(EvalMetric):
    """Several metrics that are updated together. ``get`` returns a list of names and a list of values."""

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
        """Append a metric, in any form that ``create`` takes."""
        self.metrics.append(create(metric))

    def get_metric(self, index: int) -> Any:
        """The metric at a position."""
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
class CustomMetric(EvalMetric):
    """The mean of ``feval(label, pred)``, which gets NumPy arrays and returns a score, or a sum and a count.

    With ``allow_extra_outputs``, outputs that have no label (the states of an RNN, say) are left out.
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


def np(numpy_feval: Callable[..., Any], name: str | None = None, allow_extra_outputs: bool = False) -> CustomMetric:
    """Make a ``CustomMetric`` of a function of two NumPy arrays, (label, pred)."""
    return CustomMetric(numpy_feval, name, allow_extra_outputs)
