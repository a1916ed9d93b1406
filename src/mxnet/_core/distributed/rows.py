"""Sums and copies row-sparse values between workers. Only the stored rows travel."""

from __future__ import annotations

from collections.abc import Sequence

import torch
import torch.distributed as dist
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.distributed.workers import Activity, Workers
from mxnet._core.kernels.sparse.formats import RowSparse, total_of_rows

_ALIGNMENT = 8  # so that every part of a message can be viewed in its own type


def summed(workers: Workers, activity: Activity, values: Sequence[RowSparse]) -> list[RowSparse]:
    """Each value's sum over the workers, which stores the rows that any of them does. All get the same bits.

    ``activity`` has a term for each value, which gains its type and shape.
    """
    shares = _exchange(workers, activity, values, range(workers.size))
    return [total_of_rows(parts, own.device) for own, *parts in zip(values, *shares, strict=True)]


def of_first(workers: Workers, activity: Activity, values: Sequence[RowSparse]) -> list[RowSparse]:
    """Worker 0's values, on the devices of this worker's."""
    (first,) = _exchange(workers, activity, values, [0])
    return [each.to(own.device) for own, each in zip(values, first, strict=True)]


def _exchange(
    workers: Workers, activity: Activity, values: Sequence[RowSparse], senders: Sequence[int]
) -> list[list[RowSparse]]:
    """The values of each sender, on the CPU. Each sends one message, whose size the roll call has told."""
    kinds = [f"row_sparse {dtypes.NAMES[value.dtype]} {tuple(value.shape)}" for value in values]
    activity = activity._replace(terms=[f"{term} {kind}" for term, kind in zip(activity.terms, kinds, strict=True)])
    shares, pending = [], []
    with workers.exchanging(activity):
        counts = workers.gather(activity, [len(value.indices) for value in values]).long().tolist()
        for sender in senders:
            message, parts = _message(values, counts[sender])
            for part, value in zip(parts, values, strict=True) if sender == workers.rank else ():
                part.indices.copy_(value.indices)
                part.data.copy_(value.data)
            if len(message):
                pending.append(dist.broadcast(message, sender, group=workers.cpu_group, async_op=True))
            shares.append(parts)
        for work in pending:
            work.wait()
    return shares


def _message(like: Sequence[RowSparse], counts: Sequence[int]) -> tuple[Tensor, list[RowSparse]]:
    """Bytes for that many rows of each value, and values that are views of them."""
    fields = []
    for value, count in zip(like, counts, strict=True):
        fields += [(value.dtype, torch.Size((count, *value.shape[1:]))), (torch.int64, torch.Size((count,)))]
    sizes = [-(-shape.numel() * dtype.itemsize // _ALIGNMENT) * _ALIGNMENT for dtype, shape in fields]
    message = torch.zeros(sum(sizes), dtype=torch.uint8)
    views = [
        part.view(dtype)[: shape.numel()].view(shape)
        for part, (dtype, shape) in zip(message.split(sizes), fields, strict=True)
    ]
    return message, [RowSparse(*each) for each in zip(views[::2], views[1::2], (v.shape for v in like), strict=True)]
