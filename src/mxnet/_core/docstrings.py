"""Lets several docstrings share a passage, such as the parameters that a family of layers has in common."""

from __future__ import annotations

import inspect
import re
import textwrap
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def fill_doc(**passages: str) -> Callable[[T], T]:
    """A decorator that replaces each line ``{name}`` of a docstring by that passage, at the line's indentation."""

    def passage_for(line: re.Match[str]) -> str:
        return textwrap.indent(inspect.cleandoc(f"\n{passages[line[2]]}"), line[1])

    def fill(target: T) -> T:
        if target.__doc__:  # python -OO drops them
            target.__doc__ = re.sub(r"^( *)\{(\w+)\}$", passage_for, target.__doc__, flags=re.MULTILINE)
        return target

    return fill
