"""Sums over runs of rows, and the sort that brings equal indices into runs. Every sparse product is made of the two."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core import settings
from mxnet._core.kernels import native


class Groups(NamedTuple):
    """``distinct[i]`` occurs at the places ``order[offsets[i]:offsets[i + 1]]``, which ascend."""

    distinct: Tensor
    order: Tensor
    offsets: Tensor


def group(indices: Tensor, size: int) -> Groups:
    """``indices`` is an int64 vector of numbers from 0 to ``size - 1``."""
    count = len(indices)
    index_bits, place_bits = max(size - 1, 0).bit_length(), count.bit_length()
    if native.available and settings.current.kernels == "native" and indices.is_cpu and index_bits + place_bits <= 63:
        parts = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count + 1, np.int64)
        found = native.module.group_indices(indices.contiguous().numpy(), index_bits, place_bits, *parts)
        return Groups(*map(torch.from_numpy, (parts[0][:found], parts[1], parts[2][: found + 1])))
    ascending, order = indices.sort(stable=True)
    distinct, counts = ascending.unique_consecutive(return_counts=True)
    return Groups(distinct, order, F.pad(counts.cumsum(0), (1, 0)))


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
