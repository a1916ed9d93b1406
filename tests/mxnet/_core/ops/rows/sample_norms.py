"""Normalisations of one sample at a time."""

import numpy as np

from tests.mxnet._core.ops.inputs import normal, positive, values
from tests.mxnet._core.ops.table import Row

WIDE = ("float32", "float64")
STATISTICS = "MXNet drops the gradients of the mean and the standard deviation."
HALF = "MXNet's squares overflow in float16."
LARGE = normal(2, 2, 4, scale=300)


def standardized(data, axis, eps):
    mean, std = data.mean(axis, keepdims=True), np.sqrt(data.var(axis, keepdims=True) + eps)
    return (data - mean) / std, mean, std


def layer_norm(data, gamma, beta):
    out, mean, std = standardized(data, -1, 1e-5)
    return out * gamma + beta, mean, std


def group_norm(data, gamma, beta, eps=1e-5):
    out, mean, std = standardized(data.reshape(len(data), len(gamma), -1), 2, eps)
    return (out * gamma[:, None] + beta[:, None]).reshape(data.shape), mean[..., 0], std[..., 0]


def affine(op, data, length, **options):
    return Row(op, data, positive(length), normal(length), **options)


ROWS = [
    affine("LayerNorm", normal(2, 5), 5, dtypes=WIDE),
    affine("LayerNorm", normal(2, 3, 4), 3, axis=-2, eps=0.1),
    affine("LayerNorm", normal(4, 2), 4, axis=0),
    affine("LayerNorm", normal(4), 4),
    affine("LayerNorm", normal(3, 1), 1, dtypes="float64"),
    affine("LayerNorm", normal(2, 4), 4, output_mean_var=True, grads=()),
    affine("LayerNorm", normal(2, 4), 4, output_mean_var=True, expect=layer_norm, reason=STATISTICS),
    affine("LayerNorm", LARGE, 4, dtypes="float16", expect=lambda *inputs: layer_norm(*inputs)[0], reason=HALF),
    affine("LayerNorm", normal(2, 4), 3, error=True, match="gamma must have shape"),
    affine("LayerNorm", normal(2, 4), 4, axis=2, error=True, match="axis"),
    affine("GroupNorm", normal(2, 4, 3), 2, num_groups=2, dtypes=WIDE),
    affine("GroupNorm", normal(1, 2, 2, 3), 1, eps=0.1),
    affine("GroupNorm", normal(2, 4, 3), 2, num_groups=2, output_mean_var=True, grads=()),
    affine("GroupNorm", normal(2, 4, 2), 2, num_groups=2, output_mean_var=True, expect=group_norm, reason=STATISTICS),
    affine("GroupNorm", LARGE, 1, dtypes="float16", expect=lambda *inputs: group_norm(*inputs)[0], reason=HALF),
    affine("GroupNorm", normal(2, 3, 2), 2, num_groups=2, error=True, match="must divide"),
    affine("InstanceNorm", normal(2, 3, 4), 3),
    affine("InstanceNorm", normal(1, 2, 3, 2), 2, eps=0.1),
    affine("InstanceNorm", normal(1, 2, 1), 2),
    affine(
        "InstanceNorm",
        LARGE,
        2,
        dtypes=("float16", "float64"),
        expect=lambda *inputs: group_norm(*inputs, eps=np.float32(1e-3))[0],
        reason="MXNet has only float32.",
    ),
    affine("InstanceNorm", normal(2, 3), 3, error=True, match="3 dimensions"),
    *[
        Row("L2Normalization", normal(2, 3, 2, 2), mode=mode, dtypes=WIDE)
        for mode in ("instance", "channel", "spatial")
    ],
    Row("L2Normalization", normal(3), eps=0.5),
    Row("L2Normalization", values([[0, 0], [3, 4]])),
    Row(
        "L2Normalization",
        normal(1, 4, scale=300),
        dtypes="float16",
        expect=lambda x: x / np.linalg.norm(x),
        reason=HALF,
    ),
    Row("L2Normalization", normal(2, 3), mode="channel", error=True, match="3 dimensions"),
    Row("LRN", normal(2, 4, 2, 2), nsize=3),
    Row("LRN", normal(1, 2, 2, 3), nsize=5, alpha=0.8, beta=0.6, knorm=1.5),
    Row("LRN", normal(1, 6, 1, 2), nsize=3, alpha=2),
    Row("LRN", normal(1, 3, 2, 2), nsize=2, error="MXNetError", match="odd", reason="An even window has no centre."),
]
