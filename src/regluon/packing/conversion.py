"""From an image file to the bytes that a record holds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from mxnet._core.formats import jpeg
from mxnet._core.images import decoding, opencv

_JPEG_QUALITY, _PNG_COMPRESSION = 95, 3


@dataclass(frozen=True)
class Conversion:
    resize: int | None = None
    center_crop: bool = False
    color: int | None = None
    encoding: str | None = None
    quality: int | None = None

    def __call__(self, path: str) -> bytes:
        """Every image is decoded, so that a broken one fails here and not in the middle of training."""
        content = opencv.read_bytes(path)
        pixels = decoding.decode(content, 1 if self.color is None else self.color, repr(path), strict=True)
        kind = decoding.format_of(content)
        if self == Conversion() and kind and not _is_turned(content, pixels):
            # Without the end mark, MXNet loses the last rows.
            return jpeg.with_end(content) if jpeg.read_header(content).lacks_end else content
        if self.center_crop:
            side = min(pixels.shape[:2])
            top, left = ((length - side) // 2 for length in pixels.shape[:2])
            pixels = pixels[top : top + side, left : left + side]
        if self.resize:
            height, width = (self.resize * length // min(pixels.shape[:2]) for length in pixels.shape[:2])
            pixels = opencv.resize(pixels, width, height, opencv.cv2().INTER_LINEAR)
        if self.encoding == "png" or not (self.encoding or self.quality or kind == "JPEG"):
            return opencv.encode(pixels, ".png", self.quality or _PNG_COMPRESSION)
        return opencv.encode(pixels, ".jpg", self.quality or _JPEG_QUALITY)


def _is_turned(content: bytes, upright: np.ndarray) -> bool:
    """Whether EXIF data turns a photo. Some of MXNet's readers ignore that, so such a photo is stored upright."""
    if b"Exif\0" not in content and b"eXIf" not in content:
        return False
    cv = opencv.cv2()
    return not np.array_equal(decoding.decode(content, cv.IMREAD_COLOR | cv.IMREAD_IGNORE_ORIENTATION), upright)
