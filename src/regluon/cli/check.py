"""``regluon check``: what stands between a project and Regluon."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer


def check(
    path: Annotated[Path, typer.Argument(help="A project's folder, or one file.")] = Path(),
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every occurrence.")] = False,
) -> None:
    """Find what cannot run in a project, and what may differ, without running it. Exits with 1 if something cannot."""
    # `python -m regluon` puts the current folder first, where the project's modules would stand in for those we import.
    if sys.path[0] == os.getcwd():
        del sys.path[0]
    from rich.console import Console
    from rich.text import Text

    from regluon.migration.check import check as check_path
    from regluon.migration.check.findings import Level
    from regluon.migration.check.report import describe

    def plain(text: str) -> Text:
        # Names come from the project, so they must reach the terminal neither as markup nor as control codes.
        return Text("".join(each if each.isprintable() else ascii(each)[1:-1] for each in text))

    try:
        report = check_path(path)
    except (OSError, ValueError) as error:
        cause = f"Cannot read {path}: {error.strerror}." if isinstance(error, OSError) else error
        Console(stderr=True).print(plain(f"Error: {cause}"), soft_wrap=True)
        raise typer.Exit(2) from None
    if as_json:
        print(json.dumps(report.as_json(), indent=2))
        raise typer.Exit(report.exit_status)
    console = Console(soft_wrap=True)  # a command in a remedy stays on one line, to be copied
    for kind, findings in report.by_kind():
        colour = {Level.CANNOT_RUN: "red", Level.DEPARTURE: "cyan"}.get(kind.level, "yellow")
        console.print(Text.assemble((f"{kind.level.heading}: ", f"bold {colour}"), kind.message))
        for finding in findings:
            console.print(plain(f"  {describe(finding)}"))
        console.print(Text.assemble(("  Remedy: ", "bold"), kind.remedy, "\n"))
    console.print(Text(report.summary()))
    raise typer.Exit(report.exit_status)


def register(app: typer.Typer) -> None:
    app.command()(check)
