"""What a check finds, and where."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import NamedTuple


class Level(Enum):
    """How much a finding matters, the gravest first."""

    CANNOT_RUN = "cannot run"
    NOT_READ = "not read"
    NEEDS_INSTALL = "needs regluon install"
    NEEDS_RUN = "needs regluon run"
    DEPARTURE = "may give other results"

    @property
    def heading(self) -> str:
        """How the report names it."""
        return self.value.capitalize()


class Kind(NamedTuple):
    """One cause of findings. ``name`` is a short word for it, for programs that read the report."""

    level: Level
    name: str
    message: str
    remedy: str


class Place(NamedTuple):
    """A ``line`` of a file or of a notebook's ``cell``. Both count from 1, and ``cell`` is 0 outside notebooks."""

    cell: int
    line: int


class Occurrence(NamedTuple):
    """One ``subject``, such as a name, that has a fault of this ``kind`` at this ``place``."""

    kind: Kind
    place: Place
    subject: str


@dataclass(frozen=True)
class Finding:
    """All occurrences of one ``kind`` in one ``file``, in the file's order."""

    file: Path
    kind: Kind
    occurrences: tuple[Occurrence, ...]


def gather(file: Path, occurrences: Iterable[Occurrence]) -> list[Finding]:
    """One finding for each kind among the ``occurrences`` of ``file``."""
    by_kind: dict[Kind, list[Occurrence]] = {}
    for each in sorted(set(occurrences), key=lambda each: (each.place, each.subject, each.kind.message)):
        by_kind.setdefault(each.kind, []).append(each)
    return [Finding(file, kind, tuple(found)) for kind, found in by_kind.items()]


def not_read(cause: str) -> Occurrence:
    """The occurrence for a file that could not be checked, because of ``cause``."""
    kind = Kind(Level.NOT_READ, "unreadable", "These could not be read, so they were not checked.", "Repair them.")
    return Occurrence(kind, Place(0, 1), cause)
