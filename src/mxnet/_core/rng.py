"""The random generators behind ``mx.random``: one per device, apart from PyTorch's global ones."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from mxnet._core.devices import CPU

_generators: dict[torch.device, torch.Generator] = {}
_seed_for_new_devices = secrets.randbits(63)


def generator(device: torch.device) -> torch.Generator:
    found = _generators.get(device)
    if found is None:
        found = _generators[device] = torch.Generator(device)
        seed(_seed_for_new_devices, device, spread=True)
    return found


def seed(value: int, device: torch.device | None = None, *, spread: bool = False) -> None:
    """Seed one device, or all of them, each with a stream of its own."""
    global _seed_for_new_devices
    if device is None:
        _seed_for_new_devices = value
        # Each is made anew at its next draw. Seeding a GPU's now would call CUDA, which fails in a forked child.
        _generators.clear()
        return
    offset = 0x9E3779B97F4A7C15 * (1 + (device.index or 0)) if spread and device != CPU else 0
    generator(device).manual_seed((value + offset) % 2**64)


@contextmanager
def set_aside() -> Iterator[None]:
    """Whatever is seeded or drawn in this scope, the streams go on afterwards from where they were."""
    global _generators, _seed_for_new_devices
    earlier = _generators, _seed_for_new_devices
    _generators = {}
    try:
        yield
    finally:
        _generators, _seed_for_new_devices = earlier
