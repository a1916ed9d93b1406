"""Writes the table of MXNet's public names into docs/compatibility.md: python tools/write_api_table.py"""

from __future__ import annotations

import functools
import importlib
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))

from mxnet._core.formats.atomic import atomic_write  # noqa: E402
from mxnet._unbuilt import is_placeholder, only_refuses  # noqa: E402
from mxnet._unbuilt.advice import GAPS, gap_of  # noqa: E402
from tests.oracle.public_names import recorded  # noqa: E402

PAGE = ROOT / "docs" / "compatibility.md"
START, END = "<!-- Written by tools/write_api_table.py -->\n", "<!-- End of the written part -->\n"
BUILT, NOT_BUILT = "Built", "Not built"
_SHOWN = 12  # longer lists are folded


def find(module: str, name: str) -> Any:
    """Our object at one of MXNet's paths, or None."""
    try:
        return functools.reduce(getattr, name.split("."), importlib.import_module(module))
    except (ImportError, AttributeError):
        return None


def state(module: str, name: str) -> str:
    if (value := find(module, name)) is None:
        owner, _, member = name.rpartition(".")
        if member not in getattr(find(module, owner), "__annotations__", ()):  # instances have it
            raise LookupError(f"MXNet has {module}.{name}. Build it, or declare it with mxnet._unbuilt.declare.")
    if is_placeholder(value) or only_refuses(value):
        return NOT_BUILT
    return BUILT


def states(module: str, names: list[str]) -> dict[str, str]:
    """The state of each name. The members of a class that is not built are left out."""
    return {
        name: state(module, name) for name in names if "." not in name or state(module, name.split(".")[0]) == BUILT
    }


def _cell(names: list[str]) -> str:
    listed = " ".join(f"`{name}`" for name in names)
    return listed if len(names) <= _SHOWN else f"<details><summary>{len(names)} names</summary>{listed}</details>"


def _gaps(unbuilt: list[str]) -> str:
    """The table of reasons, for these paths and for the arguments that are refused."""
    if unexplained := [path for path in unbuilt if gap_of(path) is None]:
        raise LookupError(f"Build {', '.join(unexplained)}, or say why not in src/mxnet/_unbuilt/advice.py.")
    rows = "".join(f"| {gap.subject} | {gap.reason} | {gap.instead} |\n" for gap in GAPS)
    return f"| Not built | Why | Instead |\n|---|---|---|\n{rows}"


def table() -> str:
    columns = BUILT, NOT_BUILT
    rows, totals = [], dict.fromkeys(columns, 0)
    unbuilt: list[str] = []
    for entry in recorded():
        cells: dict[str, list[str]] = {column: [] for column in columns}
        for name, found in states(entry["module"], list(entry["names"])).items():
            totals[found] += 1
            if "." not in name or found != BUILT:
                cells[found].append(name)
        unbuilt += [f"{entry['module']}.{name}" for name in cells[NOT_BUILT]]
        if entry["names"]:
            rows.append(
                f"| `{entry['module'].replace('mxnet', 'mx', 1)}` | {' | '.join(map(_cell, cells.values()))} |\n"
            )
    summary = "Of {:,} names and members, {:,} are built and {:,} are not built."
    head = f"| Module | {' | '.join(columns)} |\n|---|---|---|\n"
    return f"\n{summary.format(sum(totals.values()), *totals.values())}\n\n{_gaps(unbuilt)}\n{head}{''.join(rows)}\n"


def page() -> str:
    """The page with a current table."""
    before, rest = PAGE.read_text(encoding="utf-8").split(START)
    return f"{before}{START}{table()}{END}{rest.split(END)[1]}"


if __name__ == "__main__":
    content = page()
    with atomic_write(PAGE) as file:
        file.write(content.encode())
