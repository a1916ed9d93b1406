"""From the bytes of an image file to pixels, turned or not as each of MXNet's readers has them."""

from __future__ import annotations

import struct

import numpy as np

from mxnet._core.errors import MXNetError, warn
from mxnet._core.formats import jpeg
from mxnet._core.formats.signatures import diagnose_format
from mxnet._core.images.opencv import cv2

_MOST_PIXELS_PER_BYTE = 10_000  # deflate packs 1,032 bytes into one, each of up to 8 pixels; JPEG packs fewer
_FILLER = b"\xaa" * 32  # more than libjpeg reads ahead, and unlike the zeros that it puts for missing data


def format_of(content: bytes) -> str | None:
    """``'JPEG'`` or ``'PNG'``, by the first bytes."""
    return "JPEG" if content.startswith(jpeg.START) else "PNG" if content.startswith(b"\x89PNG") else None


def claimed_size(content: bytes) -> tuple[int, int]:
    """The width and height in a PNG's or JPEG's header, or zeros."""
    return _size(content, jpeg.read_header(content))


def decode(content: bytes, flag: int, source: str = "the image", strict: bool = False) -> np.ndarray:
    """``cv2.imdecode``, with an error that names ``source`` and the cause.

    A JPEG that has lost its last pixels gets a warning, or with ``strict`` an error.
    """
    return _decode(content, jpeg.read_header(content), flag, source, strict)


def decode_for_iterator(content: bytes, flag: int, source: str) -> np.ndarray:
    """As the record iterators of ``mx.io`` decode: EXIF data turns a JPEG, and no other format."""
    header = jpeg.read_header(content)
    return _decode(content, header, flag if header.exif else flag | cv2().IMREAD_IGNORE_ORIENTATION, source)


def decode_channels_last(content: bytes, flag: int, to_rgb: bool = True, source: str = "the image") -> np.ndarray:
    """As ``mx.image`` decodes: to (height, width, 1) if ``flag`` is 0, and else to (height, width, 3).

    EXIF data turns a JPEG as cameras write it, but not one that begins with a JFIF segment.
    """
    cv, header = cv2(), jpeg.read_header(content)
    turned = header.exif and not header.jfif and not int(flag) & cv.IMREAD_IGNORE_ORIENTATION
    pixels = _decode(content, header, int(flag != 0) | (0 if turned else cv.IMREAD_IGNORE_ORIENTATION), source)
    if flag == 0:
        return pixels[:, :, None]
    return cv.cvtColor(pixels, cv.COLOR_BGR2RGB, pixels) if to_rgb else pixels


def _size(content: bytes, header: jpeg.Header) -> tuple[int, int]:
    if format_of(content) == "PNG" and len(content) >= 24:
        return struct.unpack_from(">II", content, 16)
    return header.width, header.height


def _decode(content: bytes, header: jpeg.Header, flag: int, source: str, strict: bool = False) -> np.ndarray:
    def error(cause: str) -> MXNetError:
        return MXNetError(f"Cannot decode {source}: {cause}")

    width, height = _size(content, header)
    if width * height > _MOST_PIXELS_PER_BYTE * len(content):
        raise error(f"its header claims {width} × {height} pixels, which {len(content)} bytes cannot hold.")
    if header.lacks_end and header.progressive:  # MXNet refuses it too
        raise error("it is a progressive JPEG that is cut short. Replace the file, or leave it out.")
    pixels = _try_decode(jpeg.with_end(content) if header.lacks_end else content, flag)
    if pixels is None:
        raise error(diagnose_format(content[:256]) or "it is cut short, corrupt, or in no format that OpenCV reads.")
    if header.lacks_end and _lost_pixels(content, flag, pixels):
        if strict:
            raise error("it is a JPEG that is cut short, and has lost pixels. Replace the file, or leave it out.")
        warn(f"Pixels are missing from {source}: the JPEG is cut short. Replace the file, or leave it out.")
    return pixels


def _try_decode(content: bytes, flag: int) -> np.ndarray | None:
    cv = cv2()
    try:
        return cv.imdecode(np.frombuffer(content, np.uint8), flag)
    except cv.error:
        return None


def _lost_pixels(content: bytes, flag: int, pixels: np.ndarray) -> bool:
    """Whether the pixels depend on what follows the data. If not, only the end mark was lost."""
    # A download that stopped early may have left the rest of its file as zeros.
    data = content.rstrip(b"\0") if content.endswith(bytes(16)) else content.removesuffix(jpeg.END[:1])
    continued = _try_decode(data + _FILLER, flag)
    return continued is None or not np.array_equal(continued, pixels)
