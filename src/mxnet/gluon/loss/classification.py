"""Losses for predicted classes, distributions and label sequences."""

from __future__ import annotations

from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet.gluon._docs import BLOCK_KWARGS, LOSS_WEIGHTING
from mxnet.gluon._types import Operators, Tensor
from mxnet.gluon.loss.base import Loss, _apply_weighting, _finite_log, _reshape_like
from mxnet.gluon.nn._arguments import check_choice

_CALL = """
``loss(pred, label, sample_weight=None)`` has the shape (batch,). ``Loss`` explains ``sample_weight``.
"""

_MARGIN = """
margin
    The score that a prediction with the right sign must reach to cost nothing.
"""


def _binary_cross_entropy(
    F: Operators, pred: Tensor, label: Tensor, from_sigmoid: bool = False, pos_weight: Tensor = None
) -> Tensor:
    if from_sigmoid:
        if_positive, if_negative = -_finite_log(F, pred), -_finite_log(F, 1 - pred)
    else:
        # -log(sigmoid(x)) = softrelu(-x). Unlike a form with relu and abs, it has the right gradient at x = 0.
        if_positive, if_negative = (F.Activation(logit, act_type="softrelu") for logit in (-pred, pred))
    if pos_weight is not None:
        if_positive = F.broadcast_mul(if_positive, pos_weight)
    return label * if_positive + (1 - label) * if_negative


@fill_doc(loss_weighting=LOSS_WEIGHTING)
class SigmoidBinaryCrossEntropyLoss(Loss):
    """Each sample's mean of ``-label * log(p) * pos_weight - (1 - label) * log(1 - p)``, for labels from 0 to 1.

    ``loss(pred, label, sample_weight=None, pos_weight=None)`` has the shape (batch,). ``label`` has as many elements as
    ``pred``. ``pos_weight`` is broadcast against ``pred``: one for each class has the shape (1, classes). ``Loss``
    explains ``sample_weight``.

    Parameters
    ----------
    from_sigmoid
        Whether ``pred`` is the probability ``p`` itself. If not, ``p = sigmoid(pred)``, which is more accurate.
    {loss_weighting}

    Examples
    --------
    >>> loss = mx.gluon.loss.SigmoidBinaryCrossEntropyLoss()
    >>> round(float(loss(mx.nd.array([[0]]), mx.nd.array([1])).asscalar()), 4)  # log(2)
    0.6931
    """

    def __init__(
        self, from_sigmoid: bool = False, weight: float | None = None, batch_axis: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._from_sigmoid = from_sigmoid

    def hybrid_forward(
        self, F: Operators, pred: Tensor, label: Tensor, sample_weight: Tensor = None, pos_weight: Tensor = None
    ) -> Tensor:
        losses = _binary_cross_entropy(F, pred, _reshape_like(F, label, pred), self._from_sigmoid, pos_weight)
        return self._mean_per_sample(F, losses, sample_weight)


@fill_doc(call=_CALL, loss_weighting=LOSS_WEIGHTING)
class LogisticLoss(Loss):
    """Each sample's mean of ``log(1 + exp(-pred * label))``.

    {call}

    Parameters
    ----------
    label_format
        ``"signed"`` for labels of -1 and 1, or ``"binary"`` for 0 and 1, where 0 stands for -1.
    {loss_weighting}

    Examples
    --------
    >>> round(float(mx.gluon.loss.LogisticLoss()(mx.nd.array([[1]]), mx.nd.array([-1])).asscalar()), 4)  # log(1 + e)
    1.3133
    """

    def __init__(
        self, weight: float | None = None, batch_axis: int = 0, label_format: str = "signed", **kwargs: Any
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        if label_format not in ("signed", "binary"):
            raise ValueError(f"LogisticLoss: label_format must be 'signed' or 'binary', got {label_format!r}.")
        self._label_format = label_format

    def hybrid_forward(self, F: Operators, pred: Tensor, label: Tensor, sample_weight: Tensor = None) -> Tensor:
        label = _reshape_like(F, label, pred)
        is_positive = label * 0.5 + 0.5 if self._label_format == "signed" else label
        return self._mean_per_sample(F, _binary_cross_entropy(F, pred, is_positive), sample_weight)


@fill_doc(call=_CALL, loss_weighting=LOSS_WEIGHTING)
class SoftmaxCrossEntropyLoss(Loss):
    """The negative logarithm of the probability that ``softmax(pred)`` along ``axis`` gives to the label.

    {call}

    Any axes besides the batch and the classes, such as time or pixels, are averaged.

    Parameters
    ----------
    axis
        The axis of the classes in ``pred``.
    sparse_label
        Whether ``label`` holds class numbers, in the shape of ``pred`` without ``axis``. If not, it holds distributions
        in the shape of ``pred``.
    from_logits
        Whether ``pred`` already holds log-probabilities, so that no softmax is taken. Despite the name, leave it false
        for a network's raw scores.
    {loss_weighting}

    Examples
    --------
    >>> losses = mx.gluon.loss.SoftmaxCrossEntropyLoss()(mx.nd.zeros((2, 10)), mx.nd.array([3, 7]))
    >>> [round(each, 4) for each in losses.asnumpy().tolist()]  # log(10)
    [2.3026, 2.3026]
    """

    def __init__(
        self,
        axis: int = -1,
        sparse_label: bool = True,
        from_logits: bool = False,
        weight: float | None = None,
        batch_axis: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._axis, self._sparse_label, self._from_logits = axis, sparse_label, from_logits

    def hybrid_forward(self, F: Operators, pred: Tensor, label: Tensor, sample_weight: Tensor = None) -> Tensor:
        log_p = pred if self._from_logits else F.log_softmax(pred, axis=self._axis)
        if self._sparse_label:
            likelihood = F.pick(log_p, label, axis=self._axis, keepdims=True)
        else:
            likelihood = F.sum(log_p * _reshape_like(F, label, log_p), axis=self._axis, keepdims=True)
        return self._mean_per_sample(F, -likelihood, sample_weight)


@fill_doc(call=_CALL, loss_weighting=LOSS_WEIGHTING)
class KLDivLoss(Loss):
    """Each sample's sum of ``label * (log(label) - pred)``: the Kullback-Leibler divergence.

    {call}

    ``label`` holds probabilities, in the shape of ``pred``.

    Parameters
    ----------
    from_logits
        Whether ``pred`` holds log-probabilities. If not, it holds scores, and their ``log_softmax`` is taken first.
    axis
        The axis of that softmax.
    {loss_weighting}

    Examples
    --------
    >>> loss = mx.gluon.loss.KLDivLoss(from_logits=False)
    >>> round(float(loss(mx.nd.zeros((1, 2)), mx.nd.array([[1, 0]])).asscalar()), 4)  # log(2)
    0.6931
    """

    def __init__(
        self, from_logits: bool = True, axis: int = -1, weight: float | None = None, batch_axis: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._from_logits, self._axis = from_logits, axis

    def hybrid_forward(self, F: Operators, pred: Tensor, label: Tensor, sample_weight: Tensor = None) -> Tensor:
        log_p = pred if self._from_logits else F.log_softmax(pred, axis=self._axis)
        terms = _apply_weighting(F, label * (_finite_log(F, label) - log_p), self._weight, sample_weight)
        return F.sum(terms, axis=self._batch_axis, exclude=True)


class _MarginLoss(Loss):
    def __init__(self, margin: float = 1, weight: float | None = None, batch_axis: int = 0, **kwargs: Any) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._margin = margin

    def _shortfall(self, F: Operators, pred: Tensor, label: Tensor) -> Tensor:
        return F.relu(self._margin - pred * _reshape_like(F, label, pred))


@fill_doc(call=_CALL, margin=_MARGIN, loss_weighting=LOSS_WEIGHTING)
class HingeLoss(_MarginLoss):
    """Each sample's mean of ``max(0, margin - pred * label)``, for labels of -1 and 1.

    {call}

    Parameters
    ----------
    {margin}
    {loss_weighting}

    Examples
    --------
    >>> mx.gluon.loss.HingeLoss()(mx.nd.array([[2], [2]]), mx.nd.array([1, -1])).asnumpy().tolist()
    [0.0, 3.0]
    """

    def hybrid_forward(self, F: Operators, pred: Tensor, label: Tensor, sample_weight: Tensor = None) -> Tensor:
        return self._mean_per_sample(F, self._shortfall(F, pred, label), sample_weight)


@fill_doc(call=_CALL, margin=_MARGIN, loss_weighting=LOSS_WEIGHTING)
class SquaredHingeLoss(_MarginLoss):
    """Each sample's mean of ``max(0, margin - pred * label) ** 2``, for labels of -1 and 1.

    {call}

    Parameters
    ----------
    {margin}
    {loss_weighting}

    Examples
    --------
    >>> mx.gluon.loss.SquaredHingeLoss()(mx.nd.array([[2], [2]]), mx.nd.array([1, -1])).asnumpy().tolist()
    [0.0, 9.0]
    """

    def hybrid_forward(self, F: Operators, pred: Tensor, label: Tensor, sample_weight: Tensor = None) -> Tensor:
        return self._mean_per_sample(F, F.square(self._shortfall(F, pred, label)), sample_weight)


@fill_doc(block_kwargs=BLOCK_KWARGS)
class CTCLoss(Loss):
    """Connectionist temporal classification: the negative log-likelihood of each unaligned label sequence.

    ``loss(pred, label, pred_lengths=None, label_lengths=None, sample_weight=None)`` has the shape (batch,), as do the
    last three arguments. ``pred`` holds scores before the softmax, and its last class is the blank. Pad shorter labels
    with -1, or give ``label_lengths``; give ``pred_lengths`` if the predictions differ in length.

    Parameters
    ----------
    layout
        The axes of ``pred``: ``"NTC"`` or ``"TNC"``, with N for the batch, T for time and C for the classes.
    label_layout
        The axes of ``label``: ``"NT"`` or ``"TN"``.
    weight
        A number that multiplies the loss. None is the same as 1.
    {block_kwargs}

    Examples
    --------
    Three of the four equally likely paths of two steps spell the label, so the loss is ``-log(3 / 4)``.

    >>> round(float(mx.gluon.loss.CTCLoss()(mx.nd.zeros((1, 2, 2)), mx.nd.array([[0]])).asscalar()), 4)
    0.2877
    """

    def __init__(
        self, layout: str = "NTC", label_layout: str = "NT", weight: float | None = None, **kwargs: Any
    ) -> None:
        check_choice(self, "layout", layout, ("NTC", "TNC"))
        check_choice(self, "label_layout", label_layout, ("NT", "TN"))
        super().__init__(weight, label_layout.index("N"), **kwargs)
        self._layout, self._label_layout = layout, label_layout

    def hybrid_forward(
        self,
        F: Operators,
        pred: Tensor,
        label: Tensor,
        pred_lengths: Tensor = None,
        label_lengths: Tensor = None,
        sample_weight: Tensor = None,
    ) -> Tensor:
        scores = pred if self._layout == "TNC" else F.swapaxes(pred, dim1=0, dim2=1)
        sequences = label if self._label_layout == "NT" else F.swapaxes(label, dim1=0, dim2=1)
        losses = F.CTCLoss(
            scores,
            sequences,
            *(lengths for lengths in (pred_lengths, label_lengths) if lengths is not None),
            use_data_lengths=pred_lengths is not None,
            use_label_lengths=label_lengths is not None,
            blank_label="last",
        )
        return _apply_weighting(F, losses, self._weight, sample_weight)
