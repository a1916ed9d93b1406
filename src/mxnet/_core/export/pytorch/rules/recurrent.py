"""The fused RNN operator, as nn.LSTM, nn.GRU or nn.RNN. Both libraries order the gates alike."""

from __future__ import annotations

import math

from mxnet._core.export.pytorch.rules.layers import MASKS
from mxnet._core.export.pytorch.rules.site import Site, option, required, rule
from mxnet._core.export.pytorch.statements import Stored
from mxnet._core.graph.ir import Value
from mxnet._core.registry.attributes import Attrs

_MODES = {"lstm": ("nn.LSTM", 4), "gru": ("nn.GRU", 3), "rnn_tanh": ("nn.RNN", 1), "rnn_relu": ("nn.RNN", 1)}
_RESHAPES = {"Reshape", "_np_reshape", "_npx_reshape"}
_KEEP_ZEROS = {*_RESHAPES, "broadcast_like", "broadcast_to", "broadcast_axis", "Cast", "expand_dims", "_copy"}
_ZEROS = {"_zeros", "_zeros_without_dtype", "zeros_like", "_npi_zeros"}


def _shapes(attrs: Attrs, features: int) -> dict[str, tuple[int, ...]]:
    """PyTorch's parameters, in the order of MXNet's flat vector."""
    gates, width = _MODES[attrs.mode][1] * attrs.state_size, attrs.projection_size or attrs.state_size
    directions = ["", "_reverse"][: 1 + attrs.bidirectional]
    weights: dict[str, tuple[int, ...]] = {}
    biases: dict[str, tuple[int, ...]] = {}
    for layer in range(attrs.num_layers):
        for suffix in (f"l{layer}{direction}" for direction in directions):
            weights[f"weight_ih_{suffix}"] = (gates, width * len(directions) if layer else features)
            weights[f"weight_hh_{suffix}"] = (gates, width)
            if attrs.projection_size:
                weights[f"weight_hr_{suffix}"] = (width, attrs.state_size)
            biases |= {f"bias_ih_{suffix}": (gates,), f"bias_hh_{suffix}": (gates,)}
    return weights | biases


def _state(site: Site, shapes: dict[str, tuple[int, ...]]) -> dict[str, Stored] | None:
    vector = site.node.inputs[1]
    if whole := site.stored(vector):
        if any(reader.op_name != "RNN" for reader in site.lowering.readers[vector]):
            return None  # cutting it up would end the sharing
        parts = whole.tensor.split([math.prod(shape) for shape in shapes.values()])
        return {
            name: whole._replace(origin=(whole.origin, name), tensor=part.reshape(shape))
            for (name, shape), part in zip(shapes.items(), parts, strict=True)
        }
    if vector.node.op_name not in ("_rnn_param_concat", "Concat", "_npi_concatenate"):
        return None
    found = [
        site.stored(each.node.inputs[0] if each.node.op_name in _RESHAPES else each) for each in vector.node.inputs
    ]
    if [each and tuple(each.tensor.shape) for each in found] != list(shapes.values()):
        return None
    return {name: each for name, each in zip(shapes, found, strict=True) if each}


def _is_zero(value: Value) -> bool:
    while value.node.op_name in _KEEP_ZEROS:
        value = value.node.inputs[0]
    return value.node.op_name in _ZEROS


@rule("RNN")
def recurrent(site: Site) -> str | None:
    attrs, is_lstm = site.attrs, site.attrs.mode == "lstm"
    if attrs.lstm_state_clip_min is not None or attrs.use_sequence_length:
        return None
    features = site.lowering.shapes[site.node.inputs[0]][2]  # the weights fix this size
    if (attrs.projection_size or 0) >= attrs.state_size or (state := _state(site, _shapes(attrs, features))) is None:
        return None
    rate = site.number(attrs.p) if attrs.num_layers > 1 else 0.0
    site.notes += [MASKS] * (rate > 0)
    arguments = [
        required("input_size", features),
        required("hidden_size", attrs.state_size),
        option("num_layers", attrs.num_layers, 1),
        option("dropout", rate, 0.0),
        option("bidirectional", attrs.bidirectional, False),
    ]
    if is_lstm:
        arguments.append(option("proj_size", attrs.projection_size or 0, 0))
    elif attrs.mode != "gru":
        arguments.append(option("nonlinearity", attrs.mode.removeprefix("rnn_"), "tanh"))
    layer = site.layer(_MODES[attrs.mode][0], attrs.mode.partition("_")[0], *arguments, state=state)
    first = f", ({site.inputs[2]}, {site.inputs[3]})" if is_lstm else f", {site.inputs[2]}"
    call = f"{layer}({site.x}{'' if all(map(_is_zero, site.node.inputs[2:])) else first})"
    if attrs.state_outputs and is_lstm:
        site.target = "{}, ({}, {})"
    return call if attrs.state_outputs else f"{call}[0]"
