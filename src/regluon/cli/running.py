"""What ``compare`` and ``record`` share: their arguments, their progress, and errors of one line with status 2."""

from __future__ import annotations

import os
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from rich import progress as bars
from rich.console import Console
from typer.core import TyperCommand

from regluon.comparison.display.digest import printable
from regluon.comparison.results import ComparisonError, Progress

SIDE_HELP = (
    "Words joined by commas: cpu, gpu:0, reference, hybrid, predict, a dtype, batchnorm=RULE, "
    "python=PATH (a real MXNet)."
)
Model = Annotated[str, typer.Argument(metavar="MODEL", help="A zoo name, file.py:function, or a checkpoint's prefix.")]
Shapes = Annotated[
    list[str] | None,
    typer.Option("--shape", metavar="8,3,32,32", help="Draw a seeded standard-normal input. Repeat it for several."),
]
InputFile = Annotated[
    str | None, typer.Option("--input", metavar="FILE", help="Take the inputs from an .npz file, in its order.")
]
Steps = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Training steps to run.", show_default="2, or a recording's")
]
ForwardOnly = Annotated[bool, typer.Option("--forward-only", help="Leave out the backward pass and the update.")]

SECONDS_BETWEEN_LINES = 10.0
# Typer exports only this subclass, and its versions keep the base in different packages.
_UsageError: Any = typer.BadParameter.__base__


class OneLineErrors(TyperCommand):
    """Status 1 means "different", so no failure may end with it, as Python's tracebacks do."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _failing_in_one_line(ctx.command_path):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _failing_in_one_line(ctx.command_path):
            return super().invoke(ctx)


@contextmanager
def _failing_in_one_line(command: str) -> Iterator[None]:
    try:
        yield
    except typer.Exit:
        raise
    except _UsageError as error:
        _fail(command, f"{error.format_message().rstrip('.')}. See {command} --help.")
    except ComparisonError as error:
        _fail(command, str(error))
    except SystemExit as error:
        _fail(command, f"the model called sys.exit({error.code!r}). Put its script under `if __name__ == '__main__':`.")
    except Exception as error:
        _fail(command, f"{type(error).__name__}: {error}")


def _fail(command: str, cause: str) -> NoReturn:
    print(f"{command}: {printable(' '.join(cause.split()))}", file=sys.stderr)
    raise typer.Exit(2)


def check_outputs(outputs: dict[str, str | None], sources: list[str | None]) -> None:
    """Refuse before a long run what could not be written after it, or would replace what the command reads."""
    taken = {os.path.realpath(source): "a file that this command reads" for source in sources if source}
    for option, name in outputs.items():
        if name is None:
            continue
        path = Path(os.path.realpath(name))
        if path.is_dir() or not os.path.basename(name):
            raise ComparisonError(f"{option} {name!r} is a folder. Give a file's name.")
        if not path.parent.is_dir():
            raise ComparisonError(f"{option} {name!r}: there is no folder {str(path.parent)!r}. Create it first.")
        if not os.access(name if os.path.exists(name) else path.parent, os.W_OK):
            raise ComparisonError(f"{option} {name!r} may not be written. Choose another place.")
        if str(path) in taken:
            raise ComparisonError(f"{option} {name!r} would replace {taken[str(path)]}. Choose another name.")
        taken[str(path)] = f"the file of {option}"


def model_files(model: str) -> list[str]:
    """The files that a MODEL may stand for."""
    prefix = Path(model)
    checkpoints = [path for path in prefix.parent.glob("*.params") if path.name.startswith(f"{prefix.name}-")]
    return [model.rpartition(":")[0], f"{model}-symbol.json", *map(str, checkpoints)]


def restore_for(model: str) -> None:
    """A model's own code may need the old NumPy and Python, as under ``regluon run``."""
    restored = "_regluon_restoring", "regluon.migration.restoring.startup"
    if model.rpartition(":")[0].endswith(".py") and sys.modules.keys().isdisjoint(restored):
        from mxnet._core import numpy_scalars
        from regluon.migration.restoring import startup

        startup.install(numpy_scalars)


def inputs_from(shapes: list[str] | None, file: str | None) -> Any:
    if shapes and file is not None:
        raise ComparisonError("--shape and --input both give the inputs. Use one of them.")
    from regluon.comparison import inputs

    if file is not None:
        return inputs.load_inputs(file)
    return inputs.draw_inputs(shapes) if shapes else None


@contextmanager
def watched_run() -> Iterator[Progress]:
    """Show progress on standard error. What the model prints goes there too, so the verdict comes first."""
    console = Console(stderr=True)
    display = _progress_bar(console) if console.is_terminal else _progress_lines()
    with warnings.catch_warnings(record=True) as notices, display as progress, redirect_stdout(sys.stderr):
        yield progress
    for message in dict.fromkeys(str(notice.message) for notice in notices):
        print(f"Warning: {printable(' '.join(message.split()))}", file=sys.stderr)


@contextmanager
def _progress_bar(console: Console) -> Iterator[Progress]:
    label = bars.TextColumn("{task.description}", markup=False)
    columns = bars.SpinnerColumn(), label, bars.BarColumn(), bars.TimeElapsedColumn()
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda doing, done, total: bar.update(task, description=printable(doing), completed=done, total=total)


@contextmanager
def _progress_lines() -> Iterator[Progress]:
    """For a log: a line now and then, and none in a short run."""
    last_line = time.monotonic()

    def report(doing: str, done: int, total: int) -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= SECONDS_BETWEEN_LINES:
            print(f"[{done}/{total}] {printable(doing)}", file=sys.stderr, flush=True)
            last_line = time.monotonic()

    yield report


def say(text: str) -> None:
    """Print, whatever the encoding. A reader that leaves early, such as ``head -1``, does not change the status."""
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
