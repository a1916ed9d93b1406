"""A sequence is either one tensor with a time axis or a list of steps. These functions take both forms."""

from __future__ import annotations

from typing import Any

import numpy as np

from mxnet._frontend.array_classes import is_numpy
from mxnet.gluon._types import Operators, Tensor
from mxnet.gluon.block.classic_operators import operators_of
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol
from mxnet.util import is_np_shape

States = list[Tensor]


def is_merged(sequence: Any) -> bool:
    return isinstance(sequence, NDArray | Symbol)


def first_of(sequence: Any) -> Tensor:
    return sequence if is_merged(sequence) else sequence[0]


def operators_for(sequence: Any) -> Operators:
    return operators_of(first_of(sequence))


def unknown_size() -> int:
    return -1 if is_np_shape() else 0


def _as_list(parts: Any) -> list[Tensor]:
    """The results of a split, which may be one tensor or a symbol with several outputs."""
    return [parts] if isinstance(parts, NDArray) or (is_merged(parts) and is_numpy(parts)) else list(parts)


def time_axis(layout: str) -> int:
    if "T" not in layout:
        raise AssertionError(f"The layout must name a time axis T, as 'NTC' and 'TNC' do, but got {layout!r}.")
    return layout.index("T")


def as_steps(sequence: Any, length: int, axis: int) -> list[Tensor]:
    if not is_merged(sequence):
        return list(sequence)
    parts = operators_for(sequence).split(sequence, axis=axis, num_outputs=length, squeeze_axis=1)
    return _as_list(parts)


def as_tensor(sequence: Any, axis: int) -> Tensor:
    return sequence if is_merged(sequence) else operators_for(sequence).stack(*sequence, axis=axis)


def in_form(sequence: Any, merged: bool | None, length: int, axis: int) -> Any:
    """The sequence as one tensor, as a list, or, for None, as it is."""
    if merged is None:
        return sequence
    return as_tensor(sequence, axis) if merged else as_steps(sequence, length, axis)


def _check(sequence: Any, length: int | None, axis: int) -> None:
    if isinstance(sequence, Symbol):
        if len(sequence._outputs) != 1:
            raise AssertionError("A sequence cannot be a Symbol with several outputs. Pass list(symbol) instead.")
        return
    if not is_merged(sequence) and not (isinstance(sequence, list | tuple) and sequence and is_merged(sequence[0])):
        raise AssertionError(f"A sequence must be an NDArray, a Symbol or a list of them, but got {sequence!r}.")
    steps = sequence.shape[axis] if isinstance(sequence, NDArray) else len(sequence)
    if length is not None and steps != length:
        raise AssertionError(f"The length is {length}, but the inputs have {steps} steps. Check the layout.")


def _format_sequence(
    length: int | None, inputs: Any, layout: str, merge: bool | None, in_layout: str | None = None
) -> tuple[Any, int, Operators, int]:
    """The inputs in ``layout`` and in the form that ``merge`` asks for; their time axis, operators and batch size.

    The batch size of symbols is unknown: 0, or -1 under NumPy's shapes.
    """
    axis, given_axis = time_axis(layout), time_axis(in_layout or layout)
    # An array that stays whole may have any length.
    _check(inputs, None if is_merged(inputs) and merge is not False else length, given_axis)
    F, first = operators_for(inputs), first_of(inputs)
    axes = (in_layout or layout) if is_merged(inputs) else layout.replace("T", "")
    batch_size = first.shape[axes.find("N")] if isinstance(first, NDArray) else unknown_size()
    if is_merged(inputs) and given_axis != axis:
        inputs = F.swapaxes(inputs, dim1=axis, dim2=given_axis)
    if length is None and merge is False and is_merged(inputs):
        if isinstance(first, Symbol):
            raise AssertionError("Unrolling over a Symbol needs the number of steps, but the length is None.")
        length = inputs.shape[axis]
    return in_form(inputs, merge, length or 0, axis), axis, F, batch_size


def _get_begin_state(cell: Any, F: Operators, begin_state: States | None, inputs: Any, batch_size: int) -> States:
    """``begin_state``, or else zeros that suit the inputs."""
    if begin_state is not None:
        return begin_state
    first = first_of(inputs)
    if isinstance(first, Symbol):
        return cell.begin_state(func=F.zeros, batch_size=batch_size)
    # Users' cells that work in float32 alone need not take a dtype.
    options = {"dtype": first.dtype} if first.dtype in (np.float16, np.float64) else {}
    with first.context:
        return cell.begin_state(func=F.zeros, batch_size=batch_size, ctx=first.context, **options)


def _mask_sequence_variable_length(
    F: Operators, data: Any, length: int, valid_length: Tensor, time_axis: int, merge: bool
) -> Any:
    """The sequence with zeros after each sample's ``valid_length``."""
    whole = as_tensor(data, time_axis)
    masked = F.SequenceMask(whole, sequence_length=valid_length, use_sequence_length=True, axis=time_axis)
    return masked if merge else as_steps(masked, length, time_axis)


def without_padding(F: Operators, steps: list[Tensor], valid_length: Tensor, stem: str) -> list[Tensor]:
    """The input steps with zeros in the padding, where a NaN would reach the gradient of every weight.

    The nodes' names start with ``stem``, so that the automatic names of later nodes stay MXNet's.
    """
    whole = F.stack(*steps, axis=0, name=f"{stem}padded")
    masked = F.SequenceMask(whole, sequence_length=valid_length, use_sequence_length=True, name=f"{stem}masked")
    parts = F.split(masked, axis=0, num_outputs=len(steps), squeeze_axis=1, name=f"{stem}steps")
    return _as_list(parts)


def reversed_steps(steps: list[Tensor], valid_length: Tensor) -> list[Tensor]:
    """The steps from last to first. Padding stays at the end."""
    if valid_length is None:
        return steps[::-1]
    whole = as_tensor(steps, 0)
    turned = operators_for(steps).SequenceReverse(whole, sequence_length=valid_length, use_sequence_length=True)
    return as_steps(turned, len(steps), 0)
