"""Which files of a project are read."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from pathlib import Path


class Format(Enum):
    """The kinds of file that a check reads."""

    PYTHON = auto()
    NOTEBOOK = auto()
    GRAPH = auto()
    REQUIREMENTS = auto()


_NAMES = {
    Format.PYTHON: r".*\.pyw?",
    Format.NOTEBOOK: r".*\.ipynb",
    Format.GRAPH: r"(.*[-_.])?symbol\.json",
    Format.REQUIREMENTS: r".*requirements.*\.(txt|in)|pyproject\.toml|setup\.cfg|(environment|conda).*\.ya?ml",
}
_NOT_THE_PROJECT = {"__pycache__", "__MACOSX", "node_modules", "site-packages", "dist-packages"}


def format_of(file: Path) -> Format | None:
    """The format that the name of ``file`` stands for, or None if it is not read."""
    if file.parent.name == "requirements" and file.suffix in (".txt", ".in"):
        return Format.REQUIREMENTS
    return next((kind for kind, name in _NAMES.items() if re.fullmatch(name, file.name, re.I | re.S)), None)


def _is_skipped(folder: Path) -> bool:
    is_environment = any(os.path.exists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta", "bin/activate_this.py"))
    return folder.name.startswith(".") or folder.name in _NOT_THE_PROJECT or is_environment


def files_under(root: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """The files to read in the folder ``root``. ``on_error`` gets the error of a folder that cannot be listed."""
    for parent, folders, names in os.walk(root, onerror=on_error):
        folders[:] = sorted(name for name in folders if not _is_skipped(Path(parent, name)))
        files = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (file for file in files if format_of(file) and os.path.isfile(file))
