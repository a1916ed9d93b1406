"""The time that a new interpreter takes to import the library and end."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Mapping
from functools import partial

from benchmarks.workload import OURS, Case, Target, Workload


def _importing(module: str) -> Case:
    return Case(partial(subprocess.run, [sys.executable, "-c", f"import {module}"], check=True))


def _close_to_torch(seconds: Mapping[str, float]) -> bool | None:
    return seconds[OURS] <= seconds["torch"] + 0.3 if seconds.keys() >= {OURS, "torch"} else None


_MODULES = {OURS: "mxnet", "mxnet": "mxnet", "torch": "torch"}
WORKLOADS = [
    Workload(
        "import",
        {peer: partial(_importing, module) for peer, module in _MODULES.items()},
        Target("at most 0.3 s more than torch", _close_to_torch),
    )
]
