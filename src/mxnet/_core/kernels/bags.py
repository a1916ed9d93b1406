"""Pools any sets of pixels. The images become a table with a row per pixel, and each output sums a bag of rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core.errors import MXNetError

# The rows that each point reads, and their weights: both (points, taps).
Taps = tuple[Tensor, Tensor | None]
_POINTS_AT_ONCE = 1 << 20
_MOST_POINTS_IN_A_BIN = 1 << 22


def pixel_table(planes: Tensor) -> Tensor:
    """``(..., channels, height, width)`` as a matrix with a column per channel."""
    return planes.movedim(-3, -1).flatten(0, -2).contiguous()


def _neighbours(place: Tensor, length: int, border: Literal["zeros", "repeat"]) -> tuple[Tensor, Tensor]:
    low, high = (0, length - 1) if border == "repeat" else (-1, length)
    # Written so that NaN gets a valid index, and that a place on the border keeps its gradient.
    place = torch.where(place >= low, torch.where(place <= high, place, high), low)
    before = place.detach().floor()
    share = place - before
    indices, weights = torch.stack([before, before + 1], -1).long(), torch.stack([1 - share, share], -1)
    inside = indices.clamp(0, length - 1)
    return inside, weights if border == "repeat" else weights * (inside == indices)


def bilinear_taps(
    plane: Tensor, y: Tensor, x: Tensor, scale: Tensor, size: tuple[int, int], border: Literal["zeros", "repeat"]
) -> tuple[Tensor, Tensor]:
    """The four table rows around each point, and their weights times ``scale``, on a new last axis."""
    rows, row_weights = _neighbours(y, size[0], border)
    columns, column_weights = _neighbours(x, size[1], border)
    starts = (plane[..., None] * size[0] + rows) * size[1]
    row_weights = row_weights * scale[..., None]
    pairs = [(row, column) for row in (0, 1) for column in (0, 1)]
    indices = torch.stack([starts[..., row] + columns[..., column] for row, column in pairs], -1)
    return indices, torch.stack([row_weights[..., row] * column_weights[..., column] for row, column in pairs], -1)


def weighted_rows(table: Tensor, indices: Tensor, weights: Tensor) -> Tensor:
    """The weighted sum of table rows over the last axis of ``indices``, which becomes the axis of channels."""
    sums = F.embedding_bag(indices.flatten(0, -2), table, mode="sum", per_sample_weights=weights.flatten(0, -2))
    return sums.view(*indices.shape[:-1], table.shape[1])


def pool_grids(
    table: Tensor,
    heights: Tensor,
    widths: Tensor,
    taps: Callable[[Tensor, Tensor, Tensor], Taps],
    mode: Literal["sum", "mean", "max"],
) -> Tensor:
    """One row for each bin, which pools its own grid of ``heights`` by ``widths`` points. An empty bin gives zeros.

    ``taps(bins, rows, columns)`` says what those points read. It gets a bounded number of them at a time.
    """
    if not len(heights):
        return table[:0].clone()
    if not (most := (heights * widths).max().item()) <= _MOST_POINTS_IN_A_BIN:
        raise MXNetError(
            f"one bin would pool {most:.3g} points, and the limit is {_MOST_POINTS_IN_A_BIN:,}. "
            "Check the coordinates in rois, spatial_scale and the sampling ratio."
        )
    widths = widths.long()
    counts = heights.long() * widths
    starts = counts.cumsum(0) - counts
    results, first = [], 0
    for length in (starts // _POINTS_AT_ONCE).unique_consecutive(return_counts=True)[1].tolist():
        offsets = starts[first : first + length] - starts[first]
        bins = torch.repeat_interleave(counts[first : first + length])
        places = torch.arange(len(bins), device=table.device) - offsets.index_select(0, bins)
        bins = bins + first
        across = widths.index_select(0, bins)
        rows = places // across
        indices, weights = taps(bins, rows, places - rows * across)
        weights = None if weights is None else weights.flatten()
        offsets = offsets * indices.shape[1]
        results.append(F.embedding_bag(indices.flatten(), table, offsets, mode=mode, per_sample_weights=weights))
        first += length
    return results[0] if len(results) == 1 else torch.cat(results)
