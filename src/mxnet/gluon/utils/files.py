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
    """Whether the SHA-1 checksum of the file ``filename``, in lower-case hexadecimal digits, is ``sha1_hash``.

    Examples
    --------
    >>> import hashlib, pathlib
    >>> _ = pathlib.Path("data.bin").write_bytes(b"abc")
    >>> mx.gluon.utils.check_sha1("data.bin", hashlib.sha1(b"abc").hexdigest())
    True
    """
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
    """Fetch a file, unless it is there already, and return its path.

    An existing file is replaced only by a download that is complete and has the right checksum.

    Parameters
    ----------
    url
        An http or https address.
    path
        The file to write, whose folders are made if need be, or an existing folder. None is the current folder. In a
        folder, the file is named after the last part of ``url``.
    overwrite
        Whether to fetch a file that is already there.
    sha1_hash
        The expected checksum, in hexadecimal digits. An existing file with another is fetched again, and a download
        with another raises ``UserWarning``. None checks nothing.
    retries
        The most attempts in all; 0 still makes one. Broken connections, server failures and wrong checksums are tried
        again, but an answer such as 404 is not.
    verify_ssl
        Whether to check the server's certificate. False gives a warning.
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
