"""Data-parallel training on one machine: ResNet-18 at 112×112, with a batch of 16 on each one-thread worker."""

from __future__ import annotations

import statistics
import timeit
from functools import partial

from benchmarks.workload import OURS, Case, Reading, Workload, faster_by, of_ours

_ROUNDS, _STEPS = 7, 3


def _on_workers(peer: str, workers: int) -> Case:
    from benchmarks.networks import on_workers

    return on_workers.training(peer, "resnet18_v1", 16, 112, workers)


def _scaling() -> float:
    """The samples per second of two workers over those of one, in turns."""
    steps = [_on_workers(OURS, workers).step for workers in (1, 2)]
    turns = [
        [statistics.median(timeit.repeat(step, number=1, repeat=_STEPS)) for step in steps] for _ in range(_ROUNDS)
    ]
    one, two = map(min, zip(*turns, strict=True))
    return 2 * one / two


WORKLOADS = [
    Workload(
        "two-workers-resnet18_v1-training",
        {peer: partial(_on_workers, peer, 2) for peer in (OURS, "torch")},
        faster_by(0.95, "torch"),
        tolerance=0.1,
    ),
    Reading("two-workers-over-one", {OURS: _scaling}, "×", of_ours("1.7× one worker", lambda ratio: ratio >= 1.7)),
]
