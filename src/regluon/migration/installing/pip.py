"""Runs pip, through its documented command line only."""

from __future__ import annotations

import json
import shlex
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from packaging.version import Version

COMMAND = (sys.executable, "-m", "pip")


class InstallError(Exception):
    """Why nothing was installed, in words for the user."""


def require_pip() -> None:
    python = shlex.quote(sys.executable)
    try:
        version = metadata.version("pip")
    except metadata.PackageNotFoundError:
        raise InstallError(
            f"This environment has no pip. Add it with `{python} -m ensurepip`, or with `uv pip install pip`."
        ) from None
    if Version(version) < Version("23"):  # where --report became stable
        raise InstallError(f"This needs pip 23 or later, and found {version}. Run `{python} -m pip install -U pip`.")


def output_of(*arguments: str) -> str:
    """What a pip command prints. Raises `InstallError` with pip's words if it fails."""
    done = subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise InstallError(f"pip failed:\n{done.stdout}{done.stderr}".rstrip())
    return done.stdout


@dataclass(frozen=True)
class Pip:
    """``pip install`` with the options and constraints that all steps of an installation share."""

    folder: Path
    options: list[str]
    option_lines: list[str]
    constraints: list[str]

    def dry_run(self, lines: Iterable[str], *arguments: str) -> list[dict[str, Any]]:
        """What pip would install for the lines of a requirements file and further arguments."""
        report = self.folder / "report.json"
        output_of(*self._arguments(lines), *arguments, "--dry-run", "--quiet", "--report", str(report))
        return json.loads(report.read_bytes())["install"]

    def install(self, lines: Iterable[str], *arguments: str) -> int:
        """Install without dependencies, with pip's output shown. Returns its exit status."""
        return subprocess.call([*COMMAND, *self._arguments(lines), *arguments, "--no-deps"])

    def _arguments(self, lines: Iterable[str]) -> list[str]:
        requirements, constraints = self.folder / "requirements.txt", self.folder / "constraints.txt"
        # The byte order mark makes pip read UTF-8 in any locale.
        requirements.write_text("\n".join([*self.option_lines, *lines]), encoding="utf-8-sig")
        constraints.write_text("\n".join(self.constraints), encoding="utf-8-sig")
        return ["install", *self.options, "-r", str(requirements), "-c", str(constraints)]
