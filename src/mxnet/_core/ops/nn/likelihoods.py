"""Negative log-likelihoods of class labels and of label sequences."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core.errors import MXNetError
from mxnet._core.kernels.precision import widened
from mxnet._core.ops.tensor.traced import is_traced
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shapes, Types, float_type, require, show

_PER_SAMPLE = 0  # PyTorch's code for "no reduction"


def _require_between(values: Tensor, highest: int, what: str) -> None:
    if is_traced(values):
        return
    wrong = values[(values < 0) | (values > highest)]
    if len(wrong):
        raise MXNetError(f"{what} must be between 0 and {highest}, got {wrong[0].item()}.")


def _cross_entropy_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.output(0, (1,))
    if (data := shapes.inputs[0]) is not None:
        require(len(data) == 2, f"data must have 2 dimensions (batch, classes), got shape {show(data)}.")
        shapes.input(1, data[:1])


@op("softmax_cross_entropy", shape=_cross_entropy_shape, dtype=float_type)
def softmax_cross_entropy(data: Tensor, label: Tensor) -> Tensor:
    """``-log(softmax(data)[label])``, summed over the batch.

    Parameters
    ----------
    data : NDArray or Symbol
        Scores of shape ``(batch, classes)``. The result has the shape ``(1,)``.
    label : NDArray or Symbol
        The class number of each sample. One out of range is an error.
    """
    classes = label.long()
    _require_between(classes, data.shape[1] - 1, "each label")
    return F.cross_entropy(widened(data), classes, reduction="sum").reshape(1).to(data.dtype)


def _ctc_inputs(attrs: Attrs) -> Sequence[str]:
    return ["data", "label", *["data_lengths"] * attrs.use_data_lengths, *["label_lengths"] * attrs.use_label_lengths]


def _ctc_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is None:
        return
    require(len(data) == 3 and 0 not in data, f"data must be (steps, batch, classes), got shape {show(data)}.")
    steps, batch, _ = data
    shapes.input(1, (batch, UNKNOWN))
    if (label := shapes.inputs[1]) is not None and steps != UNKNOWN:
        require(label[1] <= steps, f"label has {label[1]} columns, more than the data's {steps} steps.")
    for index in range(2, len(shapes.inputs)):
        shapes.input(index, (batch,))
    shapes.output(0, (batch,))


def _ctc_type(types: Types, attrs: Attrs) -> None:
    types.unify([0])
    if (dtype := types.inputs[0]) is not None:
        require(dtype.is_floating_point, "the data must be floating-point. Convert with astype().")
        types.inputs[1:] = [each or dtype for each in types.inputs[1:]]


@op(
    "CTCLoss",
    "ctc_loss",
    "_contrib_CTCLoss",
    "_contrib_ctc_loss",
    shape=_ctc_shape,
    dtype=_ctc_type,
    inputs=_ctc_inputs,
    outputs=("output0",),
)
def ctc_loss(
    data: Tensor,
    label: Tensor,
    data_lengths: Tensor | None = None,
    label_lengths: Tensor | None = None,
    *,
    use_data_lengths: bool = False,
    use_label_lengths: bool = False,
    blank_label: Literal["first", "last"] = "first",
) -> Tensor:
    """The connectionist temporal classification loss of each sample, from scores of shape ``(steps, batch, classes)``.

    The result has the shape ``(batch,)``. A label that does not fit into its steps has loss 0 and no gradient.

    Parameters
    ----------
    data : NDArray or Symbol
        The scores, before any softmax.
    label : NDArray or Symbol
        Class numbers, of shape ``(batch, longest label)``.
    data_lengths : NDArray or Symbol
        For each sample, the number of steps that count.
    label_lengths : NDArray or Symbol
        For each sample, the length of its label. Without it, the padding marks the end.
    use_data_lengths, use_label_lengths : bool
        Whether that input is given.
    blank_label : {'first', 'last'}
        With ``first``, class 0 is the blank, and labels are padded with 0. With ``last``, the last class is, and they
        are padded with -1.
    """
    if not use_data_lengths:  # inputs that are left out leave no gap
        data_lengths, label_lengths = None, data_lengths
    steps, batch, classes = data.shape
    blank, padding = (0, 0) if blank_label == "first" else (classes - 1, -1)
    targets = label.long().cpu()
    lengths = (targets != padding).cumprod(1).sum(1) if label_lengths is None else label_lengths.long().cpu()
    durations = torch.full((batch,), steps) if data_lengths is None else data_lengths.long().cpu()
    # PyTorch's kernels index with these unchecked.
    _require_between(lengths, label.shape[1], "each of label_lengths")
    _require_between(durations, steps, "each of data_lengths")
    targets = targets[torch.arange(label.shape[1]) < lengths[:, None]]
    _require_between(targets, classes - 1, "each label")
    if data_lengths is not None:  # so that NaN in the padding reaches no gradient
        data = data.masked_fill((torch.arange(steps)[:, None] >= durations)[..., None].to(data.device), 0)
    scores, targets = widened(data).log_softmax(2), targets.to(data.device)
    if scores.requires_grad:  # PyTorch's gradient is NaN for a class that a score of -inf rules out
        scores = scores.masked_fill(scores == -math.inf, -math.inf)
    loss = torch.ctc_loss(scores, targets, durations.tolist(), lengths.tolist(), blank, _PER_SAMPLE, zero_infinity=True)
    return loss.to(data.dtype)
