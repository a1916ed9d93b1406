"""Sums over runs of rows, and the sort that brings equal indices into runs. Every sparse product is made of the two."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor


class Groups(NamedTuple):
    """``distinct[i]`` occurs at the places ``order[offsets[i]:offsets[i + 1]]``, which ascend."""

    distinct: Tensor
    order: Tensor
    offsets: Tensor


def group(indices: Tensor, size: int) -> Groups:
    """``indices`` is an int64 vector of numbers from 0 to ``size - 1``."""
    count = len(indices)
    bits = count.bit_length()
    if not indices.is_cpu or size << bits >= 1 << 63:
        ascending, order = indices.sort(stable=True)
        distinct, counts = ascending.unique_consecutive(return_counts=True)
        return Groups(distinct, order, F.pad(counts.cumsum(0), (1, 0)))
    # NumPy sorts plain numbers several times faster than either library sorts pairs, so each place rides in low bits.
    keys = indices.numpy() << bits
    keys |= np.arange(count)
    keys.sort()
    places = keys & ((1 << bits) - 1)
    keys >>= bits
    is_boundary = np.ones(count + 1, bool)
    np.not_equal(keys[1:], keys[:-1], out=is_boundary[1:-1])
    offsets = np.flatnonzero(is_boundary)
    return Groups(*map(torch.from_numpy, (keys.take(offsets[:-1]), places, offsets)))


def sum_by_index(indices: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
    """The distinct ``indices``, which are below 2**31, and the sum of the float32 ``values`` at each. For a CPU."""
    # Each value rides in the low half of its key, so that nothing has to be gathered after the sort.
    pairs = np.empty(len(indices), [("value", "<f4"), ("index", "<i4")])
    pairs["value"], pairs["index"] = values.numpy(), indices.numpy()
    pairs.view("<i8").sort()
    ascending, terms = pairs["index"].astype(np.int64), pairs["value"]
    is_first = np.ones(len(pairs), bool)
    np.not_equal(ascending[1:], ascending[:-1], out=is_first[1:])
    sums, repeats = terms[is_first], np.flatnonzero(~is_first)
    runs = repeats - np.arange(1, len(repeats) + 1)
    starts = np.flatnonzero(np.diff(runs, prepend=-1))
    # The sort puts a run's positive terms before its negative ones, so they are added in float64.
    sums[runs[starts]] += np.add.reduceat(terms[repeats], starts, dtype=np.float64)
    return torch.from_numpy(ascending[is_first]), torch.from_numpy(sums)


def weighted_sums(table: Tensor, indices: Tensor, offsets: Tensor, weights: Tensor | None = None) -> Tensor:
    """Row ``i`` sums the rows ``indices[offsets[i]:offsets[i + 1]]`` of a matrix, each times its weight."""
    shape = len(offsets) - 1, table.shape[1]
    if not len(indices) or not table.numel():
        return table.new_zeros(shape)
    if table.is_floating_point():
        return F.embedding_bag(
            indices, table.contiguous(), offsets, mode="sum", per_sample_weights=weights, include_last_offset=True
        )
    rows = table.index_select(0, indices)
    runs = torch.repeat_interleave(offsets.diff(), output_size=len(indices))
    return table.new_zeros(shape).index_add_(0, runs, rows if weights is None else rows * weights[:, None])
