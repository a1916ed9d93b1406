"""BatchNorm over a batch that is split into shards: several in this process, on other workers, or both."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.errors import MXNetError
from mxnet._core.kernels.batch_norm.phases import phases_for
from mxnet._core.kernels.batch_norm.reference import Options
from mxnet._core.kernels.batch_norm.rule import move_statistics

# Takes the direction ("forward" or "backward") and this process's values, and gives a row of them for each worker.
Exchange = Callable[[str, Tensor], Tensor]


class Shard(NamedTuple):
    x: Tensor
    gamma: Tensor | None
    beta: Tensor
    addend: Tensor | None
    running_mean: Tensor
    running_var: Tensor


class Normalized(NamedTuple):
    y: Tensor
    moments: Tensor  # of the whole batch
    batch_count: int  # values per channel


_DIFFERENTIABLE = 4  # the first fields of a shard


def normalize(shards: Sequence[Shard], options: Options, exchange: Exchange | None) -> list[Normalized]:
    """What ``batch_norm`` would give each shard as a part of the whole batch. ``options`` has no clip."""
    kinds = {(shard.x.shape[options.axis], shard.addend is None) for shard in shards}
    if len(kinds) > 1:
        shapes = " and ".join(str(tuple(shard.x.shape)) for shard in shards)
        raise MXNetError(f"The threads bring different layers under one key, with data of shapes {shapes}.")
    batch = _Batch(options, exchange)
    outputs = _Synchronized.apply(batch, *(tensor for shard in shards for tensor in shard[:_DIFFERENTIABLE]))
    results, moved = [], set()
    for shard, y in zip(shards, outputs, strict=True):
        if not any(each is not None and each.requires_grad for each in shard[:_DIFFERENTIABLE]):
            y = y.detach()
        moments = batch.moments.to(y.device, dtypes.accumulator(y.dtype))
        if batch.count and id(shard.running_mean.untyped_storage()) not in moved:  # threads may share a context
            moved.add(id(shard.running_mean.untyped_storage()))
            move_statistics(shard.running_mean, shard.running_var, moments, batch.count, options.momentum, y, shard[:3])
        results.append(Normalized(y, moments, batch.count))
    return results


class _Batch:
    count: int
    moments: Tensor

    def __init__(self, options: Options, exchange: Exchange | None) -> None:
        self.options, self.exchange = options, exchange

    def measure(self, counts: Tensor, moments: Tensor) -> None:
        counts, moments = _merged(counts, moments)
        if self.exchange is not None:
            rows = self.exchange("forward", torch.cat([counts.view(1), moments.flatten().cpu()]))
            counts, moments = _merged(rows[:, 0], rows[:, 1:].unflatten(1, (2, -1)))
        self.count, self.moments = int(counts), moments

    def means(self, sums: Tensor) -> Tensor:
        if self.exchange is not None:
            sums = self.exchange("backward", sums).sum(0).view(sums.shape)
        return sums / max(self.count, 1)


def _merged(counts: Tensor, moments: Tensor) -> tuple[Tensor, Tensor]:
    """The count, and the mean and variance, of a union of shards. No term is negative, so none cancels.

    The counts stay on the CPU, where they can be read without waiting for a device.
    """
    total = counts.sum()
    if len(counts) == 1:
        return total, moments[0]
    weights = (counts / total.clamp(min=1))[:, None].to(moments.device, non_blocking=True)
    means, variances = moments.unbind(1)
    mean = (weights * means).sum(0)
    return total, torch.stack([mean, (weights * (variances + (means - mean).square())).sum(0)])


def _stacked(values: Sequence[Tensor]) -> Tensor:
    return torch.stack([each.to(values[0].device) for each in values])


def _grouped(values: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [values[start : start + size] for start in range(0, len(values), size)]


class _Synchronized(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, batch: _Batch, *tensors: Any) -> tuple[Tensor, ...]:
        options, shards = batch.options, _grouped(tensors, _DIFFERENTIABLE)
        ctx.batch, ctx.has_addend = batch, shards[0][3] is not None
        ctx.phases = [phases_for(shard[0], options) for shard in shards]
        data = [phases.laid_out(shard[0]) for phases, shard in zip(ctx.phases, shards, strict=True)]
        counts = torch.tensor([x.numel() // max(x.shape[options.axis], 1) for x in data], dtype=torch.float64)
        batch.measure(counts, _stacked([phases.moments(x) for phases, x in zip(ctx.phases, data, strict=True)]))
        outputs, saved = [], []
        for phases, x, (_, gamma, beta, addend) in zip(ctx.phases, data, shards, strict=True):
            outputs.append(y := phases.normalize(x, gamma, beta, addend, batch.moments))
            saved += [x, gamma, y if options.relu else None]
        ctx.save_for_backward(*saved)
        return tuple(outputs)

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor | None, ...]:
        if torch.is_grad_enabled():
            raise MXNetError("SyncBatchNorm over several shards has no second derivative. Leave out create_graph.")
        shards = list(zip(ctx.phases, _grouped(ctx.saved_tensors, 3), grads, strict=True))
        sums = [phases.gradient_sums(*saved, dy) for phases, saved, dy in shards]
        means = ctx.batch.means(_stacked(sums).sum(0))
        results: list[Tensor | None] = [None]
        for (phases, (x, gamma, y), dy), own in zip(shards, sums, strict=True):
            # These two are each shard's own, as the Trainer sums them like any other gradient.
            dbeta, dgamma = own.to(x.device, dtypes.accumulator(x.dtype))
            dx, daddend = phases.gradients(x, gamma, y, dy, means, ctx.has_addend)
            results += [dx, None if gamma is None else dgamma, dbeta, daddend]
        return tuple(results)
