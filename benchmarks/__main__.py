"""The command line: choose workloads, measure them, and report."""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import platform
import sys
from typing import Any

from rich.console import Console
from rich.table import Table

from benchmarks.harness import THREADS, Measurement, PeerError, Worker, measure
from benchmarks.workload import OURS, Workload, all_workloads, speedup
from mxnet._core.formats.atomic import atomic_write
from mxnet._core.kernels import native


def parse_arguments() -> tuple[argparse.Namespace, list[Workload]]:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Time Regluon and its peers in turns.")
    parser.add_argument("names", nargs="*", help="run only the workloads whose name contains one of these")
    parser.add_argument("--list", action="store_true", help="print the workloads' names")
    parser.add_argument("--rounds", type=int, default=5, help="turns per peer; the best counts (default: 5)")
    parser.add_argument("--seconds", type=float, default=0.3, help="the length of a turn (default: 0.3)")
    parser.add_argument("--json", metavar="FILE", help="also write the results here")
    parser.add_argument(
        "--mxnet-python",
        metavar="PYTHON",
        default=os.environ.get("REGLUON_ORACLE_PYTHON"),
        help="an interpreter that has MXNet 1.9.1 (default: $REGLUON_ORACLE_PYTHON)",
    )
    arguments, workloads = parser.parse_args(), all_workloads()
    if arguments.rounds < 1:
        parser.error(f"--rounds must be at least 1, got {arguments.rounds}.")
    for part in arguments.names:
        if not any(part in name for name in workloads):
            parser.error(f"no workload's name contains {part!r}. They are: {', '.join(workloads)}.")
    parts = arguments.names or [""]
    return arguments, [workload for name, workload in workloads.items() if any(part in name for part in parts)]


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


def show(report: dict[str, Any]) -> None:
    console, peers = Console(markup=False, highlight=False, width=120), report["versions"]
    table = Table("workload", box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    for heading in (*peers, "speed-up"):
        table.add_column(heading, justify="right")
    table.add_column("target")
    for row in report["workloads"]:
        times = [f"{row['seconds'][peer] * 1e3:.3f}" if peer in row["seconds"] else "-" for peer in peers]
        verdict = {True: "met", False: "MISSED", None: "not checked"}[row["target_met"]]
        ratio = f"{row['speedup']:.2f}×" if row["speedup"] else "-"
        table.add_row(row["name"], *times, ratio, f"{verdict}: {row['target']}" if row["target"] else "")
    console.print(table)
    console.print("\nMilliseconds: the median step of each peer's best round. The speed-up is over the fastest peer.")
    console.print(", ".join(f"{key} {value}" for key, value in {**peers, **report["machine"]}.items()))
    for peer, reason in report["missing"].items():
        console.print(f"{peer} is missing: {reason}.")
    for row in report["workloads"]:
        for peer, reason in row["failures"].items():
            console.print(f"{peer} failed on {row['name']}: {reason}")


def main() -> int:
    arguments, workloads = parse_arguments()
    if arguments.list:
        print(*(workload.name for workload in workloads), sep="\n")
        return 0
    workers, missing, rows = {}, {}, []
    with contextlib.ExitStack() as stack:
        for peer in dict.fromkeys(peer for workload in workloads for peer in workload.prepare):
            try:
                workers[peer] = stack.enter_context(contextlib.closing(Worker(peer, arguments.mxnet_python)))
            except PeerError as error:
                missing[peer] = str(error)
        for workload in workloads:
            print(f"Timing {workload.name}", file=sys.stderr)
            rows.append(summarize(workload, measure(workload, workers, arguments.rounds, arguments.seconds)))
    report = {
        "machine": {"processor": platform.machine(), "threads": THREADS, "kernels": native.instruction_set()},
        "versions": {peer: worker.version for peer, worker in workers.items()},
        "missing": missing,
        "workloads": rows,
    }
    show(report)
    if arguments.json:
        with atomic_write(arguments.json, "w") as file:
            json.dump(report, file, indent=2)
    return int(OURS in missing or any(row["failures"] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
