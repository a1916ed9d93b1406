"""Follows the requirements one level at a time, to find the packages that ask for MXNet or for old versions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from packaging.requirements import Requirement

from regluon.migration.installing.packages import Package, from_report, installed, name_of
from regluon.migration.installing.pip import InstallError, Pip
from regluon.migration.installing.policy import Policy, unpinned


class Survey:
    """A first choice of versions, made without backtracking. pip's resolver has the last word."""

    def __init__(self, policy: Policy, roots: list[Requirement], found: list[Package], limits: list[Requirement]):
        self.policy, self.roots, self.limits = policy, roots, limits
        self.chosen = {package.name: package for package in found}
        self.asked: dict[str, list[Requirement]] = {}

    def unmet(self) -> list[Requirement]:
        """Follow what is chosen or installed, and return the requirements that neither meets."""
        tried = set()
        while True:
            self._follow()
            names = [name for name in self.asked if not self._fits(self.chosen.get(name))]
            present = [package for package in map(installed, names) if package and self._fits(package)]
            present = [package for package in present if package.name not in tried]
            if not present:
                return [requirement for name in names for requirement in self.asked[name]]
            tried |= {package.name for package in present}
            self.chosen |= {package.name: package for package in present}

    def complete(self, pip: Pip) -> InstallError | None:
        """Ask pip for what is unmet until nothing is. Returns the failure that ended it early, if any."""
        queries: list[set[str]] = []
        while (query := set(map(_without_marker, self.unmet()))) and query not in queries:
            queries.append(query)
            try:
                found = map(from_report, pip.dry_run(sorted(query), "--no-deps"))
            except InstallError as error:
                return error
            self.chosen |= {package.name: package for package in found}
        return None

    def needs(self) -> Iterator[tuple[Package, Requirement]]:
        """Each requirement of each package that is wanted."""
        for name in self.asked:
            if package := self.chosen.get(name):
                yield from ((package, requirement) for requirement in package.needs(self._extras(name)))

    def _follow(self) -> None:
        self.asked = defaultdict(list)
        pending = list(self.roots)
        while pending:
            requirement = pending.pop()
            name = name_of(requirement)
            if self.policy.waives(requirement):
                requirement = unpinned(requirement)
            if self.policy.holds(name) or requirement in self.asked[name]:
                continue
            self.asked[name].append(requirement)
            if package := self.chosen.get(name):
                pending += package.needs(requirement.extras)

    def _extras(self, name: str) -> set[str]:
        return {extra for requirement in self.asked[name] for extra in requirement.extras}

    def _fits(self, package: Package | None) -> bool:
        if package is None:
            return False
        wanted = [*self.asked[package.name], *(limit for limit in self.limits if name_of(limit) == package.name)]
        if package.pin is None and any(requirement.url for requirement in wanted):
            return False
        return all(requirement.specifier.contains(package.version, prereleases=True) for requirement in wanted)


def _without_marker(requirement: Requirement) -> str:
    return (
        f"{requirement.name} @ {requirement.url}" if requirement.url else f"{requirement.name}{requirement.specifier}"
    )
