"""Pooling and resizing."""

import numpy as np

from tests.mxnet._core.ops.inputs import integers, normal, positive, values
from tests.mxnet._core.ops.table import FLOATS, Row

KINDS = [{"pool_type": "max"}, {"pool_type": "avg"}, {"pool_type": "sum"}, {"pool_type": "lp", "p_value": 2}]
# Float64 reaches MXNet's own kernels, which have every option; float32 goes to oneDNN, whose gradient of the
# maximum is right in training mode only.
GEOMETRIES = [
    ((2, 2, 4, 5), {"kernel": (2, 3), "dtypes": ("float32", "float16")}),
    ((1, 2, 6), {"kernel": (3,), "stride": (2,), "pad": (1,)}),
    ((1, 2, 6, 5), {"kernel": (3, 2), "stride": (2, 2), "pad": (1, 0), "pooling_convention": "full"}),
    ((1, 1, 3, 3), {"kernel": (3, 4), "stride": (2, 1), "pad": (2, 1)}),
    ((1, 1, 3, 4, 2), {"kernel": (2, 3, 3), "stride": (2, 2, 1), "pad": (0, 0, 1), "pooling_convention": "full"}),
    ((2, 4, 3, 2), {"kernel": (2, 2), "stride": (2, 1), "layout": "NHWC"}),
    ((2, 2, 3, 2), {"global_pool": True, "dtypes": ("float32", "float16")}),
    ((2, 3, 2), {"global_pool": True, "kernel": (1,), "layout": "NWC"}),
]
OVERHANG = {"kernel": (2,), "stride": (2,), "pad": (1,), "pooling_convention": "full"}
RESIZE = "_contrib_BilinearResize2D"

ROWS = [
    *[
        Row("Pooling", normal(*shape), **{"dtypes": "float64", "train": True, **kind, **geometry})
        for shape, geometry in GEOMETRIES
        for kind in KINDS
    ],
    *[
        Row("Pooling", normal(*shape), pool_type="avg", count_include_pad=False, dtypes="float64", **geometry)
        for shape, geometry in GEOMETRIES[1:5]
    ],
    Row("Pooling", normal(1, 1, 5), train=True, **OVERHANG),
    Row("Pooling", normal(1, 1, 5), pool_type="avg", **OVERHANG),
    Row(
        "Pooling",
        normal(1, 2, 7),
        kernel=(3,),
        stride=(2,),
        pooling_convention="same",
        expect=lambda x: np.stack([x[..., start : start + 3].max(2) for start in (0, 2, 4, 6)], 2),
        reason="MXNet fails to infer the shape.",
    ),
    Row("Pooling", normal(1, 2, 2, 3, 2), kernel=(1, 2, 2), layout="NDHWC", cudnn_off=True),
    Row("Pooling", integers(1, 2, 4, 4, low=0, high=2), kernel=(2, 2), train=True),
    Row("Pooling", integers(1, 2, 3, 3, low=0, high=2), global_pool=True),
    Row("Pooling", normal(1, 2, 2, 2, 2), global_pool=True, pool_type="avg", kernel=(1, 1, 1)),
    *[Row("Pooling", normal(1, 2, 3, 3), kernel=(2, 2), pool_type="lp", p_value=p, dtypes="float64") for p in (1, 3)],
    Row(
        "Pooling",
        values([[[0, 0, 3, 4]]]),
        kernel=(2,),
        stride=(2,),
        pool_type="lp",
        p_value=2,
        expect=lambda x: np.hypot(x[..., ::2], x[..., 1::2]),
        reason="MXNet's gradient for a window of zeros is NaN.",
    ),
    Row(
        "Pooling",
        values(np.full((1, 1, 30, 30), 100)),
        global_pool=True,
        pool_type="avg",
        dtypes="float16",
        grads=(),
        expect=lambda x: x.mean((2, 3), keepdims=True),
        reason="MXNet's float16 sum overflows.",
    ),
    Row("Pooling", normal(1, 1, 2, 2), kernel=(3, 3), error=True, match="kernel spans 3"),
    Row("Pooling", normal(1, 1, 2, 2), error=True, match="kernel must have"),
    Row("Pooling", normal(2, 2), global_pool=True, error=True, match="dimensions"),
    Row("Pooling", normal(1, 1, 2, 2), kernel=(1, 1), pool_type="lp", error=True, match="p_value"),
    Row("Pooling", normal(1, 1, 4), kernel=(2,), pad=(1,), pooling_convention="same", error=True, match="pad"),
    *[
        Row("Pooling_v1", normal(1, 2, 5, 4), pool_type=kind, **geometry)
        for kind in ("max", "avg", "sum")
        for geometry in (
            {"kernel": (3, 2), "pad": (1, 1), "stride": (2, 2)},
            {"kernel": (2, 3), "stride": (2, 2), "pooling_convention": "full"},
            {"kernel": (1, 1), "global_pool": True},
        )
    ],
    Row("UpSampling", normal(2, 2, 2, 3), scale=3, sample_type="nearest", dtypes=FLOATS),
    Row("UpSampling", normal(1, 1, 2, 2), scale=1, sample_type="nearest"),
    Row("UpSampling", normal(1, 2, 2, 2), normal(1, 1, 1, 1), scale=2, sample_type="nearest"),
    Row("UpSampling", normal(1, 2, 2, 2), normal(1, 2, 4, 4), scale=2, sample_type="nearest", multi_input_mode="sum"),
    Row(
        "UpSampling", normal(1, 2, 2, 3), normal(2, 1, 4, 4), scale=2, sample_type="bilinear", num_filter=2, num_args=2
    ),
    Row("UpSampling", normal(1, 1, 2, 2), normal(1, 1, 5, 5), scale=3, sample_type="bilinear", num_filter=1),
    Row(
        "UpSampling", normal(1, 1, 2, 2), normal(1, 1, 3, 3), scale=2, sample_type="nearest", error=True, match="divide"
    ),
    *[Row("_contrib_AdaptiveAvgPooling2D", normal(2, 2, 5, 4), output_size=size) for size in ((), 3, (2, 6))],
    Row("_contrib_AdaptiveAvgPooling2D", normal(1, 2, 4, 4), output_size=2, dtypes=("float64", "float16")),
    Row(RESIZE, normal(2, 2, 3, 4), height=5, width=3),
    Row(RESIZE, positive(1, 1, 2, 2), height=3, width=5, dtypes=("float64", "float16")),
    Row(RESIZE, normal(1, 2, 3, 4), height=5, width=3, align_corners=False),
    Row(RESIZE, normal(1, 1, 3, 4), height=3, width=4),
    Row(RESIZE, normal(1, 1, 3, 4)),
    Row(RESIZE, normal(1, 1, 10, 3), scale_height=0.7, scale_width=1.5),
    Row(RESIZE, normal(1, 1, 3, 4), scale_height=2, scale_width=1.5, mode="odd_scale"),
    Row(RESIZE, normal(1, 1, 3, 4), normal(1, 2, 4, 2), mode="like"),
    *[Row(RESIZE, normal(1, 1, 3, 4), mode=f"to_{to}") for to in ("even_down", "even_up", "odd_down", "odd_up")],
    Row(
        RESIZE,
        normal(1, 1, 2, 2),
        align_corners=False,
        expect=lambda x: x.mean((2, 3), keepdims=True),
        reason="MXNet samples the corner, not the centre, for a length of 1.",
    ),
    Row(
        RESIZE,
        normal(1, 1, 2, 1),
        height=2,
        scale_width=3,
        expect=lambda x: x.repeat(3, 3),
        reason="MXNet ignores scale_width without scale_height.",
    ),
    Row(RESIZE, normal(2, 3, 4), height=2, width=2, error=True, match="4 dimensions"),
]
