"""One HTTP request for a file. ``requests`` brings the user's certificates, proxies and passwords, as in MXNet."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

_TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 1 << 16


class ServerFailed(RuntimeError):
    """An HTTP status that another attempt may not meet."""


class Body(NamedTuple):
    chunks: Iterator[bytes]
    length: int | None  # as the server announced it


@contextmanager
def get(url: str, verify_ssl: bool) -> Iterator[Body]:
    """The body of a successful answer. A server out of reach, or a body cut short, raises ConnectionError."""
    import requests

    uncompressed = {"Accept-Encoding": "identity"}  # so that the announced length is the file's
    try:
        response = requests.get(url, stream=True, verify=verify_ssl, timeout=_TIMEOUT_SECONDS, headers=uncompressed)
    except OSError as error:
        raise ConnectionError(f"Could not reach {url}: {error}.") from error
    with response:
        if (status := response.status_code) != 200:
            kind = ServerFailed if status >= 500 or status in (408, 429) else RuntimeError
            raise kind(f"Could not download {url}: the server answered {status} {response.reason}.")
        announced = response.headers.get("Content-Length", "")
        try:
            yield Body(response.iter_content(_CHUNK_BYTES), int(announced) if announced.isdecimal() else None)
        except requests.RequestException as error:
            raise ConnectionError(f"The download of {url} broke off: {error!r}.") from error
