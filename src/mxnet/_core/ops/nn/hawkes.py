"""The likelihood of self-exciting point processes."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core.errors import MXNetError
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.integer_gradients import widest_float
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shapes, Types, require, show

_MARKS = 5
_LOG_OF_NOTHING = -1e4  # -inf would make the gradient NaN


def _shape(shapes: Shapes, attrs: Attrs) -> None:
    lda, lags = shapes.inputs[0], shapes.inputs[4]
    for name, shape in ("lda", lda), ("lags", lags):
        require(shape is None or len(shape) == 2, f"{name} must have 2 dimensions, got shape {show(shape)}.")
    batch, kinds = lda or (UNKNOWN, UNKNOWN)
    events = batch, lags[1] if lags else UNKNOWN
    for index, shape in enumerate([(kinds,), (kinds,), (batch, kinds), events, events, (batch,), (batch,)], 1):
        shapes.input(index, shape)
    shapes.output(0, (batch,))
    shapes.output(1, (batch, kinds))


def _type(types: Types, attrs: Attrs) -> None:
    types.input(_MARKS, torch.int32)
    types.unify([index for index in range(len(types.inputs)) if index != _MARKS])


@op("_contrib_hawkesll", shape=_shape, dtype=_type, outputs=("output0", "output1"))
def hawkesll(
    lda: Tensor,
    alpha: Tensor,
    beta: Tensor,
    state: Tensor,
    lags: Tensor,
    marks: Tensor,
    valid_length: Tensor,
    max_time: Tensor,
) -> tuple[Tensor, Tensor]:
    """Each sequence's log-likelihood under independent Hawkes processes, and their states at ``max_time``.

    Process ``k`` has the intensity ``lda[k] + alpha[k] * beta[k] * state[k]``. Its state decays at the rate
    ``beta[k]``, and grows by 1 at each event with the mark ``k``. ``lags`` are the times between events.

    The results have the shapes ``(batch,)`` and ``(batch, processes)``.

    Parameters
    ----------
    lda : NDArray or Symbol
        The background intensities, of shape ``(batch, processes)``.
    alpha : NDArray or Symbol
        For each process, the number of further events that one event causes on average.
    beta : NDArray or Symbol
        For each process, the rate of decay.
    state : NDArray or Symbol
        The states at time 0, of shape ``(batch, processes)``.
    lags : NDArray or Symbol
        The time from the event before, or from 0, of shape ``(batch, events)``.
    marks : NDArray or Symbol
        The process of each event, as int32 of shape ``(batch, events)``.
    valid_length : NDArray or Symbol
        For each sequence, how many of its events count.
    max_time : NDArray or Symbol
        For each sequence, when its observation ends.
    """
    dtype, kinds = lda.dtype, lda.shape[1]
    lda, alpha, beta, state, lags, max_time = (
        each.to(widest_float(each.device)) for each in (lda, alpha, beta, state, lags, max_time)
    )
    valid = torch.arange(lags.shape[1], device=lags.device) < valid_length[:, None]
    if len(wrong := marks[valid & ((marks < 0) | (marks >= kinds))]):
        raise MXNetError(f"each mark must be between 0 and {kinds - 1}, got {wrong[0].item()}.")
    happens = valid[..., None] & (marks[..., None] == torch.arange(kinds, device=marks.device))

    # Per sequence, event and process. Sums of exp(beta * time) would overflow, so they are kept as logarithms.
    decay = beta * lags.where(valid, 0).cumsum(1)[..., None]
    arrived = F.pad(decay.where(happens, _LOG_OF_NOTHING), (0, 0, 1, 0), value=_LOG_OF_NOTHING).logcumsumexp(1)
    before_event = state[:, None] * (-decay).exp() + (arrived[:, :-1] - decay).exp()
    intensity = (lda[:, None] + alpha * beta * before_event).where(happens, 1)

    last_decay = beta * max_time[:, None]
    last_state = state * (-last_decay).exp() + (arrived[:, -1] - last_decay).exp()
    expected_events = lda * max_time[:, None] + alpha * (state + happens.sum(1) - last_state)
    return (intensity.log().sum((1, 2)) - expected_events.sum(1)).to(dtype), last_state.to(dtype)
