"""Losses that pull related vectors together and push unrelated ones apart."""

from __future__ import annotations

from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet.gluon._docs import BLOCK_KWARGS, LOSS_WEIGHTING
from mxnet.gluon._types import Operators, Tensor
from mxnet.gluon.loss.base import Loss, _apply_weighting, _reshape_like
from mxnet.gluon.loss.classification import KLDivLoss


@fill_doc(loss_weighting=LOSS_WEIGHTING)
class TripletLoss(Loss):
    """``max(0, |positive - pred| ** 2 - |negative - pred| ** 2 + margin)`` for each sample.

    ``loss(pred, positive, negative)`` takes three arrays with as many elements each, and has the shape (batch,). The
    squared distances are sums over all axes but the batch's.

    Parameters
    ----------
    margin
        How much farther than the positive the negative must be, in squared distance, to cost nothing.
    {loss_weighting}

    Examples
    --------
    >>> anchor, positive, negative = mx.nd.array([[0, 0]]), mx.nd.array([[2, 0]]), mx.nd.array([[0, 1]])
    >>> mx.gluon.loss.TripletLoss()(anchor, positive, negative).asnumpy().tolist()
    [4.0]
    """

    def __init__(self, margin: float = 1, weight: float | None = None, batch_axis: int = 0, **kwargs: Any) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._margin = margin

    def hybrid_forward(self, F: Operators, pred: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
        near, far = (F.square(_reshape_like(F, other, pred) - pred) for other in (positive, negative))
        excess = F.sum(near - far, axis=self._batch_axis, exclude=True)
        return _apply_weighting(F, F.relu(excess + self._margin), self._weight)


@fill_doc(block_kwargs=BLOCK_KWARGS)
class CosineEmbeddingLoss(Loss):
    """``1 - cosine`` for a pair of vectors labelled 1, and ``max(0, cosine - margin)`` for a pair labelled -1.

    The vectors lie along the last axis. Nothing is averaged: the result is a column with one row for each pair.
    A vector of zeros has no direction, so its pair has the cosine 0 and no gradient.

    Call it as ``loss(input1, input2, label, sample_weight=None)``, with one label for each pair.

    Parameters
    ----------
    weight
        A number that multiplies the loss. None is the same as 1.
    batch_axis
        Has no effect, since nothing is averaged.
    margin
        The cosine up to which a pair labelled -1 costs nothing.
    {block_kwargs}

    Examples
    --------
    >>> first, second = mx.nd.array([[1, 0], [1, 0]]), mx.nd.array([[0, 1], [0, 1]])
    >>> mx.gluon.loss.CosineEmbeddingLoss()(first, second, mx.nd.array([1, -1])).asnumpy().tolist()
    [[1.0], [0.0]]
    """

    def __init__(self, weight: float | None = None, batch_axis: int = 0, margin: float = 0, **kwargs: Any) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._margin = margin

    def hybrid_forward(
        self, F: Operators, input1: Tensor, input2: Tensor, label: Tensor, sample_weight: Tensor = None
    ) -> Tensor:
        first, second = _reshape_like(F, input1, input2), input2
        lengths = F.norm(first, axis=-1) * F.norm(second, axis=-1)
        is_zero = lengths == 0
        products = F.sum(first * second, axis=-1) * (1 - is_zero)
        cosine = F.reshape(products / F.maximum(lengths + is_zero, 1e-12), shape=(-1, 1))
        sign = F.reshape(label, shape=(-1, 1))
        losses = (sign == 1) * (1 - cosine) + (sign == -1) * F.relu(cosine - self._margin)
        return _apply_weighting(F, losses, self._weight, sample_weight)


@fill_doc(loss_weighting=LOSS_WEIGHTING)
class SDMLLoss(Loss):
    """Smoothed deep metric learning (arXiv:1905.12786), for two matrices in which ``x1[i]`` belongs with ``x2[i]``.

    Each vector of ``x1`` gets a softmax over its negative squared distances to all of ``x2``. ``loss(x1, x2)`` is the
    Kullback-Leibler divergence of that from a smoothed target, in the shape (batch,).

    Parameters
    ----------
    smoothing_parameter
        The share of the target that is spread evenly over the other vectors. The partner has the rest.
    {loss_weighting}

    Examples
    --------
    >>> x = mx.nd.ones((2, 3))  # vectors that cannot be told apart cost log(2)
    >>> [round(each, 4) for each in mx.gluon.loss.SDMLLoss(0.0)(x, x).asnumpy().tolist()]
    [0.6931, 0.6931]
    """

    def __init__(
        self, smoothing_parameter: float = 0.3, weight: float | None = 1.0, batch_axis: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self.smoothing_parameter = smoothing_parameter
        self.kl_loss = KLDivLoss()

    def hybrid_forward(self, F: Operators, x1: Tensor, x2: Tensor) -> Tensor:
        if self._batch_axis != 0:
            x1, x2 = (F.swapaxes(x, dim1=0, dim2=self._batch_axis) for x in (x1, x2))
        differences = F.broadcast_sub(F.expand_dims(x1, axis=1), F.expand_dims(x2, axis=0))
        log_p = F.log_softmax(-F.sum(F.square(differences), axis=2), axis=1)
        return _apply_weighting(F, self.kl_loss(log_p, self._target(F, log_p)), self._weight)

    def _target(self, F: Operators, square: Tensor) -> Tensor:
        """Made without reading the batch size, which a traced graph does not know."""
        index = F.contrib.arange_like(F.stop_gradient(square), axis=0)
        partner = F.broadcast_equal(F.expand_dims(index, axis=1), F.expand_dims(index, axis=0))
        others = 1 - partner
        share = F.broadcast_div(others, F.maximum(F.sum(others, axis=1, keepdims=True), 1))
        return partner * (1 - self.smoothing_parameter) + share * self.smoothing_parameter
