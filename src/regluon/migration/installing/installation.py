"""The steps of ``regluon install``."""

from __future__ import annotations

import importlib
import subprocess
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from regluon.migration.installing.packages import Package, applies, from_report, installed, name_of
from regluon.migration.installing.pip import COMMAND, InstallError, Pip, output_of, require_pip
from regluon.migration.installing.policy import Policy, is_mxnet, mxnet_version, unpinned
from regluon.migration.installing.request import Entry, Request, read_request
from regluon.migration.installing.stand_ins import forget_source, relax_installed, write_wheel
from regluon.migration.installing.survey import Survey

# These are about what the user named. Applied to dependencies, they would reach NumPy and PyTorch.
_REINSTALL = ("--force-reinstall", "--ignore-installed")


def install(arguments: list[str], unpin: list[str]) -> int:
    """Do what ``pip install`` does with the arguments, and return its exit status."""
    require_pip()
    request = read_request(arguments)
    if not request.entries:
        raise InstallError("There is nothing to install. Name packages, or a file that lists some with -r.")
    with TemporaryDirectory(prefix="regluon-install-") as folder:
        return _Installation(request, Policy(unpin), Path(folder)).run()


class _Installation:
    def __init__(self, request: Request, policy: Policy, folder: Path) -> None:
        self.policy, self.folder, self.options = policy, folder, request.options
        self.mxnet: dict[str, list[SpecifierSet]] = defaultdict(list, mxnet=[])
        self.hashed = "--require-hashes" in request.options + request.option_lines or any(
            entry.hashed for entry in request.entries
        )
        self.entries = [kept for entry in request.entries if (kept := self._screen(entry))]
        constraints = [entry for entry in request.constraints if self._constrains(entry.requirement)]
        self.limits = [entry.requirement for entry in constraints if entry.requirement]
        self.reinstall = [option for option in request.options if option in _REINSTALL]
        shared = [option for option in request.options if option not in _REINSTALL]
        self.pip = Pip(
            folder, shared, request.option_lines, [*(entry.line for entry in constraints), *policy.constraints()]
        )

    def run(self) -> int:
        lines, arguments = _as_input(self.entries)
        packages: dict[str, Package] = {}
        if self.entries:
            survey, direct = self._survey_entries()
            follows = "--no-deps" not in self.options
            if follows and self.hashed and (unlisted := survey.unmet()):
                names = ", ".join(sorted({requirement.name for requirement in unlisted}))
                raise InstallError(f"With hashes, every requirement must be listed. These are not: {names}.")
            resolves = follows and not self.hashed
            failure = survey.complete(self.pip) if resolves else None
            waived = self._review(survey)
            packages = self._resolve(survey, waived | direct, failure) if resolves else survey.chosen
            if resolves:
                lines += [self._pin(package) for name, package in packages.items() if name not in direct]
            if status := self.pip.install(filter(None, lines), *arguments, *self.reinstall):
                return status
        if "--dry-run" not in self.options:
            importlib.invalidate_caches()
            for name in filter(installed, packages):
                relax_installed(name, self.policy)
            self._register_mxnet()
            self._show_conflicts()
        return 0

    def _screen(self, entry: Entry) -> Entry | None:
        """What pip is given in place of an entry."""
        requirement = entry.requirement
        if requirement is None:
            return entry
        if not applies(requirement):
            return None
        name, waived = name_of(requirement), self._waive(requirement, entry.origin)
        if name in self.policy.kept and not waived:
            version = self.policy.kept[name]
            if not requirement.specifier.contains(version, prereleases=True):
                raise InstallError(
                    f"{entry.origin} asks for {requirement}, but {name} stays at {version}. Upgrade it with pip first."
                )
            _say(f"{entry.origin} asks for {requirement}: {name} stays at {version}.")
        if self.policy.holds(name) or (waived and self.hashed and installed(name)):
            return None
        return Entry(entry.origin, unpinned(requirement), str(unpinned(requirement))) if waived else entry

    def _constrains(self, requirement: Requirement | None) -> bool:
        if requirement is None:
            return True
        return applies(requirement) and not is_mxnet(requirement.name) and not self.policy.waives(requirement)

    def _waive(self, requirement: Requirement, origin: str) -> bool:
        self.policy.refuse_other_mxnet(requirement, origin)
        if not self.policy.waives(requirement):
            return False
        _say(self.policy.explain(requirement, origin))
        if is_mxnet(requirement.name):
            self.mxnet[name_of(requirement)].append(requirement.specifier)
        return True

    def _survey_entries(self) -> tuple[Survey, set[str]]:
        """A survey of what the user named, and the names of those that were given as a path or a URL."""
        lines, arguments = _as_input(self.entries)
        report = self.pip.dry_run(lines, *arguments, *self.reinstall, "--no-deps")
        found = list(map(from_report, report))
        roots = [entry.requirement for entry in self.entries if entry.requirement]
        direct = {name_of(entry.requirement) for entry in self.entries if entry.requirement and entry.direct}
        for item, package in zip(report, found, strict=True):
            if self.policy.holds(package.name):
                raise InstallError(f"{item['download_info']['url']} would replace {package.name}. Leave it out.")
            roots.append(Requirement(f"{package.name}[{','.join(item.get('requested_extras', ()))}]"))
            if item["is_direct"]:
                direct.add(package.name)
        # pip leaves out of its report what is installed already.
        present = filter(None, (installed(root.name) for root in roots))
        survey = Survey(self.policy, roots, [*present, *found], self.limits)
        survey.unmet()
        return survey, direct

    def _review(self, survey: Survey) -> set[str]:
        """Say which of the packages' requirements are waived, and return those packages' names."""
        names = set()
        for package, requirement in survey.needs():
            if self._waive(requirement, str(package)):
                names.add(package.name)
                if package.compiled and name_of(requirement) == "numpy":
                    _say(f"{package} is compiled, and may not load with this NumPy. Then add --unpin {package.name}.")
        return names

    def _resolve(self, survey: Survey, replaced: set[str], failure: InstallError | None) -> dict[str, Package]:
        """Let pip resolve, with stand-ins for the `replaced` packages. Returns what is wanted, by name."""
        real = {name: survey.chosen[name] for name in sorted(replaced)}
        wheels = []
        for name, package in real.items():
            stand_in = replace(package, requires=tuple(self.policy.relaxed(package)))
            extras = ",".join(extra for root in survey.roots if name_of(root) == name for extra in root.extras)
            wheels.append(f"{name}[{extras}] @ {write_wheel(self.folder / 'resolving', stand_in).as_uri()}")
        named = [entry for entry in self.entries if not entry.direct]
        lines, arguments = _as_input(named)
        try:
            report = self.pip.dry_run([*wheels, *lines], *arguments)
        except InstallError as error:
            hint = "If a pinned version is too old for this Python, --unpin NAME lets pip choose another."
            raise InstallError(f"{failure or error}\n{hint}") from None
        # Pinned too, or --upgrade would take a version that the resolver turned down.
        present = filter(None, (installed(entry.requirement.name) for entry in named if entry.requirement))
        packages = {package.name: package for package in [*present, *map(from_report, report)]} | real
        return {name: package for name, package in packages.items() if not self.policy.holds(name)}

    def _pin(self, package: Package) -> str:
        named = any(entry.requirement and name_of(entry.requirement) == package.name for entry in self.entries)
        return package.pin or (f"{package.name}=={package.version}" if named else "")

    def _register_mxnet(self) -> None:
        """Install a stand-in under each name, at a version that was asked for, so that plain pip finds it met too."""
        folder, pins = self.folder / "mxnet", []
        for name, specifiers in self.mxnet.items():
            together = SpecifierSet(",".join(map(str, specifiers)))
            present = installed(name)
            if present and together.contains(present.version, prereleases=True):
                continue
            version = mxnet_version(together) or mxnet_version(specifiers[0])
            write_wheel(folder, Package(name, str(version), (Requirement("regluon"),)))
            pins.append(f"{name}=={version}")
        if pins:
            where = [option for option in self.options if option in ("--user", "--break-system-packages")]
            # By path, as a configured --find-links could offer the real wheel under the same name and version.
            output_of("install", "--no-deps", "--no-index", *where, *map(str, folder.iterdir()))
            importlib.invalidate_caches()
            for pin in pins:
                forget_source(pin.partition("==")[0])
            _say(f"pip now lists {', '.join(pins)}: metadata only, which stands for Regluon.")

    def _show_conflicts(self) -> None:
        """pip warns of conflicts with other installed packages, but not under --no-deps."""
        check = subprocess.run([*COMMAND, "check"], capture_output=True, text=True, errors="replace")
        if check.returncode:
            _say(f"pip check reports:\n{check.stdout.rstrip()}")


def _as_input(entries: list[Entry]) -> tuple[list[str], list[str]]:
    return [entry.line for entry in entries], [argument for entry in entries for argument in entry.arguments]


def _say(text: str) -> None:
    print(text, flush=True)
