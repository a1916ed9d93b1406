"""What an inspection gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass
class Listing:
    title: str
    columns: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]


@dataclass
class Findings:
    summary: str
    listings: list[Listing] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
