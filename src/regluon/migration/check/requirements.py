"""Requirements with which pip would put MXNet, or the NumPy of its day, over this installation."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from mxnet._core.formats.text import open_text
from regluon.migration.check.findings import Kind, Level, Occurrence, Place
from regluon.migration.installing.policy import is_mxnet, mxnet_version

_REPLACES = Kind(
    Level.NEEDS_INSTALL,
    "requirement",
    "For these requirements, pip or conda would put Apache MXNet over Regluon, or replace NumPy.",
    "Give pip's arguments to `regluon install`, as in `regluon install -r requirements.txt`. From a conda file, take "
    "these lines out.",
)
_OTHER_VERSION = Kind(
    Level.CANNOT_RUN,
    "mxnet-version",
    "These require MXNet 0.x or 2, and Regluon provides the API of MXNet 1.9.1.",
    "Use a release of the project for MXNet 1.x, or change the requirement to try it anyway.",
)


def _fault(text: str, place: Place) -> Iterator[Occurrence]:
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        return  # an option, a path or no requirement at all
    if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
        return
    name, versions = canonicalize_name(requirement.name), requirement.specifier
    if is_mxnet(name):
        yield Occurrence(_REPLACES if mxnet_version(versions) else _OTHER_VERSION, place, text)
    elif "mxnet" in requirement.extras or (name == "numpy" and not versions.contains(np.__version__, True)):
        yield Occurrence(_REPLACES, place, text)


def _conda_as_pip(line: str) -> str:
    entry = line.partition("- ")[2].strip("\"' ").rpartition("::")[2]
    return re.sub(r"^([\w.-]+)\s*[= ]\s*(\d+(?:\.\d+)*).*", r"\1==\2.*", entry)


def _in_toml(line: str, section: str, key: str) -> list[str]:
    if section.startswith("tool.poetry") and section.endswith("dependencies"):
        return [key] if is_mxnet(key) else []
    is_list = key == "dependencies" or section.endswith(("optional-dependencies", "dependency-groups"))
    return [text for _, text in re.findall(r"""(["'])(.+?)\1""", line)] if is_list else []


def in_file(file: Path) -> Iterator[Occurrence]:
    """The faults of ``file``: pip's requirements, ``pyproject.toml``, ``setup.cfg`` or a conda environment."""
    suffix, section, key = file.suffix.lower(), "", ""
    # Read by lines, because the parsers of these formats do not say where a value stands.
    with open_text(file, errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            line = re.sub(r"(^|\s)#.*", "", line).rstrip()
            if header := re.fullmatch(r"\[+([\w.-]+)\]+", line):
                section, key = header[1], ""
            elif setting := re.match(r"([\w.-]+)\s*=(?!=)", line):
                key = setting[1]
            if suffix == ".toml":
                entries = _in_toml(line, section, key)
            elif suffix == ".cfg":
                entries = [re.sub(r"^[\w.-]+\s*=(?!=)", "", line)] if "require" in section + key else []
            elif suffix in (".yml", ".yaml"):
                entries = [_conda_as_pip(line)]
            else:
                entries = [re.split(r"\s--|\\$", line)[0]]
            for entry in entries:
                yield from _fault(entry.strip(), Place(0, number))


def in_setup(tree: ast.Module) -> Iterator[Occurrence]:
    """The faults among the literal requirements in the ``tree`` of a ``setup.py``."""
    for node in ast.walk(tree):
        match node:
            case ast.keyword(arg=str(name)) | ast.Assign(targets=[ast.Name(id=name)]) if re.search("(?i)req|dep", name):
                for each in ast.walk(node.value):
                    for item in each.elts if isinstance(each, ast.List | ast.Tuple) else ():
                        if isinstance(item, ast.Constant) and isinstance(item.value, str):
                            yield from _fault(item.value, Place(0, item.lineno))


def in_cell(cell: int, text: str) -> Iterator[Occurrence]:
    """The faults of the ``pip install`` commands in the ``text`` of this ``cell`` of a notebook."""
    for number, line in enumerate(text.split("\n"), 1):
        if command := re.match(r"\s*[!%]?\s*(?:\S+ -m )?pip3? +install ([^#]*)", line):
            for word in command[1].split():
                yield from _fault(word.strip("\"'"), Place(cell, number))
