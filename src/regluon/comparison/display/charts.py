"""The page's plots, as SVG images that are embedded in it."""

from __future__ import annotations

import base64
import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from regluon.comparison.display.digest import PHASES, STATUSES, layer_name, printable
from regluon.comparison.results import Phase, Row, Statistic

COLOURS = {"same": "#1a7f4b", "rounding": "#2470b3", "inherited": "#66788a", "different": "#c62828"}
SIDE_COLOURS = {"A": "#5b3fb5", "B": "#e07000"}
_MARKERS = {"same": "o", "rounding": "o", "inherited": "s", "different": "D"}
_GREY = "#c2b49a"
_WIDTH = 11.0
_MOST_LABELS = 28
_LONGEST_LABEL = 30
_STYLE: dict[str, Any] = {
    "text.parse_math": False,  # a name may hold dollar signs
    "svg.fonttype": "none",
    "svg.hashsalt": "regluon",
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#c3c9d1",
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.formatter.useoffset": False,
    "axes.axisbelow": True,
    "grid.color": "#e9ecf0",
    "legend.frameon": False,
}


class ErrorScale:
    """Decades, with a place below them for 0 and one above them for what is not finite."""

    def __init__(self, errors: list[float]) -> None:
        decades = [math.log10(error) for error in errors if 0 < error < math.inf]
        self.low = int(np.clip(math.floor(min(decades, default=-8)), -16, -8))
        self.high = int(np.clip(math.ceil(max(decades, default=0)), 0, 8))
        self.stride = math.ceil((self.high - self.low) / 6)
        self.zero, self.infinity = self.low - self.stride, self.high + self.stride
        self.top = self.high if all(map(math.isfinite, errors)) else self.infinity

    def place(self, error: float) -> float:
        if not math.isfinite(error):
            return self.infinity
        return min(max(math.log10(error), self.low), self.high) if error else self.zero

    def percent(self, error: float) -> int:
        return round(100 * (self.place(error) - self.zero) / (self.top - self.zero))

    def ticks(self) -> dict[int, str]:
        decades = {power: f"1e{power}" if power else "1" for power in range(self.low, self.high + 1)}
        ticks = {self.zero: "0"} | {power: label for power, label in decades.items() if power % self.stride == 0}
        return ticks | ({self.infinity: "inf/NaN"} if self.top == self.infinity else {})


def error_by_layer(layers: dict[str, dict[Phase, Row]], first: Row | None, scale: ErrorScale) -> str:
    names = list(layers)
    phases = [phase for phase in PHASES if any(phase in rows for rows in layers.values())]
    with _drawing(1.5 + 1.65 * len(phases)) as figure:
        panels = figure.subplots(len(phases), sharex=True, squeeze=False)[:, 0]
        for axes, phase in zip(panels, phases, strict=True):
            rows = {place: found[phase] for place, found in enumerate(layers.values()) if phase in found}
            _draw_phase(axes, rows, scale, size=28 if len(names) < 60 else 12)
            axes.set_title(phase.capitalize() + (" (runs from right to left)" if phase == "backward" else ""))
            if first and first.phase == phase:
                _point_at(axes, first, names.index(first.layer), len(names), scale)
        places = range(0, len(names), math.ceil(len(names) / _MOST_LABELS))
        labels = [_shortened(names[place]) for place in places]
        slanted = sum(map(len, labels)) > 80
        panels[-1].set_xticks(places, labels, rotation=40 if slanted else 0, ha="right" if slanted else "center")
        panels[-1].set_xlim(-0.5 - len(names) / 100, len(names) * 1.01 - 0.5)
        figure.legend(handles=_error_legend(), loc="outside upper center", ncols=6)
        return _as_image(figure)


def _draw_phase(axes: Axes, rows: dict[int, Row], scale: ErrorScale, size: int) -> None:
    allowances = [scale.place(row.allowance) for row in rows.values()]
    edges = [place + side for place in rows for side in (-0.5, 0.5)]
    axes.fill_between(edges, scale.zero, np.repeat(allowances, 2), color="#e1f1e7", linewidth=0, zorder=0)
    axes.plot(list(rows), [scale.place(row.difference) for row in rows.values()], color=_GREY, linewidth=1)
    for status in STATUSES:
        points = {place: scale.place(row.own_error) for place, row in rows.items() if row.status == status}
        axes.scatter(list(points), list(points.values()), size, COLOURS[status], marker=_MARKERS[status], zorder=3)
    ticks = scale.ticks()
    axes.set_yticks(list(ticks), list(ticks.values()))
    axes.set_ylim(scale.zero - scale.stride / 2, scale.top + scale.stride * 1.3)
    axes.grid(axis="y")


def _point_at(axes: Axes, first: Row, place: int, count: int, scale: ErrorScale) -> None:
    colour, on_the_left = COLOURS["different"], place < count / 2
    axes.axvline(place, color=colour, linewidth=0.8, linestyle=":")
    axes.annotate(
        f"first: {_shortened(first.layer)}, {_shortened(first.tensor)}",
        (place, scale.top + scale.stride / 2),
        xytext=(5 if on_the_left else -5, -1),
        textcoords="offset points",
        ha="left" if on_the_left else "right",
        color=colour,
        fontweight="bold",
    )


def _error_legend() -> list[Line2D]:
    dots = [Line2D([], [], color=COLOURS[name], marker=_MARKERS[name], linestyle="", label=name) for name in STATUSES]
    line = Line2D([], [], color=_GREY, linewidth=1, label="A vs B")
    return [*dots, line, Line2D([], [], color="#e1f1e7", linewidth=9, label="allowed")]


def statistics_by_step(statistics: list[Statistic]) -> str:
    columns = min(len(statistics), 2 if len(statistics) <= 2 else 4)
    lines = math.ceil(len(statistics) / columns)
    with _drawing(0.4 + 2.4 * lines) as figure:
        for number, statistic in enumerate(statistics, start=1):
            axes = figure.add_subplot(lines, columns, number)
            for (letter, colour), values in zip(SIDE_COLOURS.items(), (statistic.a, statistic.b), strict=True):
                _draw_curve(axes, np.array(values), letter, colour)
            axes.set_title(f"{_shortened(statistic.layer)}\n{printable(statistic.name)}")
            axes.set_xlabel("steps done")
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
            axes.ticklabel_format(axis="y", style="plain")
            axes.yaxis.set_major_formatter("{x:.4g}")
            axes.grid()
        figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)
        return _as_image(figure)


def _draw_curve(axes: Axes, values: np.ndarray, letter: str, colour: str) -> None:
    # A is wide and B is dashed, so both show where they coincide.
    look: dict[str, Any] = {"linewidth": 3.5, "markersize": 7} if letter == "A" else {"ls": "--", "markersize": 4}
    axes.plot(values, color=colour, marker="o" if len(values) < 25 else "", label=f"side {letter}", **look)
    lost = np.flatnonzero(~np.isfinite(values))
    if lost.size:
        height, where = 0.92 if letter == "A" else 0.78, axes.get_xaxis_transform()
        axes.plot(lost, np.full(lost.size, height), "x", color=colour, transform=where)
        axes.text(lost[0], height - 0.04, f"{letter}: {values[lost[0]]}", color=colour, transform=where, va="top")
        axes.set_xlim(-0.05 * len(values), 1.05 * len(values) - 1)


def _shortened(path: str) -> str:
    name = layer_name(path)
    return name if len(name) <= _LONGEST_LABEL else "…" + name[1 - _LONGEST_LABEL :]


@contextmanager
def _drawing(height: float) -> Iterator[Figure]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # browsers draw it
        yield Figure(figsize=(_WIDTH, height), layout="constrained")


def _as_image(figure: Figure) -> str:
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
