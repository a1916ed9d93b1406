"""Image files as they are found in real data sets, and every way to read one."""

import struct
import zlib
from pathlib import Path

import mxnet as mx

FOLDER = Path(__file__).parent / "image_files"  # one picture of 48 rows and 32 columns, saved by Pillow and OpenCV
_SIDE = 32


def stored(name):
    return (FOLDER / name).read_bytes()


def segment(marker, body):
    return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body


def _tags(orientation, order="<"):
    return (b"II" if order == "<" else b"MM") + struct.pack(
        f"{order}HIHHHIHHI", 42, 8, 1, 0x112, 3, 1, orientation, 0, 0
    )


def exif(orientation, order="<"):
    return segment(0xE1, b"Exif\0\0" + _tags(orientation, order))


JFIF = stored("plain.jpg")[2:20]


def jpeg_with(segments, name="plain.jpg"):
    """A JPEG with ``segments`` in place of its JFIF segment."""
    return stored(name).replace(JFIF, segments, 1)


def png_with(orientation):
    content, chunk = stored("plain.png"), b"eXIf" + _tags(orientation)
    return (
        content[:33] + struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) + content[33:]
    )


def tiff_with(orientation):
    upright, turned = (struct.pack("<HHIH", 0x112, 3, 1, each) for each in (1, orientation))
    return stored("palette.tiff").replace(upright, turned)


def readers(content):
    """Put an image in the working folder, and give by name each reader's call. Iterators give its middle square."""
    Path("photos/cats").mkdir(parents=True, exist_ok=True)
    Path(path := "photos/cats/a.jpg").write_bytes(content)
    for prefix, label in ("class", 1), ("boxes", [2, 5, 0, 0.1, 0.1, 0.9, 0.9]):
        writer = mx.recordio.MXIndexedRecordIO(f"{prefix}.idx", f"{prefix}.rec", "w")
        writer.write_idx(0, mx.recordio.pack((0, label, 0, 0), content))
        writer.close()

    def first(kind, prefix="class", channels=3, **options):
        options.update(batch_size=1, data_shape=(channels, _SIDE, _SIDE), path_imgrec=f"{prefix}.rec")
        return lambda: kind(**options).next().data[0][0].transpose((1, 2, 0))

    vision, crop = mx.gluon.data.vision, mx.image.CenterCropAug((_SIDE, _SIDE))
    record_iterators = "ImageRecordIter", "ImageRecordIter_v1", "ImageRecordUInt8Iter", "ImageRecordUInt8Iter_v1"
    return {
        **{f"imread {flag}": lambda flag=flag: mx.image.imread(path, flag) for flag in (0, 1, 129)},
        **{f"imdecode {flag}": lambda flag=flag: mx.image.imdecode(content, flag) for flag in (0, 1, 129)},
        "imdecode BGR": lambda: mx.image.imdecode(content, to_rgb=False),
        "imdecode out": lambda: mx.image.imdecode(content, out=mx.image.imdecode(content).zeros_like()),
        "_cvimread": lambda: mx.nd._internal._cvimread(path),
        "ImageFolderDataset": lambda: vision.ImageFolderDataset("photos")[0][0],
        "ImageRecordDataset": lambda: vision.ImageRecordDataset("class.rec")[0][0],
        "ImageIter": first(mx.image.ImageIter, aug_list=[crop]),
        "ImageDetIter": first(mx.image.ImageDetIter, "boxes", aug_list=[mx.image.DetBorrowAug(crop)]),
        **{name: first(getattr(mx.io, name), verbose=False) for name in record_iterators},
        "ImageRecordIter grey": first(mx.io.ImageRecordIter, channels=1, verbose=False),
        "ImageRecordInt8Iter": first(mx.io.ImageRecordInt8Iter, mean_r=128, mean_g=128, mean_b=128, verbose=False),
        "ImageDetRecordIter": first(mx.io.ImageDetRecordIter, "boxes", inter_method=0, verbose=False),
    }
