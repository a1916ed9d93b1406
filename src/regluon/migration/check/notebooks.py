"""The Python in a Jupyter notebook."""

from __future__ import annotations

import ast
import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from regluon.migration.check.parsing import parse

_WITH_PYTHON = r"%%?(time|timeit|capture|prun|debug)\b"
_MAGIC = re.compile(
    r"(?P<indent>\s*)(?P<target>[\w, ]+=\s*)?(?P<command>[%!?].*|[\w.*]+\?\??|(pip|conda|cd|ls|cat|mkdir|rm|run) .*)\s*"
)


def code_cells(file: Path) -> Iterator[tuple[int, str]]:
    """The number, among all cells, and the text of each code cell of ``file``. Raises ValueError if it is damaged."""
    try:
        notebook = json.loads(file.read_bytes())
        metadata = notebook.get("metadata", {})
        language = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get("name")
        if not (language or "python").lower().startswith("python"):
            return
        sheets = notebook.get("worksheets", [notebook])  # format 3 has sheets, and calls the source "input"
        for number, cell in enumerate((cell for sheet in sheets for cell in sheet["cells"]), 1):
            if cell["cell_type"] == "code":
                yield number, re.sub(r"\r\n?", "\n", "".join(cell.get("source", cell.get("input", ""))))
    except (KeyError, TypeError, AttributeError):
        raise ValueError("it is JSON, but has no list of cells as a notebook does") from None
    except ValueError as error:
        raise ValueError(f"it is not valid JSON in UTF-8 ({error})") from None


def _as_python(magic: re.Match[str]) -> str:
    start = magic["indent"] + (magic["target"] or "")
    if timed := re.fullmatch(r"%(?:time|timeit)\s+(?:-\w\s*\d*\s+)*(\w.*)", magic["command"]):
        return start + timed[1]
    if re.match(r"%?(run|pylab)\b", magic["command"]):  # these define names that cannot be seen
        return f"{magic['indent']}from . import *"
    return f"{start}..."


def parse_cell(text: str) -> ast.Module:
    """The tree of a cell's ``text`` without IPython's additions, on the same lines. Raises SyntaxError."""
    if text.lstrip().startswith("%%") and not re.match(_WITH_PYTHON, text.lstrip()):
        return parse("")
    lines = textwrap.dedent(text).split("\n")
    while True:
        try:
            return parse("\n".join(lines))
        except SyntaxError as error:
            # A line that starts with % may also continue an expression, so it is a magic only if the code before it
            # is complete. The parser's own position does not tell: it reports an open quote or bracket first.
            at = next((at for at, line in enumerate(lines) if _MAGIC.fullmatch(line) and _starts(lines, at)), None)
            if at is None or not (magic := _MAGIC.fullmatch(lines[at])):
                raise error from None
            continued, lines[at] = lines[at].endswith("\\"), _as_python(magic)
            while continued and (at := at + 1) < len(lines):
                continued, lines[at] = lines[at].endswith("\\"), ""


def _starts(lines: list[str], at: int) -> bool:
    """Whether line ``at`` begins a statement, and is not Python."""
    if re.match(r"\s*\w+ +[-+*/]?=[^%!]*$", lines[at]):  # as in `run = 1`
        return False
    try:
        parse("\n".join([*lines[:at], re.sub(r"\S.*", "pass", lines[at])]))
    except SyntaxError as error:
        return "expected 'except'" in error.msg
    return not (at and lines[at - 1].endswith("\\"))
