"""Regions of interest, deformable convolutions, spatial transformers and correlation."""

import numpy as np

from tests.mxnet._core.ops.inputs import integers, normal, uniform, values
from tests.mxnet._core.ops.table import FLOATS, Row

WIDE = ("float32", "float64")
ALIGN, ROTATED = "_contrib_ROIAlign", "_contrib_RROIAlign"
SENSITIVE, SHIFTED = "_contrib_PSROIPooling", "_contrib_DeformablePSROIPooling"
DEFORMABLE, MODULATED = "_contrib_DeformableConvolution", "_contrib_ModulatedDeformableConvolution"

# An ordinary region, one over the edges, a point, one outside, and one whose corners are swapped.
REGIONS = [
    [0, 1.2, 0.6, 8.5, 7.3],
    [1, -3.5, -4.4, 14.2, 12.6],
    [1, 3, 3, 3, 3],
    [0, 20, 20, 25, 24],
    [1, 6, 5, 2.5, 1],
]
ROIS = values(REGIONS)
TURNED = values([[0, 5, 4, 6, 3, 30], [1, 2, 7, 11, 9, -100], [1, 3, 3, 0, 0, 0]])
HALVED = {"pooled_size": (2, 3), "spatial_scale": 0.5}
PARTS = {"spatial_scale": 0.5, "output_dim": 2, "pooled_size": 2}
AFFINE = {"transform_type": "affine", "sampler_type": "bilinear"}
NEAR_IDENTITY = values([[0.8, 0.1, 0.03, -0.1, 0.7, 0.06], [0.5, -0.2, 0.11, 0.3, 0.6, -0.02]])
GEOMETRY = {"kernel": (2, 3), "stride": (2, 1), "dilate": (1, 2), "pad": (1, 2), "num_filter": 2}
GROUPED = {"kernel": (2, 2), "num_filter": 4, "num_group": 2, "num_deformable_group": 4, "no_bias": True}
PADDED = {"kernel": (3, 3), "pad": (1, 1), "num_filter": 1, "no_bias": True}
AT_REST = values(np.zeros((1, 18, 3, 3)))


def maps(channels=2):
    return normal(2, channels, 5, 6)


def modulated(data, offset, mask, weight, bias):
    """For a 2 by 2 kernel on 3 by 3 images. Bilinear interpolation weighs every pixel by a tent around the tap."""
    taps = np.indices((2, 2)).reshape(2, 4).T[:, :, None, None]
    places = offset.reshape(4, 2, 2, 2) + taps + np.indices((2, 2))
    tents = np.maximum(0, 1 - abs(places[..., None] - np.arange(3)))
    read = np.einsum("chw,tyxh,tyxw,tyx->ctyx", data[0], tents[:, 0], tents[:, 1], mask[0])
    return np.einsum("fct,ctyx->fyx", weight.reshape(2, 2, 4), read)[None] + bias[:, None, None]


def on_ramps(regions, _, matches, classes, shift=0.0):
    """Mask n of RAMPS is ``n + x + 10 y``, so the mean of a bin is the value at its centre."""
    left, top, right, bottom = np.moveaxis(regions - shift, -1, 0)[..., None, None, None]
    x = left + (right - left) * (np.arange(3) + 0.5) / 3
    y = top + (bottom - top) * (np.arange(2)[:, None] + 0.5) / 2
    chosen = (matches + np.array([[0], [2]]))[..., None, None, None]
    masks = (chosen + x + 10 * y) * (matches >= 0)[..., None, None, None]
    return [each * np.ones((2, 2, 3, 2, 3)) for each in (masks, (classes[..., None] == np.arange(3))[..., None, None])]


def nothing(*shape):
    return {"expect": lambda *_: np.zeros(shape), "grads": (), "reason": "MXNet has no empty arrays."}


MASK_TARGET, MASK_SIZES = "_contrib_mrcnn_mask_target", {"num_rois": 2, "num_classes": 3, "mask_size": (2, 3)}
RAMPS = values(np.arange(4).reshape(2, 2, 1, 1) + np.arange(6) + 10 * np.arange(5)[:, None])
MASKED = (values([[[1, 1, 4, 3], [0.5, 2, 5, 4]], [[2, 0.5, 3.5, 4], [1, 1, 3, 3]]]), RAMPS)
MATCHED = (values([[1, 0], [1, -1]]), values([[2, 0], [1, 5]]))
GPU_ONLY = {"grads": (), "reason": "MXNet has it on a GPU only."}

ROWS = [
    Row(MASK_TARGET, *MASKED, *MATCHED, **MASK_SIZES, dtypes=FLOATS, expect=on_ramps, **GPU_ONLY),
    Row(
        MASK_TARGET,
        *(*MASKED, *MATCHED),
        **MASK_SIZES,
        sample_ratio=-1,
        aligned=True,
        expect=lambda *inputs: on_ramps(*inputs, shift=0.5),
        **GPU_ONLY,
    ),
    Row(MASK_TARGET, *MASKED, MATCHED[1], MATCHED[1], **MASK_SIZES, error="MXNetError", match="below 2", **GPU_ONLY),
    Row(MASK_TARGET, *MASKED, normal(2, 3), MATCHED[1], **MASK_SIZES, error="MXNetError", match="matches", **GPU_ONLY),
    *(
        row
        for name, channels, regions, attrs, shape in [
            (ALIGN, 2, ROIS, HALVED, (2, 2, 3)),
            (ROTATED, 2, TURNED, HALVED, (2, 2, 3)),
            ("ROIPooling", 2, ROIS, HALVED, (2, 2, 3)),
            (SENSITIVE, 8, ROIS, PARTS, (2, 2, 2)),
            (SHIFTED, 8, ROIS, {**PARTS, "group_size": 2, "no_trans": True}, (2, 2, 2)),
        ]
        for row in [
            Row(name, maps(channels), regions, **{**attrs, "spatial_scale": 16}, error=True, match="1 / 16"),
            Row(name, maps(channels), normal(0, 5 + (name == ROTATED)), **attrs, **nothing(0, *shape)),
        ]
    ),
    # A tuple that is empty by default may be given as None.
    Row("_contrib_AdaptiveAvgPooling2D", maps(), output_size=None),
    Row("Pooling", maps(), kernel=None, global_pool=True),
    Row("Dropout", maps(), axes=None),
    Row("BilinearSampler", normal(0, 2, 3, 3), normal(0, 2, 2, 2), **nothing(0, 2, 2, 2)),
    Row("Correlation", normal(0, 2, 3, 3), normal(0, 2, 3, 3), **nothing(0, 9, 1, 1)),
    Row(DEFORMABLE, normal(0, 1, 3, 3), normal(0, 18, 3, 3), normal(1, 1, 3, 3), **PADDED, **nothing(0, 1, 3, 3)),
    Row(
        "GridGenerator",
        [[2, 3, 4, 5, 6, 7]],
        transform_type="affine",
        target_shape=(1, 2),
        expect=lambda matrix: (matrix.reshape(2, 3) @ [[-1, 1], [-1, -1], [1, 1]]).reshape(1, 2, 1, 2),
        reason="MXNet divides by zero for a single row.",
    ),
    Row(ALIGN, maps(), ROIS, **HALVED, dtypes=WIDE),
    Row(ALIGN, maps(), ROIS, **HALVED, sample_ratio=2),
    Row(ALIGN, maps(), values(REGIONS[:2]), **HALVED, aligned=True),
    Row(ALIGN, maps(), values(REGIONS[:2] + REGIONS[3:4]), **HALVED, aligned=True, sample_ratio=1),
    Row(ALIGN, maps(12), ROIS, **HALVED, position_sensitive=True),
    Row(ALIGN, normal(1, 1, 1, 1), [[0, 0, 0, 1, 1]], pooled_size=(1, 1), spatial_scale=1),
    Row(
        ALIGN,
        *(maps(), [[-1, 0, 0, 4, 4]]),
        **HALVED,
        dtypes=FLOATS,
        expect=lambda *_: np.zeros((1, 2, 2, 3)),
        reason="MXNet leaves the output of an ignored region uninitialised.",
    ),
    Row(ALIGN, maps(), [[2, 0, 0, 4, 4]], **HALVED, error="MXNetError", match="2 images", reason="A wild read."),
    Row(ALIGN, maps(), [[0, 0, 0, 1e9, 1e9]], **HALVED, error="MXNetError", match="limit", reason="MXNet aborts."),
    Row(ALIGN, maps(), normal(2, 4), **HALVED, error=True, match="rois"),
    Row(ROTATED, maps(), TURNED, **HALVED, grads=(), dtypes=WIDE),
    Row(ROTATED, maps(), TURNED, **HALVED, sampling_ratio=2, grads=()),
    Row(
        ROTATED,
        *(normal(1, 1, 3, 3), values([[0, 1, 1, 3, 3, 90]], grad=False)),
        pooled_size=(3, 3),
        spatial_scale=1,
        expect=lambda data, _: np.rot90(data, -1, (2, 3)),
        reason="MXNet has no gradient.",
    ),
    Row("ROIPooling", maps(), ROIS, **HALVED, dtypes=WIDE),
    Row("ROIPooling", integers(2, 2, 5, 6, low=-3, high=0), ROIS, pooled_size=(2, 2), spatial_scale=1),
    Row("ROIPooling", maps(), [[-1, 0, 0, 4, 4], [2, 0, 0, 4, 4], [1, 1, 1, 5, 9]], **HALVED, dtypes=FLOATS),
    Row("ROIPooling", normal(2, 5, 6), ROIS, **HALVED, error=True, match="data"),
    Row(SENSITIVE, maps(8), ROIS, **PARTS, dtypes=WIDE),
    Row(SENSITIVE, maps(4), ROIS, spatial_scale=0.5, output_dim=1, pooled_size=3, group_size=2),
    Row(SENSITIVE, maps(7), ROIS, **PARTS, error="MXNetError", match="8 channels", reason="A wild read."),
    Row(SHIFTED, maps(8), ROIS, **PARTS, group_size=2, no_trans=True, sample_per_part=2, dtypes=WIDE),
    Row(SHIFTED, maps(8), ROIS, normal(5, 2, 2, 2), **PARTS, group_size=2, trans_std=0.1),
    Row(
        SHIFTED, maps(), ROIS, normal(5, 4, 1, 1), **PARTS, group_size=1, part_size=1, trans_std=0.2, sample_per_part=3
    ),
    Row(DEFORMABLE, normal(2, 2, 4, 4), normal(2, 12, 3, 4), normal(2, 2, 2, 3), normal(2), **GEOMETRY, dtypes=WIDE),
    Row(DEFORMABLE, normal(1, 4, 3, 3), normal(1, 32, 2, 2), normal(4, 2, 2, 2), **GROUPED, layout="NCHW"),
    Row(DEFORMABLE, normal(1, 1, 3, 3), AT_REST, normal(1, 1, 3, 3), **PADDED),
    Row(DEFORMABLE, normal(1, 1, 3, 3), normal(1, 18, 2, 3), normal(1, 1, 3, 3), **PADDED, error=True, match="offset"),
    Row(
        MODULATED,
        *(normal(2, 2, 4, 4), normal(2, 12, 3, 4), uniform(2, 6, 3, 4), normal(2, 2, 2, 3), normal(2)),
        **GEOMETRY,
        dtypes=WIDE,
        grads=(),
    ),
    Row(
        MODULATED,
        normal(1, 4, 3, 3),
        normal(1, 32, 2, 2),
        uniform(1, 16, 2, 2),
        normal(4, 2, 2, 2),
        **GROUPED,
        grads=(),
    ),
    Row(
        MODULATED,
        normal(1, 1, 3, 3),
        AT_REST,
        uniform(1, 9, 3, 3),
        normal(1, 1, 3, 3),
        **PADDED,
        im2col_step=1,
        grads=(),
    ),
    Row(
        MODULATED,
        *(normal(1, 2, 3, 3), normal(1, 8, 2, 2), uniform(1, 4, 2, 2), normal(2, 2, 2, 2), normal(2)),
        kernel=(2, 2),
        num_filter=2,
        dtypes=FLOATS,
        expect=modulated,
        reason="MXNet has no gradient on a CPU.",
    ),
    Row("BilinearSampler", maps(), uniform(2, 2, 3, 4, low=-1.5, high=1.5), dtypes=WIDE),
    Row("BilinearSampler", normal(1, 1, 3, 3), integers(1, 2, 3, 3, low=-2, high=3), cudnn_off=True, dtypes=FLOATS),
    Row("BilinearSampler", normal(1, 2, 1, 1), normal(1, 2, 1, 2)),
    Row("BilinearSampler", maps(), normal(2, 3, 3, 4), error=True, match="grid"),
    Row("GridGenerator", normal(2, 6), transform_type="affine", target_shape=(3, 4)),
    Row("GridGenerator", normal(2, 2, 3, 4), transform_type="warp"),
    Row(
        "GridGenerator",
        normal(2, 2, 3, 3),
        transform_type="warp",
        dtypes=FLOATS[1:],
        expect=lambda flow: flow + np.indices((3, 3))[::-1] - 1,
        reason="MXNet takes float32 only.",
    ),
    Row("GridGenerator", normal(2, 6), transform_type="affine", error=True, match="target_shape"),
    Row("SpatialTransformer", maps(), NEAR_IDENTITY, target_shape=(3, 4), **AFFINE, dtypes=WIDE),
    Row("SpatialTransformer", maps(), normal(2, 6), target_shape=(4, 3), **AFFINE),
    Row("SpatialTransformer", maps(), normal(2, 5), target_shape=(4, 3), **AFFINE, error=True, match="loc"),
    Row("Correlation", maps(), maps(), dtypes=FLOATS),
    Row("Correlation", maps(), maps(), kernel_size=3, max_displacement=3, stride1=2, stride2=2, pad_size=4),
    Row("Correlation", integers(1, 2, 3, 4), integers(1, 2, 3, 4), is_multiply=False, pad_size=1),
    Row("Correlation", maps(), maps(), max_displacement=0, kernel_size=3),
    Row("Correlation", maps(), maps(), kernel_size=2, error=True, match="odd"),
    Row("Correlation", maps(), maps(), max_displacement=3, error=True, match="pad_size"),
]
