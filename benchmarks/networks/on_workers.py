"""A training step in several processes of one thread each. Run as a program, this module is one of them."""

from __future__ import annotations

import json
import os
import socket
import sys
from subprocess import PIPE, Popen
from typing import Any

import numpy as np

from benchmarks.workload import Case
from benchmarks.workloads.models import prepare


class _Workers:
    """Processes that answer each line with a line. They end when their input closes."""

    def __init__(self, arguments: list[object], count: int) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            job = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(listener.getsockname()[1]), "WORLD_SIZE": str(count)}
        command = [sys.executable, "-m", __name__, json.dumps(arguments)]
        environments = [{**os.environ, **job, "OMP_NUM_THREADS": "1", "RANK": str(rank)} for rank in range(count)]
        self._processes: list[Any] = [
            Popen(command, env=each, stdin=PIPE, stdout=PIPE, text=True) for each in environments
        ]

    def ask(self, request: str) -> Any:
        for process in self._processes:
            print(request, file=process.stdin, flush=True)
        answers = [process.stdout.readline() for process in self._processes]
        if not all(answers):
            raise RuntimeError("a worker has ended")
        return json.loads(answers[0])

    def __del__(self) -> None:
        for process in self._processes:
            process.stdin.close()


def training(peer: str, model: str, batch: int, side: int, count: int) -> Case:
    workers = _Workers([peer, "training", model, batch, side, count], count)
    return Case(lambda: workers.ask("step"), lambda: np.array(workers.ask("result")))


def main() -> None:
    case = prepare(*json.loads(sys.argv[1]))
    assert case.result is not None
    for request in sys.stdin:
        print(json.dumps(case.step() if request.strip() == "step" else case.result().tolist()), flush=True)


if __name__ == "__main__":
    main()
