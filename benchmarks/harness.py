"""Keeps a worker process per peer, and lets them take turns so that a busy moment hits them all alike."""

from __future__ import annotations

import contextlib
import json
import os
import statistics
import subprocess
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.workload import OURS, Reading, Workload

ROOT = Path(__file__).resolve().parent.parent
THREADS = torch.get_num_threads()


class PeerError(Exception):
    """A peer is missing, or failed."""


class Worker:
    """A peer is named after the module that it imports: regluon, mxnet, torch, onnxruntime, openvino."""

    def __init__(self, peer: str, mxnet_python: str | None) -> None:
        # Left to itself, MXNet would take half of the cores.
        python, environment = sys.executable, {**os.environ, "OMP_NUM_THREADS": str(THREADS)}
        if peer == "mxnet":
            if not mxnet_python:
                raise PeerError("give its interpreter with --mxnet-python or REGLUON_ORACLE_PYTHON")
            python = os.path.abspath(mxnet_python) if os.sep in mxnet_python else mxnet_python
            environment.pop("PYTHONPATH", None)  # it may lead to Regluon's mxnet package
        try:
            self._process = subprocess.Popen(
                [python, "-m", "benchmarks.worker", peer],
                cwd=ROOT,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        except OSError as error:
            raise PeerError(f"cannot start {python}: {error.strerror}") from None
        try:
            self.version: str = self.ask("version")
        except PeerError:
            self.close()
            raise

    def ask(self, command: str, *arguments: object) -> Any:
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(BrokenPipeError):
            print(json.dumps([command, *arguments]), file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        if not line:
            raise PeerError(f"its process ended with status {self._process.wait()}")
        answer = json.loads(line)
        if "error" in answer:
            raise PeerError(answer["error"])
        return answer["value"]

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()


@dataclass
class Measurement:
    rounds: dict[str, list[float]] = field(default_factory=dict)  # by peer, each round's median step in seconds
    failures: dict[str, str] = field(default_factory=dict)

    @property
    def seconds(self) -> dict[str, float]:
        return {peer: min(medians) for peer, medians in self.rounds.items() if peer not in self.failures}


def measure(workload: Workload, workers: Mapping[str, Worker], rounds: int, turn_seconds: float) -> Measurement:
    measurement = Measurement()

    def ask_in_turn(command: str, argument: object) -> dict[str, Any]:
        answers = {}
        for peer in workload.prepare:
            if peer in workers and peer not in measurement.failures:
                try:
                    answers[peer] = workers[peer].ask(command, argument)
                except PeerError as error:
                    measurement.failures[peer] = str(error)
        return answers

    results = ask_in_turn("prepare", workload.name)
    if results.get(OURS) is not None:
        ours = np.array(results[OURS])
        for peer, theirs in results.items():
            if theirs is not None and not np.abs(ours - theirs).max() <= workload.tolerance * np.abs(ours).max():
                measurement.failures[peer] = f"its result is up to {np.abs(ours - theirs).max():.3g} from Regluon's"
    for _ in range(rounds):
        for peer, durations in ask_in_turn("time", turn_seconds).items():
            measurement.rounds.setdefault(peer, []).append(statistics.median(durations))
    return measurement


@dataclass
class Readout:
    values: dict[str, float] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    not_applicable: str | None = None


def take(reading: Reading, peers: Collection[str], mxnet_python: str | None) -> Readout:
    readout = Readout()
    for peer in (peer for peer in reading.take if peer in peers):
        try:
            with contextlib.closing(Worker(peer, mxnet_python)) as worker:
                answer = worker.ask("take", reading.name)
        except PeerError as error:
            readout.failures[peer] = str(error)
            continue
        if isinstance(answer, str):
            readout.not_applicable = answer
        else:
            readout.values[peer] = answer
    return readout
