"""Picks what is worth showing out of thousands of rows, and words it the same for the terminal and the page."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from typing import get_args

from regluon.comparison.results import Cause, Phase, Result, Row, SideSummary, Statistic, Status

PHASES: tuple[Phase, ...] = get_args(Phase)
STATUSES: tuple[Status, ...] = get_args(Status)  # from harmless to serious


def printable(text: str) -> str:
    """Spell out control characters, which would steer a terminal or break an SVG."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def layer_name(path: str) -> str:
    return printable(path) or "(model)"


def error_text(error: float) -> str:
    return f"{error:.1e}" if error else "0"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def describe_side(side: SideSummary) -> str:
    versions = side.versions
    library = f"Regluon {versions['regluon']}" if "regluon" in versions else f"Apache MXNet {versions.get('mxnet')}"
    context = f"{side.context} computed on the CPU" if side.gpu_is_cpu else side.context
    modes = ["hybridized" if side.hybrid else "eager", "training" if side.training else "predicting"]
    return printable(", ".join([library, context, side.dtype, *modes]))


def tally(result: Result) -> str:
    counts = Counter(row.status for row in result.rows)
    layers = counted(len({row.layer for row in result.rows}), "layer")
    parts = ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if counts[status])
    return f"Compared {counted(len(result.rows), 'tensor')} of {layers} in {counted(result.steps, 'step')}: {parts}."


def worst(rows: Iterable[Row]) -> Row:
    """The earliest different row, since later ones may be its echo. Else the one that comes closest to it."""

    def seriousness(row: Row) -> tuple[float, ...]:
        if row.status == "different":
            return (math.inf,)
        return row.own_error / (row.allowance or math.inf), STATUSES.index(row.status), row.difference

    return max(rows, key=seriousness)


def worst_by_layer(result: Result) -> dict[str, dict[Phase, Row]]:
    """Each layer, in the order of computation, with its worst row of each phase."""
    groups: dict[str, dict[Phase, list[Row]]] = {}
    order: list[str] = []
    previous = None
    for row in result.rows:
        if row.layer not in groups:
            # One that shows only in backward, which runs in reverse, belongs before the layer seen just earlier.
            order.insert(
                order.index(previous) if previous is not None and row.phase == "backward" else len(order), row.layer
            )
        groups.setdefault(row.layer, {}).setdefault(row.phase, []).append(row)
        previous = row.layer if row.phase == "backward" else None
    return {layer: {phase: worst(rows) for phase, rows in groups[layer].items()} for layer in order}


def differing(result: Result) -> list[Row]:
    """Each tensor that differs, at the first step where it does."""
    earliest: dict[tuple[str, str], Row] = {}
    for row in result.rows:
        if row.status == "different":
            earliest.setdefault((row.layer, row.tensor), row)
    return list(earliest.values())


def highlights(result: Result, limit: int) -> tuple[list[Row], str]:
    """The rows that tell the story, and a caption for them."""
    if "int8" in (result.a.dtype, result.b.dtype):
        return result.rows, "Each int8 layer's accumulated (A vs B) and own error"
    if result.first is None:
        by_phase = ([row for row in result.rows if row.phase == phase] for phase in PHASES)
        return [worst(rows) for rows in by_phase if rows], "The closest call of each phase"
    found = differing(result)
    position = result.rows.index(result.first)
    lead_in = result.rows[max(position - 2, 0) : position]
    caption = "The first divergence" + (f", and {len(found) - 1:,} more" if len(found) > 1 else "")
    return lead_in + found[:limit], caption + (f" (of which {limit - 1} are shown)" if len(found) > limit else "")


def cause_heading(cause: Cause, result: Result) -> str:
    """What is seen elsewhere, or later, did not cause the first divergence. Nor did TF32, which is allowed for."""
    if cause.name == "quantization":
        return "Cause"
    first = None if cause.name == "tf32" else result.first
    return "Cause" if first and (cause.layer, cause.step) == (first.layer, first.step) else "Notice"


def statistic_gap(statistic: Statistic) -> float:
    """The widest gap between the two curves, relative to their size."""
    pairs = list(zip(statistic.a, statistic.b, strict=False))
    if any(math.isfinite(a) != math.isfinite(b) for a, b in pairs):
        return math.inf
    finite = [(a, b) for a, b in pairs if math.isfinite(a)]
    size = max((max(abs(a), abs(b)) for a, b in finite), default=0.0)
    return max(abs(a - b) for a, b in finite) / size if size else 0.0
