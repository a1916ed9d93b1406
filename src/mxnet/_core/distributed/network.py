"""Addresses and interfaces, so that a job listens only where its workers can be."""

from __future__ import annotations

import contextlib
import ipaddress
import socket
import struct
import sys
import time

from mxnet._core.errors import MXNetError

_GET_INTERFACE_ADDRESS = 0x8915  # Linux's SIOCGIFADDR


def resolve(host: str) -> str:
    """The host's address, IPv4 if it has one."""
    try:
        return str(min(socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))[4][0])
    except (OSError, UnicodeError) as error:
        raise MXNetError(f"Cannot find {host!r}, where the workers are to meet: {error}") from None


def is_loopback(address: str) -> bool:
    return ipaddress.ip_address(address).is_loopback


def _family(address: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in address else socket.AF_INET


def listen(address: str, port: int) -> socket.socket | None:
    """A socket that listens on this address alone. None if the address is another machine's, or the port is taken."""
    try:
        return socket.create_server((address, port), family=_family(address), backlog=socket.SOMAXCONN)
    except OSError:
        return None


def own_address_towards(address: str) -> str | None:
    """The address that this machine sends from, to reach that one."""
    with contextlib.suppress(OSError), socket.socket(_family(address), socket.SOCK_DGRAM) as probe:
        probe.connect((address, 1))  # only looks up the route
        return str(probe.getsockname()[0])
    return None


def interface_towards(address: str) -> str | None:
    """The name of the network interface that leads to an address, where the system tells it."""
    names = [name for _, name in socket.if_nameindex()]
    if is_loopback(address):
        return next((name for name in names if name in ("lo", "lo0")), None)
    if sys.platform != "linux":
        return None
    import fcntl

    own = own_address_towards(address)
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        for name in names:
            with contextlib.suppress(OSError):  # one without an address
                answer = fcntl.ioctl(probe, _GET_INTERFACE_ADDRESS, struct.pack("256s", name.encode()))
                if socket.inet_ntoa(answer[20:24]) == own:
                    return name
    return None


def wait_for_listener(address: str, port: int, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        with contextlib.suppress(OSError), socket.create_connection((address, port), timeout=left):
            return True
        time.sleep(0.1)
    return False
