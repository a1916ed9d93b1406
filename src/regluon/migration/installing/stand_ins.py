"""Metadata that tells pip, now and later, that a requirement is met."""

from __future__ import annotations

import base64
import hashlib
import os
import re
import site
import zipfile
from importlib import metadata
from pathlib import Path

from regluon.migration.installing.packages import Package, parse_requirements
from regluon.migration.installing.policy import Policy, unpinned

SUMMARY = "A stand-in without files, made by regluon install"


def write_wheel(folder: Path, package: Package) -> Path:
    """A wheel with the package's metadata and no other file, so that uninstalling it takes nothing away."""
    stem = f"{package.name.replace('-', '_')}-{package.version.replace('-', '_')}"
    fields = ["Metadata-Version: 2.1", f"Name: {package.name}", f"Version: {package.version}", f"Summary: {SUMMARY}"]
    fields += [f"Provides-Extra: {extra}" for extra in package.extras]
    fields += [f"Requires-Dist: {requirement}" for requirement in package.requires]
    info = f"{stem}.dist-info"
    files = {
        f"{info}/METADATA": "".join(f"{field}\n" for field in fields).encode(),
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nGenerator: regluon\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    rows = [*(_record_row(name, content) for name, content in files.items()), f"{info}/RECORD,,"]
    files[f"{info}/RECORD"] = "\n".join(rows).encode()
    folder.mkdir(exist_ok=True)
    path = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, content in files.items():
            wheel.writestr(name, content)
    return path


def relax_installed(name: str, policy: Policy) -> None:
    """Take the waived versions out of an installed package's metadata, where pip and pkg_resources would act on them.

    The original lines stay, under another heading.
    """
    listed = next((file for file in metadata.files(name) or () if file.match("*.dist-info/METADATA")), None)
    if listed is None:
        return
    path = Path(listed.locate()).resolve()
    own_folders = [*site.getsitepackages(), *([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])]
    if path.parent.parent not in [Path(folder).resolve() for folder in own_folders]:
        return  # it belongs to another environment, which this one only reads

    def relax(field: re.Match[bytes]) -> bytes:
        for requirement in parse_requirements([field[1].decode()]):
            if (requirement.specifier or requirement.url) and policy.waives(requirement):
                return f"Requires-Dist: {unpinned(requirement)}\nRegluon-Original-".encode() + field[0]
        return field[0]

    before = path.read_bytes()
    after = re.sub(rb"(?m)^Requires-Dist: *([^\r\n]+)", relax, before)
    if after != before:
        record = path.with_name("RECORD")
        rows = record.read_text(encoding="utf-8").splitlines()
        rows = [_record_row(str(listed), after) if row.startswith(f"{listed},") else row for row in rows]
        _replace(path, after)
        _replace(record, "".join(f"{row}\n" for row in rows).encode())


def forget_source(name: str) -> None:
    """Drop the note of the temporary wheel that a stand-in came from, which ``pip freeze`` would print."""
    for file in metadata.files(name) or ():
        if file.name == "direct_url.json":
            path = Path(file.locate())
            record = path.with_name("RECORD")
            rows = record.read_bytes().splitlines(keepends=True)
            _replace(record, b"".join(row for row in rows if not row.startswith(f"{file},".encode())))
            path.unlink()


def _record_row(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(content)}"


def _replace(path: Path, content: bytes) -> None:
    partial = path.with_name(f"{path.name}.partial")
    partial.write_bytes(content)
    os.replace(partial, path)
