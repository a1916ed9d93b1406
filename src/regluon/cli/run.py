"""``regluon run``: ``python script.py``, with settings and with the Python and NumPy that old scripts expect."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

import regluon
from regluon.cli.flags import with_setting_flags
from regluon.cli.launching import run_workers

_STARTUP = Path(regluon.__file__).parent / "_startup"


def run(
    script: Annotated[str, typer.Argument(help="The program to run.", show_default=False)],
    arguments: Annotated[list[str] | None, typer.Argument(help="Passed to it untouched.", show_default=False)] = None,
    module: Annotated[bool, typer.Option("-m", help="The program is a module's name, as for python -m.")] = False,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Run this many copies, which train together through 'dist_sync'.")
    ] = None,
) -> None:
    """Run a script as python does, with the given settings and what Python and NumPy have removed since MXNet."""
    # A fresh interpreter is exactly like `python script.py`, and has imported nothing that the script may configure.
    command = [sys.executable, *(["-m"] if module else []), script, *(arguments or [])]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(_STARTUP), os.environ.get("PYTHONPATH")]))
    if workers is not None:
        raise typer.Exit(run_workers(command, workers))
    if os.name == "nt":  # where exec returns to the shell at once
        raise typer.Exit(subprocess.call(command))
    os.execv(sys.executable, command)


def register(app: typer.Typer) -> None:
    app.command(context_settings={"allow_interspersed_args": False})(with_setting_flags(run))
