"""What a comparison found, as plain data."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

Verdict = Literal["same", "rounding", "different"]
Phase = Literal["forward", "backward", "update"]
# `inherited`: the sides differ here by more than rounding, but only because what came in already differed.
Status = Literal["same", "rounding", "inherited", "different"]
Departing = Literal["a", "b", "both"]
Progress = Callable[[str, int, int], None]  # what is being done, how many parts are finished, and of how many


class ComparisonError(Exception):
    """A comparison or a recording could not be made.

    The message is one line, which names the model, side, loss or file at fault. Sides that disagree raise nothing:
    that is the verdict of a ``Report``.
    """


@dataclass(frozen=True)
class Row:
    """One tensor of one layer at one step. Errors are relative to the tensor's size, and may be ``inf``."""

    step: int  # from 0
    phase: Phase
    layer: str  # as in save_parameters; "" is the model itself
    kind: str  # the block's class, or the operator; a fused region's are joined by " + "
    tensor: str  # "output", "input_grad", or a parameter's Gluon name: "running_var", "weight.grad", "weight"
    difference: float  # between the two sides, whatever its origin
    own_error: float  # the part of that which the layer's inputs do not explain
    allowance: float  # how much own error rounding can explain
    status: Status
    error_a: float | None = None  # each side against float64 on its own inputs, where the layer could be replayed
    error_b: float | None = None
    covers: tuple[str, ...] = ()  # all the layers of a fused region, else empty


@dataclass(frozen=True)
class Cause:
    """A known reason for a difference or a surprise. It may hold on both sides, and so with any verdict."""

    # statistics-in-backward, unbiased-variance, one-value-per-channel, gradient-piles-up, train-against-predict,
    # pooling-gradient-in-predict, not-finite, tf32, quantization
    name: str
    layer: str
    step: int
    explanation: str  # one sentence
    remedy: str


@dataclass(frozen=True)
class Statistic:
    """A running statistic's mean over its channels: before the first step, then after each."""

    layer: str
    name: str  # "running_mean" or "running_var"
    a: tuple[float, ...]
    b: tuple[float, ...]


@dataclass(frozen=True)
class SideSummary:
    """How one side ran."""

    label: str  # as the user wrote it
    versions: dict[str, str]  # "python", "mxnet", "numpy", and "regluon" unless it is a real MXNet
    context: str
    dtype: str
    hybrid: bool
    training: bool
    gpu_is_cpu: bool = False
    tf32: bool | None = False  # whether its products may be rounded to TF32; None if a recording does not say


@dataclass(frozen=True)
class Result:
    """A whole comparison. ``rows`` are in the order of computation, so ``first`` is the earliest different one."""

    verdict: Verdict
    summary: str  # the verdict in a sentence or two; it says so if a gpu was really the CPU
    first: Row | None
    model: str
    a: SideSummary
    b: SideSummary
    steps: int
    rows: list[Row] = field(default_factory=list)
    causes: list[Cause] = field(default_factory=list)  # those that explain `first` come first
    notes: list[str] = field(default_factory=list)  # randomness, the head gradient and rate, what could not be seen
    unpaired: list[str] = field(default_factory=list)  # layers that only one side ran or showed
    statistics: list[Statistic] = field(default_factory=list)
    departs: Departing | None = None  # which side's result at `first` is not what its replay gives
