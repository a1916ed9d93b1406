"""Steps that both record iterators take on an image: bytes of shape (height, width, channels), blue first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mxnet._core.images import opencv

Random = np.random.Generator


@dataclass(kw_only=True)
class Resizing:
    resize: int = -1
    inter_method: Literal[0, 1, 2, 3, 4, 9, 10] = 1

    def method(self, pixels: np.ndarray, width: int, height: int, random: Random) -> int:
        if self.inter_method == 10:
            return int(random.integers(5))
        if self.inter_method == 9:
            return opencv.interpolation_by_size(pixels.shape[:2], (height, width))
        return self.inter_method

    def resized(self, pixels: np.ndarray, width: int, height: int, random: Random) -> np.ndarray:
        return opencv.resize(pixels, width, height, self.method(pixels, width, height, random))

    def with_shorter_side(self, pixels: np.ndarray, random: Random) -> np.ndarray:
        if self.resize <= 0:
            return pixels
        height, width = (self.resize * side // min(pixels.shape[:2]) for side in pixels.shape[:2])
        return self.resized(pixels, width, height, random)


def between(random: Random, low: float, high: float) -> float:
    """A uniform draw. The limits may come in either order."""
    return low + (high - low) * random.random()


def to_bytes(values: np.ndarray) -> np.ndarray:
    return np.rint(values).clip(0, 255).astype(np.uint8)


def bordered(pixels: np.ndarray, top: int, bottom: int, left: int, right: int, fill: int) -> np.ndarray:
    return opencv.apply(
        "copyMakeBorder", pixels, top, bottom, left, right, opencv.cv2().BORDER_CONSTANT, value=[fill] * 4
    )


def shifted_in_hls(pixels: np.ndarray, shifts: Sequence[int]) -> np.ndarray:
    """Add to hue (0 to 180), lightness and saturation (0 to 255), each held in its range."""
    cv = opencv.cv2()
    if pixels.shape[2] == 1:
        return to_bytes(pixels + np.float32(shifts[1]))
    table = (np.arange(256)[:, None] + np.array(shifts)).clip(0, [180, 255, 255]).astype(np.uint8)
    shifted = cv.cvtColor(cv.LUT(cv.cvtColor(pixels[:, :, :3], cv.COLOR_BGR2HLS), table[None]), cv.COLOR_HLS2BGR)
    return np.dstack([shifted, pixels[:, :, 3:]])


def planes(pixels: np.ndarray) -> list[np.ndarray]:
    """The channels, red first."""
    channels = list(opencv.cv2().split(pixels))
    return channels[2::-1] + channels[3:]
