"""The iterators of mx.io: batches, padding, epochs, parts and pixels."""

import struct
from pathlib import Path

import numpy as np

import mxnet as mx
from tests.oracle import program, raised
from tests.oracle.pictures import epochs, picture, scratch_folder, write_records

_KEPT = []  # MXNet can abort when an iterator is freed while it reads ahead


def _records(kind="ImageRecordIter", **options):
    defaults = {"path_imgrec": "a.rec", "data_shape": (3, 4, 6), "batch_size": 3, "preprocess_threads": 1, "verbose": 0}
    _KEPT.append(getattr(mx.io, kind)(**{**defaults, **options}))
    return _KEPT[-1]


@program(cases=["pad", "discard", "roll_over"])
def arrays(handle):
    data, labels = {"b": np.arange(14).reshape(7, 2), "a": mx.nd.arange(7)}, np.arange(7)
    return [epochs(mx.io.NDArrayIter(data, labels, 3, shuffle, handle), 3, True) for shuffle in (False, True)]


def wrappers():
    def inner():
        return mx.io.NDArrayIter(np.arange(10).reshape(5, 2), np.arange(5), 2)

    names = [{"data": "left"}, {"data": "right"}]
    return [
        epochs(mx.io.ResizeIter(inner(), 4), 2),
        epochs(mx.io.ResizeIter(inner(), 2, reset_internal=False), 3),
        epochs(mx.io.PrefetchingIter([inner(), inner()], rename_data=names), 2, True),
    ]


_CSV = {
    "round": {},
    "unrounded": {"round_batch": False},
    "integers": {"dtype": "int64"},
    "no labels": {"label_csv": "NULL", "data_name": "x", "label_name": "y"},
    "shapes": {"data_shape": "(1, 2)", "label_csv": "data.csv", "label_shape": (2,)},
}


@program(cases=list(_CSV))
@scratch_folder()
def csv(case):
    Path("data.csv").write_text("".join(f"{2**40 + row},{-row}\n" for row in range(5)))
    Path("labels.csv").write_text("0\n1\n2\n3\n4\n")
    options = {"data_csv": "data.csv", "data_shape": (2,), "label_csv": "labels.csv", "batch_size": 3, **_CSV[case]}
    _KEPT.append(iterator := mx.io.CSVIter(**options))
    return [iterator.getdata().asnumpy(), epochs(iterator, 4, True), iterator.next().index]


@scratch_folder()
def libsvm():
    Path("data").write_text("1 0:0.5 2:1.25\n-2\n3:7 qid:1 1:2e1\n4 2:-1\n")
    Path("labels").write_text("1\n0 0:0.125\n0 1:3\n0 0:1 1:2\n")
    common = {"data_libsvm": "data", "data_shape": (3,), "batch_size": 3}
    variants = {}, {"label_libsvm": "labels", "label_shape": (2,)}
    _KEPT.extend(iterators := [mx.io.LibSVMIter(**common, **each) for each in variants])
    return [epochs(each, 3, True) for each in iterators]


@scratch_folder()
def mnist():
    Path("images").write_bytes(struct.pack(">4i", 2051, 7, 2, 3) + bytes(range(214, 256)))
    Path("labels").write_bytes(struct.pack(">2i", 2049, 7) + bytes(range(7)))
    common = {"image": "images", "label": "labels", "batch_size": 2, "shuffle": False, "silent": True}
    variants = {}, {"flat": True}, {"num_parts": 3, "part_index": 1}, {"num_parts": 3, "part_index": 2}
    _KEPT.extend(iterators := [mx.io.MNISTIter(**common, **each) for each in variants])
    return [epochs(each, 2, True) for each in iterators]


@scratch_folder()
def record_epochs():
    write_records("a", range(7))
    write_records("pairs", [[number, number + 0.5] for number in range(7)])
    Path("a.lst").write_text("".join(f"{number + 10}\t{number * 2}\t{number * 3}\tx.png\n" for number in range(7)))
    return {
        "rounded": epochs(_records(), 2),
        # Later on, MXNet reuses batches with their old pad.
        "rounded labels": [[labels for _, labels in epoch] for epoch in epochs(_records(), 5)[2:]],
        "pairs": epochs(_records(path_imgrec="pairs.rec", label_width=2)),
        "listed": epochs(_records(path_imglist="a.lst", label_width=2)),
        "two files": epochs(_records(path_imgrec="a.rec;a.rec")),
        "ids": _records("ImageRecordIter_v1").next().index,
        "parts": [
            epochs(_records(batch_size=1, num_parts=count, part_index=part, **index))
            for index in ({}, {"path_imgidx": "a.idx"})
            for count in (2, 3, 4)
            for part in range(count)
        ],
        "no shape": raised(lambda: mx.io.ImageRecordIter(path_imgrec="a.rec", batch_size=1)),
        "positional": raised(lambda: mx.io.ImageRecordIter("a.rec")),
    }


_PIXELS = {
    "centre": {},
    "grey": {"data_shape": (1, 4, 6)},
    "alpha": {"data_shape": (4, 4, 6), "mean_a": 5, "std_a": 2},
    "mirror": {"mirror": True},
    "normalised": {"mean_r": 10, "mean_g": 20.6, "std_r": 2, "std_b": 3, "scale": 0.5},
    "uint8": {"kind": "ImageRecordUInt8Iter", "mirror": True},
    "int8": {"kind": "ImageRecordInt8Iter", "mean_r": 10.5, "mean_g": 200},
    "enlarged": {"data_shape": (3, 12, 15)},
    "padded": {"pad": 2, "fill_value": 9, "data_shape": (3, 13, 17)},
    "crop size": {"min_crop_size": 8, "max_crop_size": 8},
    "quarter turn": {"rotate": 90, "data_shape": (3, 10, 14)},
    **{f"resized by {method}": {"resize": 7, "inter_method": method} for method in (0, 1, 3, 4, 9)},
}


@program(cases=list(_PIXELS))
@scratch_folder()
def record_pixels(case):
    channels = 4 if case == "alpha" else 3
    write_records("a", range(2), [picture(0, channels=channels), picture(1, 15, 11, channels)])
    return _records(batch_size=2, **_PIXELS[case]).next().data[0].asnumpy()


_WARPS = {
    "turned": {"rotate": 30, "fill_value": 7, "data_shape": (3, 10, 14)},
    "scaled": {"min_random_scale": 1.5, "max_random_scale": 1.5},
    "stretched": {"min_aspect_ratio": 1.5, "max_aspect_ratio": 1.5},
    "limited": {"max_img_size": 9},
    "bicubic": {"resize": 7, "inter_method": 2},
}


# MXNet's OpenCV rounds each coordinate by up to 1/64 of a pixel, which on noise is 2 × 255 / 64 levels.
@program(cases=list(_WARPS), tol=(0, 8))
@scratch_folder()
def record_warps(case):
    write_records("a", range(2), [picture(0), picture(1, 15, 11)])
    return _records(batch_size=2, **_WARPS[case]).next().data[0].asnumpy()


_CROPS = {"kind": "ImageDetRecordIter", "rand_crop_prob": 1, "min_crop_scales": (0.3,)}
_RANDOM = {
    "crop": {"rand_crop": True, "min_crop_size": 10, "max_crop_size": 30, "rand_mirror": True},
    "resized crop": {"random_resized_crop": True, "min_random_area": 0.3, "max_aspect_ratio": 0.5},
    "turn": {"max_rotate_angle": 40, "max_aspect_ratio": 0.4},
    "shear": {"max_shear_ratio": 0.4, "min_random_scale": 0.6, "max_random_scale": 1.5},
    "light": {"brightness": 0.2, "pca_noise": 0.3},
    "hls": {"random_h": 36, "random_s": 50, "random_l": 20},
    "last changes": {"max_random_contrast": 0.3, "max_random_illumination": 20, "mean_r": 50, "std_r": 2},
    "crop by overlap": {**_CROPS, "min_crop_overlaps": (0.4,)},
    "crop by coverage": {**_CROPS, "min_crop_object_coverages": (0.7,), "crop_emit_mode": "overlap"},
    "pad": {"kind": "ImageDetRecordIter", "rand_pad_prob": 0.7, "max_pad_scale": 3},
}


@program(cases=list(_RANDOM), tol=(0.15, 0.5))
@scratch_folder()
def random_augmentation(case):
    """The draws are not MXNet's, so compare how far they spread the colours, slopes and boxes of a ramp."""
    y, x = np.mgrid[:40, :60]
    boxed = "kind" in _RANDOM[case]
    label = [2, 5, 1, 0.2, 0.3, 0.6, 0.8] if boxed else 0
    write_records("a", [label], [np.dstack([np.full_like(x, 100), 60 + 3 * y, 40 + 3 * x]).astype(np.uint8)])
    Path("a.rec").write_bytes(Path("a.rec").read_bytes() * 400)
    batch = _records(data_shape=(3, 16, 16), batch_size=400, **_RANDOM[case]).next()
    data = batch.data[0].asnumpy()
    features = [data.mean((2, 3)), data[:, :, 8, 12] - data[:, :, 8, 3], data[:, :, 12, 8] - data[:, :, 3, 8]]
    features += [100 * batch.label[0].asnumpy()[:, 7:]] if boxed else []
    return [features[0].mean(0), *(each.std(0) for each in features)]


@scratch_folder()
def mean_image():
    write_records("a", range(7))
    first = _records(mean_img="mean.bin").next().data[0].asnumpy()
    again = _records(mean_img="mean.bin", mirror=True, scale=2, std_g=4).next().data[0].asnumpy()
    return [first, mx.nd.load("mean.bin"), again]


_DETECTION = {
    "forced": {},
    "padded labels": {"label_pad_width": 20, "label_pad_value": -2},
    "fitted": {"resize_mode": "fit", "data_shape": (3, 12, 12), "mean_r": 3, "std_g": 2},
    "shrunk": {"resize_mode": "shrink", "data_shape": (3, 15, 15)},
    "mirrored": {"rand_mirror_prob": 1, "resize": 5},
}


@program(cases=list(_DETECTION))
@scratch_folder()
def detection(case):
    write_records("a", [[3, 5, 9] + [number, 0.1, 0.2, 0.5, 0.7] * (1 + number % 2) for number in range(3)])
    return epochs(_records("ImageDetRecordIter", batch_size=2, **_DETECTION[case]), 1, True)
