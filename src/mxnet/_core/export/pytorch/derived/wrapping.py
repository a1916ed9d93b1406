"""Breaks the lines of generated code that are too long, at their brackets."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

WIDTH = 120
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*|[][(){},]| for | if | else """)


def wrapped(text: str) -> str:
    return "".join(f"{part}\n" for line in text.splitlines() for part in _broken(line))


def _outermost(line: str) -> Iterator[re.Match[str]]:
    """The tokens that are not within brackets."""
    depth = 0
    for token in _TOKEN.finditer(line):
        depth -= token[0] in ")]}"
        if depth == 0:
            yield token
        depth += token[0] in "([{"


def _broken(line: str, is_bracketed: bool = False) -> list[str]:
    if len(line) <= WIDTH:
        return [line]
    indent, tokens = " " * (len(line) - len(line.lstrip())), list(_outermost(line))
    if tokens and tokens[-1][0].startswith("#") and (code := line[: tokens[-1].start()].rstrip()):
        return [indent + tokens[-1][0], *_broken(code)]
    if is_bracketed:
        clauses = [token.start() for token in tokens if token[0].startswith(" ")]
        commas = [token.end() for token in tokens if token[0] == "," and token.end() < len(line)]
        if cuts := clauses if any(token[0] == " for " for token in tokens) else commas or clauses:
            return _filled(
                [line[start:end].strip() for start, end in zip([0, *cuts], [*cuts, None], strict=True)], indent
            )
    pairs = [
        (opening.end(), closing.start())
        for opening, closing in itertools.pairwise(tokens)
        if opening[0] in "([{" and closing.start() > opening.end()
    ]
    if not pairs:
        return [line]
    start, end = max(pairs, key=lambda pair: pair[1] - pair[0])
    inner = _broken(f"{indent}    {line[start:end]}", is_bracketed=True)
    return [*_broken(line[:start]), *inner, indent + line[end:]]


def _filled(parts: list[str], indent: str) -> list[str]:
    lines = [indent + parts[0]]
    for part in parts[1:]:
        if len(lines[-1]) + 1 + len(part) <= WIDTH:
            lines[-1] += f" {part}"
        else:
            lines.append(indent + part)
    return [each for line in lines for each in _broken(line)]
