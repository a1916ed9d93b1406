"""One HTTP request for a file.

It goes through ``requests`` where that is installed, as all of MXNet's did: people have set up certificates, proxies
and passwords for that library. Elsewhere the standard library serves.
"""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple
from urllib.parse import quote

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
    from http.client import HTTPException

    try:
        response, status, chunks = _ask(url, verify_ssl)
    except (OSError, HTTPException) as error:
        raise ConnectionError(f"Could not reach {url}: {getattr(error, 'reason', error)}.") from error
    with closing(response):
        if status != 200:
            kind = ServerFailed if status >= 500 or status in (408, 429) else RuntimeError
            raise kind(f"Could not download {url}: the server answered {status} {response.reason}.")
        announced = response.headers.get("Content-Length", "")
        length = int(announced) if announced.isdecimal() else None
        yield Body(_whole(url, chunks, length), length)


def _ask(url: str, verify_ssl: bool) -> tuple[Any, int, Iterator[bytes]]:
    try:
        requests = importlib.import_module("requests")
    except ImportError:
        response = _ask_with_urllib(url, verify_ssl)
        return response, response.status, iter(lambda: response.read(_CHUNK_BYTES), b"")
    uncompressed = {"Accept-Encoding": "identity"}  # so that the announced length is the file's
    response = requests.get(url, stream=True, verify=verify_ssl, timeout=_TIMEOUT_SECONDS, headers=uncompressed)
    return response, response.status_code, response.iter_content(_CHUNK_BYTES)


def _ask_with_urllib(url: str, verify_ssl: bool) -> Any:
    import ssl
    from urllib.error import HTTPError
    from urllib.request import HTTPSHandler, build_opener

    context = ssl.create_default_context()
    if not verify_ssl:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    opener = build_opener(HTTPSHandler(context=context))
    try:
        return opener.open(quote(url, safe="%/:?#[]@!$&'()*+,;="), timeout=_TIMEOUT_SECONDS)
    except HTTPError as answer:
        return answer


def _whole(url: str, chunks: Iterator[bytes], length: int | None) -> Iterator[bytes]:
    from http.client import HTTPException

    missing = length or 0
    try:
        for chunk in chunks:
            missing -= len(chunk)
            yield chunk
    except (OSError, HTTPException) as error:
        raise ConnectionError(f"The download of {url} broke off: {error!r}.") from error
    if missing > 0:
        raise ConnectionError(f"The download of {url} broke off {missing} bytes before its end.")
