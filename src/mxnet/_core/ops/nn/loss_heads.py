"""Output layers of symbolic models. Each gives a prediction, and its backward pass starts a loss's gradient."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal

import torch
from torch import Tensor

from mxnet._core.dtypes import fill_value
from mxnet._core.errors import warn
from mxnet._core.kernels.precision import widened
from mxnet._core.registry import mixed_precision
from mxnet._core.registry.attributes import Attrs, Scalar
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, float_type, known, require, same_shape, show

Normalization = Literal["null", "batch", "valid"]
Tensors = Sequence[Tensor]


def _with_loss_scale(backward: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """The factor of ``amp.scale_loss`` comes in the head gradient, so what ignores that must apply it itself."""

    def scaled(*operands: Tensors, **attrs: Any) -> Tensor:
        gradient, scale = backward(*operands, **attrs), mixed_precision.current.loss_scale
        return gradient if scale == 1 or attrs.get("out_grad") else gradient * scale

    return scaled


def _is_class(label: Tensor, classes: int) -> Tensor:
    """One-hot rows along a new axis 1. A label that is no class gives a row of False."""
    return label.long().unsqueeze(1) == torch.arange(classes, device=label.device).view(-1, *[1] * (label.ndim - 1))


def _label_shape(shapes: Shapes, usual: Shape, *others: Shape) -> None:
    """Complete the label's shape, where only one of these can be meant."""
    label = shapes.inputs[1]
    fitting = {
        each
        for each in (usual, *others)
        if label is not None
        and len(each) == len(label)
        and all(size == other or UNKNOWN in (size, other) for size, other in zip(each, label, strict=True))
    }
    if len(fitting) <= 1:
        shapes.input(1, next(iter(fitting), usual))


def _softmax_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(0 <= attrs.smooth_alpha <= 1, f"smooth_alpha must be between 0 and 1, got {attrs.smooth_alpha:g}.")
    shapes.unify([0])
    if (data := shapes.inputs[0]) is None:
        return
    require(len(data) > attrs.multi_output, f"data has too few dimensions: its shape is {show(data)}.")
    if attrs.multi_output:
        batch, space = data[0], data[2:]
        positions = math.prod(space) if known(space) else UNKNOWN
        _label_shape(shapes, (batch, positions), (batch, *space), (batch, 1, *space), data)
    else:
        _label_shape(shapes, data[:-1] or (1,), data, data[:-1] if attrs.preserve_shape else data[:1])


def _by_class(data: Tensor, multi_output: bool, preserve_shape: bool) -> Tensor:
    """``data`` with the classes along axis 1."""
    if multi_output:
        return data
    split = -1 if preserve_shape else 1
    return data.reshape(math.prod(data.shape[:split]), math.prod(data.shape[split:]))


def _softmax_gradient(grads: Tensors, inputs: Tensors, outputs: Tensors, **given: Any) -> Tensor:
    attrs, label = Attrs(**given), inputs[1]
    predicted = _by_class(widened(outputs[0]), attrs.multi_output, attrs.preserve_shape)
    batch, classes, *space = predicted.shape
    head = grads[0].reshape(predicted.shape) if attrs.out_grad else None
    if label.shape == outputs[0].shape:
        if attrs.normalization != "null" or attrs.use_ignore or attrs.smooth_alpha:
            warn("SoftmaxOutput: normalization, use_ignore and smooth_alpha have no effect on probability labels.")
        gradient = predicted - label.reshape(predicted.shape)
    else:
        require(
            label.numel() == batch * math.prod(space),
            f"SoftmaxOutput: data of shape {show(inputs[0].shape)} gives one distribution for each sample, but label "
            f"has shape {show(label.shape)}. Pass preserve_shape=True for a softmax along the last axis.",
        )
        label = label.reshape(batch, *space)
        gradient = predicted - attrs.smooth_alpha / max(classes - 1, 1)
        gradient = torch.where(_is_class(label, classes), predicted - (1 - attrs.smooth_alpha), gradient)
        counted = label.long() != label.new_full((), fill_value(attrs.ignore_label, label.dtype)).long()
        if attrs.use_ignore:
            ignored = ~counted.unsqueeze(1)
            gradient = gradient.masked_fill(ignored, 0)
            head = None if head is None else head.masked_fill(ignored, 0)
        if attrs.normalization == "valid":
            gradient = gradient / counted.sum().clamp(min=1)
        else:
            gradient = gradient / (math.prod(space) * (batch if attrs.normalization == "batch" else 1))
    gradient = gradient * attrs.grad_scale
    return (gradient if head is None else gradient * head).reshape(inputs[0].shape).to(inputs[0].dtype)


@op("SoftmaxOutput", "Softmax", shape=_softmax_shape, dtype=float_type, backward=_with_loss_scale(_softmax_gradient))
def softmax_output(
    data: Tensor,
    label: Tensor,
    *,
    grad_scale: float = 1,
    ignore_label: Scalar = -1,
    multi_output: bool = False,
    use_ignore: bool = False,
    preserve_shape: bool = False,
    normalization: Normalization = "null",
    out_grad: bool = False,
    smooth_alpha: float = 0,
) -> Tensor:
    """Softmax, whose gradient is that of the cross-entropy with ``label``, times ``grad_scale``.

    Parameters
    ----------
    data : NDArray or Symbol
        Scores. By default, everything after the first axis is one list of classes. The result has this shape.
    label : NDArray or Symbol
        Class numbers or, in the data's shape, probabilities. Only the gradient reads them.
    grad_scale : float
        Multiplies the gradient.
    ignore_label : float
        The class number that marks a position without a label.
    multi_output : bool
        The classes lie along axis 1, with one distribution for each position on the later axes.
    use_ignore : bool
        Give no gradient where the label is ``ignore_label``.
    preserve_shape : bool
        The classes lie along the last axis.
    normalization : str
        For class numbers, divides the gradient by the number of positions of ``multi_output`` (``null``), by that and
        the batch size (``batch``), or by the number of labels other than ``ignore_label`` (``valid``).
    out_grad : bool
        Multiply by the head gradient, which is otherwise ignored.
    smooth_alpha : float
        For class numbers, the probability that is taken from the right class and spread over the wrong ones.

    Examples
    --------
    >>> scores = mx.nd.array([[0, 0]])
    >>> scores.attach_grad()
    >>> with mx.autograd.record():
    ...     probabilities = mx.nd.SoftmaxOutput(scores, mx.nd.array([1]))
    >>> probabilities.backward()
    >>> scores.grad.asnumpy().tolist()
    [[0.5, -0.5]]
    """
    return _by_class(data, multi_output, preserve_shape).softmax(1).view(data.shape)


def _regression_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify([0])
    data, label = shapes.inputs
    if data is None:
        return
    if label is None or not known(label):
        is_column = data[1:] == (1,) and (label is None or len(label) == 1)
        if label is None or is_column or len(label) == len(data):
            shapes.input(1, data[:1] if is_column else data)
    elif known(data):
        require(
            label[:1] == data[:1] and math.prod(label) == math.prod(data),
            f"label must have the batch size and the number of elements of the data, {show(data)}, got {show(label)}.",
        )


_REGRESSION_DOC = """

The loss is averaged within each sample. The head gradient is ignored.

Parameters
----------
data : NDArray or Symbol
    The network's output for a batch. The result has its shape.
label : NDArray or Symbol
    The targets, with the batch size and the number of elements of ``data``. Only the gradient reads them.
grad_scale : float
    Multiplies the gradient.
"""


def _regression(name: str, link: Callable[[Tensor], Tensor], slope: Callable[[Tensor], Tensor], summary: str) -> None:
    def predict(data: Tensor, label: Tensor, *, grad_scale: float = 1) -> Tensor:
        return link(data)

    def gradient(grads: Tensors, inputs: Tensors, outputs: Tensors, *, grad_scale: float) -> Tensor:
        (output,), label = outputs, inputs[1]
        error = widened(output) - label.reshape(output.shape)
        return (slope(error) * grad_scale / math.prod(output.shape[1:])).to(output.dtype)

    predict.__name__ = name
    predict.__doc__ = summary + _REGRESSION_DOC
    op(name, f"_sparse_{name}", shape=_regression_shape, dtype=float_type, backward=_with_loss_scale(gradient))(predict)


_regression(
    "LinearRegressionOutput", torch.clone, torch.positive, "The data, with the gradient of half the squared error."
)
_regression(
    "LogisticRegressionOutput", torch.sigmoid, torch.positive, "The sigmoid, with the gradient of the cross-entropy."
)
_regression(
    "MAERegressionOutput",
    torch.clone,
    lambda error: torch.where(error == 0, -1, error.sign()),  # MXNet's choice at the kink
    "The data, with the gradient of the absolute error.",
)


def _svm_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify([0])
    if (data := shapes.inputs[0]) is not None:
        require(len(data) >= 2, f"data needs 2 dimensions or more, got {show(data)}.")
        shapes.input(1, data[:-1])


def _svm_gradient(
    grads: Tensors, inputs: Tensors, _: Tensors, *, margin: float, regularization_coefficient: float, use_linear: bool
) -> Tensor:
    data, label = inputs
    side = torch.where(_is_class(label.flatten(), data.shape[-1]), 1, -1).view(data.shape)
    shortfall = (margin - side * widened(data)).relu()
    slope = shortfall.sign() if use_linear else 2 * shortfall
    return (-regularization_coefficient * slope * side).to(data.dtype)


@op("SVMOutput", shape=_svm_shape, dtype=float_type, backward=_with_loss_scale(_svm_gradient))
def svm_output(
    data: Tensor, label: Tensor, *, margin: float = 1, regularization_coefficient: float = 1, use_linear: bool = False
) -> Tensor:
    """The data, with the gradient of the one-against-all hinge loss, which is squared unless ``use_linear``.

    Parameters
    ----------
    data : NDArray or Symbol
        Scores, with the classes along the last axis.
    label : NDArray or Symbol
        Class numbers, in the data's shape without that axis.
    margin : float
        The loss is 0 where the right class scores above ``margin``, and the others below ``-margin``.
    regularization_coefficient : float
        Multiplies the gradient.
    use_linear : bool
        Use the hinge loss itself instead of its square.
    """
    return data.clone()


def _loss_gradient(
    grads: Tensors, inputs: Tensors, _: Tensors, *, grad_scale: float, valid_thresh: float, normalization: str
) -> Tensor:
    (data,) = inputs
    gradient = torch.full_like(widened(data), grad_scale)
    if normalization == "valid":
        gradient /= (data > valid_thresh).sum().clamp(min=1)
    elif normalization == "batch" and data.ndim:
        gradient /= len(data)
    return gradient.to(data.dtype)


@op("MakeLoss", shape=same_shape, dtype=float_type, backward=_with_loss_scale(_loss_gradient))
def scaled_loss(
    data: Tensor, *, grad_scale: float = 1, valid_thresh: float = 0, normalization: Normalization = "null"
) -> Tensor:
    """Marks the data as a loss: its gradient is ``grad_scale``, whatever the head gradient.

    Parameters
    ----------
    data : NDArray or Symbol
        The loss, of any shape. The result is a copy.
    grad_scale : float
        Multiplies the gradient.
    valid_thresh : float
        The value that an element must exceed to count as valid.
    normalization : str
        Divides the gradient by nothing (``null``), the batch size (``batch``), or the number of valid elements
        (``valid``).
    """
    return data.clone()


@op(
    "make_loss",
    "_sparse_make_loss",
    shape=same_shape,
    outputs=("loss",),
    backward=_with_loss_scale(lambda grads, inputs, outputs: torch.ones_like(inputs[0])),
)
def make_loss(data: Tensor) -> Tensor:
    """Marks the data as a loss: its gradient is 1, whatever the head gradient.

    Parameters
    ----------
    data : NDArray or Symbol
        The loss, of any shape. The result is a copy.
    """
    return data.clone()


class _SparsenessPenalty(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, data: Tensor, average: Tensor, target: float, penalty: float, momentum: float) -> Tensor:
        ctx.save_for_backward(data)
        ctx.state = average, target, penalty, momentum  # not saved, because each backward pass writes to it
        return data.clone()

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Any:
        average, target, penalty, momentum = ctx.state
        moved = torch.lerp(widened(ctx.saved_tensors[0].detach()).mean(0), widened(average), momentum)
        average.copy_(moved)
        return (grad + penalty * ((1 - target) / (1 - moved) - target / moved)).to(grad.dtype), None, None, None, None


def _sparseness_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify([0])
    if (data := shapes.inputs[0]) is not None:
        require(len(data) == 2, f"data must have 2 dimensions (batch, units), got shape {show(data)}.")
        shapes.input(1, data[1:])


@op(
    "IdentityAttachKLSparseReg",
    shape=_sparseness_shape,
    dtype=float_type,
    aux=("moving_avg",),
    input_init={"moving_avg": '["zero", {}]'},
)
def sparseness_penalty(
    data: Tensor, moving_avg: Tensor, *, sparseness_target: float = 0.1, penalty: float = 0.001, momentum: float = 0.9
) -> Tensor:
    """The data, which should lie between 0 and 1, with a sparseness penalty added to its gradient.

    The backward pass moves ``moving_avg`` towards each unit's mean, and adds ``penalty`` times the slope of the
    Kullback-Leibler divergence between ``sparseness_target`` and that average.

    Parameters
    ----------
    data : NDArray or Symbol
        Activations, of shape ``(batch, units)``.
    moving_avg : NDArray or Symbol
        The running mean of each unit. The backward pass writes it in place.
    sparseness_target : float
        The mean activation to aim for.
    penalty : float
        The weight of the penalty.
    momentum : float
        The share of the old value that ``moving_avg`` keeps.
    """
    return _SparsenessPenalty.apply(data, moving_avg, sparseness_target, penalty, momentum)
