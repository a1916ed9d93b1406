"""A profile's records as a Chrome trace, and summed up as a table or JSON."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from mxnet._core.profiling import STORAGE, Record

_NAME_WIDTH, _COLUMN_WIDTH = 25, 17
_TIME_HEADS = "Total Count", "Time (ms)", "Min Time (ms)", "Max Time (ms)", "Avg Time (ms)"
_MEMORY_HEADS = "Total Count", "Min Use  (kB)", "Max Use  (kB)", "Avg Use  (kB)"

Figures = dict[str, dict[str, dict[str, float]]]  # by category, name and column


def chrome_trace(records: Iterable[Record]) -> str:
    """The Trace Event format, which Perfetto and chrome://tracing open."""
    process, events = os.getpid(), []
    for record in records:
        shared = {"name": record.name, "cat": record.category, "pid": process, "tid": record.thread}
        event: dict[str, Any] = {**shared, "ts": record.microseconds}
        if record.kind == "span":
            events += [{**event, "ph": "B"}, {**event, "ph": "E", "ts": record.microseconds + record.value}]
        elif record.kind == "counter":
            events.append({**event, "ph": "C", "args": {record.name: record.value}})
        else:
            events.append({**event, "ph": "i", "s": {"global": "g", "process": "p"}.get(record.value, "t")})
    events.sort(key=lambda event: event["ts"])
    return json.dumps({"traceEvents": events, "displayTimeUnit": "ms"})


@dataclass
class _Tally:
    count: int = 0
    total: float = 0
    last: float = 0
    least: float = math.inf
    most: float = -math.inf


class Aggregate:
    """Running statistics of each name, in thousands: milliseconds or kilobytes."""

    def __init__(self) -> None:
        self._tallies: dict[tuple[str, str, str], _Tally] = {}

    def add(self, record: Record) -> None:
        if record.kind != "instant":
            tally = self._tallies.setdefault((record.category, record.name, record.kind), _Tally())
            tally.count, tally.last = tally.count + 1, record.value / 1000
            tally.total += tally.last
            tally.least, tally.most = min(tally.least, tally.last), max(tally.most, tally.last)

    def figures(self, sort_by: str, ascending: bool) -> Figures:
        rows = []
        for (category, name, kind), tally in list(self._tallies.items()):
            total = tally.total if kind == "span" else tally.last
            columns = {"Total": total, "Min": tally.least, "Max": tally.most, "Avg": tally.total / tally.count}
            rows.append((category, name, {"Count": tally.count, **columns}))
        figures: Figures = {category: {} for category in sorted(row[0] for row in rows)}
        for category, name, columns in sorted(rows, key=lambda row: row[2][sort_by.title()], reverse=not ascending):
            if category == STORAGE:
                del columns["Total"]
            figures[category][name] = columns
        return figures


def as_json(figures: Figures) -> str:
    memory = {category: rows for category, rows in figures.items() if category == STORAGE}
    times = {category: rows for category, rows in figures.items() if category != STORAGE}
    return json.dumps({"Time": times, "Memory": memory, "Unit": {"Time": "ms", "Memory": "kB"}}, indent=4) + "\n"


def as_table(figures: Figures) -> str:
    lines = ["", "Profile Statistics:"]
    for category, rows in figures.items():
        heads = "Name", *(_MEMORY_HEADS if category == STORAGE else _TIME_HEADS)
        table = [heads, tuple("-" * len(head) for head in heads)]
        for name, columns in rows.items():
            count, *others = columns.values()
            table.append((name, str(count), *(f"{each:.4f}" for each in others)))
        width = max(_NAME_WIDTH, *map(len, rows))
        lines += [category, "=" * _COLUMN_WIDTH]
        lines += [name.ljust(width) + "".join(cell.rjust(_COLUMN_WIDTH) for cell in cells) for name, *cells in table]
        lines.append("")
    return "\n".join(lines) + "\n"
