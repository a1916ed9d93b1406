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
    """The outputs of all steps, and the final states. Each state has a row per direction."""
    is_plain = layer.clip is None and lengths is None and len(layer.weights[0]) == 4 and data.numel() > 0
    if is_plain and data.device.type in ("cpu", "cuda") and settings.current.kernels != "reference":
        return _fused(layer, data, states)
    runs = [
        _direction(layer, weights, data, [each[index] for each in states], lengths, backwards=index == 1)
        for index, weights in enumerate(layer.weights)
    ]
    finals = zip(*(final for _, final in runs), strict=True)
    return torch.cat([output for output, _ in runs], 2), [torch.stack(each) for each in finals]


def _fused(layer: Layer, data: Tensor, states: Sequence[Tensor]) -> tuple[Tensor, Sequence[Tensor]]:
    weights = [weight for direction in layer.weights for weight in direction]
    states = [each.contiguous() for each in states]
    keeps = any(each.requires_grad for each in (data, *states, *weights))  # what a backward pass needs
    with torch.set_grad_enabled(keeps):
        kernel, start = getattr(torch, layer.mode), states if layer.mode == "lstm" else states[0]
        output, *finals = kernel(data, start, weights, True, 1, 0.0, keeps, len(layer.weights) == 2, False)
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
