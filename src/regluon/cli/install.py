"""``regluon install``: ``pip install``, with requirements on MXNet counted as met."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from regluon.cli.doctor import clash
from regluon.migration.installing import installation
from regluon.migration.installing.pip import InstallError


def install(
    arguments: Annotated[
        list[str] | None, typer.Argument(help="As for pip install, such as -r requirements.txt.", show_default=False)
    ] = None,
    unpin: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Ignore the versions asked of this package. Repeatable.")
    ] = None,
) -> None:
    """Install packages with pip. MXNet 1.x counts as installed, and Regluon, NumPy and PyTorch stay as they are."""
    try:
        # Replacing Apache MXNet by a stand-in would delete the files that it shares with Regluon.
        if problem := clash():
            raise InstallError(problem)
        status = installation.install(arguments or [], unpin or [])
        if problem := clash():
            raise InstallError(problem)
    except InstallError as error:
        print(f"regluon install: {error}", file=sys.stderr)
        status = 1
    raise typer.Exit(status)


def register(app: typer.Typer) -> None:
    app.command(context_settings={"ignore_unknown_options": True})(install)
