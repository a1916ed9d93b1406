"""``regluon compare``: the first layer where two runs disagree."""

from __future__ import annotations

from typing import Annotated

import typer
from rich.console import Console

from regluon.cli import running
from regluon.cli.flags import with_setting_flags


def compare(
    model: running.Model,
    a: Annotated[
        str,
        typer.Argument(metavar="SIDE_A", help=f"{running.SIDE_HELP} Or a recording, an export, or an int8 checkpoint."),
    ],
    b: Annotated[
        str, typer.Argument(metavar="SIDE_B", help="The other side. Defaults: CPU, eager, float32, training.")
    ],
    shapes: running.Shapes = None,
    input_file: running.InputFile = None,
    steps: running.Steps = None,
    forward_only: running.ForwardOnly = False,
    backward: Annotated[
        bool, typer.Option("--backward", help="Compare gradients and updates even if both sides predict.")
    ] = False,
    json_file: Annotated[str | None, typer.Option("--json", metavar="FILE", help="Save the report as JSON.")] = None,
    html_file: Annotated[str | None, typer.Option("--html", metavar="FILE", help="Save it as a page.")] = None,
) -> None:
    """Find the first layer where two runs of a model disagree, and say why.

    Exits with 0 if they are the same or differ by rounding, 1 if they are different, and 2 after an error.
    """
    checkpoints = [file for name in (model, a, b) for file in running.model_files(name)]
    running.check_outputs({"--json": json_file, "--html": html_file}, [a, b, input_file, *checkpoints])
    with running.watched_run() as progress:
        running.restore_for(model)
        inputs = running.inputs_from(shapes, input_file)
        from regluon.comparison.display import terminal
        from regluon.comparison.engine import run_comparison
        from regluon.comparison.report import Report

        result = run_comparison(
            model, inputs, a, b, steps=steps, forward_only=forward_only, backward=backward, progress=progress
        )
    report = Report(**vars(result))
    running.say(terminal.render(report, Console()))
    if json_file is not None:
        report.save_json(json_file)
    if html_file is not None:
        report.save_html(html_file)
    raise typer.Exit(0 if report else 1)


def register(app: typer.Typer) -> None:
    app.command(cls=running.OneLineErrors)(with_setting_flags(compare))
