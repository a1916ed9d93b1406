"""Collectors: objects whose ``collect(name, array)`` is shown the activations of the float model."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from mxnet.contrib.quantization._histograms import Histogram, _get_optimal_thresholds, counted, merged
from mxnet.ndarray import NDArray

Included = Collection[str] | Callable[[str], bool] | None


class _Collector:
    def __init__(self, include_layer: Included, logger: Any) -> None:
        self.include_layer, self.logger = include_layer, logger

    def collect(self, name: bytes | str, arr: NDArray) -> None:
        """Take note of the values ``arr``, if ``name`` is included."""
        name, included = name.decode() if isinstance(name, bytes) else name, self.include_layer
        if not arr.size or not (included is None or (included(name) if callable(included) else name in included)):
            return
        values = arr.asnumpy()
        low, high = float(values.min()), float(values.max())
        if not np.isfinite([low, high]).all():
            raise ValueError(
                f"Calibration needs finite values, but {name!r} has NaN or infinity. Check the calibration data "
                "and the weights. If the value is meant to be infinite, exclude the layers that make and read it."
            )
        self._add(name, values, low, high)
        if self.logger:
            self.logger.debug(f"In this batch, {name} lies in [{low:g}, {high:g}]")

    def _add(self, name: str, values: np.ndarray, low: float, high: float) -> None:
        raise NotImplementedError


class _LayerOutputMinMaxCollector(_Collector):
    """Keeps each value's least and greatest element in ``min_max_dict``."""

    def __init__(self, quantized_dtype: str, include_layer: Included = None, logger: Any = None) -> None:
        super().__init__(include_layer, logger)
        self.quantized_dtype = quantized_dtype
        self.min_max_dict: dict[str, tuple[float, float]] = {}

    def _add(self, name: str, values: np.ndarray, low: float, high: float) -> None:
        old_low, old_high = self.min_max_dict.get(name, (low, high))
        self.min_max_dict[name] = min(old_low, low), max(old_high, high)


class _LayerHistogramCollector(_Collector):
    """Keeps each value's histogram in ``hist_dict``."""

    def __init__(self, num_bins: int = 8001, include_layer: Included = None, logger: Any = None) -> None:
        super().__init__(include_layer, logger)
        self.num_bins = num_bins
        self.hist_dict: dict[str, Histogram] = {}

    def _add(self, name: str, values: np.ndarray, low: float, high: float) -> None:
        if name in self.hist_dict:
            self.hist_dict[name] = merged(self.hist_dict[name], values, low, high)
        else:
            self.hist_dict[name] = counted(values, self.num_bins, low, high, max(-low, high))


def ranges_from(collector: Any, calib_mode: str, quantized_dtype: str, logger: Any) -> dict[str, tuple[float, float]]:
    """The ranges that follow from what a collector has seen."""
    field = "hist_dict" if calib_mode == "entropy" else "min_max_dict"
    if not hasattr(collector, field):
        raise ValueError(f"calib_mode={calib_mode!r} needs a collector with a {field}, but got {collector!r}.")
    if not (seen := getattr(collector, field)):
        raise ValueError(
            f"The collector's {field} is empty. Its collect(name, array) must see, and keep, the float model's "
            "activations first."
        )
    return _get_optimal_thresholds(seen, quantized_dtype, logger=logger) if calib_mode == "entropy" else dict(seen)
