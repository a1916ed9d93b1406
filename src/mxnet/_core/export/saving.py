"""Writes an export, verifies it, and only then puts it in its place."""

from __future__ import annotations

import importlib
import importlib.util
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mxnet._core.export.source import Exported, ExportError, Source
from mxnet._core.export.verification import verify
from mxnet._core.formats.atomic import FilePath
from mxnet._core.registry.rules import Shape

_PACKAGES = {"onnx": ("onnx", "onnxruntime"), "pytorch": ("safetensors",)}
FORMATS = tuple(_PACKAGES)


@dataclass(frozen=True)
class ExportReport:
    """What an export wrote, and what its verification showed. ``print`` gives it in words.

    Parameters
    ----------
    files : list of Path
        The files that were written.
    inputs : dict
        The shape of each input by its name, with the names of the dynamic axes in place of their sizes.
    shapes : list
        The inputs' shapes in each run of the verification.
    results : int
        How many results, of layers and of the model, were compared in each.
    error : float
        The largest error of any of them, relative to its largest value.
    notes : list of str
        What was left out, could not be judged, or differs in training.
    """

    files: list[Path]
    inputs: dict[str, tuple[int | str, ...]]
    shapes: list[list[Shape]]
    results: int
    error: float
    notes: list[str]

    def __str__(self) -> str:
        inputs = ", ".join(f"{name} ({', '.join(map(str, shape))})" for name, shape in self.inputs.items())
        runs = " and ".join(", ".join("×".join(map(str, shape)) for shape in run) for run in self.shapes)
        lines = [
            f"Saved {' and '.join(map(str, self.files))}. Inputs: {inputs}.",
            f"Verified on {runs}: {self.results} results agree, with a largest error of {self.error:.1g}.",
        ]
        return "\n".join([*lines, *(f"Note: {note}" for note in self.notes)])


def exporter(to: str) -> Any:
    """The module that writes and runs a format."""
    if to not in _PACKAGES:
        raise ExportError(f"The format must be {' or '.join(FORMATS)}, got {to!r}.")
    if absent := [name for name in _PACKAGES[to] if importlib.util.find_spec(name) is None]:
        raise ImportError(f"This export needs {' and '.join(absent)}. Regluon's extra `export` has it all.")
    return importlib.import_module(f"mxnet._core.export.{to}")


def format_of(path: FilePath) -> str | None:
    """The format of an export that exists."""
    path = Path(path)
    if path.is_dir():
        return "pytorch"
    return "onnx" if path.is_file() and path.suffix.lower() == ".onnx" else None


def load(path: FilePath) -> Exported:
    exported: Exported = exporter(format_of(path) or "onnx").load(Path(path))
    return exported


def check_place(to: str, path: FilePath) -> None:
    """Refuse before the work what could not be written after it."""
    place = Path(os.path.realpath(path))
    if not os.fspath(path) or (place.exists() and not (place.is_dir() if to == "pytorch" else place.is_file())):
        raise ExportError(
            f"An export to {to} is a {'folder' if to == 'pytorch' else 'file'}, and {str(path)!r} is not."
        )
    if not place.parent.is_dir():
        raise ExportError(f"Cannot write {str(path)!r}: there is no folder {str(place.parent)!r}. Create it first.")
    if not os.access(place if place.exists() else place.parent, os.W_OK):
        raise ExportError(f"{str(path)!r} may not be written. Choose another place.")


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    draft = folder / f".export.{secrets.token_hex(6)}.tmp"
    draft.mkdir()
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def export(source: Source, to: str, path: FilePath, **options: Any) -> ExportReport:
    """``options`` go to the format's writer. Whatever fails, the files of an earlier export stay as they were."""
    module = exporter(to)
    check_place(to, path)
    place = Path(os.path.realpath(path))
    folder = place if place.is_dir() else place.parent
    with _draft_in(folder) as draft:
        written = draft if to == "pytorch" else draft / place.name
        notes = [*source.notes, *module.write(source, written, **options)]
        # ONNX Runtime lacks many kernels for float64.
        verified = verify(source, module.load(written), "float32" if to == "onnx" else "float64")
        # The weights go first, so that the model never names data that is not there yet.
        names = sorted((each.name for each in draft.iterdir()), key=lambda name: name in (place.name, "model.py"))
        if to == "pytorch" and not place.exists():
            draft.rename(place)
        else:
            for name in names:
                os.replace(draft / name, folder / name)
    if layers := sorted({source.layer(value.node) or source.name for value in verified.random}):
        notes.append(f"Not verified, since they draw random numbers: {', '.join(layers)}.")
    inputs = {
        node.name: tuple(source.dynamic.get(node, {}).get(axis, size) for axis, size in enumerate(each.shape))
        for node, each in zip(source.inputs, source.example, strict=True)
    }
    files = [(Path(path) if to == "pytorch" else Path(path).parent) / name for name in reversed(names)]
    return ExportReport(files, inputs, verified.shapes, len(verified.judged), verified.worst, notes)
