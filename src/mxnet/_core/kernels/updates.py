"""SGD's and Adam's updates of many tensors at once, in place. Every operator of the two methods runs these."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from torch import Tensor
from torch.autograd.graph import increment_version

from mxnet._core import settings
from mxnet._core.kernels import native
from mxnet._core.torch_private import on_each

Tensors = Sequence[Tensor]
Rates = Sequence[float]


def clipped(grad: Tensor, bound: float) -> Tensor:
    """Limit a temporary's magnitude in place. A negative bound means none."""
    return grad if bound < 0 else grad.clamp_(-bound, bound)


def average_moments(mean: Tensor, variance: Tensor, grad: Tensor, beta1: float, beta2: float) -> None:
    """Move the running means of the gradient and of its square."""
    _average_moments([mean], [variance], [grad], beta1, beta2)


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
    for lr, wd, (w, g, v) in _by_rates(lrs, wds, weights, grads, velocities):
        # Unless it is clipped, the gradient is scaled as it is added, and needs no temporary.
        g, rate = (g, lr * rescale) if clip < 0 else (_clipped(on_each("mul", g, rescale), clip), lr)
        target = on_each("mul_", v, momentum) if v else w
        if wd:
            on_each("sub_", target, w, alpha=lr * wd)
        on_each("sub_", target, g, alpha=rate)
        if v:
            on_each("add_", w, v)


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
    for lr, wd, (w, g, mean, variance) in _by_rates(lrs, wds, weights, grads, means, variances):
        g = on_each("mul", g, rescale)
        if wd:
            on_each("add_", g, w, alpha=wd)
        _average_moments(mean, variance, _clipped(g, clip), beta1, beta2)
        del g  # so that one temporary copy of the parameters exists at a time
        on_each("addcdiv_", w, mean, on_each("add_", on_each("sqrt", variance), epsilon), value=-lr)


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


def _by_rates(lrs: Rates, wds: Rates, *columns: Tensors) -> Iterator[tuple[float, float, list[Tensors]]]:
    """The columns' tensors, in groups that share a learning rate and a weight decay."""
    groups: dict[tuple[float, float], list[int]] = {}
    for place, (_, lr, wd) in enumerate(zip(columns[0], lrs, wds, strict=True)):
        groups.setdefault((lr, wd), []).append(place)
    for (lr, wd), places in groups.items():
        yield lr, wd, [[column[place] for place in places] if column else [] for column in columns]


def _clipped(grads: Tensors, bound: float) -> Tensors:
    return grads if bound < 0 else on_each("clamp_max_", on_each("clamp_min_", grads, -bound), bound)


def _average_moments(means: Tensors, variances: Tensors, grads: Tensors, beta1: float, beta2: float) -> None:
    on_each("lerp_", means, grads, 1 - beta1)
    on_each("addcmul_", on_each("mul_", variances, beta2), grads, grads, value=1 - beta2)
