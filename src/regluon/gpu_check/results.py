"""What is to be checked, and what was found, as plain data."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Status = Literal["passed", "failed", "skipped"]
# A worker's exit statuses.
REFUSED = 3
DEVICE_LOST = 4


class Part(NamedTuple):
    title: str
    source: str  # "module:function"
    seconds: float  # its share of the time limit; what it leaves goes to the parts after it
    autotune: bool = False  # whether cuDNN times its algorithms for each new shape, which is slow


class Outcome(NamedTuple):
    name: str
    status: Status
    text: str  # the figures, the error, or why it was skipped


@dataclass
class PartResult:
    part: Part
    outcomes: list[Outcome] = field(default_factory=list)
    planned: int = 0
    problems: list[str] = field(default_factory=list)  # those of the process, and not of one check
    seconds: float | None = None  # None until it has ended

    def having(self, status: Status) -> list[Outcome]:
        return [each for each in self.outcomes if each.status == status]

    @property
    def unreached(self) -> int:
        return self.planned - len(self.outcomes)

    @property
    def verdict(self) -> str:
        if self.problems or self.having("failed"):
            return "FAILED"
        if self.seconds is None:
            return "not finished"
        return "passed" if self.having("passed") and not self.unreached else "FAILED"
