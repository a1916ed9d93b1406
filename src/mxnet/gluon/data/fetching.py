"""Finds, downloads and unpacks the files of published data sets."""

from __future__ import annotations

import os
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from mxnet._core.errors import MXNetError
from mxnet._core.formats.atomic import FilePath, atomic_write
from mxnet.base import data_dir
from mxnet.gluon.utils import _get_repo_file_url, check_sha1, download

Checked = tuple[str, str]  # a file's name and SHA-1 checksum


def folder_for(root: FilePath | None, namespace: str) -> FilePath:
    return os.path.join(data_dir(), "datasets", namespace) if root is None else root


def fetch(namespace: str, file: Checked, root: str) -> str:
    """The path of the file in ``root``. It is downloaded unless it is there with its checksum."""
    name, checksum = file
    return download(_get_repo_file_url(f"gluon/dataset/{namespace}", name), root, sha1_hash=checksum)


def unpacked(
    namespace: str, archive: Checked, needed: Sequence[Checked], others: Iterable[Checked], root: str
) -> list[str]:
    """The paths of the ``needed`` files in ``root``. If one is missing or damaged, they and the others are unpacked."""
    checksums = {os.path.join(root, name): checksum for name, checksum in needed}
    if not all(os.path.exists(path) and check_sha1(path, checksum) for path, checksum in checksums.items()):
        extract(fetch(namespace, archive, root), [name for name, _ in (*needed, *others)], root)
    return list(checksums)


def extract(source: str, wanted: Iterable[str], root: str) -> None:
    """Write these files of an archive into ``root``, and no other, so that an archive cannot write elsewhere."""
    names = set(wanted)
    try:
        for name, content in _members(source):
            if name in names:
                with atomic_write(os.path.join(root, name)) as target:
                    shutil.copyfileobj(content, target)
                names.remove(name)
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError) as error:
        raise MXNetError(f"The archive {source!r} is damaged ({error}). Delete it, and it is fetched again.") from None
    if names:
        raise MXNetError(f"The archive {source!r} lacks {', '.join(sorted(names))}.")


def _members(path: str) -> Iterator[tuple[str, IO[bytes]]]:
    """The files in a zip or tar archive, by their names without folders."""
    if path.endswith(".zip"):
        with zipfile.ZipFile(path) as zipped:
            yield from ((os.path.basename(name), zipped.open(name)) for name in zipped.namelist())
        return
    with tarfile.open(path) as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield os.path.basename(member.name), content
