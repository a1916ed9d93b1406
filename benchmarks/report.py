"""The results as a table for the terminal, as Markdown, and as a chart."""

from __future__ import annotations

from typing import Any

from rich.console import Console
from rich.table import Table

from benchmarks.workload import OURS
from mxnet._core.formats.atomic import atomic_write

Report = dict[str, Any]
_METHOD = "Times are in milliseconds: the median step of each peer's best round. The speed-up is over the fastest peer."
_PEER_STYLES = {
    "mxnet": ("#d55e00", "o"),
    "torch": ("#0072b2", "s"),
    "onnxruntime": ("#009e73", "D"),
    "openvino": ("#cc79a7", "v"),
}


def _figure(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:#.3g}"


def _cell(row: dict[str, Any], peer: str) -> str:
    if peer in row.get("seconds", ()):
        return _figure(row["seconds"][peer] * 1e3)
    return f"{_figure(row['values'][peer])} {row['unit']}" if peer in row.get("values", ()) else "-"


def _verdict(row: dict[str, Any]) -> str:
    if row.get("not_applicable"):
        return "not applicable"
    verdict = {True: "met", False: "MISSED", None: "not checked"}[row["target_met"]]
    return f"{verdict}: {row['target']}" if row["target"] else ""


def _cells(report: Report) -> list[list[str]]:
    peers = list(report["versions"])
    lines = [["workload", *peers, "speed-up", "target"]]
    for row in report["workloads"]:
        ratio = f"{row['speedup']:.2f}×" if row.get("speedup") else "-"
        lines.append([row["name"], *(_cell(row, peer) for peer in peers), ratio, _verdict(row)])
    return lines


def _group_lines(report: Report) -> list[str]:
    return [
        f"{group['name']}, {group['timed']} of {group['members']} workloads: geometric mean {group['mean']:.2f}×, "
        f"minimum {group['minimum']:.2f}× ({group['slowest']}){'; ' + _verdict(group) if group['target'] else ''}."
        for group in report["groups"]
    ]


def _notes(report: Report) -> list[str]:
    notes = [_METHOD, ", ".join(f"{key} {value}" for key, value in {**report["versions"], **report["machine"]}.items())]
    notes += [f"{peer} is missing: {reason}." for peer, reason in report["missing"].items()]
    for row in report["workloads"]:
        notes += [f"{peer} failed on {row['name']}: {reason}" for peer, reason in row["failures"].items()]
        if row.get("not_applicable"):
            notes.append(f"{row['name']} is not applicable: {row['not_applicable']}.")
    return notes


def show(report: Report) -> None:
    console, (headings, *lines) = Console(markup=False, highlight=False, width=160), _cells(report)
    table = Table(*headings, box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    for column in table.columns[1:-1]:
        column.justify = "right"
    for line in lines:
        table.add_row(*line)
    console.print(table, "", *_group_lines(report), *_notes(report), sep="\n")


def write_markdown(report: Report, path: str) -> None:
    headings, *lines = _cells(report)
    rule = ["---", *["--:"] * (len(headings) - 2), "---"]
    table = "\n".join(f"| {' | '.join(line)} |" for line in (headings, rule, *lines))
    with atomic_write(path, "wb") as file:
        file.write(("\n\n".join([table, *_group_lines(report), *_notes(report)]) + "\n").encode())


def write_chart(report: Report, path: str) -> None:
    """One line for each timed workload, with Regluon's speed-up over each peer on it."""
    from matplotlib.figure import Figure

    rows = [row for row in report["workloads"] if row.get("speedup")]
    figure = Figure(figsize=(8.5, 1.4 + 0.3 * len(rows)), layout="constrained", facecolor="white")
    axes = figure.add_subplot(xscale="log", xlabel="Regluon's speed-up over each peer (left of 1×, the peer is faster)")
    for peer in report["versions"]:
        found = [(row["seconds"], line) for line, row in enumerate(rows) if peer != OURS and peer in row["seconds"]]
        if found:
            colour, marker = _PEER_STYLES.get(peer, ("grey", "^"))
            ratios = [seconds[peer] / seconds[OURS] for seconds, _ in found]
            label = f"{peer} {report['versions'][peer].partition('+')[0].partition('-')[0]}"
            axes.scatter(ratios, [line for _, line in found], c=colour, marker=marker, label=label, zorder=3)
    axes.axvline(1, color="black", linewidth=1)
    low, high = min(axes.get_xlim()[0], 0.9), max(axes.get_xlim()[1], 1.1)
    axes.axvspan(low, 1, color="0.94", zorder=0)
    ticks = [0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 20, 50]
    axes.set_xticks(ticks, [f"{tick:g}×" for tick in ticks])
    axes.set_yticks(range(len(rows)), [row["name"] for row in rows])
    axes.set(xlim=(low, high), ylim=(len(rows) - 0.4, -0.6))
    axes.minorticks_off()
    axes.grid(color="0.85", linewidth=0.6)
    axes.spines[["top", "right"]].set_visible(False)
    if rows:
        figure.legend(loc="outside upper right", ncols=4, frameon=False)
    with atomic_write(path, "wb") as file:
        figure.savefig(file, format=path.rpartition(".")[2], dpi=130)
