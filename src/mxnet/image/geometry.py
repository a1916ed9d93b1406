"""Resizing, cropping and turning images. Images are (height, width, channels), and sizes are (width, height)."""

from __future__ import annotations

import math
import numbers
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from mxnet import ndarray as nd
from mxnet._core.errors import warn
from mxnet._core.images import opencv
from mxnet.ndarray import NDArray
from mxnet.ndarray._images import _cvimresize as imresize

Size = Sequence[int]
Box = tuple[int, int, int, int]  # left, top, width, height

_NEAREST, _LANCZOS, _BY_SIZE, _RANDOM = 0, 4, 9, 10


def _get_interp_method(interp: int, sizes: Sequence[int] = ()) -> int:
    """OpenCV's method for ``interp``: 0 to 4 as they are, 10 at random, and 9 by the old and new height and width."""
    if interp == _RANDOM:
        return random.randint(_NEAREST, _LANCZOS)
    if interp == _BY_SIZE:
        return opencv.interpolation_by_size(sizes[:2], sizes[2:])
    if interp not in range(_LANCZOS + 1):
        raise ValueError(f"Unknown interp method {interp!r}. Expected 0 to 4, 9 (by size) or 10 (at random).")
    return interp


def resize_to(src: NDArray, size: Size, interp: int) -> NDArray:
    width, height = size
    return imresize(src, width, height, _get_interp_method(interp, (*src.shape[:2], height, width)))


def scale_down(src_size: Size, size: Size) -> tuple[int, int]:
    """``size``, shrunk in proportion until it fits into ``src_size``."""
    fitted: list[float] = list(size)
    for axis in 1, 0:
        if fitted[axis] > src_size[axis]:
            fitted[1 - axis] = fitted[1 - axis] * src_size[axis] / fitted[axis]
            fitted[axis] = src_size[axis]
    return int(fitted[0]), int(fitted[1])


def resize_short(src: NDArray, size: int, interp: int = 2) -> NDArray:
    """Resize in proportion so that the shorter side is ``size``."""
    height, width, _ = src.shape
    shorter = min(height, width)
    return resize_to(src, (size * width // shorter, size * height // shorter), interp)


def fixed_crop(src: NDArray, x0: int, y0: int, w: int, h: int, size: Size | None = None, interp: int = 2) -> NDArray:
    """The ``w`` by ``h`` pixels from (``x0``, ``y0``), resized to ``size`` if that is given."""
    part = src[y0 : y0 + h, x0 : x0 + w]
    return part if size is None or tuple(size) == (w, h) else resize_to(part, size, interp)


def _cropped(src: NDArray, box: Box, size: Size, interp: int) -> tuple[NDArray, Box]:
    return fixed_crop(src, *box, size, interp), box


def _anywhere(src: NDArray, width: int, height: int) -> Box:
    return random.randint(0, src.shape[1] - width), random.randint(0, src.shape[0] - height), width, height


def random_crop(src: NDArray, size: Size, interp: int = 2) -> tuple[NDArray, Box]:
    """A crop of ``size`` at a random place, enlarged if the image is smaller, and its (x, y, width, height)."""
    return _cropped(src, _anywhere(src, *scale_down(src.shape[1::-1], size)), size, interp)


def center_crop(src: NDArray, size: Size, interp: int = 2) -> tuple[NDArray, Box]:
    """A crop of ``size`` from the middle, enlarged if the image is smaller, and its (x, y, width, height)."""
    width, height = scale_down(src.shape[1::-1], size)
    return _cropped(src, ((src.shape[1] - width) // 2, (src.shape[0] - height) // 2, width, height), size, interp)


def random_size_crop(
    src: NDArray, size: Size, area: Any, ratio: Sequence[float], interp: int = 2, **kwargs: Any
) -> tuple[NDArray, Box]:
    """A random crop resized to ``size``, and its (x, y, width, height). After ten misses it is the centre crop.

    ``area`` is the range of its share of the image, or the least share. ``ratio`` is the range of width over height.
    """
    area = area_argument(area, kwargs)
    shares = (area, 1.0) if isinstance(area, numbers.Real) else area
    rows, columns, _ = src.shape
    for _ in range(10):
        pixels = random.uniform(*shares) * (rows * columns)
        aspect = math.exp(random.uniform(math.log(ratio[0]), math.log(ratio[1])))
        width, height = round(math.sqrt(pixels * aspect)), round(math.sqrt(pixels / aspect))
        if 0 < width <= columns and 0 < height <= rows:
            return _cropped(src, _anywhere(src, width, height), size, interp)
    return center_crop(src, size, interp)


def area_argument(area: Any, others: dict[str, Any]) -> Any:
    """``area``, or the value under its old name."""
    if unknown := others.keys() - {"min_area"}:
        raise AssertionError(f"A crop of random size has no argument {', '.join(sorted(unknown))}.")
    if others:
        warn("min_area is the old name of area.", DeprecationWarning)
    return others.get("min_area", area)


def imrotate(src: NDArray, rotation_degrees: Any, zoom_in: bool = False, zoom_out: bool = False) -> NDArray:
    """Turn a float32 image (C, H, W) anticlockwise, or a batch (N, C, H, W) by one angle or by an array of them.

    ``zoom_in`` leaves no empty corners, and ``zoom_out`` keeps the whole image in view.
    """
    if zoom_in and zoom_out:
        raise ValueError("Choose zoom_in or zoom_out, not both.")
    if src.dtype != np.float32:
        raise TypeError(f"imrotate takes float32 images, got {np.dtype(src.dtype)}. Convert them with astype.")
    if src.ndim not in (3, 4):
        raise ValueError(f"imrotate takes the shapes (C, H, W) and (N, C, H, W), got {src.shape}.")
    one_angle = isinstance(rotation_degrees, numbers.Number)
    if src.ndim == 3 and not one_angle:
        raise TypeError(f"One image is turned by one number, got {type(rotation_degrees).__name__}.")
    batch = src if src.ndim == 4 else src.expand_dims(0)
    count, _, height, width = batch.shape
    degrees = np.full(count, rotation_degrees) if one_angle else nd.array(rotation_degrees).asnumpy().ravel()
    if len(degrees) != count:
        raise ValueError(f"Expected an angle for each of the {count} images, got {len(degrees)}.")

    angles = np.radians(degrees, dtype=np.float64)[:, None, None]
    cos, sin = np.cos(angles), np.sin(angles)
    # How much larger the upright box around the turned image is than the image.
    growth = abs(cos) + abs(sin) * max(height / width, width / height)
    zoom = growth if zoom_out else 1 / growth if zoom_in else 1
    half_height, half_width = (height - 1) / 2, (width - 1) / 2
    y, x = np.arange(height)[:, None] - half_height, np.arange(width) - half_width
    sources = (x * cos - y * sin) * zoom / (half_width or 1), (x * sin + y * cos) * zoom / (half_height or 1)
    turned = nd.BilinearSampler(batch, nd.array(np.stack(sources, axis=1), src.context))
    return turned if src.ndim == 4 else turned[0]


def random_rotate(
    src: NDArray, angle_limits: Sequence[float], zoom_in: bool = False, zoom_out: bool = False
) -> NDArray:
    """``imrotate`` by an angle between the two limits, drawn for each image."""
    low, high = angle_limits
    return imrotate(src, np.random.uniform(low, high, len(src) if src.ndim == 4 else None), zoom_in, zoom_out)
