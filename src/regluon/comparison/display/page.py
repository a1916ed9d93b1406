"""The report as HTML that needs no other file and no script. The template escapes every value."""

from __future__ import annotations

import math
from importlib import resources

import jinja2

from regluon.comparison.display import charts, digest
from regluon.comparison.results import Result, Statistic

_MOST_ROWS = 8
_PLOTTED_LAYERS = 2


def render(result: Result, *, standalone: bool) -> str:
    """A whole page, or a part of one for a notebook, in which the long tables start closed."""
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(layer=digest.layer_name, text=digest.printable, error=digest.error_text)
    files = resources.files("regluon.comparison.display")
    template = environment.from_string((files / "page.html").read_text(encoding="utf-8"))

    layers = digest.worst_by_layer(result)
    shown = [row for phases in layers.values() for row in phases.values()]
    scale = charts.ErrorScale([error for row in shown for error in (row.difference, row.own_error, row.allowance)])
    plotted = _most_telling(result)
    return template.render(
        result=result,
        standalone=standalone,
        style=(files / "page.css").read_text(encoding="utf-8"),
        digest=digest,
        highlights=digest.highlights(result, _MOST_ROWS),
        layers=layers,
        phases=[phase for phase in digest.PHASES if any(row.phase == phase for row in shown)],
        scale=scale,
        error_chart=charts.error_by_layer(layers, result.first, scale),
        statistics_chart=charts.statistics_by_step(plotted) if plotted else None,
        all_plotted=len(plotted) == len(result.statistics),
        sparklines=_sparklines,
    )


def _most_telling(result: Result) -> list[Statistic]:
    """The statistics of the first layer where they differ, and of those where they are furthest apart."""
    have_statistics = {(statistic.layer, statistic.name) for statistic in result.statistics}
    earliest = [row.layer for row in digest.differing(result) if (row.layer, row.tensor) in have_statistics][:1]
    furthest = [statistic.layer for statistic in sorted(result.statistics, key=digest.statistic_gap, reverse=True)]
    chosen = list(dict.fromkeys(earliest + furthest))[:_PLOTTED_LAYERS]
    return [statistic for statistic in result.statistics if statistic.layer in chosen]


def _sparklines(statistic: Statistic) -> list[str]:
    """Each side's points in a box of 100 by 20."""
    finite = [value for value in statistic.a + statistic.b if math.isfinite(value)]
    low, high = min(finite, default=0.0), max(finite, default=0.0)

    def points(values: tuple[float, ...]) -> str:
        heights = ((value - low) / (high - low) if high > low else 0.5 for value in values)
        return " ".join(
            f"{100 * step / max(len(values) - 1, 1):.0f},{20 - 20 * height:.1f}"
            for step, height in enumerate(heights)
            if math.isfinite(values[step])
        )

    return [points(statistic.a), points(statistic.b)]
