"""Losses for predicted quantities. A label may have any shape with as many elements as the prediction."""

from __future__ import annotations

import math
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet.gluon._docs import BLOCK_KWARGS, LOSS_WEIGHTING
from mxnet.gluon._types import Operators, Tensor
from mxnet.gluon.loss.base import Loss, _apply_weighting, _finite_log, _reshape_like

_CALL = """
``loss(pred, label, sample_weight=None)`` has the shape (batch,). ``label`` may have any shape with as many
elements as ``pred``. ``Loss`` explains ``sample_weight``.
"""


def _residual(F: Operators, pred: Tensor, label: Tensor) -> Tensor:
    return _reshape_like(F, label, pred) - pred


@fill_doc(call=_CALL, loss_weighting=LOSS_WEIGHTING)
class L2Loss(Loss):
    """The mean of ``(label - pred) ** 2 / 2`` for each sample.

    {call}

    Parameters
    ----------
    {loss_weighting}

    Examples
    --------
    >>> mx.gluon.loss.L2Loss()(mx.nd.array([[1, 3], [0, 0]]), mx.nd.zeros((2, 2))).asnumpy().tolist()
    [2.5, 0.0]
    """

    def __init__(self, weight: float | None = 1.0, batch_axis: int = 0, **kwargs: Any) -> None:
        super().__init__(weight, batch_axis, **kwargs)

    def hybrid_forward(self, F: Operators, pred: Tensor, label: Tensor, sample_weight: Tensor = None) -> Tensor:
        return self._mean_per_sample(F, F.square(_residual(F, pred, label)) * 0.5, sample_weight)


@fill_doc(call=_CALL, loss_weighting=LOSS_WEIGHTING)
class L1Loss(Loss):
    """The mean of ``abs(label - pred)`` for each sample.

    {call}

    Parameters
    ----------
    {loss_weighting}

    Examples
    --------
    >>> mx.gluon.loss.L1Loss()(mx.nd.array([[1, -3], [0, 0]]), mx.nd.zeros((2, 2))).asnumpy().tolist()
    [2.0, 0.0]
    """

    def __init__(self, weight: float | None = None, batch_axis: int = 0, **kwargs: Any) -> None:
        super().__init__(weight, batch_axis, **kwargs)

    def hybrid_forward(self, F: Operators, pred: Tensor, label: Tensor, sample_weight: Tensor = None) -> Tensor:
        return self._mean_per_sample(F, F.abs(_residual(F, pred, label)), sample_weight)


@fill_doc(call=_CALL, loss_weighting=LOSS_WEIGHTING)
class HuberLoss(Loss):
    """With ``d = abs(label - pred)``, each sample's mean of ``d ** 2 / (2 * rho)``, or ``d - rho / 2`` beyond rho.

    {call}

    Parameters
    ----------
    rho
        The positive distance at which the loss turns from quadratic to linear.
    {loss_weighting}

    Examples
    --------
    >>> mx.gluon.loss.HuberLoss()(mx.nd.array([[0.5], [3]]), mx.nd.zeros((2, 1))).asnumpy().tolist()
    [0.125, 2.5]
    """

    def __init__(self, rho: float = 1, weight: float | None = None, batch_axis: int = 0, **kwargs: Any) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._rho = rho

    def hybrid_forward(self, F: Operators, pred: Tensor, label: Tensor, sample_weight: Tensor = None) -> Tensor:
        distance = F.abs(_residual(F, pred, label))
        linear, quadratic = distance - self._rho / 2, F.square(distance) * (0.5 / self._rho)
        return self._mean_per_sample(F, F.where(distance > self._rho, linear, quadratic), sample_weight)


@fill_doc(block_kwargs=BLOCK_KWARGS)
class PoissonNLLLoss(Loss):
    """``rate - target * log(rate)``: the negative log-likelihood of counts, as one mean over the whole batch.

    ``loss(pred, target, sample_weight=None, epsilon=1e-8)`` has the shape (1,). ``target`` has as many elements as
    ``pred``.

    Parameters
    ----------
    from_logits
        Whether ``pred`` is the logarithm of the rate. If not, it is the rate, and ``epsilon`` is added to it inside the
        logarithm.
    compute_full
        Whether to add Stirling's approximation of ``log(target!)`` where the target is above 1.
    weight
        A number that multiplies the loss. None is the same as 1.
    batch_axis
        Has no effect, since all axes are averaged.
    {block_kwargs}

    Examples
    --------
    >>> mx.gluon.loss.PoissonNLLLoss()(mx.nd.zeros((2, 1)), mx.nd.array([3, 5])).asnumpy().tolist()
    [1.0]
    """

    def __init__(
        self,
        weight: float | None = None,
        from_logits: bool = True,
        batch_axis: int = 0,
        compute_full: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._from_logits, self._compute_full = from_logits, compute_full

    def hybrid_forward(
        self, F: Operators, pred: Tensor, target: Tensor, sample_weight: Tensor = None, epsilon: float = 1e-8
    ) -> Tensor:
        counts = _reshape_like(F, target, pred)
        rate, log_rate = (F.exp(pred), pred) if self._from_logits else (pred, _finite_log(F, pred, epsilon))
        losses = rate - counts * log_rate
        if self._compute_full:
            n = F.maximum(counts, 1)  # the logarithm of a count of 0 would give NaN even where it is masked
            log_factorial = (n + 0.5) * F.log(n) - n + math.log(2 * math.pi) / 2
            losses = losses + log_factorial * (counts > 1)
        return F.mean(_apply_weighting(F, losses, self._weight, sample_weight))
