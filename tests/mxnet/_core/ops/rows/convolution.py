"""Dense layers, convolutions and their patches."""

import itertools

import numpy as np

from tests.mxnet._core.ops.inputs import integers, normal
from tests.mxnet._core.ops.table import Row

WIDE = ("float32", "float64")
NO_HALF = "MXNet has no float16 kernel for the CPU."
PLANAR = "MXNet works in two dimensions only."
NO_LAYOUT = "MXNet has channels-last kernels for the GPU only."


def correlate(data, weight, bias):
    """Channels-last convolution with stride 1 and no padding."""
    rank = data.ndim - 2
    windows = np.lib.stride_tricks.sliding_window_view(data, weight.shape[1:-1], range(1, 1 + rank))
    return np.tensordot(windows, np.moveaxis(weight, -1, 1), [range(-rank - 1, 0), range(1, rank + 2)]) + bias


def spread(data, weight, stride=1):
    """Channels-last transposed convolution without padding."""
    space, kernel = np.array(data.shape[1:-1]), weight.shape[1:-1]
    out = np.zeros((len(data), *(stride * (space - 1) + kernel), weight.shape[-1]))
    for offset in itertools.product(*map(range, kernel)):
        places = [slice(start, start + stride * length, stride) for start, length in zip(offset, space, strict=True)]
        out[:, *places] += data @ weight[:, *offset]
    return out


def spread_first(data, weight, stride=1):
    return np.moveaxis(spread(np.moveaxis(data, 1, -1), np.moveaxis(weight, 1, -1), stride), -1, 1)


def conv(data, weight, op="Convolution", bias=True, **options):
    inputs = [normal(*data), normal(*weight), *[normal(weight[0])] * bias]
    return Row(op, *inputs, **{"kernel": weight[2:], "num_filter": weight[0], "no_bias": not bias, **options})


def deconv(data, weight, **options):
    filters = weight[1] * options.get("num_group", 1)
    return Row("Deconvolution", normal(*data), normal(*weight), kernel=weight[2:], num_filter=filters, **options)


ROWS = [
    Row("FullyConnected", normal(2, 3), normal(4, 3), normal(4), num_hidden=4, dtypes=WIDE),
    Row("FullyConnected", normal(2, 3, 2), normal(4, 6), num_hidden=4, no_bias=True),
    Row("FullyConnected", normal(2, 3, 2), normal(4, 2), normal(4), num_hidden=4, flatten=False),
    Row("FullyConnected", normal(3), normal(2, 1), normal(2), num_hidden=2),
    Row("FullyConnected", normal(3), normal(2, 3), normal(2), num_hidden=2, flatten=False, dtypes="float64"),
    Row("FullyConnected", normal(2, 3), normal(2, 3), normal(2, 1), num_hidden=2, dtypes="float64", grads=()),
    Row(
        "FullyConnected",
        normal(2, 40),
        normal(2, 40),
        normal(2),
        num_hidden=2,
        dtypes="float16",
        expect=lambda x, w, b: x @ w.T + b,
        reason=NO_HALF,
    ),
    Row("FullyConnected", normal(2, 3), normal(4, 5), normal(4), num_hidden=4, error=True, match="expects 5 input"),
    Row("FullyConnected", normal(2, 3), normal(4, 3), normal(3), num_hidden=4, error=True, match="bias must have"),
    Row("FullyConnected", normal(2, 3), normal(4, 3), num_hidden=4, error=True, match="bias"),
    Row("FullyConnected", integers(2, 3), integers(4, 3), num_hidden=4, no_bias=True, dtypes="int32", error=True),
    conv((2, 2, 5), (3, 2, 2), dtypes=WIDE),
    conv((1, 4, 7), (2, 2, 2), stride=2, dilate=2, pad=1, num_group=2, layout="NCW"),
    conv((2, 2, 4, 5), (3, 2, 3, 2), dtypes=WIDE),
    conv((1, 2, 6, 5), (2, 2, 2, 3), stride=(2, 1), dilate=(2, 1), pad=(0, 2), bias=False),
    conv((1, 3, 4, 4), (6, 1, 3, 3), num_group=3, pad=(1, 1), workspace=64, cudnn_tune="off", cudnn_off=True),
    conv((1, 1, 1, 1), (1, 1, 1, 1)),
    conv((1, 2, 3, 4, 3), (2, 1, 2, 2, 1), stride=(1, 2, 2), pad=(1, 0, 0), num_group=2, dtypes=WIDE),
    conv((2, 2, 4, 5), (2, 1, 3, 2), "Convolution_v1", stride=(1, 2), pad=(1, 0), num_group=2),
    *[
        Row(
            "Convolution",
            normal(2, *space, 2),
            normal(3, *kernel, 2),
            normal(3),
            kernel=kernel,
            num_filter=3,
            layout=layout,
            dtypes=("float32", "float16"),
            expect=correlate,
            reason=NO_LAYOUT,
        )
        for layout, space, kernel in [("NWC", (4,), (2,)), ("NHWC", (3, 4), (2, 3)), ("NDHWC", (2, 3, 2), (1, 2, 2))]
    ],
    conv((1, 3, 4, 4), (2, 2, 3, 3), error=True, match="expects 2 input channels"),
    conv((1, 2, 2, 4), (2, 2, 3, 3), error=True, match="kernel spans 3"),
    conv((2, 4, 4), (2, 2, 3, 3), error=True, match="4 dimensions"),
    conv((1, 2, 4, 4), (3, 1, 3, 3), num_group=2, error=True, match="must divide"),
    conv((1, 2, 4, 4), (2, 2, 3, 3), stride=(1,), error=True, match="one value for each axis"),
    conv((1, 2, 4, 4), (2, 2, 3, 3), stride=(0, 1), error=True, match="at least 1"),
    deconv((2, 2, 3), (2, 3, 3), stride=2, pad=1, dtypes=WIDE),
    deconv((2, 2, 3, 2), (2, 3, 2, 3), dtypes=WIDE),
    deconv((1, 4, 3, 2), (4, 1, 3, 3), stride=(2, 3), pad=(1, 0), adj=(1, 2), num_group=2, dtypes="float64"),
    deconv((1, 2, 3, 3), (2, 1, 2, 2), dilate=(2, 1), pad=(1, 0), workspace=64, cudnn_off=True),
    deconv((1, 1, 3, 3), (1, 2, 3, 3), stride=(2, 2), target_shape=(6, 5), pad=(9, 9), dtypes="float64"),
    deconv((1, 1, 3, 3), (1, 2, 3, 3), target_shape=(0, 0)),
    Row("Deconvolution", normal(1, 2, 2, 2), normal(2, 3, 2, 2), normal(3), kernel=(2, 2), num_filter=3, no_bias=False),
    deconv(
        (1, 2, 2, 2, 2),
        (2, 1, 2, 1, 2),
        stride=(2, 2, 2),
        expect=lambda x, w: spread_first(x, w, 2),
        reason="MXNet has a 3-D kernel for the GPU only.",
    ),
    Row(
        "Deconvolution",
        normal(1, 2, 3, 2),
        normal(2, 2, 2, 3),
        kernel=(2, 2),
        num_filter=3,
        layout="NHWC",
        dtypes=("float32", "float16"),
        expect=spread,
        reason=NO_LAYOUT,
    ),
    deconv((1, 1, 3, 3), (1, 1, 3, 3), adj=(1, 1), error=True, match="less than the stride"),
    deconv((1, 1, 3, 3), (1, 1, 3, 3), target_shape=(9, 9), error=True, match="too large"),
    Row("im2col", normal(2, 2, 3, 4), kernel=(2, 2), dtypes=(*WIDE, "float16")),
    Row("im2col", normal(1, 2, 5, 4), kernel=(2, 3), stride=(2, 1), dilate=(2, 1), pad=(0, 1)),
    Row("im2col", normal(1, 2, 2, 2), kernel=(1, 1)),
    Row(
        "im2col",
        normal(1, 2, 2, 3, 2),
        kernel=(2, 2, 1),
        expect=lambda x: np.lib.stride_tricks.sliding_window_view(x, (1, 2, 2), (2, 3, 4)).reshape(1, 8, 4),
        reason=PLANAR,
    ),
    Row(
        "im2col", normal(1, 1, 3), kernel=2, expect=lambda x: np.concatenate([x[..., :2], x[..., 1:]], 1), reason=PLANAR
    ),
    Row("col2im", normal(2, 8, 6), output_size=(3, 4), kernel=(2, 2), dtypes=WIDE),
    Row("col2im", normal(1, 6, 8), output_size=(5, 4), kernel=(2, 3), stride=(2, 1), dilate=(2, 1), pad=(0, 1)),
    Row(
        "col2im",
        normal(1, 2, 3),
        output_size=4,
        kernel=2,
        expect=lambda x: np.pad(x[:, :1], [(0, 0), (0, 0), (0, 1)]) + np.pad(x[:, 1:], [(0, 0), (0, 0), (1, 0)]),
        reason=PLANAR,
    ),
    Row("col2im", normal(1, 4, 5), output_size=(3, 4), kernel=(2, 2), error=True, match="must have shape"),
]
