"""The weights, inputs and settings that all peers share."""

from __future__ import annotations

import zlib
from collections import Counter

import numpy as np

LEARNING_RATE, MOMENTUM, WEIGHT_DECAY = 1e-3, 0.9, 1e-4
KINDS = ("weight", "bias", "gamma", "beta", "mean", "var")


class Weights:
    """Gives each peer the same values, if it asks for the parameters of one kind in the same order."""

    def __init__(self) -> None:
        self._drawn: Counter[str] = Counter()

    def draw(self, kind: str, shape: tuple[int, ...]) -> np.ndarray:
        """``kind`` is the end of a Gluon parameter's name, and one of ``KINDS``."""
        self._drawn[kind] += 1
        random = np.random.RandomState(zlib.crc32(f"{kind}{self._drawn[kind]}".encode()))
        centre, reach = (1.0, 0.2) if kind in ("gamma", "var") else (0.0, 0.1)
        if kind == "weight":
            reach = (4 / np.prod(shape[1:])) ** 0.5  # keeps activations of order one, far from overflow and denormals
        return random.uniform(centre - reach, centre + reach, shape).astype(np.float32)


def images(batch: int, height: int = 224, width: int | None = None) -> np.ndarray:
    return np.random.RandomState(0).standard_normal((batch, 3, height, width or height)).astype(np.float32)


def labels(batch: int) -> np.ndarray:
    return np.random.RandomState(1).randint(1000, size=batch)
