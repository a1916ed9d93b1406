"""``regluon record``: one side of a comparison, saved to a file."""

from __future__ import annotations

import os
import shlex
from importlib import resources
from typing import Annotated

import typer

from regluon.cli import running
from regluon.cli.flags import with_setting_flags


def _print_recorder(wanted: bool) -> None:
    if wanted:
        running.say((resources.files("regluon.comparison") / "recorder.py").read_text(encoding="utf-8").rstrip())
        raise typer.Exit


_RECORDER = typer.Option(
    "--print-recorder", callback=_print_recorder, is_eager=True, help="Print the standalone recorder, for an old MXNet."
)


def record(
    model: running.Model,
    side: Annotated[str, typer.Argument(metavar="SIDE", help=running.SIDE_HELP)],
    output: Annotated[str, typer.Option("--output", "-o", metavar="FILE", help="Where to save the recording.")],
    shapes: running.Shapes = None,
    input_file: running.InputFile = None,
    steps: running.Steps = None,
    forward_only: running.ForwardOnly = False,
    print_recorder: Annotated[bool, _RECORDER] = False,
) -> None:
    """Save one side of a comparison, with its weights and inputs. The file is a SIDE for regluon compare."""
    running.check_outputs({"-o": output}, [input_file, *running.model_files(model)])
    with running.watched_run() as progress:
        running.restore_for(model)
        inputs = running.inputs_from(shapes, input_file)
        from regluon.comparison.engine import record_side

        record_side(model, inputs, side, output, steps=steps, forward_only=forward_only, progress=progress)
    command = shlex.join(["regluon", "compare", model, output, "cpu"])
    running.say(f"Saved {output} ({os.path.getsize(output) / 1e6:,.1f} MB). To compare it: {command}")


def register(app: typer.Typer) -> None:
    app.command(cls=running.OneLineErrors)(with_setting_flags(record))
