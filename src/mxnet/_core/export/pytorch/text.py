"""Spells values as Python, and breaks long lines."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterable

WIDTH = 120
INDENT = "    "
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[][(){},]""")


def literal(value: object) -> str:
    if isinstance(value, tuple | list):
        return f"({listed(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, float) and not math.isfinite(value):
        return f"{'-' * (value < 0)}torch.{abs(value)}"
    if isinstance(value, str) and re.fullmatch(r"[\w.]*", value, re.ASCII):
        return f'"{value}"'
    return repr(value)


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def indented(lines: Iterable[str]) -> list[str]:
    return [INDENT + line if line else line for line in lines]


def _outer_brackets(line: str) -> list[list[int]]:
    """For each outermost pair, the positions of its opening, its own commas and its closing."""
    pairs: list[list[int]] = []
    depth = 0
    for token in _TOKEN.finditer(line):
        if token[0] in "([{":
            depth += 1
            if depth == 1:
                pairs.append([token.start()])
        elif token[0] in ")]},":
            if depth == 1:
                pairs[-1].append(token.start())
            depth -= token[0] != ","
    return pairs


def _with_brackets(line: str) -> str:
    """Brackets a long tuple that is returned or unpacked, so that it can be broken."""
    line = re.sub(r"^( *return )([\w.]+(?:, [\w.]+)+)$", r"\1(\2)", line)
    line = re.sub(r"^( *\w+(?:, \w+)+ = )(torch\.stack\(.*, \w+)$", r"\1(\2)", line)  # the results of a loop
    return re.sub(r"^( *)(\w+(?:, \w+){5,}) = ", r"\1(\2) = ", line)


def wrapped(line: str) -> list[str]:
    """A long statement, broken inside its widest brackets. A list of layers always gets a line for each."""
    line = _with_brackets(line) if len(line) > WIDTH else line
    has_layers = re.search(r"(nn\.Sequential|nn\.ModuleList|__init__)\(.*\), [\w.*\[]+\(", line)
    if (len(line) <= WIDTH and not has_layers) or not (pairs := _outer_brackets(line)):
        return [line]
    marks = max(pairs, key=lambda each: each[-1] - each[0])
    margin = line[: len(line) - len(line.lstrip())]
    head, inside, tail = line[: marks[0] + 1], line[marks[0] + 1 : marks[-1]], margin + line[marks[-1] :]
    if not inside:
        return [line]
    if len(marks) == 2 or (len(margin + INDENT + inside) <= WIDTH and not has_layers):
        return [head, *wrapped(margin + INDENT + inside), *wrapped(tail)]
    items = [line[start + 1 : end].strip() for start, end in itertools.pairwise(marks)]
    return [head, *(part for item in items if item for part in wrapped(f"{margin}{INDENT}{item},")), *wrapped(tail)]
