"""The report, in Markdown."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from mxnet._core.formats.atomic import atomic_write
from regluon.gpu_check.results import PartResult

REHEARSAL = (
    "> **This ran on the simulated device, not on a GPU.** That device computes on the CPU, so its timings say nothing "
    "of a GPU, and a pass shows only that the check runs. A rehearsal uses smaller sizes, fewer models and a sample of "
    "each table."
)
_FAILURES_IN_FULL = 40  # of each part; the others are named


@dataclass
class Report:
    command: str
    rehearsal: bool
    results: list[PartResult]
    started: datetime = field(default_factory=lambda: datetime.now().astimezone())

    @property
    def passed(self) -> bool:
        return {each.verdict for each in self.results} == {"passed"}

    def summary(self) -> str:
        where = "on the simulated device" if self.rehearsal else "on gpu(0)"
        if self.passed:
            return f"Passed {where}: {sum(len(each.having('passed')) for each in self.results):,} checks."
        failed = [each.part.title for each in self.results if each.verdict == "FAILED"]
        return f"FAILED {where}: {'; '.join(failed)}." if failed else f"Not finished {where}."

    def line(self, result: PartResult) -> str:
        return f"{result.verdict:<7} {result.part.title}: {_counts(result)}, in {result.seconds:.0f} s"

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path, "w") as file:
            file.write("\n\n".join(self._paragraphs()) + "\n")

    def _paragraphs(self) -> Iterator[str]:
        yield from ("# GPU check: a rehearsal", REHEARSAL) if self.rehearsal else ("# GPU check",)
        seconds = sum(each.seconds or 0 for each in self.results)
        yield f"**{self.summary()}**"
        yield f"`{self.command}` started at {self.started:%Y-%m-%d %H:%M %z} and ran for {seconds:.0f} s."
        rows = [
            (each.part.title, each.verdict, *(("", "") if each.seconds is None else (_counts(each), _time(each))))
            for each in self.results
        ]
        yield _table(("Part", "Verdict", "Checks", "Time"), rows)
        for each in self.results:
            if details := list(_details(each)):
                yield from (f"## {each.part.title}", *details)


def _time(result: PartResult) -> str:
    return f"{result.seconds:.1f} s"


def _counts(result: PartResult) -> str:
    counts = Counter[str](each.status for each in result.outcomes)
    counts["not reached"] = result.unreached
    words = [word for word in ("passed", "failed", "skipped", "not reached") if counts[word] or word == "passed"]
    return ", ".join(f"{counts[word]:,} {word}" for word in words)


def _details(result: PartResult) -> Iterator[str]:
    for problem in result.problems:
        yield from ("**Failed:**", textwrap.indent(problem, "    "))
    for place, failure in enumerate(result.having("failed")):
        yield f"**Failed:** `` {failure.name} ``"
        if place < _FAILURES_IN_FULL:
            yield textwrap.indent(failure.text, "    ")
    if figures := [(each.name, each.text) for each in result.having("passed") if each.text]:
        yield _table(("Check", "Found"), figures)
    for reason, count in Counter(each.text for each in result.having("skipped")).items():
        yield f"{count:,} skipped: {reason}"


def _table(head: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [head, ("---",) * len(head), *rows]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|").replace("<", "&lt;")
