"""``ImageRecordIter``'s augmentation: resize, warp, pad, crop, then colour."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mxnet._core.images import colors, opencv
from mxnet._core.registry.attributes import Ints
from mxnet.io.options import require
from mxnet.io.pixels import Random, Resizing, between, bordered, shifted_in_hls, to_bytes

_NO_LIMIT = 1e10


@dataclass(kw_only=True)
class Augmentation(Resizing):
    data_shape: Ints
    aug_seq: Literal["aug_default"] = "aug_default"
    rand_crop: bool = False
    random_resized_crop: bool = False
    max_rotate_angle: int = 0
    rotate: int = -1
    rotate_list: Ints = ()
    max_aspect_ratio: float = 0
    min_aspect_ratio: float | None = None
    max_shear_ratio: float = 0
    max_crop_size: int = -1
    min_crop_size: int = -1
    max_random_scale: float = 1
    min_random_scale: float = 1
    max_random_area: float = 1
    min_random_area: float = 1
    max_img_size: float = _NO_LIMIT
    min_img_size: float = 0
    brightness: float = 0
    contrast: float = 0
    saturation: float = 0
    pca_noise: float = 0
    random_h: int = 0
    random_s: int = 0
    random_l: int = 0
    fill_value: int = 255
    pad: int = 0

    def __post_init__(self) -> None:
        spread = self.max_aspect_ratio
        self._ratios = (1 - spread, 1 + spread) if self.min_aspect_ratio is None else (self.min_aspect_ratio, spread)
        self._scales = self.min_random_scale, self.max_random_scale
        self._areas = self.min_random_area, self.max_random_area
        self._crop_sizes = self.min_crop_size, self.max_crop_size
        require(min(self._ratios) >= 0, f"The aspect ratios must be positive, but they range over {self._ratios}.")
        require(min(self._scales) > 0, f"min_random_scale and max_random_scale must be positive, got {self._scales}.")
        require(min(self._areas) >= 0, f"min_random_area and max_random_area must be positive, got {self._areas}.")
        require(
            self._crop_sizes == (-1, -1) or 0 < self.min_crop_size <= self.max_crop_size,
            f"Expected 0 < min_crop_size <= max_crop_size, got {self._crop_sizes}.",
        )
        require(
            not self.random_resized_crop
            or (self._scales == (1, 1) and self._crop_sizes == (-1, -1) and not self.rand_crop),
            "random_resized_crop cannot be combined with rand_crop, a crop size or a random scale.",
        )

    def __call__(self, pixels: np.ndarray, random: Random) -> np.ndarray:
        pixels = self._warped(self.with_shorter_side(pixels, random), random)
        if self.pad > 0:
            pixels = bordered(pixels, self.pad, self.pad, self.pad, self.pad, self.fill_value)
        return self._recolored(self._cropped(pixels, random), random)

    def _angle(self, random: Random) -> int:
        if self.rotate_list:
            return int(random.choice(self.rotate_list))
        if self.rotate > 0 or self.max_rotate_angle <= 0:
            return max(self.rotate, 0)
        return int(random.integers(-self.max_rotate_angle, self.max_rotate_angle + 1))

    def _warped(self, pixels: np.ndarray, random: Random) -> np.ndarray:
        """Turn, shear and stretch about the centre."""
        angle, shear = math.radians(self._angle(random)), self.max_shear_ratio * between(random, -1, 1)
        scale = between(random, *self._scales)
        ratio = 1 if self.random_resized_crop else between(random, *self._ratios)
        if (angle, shear, scale, ratio, self.min_img_size, self.max_img_size) == (0, 0, 1, 1, 0, _NO_LIMIT):
            return pixels
        stretch = np.diag([1, ratio]) * 2 * scale / (1 + ratio)
        turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
        linear = np.array([[1, shear], [0, 1]]) @ stretch @ turn
        size = np.array(pixels.shape[1::-1], np.float32)
        canvas = (size * np.float32(scale)).clip(max(self.min_img_size, 1), self.max_img_size)
        matrix = np.column_stack([linear, (canvas - linear @ size) / 2]).astype(np.float32)
        width, height = map(int, canvas)
        method = self.method(pixels, width, height, random)
        return opencv.apply(
            "warpAffine", pixels, matrix, (width, height), flags=method, borderValue=[self.fill_value] * 4
        )

    def _cropped(self, pixels: np.ndarray, random: Random) -> np.ndarray:
        _, height, width = self.data_shape
        if self.random_resized_crop and (size := self._size_by_area(pixels, random)):
            return self.resized(_window(pixels, *size, random), width, height, random)
        placing = random if self.rand_crop else None
        if self.max_crop_size > 0:
            require(
                self.max_crop_size <= min(pixels.shape[:2]),
                f"max_crop_size is {self.max_crop_size}, but the image has {pixels.shape[1]} × {pixels.shape[0]} "
                "pixels. Lower it, or set resize.",
            )
            side = int(random.integers(self.min_crop_size, self.max_crop_size + 1))
            return self.resized(_window(pixels, side, side, placing), width, height, random)
        if len(pixels) < height:
            pixels = self.resized(pixels, pixels.shape[1] * height // len(pixels), height, random)
        if pixels.shape[1] < width:
            pixels = self.resized(pixels, width, len(pixels) * width // pixels.shape[1], random)
        return _window(pixels, width, height, placing)

    def _size_by_area(self, pixels: np.ndarray, random: Random) -> tuple[int, int] | None:
        if self._areas == self._ratios == (1, 1):
            return None
        rows, columns, _ = pixels.shape
        for _ in range(10):
            side = math.sqrt(between(random, *self._areas) * rows * columns)
            skew = math.sqrt(between(random, *self._ratios) or 1) ** (1 if random.random() < 0.5 else -1)
            width, height = round(side * skew), round(side / skew)
            if 0 < width <= columns and 0 < height <= rows:
                return width, height
        return None

    def _recolored(self, pixels: np.ndarray, random: Random) -> np.ndarray:
        jitters = [(self.brightness, _black), (self.contrast, _mean_gray), (self.saturation, _gray)]
        jitters = [each for each in jitters if each[0] > 0]
        for position in random.permutation(len(jitters)) if jitters else ():
            spread, neutral = jitters[position]
            factor = np.float32(1 + spread * between(random, -1, 1))
            pixels = _with_color(pixels, pixels[:, :, :3] * factor + neutral(pixels) * (1 - factor))
        if self.random_h or self.random_l or self.random_s:
            # MXNet's draws favour small shifts: each is the sum of a narrow and a wide uniform one.
            shares = random.uniform(-1, 1, (3, 2)) @ [0.2, 0.8]
            pixels = shifted_in_hls(
                pixels, (shares * [self.random_h, self.random_l, self.random_s]).astype(int).tolist()
            )
        if self.pca_noise > 0:
            noise = colors.IMAGENET_EIGENVECTORS @ (colors.IMAGENET_EIGENVALUES * random.normal(0, self.pca_noise, 3))
            shift = noise[::-1] if pixels.shape[2] > 1 else colors.LUMA @ noise
            pixels = _with_color(pixels, pixels[:, :, :3] + shift.astype(np.float32))
        return pixels


def _window(pixels: np.ndarray, width: int, height: int, random: Random | None) -> np.ndarray:
    """A crop at a random place, or else from the middle."""
    top, left = (
        int(random.integers(spare + 1)) if random else spare // 2
        for spare in (len(pixels) - height, pixels.shape[1] - width)
    )
    return pixels[top : top + height, left : left + width]


def _with_color(pixels: np.ndarray, color: np.ndarray) -> np.ndarray:
    return np.dstack([to_bytes(color), pixels[:, :, 3:]]) if pixels.shape[2] == 4 else to_bytes(color)


def _black(pixels: np.ndarray) -> np.ndarray:
    return np.zeros(1, np.float32)


def _gray(pixels: np.ndarray) -> np.ndarray:
    return pixels if pixels.shape[2] == 1 else opencv.apply("cvtColor", pixels, opencv.cv2().COLOR_BGR2GRAY)


def _mean_gray(pixels: np.ndarray) -> np.ndarray:
    return _gray(pixels).mean(dtype=np.float32, keepdims=True)
