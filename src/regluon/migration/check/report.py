"""A check's result, for people and for programs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from regluon.migration.check.findings import Finding, Kind, Level

_SUBJECTS_SHOWN = 4


@dataclass(frozen=True)
class Report:
    """The ``findings`` in a project, of which ``files`` files were read."""

    files: int
    findings: list[Finding]

    def files_at(self, level: Level) -> int:
        """How many files have a finding of this ``level``."""
        return len({finding.file for finding in self.findings if finding.kind.level is level})

    @property
    def exit_status(self) -> int:
        """1 if something cannot run, or else 2 if a file could not be read, or else 0."""
        return 1 if self.files_at(Level.CANNOT_RUN) else 2 if self.files_at(Level.NOT_READ) else 0

    def by_kind(self) -> Iterator[tuple[Kind, list[Finding]]]:
        """The findings of each kind, the gravest kinds first."""
        kinds = dict.fromkeys(finding.kind for finding in self.findings)
        for kind in sorted(kinds, key=lambda kind: (list(Level).index(kind.level), kind.name)):
            yield kind, [finding for finding in self.findings if finding.kind == kind]

    def summary(self) -> str:
        """The last line of the report."""
        counts = [f'{count:,} under "{level.heading}"' for level in Level if (count := self.files_at(level))]
        files = f"{self.files:,} file{'s' * (self.files != 1)}"
        if not counts:
            return f"Checked {files}. No problem found."
        verdict = "" if self.exit_status else " Found nothing that cannot run."
        return f"Checked {files}: {', '.join(counts)}.{verdict}"

    def as_json(self) -> dict[str, Any]:
        """The report as plain data, with every occurrence."""
        findings = [
            {
                "file": str(finding.file),
                "level": kind.level.name.lower(),
                "kind": kind.name,
                "message": kind.message,
                "remedy": kind.remedy,
                "occurrences": [
                    {"cell": each.place.cell or None, "line": each.place.line, "subject": each.subject}
                    for each in finding.occurrences
                ],
            }
            for kind, findings in self.by_kind()
            for finding in findings
        ]
        return {"files": self.files, "can_run": not self.files_at(Level.CANNOT_RUN), "findings": findings}


def describe(finding: Finding) -> str:
    """One line for ``finding``: where it first occurs, and its subjects."""
    first = finding.occurrences[0].place
    subjects = list(dict.fromkeys(each.subject for each in finding.occurrences))
    listed = ", ".join(subjects[:_SUBJECTS_SHOWN])
    if len(subjects) > _SUBJECTS_SHOWN:
        listed += f" and {len(subjects) - _SUBJECTS_SHOWN} more"
    lines = len({each.place for each in finding.occurrences})
    cell = f"cell {first.cell}:" if first.cell else ""
    return f"{finding.file}:{cell}{first.line}: {listed}{f' (on {lines} lines)' * (lines > 1)}"
