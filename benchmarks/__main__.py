"""The command line: choose workloads, measure them, and report."""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import json
import os
import platform
import statistics
import sys
import tempfile
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any

from benchmarks.harness import THREADS, Measurement, PeerError, Readout, Worker, measure, take
from benchmarks.report import show, write_chart, write_markdown
from benchmarks.workload import FOLDER_VARIABLE, OURS, Group, Reading, Workload, all_workloads, speedup
from mxnet._core.formats.atomic import atomic_write
from mxnet._core.kernels import native


def parse_arguments() -> tuple[argparse.Namespace, list[Workload | Reading]]:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Time Regluon and its peers in turns.")
    parser.add_argument(
        "names", nargs="*", help="run only the workloads whose name contains one of these; * matches any text"
    )
    parser.add_argument("--list", action="store_true", help="print the workloads' names")
    parser.add_argument("--rounds", type=int, default=5, help="turns per peer; the best counts (default: 5)")
    parser.add_argument("--seconds", type=float, default=0.3, help="the length of a turn (default: 0.3)")
    parser.add_argument("--json", metavar="FILE", help="also write the results here")
    parser.add_argument("--markdown", metavar="FILE", help="also write the table here")
    parser.add_argument("--chart", metavar="FILE", help="also draw the speed-ups here, as .svg or .png")
    parser.add_argument(
        "--mxnet-python",
        metavar="PYTHON",
        default=os.environ.get("REGLUON_ORACLE_PYTHON"),
        help="an interpreter that has MXNet 1.9.1 (default: $REGLUON_ORACLE_PYTHON)",
    )
    arguments, workloads = parser.parse_args(), all_workloads()
    if arguments.rounds < 1:
        parser.error(f"--rounds must be at least 1, got {arguments.rounds}.")
    if arguments.chart and not arguments.chart.endswith((".svg", ".png")):
        parser.error(f"--chart must end in .svg or .png, got {arguments.chart!r}.")
    for path in filter(None, (arguments.json, arguments.markdown, arguments.chart)):
        if not os.path.isdir(os.path.dirname(path) or "."):
            parser.error(f"the folder of {path!r} does not exist. Create it first.")
    for part in arguments.names:
        if not any(fnmatchcase(name, f"*{part}*") for name in workloads):
            parser.error(f"no workload's name contains {part!r}. They are: {', '.join(workloads)}.")
    patterns = [f"*{part}*" for part in arguments.names or [""]]
    return arguments, [each for name, each in workloads.items() if any(fnmatchcase(name, one) for one in patterns)]


def summarize(workload: Workload, measurement: Measurement) -> dict[str, Any]:
    seconds, target = measurement.seconds, workload.target
    return {
        "name": workload.name,
        "seconds": seconds,
        "speedup": speedup(seconds),
        "target": target and target.text,
        "target_met": target and target.is_met(seconds),
        "rounds": measurement.rounds,
        "failures": measurement.failures,
    }


def summarize_reading(reading: Reading, readout: Readout) -> dict[str, Any]:
    target = reading.target
    verdict = {"target": target and target.text, "target_met": target and target.is_met(readout.values)}
    return {"name": reading.name, "unit": reading.unit, **verdict, **dataclasses.asdict(readout)}


def summarize_groups(workloads: Iterable[Workload | Reading], rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The geometric mean and the minimum of each group. A verdict needs every member, timed on all its peers."""
    members: dict[Group, list[str]] = {}
    for workload in workloads:
        if isinstance(workload, Workload) and workload.group:
            members.setdefault(workload.group, []).append(workload.name)
    summaries = []
    for group, names in members.items():
        if timed := [row for row in rows if row["name"] in names and row["speedup"]]:
            mean = statistics.geometric_mean(row["speedup"] for row in timed)
            slowest = min(timed, key=lambda row: row["speedup"])
            is_complete = sum(row["target_met"] is not None for row in timed) == len(names)
            summaries.append(
                {
                    "name": group.name,
                    "timed": len(timed),
                    "members": len(names),
                    "mean": mean,
                    "minimum": slowest["speedup"],
                    "slowest": slowest["name"],
                    "target": group.mean and f"a mean of {group.mean:g}×",
                    "target_met": mean >= group.mean if group.mean and is_complete else None,
                }
            )
    return summaries


def processor() -> str:
    with contextlib.suppress(OSError), open("/proc/cpuinfo") as lines:
        for line in lines:
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.machine()


def main() -> int:
    arguments, workloads = parse_arguments()
    if arguments.list:
        print(*(workload.name for workload in workloads), sep="\n")
        return 0
    workers, missing, rows = {}, {}, []
    with contextlib.ExitStack() as stack:
        os.environ[FOLDER_VARIABLE] = stack.enter_context(tempfile.TemporaryDirectory(prefix="regluon-benchmarks-"))
        cases = [each.take if isinstance(each, Reading) else each.prepare for each in workloads]
        for peer in dict.fromkeys(peer for by_peer in cases for peer in by_peer):
            try:
                workers[peer] = stack.enter_context(contextlib.closing(Worker(peer, arguments.mxnet_python)))
            except PeerError as error:
                missing[peer] = str(error)
        for workload in workloads:
            print(f"Measuring {workload.name}", file=sys.stderr)
            if isinstance(workload, Reading):
                rows.append(summarize_reading(workload, take(workload, workers, arguments.mxnet_python)))
            else:
                rows.append(summarize(workload, measure(workload, workers, arguments.rounds, arguments.seconds)))
    report = {
        "machine": {"processor": processor(), "threads": THREADS, "kernels": native.instruction_set()},
        "versions": {peer: worker.version for peer, worker in workers.items()},
        "missing": missing,
        "workloads": rows,
        "groups": summarize_groups(all_workloads().values(), rows),
    }
    show(report)
    if arguments.json:
        with atomic_write(arguments.json, "w") as file:
            json.dump(report, file, indent=2)
    if arguments.markdown:
        write_markdown(report, arguments.markdown)
    if arguments.chart:
        write_chart(report, arguments.chart)
    return int(OURS in missing or any(row["failures"] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
