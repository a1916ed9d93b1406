"""Downloading files and checking their contents."""

from __future__ import annotations

import hashlib
import os
import sys
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, urlsplit

from mxnet._core.errors import warn
from mxnet._core.formats.atomic import FilePath, atomic_write

DEFAULT_REPO_URL = "https://apache-mxnet.s3-accelerate.dualstack.amazonaws.com/"

_TIMEOUT_SECONDS = 60
_RETRY_PAUSE_SECONDS = 0.2
_CHUNK_BYTES = 1 << 16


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
        except (ConnectionError, _ServerFailed, UserWarning) as error:
            print(f"Attempt {attempt} of {retries} failed. {error}", file=sys.stderr)
            time.sleep(_RETRY_PAUSE_SECONDS * attempt)
    _fetch(url, target, sha1_hash, verify_ssl)
    return target


class _ServerFailed(RuntimeError):
    """An HTTP status that another attempt may not meet."""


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
    progress = Progress(*columns, console=console, redirect_stdout=False, disable=not console.is_terminal)
    digest = hashlib.sha1()
    with _open(url, verify_ssl) as response, atomic_write(target) as file, progress:
        task = progress.add_task("download", total=response.length)
        for chunk in _chunks(url, response):
            file.write(chunk)
            digest.update(chunk)
            progress.advance(task, len(chunk))
        if sha1_hash and digest.hexdigest() != sha1_hash:
            # MXNet raises this type, and programs catch it.
            raise UserWarning(
                f"{url} has the SHA-1 checksum {digest.hexdigest()}, expected {sha1_hash}, so it was not saved. "
                "Check the address, and MXNET_GLUON_REPO if it is set."
            )


def _open(url: str, verify_ssl: bool) -> Any:
    import ssl
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import HTTPSHandler, build_opener

    context = ssl.create_default_context()
    if not verify_ssl:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    opener = build_opener(HTTPSHandler(context=context))
    try:
        return opener.open(quote(url, safe="%/:?#[]@!$&'()*+,;="), timeout=_TIMEOUT_SECONDS)
    except HTTPError as error:
        error.close()
        kind = _ServerFailed if error.code >= 500 or error.code in (408, 429) else RuntimeError
        raise kind(f"Could not download {url}: the server answered {error.code} {error.reason}.") from None
    except (OSError, HTTPException) as error:
        raise ConnectionError(f"Could not reach {url}: {getattr(error, 'reason', error)}.") from error


def _chunks(url: str, response: Any) -> Iterator[bytes]:
    from http.client import HTTPException

    try:
        while chunk := response.read(_CHUNK_BYTES):
            yield chunk
    except (OSError, HTTPException) as error:
        raise ConnectionError(f"The download of {url} broke off: {error!r}.") from error
    if response.length:  # what Content-Length announced, less what came
        raise ConnectionError(f"The download of {url} broke off {response.length} bytes before its end.")
