"""Python source as a syntax tree, or the reason why it has none."""

from __future__ import annotations

import ast
import re
import warnings
from pathlib import Path

from regluon.migration.check.findings import Kind, Level, Occurrence, Place
from regluon.migration.check.python2 import PYTHON_2

_INVALID = Kind(
    Level.CANNOT_RUN,
    "syntax",
    "This Python cannot compile the code.",
    "Correct it and check again: the rest of that file or cell was not checked.",
)
_OLD_SYNTAX = PYTHON_2._replace(
    message="This is the syntax of Python 2.",
    remedy="Convert it (`pip install fissix`, then `python -m fissix -w FILE`) and check again: the rest of that file "
    "or cell was not checked.",
)
_OLD_MESSAGES = r"Missing parentheses in call|multiple exception types|leading zeros|parameters cannot be parenth"
_OLD_LINES = r"""^\s*(print|exec)\s+[^\s=(]|^\s*raise\s+[\w.]+\s*,|`.+`|<>|\bur['"]|\b(0x[\da-fA-F]+|\d+)L\b"""


def parse(source: str | bytes) -> ast.Module:
    """The tree of ``source``, whose bytes are decoded as Python does it. Raises SyntaxError."""
    with warnings.catch_warnings(action="ignore"):  # such as for old escapes in strings, which still work
        try:
            return ast.parse(source)
        except ValueError as error:
            raise SyntaxError(str(error)) from None


def parse_file(file: Path) -> ast.Module:
    """The tree of the Python ``file``. Raises SyntaxError, also for what only the compiler refuses."""
    source = file.read_bytes()
    if b"\0" in source:
        raise SyntaxError("it holds NUL bytes, as UTF-16 does. Save it as UTF-8")
    tree = parse(source)
    with warnings.catch_warnings(action="ignore"):
        compile(source, "<checked>", "exec", dont_inherit=True)
    return tree


def syntax_fault(error: SyntaxError, cell: int = 0) -> Occurrence:
    """What to report for ``error``, which arose in this ``cell`` of a notebook or in a file."""
    text = (error.text or "").strip()
    place = Place(cell, max(error.lineno or 1, 1))
    if re.search(_OLD_MESSAGES, error.msg) or ("invalid" in error.msg and re.search(_OLD_LINES, text)):
        return Occurrence(_OLD_SYNTAX, place, text[:60] or error.msg)
    return Occurrence(_INVALID, place, error.msg)
