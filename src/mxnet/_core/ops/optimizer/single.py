"""Update operators for one weight. Each returns the new weight and writes its states in place.

A negative ``clip_gradient`` means no clipping. The ``mp_`` forms update ``weight32``, a float32 copy of a 16-bit
weight, and return it rounded. ``lazy_update`` concerns only sparse gradients.

Optimizers run these same functions on a ``TensorList`` of weights, with a vector for a rate that differs among them.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels import updates
from mxnet._core.kernels.updates import average_moments, clipped
from mxnet._core.ops.optimizer.passages import (
    BETAS,
    DECAY,
    EPSILON,
    GRAD,
    LAZY,
    MASTER,
    MOMENTS,
    MOMENTUM,
    RATE,
    SCALING,
    STEP,
    VELOCITY,
    WEIGHT,
)
from mxnet._core.registry.attributes import Attrs, Double
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import Shapes, Types, float_type, require, same_shape, show


def update_op(*names: str, **properties: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Register an operator through which no gradient flows."""
    register = op(*names, **{"shape": same_shape, "dtype": float_type, **properties})
    return lambda function: register(torch.no_grad()(function))


def _mixed_type(types: Types, attrs: Attrs) -> None:
    """The weight and its gradient have any type, and the rest is float32."""
    types.unify(inputs=(0, 1))
    for index in range(2, len(types.inputs)):
        types.input(index, torch.float32)


def with_single_values(*singles: int) -> Callable[[Shapes, Attrs], None]:
    def rule(shapes: Shapes, attrs: Attrs) -> None:
        shapes.unify([index for index in range(len(shapes.inputs)) if index not in singles])
        for index in singles:
            shapes.input(index, (1,))

    return rule


def rounded(master: Tensor, weight: Tensor) -> Tensor:
    return master.to(weight.dtype, copy=True)


def nonzero_where_unused(divisor: Tensor, dividend: Tensor) -> Tensor:
    """Add 1 to a temporary divisor where the dividend is 0, so that the quotient is 0 and not 0 / 0."""
    return divisor.sub_(dividend.abs().sign_().sub_(1))


def _decayed(weight: Tensor, grad: Tensor, wd: float, rescale: float, clip: float) -> Tensor:
    return clipped(grad * rescale + weight * wd, clip)


def _sgd(weight: Tensor, grad: Tensor, mom: Tensor | None, lr: float, wd: float, *options: float) -> Tensor:
    updates.sgd([weight], [grad.to(weight.dtype)], [] if mom is None else [mom], [lr], [wd], *options)
    return weight


@update_op("sgd_update")
@fill_doc(weight=WEIGHT, grad=GRAD, rate=RATE, decay=DECAY, scaling=SCALING, lazy=LAZY)
def sgd_update(
    weight: Tensor,
    grad: Tensor,
    *,
    lr: float,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
    lazy_update: bool = True,
) -> Tensor:
    """``weight - lr * (g + wd * weight)``, with ``g`` the rescaled and clipped gradient.

    Parameters
    ----------
    {weight}
    {grad}
    {rate}
    {decay}
    {scaling}
    {lazy}

    Examples
    --------
    >>> weight = mx.nd.array([1, 2])
    >>> mx.nd.sgd_update(weight, mx.nd.array([4, 4]), lr=0.25, out=weight).asnumpy().tolist()
    [0.0, 1.0]
    """
    return _sgd(weight.clone(), grad, None, lr, wd, 0, rescale_grad, clip_gradient)


@update_op("sgd_mom_update", mutates=(2,))
@fill_doc(
    weight=WEIGHT, grad=GRAD, velocity=VELOCITY, rate=RATE, momentum=MOMENTUM, decay=DECAY, scaling=SCALING, lazy=LAZY
)
def sgd_mom_update(
    weight: Tensor,
    grad: Tensor,
    mom: Tensor,
    *,
    lr: float,
    momentum: float = 0,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
    lazy_update: bool = True,
) -> Tensor:
    """``weight + mom``, after ``mom = momentum * mom - lr * (g + wd * weight)``.

    Parameters
    ----------
    {weight}
    {grad}
    {velocity}
    {rate}
    {momentum}
    {decay}
    {scaling}
    {lazy}
    """
    return _sgd(weight.clone(), grad, mom, lr, wd, momentum, rescale_grad, clip_gradient)


@update_op("mp_sgd_update", dtype=_mixed_type, mutates=(2,))
@fill_doc(weight=WEIGHT, grad=GRAD, master=MASTER, rate=RATE, decay=DECAY, scaling=SCALING, lazy=LAZY)
def mp_sgd_update(
    weight: Tensor,
    grad: Tensor,
    weight32: Tensor,
    *,
    lr: float,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
    lazy_update: bool = True,
) -> Tensor:
    """``sgd_update`` on the float32 copy of a weight.

    Parameters
    ----------
    {weight}
    {grad}
    {master}
    {rate}
    {decay}
    {scaling}
    {lazy}
    """
    return rounded(_sgd(weight32, grad, None, lr, wd, 0, rescale_grad, clip_gradient), weight)


@update_op("mp_sgd_mom_update", dtype=_mixed_type, mutates=(2, 3))
@fill_doc(
    weight=WEIGHT,
    grad=GRAD,
    velocity=VELOCITY,
    master=MASTER,
    rate=RATE,
    momentum=MOMENTUM,
    decay=DECAY,
    scaling=SCALING,
    lazy=LAZY,
)
def mp_sgd_mom_update(
    weight: Tensor,
    grad: Tensor,
    mom: Tensor,
    weight32: Tensor,
    *,
    lr: float,
    momentum: float = 0,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
    lazy_update: bool = True,
) -> Tensor:
    """``sgd_mom_update`` on the float32 copy of a weight.

    Parameters
    ----------
    {weight}
    {grad}
    {velocity}
    {master}
    {rate}
    {momentum}
    {decay}
    {scaling}
    {lazy}
    """
    return rounded(_sgd(weight32, grad, mom, lr, wd, momentum, rescale_grad, clip_gradient), weight)


def nag(
    weight: Tensor, grad: Tensor, mom: Tensor, lr: float, wd: float, momentum: float, rescale: float, clip: float
) -> Tensor:
    """Nesterov's step, in place."""
    grad = clipped(grad.to(weight.dtype) * rescale, clip)
    mom.mul_(momentum).sub_(grad, alpha=lr)
    weight.mul_(1 - (1 + momentum) * lr * wd).add_(mom, alpha=momentum).sub_(grad, alpha=lr)
    # The velocity takes its decay from the new weight, as it does in every run of MXNet's NAG.
    mom.sub_(weight, alpha=lr * wd)
    return weight


@update_op("nag_mom_update", mutates=(2,))
@fill_doc(weight=WEIGHT, grad=GRAD, velocity=VELOCITY, rate=RATE, momentum=MOMENTUM, decay=DECAY, scaling=SCALING)
def nag_mom_update(
    weight: Tensor,
    grad: Tensor,
    mom: Tensor,
    *,
    lr: float,
    momentum: float = 0,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
) -> Tensor:
    """Nesterov's step: ``mom`` moves as in ``sgd_mom_update``, and the weight by the move that would follow.

    Parameters
    ----------
    {weight}
    {grad}
    {velocity}
    {rate}
    {momentum}
    {decay}
    {scaling}
    """
    return nag(weight.clone(), grad, mom, lr, wd, momentum, rescale_grad, clip_gradient)


@update_op("mp_nag_mom_update", dtype=_mixed_type, mutates=(2, 3))
@fill_doc(
    weight=WEIGHT,
    grad=GRAD,
    velocity=VELOCITY,
    master=MASTER,
    rate=RATE,
    momentum=MOMENTUM,
    decay=DECAY,
    scaling=SCALING,
)
def mp_nag_mom_update(
    weight: Tensor,
    grad: Tensor,
    mom: Tensor,
    weight32: Tensor,
    *,
    lr: float,
    momentum: float = 0,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
) -> Tensor:
    """``nag_mom_update`` on the float32 copy of a weight.

    Parameters
    ----------
    {weight}
    {grad}
    {velocity}
    {master}
    {rate}
    {momentum}
    {decay}
    {scaling}
    """
    return rounded(nag(weight32, grad, mom, lr, wd, momentum, rescale_grad, clip_gradient), weight)


@update_op("signsgd_update")
@fill_doc(weight=WEIGHT, grad=GRAD, rate=RATE, decay=DECAY, scaling=SCALING)
def signsgd_update(
    weight: Tensor, grad: Tensor, *, lr: float, wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1
) -> Tensor:
    """``weight - lr * (sign(g) + wd * weight)``.

    Parameters
    ----------
    {weight}
    {grad}
    {rate}
    {decay}
    {scaling}
    """
    return weight * (1 - lr * wd) - clipped(grad * rescale_grad, clip_gradient).sign_().mul_(lr)


@update_op("signum_update", mutates=(2,))
@fill_doc(weight=WEIGHT, grad=GRAD, velocity=VELOCITY, rate=RATE, momentum=MOMENTUM, decay=DECAY, scaling=SCALING)
def signum_update(
    weight: Tensor,
    grad: Tensor,
    mom: Tensor,
    *,
    lr: float,
    momentum: float = 0,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
    wd_lh: float = 0,
) -> Tensor:
    """``weight + lr * (sign(mom) - wd_lh * weight)``, where ``mom`` is the running mean of ``-(g + wd * weight)``.

    Parameters
    ----------
    {weight}
    {grad}
    {velocity}
    {rate}
    {momentum}
    {decay}
    {scaling}
    wd_lh : float
        A weight decay that acts on the weight directly, and not through ``mom``.
    """
    mom.lerp_(clipped(grad * rescale_grad, clip_gradient).add_(weight, alpha=wd).neg_(), 1 - momentum)
    return weight * (1 - lr * wd_lh) + mom.sign().mul_(lr)


@update_op("adam_update", mutates=(2, 3))
@fill_doc(
    weight=WEIGHT,
    grad=GRAD,
    moments=MOMENTS,
    rate=RATE,
    betas=BETAS,
    epsilon=EPSILON,
    decay=DECAY,
    scaling=SCALING,
    lazy=LAZY,
)
def adam_update(
    weight: Tensor,
    grad: Tensor,
    mean: Tensor,
    var: Tensor,
    *,
    lr: float,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-8,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
    lazy_update: bool = True,
) -> Tensor:
    """``weight - lr * mean / (sqrt(var) + epsilon)``, from running means of ``g + wd * weight`` and its square.

    It does not correct the bias of the running means: fold that into ``lr``.

    Parameters
    ----------
    {weight}
    {grad}
    {moments}
    {rate}
    {betas}
    {epsilon}
    {decay}
    {scaling}
    {lazy}
    """
    result = weight.clone()
    updates.adam([result], [grad], [mean], [var], [lr], [wd], beta1, beta2, epsilon, rescale_grad, clip_gradient)
    return result


def adamw(
    weight: Tensor,
    grad: Tensor,
    mean: Tensor,
    var: Tensor,
    rescale: Tensor,
    lr: float,
    wd: float,
    eta: float,
    *options: float,
) -> Tensor:
    """AdamW's step, in place. A scale of 0, infinity or NaN (a loss scaler's overflow) skips it."""
    beta1, beta2, epsilon, clip = options
    scale = rescale.item()
    if 0 < abs(scale) < torch.inf:
        average_moments(mean, var, clipped(grad.to(weight.dtype) * scale, clip), beta1, beta2)
        weight.mul_(1 - eta * wd).addcdiv_(mean, var.sqrt().add_(epsilon), value=-eta * lr)
    return weight


def _adamw_type(types: Types, attrs: Attrs) -> None:
    types.unify(inputs=range(4))


@update_op("_adamw_update", shape=with_single_values(4), dtype=_adamw_type, mutates=(2, 3))
def adamw_update(
    weight: Tensor,
    grad: Tensor,
    mean: Tensor,
    var: Tensor,
    rescale_grad: Tensor,
    *,
    lr: float,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-8,
    wd: float = 0,
    eta: float,
    clip_gradient: float = -1,
) -> Tensor:
    """``weight - eta * (lr * mean / (sqrt(var) + epsilon) + wd * weight)``: Adam with the decay outside its means."""
    return adamw(weight.clone(), grad, mean, var, rescale_grad, lr, wd, eta, beta1, beta2, epsilon, clip_gradient)


@update_op("_mp_adamw_update", shape=with_single_values(5), dtype=_mixed_type, mutates=(2, 3, 4))
def mp_adamw_update(
    weight: Tensor,
    grad: Tensor,
    mean: Tensor,
    var: Tensor,
    weight32: Tensor,
    rescale_grad: Tensor,
    *,
    lr: float,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-8,
    wd: float = 0,
    eta: float,
    clip_gradient: float = -1,
) -> Tensor:
    """``_adamw_update`` on the float32 copy of a weight."""
    adamw(weight32, grad, mean, var, rescale_grad, lr, wd, eta, beta1, beta2, epsilon, clip_gradient)
    return rounded(weight32, weight)


@update_op("rmsprop_update", mutates=(2,))
@fill_doc(weight=WEIGHT, grad=GRAD, rate=RATE, epsilon=EPSILON, decay=DECAY, scaling=SCALING)
def rmsprop_update(
    weight: Tensor,
    grad: Tensor,
    n: Tensor,
    *,
    lr: float,
    gamma1: float = 0.95,
    epsilon: float = 1e-8,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
    clip_weights: float = -1,
) -> Tensor:
    """``weight - lr * g / sqrt(n + epsilon)``, where ``g`` holds the decay and ``n`` is its running mean square.

    Parameters
    ----------
    {weight}
    {grad}
    n : NDArray or Symbol
        The running mean of the squared gradient. It is written in place.
    {rate}
    gamma1 : float
        The share of its old value that a running mean keeps.
    {epsilon}
    {decay}
    {scaling}
    clip_weights : float
        The largest magnitude of an element of the new weight. A negative value means no clipping.
    """
    grad = _decayed(weight, grad, wd, rescale_grad, clip_gradient)
    n.lerp_(grad.square(), 1 - gamma1)
    return clipped(weight.addcdiv(grad, (n + epsilon).sqrt_(), value=-lr), clip_weights)


@update_op("rmspropalex_update", mutates=(2, 3, 4))
@fill_doc(weight=WEIGHT, grad=GRAD, rate=RATE, epsilon=EPSILON, decay=DECAY, scaling=SCALING)
def rmspropalex_update(
    weight: Tensor,
    grad: Tensor,
    n: Tensor,
    g: Tensor,
    delta: Tensor,
    *,
    lr: float,
    gamma1: float = 0.95,
    gamma2: float = 0.9,
    epsilon: float = 1e-8,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
    clip_weights: float = -1,
) -> Tensor:
    """Graves's RMSProp: it divides by the running deviation ``sqrt(n - g² + epsilon)``, with the velocity ``delta``.

    Parameters
    ----------
    {weight}
    {grad}
    n : NDArray or Symbol
        The running mean of the squared gradient. It is written in place.
    g : NDArray or Symbol
        The running mean of the gradient. It is written in place.
    delta : NDArray or Symbol
        The last step. It is written in place.
    {rate}
    gamma1 : float
        The share of its old value that a running mean keeps.
    gamma2 : float
        The share of the last step that the next one keeps.
    {epsilon}
    {decay}
    {scaling}
    clip_weights : float
        The largest magnitude of an element of the new weight. A negative value means no clipping.
    """
    grad = _decayed(weight, grad, wd, rescale_grad, clip_gradient)
    average_moments(g, n, grad, gamma1, gamma1)
    # Rounding can take the variance of a steady gradient below zero.
    deviation = (n - g.square()).clamp_(min=0).add_(epsilon).sqrt_()
    delta.mul_(gamma2).addcdiv_(grad, deviation, value=-lr)
    return clipped(weight + delta, clip_weights)


@update_op("ftrl_update", mutates=(2, 3))
@fill_doc(weight=WEIGHT, grad=GRAD, rate=RATE, decay=DECAY, scaling=SCALING)
def ftrl_update(
    weight: Tensor,
    grad: Tensor,
    z: Tensor,
    n: Tensor,
    *,
    lr: float,
    lamda1: float = 0.01,
    beta: float = 1,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
) -> Tensor:
    """Follow the regularised leader, with the L1 penalty ``lamda1``. ``n`` sums the squared gradients.

    Parameters
    ----------
    {weight}
    {grad}
    z : NDArray or Symbol
        The sum of the gradients, corrected for the changing learning rates. It is written in place.
    n : NDArray or Symbol
        The sum of the squared gradients. It is written in place.
    {rate}
    lamda1 : float
        The L1 penalty. A weight is 0 while ``abs(z)`` is at most this.
    beta : float
        Added to ``sqrt(n)``, which damps the first steps.
    {decay}
    {scaling}
    """
    grad, earlier_root = clipped(grad * rescale_grad, clip_gradient), n.sqrt()
    root = n.addcmul_(grad, grad).sqrt()
    z.add_(grad - (root - earlier_root) * weight / lr)
    excess = z.clamp_min(-lamda1).clamp_max_(lamda1).sub_(z)
    return excess / nonzero_where_unused((beta + root) / lr + wd, excess)


def require_started(count: int, name: str = "t") -> None:
    require(bool(np.all(count >= 1)), f"{name} counts the updates from 1, got {count}.")


@update_op("ftml_update", mutates=(2, 3, 4))
@fill_doc(weight=WEIGHT, grad=GRAD, rate=RATE, betas=BETAS, epsilon=EPSILON, step=STEP, decay=DECAY)
def ftml_update(
    weight: Tensor,
    grad: Tensor,
    d: Tensor,
    v: Tensor,
    z: Tensor,
    *,
    lr: float,
    beta1: float = 0.6,
    beta2: float = 0.999,
    epsilon: Double = 1e-8,
    t: int,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_grad: float = -1,
) -> Tensor:
    """Follow the moving leader, at update number ``t``: ``-z / d``.

    Parameters
    ----------
    {weight}
    {grad}
    d, v, z : NDArray or Symbol
        The states, written in place: the last divisor, the running mean of the squared gradient, and that of the
        gradient with a correction for the changing divisor.
    {rate}
    {betas}
    {epsilon}
    {step}
    {decay}
    rescale_grad : float
        Multiplies the gradient first, usually by 1 / batch size.
    clip_grad : float
        The largest magnitude of an element of the gradient, with its decay. A negative value means no clipping.
    """
    require_started(t)
    grad = _decayed(weight, grad, wd, rescale_grad, clip_grad)
    average_moments(z, v, grad, beta1, beta2)
    curvature = ((v / (1 - beta2**t)).sqrt_() + epsilon) * (1 - beta1**t) / lr
    z.sub_((curvature - beta1 * d) * weight)
    return -z / d.copy_(curvature)


def _adagrad_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(attrs.wd == 0, f"it has no weight decay, got wd={attrs.wd}. Use mx.optimizer.AdaGrad for that.")
    shapes.unify()


@update_op("_sparse_adagrad_update", shape=_adagrad_shape, mutates=(2,))
@fill_doc(weight=WEIGHT, grad=GRAD, rate=RATE, scaling=SCALING, epsilon=EPSILON)
def adagrad_update(
    weight: Tensor,
    grad: Tensor,
    history: Tensor,
    *,
    lr: float,
    epsilon: float = 1e-7,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
) -> Tensor:
    """``weight - lr * g / sqrt(history + epsilon)``, on the rows that a row-sparse gradient stores.

    Parameters
    ----------
    {weight}
    {grad}
    history : NDArray or Symbol
        The sum of the squared gradients, stored as the weight is. It is written in place.
    {rate}
    {epsilon}
    wd : float
        Must be 0.
    {scaling}
    """
    grad = clipped(grad * rescale_grad, clip_gradient)
    return weight.addcdiv(grad, (history.addcmul_(grad, grad) + epsilon).sqrt_(), value=-lr)


def _group_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify(inputs=(0, 1))
    weight, history = shapes.inputs[0], shapes.inputs[2]
    if weight is not None:
        require(len(weight) > 1, f"weight must have rows, got shape {show(weight)}.")
        shapes.input(2, weight[:1] if history and len(history) == 1 else (weight[0], 1))


@update_op("_contrib_group_adagrad_update", shape=_group_shape, mutates=(2,))
@fill_doc(weight=WEIGHT, grad=GRAD, rate=RATE, scaling=SCALING, epsilon=EPSILON)
def group_adagrad_update(
    weight: Tensor,
    grad: Tensor,
    history: Tensor,
    *,
    lr: float,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
    epsilon: float = 1e-5,
) -> Tensor:
    """``weight - lr * g / sqrt(history + epsilon)``, where ``history`` sums the mean square of each row of ``g``.

    Parameters
    ----------
    {weight}
    {grad}
    history : NDArray or Symbol
        One sum for each row of the weight, of shape ``(rows,)`` or ``(rows, 1)``. It is written in place.
    {rate}
    {scaling}
    {epsilon}
    """
    rows = clipped(grad * rescale_grad, clip_gradient).flatten(1)
    history.add_(rows.square().mean(1).reshape(history.shape))
    return weight - lr * (rows / (history.reshape(-1, 1) + epsilon).sqrt()).reshape(weight.shape)
