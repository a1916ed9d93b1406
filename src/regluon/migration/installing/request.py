"""Reads pip's arguments and requirements files, far enough to know which package each entry names."""

from __future__ import annotations

import getopt
import json
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urljoin

import requests
from packaging.requirements import InvalidRequirement, Requirement

from regluon.migration.installing.pip import InstallError, output_of

# pip takes these, but its help does not list them.
_UNLISTED = ("default-timeout=", "no-use-pep517", "no-user", "local-log=", "log-file=", "pypi-url=")
_ELSEWHERE = ("--target", "--prefix", "--root", "--python")
_UNREAD = ("--group", "--requirements-from-script")


@dataclass(frozen=True)
class Entry:
    """A requirement as the user wrote it: a `line` of a file, or `arguments` of the command."""

    origin: str
    requirement: Requirement | None  # None for a folder or URL whose name only pip can find out
    line: str = ""
    arguments: tuple[str, ...] = ()
    direct: bool = False  # it gives a path or a URL

    @property
    def hashed(self) -> bool:
        return "--hash" in self.line


@dataclass
class Request:
    """The arguments of ``pip install``, with nested files read. Options have their long names."""

    options: list[str] = field(default_factory=list)
    option_lines: list[str] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    constraints: list[Entry] = field(default_factory=list)


def read_request(arguments: list[str]) -> Request:
    reader = _Reader()
    reader.read_arguments(arguments)
    return reader.request


class _Reader:
    def __init__(self) -> None:
        self.request = Request()
        # The installed pip knows best which options it has, and which of them take a value.
        listed = re.findall(r"^  (?:-(\w), )?--([\w-]+)( <)?", output_of("install", "--help"), re.MULTILINE)
        self.short = "".join(letter + ":" * bool(value) for letter, _, value in listed if letter)
        self.long = list({*(name + "=" * bool(value) for _, name, value in listed), *_UNLISTED})
        self.long_names = {f"-{letter}": f"--{name}" for letter, name, _ in listed if letter}

    def read_arguments(self, arguments: list[str]) -> None:
        origin = "the command line"
        options, names = self._parse(arguments, origin)
        self.request.entries += [_entry(name, origin, arguments=(name,)) for name in names]
        for option, value in options:
            if option in _ELSEWHERE:
                raise InstallError(f"{option} is not supported: packages go into the environment that Regluon is in.")
            if option in _UNREAD:
                raise InstallError(f"{option} is not supported. List its requirements in a file, and use -r.")
            if option in ("--requirement", "--constraint"):
                self._read_file(value, option == "--constraint", ())
            elif option == "--editable":
                self.request.entries.append(_entry(value, origin, arguments=("-e", value)))
            else:
                self.request.options.append(f"{option}={value}" if f"{option[2:]}=" in self.long else option)

    def _read_file(self, path: str, constraints: bool, parents: tuple[str, ...]) -> None:
        identity = path if _is_url(path) else os.path.realpath(path)
        if identity in parents:
            raise InstallError(f"{path} includes itself, through -r or -c in {parents[-1]}.")
        entries = self.request.constraints if constraints else self.request.entries
        for number, line in _logical_lines(_text_of(path)):
            origin = f"{path}:{number}"
            if not line.startswith("-"):
                entries.append(_entry(re.split(r"\s+-[-C]", line)[0], origin, line=line))
                continue
            try:
                options, _ = self._parse(shlex.split(line), origin)
            except ValueError as error:
                raise InstallError(f"{origin}: {error}, in {line!r}.") from None
            if editable := dict(options).get("--editable"):
                entries.append(_entry(editable, origin, line=line))
                continue
            for option, value in options:
                beside = _beside(path, os.path.expandvars(value))
                if option in ("--requirement", "--constraint"):
                    self._read_file(beside, option == "--constraint", (*parents, identity))
                elif option == "--find-links" and os.path.exists(beside):
                    self.request.option_lines.append(shlex.join([option, os.path.abspath(beside)]))
                else:
                    self.request.option_lines.append(shlex.join([option, value]) if value else option)

    def _parse(self, words: list[str], origin: str) -> tuple[list[tuple[str, str]], list[str]]:
        try:
            options, names = getopt.gnu_getopt(words, self.short, self.long)
        except getopt.GetoptError as error:
            raise InstallError(f"{origin}: {error}. `pip install --help` lists the options.") from None
        return [(self.long_names.get(option, option), value) for option, value in options], names


def _entry(text: str, origin: str, line: str = "", arguments: tuple[str, ...] = ()) -> Entry:
    location, _, marker = text.partition("; ")
    marker = marker and f"; {marker}"
    direct = True
    if wheel := re.search(r"([\w.]+)-(\d[^-/]*)-[^/\\]+\.whl(\[.*\])?(?:[#?]|\s*$)", unquote(location)):
        text = f"{wheel[1]}{wheel[3] or ''}=={wheel[2]}{marker}"
    elif egg := re.search(r"[#&]egg=([\w.-]+)", location):
        text = egg[1] + marker
    elif "-e" in arguments or line.startswith("-") or location.endswith((".tar.gz", ".zip", ".tgz", ".tar.bz2")):
        text = text if " @ " in text else ""
    else:
        direct = False
    with suppress(InvalidRequirement):  # a path, or a mistake that pip will explain
        requirement = Requirement(text)
        return Entry(origin, requirement, line, arguments, direct or bool(requirement.url))
    return Entry(origin, None, line, arguments, direct=True)


def _is_url(path: str) -> bool:
    return path.startswith(("http://", "https://"))


def _beside(file: str, path: str) -> str:
    return urljoin(file, path) if _is_url(file) or _is_url(path) else os.path.join(os.path.dirname(file), path)


def _text_of(path: str) -> str:
    try:
        if _is_url(path):
            response = requests.get(path, timeout=60)
            response.raise_for_status()
        content = response.content if _is_url(path) else Path(path).read_bytes()
        return content.decode(json.detect_encoding(content))  # PowerShell's > writes UTF-16
    except OSError as error:
        raise InstallError(f"Cannot read the requirements file {path}: {error.strerror or error}.") from None
    except UnicodeDecodeError:
        raise InstallError(f"{path} is not Unicode text. Save it as UTF-8.") from None


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Lines with continuations joined and comments removed, each with the number that it starts at."""
    joined, start = "", 0
    for number, line in enumerate([*text.splitlines(), ""], 1):
        start = start if joined else number
        if line.endswith("\\") and not line.lstrip().startswith("#"):
            joined += line[:-1]
            continue
        if content := re.sub(r"(^|\s)#.*", "", joined + line).strip():
            yield start, content
        joined = ""
