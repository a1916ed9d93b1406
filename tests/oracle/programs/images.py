"""mx.image. Its augmenters draw from Python's and NumPy's generators, so equal seeds give MXNet's pixels."""

import random
from pathlib import Path

import numpy as np

import mxnet as mx
from tests.oracle import program, raised
from tests.oracle.pictures import epochs, picture, scratch_folder, write_records


def _image(dtype="uint8", **size):
    return mx.nd.array(picture(**size), dtype=dtype)


def _encoded(extension, **size):
    return mx.recordio.unpack(
        mx.recordio.pack_img((0, 0, 0, 0), picture(**size), 9 if "png" in extension else 90, extension)
    )[1]


@program(cases=[".png", ".jpg"])
@scratch_folder()
def decoding(extension):
    Path("été").write_bytes(content := _encoded(extension, height=18, width=20))
    return [
        mx.image.imdecode(content),
        mx.image.imdecode(bytearray(content), flag=0),
        mx.image.imdecode(np.frombuffer(content, np.uint8), to_rgb=False),
        mx.image.imread("été"),
        raised(lambda: mx.image.imdecode(b"no image")),
        raised(lambda: mx.image.imdecode(b"")),
        raised(lambda: mx.image.imread("missing")),
    ]


@program(cases=[0, 1, 3, 4], tol=1e-3)
def resizing(method):
    return [
        mx.image.imresize(_image(dtype), width, height, method)
        for dtype in ("uint8", "float32")
        for width, height in ((5, 7), (17, 12))
    ]


@program(tol=(0, 1))  # builds of OpenCV round differently
def bicubic_resizing():
    return [mx.image.imresize(_image(dtype), 17, 7, 2).astype("float32") for dtype in ("uint8", "float32")]


def geometry():
    random.seed(1)
    image, choose = _image(), mx.image.image._get_interp_method
    return [
        [choose(9), choose(9, (4, 4, 8, 8)), choose(9, (4, 4, 2, 2)), choose(9, (4, 4, 2, 8)), choose(10)],
        raised(lambda: choose(7)),
        [mx.image.scale_down((640, 480), size) for size in ((720, 120), (360, 1000), (900, 901), (3, 3))],
        mx.image.resize_short(image, 7, 1),
        mx.image.fixed_crop(image, 1, 2, 5, 4),
        mx.image.fixed_crop(image, 1, 2, 5, 4, (3, 3), 9),
        mx.image.center_crop(image, (20, 5), 1),
        mx.image.random_crop(image, (5, 4)),
        mx.image.random_size_crop(image, (5, 4), (0.2, 0.9), (0.5, 2), 1),
        mx.image.copyMakeBorder(image[:2, :2], 1, 0, 2, 1, values=(1, 2, 3)),
        mx.image.copyMakeBorder(image[:2, :2], 1, 0, 2, 1, type=1),
    ]


@program(tol=1e-3)
def rotation():
    image = _image("float32", height=5, width=7).transpose((2, 0, 1))
    batch = mx.nd.stack(image, image)
    return [
        mx.image.imrotate(image, 30),
        mx.image.imrotate(image, -50, zoom_in=True),
        mx.image.imrotate(batch, mx.nd.array([20, 130]), zoom_out=True),
        mx.image.random_rotate(batch, (-40, 40)),
        raised(lambda: mx.image.imrotate(image, 3, True, True)),
        raised(lambda: mx.image.imrotate(image.astype("uint8"), 3)),
    ]


def normalising():
    image = _image("float32", height=2, width=2)
    return [mx.image.color_normalize(image, mx.nd.array([1, 2, 3]), mx.nd.array([4, 5, 6])), image]


_OPTIONS = {
    "plain": {},
    "crop": {"resize": 8, "rand_crop": True, "rand_mirror": True, "mean": True, "std": True},
    "sized crop": {"rand_crop": True, "rand_resize": True, "std": np.array([2.0])},
    "jitter": {"brightness": 0.3, "contrast": 0.4, "saturation": 0.5},
    "colour": {"hue": 0.3, "pca_noise": 0.1, "rand_gray": 0.5},
}


@program(cases=list(_OPTIONS), tol=1e-3)
def augmenters(case):
    random.seed(2)
    chain = mx.image.SequentialAug(mx.image.CreateAugmenter((3, 4, 5), inter_method=1, **_OPTIONS[case]))
    return [[type(each).__name__ for each in chain.ts], chain.ts[0].dumps(), [chain(_image()) for _ in range(4)]]


def descriptions():
    options = {"resize": 5, "rand_crop": 0.5, "rand_pad": 0.5, "rand_gray": 0.1, "rand_mirror": True, "mean": True}
    chain = mx.image.CreateDetAugmenter((3, 4, 6), brightness=0.1, hue=0.2, pca_noise=0.3, **options)
    crops = mx.image.CreateMultiRandCropAugmenter([0.1, 0.5], area_range=[(0.1, 1), (0.3, 1)])
    return [each.dumps() for each in [*chain, crops]]


@program(cases=["pad", "discard", "roll_over"])
@scratch_folder()
def iterator_epochs(handle):
    random.seed(3)
    write_records("a", range(7))
    variants = {}, {"path_imgidx": "a.idx", "shuffle": True}, {"path_imgidx": "a.idx", "num_parts": 2, "part_index": 1}
    return [
        epochs(mx.image.ImageIter(size, (3, 4, 6), path_imgrec="a.rec", last_batch_handle=handle, **options), 4)
        for options in variants
        for size in (2, 3)
    ]


@scratch_folder()
def iterator_sources():
    write_records("a", range(3))
    for number in range(3):
        Path(f"{number} é.png").write_bytes(_encoded(".png", seed=number))
    Path("a.lst").write_bytes("".join(f"{at}\t{at}\t{at + 5}\t{at} é.png\n" for at in (2, 0, 1)).encode())
    sources = [
        {"path_imglist": "a.lst", "path_root": ".", "label_width": 2, "dtype": "int64"},
        {"path_imglist": "a.lst", "path_imgrec": "a.rec", "path_imgidx": "a.idx", "label_width": 2},
        {"imglist": [[number, f"{number} é.png"] for number in range(3)], "path_root": ""},
        {"imglist": [[[1, 2], "0 é.png"], [3, 4, "1 é.png"]], "path_root": "", "label_width": 2},
    ]
    return [
        [epochs(mx.image.ImageIter(2, (3, 2, 3), **each), 1, True) for each in sources],
        raised(lambda: mx.image.ImageIter(2, (3, 2, 3))),
        raised(lambda: mx.image.ImageIter(2, (1, 2, 3), path_imgrec="a.rec")),
        raised(lambda: mx.image.ImageIter(2, (3, 2, 3), path_imgrec="a.rec", shuffle=True)),
    ]


@program(cases=["ImageIter", "ImageDetIter"])
@scratch_folder()
def iterator_that_announces_other_data(kind):
    """A subclass that reworks each batch changes ``provide_data``, and still receives images of ``data_shape``."""
    write_records("a", [[2, 5, 1, 0.1, 0.2, 0.5, 0.7] if kind == "ImageDetIter" else 1] * 2)
    batches = getattr(mx.image, kind)(2, (3, 4, 6), path_imgrec="a.rec", inter_method=1)
    batches.provide_data = [("gray", (2, 1, 4, 6))]
    return next(batches).data


@scratch_folder()
def detection_iterator():
    random.seed(4)
    write_records("a", [[3, 6, 9] + [number, 0.1, 0.2, 0.5, 0.7, 1] * (1 + number % 2) for number in range(3)])
    write_records("b", [[2, 6] + [1, 0.1, 0.2, 0.5, 0.7, 0] * 3 + [2, 0.5, 0.5, 0.5, 0.9, 0]])
    first, second = (
        mx.image.ImageDetIter(2, (3, 4, 6), path_imgrec=path, rand_mirror=True, inter_method=1)
        for path in ("a.rec", "b.rec")
    )
    results = [first.label_shape, epochs(first, 2, True), second.sync_label_shape(first).label_shape, epochs(first)]
    drawing = mx.image.ImageDetIter(1, (3, 10, 14), path_imgrec="b.rec", inter_method=1).draw_next((255, 0, 9), 1)
    return [*results, next(drawing), raised(lambda: first.reshape(label_shape=(1, 6)))]
