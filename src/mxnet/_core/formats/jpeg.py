"""What a JPEG's markers say about it. OpenCV decodes the pixels, but does not report these."""

from __future__ import annotations

import struct
from dataclasses import dataclass

START, END = b"\xff\xd8\xff", b"\xff\xd9"
_APP0, _APP1, _SCAN = 0xE0, 0xE1, 0xDA
_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_PROGRESSIVE_FRAMES = {0xC2, 0xC6, 0xCA, 0xCE}


@dataclass
class Header:
    width: int = 0
    height: int = 0
    progressive: bool = False
    jfif: bool = False  # it begins with a JFIF segment, and has no stray bytes before its frame
    exif: bool = False  # its first APP1 segment, the only one that MXNet looks at, holds EXIF data
    lacks_end: bool = False  # its pixel data begins, and no end mark follows


def read_header(content: bytes) -> Header:
    """The header of a JPEG, as far as it is there. Other content gives the defaults."""
    header = Header()
    if not content.startswith(START):
        return header
    position, regular, seen_app1 = 2, True, False
    while 0 <= position <= len(content) - 9:
        prefix, marker, length, _, height, width = struct.unpack_from(">BBHBHH", content, position)
        if prefix != 0xFF or marker in (0, 0xFF):
            position, regular = content.find(b"\xff", position + 1), False
            continue
        if marker == _SCAN:
            header.lacks_end = content.rfind(END, position) < 0  # an end mark before this is a thumbnail's
            break
        if marker in _FRAMES:
            header.width, header.height, header.progressive = width, height, marker in _PROGRESSIVE_FRAMES
            header.jfif = regular and content[3] == _APP0 and content.startswith(b"JFIF\0", 6)
        elif marker == _APP1 and not seen_app1:
            header.exif, seen_app1 = content.startswith(b"Exif\0", position + 4), True
        position += 2 + length
    return header


def with_end(content: bytes) -> bytes:
    """A JPEG that lacks its end mark, or half of it, with a whole one."""
    return content.removesuffix(END[:1]) + END
