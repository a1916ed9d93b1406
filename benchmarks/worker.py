"""One peer's process. It answers each line of JSON on its input with one on its output."""

from __future__ import annotations

import gc
import importlib
import json
import os
import sys
import time
from typing import Any

from benchmarks.workload import Case, NotApplicableError, all_workloads

_SAMPLES = 257


class Session:
    case: Case

    def __init__(self, peer: str) -> None:
        self.peer = peer

    def version(self) -> str:
        library = importlib.import_module(self.peer)
        if self.peer == "mxnet" and "mxnet._core" in sys.modules:
            raise RuntimeError(f"{sys.executable} has Regluon's mxnet package, not Apache MXNet's")
        return str(library.__version__)

    def prepare(self, name: str) -> list[float] | None:
        """Sets the workload up and takes its first step. Gives evenly spaced values of the result."""
        self.case = all_workloads()[name].prepare[self.peer]()
        gc.collect()
        self.case.step()
        if self.case.result is None:
            return None
        values = self.case.result().ravel()
        return [float(values[values.size * index // _SAMPLES]) for index in range(_SAMPLES)]

    def time(self, seconds: float) -> list[float]:
        """The durations of as many steps as fill ``seconds``, and of one at least."""
        durations: list[float] = []
        end = time.perf_counter() + seconds
        while not durations or time.perf_counter() < end:
            start = time.perf_counter()
            self.case.step()
            durations.append(time.perf_counter() - start)
        return durations

    def take(self, name: str) -> float | str:
        """A reading's value, or why it does not apply."""
        try:
            return all_workloads()[name].take[self.peer]()
        except NotApplicableError as reason:
            return str(reason)


def wait_until_idle() -> None:
    """Thread pools spin for a while after their work, on the cores that the next peer needs."""
    for _ in range(100):
        before = time.process_time()
        time.sleep(0.02)
        if time.process_time() - before < 0.002:
            return
    raise RuntimeError("its threads stay busy between turns, which would slow the other peers")


def main() -> None:
    # Whatever a library prints must not mix with the answers.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    session = Session(sys.argv[1])
    for line in sys.stdin:
        command, *arguments = json.loads(line)
        answer: dict[str, Any]
        try:
            answer = {"value": getattr(session, command)(*arguments)}
            wait_until_idle()
        except Exception as error:
            answer = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main()
