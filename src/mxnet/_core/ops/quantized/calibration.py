"""Finds where to clip activations, so that their 8-bit histogram loses the least information."""

from __future__ import annotations

import math

import torch
from torch import Tensor

from mxnet._core.ops.quantized.arithmetic import number
from mxnet._core.ops.quantized.ranges import quantized_op, range_types
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.rules import Shapes, Types, known, require, show

_EMPTY_BIN = 1e-4  # the count that an empty bin is given, so that it has a logarithm
_SHORTLIST = 32  # stretches that are worked out in full


def _shape(shapes: Shapes, attrs: Attrs) -> None:
    levels, counts = attrs.num_quantized_bins, shapes.inputs[0]
    require(levels > 0, f"num_quantized_bins must be at least 1, got {levels}.")
    if known(counts):
        require(
            len(counts) == 1 and counts[0] >= levels,
            f"hist must be a vector of at least num_quantized_bins ({levels}) counts, got shape {show(counts)}.",
        )
        shapes.input(1, (counts[0] + 1,))
    for index in 0, 1:
        shapes.output(index, (1,))


def _type(types: Types, attrs: Attrs) -> None:
    range_types(types, 0)
    types.output(0, torch.float32)


def _distribution(counts: Tensor) -> Tensor:
    is_empty = counts == 0
    empty = int(is_empty.sum())
    counts = torch.where(is_empty, _EMPTY_BIN, counts - _EMPTY_BIN * empty / (len(counts) - empty))
    return counts / counts.sum()


def _divergence(counts: Tensor, start: int, stop: int, levels: int) -> float:
    """What is lost if the bins outside ``start:stop`` are clipped, and those inside are merged into ``levels``."""
    clipped, kept = counts[start:stop].clone(), counts[start:stop].clone()
    clipped[0] += counts[:start].sum()
    clipped[-1] += counts[stop:].sum()
    kept[0] = 0  # MXNet takes the first bin for an outlier, and its thresholds depend on that
    level = (torch.arange(len(kept)) // max(len(kept) // levels, 1)).clamp(max=levels - 1)
    totals, occupied = level.bincount(kept), level.bincount(kept.sign())
    if not totals.any():
        return math.inf
    reference, merged = _distribution(clipped), _distribution((totals / occupied.clamp(min=1))[level] * clipped.sign())
    return float((reference @ (reference / merged).log()).nan_to_num(math.inf))


def _estimates(counts: Tensor, reaches: Tensor, levels: int) -> Tensor:
    """``_divergence`` of every stretch at once, from running sums. It leaves out what empty bins take from the rest."""
    middle = len(counts) // 2
    start, stop = middle - reaches, (middle + reaches + 1).clamp(max=len(counts))
    sums, occupied, entropies = (
        torch.cat([each.new_zeros(1), each.cumsum(0)]) for each in (counts, counts.sign(), counts.xlogy(counts))
    )
    edges = start[:, None] + torch.arange(levels + 1) * ((stop - start) // levels).clamp(min=1)[:, None]
    edges[:, 0], edges[:, -1] = start + 1, stop
    edges = edges.minimum(stop[:, None])
    totals = sums[edges].diff()
    means = totals / occupied[edges].diff().clamp(min=1)
    first, last, above = sums[start + 1], sums[-1] - sums[stop - 1], sums[-1] - sums[stop]
    logs = torch.where(means > 0, means, _EMPTY_BIN).log()
    own = entropies[stop - 1] - entropies[start + 1] + first.xlogy(first) + last.xlogy(last)
    crossed = (totals * logs).sum(1) + first * logs[:, 0] + above * logs[:, -1]
    merged = totals.sum(1) + means[:, 0] * first.sign() + means[:, -1] * (last.sign() - counts[stop - 1].sign())
    return torch.where(merged > 0, (own - crossed) / sums[-1] + (merged / sums[-1]).log(), math.inf)


@quantized_op("_contrib_calibrate_entropy", shape=_shape, dtype=_type, outputs=("threshold", "divergence"))
def calibrate_entropy(hist: Tensor, hist_edges: Tensor, *, num_quantized_bins: int = 255) -> tuple[Tensor, Tensor]:
    """The bound at which clipping and rounding change a histogram the least, and that Kullback-Leibler divergence.

    Each stretch of bins around the middle one is tried, from ``num_quantized_bins`` of them to all.

    Parameters
    ----------
    hist : NDArray or Symbol
        The counts of equal bins over a range that is symmetric about zero.
    hist_edges : NDArray or Symbol
        The edges of those bins, which are one more.
    num_quantized_bins : int
        The number of codes.
    """
    counts = hist.detach().cpu().double()
    require(bool((counts.isfinite() & (counts >= 0)).all()), "hist must hold finite counts that are not negative.")
    middle = len(counts) // 2
    every = torch.arange(num_quantized_bins // 2, middle + 1)
    reaches = sorted(every[_estimates(counts, every, num_quantized_bins).argsort(stable=True)[:_SHORTLIST]].tolist())
    losses = [_divergence(counts, middle - each, middle + each + 1, num_quantized_bins) for each in reaches]
    edge = min(middle + reaches[losses.index(min(losses))] + 1, len(counts))
    return hist_edges.detach()[edge : edge + 1].clone(), number(min(*losses, torch.finfo(torch.float32).max), hist)
