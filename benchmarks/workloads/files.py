"""Loading a parameter file of 1 GB from the page cache, once, as a program does at its start."""

from __future__ import annotations

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.workload import OURS, NotApplicableError, Reading, Target, faster_by

_VALUES = 250_000_000
_TIMED_LOAD = """
import sys, time
import mxnet as mx
start = time.perf_counter()
arrays = mx.nd.load(sys.argv[1])
mx.nd.waitall()
print(1000 * (time.perf_counter() - start))
assert all(each[-1].asscalar() == each.size - 1 for each in arrays.values())
"""


@contextmanager
def _saved(arrays: int) -> Iterator[str]:
    import mxnet as mx

    with tempfile.TemporaryDirectory() as folder:
        array = mx.nd.arange(_VALUES // arrays)
        mx.nd.save(f"{folder}/large.params", {f"layer{index}": array for index in range(arrays)})
        yield f"{folder}/large.params"


def _milliseconds(arrays: int) -> float:
    """The best of three new processes. In an old one, it would depend on what the allocator happens to have kept."""
    with _saved(arrays) as path:
        return min(float(subprocess.check_output([sys.executable, "-c", _TIMED_LOAD, path])) for _ in range(3))


def _memory_per_byte() -> float:
    import mxnet as mx

    status = Path("/proc/self/status")
    if not status.exists():
        raise NotApplicableError(f"this system has no {status}")
    with _saved(250) as path:
        before = int(re.findall(r"VmRSS:\s*(\d+)", status.read_text())[0])
        mx.nd.load(path)
        mx.nd.waitall()
    peak = int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0])
    return (peak - before) * 1024 / (_VALUES * 4)


_PEERS = OURS, "mxnet"
WORKLOADS = [
    *(
        Reading(
            f"load-1gb-params-{arrays}-arrays",
            dict.fromkeys(_PEERS, partial(_milliseconds, arrays)),
            "ms",
            faster_by(1, "mxnet"),
        )
        for arrays in (250, 20)
    ),
    Reading(
        "load-1gb-params-memory",
        dict.fromkeys(_PEERS, _memory_per_byte),
        "× its size",
        Target("at most 1.2× its size", lambda ratios: ratios[OURS] <= 1.2),
    ),
]
