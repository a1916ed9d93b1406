"""SGD's and Adam's updates of many tensors at once, in place. Every operator of the two methods runs these."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from torch import Tensor
from torch.autograd.graph import increment_version

from mxnet._core import settings
from mxnet._core.kernels import native
from mxnet._core.kernels.tensor_lists import TensorList, batches, numbers

Tensors = Sequence[Tensor]
Rates = Sequence[float]
Operand = Any  # a tensor, or a TensorList in its place


def clipped(grad: Operand, bound: float) -> Operand:
    """Limit a temporary's magnitude in place. A negative bound means none."""
    return grad if bound < 0 else grad.clamp_(-bound, bound)


def average_moments(mean: Operand, variance: Operand, grad: Operand, beta1: float, beta2: float) -> None:
    """Move the running means of the gradient and of its square."""
    mean.lerp_(grad, 1 - beta1)
    variance.mul_(beta2).addcmul_(grad, grad, value=1 - beta2)


def sgd(
    weights: Tensors,
    grads: Tensors,
    velocities: Tensors,
    lrs: Rates,
    wds: Rates,
    momentum: float,
    rescale: float,
    clip: float,
) -> None:
    """``v = momentum * v - lr * (clip(rescale * g) + wd * w); w += v``. Without velocities, ``v`` is not kept."""
    if _ran_natively(weights, grads, velocities, (), lrs, wds, momentum, 0, 0, rescale, clip):
        return
    for lr, wd, w, g, v in _in_batches(lrs, wds, weights, grads, velocities):
        # Unless it is clipped, the gradient is scaled as it is added, and needs no temporary.
        g, rate = (g, lr * rescale) if clip < 0 else (clipped(g * rescale, clip), lr)
        target = v.mul_(momentum) if v else w
        if any(wds):
            target.sub_(w, alpha=lr * wd)
        target.sub_(g, alpha=rate)
        if v:
            w.add_(v)


def adam(
    weights: Tensors,
    grads: Tensors,
    means: Tensors,
    variances: Tensors,
    lrs: Rates,
    wds: Rates,
    beta1: float,
    beta2: float,
    epsilon: float,
    rescale: float,
    clip: float,
) -> None:
    """Adam on ``clip(rescale * g + wd * w)``. The bias correction is the caller's, as part of ``lrs``."""
    if _ran_natively(weights, grads, means, variances, lrs, wds, beta1, beta2, epsilon, rescale, clip):
        return
    for lr, wd, w, g, mean, variance in _in_batches(lrs, wds, weights, grads, means, variances):
        g = g * rescale
        if any(wds):
            g.add_(w, alpha=wd)
        average_moments(mean, variance, clipped(g, clip), beta1, beta2)
        del g  # so that one temporary copy of the parameters exists at a time
        w.addcdiv_(mean, variance.sqrt().add_(epsilon), value=-lr)


def _ran_natively(
    weights: Tensors, grads: Tensors, means: Tensors, variances: Tensors, lrs: Rates, wds: Rates, *options: float
) -> bool:
    if not (native.available and settings.current.kernels == "native" and weights and weights[0].is_cpu):
        return False
    try:
        native.module.update_parameters(
            tuple(weights), tuple(grads), tuple(means), tuple(variances), tuple(lrs), tuple(wds), *options
        )
    except (TypeError, ValueError):  # it takes no empty, strided or integer tensors, and has written nothing
        return False
    increment_version([*weights, *means, *variances])
    return True


def _in_batches(lrs: Rates, wds: Rates, *columns: Tensors) -> Iterator[tuple[Any, ...]]:
    """The rates and the columns of each batch of weights. An empty column is None."""
    for places in batches(columns[0]):
        rates = [numbers([column[place] for place in places]) for column in (lrs, wds)]
        yield *rates, *(TensorList([column[place] for place in places]) if column else None for column in columns)
