"""Histograms of activations, and the threshold that entropy calibration takes from one."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from mxnet import ndarray
from mxnet.context import cpu

# Counts, edges from -limit to limit, the least and the greatest value, and the limit.
Histogram = tuple[np.ndarray, np.ndarray, float, float, float]

_MOST_BINS = 1 << 20
_MOST_CLIPPED = 0.01  # of the values other than zero
_CLIPPED_INSTEAD = 1e-4


def counted(values: np.ndarray, bins: int, low: float, high: float, limit: float) -> Histogram:
    # In float64, since float32 has too few numbers for the edges of a tiny range.
    counts, edges = np.histogram(values.astype(np.float64), bins, (-float(limit), float(limit)))
    return counts, edges, low, high, limit


def merged(old: Histogram, values: np.ndarray, low: float, high: float) -> Histogram:
    """``old`` with more values, in as many bins as it has. They widen if they must."""
    counts, edges, old_low, old_high, old_limit = old
    limit = max(old_limit, -low, high)
    added, new_edges, *_ = counted(values, len(counts), low, high, limit)
    if limit > old_limit > 0:  # with a limit of zero, all counts are in the middle bin, and stay there
        counts = np.diff(np.interp(new_edges, edges, np.concatenate([[0], np.cumsum(counts)])).round()).astype(int)
    return counts + added, new_edges, min(old_low, low), max(old_high, high), limit


def combine_histogram(old_hist: Histogram, arr: np.ndarray, new_min: float, new_max: float, new_th: float) -> Histogram:
    """Add values to a histogram that is symmetric about zero, and return the new one.

    Bins are added at both ends if the values need them. Where that would take more than a million, they widen instead.

    Parameters
    ----------
    old_hist
        A tuple of the counts, the edges, the least value, the greatest value, and the last edge. It is not changed.
    arr
        The new values, as a NumPy array.
    new_min, new_max, new_th
        Their least, their greatest, and the greatest magnitude.
    """
    counts, edges, low, high, limit = old_hist
    step = 2 * limit / len(counts)
    if limit < new_th < step * _MOST_BINS / 2:
        more = int((new_th - limit) // step) + 1
        counts, limit = np.pad(counts, more), limit + more * step
        edges = np.linspace(-limit, limit, len(counts) + 1)
    return merged((counts, edges, low, high, limit), arr, new_min, new_max)


def _is_unsigned(low: float, quantized_dtype: str) -> bool:
    return low >= 0 and quantized_dtype in ("auto", "uint8")


def _get_optimal_threshold(
    hist_data: Histogram, quantized_dtype: str, num_quantized_bins: int = 255
) -> tuple[float, float, float, float]:
    """The least and the greatest value, the magnitude to clip at, and the least divergence."""
    counts, edges, low, high, _ = hist_data
    counts, edges = np.asarray(counts), np.asarray(edges)
    largest, middle = max(-low, high), len(counts) // 2
    levels = 2 * num_quantized_bins + 1 if _is_unsigned(low, quantized_dtype) else num_quantized_bins
    by_magnitude = counts[middle + 1 :] + counts[:middle][::-1]
    if not by_magnitude.any():
        return low, high, largest, 0.0
    limit = edges[-1]  # the search runs in float32, on edges of unit size
    found = ndarray.contrib.calibrate_entropy(
        ndarray.array(counts, cpu(), "float32"),
        ndarray.array(edges / limit, cpu(), "float32"),
        num_quantized_bins=levels,
    )
    threshold, divergence = float(found[0].asscalar() * limit), float(found[1].asscalar())
    # The divergence is blind to where clipped values were: data far from zero fits one end bin perfectly.
    bounds, beyond = edges[middle + 2 :], 1 - np.cumsum(by_magnitude) / by_magnitude.sum()
    if threshold < bounds[np.argmax(beyond <= _MOST_CLIPPED)]:
        threshold = float(bounds[np.argmax(beyond <= _CLIPPED_INSTEAD)])
    return low, high, min(threshold, largest), divergence


def _get_optimal_thresholds(
    hist_dict: Mapping[str, Histogram], quantized_dtype: str, num_quantized_bins: int = 255, logger: Any = None
) -> dict[str, tuple[float, float]]:
    """The range for each histogram."""
    ranges = {}
    for name, histogram in hist_dict.items():
        low, high, threshold, _ = _get_optimal_threshold(histogram, quantized_dtype, num_quantized_bins)
        ranges[name] = (0.0 if _is_unsigned(low, quantized_dtype) else -threshold, threshold)
        if logger:
            logger.debug(f"{name} lies in [{low:g}, {high:g}], and is clipped at {threshold:g}")
    return ranges
