"""Atomic writes: a save that fails or is killed leaves the earlier file whole."""

from __future__ import annotations

import errno
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

FilePath = str | os.PathLike[str]


@contextmanager
def atomic_write(path: FilePath, mode: str = "wb") -> Iterator[IO[Any]]:
    """Open a file that takes the place of ``path`` when the block ends without an error. Text is UTF-8.

    An earlier file's permissions are kept, and a symbolic link keeps pointing at the new content. Pipes and devices
    cannot be replaced, so they are written directly. Failures are ``OSError``s that name ``path``.
    """
    if mode not in ("w", "wt", "wb"):
        raise ValueError(f"atomic_write replaces a whole file, so mode must be 'w' or 'wb', got {mode!r}.")
    encoding = None if mode == "wb" else "utf-8"
    path = os.fspath(path)
    try:
        earlier = os.stat(path)
    except FileNotFoundError:
        earlier = None
    if not os.path.basename(path) or (earlier and not stat.S_ISREG(earlier.st_mode)):
        with open(path, mode, encoding=encoding) as file:
            yield file
        return
    if earlier and not os.access(path, os.W_OK):  # a rename would get past the write protection
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)

    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    draft = os.path.join(folder, f".{name[:40]}.{secrets.token_hex(6)}.tmp")
    process = os.getpid()
    try:
        with open(draft, mode.replace("w", "x"), encoding=encoding) as file:
            if earlier:
                _copy_access(earlier, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except BaseException as error:
        if os.getpid() == process:  # a forked child that exits must leave its parent's draft alone
            with suppress(OSError):
                os.unlink(draft)
        if isinstance(error, OSError) and error.errno and error.filename in (None, draft):
            raise OSError(error.errno, error.strerror, path) from None
        raise


def _copy_access(earlier: os.stat_result, draft: str) -> None:
    # Only privileged users may give a file away, and some file systems have neither owners nor modes.
    with suppress(OSError, AttributeError):
        os.chown(draft, earlier.st_uid, earlier.st_gid)
    with suppress(OSError):
        os.chmod(draft, stat.S_IMODE(earlier.st_mode))
