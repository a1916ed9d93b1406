"""OpenCV on NumPy data, loaded on first use. MXNet decodes and resizes with it too, so the pixels match."""

from __future__ import annotations

import functools
import importlib
import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from mxnet._core.errors import MXNetError
from mxnet._core.formats.atomic import FilePath
from mxnet._core.formats.text import unreadable


@functools.cache
def cv2() -> Any:
    """The ``cv2`` module."""
    try:
        module = importlib.import_module("cv2")
    except ImportError as error:
        raise ImportError(f"Images need OpenCV ({error}). Install it with: pip install 'regluon[image]'") from error
    if hasattr(os, "register_at_fork"):  # OpenCV's threads do not survive a fork, and a child would wait for them
        os.register_at_fork(after_in_child=lambda: module.setNumThreads(0))
    return module


def read_bytes(path: FilePath) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise unreadable(path, error) from error


def apply(function: str, pixels: np.ndarray, *args: Any, **kwargs: Any) -> np.ndarray:
    """Call an OpenCV function on an image of shape (height, width, channels), keeping an axis of one channel."""
    cv = cv2()
    try:
        result = getattr(cv, function)(pixels, *args, **kwargs)
    except cv.error as error:
        raise MXNetError(
            f"OpenCV's {function} failed on {pixels.dtype} data of shape {pixels.shape}: {str(error).strip()}"
        ) from None
    return result[:, :, None] if result.ndim == 2 else result


def interpolation_by_size(old: Sequence[int], new: Sequence[int]) -> int:
    """Bicubic if both sides grow, by area if both shrink, and else bilinear."""
    changes = {np.sign(after - before) for before, after in zip(old, new, strict=True)}
    return 2 if changes <= {1} else 3 if changes == {-1} else 1


def resize(pixels: np.ndarray, width: int, height: int, interpolation: int) -> np.ndarray:
    if width <= 0 or height <= 0:
        raise MXNetError(f"An image can be resized to a positive width and height only, got {width} × {height}.")
    return apply("resize", pixels, (width, height), interpolation=interpolation)


def encode(pixels: np.ndarray, extension: str, quality: int) -> bytes:
    """The content of an image file. ``quality`` is JPEG's (0 to 100), or PNG's compression (0 to 9)."""
    cv = cv2()
    jpeg = [cv.IMWRITE_JPEG_QUALITY, quality]
    options = {".jpg": jpeg, ".jpeg": jpeg, ".png": [cv.IMWRITE_PNG_COMPRESSION, min(quality, 9)]}
    try:
        done, content = cv.imencode(extension, pixels, options.get(extension.lower(), []))
    except cv.error:
        done = False
    if not done:
        raise MXNetError(
            f"Cannot encode {pixels.dtype} data of shape {pixels.shape} as {extension!r}. "
            "Expected (height, width) or (height, width, 1, 3 or 4), and a format such as '.jpg' or '.png'."
        )
    return content.tobytes()
