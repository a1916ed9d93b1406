"""SGD's and Adam's updates of many tensors at once, in place. Every operator of the two methods runs these."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

Tensors = Sequence[Tensor]


def clipped(grad: Tensor, bound: float) -> Tensor:
    """Limit a temporary's magnitude in place. A negative bound means none."""
    return grad if bound < 0 else grad.clamp_(-bound, bound)


def sgd(
    weights: Tensors,
    grads: Tensors,
    velocities: Tensors,
    lrs: Sequence[float],
    wds: Sequence[float],
    momentum: float,
    rescale: float,
    clip: float,
) -> None:
    """``v = momentum * v - lr * (clip(rescale * g) + wd * w); w += v``. Without velocities, ``v`` is not kept."""
    for place, (weight, grad, lr, wd) in enumerate(zip(weights, grads, lrs, wds, strict=True)):
        # Unless it is clipped, the gradient is scaled as it is added, and needs no temporary.
        grad, rate = (grad, lr * rescale) if clip < 0 else (clipped(grad * rescale, clip), lr)
        if velocities:
            velocity = velocities[place].mul_(momentum).sub_(grad, alpha=rate)
            if wd:
                velocity.sub_(weight, alpha=lr * wd)
            weight.add_(velocity)
        else:
            if wd:
                weight.sub_(weight, alpha=lr * wd)
            weight.sub_(grad, alpha=rate)


def average_moments(mean: Tensor, variance: Tensor, grad: Tensor, beta1: float, beta2: float) -> None:
    """Move the running means of the gradient and of its square."""
    mean.lerp_(grad, 1 - beta1)
    variance.mul_(beta2).addcmul_(grad, grad, value=1 - beta2)


def adam(
    weights: Tensors,
    grads: Tensors,
    means: Tensors,
    variances: Tensors,
    lrs: Sequence[float],
    wds: Sequence[float],
    beta1: float,
    beta2: float,
    epsilon: float,
    rescale: float,
    clip: float,
) -> None:
    """Adam on ``clip(rescale * g + wd * w)``. The bias correction is the caller's, as part of ``lrs``."""
    for weight, grad, mean, variance, lr, wd in zip(weights, grads, means, variances, lrs, wds, strict=True):
        scratch = grad * rescale
        if wd:
            scratch.add_(weight, alpha=wd)
        average_moments(mean, variance, clipped(scratch, clip), beta1, beta2)
        weight.addcdiv_(mean, torch.sqrt(variance, out=scratch).add_(epsilon), value=-lr)
