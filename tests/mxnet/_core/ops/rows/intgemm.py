"""intgemm's operators, against NumPy in float64 and int64."""

import numpy as np

from tests.mxnet._core.ops.inputs import integers, normal, values
from tests.mxnet._core.ops.table import Row

ABSENT = "MXNet's wheel is built without intgemm."


def row(name, *inputs, **options):
    return Row(f"_contrib_intgemm_{name}", *inputs, grads=(), reason=ABSENT, **options)


def refused(name, *inputs, match, **attrs):
    return row(name, *inputs, error="MXNetError", match=match, **attrs)


def codes(*shape):
    return integers(*shape, low=-127, high=128, dtype="int8")


def quantized(data, bound):
    return np.round(data * 127 / bound).clip(-127, 127).astype("int8")


def sums(data, weight):
    return data.astype("int64") @ weight.astype("int64").T


def on_floats(data, weight, scaling, bias=0):
    bound = abs(data).max()
    return sums(quantized(data, bound), weight) * scaling * bound / 127 + bias


# These products overflow 16 bits in threes, and their odd sum is beyond float32's whole numbers.
LARGE = values(np.full((2, 1101), 127) * [[1], [-1]], dtype="int8")
SCALING = values([0.01])

ROWS = [
    row("maxabsolute", values([[2, -3], [1, 0]]), expect=lambda data: np.array([3.0])),
    row("maxabsolute", values(np.zeros((0, 2))), expect=lambda data: np.array([0.0])),
    row("prepare_data", normal(3, 5), values([1.25]), expect=quantized),
    row("prepare_data", values([0.5, 1.5, -2.5, -128, 1e30]), values([127]), expect=quantized),
    row("prepare_data", values([0, 1]), values([0]), expect=lambda *inputs: np.zeros(2, "int8")),
    row("prepare_weight", normal(3, 5), values([2]), expect=quantized),
    row("prepare_weight", codes(3, 5), already_quantized=True, expect=lambda weight: weight),
    row("take_weight", codes(4, 3), values([3, 0, 3], dtype="int32"), expect=lambda weight, rows: weight[rows]),
    row(
        "fully_connected",
        normal(2, 3, 5),
        codes(4, 5),
        SCALING,
        normal(4),
        num_hidden=4,
        flatten=False,
        expect=on_floats,
    ),
    row(
        "fully_connected",
        normal(2, 3, 2),
        codes(4, 6),
        SCALING,
        num_hidden=4,
        no_bias=True,
        expect=lambda data, *others: on_floats(data.reshape(2, 6), *others),
    ),
    row(
        "fully_connected",
        values(np.zeros((1, 3))),
        codes(2, 3),
        SCALING,
        normal(2),
        num_hidden=2,
        expect=lambda *inputs: inputs[3][None],
    ),
    row(
        "fully_connected",
        codes(2, 64),
        codes(8, 64),
        SCALING,
        normal(8),
        num_hidden=8,
        expect=lambda data, weight, scaling, bias: sums(data, weight) * scaling + bias,
    ),
    row(
        "fully_connected",
        LARGE,
        LARGE,
        values([2, -4], dtype="int32"),
        num_hidden=2,
        out_type="int32",
        expect=lambda data, weight, bias: (sums(data, weight) + bias).astype("int32"),
    ),
    row(
        "fully_connected",
        normal(2, 5),
        codes(3, 5),
        num_hidden=3,
        out_type="int32",
        no_bias=True,
        expect=lambda data, weight: sums(quantized(data, abs(data).max()), weight).astype("int32"),
    ),
    refused("prepare_data", normal(2), normal(2), match=r"maxabs must have shape \(1,\)"),
    refused("prepare_weight", normal(2, 2), already_quantized=True, match="weight must be int8"),
    refused("take_weight", codes(2, 2), values([2], dtype="int32"), match="out of bounds"),
    refused("fully_connected", normal(1, 2), normal(1, 2), SCALING, normal(1), num_hidden=1, match="prepare_weight"),
    refused("fully_connected", normal(1, 3), codes(1, 2), SCALING, normal(1), num_hidden=1, match="2 input features"),
]
