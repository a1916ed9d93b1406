"""The image operators."""

import numpy as np

from tests.mxnet._core.ops.inputs import uniform
from tests.mxnet._core.ops.table import Row

BOTH = ("uint8", "float32")
LUMA = np.array([0.299, 0.587, 0.114])


def pixels(*shape):
    return uniform(*shape, high=256)


def factor(value):
    return {"min_factor": value, "max_factor": value}


ROWS = [
    *(Row("_image_to_tensor", pixels(*shape), dtypes=BOTH, grads=()) for shape in [(4, 5, 3), (2, 3, 4, 1)]),
    Row("_image_to_tensor", pixels(4, 5), error=True, match="height, width, channels"),
    Row("_image_normalize", pixels(3, 2, 4), mean=(1, 2, 3), std=(4, 5, 6), dtypes=("float32", "float64")),
    Row("_image_normalize", pixels(2, 1, 2, 3), mean=0.5, std=2),
    Row("_image_normalize", pixels(3, 2, 4), mean=(1, 2), std=1, error=True, match="each of the 3 channels"),
    *(Row("_image_resize", pixels(6, 7, 3), size=(4, 9), interp=interp, grads=(), tol=1e-4) for interp in range(5)),
    *(Row("_image_resize", pixels(6, 7, 3), size=(4, 3), interp=interp, dtypes="uint8") for interp in (0, 1, 3)),
    Row("_image_resize", pixels(2, 7, 5, 1), size=3, keep_ratio=True, dtypes=BOTH, grads=()),
    Row("_image_resize", pixels(5, 7, 3), size=3, keep_ratio=True, grads=()),
    Row("_image_resize", pixels(5, 7, 3), size=0, error=True, match="positive"),
    Row("_image_resize", pixels(5, 7, 3), size=3, interp=9, error=True, match="interp"),
    Row("_image_crop", pixels(5, 6, 3), x=1, y=2, width=4, height=3, dtypes=BOTH),
    Row("_image_crop", pixels(2, 3, 4, 1), x=0, y=0, width=4, height=3),
    Row("_image_crop", pixels(5, 6, 3), x=4, y=0, width=3, height=1, error=True, match="within the image"),
    *(
        row
        for name, axis in [("flip_left_right", 1), ("flip_top_bottom", 0)]
        for row in [
            Row(f"_image_{name}", pixels(4, 4, 3), dtypes=BOTH, grads=()),
            Row(
                f"_image_{name}",
                pixels(3, 3, 1),
                expect=lambda x, axis=axis: np.flip(x, axis),
                reason="Its gradient is not flipped, and it leaves a middle row or column unwritten.",
            ),
            Row(f"_image_random_{name}", pixels(3, 4, 3), dtypes=BOTH, random=True),
        ]
    ),
    *(
        Row(f"_image_random_{name}", pixels(3, 4, channels), **factor(1.55), dtypes=BOTH, grads=(), tol=1e-4)
        for name in ("brightness", "contrast")
        for channels in (1, 3)
    ),
    *(Row("_image_random_hue", pixels(4, 5, 3), **factor(turns), grads=(), tol=1e-3) for turns in (0.1, 0.6, 1.25)),
    Row("_image_random_hue", pixels(2, 2, 1), **factor(0.3), expect=lambda x: x, reason="It leaves grey unwritten."),
    Row("_image_random_hue", pixels(2, 2, 3), **factor(-1), error=True, match="0 or more"),
    Row(
        "_image_random_saturation",
        pixels(3, 4, 3),
        **factor(0.25),
        expect=lambda x: 0.25 * x + 0.75 * (x @ LUMA)[..., None],
        reason="Its grey is made of the blue channel alone.",
    ),
    Row("_image_random_saturation", pixels(2, 3, 4, 3), **factor(1), error=True, match="1 or 3 channels"),
    Row(
        "_image_random_color_jitter",
        pixels(3, 4, 3),
        brightness=0.2,
        contrast=0.2,
        saturation=0.2,
        hue=0.2,
        dtypes=BOTH,
        random=True,
    ),
    Row(
        "_image_random_color_jitter",
        pixels(3, 4, 3),
        brightness=0,
        contrast=0,
        saturation=0,
        hue=0,
        expect=lambda x: x,
        reason="It leaves the result unwritten.",
    ),
    Row("_image_adjust_lighting", pixels(3, 4, 3), alpha=(0.5, -2, 3), dtypes=BOTH, grads=()),
    Row("_image_random_lighting", pixels(3, 4, 3), dtypes=BOTH, random=True),
]
