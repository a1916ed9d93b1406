"""Activations, softmax and dropout."""

import numpy as np

from tests.mxnet._core.ops.inputs import indices, normal, positive, values
from tests.mxnet._core.ops.table import FLOATS, Row

EDGES = values([-60, -1, 0, 0.5, 60])


def rectified(data):
    return np.where(data > 0, data, data / 4), np.full_like(data, 0.25)


ROWS = [
    *[
        Row("Activation", data, act_type=kind, dtypes=dtypes)
        for kind in ("relu", "sigmoid", "tanh", "softrelu", "softsign")
        for data, dtypes in ((normal(2, 3), FLOATS), (EDGES, "float32"))
    ],
    Row("Activation", normal(2), act_type="swish", error=True, match="act_type must be one of"),
    Row("Activation", normal(2), act_type="relu", dtypes="int32", error=True, match="floating-point"),
    *[Row("LeakyReLU", normal(2, 3), act_type=kind, dtypes=FLOATS) for kind in ("leaky", "elu", "gelu")],
    Row("LeakyReLU", normal(2, 3), act_type="selu", dtypes=FLOATS, grads=()),
    Row(
        "LeakyReLU",
        normal(2, 3),
        act_type="selu",
        expect=lambda x: 1.050700987 * np.where(x > 0, x, 1.673263242 * np.expm1(x)),
        reason="MXNet's gradient below zero is not the derivative.",
    ),
    *[Row("LeakyReLU", EDGES, act_type=kind, slope=1.5) for kind in ("leaky", "elu")],
    Row("LeakyReLU", normal(2, 3, 2), normal(3), act_type="prelu", dtypes=FLOATS),
    Row("LeakyReLU", normal(2, 3), normal(1), act_type="prelu"),
    Row("LeakyReLU", EDGES, normal(5), act_type="prelu"),
    Row("LeakyReLU", normal(2, 3, 2), normal(2, 3), act_type="prelu"),
    Row(
        "LeakyReLU",
        normal(2, 3),
        normal(2),
        act_type="prelu",
        error="MXNetError",
        match="gamma must",
        reason="MXNet broadcasts it wrongly.",
    ),
    Row(
        "LeakyReLU", normal(4, 5), act_type="rrelu", train=True, random=True, expect=rectified, reason="MXNet crashes."
    ),
    Row(
        "LeakyReLU",
        normal(2, 3),
        act_type="rrelu",
        lower_bound=0.125,
        upper_bound=0.375,
        expect=rectified,
        reason="Outside training, MXNet leaves the second output unset.",
    ),
    *[
        row
        for op in ("softmax", "log_softmax", "softmin")
        for row in (
            Row(op, normal(2, 3), dtypes=FLOATS),
            Row(op, normal(2, 3, 2), axis=-2, temperature=0.5),
            Row(op, values([[1000, 0, -1000]])),
            Row(op, normal(2, 1)),
            Row(op, normal(2, 3), dtype="float32", dtypes="float16", tol=2e-3),
            Row(op, normal(2, 3), axis=2, error=True, match="axis"),
        )
    ],
    Row("softmax", normal(2, 3), axis=0, dtype="float64", tol=1e-6),
    Row("softmax", normal(3, 4), values([0, 2, 4], "int32"), use_length=True, dtypes=FLOATS),
    Row("softmax", normal(2, 4, 3), indices(2, 3, high=5, dtype="int64"), use_length=True, axis=1, temperature=2),
    Row("softmax", normal(4), values([2], "int32"), use_length=True),
    Row("softmax", normal(3, 4), values([1, 2], "int32"), use_length=True, error=True, match="length must have"),
    Row("log_softmax", normal(3, 4), use_length=True, error=True, match="only softmax"),
    Row("SoftmaxActivation", normal(2, 3)),
    Row("SoftmaxActivation", normal(2, 3, 2), grads=()),
    Row("SoftmaxActivation", normal(3), grads=()),
    Row("SoftmaxActivation", normal(2, 3, 2), mode="channel"),
    Row("Dropout", normal(2, 3), dtypes=FLOATS),
    Row("Dropout", normal(2, 3), p=0, train=True),
    Row("Dropout", positive(4, 8), p=0.3, train=True, random=True, dtypes=FLOATS),
    Row("Dropout", positive(2, 16), mode="always", axes=(0,), cudnn_off=True, random=True),
    Row("Dropout", normal(2), p=1.5, error=True, match="between 0 and 1"),
]
