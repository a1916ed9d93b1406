"""The metadata of a package, whether it is installed or pip has found it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    requires: tuple[Requirement, ...] = ()
    extras: tuple[str, ...] = ()
    pin: str | None = None  # the requirement that installs just this one. None if it is installed
    compiled: bool = False

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    def needs(self, extras: Iterable[str]) -> list[Requirement]:
        """The requirements that apply on this machine, with these extras."""
        return [requirement for requirement in self.requires if applies(requirement, extras)]


def name_of(requirement: Requirement) -> str:
    return canonicalize_name(requirement.name)


def applies(requirement: Requirement, extras: Iterable[str] = ()) -> bool:
    marker = requirement.marker
    return marker is None or any(marker.evaluate({"extra": extra}) for extra in ("", *extras))


def installed(name: str) -> Package | None:
    try:
        found = metadata.distribution(name)
    except metadata.PackageNotFoundError:
        return None
    extras = tuple(found.metadata.get_all("Provides-Extra") or ())
    return Package(canonicalize_name(name), found.version, parse_requirements(found.requires or ()), extras)


def from_report(item: dict[str, Any]) -> Package:
    """A package from an item of pip's installation report."""
    facts, source = item["metadata"], item["download_info"]
    name, url = canonicalize_name(facts["name"]), source["url"]
    compiled = url.endswith(".whl") and not url.endswith("-any.whl")
    if repository := source.get("vcs_info"):
        url = f"{repository['vcs']}+{url}@{repository['commit_id']}"
    if subdirectory := source.get("subdirectory"):
        url += f"#subdirectory={subdirectory}"
    pin = f"{name} @ {url}" if item["is_direct"] else f"{name}=={facts['version']}"
    requires = parse_requirements(facts.get("requires_dist", ()))
    return Package(name, facts["version"], requires, tuple(facts.get("provides_extra", ())), pin, compiled)


def parse_requirements(lines: Iterable[str]) -> tuple[Requirement, ...]:
    requirements = []
    for line in lines:
        try:
            requirements.append(Requirement(line))
        except InvalidRequirement:  # pip before 24.1 takes versions such as >=1.5.*, so keep the name and marker
            name, _, marker = line.partition(";")
            with suppress(InvalidRequirement):
                bare = name.translate(str.maketrans("(<>=!~", "      ")).split()[0]
                requirements.append(Requirement(f"{bare};{marker}" if marker else bare))
    return tuple(requirements)
