"""Loading a parameter file of 1 GB, from the page cache."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from benchmarks.workload import OURS, Case, NotApplicableError, Reading, Target, Workload, faster_by

_ARRAYS, _SHAPE = 250, (1000, 1000)


def _loading() -> Case:
    import mxnet as mx

    folder = tempfile.TemporaryDirectory()  # lives as long as `load`
    array = mx.nd.arange(_SHAPE[0] * _SHAPE[1]).reshape(_SHAPE)
    mx.nd.save(f"{folder.name}/large.params", {f"layer{index}": array for index in range(_ARRAYS)})

    def load() -> dict:
        arrays = mx.nd.load(f"{folder.name}/large.params")
        mx.nd.waitall()
        return arrays

    return Case(load, lambda: load()[f"layer{_ARRAYS - 1}"].asnumpy())


def _memory_per_byte() -> float:
    status = Path("/proc/self/status")
    if not status.exists():
        raise NotApplicableError(f"this system has no {status}")
    load = _loading().step
    before = int(re.findall(r"VmRSS:\s*(\d+)", status.read_text())[0])
    load()
    peak = int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0])
    return (peak - before) * 1024 / (_ARRAYS * _SHAPE[0] * _SHAPE[1] * 4)


def _is_lean(ratios: Mapping[str, float]) -> bool:
    return ratios[OURS] <= 1.2


WORKLOADS = [
    Workload("load-1gb-params", dict.fromkeys((OURS, "mxnet"), _loading), faster_by(1, "mxnet")),
    Reading(
        "load-1gb-params-memory",
        dict.fromkeys((OURS, "mxnet"), _memory_per_byte),
        "× its size",
        Target("at most 1.2× its size", _is_lean),
    ),
]
