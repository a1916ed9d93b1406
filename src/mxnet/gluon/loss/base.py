"""The base class of losses, and the weighting they share."""

from __future__ import annotations

from numbers import Real
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet.gluon._docs import LOSS_WEIGHTING
from mxnet.gluon._types import Operators, Tensor
from mxnet.gluon.block import HybridBlock
from mxnet.gluon.block.classic_operators import operators_of
from mxnet.ndarray import NDArray

_SMALLEST_NORMAL_HALF = 2.0**-14


def _apply_weighting(F: Operators, loss: Tensor, weight: float | None = None, sample_weight: Tensor = None) -> Tensor:
    """``loss`` times the array ``sample_weight``, which is broadcast, and times the number ``weight``."""
    if not isinstance(weight, Real | None):
        raise AssertionError(
            f"The weight of a loss must be a number, got {type(weight).__name__}. "
            "Pass an array of weights as sample_weight when you call the loss."
        )
    weighted = loss if sample_weight is None else operators_of(loss).broadcast_mul(loss, sample_weight)
    return weighted if weight is None else weighted * weight


def _reshape_like(F: Operators, x: Tensor, y: Tensor) -> Tensor:
    """``x`` in the shape of ``y``."""
    return operators_of(x).reshape_like(x, y)


def _finite_log(F: Operators, x: Tensor, epsilon: float = 1e-12) -> Tensor:
    """``log(x + epsilon)``, which is finite at 0 in float16 too, where so small an ``epsilon`` rounds to 0."""
    shifted = x + epsilon
    return F.log(shifted + (shifted == 0) * _SMALLEST_NORMAL_HALF if epsilon else shifted)


@fill_doc(loss_weighting=LOSS_WEIGHTING)
class Loss(HybridBlock):
    """The base of all losses. A subclass defines ``hybrid_forward``.

    Most losses are called as ``loss(pred, label, sample_weight=None)`` and give one value for each sample, in the shape
    (batch,). ``sample_weight`` is broadcast against the loss of each element, before these are averaged. To weigh the
    samples of a prediction of shape (64, 10), give it the shape (64, 1).

    Parameters
    ----------
    {loss_weighting}

    Examples
    --------
    >>> pred, label = mx.nd.zeros((2, 3)), mx.nd.ones((2, 3))
    >>> mx.gluon.loss.L1Loss(weight=10)(pred, label, mx.nd.array([[1], [0.5]])).asnumpy().tolist()
    [10.0, 5.0]
    """

    def __init__(self, weight: float | None, batch_axis: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._weight, self._batch_axis = weight, batch_axis

    def _mean_per_sample(self, F: Operators, losses: Tensor, sample_weight: Tensor) -> Tensor:
        weighted = _apply_weighting(F, losses, self._weight, sample_weight)
        is_scalar = isinstance(weighted, NDArray) and not weighted.ndim
        return weighted if is_scalar else F.mean(weighted, axis=self._batch_axis, exclude=True)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(batch_axis={self._batch_axis}, w={self._weight})"
