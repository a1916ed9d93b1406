"""The fused recurrent operator: one ONNX LSTM, GRU or RNN for each layer."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from mxnet._core.export.onnx.builder import Unsupported
from mxnet._core.export.onnx.context import Context, rule
from mxnet._core.export.onnx.terms import Term, concat, stack
from mxnet._core.registry.rules import UNKNOWN

# For each of ONNX's gates, its place among MXNet's.
_GATE_ORDER = {"lstm": [0, 3, 1, 2], "gru": [1, 0, 2], "rnn_relu": [0], "rnn_tanh": [0]}
Picker = Callable[[Tensor, str], Term]


class _Places(NamedTuple):
    """Where the weights of one layer and direction lie in the flat parameters, with the gates in ONNX's order."""

    input: Tensor
    hidden: Tensor
    projection: Tensor
    input_bias: Tensor
    hidden_bias: Tensor


def _places(c: Context) -> list[_Places]:
    attrs, order, features = c.attrs, _GATE_ORDER[c.attrs.mode], c.shape()[2]
    if features == UNKNOWN:
        raise Unsupported("the number of its input features must be fixed")
    size, directions = attrs.state_size, 1 + attrs.bidirectional
    width, taken = attrs.projection_size or size, 0

    def take(*shape: int) -> Tensor:
        nonlocal taken
        taken += math.prod(shape)
        return torch.arange(taken - math.prod(shape), taken).view(shape)

    def gates(*columns: int) -> Tensor:
        return take(len(order), size, *columns)[order].flatten(0, 1)

    widths = [features] * directions + [directions * width] * (directions * (attrs.num_layers - 1))
    matrices = [(gates(each), gates(width), take(attrs.projection_size or 0, size)) for each in widths]
    return [_Places(*each, gates(), gates()) for each in matrices]


def _fused_layer(
    c: Context, pick: Picker, places: Sequence[_Places], data: Term, states: Sequence[Term], lengths: Term | None
) -> tuple[Term, list[Term]]:
    mode, directions = c.attrs.mode, len(places)
    weights = [
        pick(torch.stack([each.input for each in places]), "W"),
        pick(torch.stack([each.hidden for each in places]), "R"),
        pick(torch.stack([torch.cat([each.input_bias, each.hidden_bias]) for each in places]), "B"),
    ]
    output, *finals = data.op_many(
        mode.upper() if mode in ("lstm", "gru") else "RNN",
        [*weights, None if lengths is None else lengths.cast(torch.int32), *states],
        1 + len(states),
        hidden_size=c.attrs.state_size,
        direction="bidirectional" if directions == 2 else None,
        linear_before_reset=1 if mode == "gru" else None,
        activations=["Relu"] * directions if mode == "rnn_relu" else None,
    )
    if lengths is not None:
        # ONNX Runtime clears the state of an empty sequence.
        has_steps = (lengths > 0).unsqueeze(1)
        finals = [final.where(has_steps, first) for final, first in zip(finals, states, strict=True)]
    if directions == 1:
        return output.squeeze(1), finals
    # Here 0 keeps a size.
    return output.transpose(0, 2, 1, 3).op("Reshape", c.ints(0, 0, 2 * c.attrs.state_size)), finals


def _scanned_lstm(
    c: Context, pick: Picker, own: _Places, data: Term, states: Sequence[Term], real: Term, direction: int
) -> list[Term]:
    """One direction of an LSTM with a projection or a clipped cell, which ONNX's lacks: two states and the output."""
    attrs, dtype = c.attrs, data.dtype
    driven = data.op("MatMul", pick(own.input.T, "W")) + pick(own.input_bias, "Wb") + pick(own.hidden_bias, "Rb")
    with c.builder.body((dtype, 2), (dtype, 2), (dtype, 2), (torch.bool, 2)) as body:
        hidden, cell, step, is_real = (Term(c.builder, name) for name in body.inputs)
        total = step + hidden.op("MatMul", pick(own.hidden.T, "R"))
        admit, emit, keep, candidate = total.op_many("Split", [], 4, axis=1, num_outputs=4)
        new_cell = keep.op("Sigmoid") * cell + admit.op("Sigmoid") * candidate.op("Tanh")
        if attrs.lstm_state_clip_min is not None:
            if attrs.lstm_state_clip_nan:
                new_cell = new_cell.where(~new_cell.op("IsNaN"), attrs.lstm_state_clip_min)
            new_cell = new_cell.op("Clip", attrs.lstm_state_clip_min, attrs.lstm_state_clip_max)
        new_hidden = emit.op("Sigmoid") * new_cell.op("Tanh")
        if attrs.projection_size:
            new_hidden = new_hidden.op("MatMul", pick(own.projection.T, "P"))
        pairs = ((new_hidden, hidden), (new_cell, cell), (new_hidden, 0))
        body.outputs = [new.where(is_real, old).name for new, old in pairs]
    directions = {"scan_input_directions": [direction] * 2, "scan_output_directions": [direction]}
    return states[0].op_many("Scan", [states[1], driven, real], 3, body=body, num_scan_inputs=2, **directions)


def _scanned_layer(
    c: Context, pick: Picker, places: Sequence[_Places], data: Term, states: Sequence[Term], lengths: Term | None
) -> tuple[Term, list[Term]]:
    steps = c.sizes()[0]
    real = (c.arange(steps).unsqueeze(1) < (c.ints(steps) if lengths is None else lengths)).unsqueeze(2)
    runs = [
        _scanned_lstm(c, pick, own, data, [each.cut(0, index, index + 1).squeeze(0) for each in states], real, index)
        for index, own in enumerate(places)
    ]
    hidden, cell, outputs = zip(*runs, strict=True)
    return concat(outputs, 2), [stack(hidden, 0), stack(cell, 0)]


@rule("RNN")
def rnn(c: Context) -> list[Term]:
    attrs, (data, parameters, *states) = c.attrs, c.inputs
    lengths = states.pop().cast(torch.int64) if attrs.use_sequence_length else None
    fixed = c.translator.fixed_value(c.node.inputs[1])

    def pick(places: Tensor, hint: str) -> Term:
        if fixed is None:
            return parameters.op("Gather", c.constant(places, torch.int64))
        return c.constant(fixed[places], fixed.dtype, hint)

    run = _scanned_layer if attrs.projection_size or attrs.lstm_state_clip_min is not None else _fused_layer
    places, directions, finals = _places(c), 1 + attrs.bidirectional, []
    for first in range(0, len(places), directions):
        own = [each.cut(0, first, first + directions) if attrs.num_layers > 1 else each for each in states]
        data, final = run(c, pick, places[first : first + directions], data, own, lengths)
        finals.append(final)
    return [data, *(concat(parts, 0) for parts in zip(*finals, strict=True) if attrs.state_outputs)]
