"""OpenCV on NumPy data, loaded on first use. MXNet decodes and resizes with it too, so the pixels match."""

from __future__ import annotations

import functools
import importlib
import os
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from mxnet._core.errors import MXNetError
from mxnet._core.formats.atomic import FilePath
from mxnet._core.formats.lookalikes import lookalike
from mxnet._core.formats.text import unreadable

_MOST_PIXELS_PER_BYTE = 10_000  # deflate packs 1,032 bytes into one, each of up to 8 pixels; JPEG packs fewer
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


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


def format_of(content: bytes) -> str | None:
    """``'JPEG'`` or ``'PNG'``, by the first bytes."""
    return "JPEG" if content.startswith(b"\xff\xd8\xff") else "PNG" if content.startswith(b"\x89PNG") else None


def claimed_size(content: bytes) -> tuple[int, int]:
    """The width and height in a PNG's or JPEG's header, or zeros."""
    if content.startswith(b"\x89PNG") and len(content) >= 24:
        return struct.unpack_from(">II", content, 16)
    position = 2 if content.startswith(b"\xff\xd8") else len(content)
    while position + 9 <= len(content) and content[position] == 0xFF:
        marker, length, _, height, width = struct.unpack_from(">BHBHH", content, position + 1)
        if marker in _JPEG_FRAMES:
            return width, height
        position += 1 if marker == 0xFF else 2 + length
    return 0, 0


def decode(content: bytes, flag: int, source: str = "the image") -> np.ndarray:
    """``cv2.imdecode``, with an error that names ``source`` and the cause."""
    cv, (width, height) = cv2(), claimed_size(content)
    if width * height > _MOST_PIXELS_PER_BYTE * len(content):
        cause = f"its header claims {width} × {height} pixels, which {len(content)} bytes cannot hold."
    else:
        try:
            pixels = cv.imdecode(np.frombuffer(content, np.uint8), flag)
        except cv.error:
            pixels = None
        if pixels is not None:
            return pixels
        cause = lookalike(content[:256]) or "it is cut short, corrupt, or in no format that OpenCV reads."
    raise MXNetError(f"Cannot decode {source}: {cause}")


def decode_channels_last(
    content: bytes, color: bool, to_rgb: bool = True, source: str = "the image", upright: bool = False
) -> np.ndarray:
    """Bytes of shape (height, width, 3 or 1). With ``upright``, a photo is turned as its EXIF data says."""
    cv = cv2()
    pixels = decode(content, int(color) | (0 if upright else cv.IMREAD_IGNORE_ORIENTATION), source)
    if not color:
        return pixels[:, :, None]
    return cv.cvtColor(pixels, cv.COLOR_BGR2RGB, pixels) if to_rgb else pixels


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
