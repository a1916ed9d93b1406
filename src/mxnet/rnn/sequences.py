"""The two forms of a sequence: one Symbol with a time axis, or a list with a Symbol per step."""

from __future__ import annotations

from typing import Any

from mxnet import symbol
from mxnet.symbol import Symbol


def time_axis(layout: str) -> int:
    if "T" not in layout:
        raise ValueError(f"layout must place the time axis with a T, as 'NTC' and 'TNC' do; got {layout!r}.")
    return layout.index("T")


def in_form(sequence: Any, length: int, layout: str, merged: bool | None) -> Any:
    """The sequence as one Symbol, or as a list, or with ``merged=None`` as it is."""
    axis = time_axis(layout)
    if isinstance(sequence, Symbol):
        if len(sequence.list_outputs()) != 1:
            raise AssertionError("inputs is a group of symbols. Pass list(inputs), to make each of them a step.")
        if merged is None or merged:
            return sequence
        return list(symbol.split(sequence, axis=axis, num_outputs=length, squeeze_axis=True))
    if sequence is None or len(sequence) != length:
        got = "None" if sequence is None else f"a list of {len(sequence)}"
        raise AssertionError(f"inputs must be a Symbol or a list of {length}, one per step; got {got}.")
    if merged:
        return symbol.Concat(*[symbol.expand_dims(step, axis=axis) for step in sequence], dim=axis)
    return list(sequence)
