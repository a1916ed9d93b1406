"""LSTM, GRU and RNN, as MXNet's fused operator."""

from __future__ import annotations

from mxnet.contrib.onnx.onnx2mx._builder import Builder
from mxnet.contrib.onnx.onnx2mx._nodes import Node, Result, converts
from mxnet.contrib.onnx.onnx2mx._tensors import Tensor, require
from mxnet.symbol import Symbol

# The place among ONNX's gates of each of MXNet's.
_GATES = {"LSTM": (0, 2, 3, 1), "GRU": (1, 0, 2), "RNN": (0,)}
_MODES: dict[str, dict[tuple[str, ...], str]] = {
    "LSTM": {("Sigmoid", "Tanh", "Tanh"): "lstm"},
    "GRU": {("Sigmoid", "Tanh"): "gru"},
    "RNN": {("Tanh",): "rnn_tanh", ("Relu",): "rnn_relu"},
}


def _packed(make: Builder, node: Node, directions: int, units: int) -> Symbol:
    """The weights as one vector. They are packed in the graph, so that the parameters stay those of the file."""
    order = _GATES[node.kind]

    def reordered(weight: Tensor | Symbol, groups: int) -> Symbol:
        gates = make("Reshape", weight, shape=(groups, len(order), -1))
        parts = [make("slice_axis", gates, axis=1, begin=gate, end=gate + 1) for gate in order]
        return make("Reshape", make("Concat", *parts, dim=1), shape=(directions, -1))

    weights = make("Concat", reordered(node[1], directions), reordered(node[2], directions), dim=1)
    bias = node.optional(3) or make.zeros([directions, 2 * len(order) * units], node[0].dtype)
    return make(
        "Concat", *(make("Reshape", each, shape=(-1,)) for each in (weights, reordered(bias, 2 * directions))), dim=0
    )


@converts(*_GATES)
def recurrent(make: Builder, node: Node) -> list[Result]:
    node.choice("layout", 0), node.choice("input_forget", 0), node.get("output_sequence")
    require(node.kind != "GRU" or node.get("linear_before_reset"), "linear_before_reset=0 is not supported")
    require(node.optional(7) is None, "peepholes are not supported")
    directions = 1 + (node.choice("direction", "forward", "bidirectional") == "bidirectional")
    modes = {names * directions: mode for names, mode in _MODES[node.kind].items()}
    activations = tuple(node.get("activations", next(iter(modes))))
    require(activations in modes, f"activations={list(activations)} is not supported")
    data, units, lengths = node[0], node[2].length(2), node.optional(4)
    node.choice("hidden_size", units)
    # Zeros take their batch size from the data, since exporters store them with the example's.
    zeros = make("broadcast_like", make.zeros([directions, 1, units], data.dtype), data, lhs_axes=(1,), rhs_axes=(1,))
    given = [node.optional(index) for index in ((5, 6) if node.kind == "LSTM" else (5,))]
    states = [zeros if each is None or (each.value is not None and not each.value.any()) else each for each in given]
    inputs = [data, _packed(make, node, directions, units), *states, *([] if lengths is None else [lengths])]
    options = {"bidirectional": directions == 2, "use_sequence_length": lengths is not None, "state_outputs": True}
    steps, *finals = make("RNN", *inputs, mode=modes[activations], state_size=units, num_layers=1, **options)
    return [make("SwapAxis", make("Reshape", steps, shape=(0, 0, directions, units)), dim1=1, dim2=2), *finals]
