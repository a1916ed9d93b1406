"""One recurrent layer: a plain definition, step by step, and PyTorch's fused kernels where they can do the same."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Literal, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core import settings
from mxnet._core.kernels import clamping

Mode = Literal["rnn_relu", "rnn_tanh", "lstm", "gru"]

# cuDNN would like the weights in a buffer of its own layout, and copies them there on each call.
warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous chunk")


class Layer(NamedTuple):
    mode: Mode
    weights: Sequence[Sequence[Tensor]]  # per direction: input and state weights, their biases, and any projection
    clip: tuple[float, float] | None
    clip_nan: bool


def run_layer(
    layer: Layer, data: Tensor, states: Sequence[Tensor], lengths: Tensor | None
) -> tuple[Tensor, Sequence[Tensor]]:
    """The outputs of all steps, and the final states. A state has a row per direction. The lengths are on the CPU."""
    if layer.clip is None and data.numel() > 0 and not data.is_mps and settings.current.kernels != "reference":
        is_projected = len(layer.weights[0]) > 4
        # The CPU's fused kernel has neither lengths nor a projection. cuDNN's projection must narrow the state.
        fits = not is_projected or (not data.is_cpu and states[0].shape[2] < states[1].shape[2])
        if fits and lengths is None:
            return _fused(layer, [data], states)
        if fits and lengths is not None and not data.is_cpu and lengths.any():
            return _packed(layer, data, states, lengths)
    lengths = None if lengths is None else lengths.to(data.device)
    runs = [
        _direction(layer, weights, data, [each[index] for each in states], lengths, backwards=index == 1)
        for index, weights in enumerate(layer.weights)
    ]
    finals = zip(*(final for _, final in runs), strict=True)
    return torch.cat([output for output, _ in runs], 2), [torch.stack(each) for each in finals]


def _packed(layer: Layer, data: Tensor, states: Sequence[Tensor], lengths: Tensor) -> tuple[Tensor, Sequence[Tensor]]:
    """Packs by one gather. PyTorch's own packing refuses empty sequences, and its backward pass copies step by step."""
    steps, batch = data.shape[:2]
    lengths, order = lengths.sort(descending=True, stable=True)
    lengths, order = lengths[lengths > 0], order[lengths > 0]
    times = torch.arange(int(lengths[0]), device="cpu")[:, None]
    real = times < lengths
    rows, order = (each.to(data.device, non_blocking=True) for each in ((times * batch + order)[real], order))
    packed = [data.flatten(0, 1).index_select(0, rows), real.sum(1)]
    output, finals = _fused(layer, packed, [each.index_select(1, order) for each in states])
    padded = output.new_zeros(steps * batch, output.shape[1]).index_copy(0, rows, output).view(steps, batch, -1)
    return padded, [first.index_copy(1, order, last) for first, last in zip(states, finals, strict=True)]


def _fused(layer: Layer, data: Sequence[Tensor], states: Sequence[Tensor]) -> tuple[Tensor, Sequence[Tensor]]:
    """``data`` holds the padded sequences, or the packed ones and the batch size of each step."""
    weights = [weight for direction in layer.weights for weight in direction]
    states = [each.contiguous() for each in states]
    keeps = any(each.requires_grad for each in (*data, *states, *weights))  # what a backward pass needs
    with torch.set_grad_enabled(keeps):
        kernel, start = getattr(torch, layer.mode), states if layer.mode == "lstm" else states[0]
        batch_first = [False] if len(data) == 1 else []
        output, *finals = kernel(*data, start, weights, True, 1, 0.0, keeps, len(layer.weights) == 2, *batch_first)
    return output, finals


def _direction(
    layer: Layer, weights: Sequence[Tensor], data: Tensor, states: list[Tensor], lengths: Tensor | None, backwards: bool
) -> tuple[Tensor, list[Tensor]]:
    real = None
    if lengths is not None:
        real = (torch.arange(len(data), device=data.device)[:, None] < lengths)[:, :, None]
        data = data.masked_fill(~real, 0)  # so that NaN in the padding reaches no gradient
    driven = F.linear(data, weights[0], weights[2]).unbind()
    outputs = []
    for step in range(len(data))[:: -1 if backwards else 1]:
        new = _step(layer, weights, driven[step], states)
        states = new if real is None else [torch.where(real[step], *pair) for pair in zip(new, states, strict=True)]
        outputs.append(new[0])
    output = torch.stack(outputs[::-1] if backwards else outputs)
    return output if real is None else output.masked_fill(~real, 0), states


def _step(layer: Layer, weights: Sequence[Tensor], driven: Tensor, states: Sequence[Tensor]) -> list[Tensor]:
    fed_back = F.linear(states[0], weights[1], weights[3])
    if layer.mode == "gru":
        size = states[0].shape[1]
        reset, update = (driven[:, : 2 * size] + fed_back[:, : 2 * size]).sigmoid().chunk(2, 1)
        candidate = (driven[:, 2 * size :] + reset * fed_back[:, 2 * size :]).tanh()
        return [torch.lerp(candidate, states[0], update)]
    total = driven + fed_back
    if layer.mode != "lstm":
        return [total.relu() if layer.mode == "rnn_relu" else total.tanh()]
    admit, keep, candidate, emit = total.chunk(4, 1)
    cell = keep.sigmoid() * states[1] + admit.sigmoid() * candidate.tanh()
    if layer.clip is not None:
        cell = clamping.clamp(cell.masked_fill(cell.isnan(), layer.clip[0]) if layer.clip_nan else cell, *layer.clip)
    hidden = emit.sigmoid() * cell.tanh()
    return [F.linear(hidden, weights[4]) if len(weights) > 4 else hidden, cell]
