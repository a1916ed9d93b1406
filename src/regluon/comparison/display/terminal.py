"""The short report for a terminal. Names go through ``Text``, never through rich's markup."""

from __future__ import annotations

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from regluon.comparison.display import digest
from regluon.comparison.display.digest import error_text, layer_name, printable
from regluon.comparison.results import Result, Row

_STYLES = {"same": "green", "rounding": "cyan", "inherited": "dim", "different": "red"}
_MOST_ROWS = 5
_MOST_UNPAIRED = 12
_PROSE_WIDTH = 110
_FILE_WIDTH = 1000


def render(result: Result, console: Console | None = None) -> str:
    """The report, coloured and wrapped if ``console`` is a terminal. For a file, each sentence keeps to one line."""
    if console is None or not console.is_terminal:
        console = Console(width=_FILE_WIDTH, force_terminal=False, force_jupyter=False, color_system=None)
    width = min(console.width, _PROSE_WIDTH) if console.is_terminal else None
    with console.capture() as captured:
        for part in parts_of(result):
            console.print(part, width=width if isinstance(part, Text) else None, soft_wrap=width is None)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def parts_of(result: Result) -> list[Text | Table]:
    verdict = (result.verdict.upper(), f"bold {_STYLES[result.verdict]}")
    parts: list[Text | Table] = [Text.assemble(verdict, ": ", printable(result.summary)), Text()]
    for cause in result.causes:
        heading = digest.cause_heading(cause, result)
        parts += [_labelled(heading, cause.explanation), _labelled("Remedy", cause.remedy), Text()]
    rows, caption = digest.highlights(result, _MOST_ROWS)
    parts += [Text(f"{caption}:"), _table(rows, result.first), Text()]
    for letter, side in ("A", result.a), ("B", result.b):
        parts.append(_labelled(letter, f"{side.label} ({digest.describe_side(side)})"))
    parts.append(Text(digest.tally(result)))
    if result.unpaired:
        names = ", ".join(map(layer_name, result.unpaired[:_MOST_UNPAIRED]))
        hidden = len(result.unpaired) - _MOST_UNPAIRED
        rest = f", and {hidden:,} more (the JSON and the page list all)" if hidden > 0 else ""
        parts.append(_labelled("Not paired, so not compared", names + rest))
    return parts + [Text(printable(note), style="dim") for note in result.notes]


def _labelled(label: str, text: str) -> Text:
    return Text.assemble((f"{label}: ", "bold"), printable(text))


def _table(rows: list[Row], first: Row | None) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
    for heading in "step", "phase", "layer", "tensor", "A vs B", "own", "allowed", "status":
        is_name = heading in ("layer", "tensor")
        is_text = is_name or heading in ("phase", "status")
        table.add_column(heading, justify="left" if is_text else "right", no_wrap=not is_name, overflow="fold")
    for row in rows:
        errors = map(error_text, (row.difference, row.own_error, row.allowance))
        cells = map(Text, (str(row.step), row.phase, layer_name(row.layer), printable(row.tensor), *errors))
        table.add_row(*cells, Text(row.status, style=_STYLES[row.status]), style="bold" if row == first else None)
    return table
