"""Sums and copies many tensors between workers, in a few large messages."""

from __future__ import annotations

import functools
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
import torch.distributed as dist
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.devices import CPU
from mxnet._core.distributed.workers import Activity, Workers
from mxnet._core.kernels import buffers

BUCKET_BYTES = 25 << 20  # a bucket closes once it holds this much. It travels while the next is being filled.


def summed(workers: Workers, activity: Activity, tensors: Sequence[Tensor]) -> list[Tensor]:
    """Each tensor's sum over the workers, as a new tensor. All workers get the same bits.

    ``activity`` has a term for each tensor, which gains its type and shape.
    """
    totals = _exchange(workers, activity, tensors, _summing_type, functools.partial(dist.all_reduce, async_op=True))
    return [total.to(each.device, each.dtype) for each, total in zip(tensors, totals, strict=True)]


def copy_from_first(workers: Workers, activity: Activity, tensors: Sequence[Tensor]) -> None:
    """Overwrite the tensors with those of worker 0."""

    def send(bucket: Tensor, group: dist.ProcessGroup | None) -> Any:
        return dist.broadcast(bucket.view(torch.uint8), 0, group=group, async_op=True)

    values = _exchange(workers, activity, tensors, lambda dtype: dtype, send)
    if workers.rank != 0:
        for tensor, value in zip(tensors, values, strict=True):
            tensor.copy_(value)


def _summing_type(dtype: torch.dtype) -> torch.dtype:
    return dtypes.accumulator(dtype) if dtype.is_floating_point else torch.int64


def _exchange(
    workers: Workers,
    activity: Activity,
    tensors: Sequence[Tensor],
    wire_type: Callable[[torch.dtype], torch.dtype],
    start: Callable[..., Any],
) -> list[Tensor]:
    kinds = [f"{dtypes.NAMES[tensor.dtype]} {tuple(tensor.shape)}" for tensor in tensors]
    activity = activity._replace(terms=[f"{term} {kind}" for term, kind in zip(activity.terms, kinds, strict=True)])
    results = list(tensors)
    with workers.exchanging(activity):
        device = _wire_device(workers, activity, tensors[0].device if tensors else CPU)
        pending = []
        for dtype, places in _buckets(tensors, wire_type):
            sizes = [tensors[place].numel() for place in places]
            shape = (sum(sizes),)
            bucket = buffers.empty(shape, dtype) if device == CPU else torch.empty(shape, dtype=dtype, device=device)
            for place, part in zip(places, bucket.split(sizes), strict=True):
                results[place] = part.view(tensors[place].shape).copy_(tensors[place])
            pending.append(start(bucket, group=workers.cpu_group if device == CPU else None))
        for work in pending:
            work.wait()
    return results


def _buckets(
    tensors: Sequence[Tensor], wire_type: Callable[[torch.dtype], torch.dtype]
) -> Iterator[tuple[torch.dtype, list[int]]]:
    filling: dict[torch.dtype, list[int]] = {}
    sizes: dict[torch.dtype, int] = {}
    for place, tensor in enumerate(tensors):
        if tensor.numel():
            dtype = wire_type(tensor.dtype)
            filling.setdefault(dtype, []).append(place)
            sizes[dtype] = sizes.get(dtype, 0) + tensor.numel() * dtype.itemsize
            if sizes[dtype] >= BUCKET_BYTES:
                del sizes[dtype]
                yield dtype, filling.pop(dtype)
    yield from filling.items()


def _wire_device(workers: Workers, activity: Activity, own: torch.device) -> torch.device:
    """NCCL needs every worker on a GPU of its own. Otherwise the data goes through the CPU, and Gloo."""
    gpus = workers.gather(activity, [_gpu_identity(own)]).flatten().tolist()
    return own if all(gpus) and len(set(gpus)) == len(gpus) else CPU


@functools.cache
def _gpu_identity(device: torch.device) -> int:
    if device.type != "cuda" or "cuda:nccl" not in dist.get_backend_config():
        return 0
    return zlib.crc32(str(torch.cuda.get_device_properties(device).uuid).encode()) + 1
