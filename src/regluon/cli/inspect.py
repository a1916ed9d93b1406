"""``regluon inspect``: what a file holds."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer


def inspect(
    file: Annotated[Path, typer.Argument(help="A .params, -symbol.json, .rec or optimizer states file.")],
) -> None:
    """Say what a file holds. Exits with 1 if something in it is unhealthy or not built, and 2 if it cannot be read."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from mxnet import MXNetError
    from regluon.inspection import inspect_file

    def plain(text: str) -> Text:
        # Names come from the file, so they must reach the terminal neither as markup nor as control codes.
        return Text("".join(each if each.isprintable() else ascii(each)[1:-1] for each in text))

    try:
        findings = inspect_file(file)
    except (MXNetError, OSError) as error:
        Console(stderr=True).print(plain(f"Error: {error}"), soft_wrap=True)
        raise typer.Exit(2) from None
    console = Console(width=None if sys.stdout.isatty() else 1000)
    console.print(plain(f"{file}: {findings.summary}"), soft_wrap=True)
    for listing in findings.listings:
        table = Table(*(Column(name, overflow="fold") for name in listing.columns), box=None)
        for row in listing.rows:
            table.add_row(*map(plain, row))
        console.print(Text("\n") + plain(listing.title), table)
    console.print()
    for problem in findings.problems:
        console.print(plain(f"Problem: {problem}"), soft_wrap=True)
    if not findings.problems:
        console.print("No problem found.")
    raise typer.Exit(1 if findings.problems else 0)


def register(app: typer.Typer) -> None:
    app.command()(inspect)
