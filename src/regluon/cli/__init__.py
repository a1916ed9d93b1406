"""The ``regluon`` command. Each subcommand is a module here with a function ``register(app)``.

These modules import ``mxnet`` only inside their commands: ``doctor`` must start when it is broken, and ``run`` and
``--help`` should not wait for PyTorch to load.
"""

from __future__ import annotations

import importlib
import sys
from typing import Annotated

import typer

import regluon

COMMANDS = ("install", "check", "run", "compare", "record", "export", "inspect", "pack", "doctor")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"regluon {regluon.__version__}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Run MXNet and Gluon programs, unedited, on today's Python and hardware."""


def main() -> None:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_options)
    # Only the chosen command is loaded, so a fault in another one's imports cannot stop it.
    for name in [name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS:
        importlib.import_module(f"regluon.cli.{name}").register(app)
    app(prog_name="regluon")
