"""Every reader of images on odd files. Pixels must be equal, so a checksum stands for them."""

import zlib

import numpy as np

import mxnet as mx
from tests.oracle import program, raised
from tests.oracle.odd_images import FOLDER, JFIF, exif, jpeg_with, png_with, readers, segment, stored, tiff_with
from tests.oracle.pictures import scratch_folder

_XMP = segment(0xE1, b"http://ns.adobe.com/xap/1.0/\0<x/>")
_LAYOUTS = {
    "big-endian": exif(6, ">"),
    "EXIF, JFIF": exif(6) + JFIF,
    "EXIF, XMP": exif(6) + _XMP,
    "XMP, EXIF": _XMP + exif(6),
    "comment, JFIF, EXIF": segment(0xFE, b"hello") + JFIF + exif(6),
    "AVI1, EXIF": segment(0xE0, b"AVI1\0\0\0\0") + exif(6),
    "JFIF, EXIF, fill byte": JFIF + exif(6) + b"\xff",
    "JFIF, EXIF, stray bytes": JFIF + exif(6) + b"\0\0",
    "EXIF twice": exif(6) + exif(1),
    "invalid orientation": exif(9),
}


def _checksum(pixels):
    return f"{pixels.shape} {pixels.dtype} {zlib.crc32(np.ascontiguousarray(pixels)):08x}"


@scratch_folder()
def _read(content, rows=None):
    return {name: _checksum(read().asnumpy()[:rows]) for name, read in readers(content).items()}


def _unpacked(content):
    record = mx.recordio.pack((0, 0, 0, 0), content)
    return [_checksum(mx.recordio.unpack_img(record, flag)[1]) for flag in (-1, 0, 1)]


@program(cases=range(1, 9))
def orientations(orientation):
    camera, edited = jpeg_with(exif(orientation)), jpeg_with(JFIF + exif(orientation))
    return [_read(camera), _read(edited), _read(png_with(orientation)), _unpacked(camera), _unpacked(edited)]


@program(cases=range(1, 5))
def tiff_orientations(orientation):
    return _read(tiff_with(orientation))


@program(cases=list(_LAYOUTS))
def segments(layout):
    return _read(jpeg_with(_LAYOUTS[layout]))


@program(cases=["grey.jpg", "progressive.jpg"])
def turned(name):
    return _read(jpeg_with(exif(6), name))


@program(cases=sorted(path.name for path in FOLDER.iterdir()))
def kinds(name):
    return [_read(stored(name)), _unpacked(stored(name))]


@program(cases=["plain.jpg", "progressive.jpg", "plain.png"])
def trailing_bytes(name):
    return _read(stored(name) + b"\0more\xff")


@program(cases=[3, 4, 5, 8, 17])
def flags(flag):
    return _checksum(mx.image.imdecode(jpeg_with(exif(6)), flag).asnumpy())


@program(cases=[1, 2, 3, 20, 100])
def cut_short(missing):
    """The first rows are before the cut in every reader."""
    return [_read(stored(name)[:-missing], rows=4) for name in ("plain.jpg", "restarts.jpg")]


@program(cases=[1, 2, 20, 200])
def refused(missing):
    contents = stored("progressive.jpg")[:-missing], stored("plain.png")[:-missing], jpeg_with(b"")[:missing]
    return [raised(mx.image.imdecode, content) for content in contents]


@program(cases=["uint8", "float32"])
def out_takes_the_shape_and_dtype(dtype):
    outs = [mx.nd.zeros(shape, dtype=dtype) for shape in ((48, 32, 3), (3, 3, 3), (1,))]
    return [[mx.image.imdecode(stored("plain.jpg"), out=out) is out, _checksum(out.asnumpy())] for out in outs]
