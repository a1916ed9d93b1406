"""Work on many tensors at once that a foreach call cannot do on a GPU: it goes through one vector of all elements."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from mxnet._core import rng
from mxnet._core.kernels.precision import widened
from mxnet._core.kernels.tensor_lists import Numbers, TensorList
from mxnet._core.kernels.transfers import upload
from mxnet._core.kernels.updates import clipped


def vector_like(values: Sequence[float], like: Tensor) -> Tensor:
    return upload(torch.tensor(values, dtype=like.dtype), like.device)


def _joined(tensors: Sequence[Tensor]) -> Tensor:
    return torch.cat([each.reshape(-1) for each in tensors])


def _split_like(vector: Tensor, tensors: Sequence[Tensor]) -> TensorList:
    parts = vector.split([each.numel() for each in tensors])
    return TensorList([part.view(each.shape) for part, each in zip(parts, tensors, strict=True)])


def scale_each(batch: TensorList, factors: Tensor) -> TensorList:
    """Multiply each tensor, in place, by its element of ``factors``."""
    if factors.is_cpu:
        return batch.mul_(TensorList(factors.unbind()))
    # CUDA would launch once for each tensor whose factor has another shape.
    pairs = zip(factors.to(batch.dtype).unbind(), batch.tensors, strict=True)
    return batch.mul_(_split_like(torch.cat([factor.expand(each.numel()) for factor, each in pairs]), batch.tensors))


def normal_like(batch: TensorList) -> TensorList:
    """Standard normal noise, in one draw."""
    noise = batch.tensors[0].new_empty(sum(each.numel() for each in batch.tensors))
    return _split_like(noise.normal_(generator=rng.generator(noise.device)), batch.tensors)


def group_adagrad(
    weights: Sequence[Tensor],
    grads: Sequence[Tensor],
    histories: Sequence[Tensor],
    lr: Numbers,
    rescale: float,
    clip: float,
    epsilon: float,
) -> None:
    """GroupAdaGrad's step in place, for matrices that are not empty. A history has one element for each row."""
    grad = clipped(widened(_joined(grads)).mul_(rescale), clip)
    heights, widths = upload(torch.tensor([each.shape for each in weights]), grad.device).unbind(1)
    lengths = widths.repeat_interleave(heights, output_size=sum(map(len, weights)))
    means = torch.segment_reduce(grad.square(), "mean", lengths=lengths, unsafe=True)  # its checks would be syncs
    TensorList(histories).add_(_split_like(means.to(histories[0].dtype), histories))
    divisors = widened(_joined(histories)).add_(epsilon).sqrt_().repeat_interleave(lengths, output_size=len(grad))
    TensorList(weights).sub_(_split_like(grad.div_(divisors).to(weights[0].dtype), weights), alpha=lr)
