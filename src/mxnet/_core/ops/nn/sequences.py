"""Operators on a batch of sequences that are padded to one length."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from mxnet._core.docstrings import fill_doc
from mxnet._core.dtypes import fill_value
from mxnet._core.registry.attributes import Attrs, Scalar, rounded_for
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import Shapes, Types, require, show
from mxnet._core.registry.sizes import spliced

_SEQUENCES = """
data : NDArray or Symbol
    Of shape ``(steps, batch, ...)``, or ``(batch, steps, ...)`` with ``axis=1``.
sequence_length : NDArray or Symbol
    The number of steps of each sequence, of shape ``(batch,)``.
use_sequence_length : bool
    Whether ``sequence_length`` is given. Without it, every sequence has all the steps.
axis : int
    The axis of time: 0 or 1.
"""


def _inputs(attrs: Attrs) -> tuple[str, ...]:
    return ("data", "sequence_length") if attrs.use_sequence_length else ("data",)


def _types(types: Types, attrs: Attrs) -> None:
    types.unify([0])
    if attrs.use_sequence_length and types.inputs[1] is None:
        types.input(1, types.inputs[0])


def _check_batch(shapes: Shapes, attrs: Attrs) -> None:
    require(attrs.axis in (0, 1), f"the time axis must be 0 or 1, got {attrs.axis}.")
    if (data := shapes.inputs[0]) is not None:
        require(len(data) >= 2, f"the data must have a time axis and a batch axis, got shape {show(data)}.")
        if attrs.use_sequence_length:
            shapes.input(1, (data[1 - attrs.axis],))


def _same_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify([0])
    _check_batch(shapes, attrs)


def _last_shape(shapes: Shapes, attrs: Attrs) -> None:
    _check_batch(shapes, attrs)
    if (data := shapes.inputs[0]) is not None:
        require(data[attrs.axis] != 0, "the sequences must have at least one step.")
        shapes.output(0, spliced(data, attrs.axis))


def _along(vector: Tensor, axis: int, data: Tensor) -> Tensor:
    return vector.reshape(spliced((1,) * data.dim(), axis, len(vector)))


def _steps(data: Tensor, axis: int) -> Tensor:
    return _along(torch.arange(data.shape[axis], device=data.device), axis, data)


_SHARED: dict[str, Any] = {"inputs": _inputs, "dtype": _types, "may_alias": True}


@op("SequenceMask", shape=_same_shape, **_SHARED)
@fill_doc(sequences=_SEQUENCES)
def sequence_mask(
    data: Tensor,
    sequence_length: Tensor | None = None,
    *,
    use_sequence_length: bool = False,
    value: Scalar = 0.0,
    axis: int = 0,
) -> Tensor:
    """The sequences with ``value`` at every step beyond their lengths. ``axis`` is that of time.

    Parameters
    ----------
    {sequences}
    value : float
        What to put in the padding.

    Examples
    --------
    >>> mx.nd.SequenceMask(mx.nd.ones((2, 3)), mx.nd.array([1, 2]), use_sequence_length=True, axis=1).asnumpy().tolist()
    [[1.0, 0.0, 0.0], [1.0, 1.0, 0.0]]
    """
    if sequence_length is None:
        return data
    beyond = _steps(data, axis) >= _along(sequence_length.long(), 1 - axis, data)
    return data.masked_fill(beyond, fill_value(rounded_for(value, data.dtype), data.dtype))


@op("SequenceLast", shape=_last_shape, **_SHARED)
@fill_doc(sequences=_SEQUENCES)
def sequence_last(
    data: Tensor, sequence_length: Tensor | None = None, *, use_sequence_length: bool = False, axis: int = 0
) -> Tensor:
    """The last step of each sequence, or zeros for one of length 0. ``axis`` is that of time.

    Parameters
    ----------
    {sequences}
    """
    if sequence_length is None:
        return data.select(axis, -1)
    lengths = _along(sequence_length.long(), 1 - axis, data)
    last = (lengths - 1).clamp(0, data.shape[axis] - 1).expand(spliced(data.shape, axis, 1))
    return data.gather(axis, last).masked_fill(lengths <= 0, 0).squeeze(axis)


@op("SequenceReverse", shape=_same_shape, **_SHARED)
@fill_doc(sequences=_SEQUENCES)
def sequence_reverse(
    data: Tensor, sequence_length: Tensor | None = None, *, use_sequence_length: bool = False, axis: int = 0
) -> Tensor:
    """Each sequence reversed within its length. ``axis`` is that of time.

    Parameters
    ----------
    {sequences}
    """
    if sequence_length is None:
        return data.flip(axis)
    steps, lengths = _steps(data, axis), _along(sequence_length.long().clamp(max=data.shape[axis]), 1 - axis, data)
    return data.gather(axis, torch.where(steps < lengths, lengths - 1 - steps, steps).expand(data.shape))
