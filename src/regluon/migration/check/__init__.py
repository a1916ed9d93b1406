"""``regluon check``: what stands between a project and Regluon, found without running the project."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from pathlib import Path

from mxnet import MXNetError
from regluon.migration.check import notebooks, removed, requirements
from regluon.migration.check.departures import departures
from regluon.migration.check.files import Format, files_under, format_of
from regluon.migration.check.findings import Occurrence, gather, not_read
from regluon.migration.check.graphs import missing_operators
from regluon.migration.check.parsing import parse_file, syntax_fault
from regluon.migration.check.python2 import python_2_names
from regluon.migration.check.report import Report
from regluon.migration.check.unbuilt import unbuilt_uses
from regluon.migration.check.uses import Definitions, Use
from regluon.migration.check.walking import uses_in

_READ = "Python files, notebooks, requirements and -symbol.json files"


def check(path: Path) -> Report:
    """Check the file or the folder at ``path``. Raises OSError or ValueError if there is nothing to check."""
    path.stat()
    unlisted: list[OSError] = []
    files = list(files_under(path, unlisted.append)) if path.is_dir() else [path] if _format(path) else []
    if not files and not unlisted:
        raise ValueError(f"There is nothing to check in {path}. Name a project's folder, or one of its {_READ}.")
    faults = {Path(error.filename): [not_read(error.strerror or str(error))] for error in unlisted}
    beside = files if path.is_dir() else list(path.parent.glob("*.py"))
    definitions = Definitions(modules={name for file in beside for name in (file.stem, file.parent.name)})
    uses: dict[Path, list[Use]] = {}
    for file in files:
        found, trees = faults.setdefault(file, []), dict[int, ast.Module]()
        try:
            found += _read(file, trees)
            uses[file] = uses_in(trees, definitions, removed.exports)
        except SyntaxError as error:
            found.append(syntax_fault(error))
        except OSError as error:
            found.append(not_read(error.strerror or str(error)))
        except (ValueError, MXNetError) as error:
            found.append(not_read(str(error)))
        except (RecursionError, MemoryError):
            found.append(not_read("it is too large, or nested too deeply"))
    # Uses are judged last, because any file may define what another one uses.
    for file, in_file in uses.items():
        faults[file] += (fault for use in in_file for fault in _judge(use, definitions))
    return Report(len(files), [finding for file, found in faults.items() for finding in gather(file, found)])


def _format(file: Path) -> Format | None:
    """A file that is named on its own needs only the right suffix."""
    by_suffix = {"": Format.PYTHON, ".json": Format.GRAPH, ".txt": Format.REQUIREMENTS}
    return (format_of(file) or by_suffix.get(file.suffix)) if file.is_file() else None


def _read(file: Path, trees: dict[int, ast.Module]) -> Iterator[Occurrence]:
    """The faults that need no look at names. The file's Python goes into ``trees``."""
    match _format(file):
        case Format.GRAPH:
            yield from missing_operators(file)
        case Format.REQUIREMENTS:
            yield from requirements.in_file(file)
        case Format.PYTHON:
            trees[0] = parse_file(file)
            if file.name == "setup.py":
                yield from requirements.in_setup(trees[0])
        case Format.NOTEBOOK:
            for cell, text in notebooks.code_cells(file):
                yield from requirements.in_cell(cell, text)
                try:
                    trees[cell] = notebooks.parse_cell(text)
                except SyntaxError as error:
                    yield syntax_fault(error, cell)


def _judge(use: Use, definitions: Definitions) -> Iterator[Occurrence]:
    if not definitions.provides(use):
        yield from python_2_names(use, definitions)
        yield from unbuilt_uses(use)
        yield from removed.removed_uses(use, definitions)
    yield from departures(use)
