"""The fused recurrent operator."""

from __future__ import annotations

import math
from collections.abc import Iterator

import torch
from torch import Tensor

from mxnet._core.kernels.precision import needs_wider_products
from mxnet._core.kernels.recurrent import Layer, Mode, run_layer
from mxnet._core.ops.nn.dropout import dropout
from mxnet._core.registry.attributes import Attrs, Double
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, Types, require, show

_GATES = {"rnn_relu": 1, "rnn_tanh": 1, "gru": 3, "lstm": 4}


def _inputs(attrs: Attrs) -> list[str]:
    cell, lengths = ["state_cell"] * (attrs.mode == "lstm"), ["sequence_length"] * attrs.use_sequence_length
    return ["data", "parameters", "state", *cell, *lengths]


def _outputs(attrs: Attrs) -> list[str]:
    return ["output", "state_output", "statecell_output"][: 1 + attrs.state_outputs * (1 + (attrs.mode == "lstm"))]


def _weight_shapes(features: int, size: int, projection: int | None, mode: str) -> list[Shape]:
    gates = _GATES[mode] * size
    return [(gates, features), (gates, projection or size), *([(projection, size)] if projection else [])]


def _shape(shapes: Shapes, attrs: Attrs) -> None:
    size, layers, projection = attrs.state_size, attrs.num_layers, attrs.projection_size
    require(size > 0 and layers > 0, f"state_size and num_layers must be at least 1, got {size} and {layers}.")
    require(0 <= attrs.p < 1, f"p must be at least 0 and below 1, got {attrs.p}.")
    require(
        projection is None or (attrs.mode == "lstm" and projection > 0), "projection_size needs an LSTM and a size."
    )
    low, high = attrs.lstm_state_clip_min, attrs.lstm_state_clip_max
    require((low is None) == (high is None), "give both lstm_state_clip_min and lstm_state_clip_max, or neither.")
    require(low is None or (attrs.mode == "lstm" and low <= high), "state clipping needs an LSTM, and min <= max.")
    if (data := shapes.inputs[0]) is None:
        return
    require(len(data) == 3 and data[0], f"data must have the shape (steps, batch, features), got {show(data)}.")
    steps, batch, features = data
    directions, width = 1 + attrs.bidirectional, projection or size
    if features != UNKNOWN:
        first, later = (
            sum(map(math.prod, _weight_shapes(each, size, projection, attrs.mode))) + 2 * _GATES[attrs.mode] * size
            for each in (features, directions * width)
        )
        shapes.input(1, (directions * (first + (layers - 1) * later),))
    states = [(layers * directions, batch, width), (layers * directions, batch, size)][: 1 + (attrs.mode == "lstm")]
    for index, state in enumerate(states):
        shapes.input(2 + index, state)
        if attrs.state_outputs:
            shapes.output(1 + index, state)
    if attrs.use_sequence_length:
        shapes.input(len(shapes.inputs) - 1, (batch,))
    shapes.output(0, (steps, batch, directions * width))


def _dtype(types: Types, attrs: Attrs) -> None:
    types.unify(range(len(types.inputs) - attrs.use_sequence_length))
    data = types.inputs[0]
    require(data is None or data.is_floating_point, "data must be floating-point. Convert it with astype().")
    if types.inputs[-1] is None:
        types.inputs[-1] = data


def _unpacked(parameters: Tensor, weights: list[list[Shape]], gates: int) -> Iterator[list[Tensor]]:
    """Each direction of each layer, in PyTorch's order. The vector holds all weights first, and then all biases."""
    shapes = [*(shape for group in weights for shape in group), *[(gates,)] * (2 * len(weights))]
    parts = [
        part.view(shape) for part, shape in zip(parameters.split(list(map(math.prod, shapes))), shapes, strict=True)
    ]
    count, biases = len(weights[0]), parts[-2 * len(weights) :]
    for index in range(len(weights)):
        own = parts[index * count : (index + 1) * count]
        yield [*own[:2], *biases[2 * index : 2 * index + 2], *own[2:]]


@op("RNN", shape=_shape, dtype=_dtype, inputs=_inputs, outputs=_outputs, random=True)
def rnn(
    data: Tensor,
    parameters: Tensor,
    state: Tensor,
    state_cell: Tensor | None = None,
    sequence_length: Tensor | None = None,
    *,
    state_size: int,
    num_layers: int,
    bidirectional: bool = False,
    mode: Mode,
    p: float = 0.0,
    state_outputs: bool = False,
    projection_size: int | None = None,
    lstm_state_clip_min: Double | None = None,
    lstm_state_clip_max: Double | None = None,
    lstm_state_clip_nan: bool = False,
    use_sequence_length: bool = False,
    training: bool,
) -> list[Tensor]:
    """Stacked recurrent layers over data of shape ``(steps, batch, features)``.

    ``parameters`` is one vector: the input, state and projection weights of each layer and direction, then their input
    and state biases. The gates are in the order input, forget, cell, output for an LSTM, and reset, update, new for a
    GRU. ``p`` is the dropout between layers. Past a sequence's length the output is zero and the state stays.

    With ``directions`` as 1 or 2, and ``width`` as ``projection_size`` or else ``state_size``, the output has the shape
    ``(steps, batch, directions * width)``.

    Parameters
    ----------
    data : NDArray or Symbol
        The sequences, with time as the first axis.
    parameters : NDArray or Symbol
        All weights and biases, as one vector.
    state : NDArray or Symbol
        The first hidden state, of shape ``(num_layers * directions, batch, width)``.
    state_cell : NDArray or Symbol
        The first cell state, for an LSTM only, of shape ``(num_layers * directions, batch, state_size)``.
    sequence_length : NDArray or Symbol
        The number of steps of each sequence.
    state_size : int
        The number of units of each layer and direction.
    num_layers : int
        How many layers are stacked.
    bidirectional : bool
        Also run each layer backwards in time, and join the two outputs.
    mode : str
        The cell: ``rnn_relu``, ``rnn_tanh``, ``lstm`` or ``gru``.
    p : float
        The probability of dropout on the input of each layer after the first, in training.
    state_outputs : bool
        Also give the last hidden state and, for an LSTM, the last cell state.
    projection_size : int
        For an LSTM, the size to which a further weight projects the hidden state.
    lstm_state_clip_min, lstm_state_clip_max : float
        Bounds on an LSTM's cell state. Give both or neither.
    lstm_state_clip_nan : bool
        With those bounds, also replace NaN in the cell state.
    use_sequence_length : bool
        Whether ``sequence_length`` is given.
    """
    if mode != "lstm":
        state_cell, sequence_length = None, state_cell
    dtype, states = data.dtype, [state] if state_cell is None else [state, state_cell]
    if needs_wider_products(data):
        data, parameters, states = data.float(), parameters.float(), [each.float() for each in states]
    if sequence_length is not None:
        sequence_length = sequence_length.long().cpu()
        fits = (sequence_length >= 0) & (sequence_length <= len(data))
        require(bool(fits.all()), f"each sequence_length must be between 0 and the {len(data)} steps of the data.")
    directions = 1 + bidirectional
    widths = [data.shape[2], *[directions * (projection_size or state_size)] * (num_layers - 1)]
    shapes = [_weight_shapes(width, state_size, projection_size, mode) for width in widths for _ in range(directions)]
    weights = list(_unpacked(parameters, shapes, _GATES[mode] * state_size))
    clip = (
        None
        if lstm_state_clip_min is None or lstm_state_clip_max is None
        else (lstm_state_clip_min, lstm_state_clip_max)
    )
    finals = []
    for index in range(0, len(weights), directions):
        own = slice(index, index + directions)
        layer = Layer(mode, weights[own], clip, lstm_state_clip_nan)
        data = dropout(data, p=p, training=training) if index else data
        data, final = run_layer(layer, data, [each[own] for each in states], sequence_length)
        finals.append(final)
    kept = [torch.cat(parts) for parts in zip(*finals, strict=True)] if state_outputs else []
    return [each.to(dtype) for each in (data, *kept)]
