"""Downloading files and checking their contents."""

from __future__ import annotations

import hashlib
import os
import sys
import time
from urllib.parse import urlsplit

from mxnet._core.errors import warn
from mxnet._core.formats.atomic import FilePath, atomic_write
from mxnet.gluon.utils.web import ServerFailed, get

DEFAULT_REPO_URL = "https://apache-mxnet.s3-accelerate.dualstack.amazonaws.com/"

_RETRY_PAUSE_SECONDS = 0.2


def _get_repo_url() -> str:
    """The address of pretrained models and data sets, which MXNET_GLUON_REPO replaces. It ends in a slash."""
    return (os.environ.get("MXNET_GLUON_REPO") or DEFAULT_REPO_URL).removesuffix("/") + "/"


def _get_repo_file_url(namespace: str, filename: str) -> str:
    """The address of ``filename`` in the folder ``namespace`` of the repository."""
    return f"{_get_repo_url()}{namespace}/{filename}"


def check_sha1(filename: FilePath, sha1_hash: str) -> bool:
    """Whether the file's SHA-1 checksum, in hexadecimal digits, is ``sha1_hash``."""
    with open(filename, "rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest() == sha1_hash


def replace_file(src: FilePath, dst: FilePath) -> None:
    """Rename ``src`` to ``dst`` in one step, even if ``dst`` exists."""
    os.replace(src, dst)


def download(
    url: str,
    path: FilePath | None = None,
    overwrite: bool = False,
    sha1_hash: str | None = None,
    retries: int = 5,
    verify_ssl: bool = True,
) -> str:
    """Fetch an http or https address into ``path``, a file or an existing folder, and return the file's path.

    A file that is already there is kept, unless ``overwrite`` is set or it does not have the checksum ``sha1_hash``.
    It is replaced only by a download that is complete and has that checksum. ``retries`` limits the attempts.
    """
    if retries < 0:
        raise AssertionError(f"download: retries must be 0 or more, got {retries}.")
    target = _destination(url, path)
    if not verify_ssl:
        warn(f"Unverified HTTPS request: with verify_ssl=False, nothing proves that {url} comes from its server.")
    if not overwrite and os.path.exists(target) and (not sha1_hash or check_sha1(target, sha1_hash)):
        return target
    if urlsplit(url).scheme not in ("http", "https"):
        raise ValueError(f"download: the address must start with http:// or https://, got {url!r}.")
    os.makedirs(os.path.dirname(os.path.abspath(target)), exist_ok=True)
    for attempt in range(1, retries):
        try:
            _fetch(url, target, sha1_hash, verify_ssl)
            return target
        except (ConnectionError, ServerFailed, UserWarning) as error:
            print(f"Attempt {attempt} of {retries} failed. {error}", file=sys.stderr)
            time.sleep(_RETRY_PAUSE_SECONDS * attempt)
    _fetch(url, target, sha1_hash, verify_ssl)
    return target


def _destination(url: str, path: FilePath | None) -> str:
    given = "" if path is None else os.path.expanduser(os.fspath(path))
    if given and not os.path.isdir(given):
        return given
    name = url.rpartition("/")[2]
    if name in ("", ".", ".."):
        raise AssertionError(f"download: {url} does not end in a file name. Give one in path.")
    return os.path.join(given, name)


def _fetch(url: str, target: str, sha1_hash: str | None, verify_ssl: bool) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    print(f"Downloading {url} to {target}", file=sys.stderr)
    console = Console(stderr=True)
    columns = (BarColumn(), DownloadColumn(), TimeRemainingColumn())
    progress = Progress(
        *columns, console=console, redirect_stdout=False, redirect_stderr=False, disable=not console.is_terminal
    )
    digest = hashlib.sha1()
    with get(url, verify_ssl) as body, atomic_write(target) as file, progress:
        task = progress.add_task("download", total=body.length)
        for chunk in body.chunks:
            file.write(chunk)
            digest.update(chunk)
            progress.advance(task, len(chunk))
        if sha1_hash and digest.hexdigest() != sha1_hash:
            # MXNet raises this type, and programs catch it.
            raise UserWarning(
                f"{url} has the SHA-1 checksum {digest.hexdigest()}, expected {sha1_hash}, so it was not saved. "
                "Check the address, and MXNET_GLUON_REPO if it is set."
            )
