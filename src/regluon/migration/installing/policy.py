"""Which requirements count as met, and which version pins are set aside."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from importlib import metadata

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from regluon.migration.installing.packages import Package, installed, name_of
from regluon.migration.installing.pip import InstallError

_MXNET = re.compile(r"(aws-|apache-)?mxnet(-?(cu(da)?-?\d+|mkl(dnn)?|native|noarch|gcc\d+|tensorrt|win|cpu|gpu))*")
_RELEASES = [f"1.{minor}.{patch}" for minor in range(9, -1, -1) for patch in (1, 0)]
_KEPT = ("regluon", "numpy", "torch")


def is_mxnet(name: str) -> bool:
    """Whether a distribution is a build of Apache MXNet, as mxnet-cu102 is and mxnet-model-server is not."""
    return _MXNET.fullmatch(canonicalize_name(name)) is not None


def mxnet_version(specifier: SpecifierSet) -> str | None:
    """A 1.x version that meets the specifier: 1.9.1 if that does."""
    named = sorted(str(version) for clause in specifier if (version := _version(clause.version)) and version.major == 1)
    return next((version for version in [*_RELEASES, *named] if specifier.contains(version, prereleases=True)), None)


def unpinned(requirement: Requirement) -> Requirement:
    bare = copy(requirement)
    bare.specifier, bare.url = SpecifierSet(), None
    return bare


class Policy:
    """Judges requirements against what is installed. The pins on the names in `unpin` are set aside too."""

    def __init__(self, unpin: Iterable[str]) -> None:
        self.unpin = {canonicalize_name(name) for name in unpin}
        self.kept: dict[str, str] = {name: metadata.version(name) for name in _KEPT if installed(name)}
        self.needed = _needed_by_regluon()

    def holds(self, name: str) -> bool:
        """Whether pip must never install this distribution."""
        return name in self.kept or is_mxnet(name)

    def constraints(self) -> list[str]:
        ranges = [f"{name}{specifier}" for name, specifier in self.needed.items() if specifier]
        return ranges + [f"{name}=={version}" for name, version in self.kept.items()]

    def waives(self, requirement: Requirement) -> bool:
        """Whether the requirement's version is to be overlooked."""
        name = name_of(requirement)
        if is_mxnet(name):
            return mxnet_version(requirement.specifier) is not None
        if name in self.unpin:
            return bool(requirement.specifier)
        if name in self.kept:
            return bool(requirement.url) or _only_older(requirement.specifier, self.kept[name])
        floors = [clause.version for clause in self.needed.get(name, ()) if clause.operator in (">=", "==", "~=")]
        return any(_only_older(requirement.specifier, floor.removesuffix(".*")) for floor in floors)

    def refuse_other_mxnet(self, requirement: Requirement, origin: str) -> None:
        if is_mxnet(requirement.name) and not self.waives(requirement):
            raise InstallError(
                f"{origin} asks for {requirement}, which no MXNet 1.x meets. Regluon has the API of MXNet 1.9.1, not "
                "that of 0.x or 2. Choose a release made for 1.x, or change the requirement to try it anyway."
            )

    def explain(self, requirement: Requirement, origin: str) -> str:
        """What becomes of a requirement that is waived."""
        name = name_of(requirement)
        if is_mxnet(name):
            outcome = "Regluon meets it."
        elif name == "numpy":
            outcome = f"NumPy stays at {self.kept[name]}. `regluon run` restores the behaviour of old NumPy."
        elif name in self.kept:
            outcome = f"{name} stays at {self.kept[name]}."
        elif name in self.unpin:
            outcome = "the version is ignored, by --unpin."
        else:
            outcome = f"the version is ignored, as Regluon needs {name}{self.needed[name]}."
        return f"{origin} asks for {requirement.name}{requirement.specifier}: {outcome}"

    def relaxed(self, package: Package) -> list[Requirement]:
        """The package's requirements as pip's resolver is to see them."""
        others = [requirement for requirement in package.requires if not is_mxnet(requirement.name)]
        return [unpinned(requirement) if self.waives(requirement) else requirement for requirement in others]


def _needed_by_regluon() -> dict[str, SpecifierSet]:
    """The versions that Regluon and its dependencies accept. An old pin must not take them away."""
    needed: dict[str, SpecifierSet] = defaultdict(SpecifierSet)
    pending = ["regluon"]
    while pending:
        package = installed(pending.pop())
        for requirement in package.needs(()) if package else ():
            name = name_of(requirement)
            if name not in needed:
                pending.append(name)
            needed[name] &= requirement.specifier
    return {name: specifier for name, specifier in needed.items() if name not in _KEPT}


def _only_older(specifier: SpecifierSet, version: str) -> bool:
    """Whether the specifier rules out this version and all later ones."""
    return any(
        clause.operator in ("<", "<=", "==", "===", "~=")
        and not clause.contains(version, prereleases=True)
        and (bound := _version(clause.version)) is not None
        and Version(bound.base_version) <= Version(Version(version).base_version)
        for clause in specifier
    )


def _version(text: str) -> Version | None:
    try:
        return Version(text.removesuffix(".*"))
    except InvalidVersion:
        return None
