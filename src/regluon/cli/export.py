"""``regluon export``: a model to ONNX or to plain PyTorch."""

from __future__ import annotations

import os
import re
import sys
from typing import Annotated

import typer

from regluon.cli import running
from regluon.cli.flags import with_setting_flags

_DYNAMIC_HELP = (
    "A further axis of any size, such as 2=height, or 1:1=length for the second input. Repeat it for several."
)


def _dynamic_axes(texts: list[str]) -> dict[str | int, dict[int, str]]:
    axes: dict[str | int, dict[int, str]] = {}
    for text in texts:
        if not (match := re.fullmatch(r"(?:(.+):)?(-?\d+)(?:=(.+))?", text)):
            raise typer.BadParameter(f"--dynamic takes [INPUT:]AXIS[=NAME], such as 2=height, got {text!r}")
        where, axis, name = match[1] or "0", int(match[2]), match[3]
        name = name or ("batch" if axis == 0 else f"size{axis}")
        axes.setdefault(int(where) if where.isdecimal() else where, {})[axis] = name
    return axes


def export(
    model: running.Model,
    output: Annotated[str, typer.Option("--output", "-o", metavar="PATH", help="The file, or PyTorch's folder.")],
    to: Annotated[
        str | None, typer.Option(metavar="onnx|pytorch", help="The format.", show_default="onnx for a .onnx file")
    ] = None,
    shapes: running.Shapes = None,
    input_file: running.InputFile = None,
    dynamic: Annotated[list[str] | None, typer.Option(metavar="[INPUT:]AXIS[=NAME]", help=_DYNAMIC_HELP)] = None,
    fixed_batch: Annotated[bool, typer.Option("--fixed-batch", help="Take only the example's batch size.")] = False,
    opset: Annotated[int | None, typer.Option(metavar="N", help="ONNX's opset, from 18 on.")] = None,
) -> None:
    """Write a model as ONNX or as plain PyTorch, and verify the result layer by layer.

    Exits with 0 once it is verified, 1 if a layer differs, and 2 after an error. Only with 0 is anything written.
    """
    is_file = to == "onnx" or (to is None and output.lower().endswith(".onnx"))
    files = [output] if is_file else [os.path.join(output, name) for name in ("model.py", "model.safetensors")]
    for file in filter(os.path.isfile, files):
        running.check_outputs({"-o": file}, [input_file, *running.model_files(model)])
    axes = _dynamic_axes(dynamic or [])
    from regluon import _export

    try:
        with running.watched_run():
            running.restore_for(model)
            inputs = running.inputs_from(shapes, input_file)
            report = _export.export(
                model, inputs, output, to=to, dynamic_batch=not fixed_batch, dynamic_axes=axes, opset=opset
            )
    except (_export.ExportError, ImportError) as error:
        is_mismatch = isinstance(error, _export.ExportMismatch)
        text = "\n".join(map(running.printable, f"{error}{' Nothing was written.' * is_mismatch}".split("\n")))
        if is_mismatch:
            running.say(text)
        else:
            print(f"regluon export: {text}", file=sys.stderr)
        raise typer.Exit(1 if is_mismatch else 2) from None
    running.say("\n".join(map(running.printable, str(report).split("\n"))))


def register(app: typer.Typer) -> None:
    app.command(cls=running.OneLineErrors)(with_setting_flags(export))
