"""What a workload declares. Each peer's interpreter imports this, so it needs only the standard library."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

OURS = "regluon"
FOLDER_VARIABLE = "REGLUON_BENCHMARK_FOLDER"  # names a folder that the peers share, and that lasts for one run


class Case(NamedTuple):
    """A workload made ready on one peer."""

    step: Callable[[], object]  # what is timed; it returns once the work is done
    result: Callable[[], Any] | None = None  # after one step, a NumPy array on which the peers must agree


class Target(NamedTuple):
    text: str
    # Takes the seconds, or a reading's values, by peer. Gives None if a peer that it needs is missing.
    is_met: Callable[[Mapping[str, float]], bool | None]


class Group(NamedTuple):
    """Workloads whose speed-ups are also reported together."""

    name: str
    mean: float | None = None  # the target for their geometric mean


@dataclass(frozen=True)
class Workload:
    name: str
    prepare: Mapping[str, Callable[[], Case]]  # by peer; each imports its library when it is called
    target: Target | None = None
    tolerance: float = 1e-3  # for the results, relative to the largest
    group: Group | None = None


@dataclass(frozen=True)
class Reading:
    """A figure other than the time of a step. Each peer takes it once, in a new process."""

    name: str
    take: Mapping[str, Callable[[], float]]  # by peer
    unit: str
    target: Target | None = None


class NotApplicableError(Exception):
    """A reading cannot be taken on this machine."""


def speedup(seconds: Mapping[str, float]) -> float | None:
    """How many times faster than the fastest peer Regluon is."""
    peers = [taken for peer, taken in seconds.items() if peer != OURS]
    return min(peers) / seconds[OURS] if peers and OURS in seconds else None


def faster_by(factor: float, *peers: str) -> Target:
    def is_met(seconds: Mapping[str, float]) -> bool | None:
        if not seconds.keys() >= {OURS, *peers}:
            return None
        return min(seconds[peer] for peer in peers) >= factor * seconds[OURS]

    return Target(f"{factor:g}× {'the fastest peer' if len(peers) > 1 else peers[0]}", is_met)


def of_ours(text: str, holds: Callable[[float], bool]) -> Target:
    return Target(text, lambda values: holds(values[OURS]) if OURS in values else None)


def all_workloads() -> dict[str, Workload | Reading]:
    """The ``WORKLOADS`` of every module in ``workloads/``, by name. Readings come last."""
    package = importlib.import_module("benchmarks.workloads")
    names = [module.name for module in pkgutil.iter_modules(package.__path__)]
    modules = [importlib.import_module(f"{package.__name__}.{name}") for name in names]
    workloads = [workload for module in modules for workload in module.WORKLOADS]
    return {workload.name: workload for workload in sorted(workloads, key=lambda each: isinstance(each, Reading))}
