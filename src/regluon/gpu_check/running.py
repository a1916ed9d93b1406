"""Runs the parts in turn, each in a process with a deadline, and rewrites the report after each."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from regluon.gpu_check.report import Report
from regluon.gpu_check.results import DEVICE_LOST, REFUSED, Outcome, Part, PartResult

WORKER = ("-P", "-X", "faulthandler", "-m", "regluon.gpu_check.worker")
_REHEARSAL_SLOWNESS = 5


class RefusedError(Exception):
    """There is no device to check."""


def check_gpu(
    parts: Sequence[Part], path: Path, *, command: str, rehearsal: bool, checkout: Path | None, how_to_rehearse: str
) -> int:
    """Run the parts and write the report. The exit status is 0 if all passed, 1 if not, and 2 if nothing could run.

    ``checkout`` is a source folder for the workers to import from, which a rehearsal needs for the simulated device.
    """
    report = Report(command, rehearsal, [PartResult(part) for part in parts])
    environment, deadline = _environment(checkout), time.monotonic()
    if rehearsal:
        print("A rehearsal on the simulated device. It says nothing of a GPU.", flush=True)
    try:
        for result in report.results:
            deadline += result.part.seconds * (_REHEARSAL_SLOWNESS if rehearsal else 1)
            try:
                _run_part(result, environment, deadline, rehearsal)
            except RefusedError as refusal:
                if result is report.results[0]:  # an earlier report stays
                    advice = "" if rehearsal else f"\nTo rehearse on a simulated device instead: {how_to_rehearse}"
                    print(f"Error: {refusal}{advice}", file=sys.stderr)
                    return 2
                result.problems.append(str(refusal))
            print(report.line(result), flush=True)
            report.save(path)
    except OSError as error:
        print(f"Error: the check cannot go on. {error}. Name another place with --report.", file=sys.stderr)
        return 2
    print(f"\n{report.summary()}\nThe report is {path}")
    return 0 if report.passed else 1


def _environment(checkout: Path | None) -> dict[str, str]:
    # The default settings are checked: with gpu_as=cpu the CPU would meet itself, and under -O no assert fails.
    dropped = ("REGLUON_", "MXNET_", "PYTHONOPTIMIZE")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    # A container on a large host sees far more cores than it may use.
    environment.setdefault("OMP_NUM_THREADS", str(min(8, os.cpu_count() or 1)))
    if checkout is not None:
        folders = [str(checkout.resolve()), environment.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    return environment


def _run_part(result: PartResult, environment: dict[str, str], deadline: float, rehearsal: bool) -> None:
    start = time.monotonic()
    environment = environment | {"MXNET_CUDNN_AUTOTUNE_DEFAULT": str(int(result.part.autotune))}
    try:
        while _run_worker(result, environment, deadline, rehearsal):
            pass
    finally:
        result.seconds = time.monotonic() - start
    if not (result.problems or result.having("passed") or result.having("failed")):
        result.problems.append("It ran no check.")


def _run_worker(result: PartResult, environment: dict[str, str], deadline: float, rehearsal: bool) -> bool:
    """Adds the outcomes of the checks that are left. True if a check broke the process, and another should go on."""
    first = len(result.outcomes)
    with tempfile.TemporaryDirectory(prefix="regluon-gpu-check-", ignore_cleanup_errors=True) as folder:
        events, log = Path(folder, "events"), Path(folder, "log")
        events.touch()
        command = [sys.executable, *WORKER, result.part.source, str(events), str(first), *["--rehearsal"] * rehearsal]
        status = _wait_for(command, environment, log, deadline)
        lines = events.read_text("utf-8").split("\n")[:-1]  # a kill may cut the last one short
        output = log.read_text("utf-8", "replace").strip()[-3000:]
    running = None
    for kind, value in map(json.loads, lines):
        if kind == "refused" and status == REFUSED:
            raise RefusedError(value)
        if kind == "planned":
            result.planned = value
        elif kind == "started":
            running = value
        elif kind == "ended":
            result.outcomes.append(Outcome(*value))
            running = None
    cause = "It ran out of time, and was killed." if status is None else f"The process ended with status {status}."
    if running is not None:
        result.outcomes.append(Outcome(running, "failed", f"{cause}\n{output}".strip()))
    elif status not in (0, DEVICE_LOST):
        result.problems.append(f"{cause}\n{output}".strip())
    return status is not None and first < len(result.outcomes) < result.planned


def _wait_for(command: list[str], environment: dict[str, str], log: Path, deadline: float) -> int | None:
    """The exit status, or None if the deadline came first."""
    # A file and no pipe, which a loader's stuck worker would hold open.
    with log.open("wb") as output:
        process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        return process.wait(deadline - time.monotonic())
    except subprocess.TimeoutExpired:
        return None
    finally:
        process.kill()
        # Not `subprocess.run`, which would wait for ever for a process that is stuck in the driver.
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(2)
