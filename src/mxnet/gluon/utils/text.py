"""Pieces of printed forms and messages."""

from __future__ import annotations

from collections.abc import Iterable


def _indent(s_: str, numSpaces: int) -> str:
    """The text with every line but the first indented."""
    return s_.replace("\n", "\n" + " " * numSpaces)


def _brief_print_list(lst: Iterable[object], limit: int = 7) -> str:
    """The items in quotes, with dots in place of the middle ones if there are more than ``limit``."""
    quoted = [f"'{item}'" for item in lst]
    if len(quoted) > limit:
        quoted[limit // 2 : len(quoted) - (limit + 1) // 2] = ["..."]
    return ", ".join(quoted)
