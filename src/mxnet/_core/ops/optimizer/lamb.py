"""LAMB's update in two phases: a direction, and a step along it that is scaled by the weight's norm."""

from __future__ import annotations

import torch
from torch import Tensor

from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels.updates import average_moments, clipped
from mxnet._core.ops.optimizer.passages import BETAS, DECAY, EPSILON, GRAD, MASTER, MOMENTS, RATE, SCALING, STEP, WEIGHT
from mxnet._core.ops.optimizer.single import require_started, rounded, update_op, with_single_values
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.rules import Types

_TRUST = """
g : NDArray or Symbol
    The direction, from the first phase.
r1, r2 : NDArray or Symbol
    The L2 norms of the weight and of ``g``, each of shape ``(1,)``. If either is 0, their ratio counts as 1.
lower_bound, upper_bound : float
    Limits on ``r1``. A negative one means no limit.
"""


def lamb_direction(
    weight: Tensor, grad: Tensor, mean: Tensor, var: Tensor, t: int, wd: float, bias_correction: bool, *options: float
) -> Tensor:
    beta1, beta2, epsilon, rescale, clip = options
    if bias_correction:
        require_started(t, "the step count")
    average_moments(mean, var, clipped(grad.to(weight.dtype) * rescale, clip), beta1, beta2)
    if bias_correction:
        mean, var = mean / (1 - beta1**t), var / (1 - beta2**t)
    return mean / (var.sqrt() + epsilon) + wd * weight


def lamb_step(
    weight: Tensor,
    direction: Tensor,
    weight_norm: Tensor,
    direction_norm: Tensor,
    lr: float,
    lower: float,
    upper: float,
) -> Tensor:
    """LAMB's step, in place."""
    return weight.sub_(lr * lamb_trust(weight_norm, direction_norm, lower, upper).reshape(()) * direction)


def lamb_trust(weight_norm: Tensor, direction_norm: Tensor, lower: float, upper: float) -> Tensor:
    weight_norm = weight_norm.clamp(max(lower, 0), torch.inf if upper < 0 else upper)
    return torch.where((weight_norm == 0) | (direction_norm == 0), 1, weight_norm / direction_norm)


@update_op("lamb_update_phase1", mutates=(2, 3))
@fill_doc(grad=GRAD, moments=MOMENTS, betas=BETAS, epsilon=EPSILON, step=STEP, decay=DECAY, scaling=SCALING)
def lamb_update_phase1(
    weight: Tensor,
    grad: Tensor,
    mean: Tensor,
    var: Tensor,
    *,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-6,
    t: int,
    bias_correction: bool = True,
    wd: float,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
) -> Tensor:
    """LAMB's direction at update number ``t``: Adam's, plus ``wd * weight``.

    Parameters
    ----------
    weight : NDArray or Symbol
        The weight. It is not written: the second phase takes the step.
    {grad}
    {moments}
    {betas}
    {epsilon}
    {step}
    bias_correction : bool
        Divide the running means by ``1 - beta ** t``, to make up for their start at 0.
    {decay}
    {scaling}
    """
    options = beta1, beta2, epsilon, rescale_grad, clip_gradient
    return lamb_direction(weight, grad, mean, var, t, wd, bias_correction, *options)


@update_op("lamb_update_phase2", shape=with_single_values(2, 3))
@fill_doc(weight=WEIGHT, trust=_TRUST, rate=RATE)
def lamb_update_phase2(
    weight: Tensor, g: Tensor, r1: Tensor, r2: Tensor, *, lr: float, lower_bound: float = -1, upper_bound: float = -1
) -> Tensor:
    """``weight - lr * r1 / r2 * g``, for the norms of the weight (``r1``, within the bounds) and of ``g`` (``r2``).

    Parameters
    ----------
    {weight}
    {trust}
    {rate}
    """
    return lamb_step(weight.clone(), g, r1, r2, lr, lower_bound, upper_bound)


def _mixed_phase1_type(types: Types, attrs: Attrs) -> None:
    types.unify(inputs=(0, 1), outputs=())
    types.input(4, torch.float32)
    types.unify(inputs=(4, 2, 3))


def _mixed_phase2_type(types: Types, attrs: Attrs) -> None:
    types.unify(inputs=[0])
    types.input(4, torch.float32)
    types.unify(inputs=(4, 1, 2, 3), outputs=())


@update_op("mp_lamb_update_phase1", dtype=_mixed_phase1_type, mutates=(2, 3))
@fill_doc(grad=GRAD, moments=MOMENTS, betas=BETAS, epsilon=EPSILON, step=STEP, decay=DECAY, scaling=SCALING)
def mp_lamb_update_phase1(
    weight: Tensor,
    grad: Tensor,
    mean: Tensor,
    var: Tensor,
    weight32: Tensor,
    *,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-6,
    t: int,
    bias_correction: bool = True,
    wd: float,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
) -> Tensor:
    """``lamb_update_phase1`` for the float32 copy of a weight.

    Parameters
    ----------
    weight : NDArray or Symbol
        The weight. It is not written: the second phase takes the step.
    {grad}
    {moments}
    weight32 : NDArray or Symbol
        A float32 copy of the 16-bit weight, which the decay reads in its place.
    {betas}
    {epsilon}
    {step}
    bias_correction : bool
        Divide the running means by ``1 - beta ** t``, to make up for their start at 0.
    {decay}
    {scaling}
    """
    options = beta1, beta2, epsilon, rescale_grad, clip_gradient
    return lamb_direction(weight32, grad, mean, var, t, wd, bias_correction, *options)


@update_op("mp_lamb_update_phase2", shape=with_single_values(2, 3), dtype=_mixed_phase2_type, mutates=(4,))
@fill_doc(weight=WEIGHT, trust=_TRUST, master=MASTER, rate=RATE)
def mp_lamb_update_phase2(
    weight: Tensor,
    g: Tensor,
    r1: Tensor,
    r2: Tensor,
    weight32: Tensor,
    *,
    lr: float,
    lower_bound: float = -1,
    upper_bound: float = -1,
) -> Tensor:
    """``lamb_update_phase2`` on the float32 copy of a weight.

    Parameters
    ----------
    {weight}
    {trust}
    {master}
    {rate}
    """
    return rounded(lamb_step(weight32, g, r1, r2, lr, lower_bound, upper_bound), weight)
