"""The standard library's removed functions and methods that have no equal today. Each is named as it was."""

from __future__ import annotations

import sys
import time
from typing import Any, NamedTuple

clock = time.perf_counter if sys.platform == "win32" else time.process_time


class ArgSpec(NamedTuple):
    args: list[str]
    varargs: str | None
    keywords: str | None
    defaults: tuple[Any, ...] | None


def getargspec(func: Any) -> ArgSpec:
    import inspect

    full = inspect.getfullargspec(func)
    if full.kwonlyargs:
        raise ValueError(f"getargspec() cannot describe the keyword-only parameters of {func!r}. Use getfullargspec().")
    return ArgSpec(full.args, full.varargs, full.varkw, full.defaults)


def gcd(a: Any, b: Any) -> Any:
    # Unlike math.gcd, it took fractions, and its result had the sign of b.
    return gcd(b, a % b) if b else a


def getchildren(self: Any) -> list[Any]:
    return list(self)


def unescape(self: Any, s: str) -> str:
    import html

    return html.unescape(s)
