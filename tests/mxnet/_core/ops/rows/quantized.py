import numpy as np

from tests.mxnet._core.ops.inputs import custom, indices, integers, normal, positive, uniform, values
from tests.mxnet._core.ops.table import Row

LEVELS = {"int8": 127.5, "uint8": 255.5}
ROUNDS_TWICE = "MXNet rounds twice, and is then one code off in places."
ONLY_IN_GRAPHS = "MXNet runs it only in a graph, where tests/oracle/record_fused.py has it."


def codes(*shape, dtype="int8", most=None):
    """With ``most``, small enough that MXNet's sums do not saturate on AVX2."""
    limits = np.iinfo(dtype)
    return integers(*shape, low=max(limits.min, -(most or 999)), high=(most or limits.max) + 1, dtype=dtype)


def ends(*numbers):
    return [values([number], grad=False) for number in numbers]


def floats(array, *bounds):
    return array * np.abs(bounds).max() / LEVELS[array.dtype.name]


def nearest(numbers, dtype):
    return np.clip(np.rint(numbers), np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)


def in_range(numbers, low, high, dtype="int8"):
    return nearest(numbers * LEVELS[dtype] / max(-low, high), dtype), np.array([low], float), np.array([high], float)


def histogram(bins, spread):
    counts = custom(lambda random: np.histogram(random.normal(0, spread, 3000), bins, (-6, 6))[0], grad=False)
    return counts, values(np.linspace(-6, 6, bins + 1), grad=False)


def pointwise(data, weight, bias, *bounds):
    """A 1x1 convolution. Its range is stated with whole levels."""
    step = np.abs(bounds[:2]).max() / LEVELS[data.dtype.name] * np.abs(bounds[2:4]).max() / 127.5
    sums = np.einsum("nchw,fc->nfhw", data.astype(int), weight[..., 0, 0].astype(int))
    sums += np.trunc(floats(bias, *bounds[4:]) / step).astype(int)[:, None, None]
    bound = np.array([2**31 * np.abs(bounds[:2]).max() / np.iinfo(data.dtype).max * np.abs(bounds[2:4]).max() / 127])
    return sums.astype("int32"), -bound, bound


def attention_scores(projections):
    queries, keys = projections[..., :2], projections[..., 2:4]
    return np.einsum("qbw,kbw->bqk", queries, keys) / np.sqrt(2)


def attention_values(projections, weights):
    return np.einsum("bqk,kbw->qbw", weights, projections[..., 4:])


def asymmetric(data):
    scale = 255 / np.ptp(data)
    return nearest((data - data.min()) * scale, "uint8"), np.array([scale]), np.array([-data.min() * scale])


def total(left, right, *bounds):
    dtype = left.dtype.name if left.dtype == right.dtype else "int8"
    return in_range(floats(left, *bounds[:2]) + floats(right, *bounds[2:]), -4, 5, dtype)


def normalized(data, gamma, beta, mean, variance, *bounds):
    return in_range(((floats(data, *bounds) - mean) / np.sqrt(variance + 1e-3) * gamma + beta), -4, 5)


def product(left, right, *bounds):
    return floats(left, *bounds[:2]) * floats(right, *bounds[2:])


CALIBRATIONS = [{}, {"min_calib_range": -1.5, "max_calib_range": 2}, {"min_calib_range": 0.25, "max_calib_range": 2}]
CALIBRATED = {"min_calib_range": -4, "max_calib_range": 5}
EIGHT_BITS = ("int8", "uint8")
POOLS = [
    {"kernel": (2, 2)},
    {"kernel": (3, 3), "stride": (2, 2), "pad": (1, 1), "pooling_convention": "full"},
    {"kernel": (2, 2), "pool_type": "avg", "pad": (1, 1)},
    {"kernel": (3, 3), "pool_type": "avg", "pad": (1, 1), "count_include_pad": False},
    {"kernel": (1, 1), "pool_type": "avg", "global_pool": True},
]

ROWS = [
    *[
        Row("_contrib_quantize_v2", normal(3, 7), out_type=kind, grads=(), **calibration)
        for kind in ("auto", *EIGHT_BITS)
        for calibration in CALIBRATIONS
    ],
    *[Row("_contrib_quantize_v2", codes(5, dtype=kind), out_type=kind) for kind in EIGHT_BITS],
    Row("_contrib_quantize_v2", normal(3), min_calib_range=0, error="MXNetError", match="together", reason="Ignored."),
    *[Row("_contrib_quantize", normal(3, 7), *ends(-1.5, 2), out_type=kind, grads=()) for kind in EIGHT_BITS],
    Row("_contrib_quantize", values([-2.5, -0.5, 0.5, 1.5, 300], grad=False), *ends(-127, 127), out_type="int8"),
    *[Row("_contrib_dequantize", codes(3, 7, dtype=kind), *ends(-3, 2)) for kind in EIGHT_BITS],
    Row("_contrib_dequantize", normal(3), *ends(-3, 2), error=True, match="quantize_v2"),
    *[
        Row("_contrib_requantize", codes(3, 7, dtype="int32", most=900), *ends(-5e6, 5e6), out_type=kind, **calibration)
        for kind in ("auto", *EIGHT_BITS)
        for calibration in CALIBRATIONS
    ],
    Row("_contrib_quantize_asym", normal(3, 2, 4), grads=(), expect=asymmetric, reason=ONLY_IN_GRAPHS),
    *[
        Row("_contrib_calibrate_entropy", *histogram(bins, spread), num_quantized_bins=levels, tol=1e-4)
        for bins, levels, spread in [(21, 5, 1.5), (41, 7, 2), (101, 15, 3)]
    ],
    Row("_contrib_calibrate_entropy", *histogram(3, 1), error="MXNetError", match="at least", reason="It crashes."),
    Row("_contrib_quantized_act", codes(2, 3, 2, 2), *ends(-2, 3), act_type="relu"),
    Row("_contrib_quantized_act", codes(2, 3), *ends(-2, 3), act_type="tanh", error=True, match="relu"),
    Row(
        "_contrib_quantized_act",
        codes(2, 3, dtype="uint8"),
        *ends(0, 3),
        act_type="relu",
        expect=lambda *inputs: inputs,
        reason="MXNet reads uint8 as int8, so large values become negative.",
    ),
    *[Row("_contrib_quantized_flatten", codes(2, 3, 2, dtype=kind), *ends(-2, 3)) for kind in EIGHT_BITS],
    *[
        Row("_contrib_quantized_pooling", codes(2, 2, 5, 5, dtype=kind), *ends(-2, 3), **pool)
        for kind in EIGHT_BITS
        for pool in POOLS
    ],
    Row("_contrib_quantized_pooling", codes(1, 2, 3, 3, 3), *ends(-2, 3), kernel=(2, 2, 2)),
    *[
        row
        for left, right in [("int8", "int8"), ("uint8", "uint8"), ("int8", "uint8")]
        for pair in [(codes(1, 2, 3, 3, dtype=left), codes(1, 2, 3, 3, dtype=right), *ends(0, 3, -1, 1.7319))]
        for row in [
            Row("_contrib_quantized_concat", *pair, num_args=2),
            Row("_contrib_quantized_elemwise_add", *pair, **CALIBRATED, expect=total, reason=ROUNDS_TWICE),
        ]
    ],
    Row(
        "_contrib_quantized_elemwise_add",
        values([0, 64, -128], "int8"),
        values([-32, 64, 127], "int8"),
        *ends(-127.5, 127.5, -127.5, 127.5),
        expect=lambda a, b, *_: (
            ((a + b.astype("float32")) * np.float32(2**31 / 255)).astype("int32"),
            np.array([-255.0]),
            np.array([255.0]),
        ),
        reason="The last bits of MXNet's int32 depend on the processor.",
    ),
    Row(
        "_contrib_quantized_elemwise_mul",
        *[codes(3, 4), codes(3, 4), *ends(-2, 3, -1, 1.7)],
        enable_float_output=True,
        expect=product,
        reason=ONLY_IN_GRAPHS,
    ),
    Row(
        "_contrib_quantized_elemwise_mul",
        *[codes(3, 4), codes(3, 4, dtype="uint8"), *ends(-2, 3, 0, 1.7)],
        **CALIBRATED,
        expect=lambda *inputs: in_range(product(*inputs), -4, 5),
        reason=ONLY_IN_GRAPHS,
    ),
    *[
        Row(
            "_contrib_quantized_batch_norm",
            codes(2, 2, 2, 3, dtype=kind),
            *[positive(3), normal(3), normal(3), positive(3), *ends(-2, 3)],
            axis=-1,
            expect=normalized,
            reason=ROUNDS_TWICE,
            fix_gamma=False,
            grads=(),
            **CALIBRATED,
        )
        for kind in EIGHT_BITS
    ],
    Row(
        "_contrib_quantized_batch_norm",
        *[codes(4, 3), positive(3), normal(3), normal(3), positive(3), *ends(-2, 3)],
        grads=(),
        **CALIBRATED,
        expect=lambda data, gamma, *others: normalized(data, 1, *others),
        reason="MXNet ignores fix_gamma.",
    ),
    Row("_contrib_quantized_batch_norm", codes(4, 3), *[positive(3)] * 4, *ends(-2, 3), error=True, match="calib"),
    *[
        Row(
            "_contrib_quantized_conv",
            *[codes(2, 3, 2, 2, dtype=kind), codes(4, 3, 1, 1), codes(4), *ends(0, 3, -0.5, 0.5, -0.04, 0.04)],
            kernel=(1, 1),
            num_filter=4,
            expect=pointwise,
            reason="MXNet refuses int8 data, does not rescale the bias, and states twice the range for uint8.",
        )
        for kind in EIGHT_BITS
    ],
    *[
        row
        for kind in EIGHT_BITS
        for data, weight in [(codes(2, 3, 2, dtype=kind, most=60), codes(4, 6, most=60))]
        for row in [
            Row("_contrib_quantized_fully_connected", data, weight, *ends(-2, 3, -1, 1), num_hidden=4, no_bias=True),
            Row(
                "_contrib_quantized_fully_connected",
                data,
                weight,
                codes(4),
                *ends(-2, 3, -1, 1, -0.1, 0.1),
                num_hidden=4,
            ),
        ]
    ],
    Row(
        "_contrib_quantized_embedding",
        *[indices(2, 3, low=-1, high=6), codes(5, 2), *ends(-2, 3)],
        input_dim=5,
        output_dim=2,
    ),
    Row(
        "_contrib_quantized_rnn",
        *[values([[[130]]], "uint8"), values([1, 2, 3, 4] + [0] * 12), values([[[0]]]), values([[[0]]]), *ends(4, 128)],
        state_size=1,
        num_layers=1,
        mode="lstm",
        grads=(),
        expect=lambda *_: np.full((1, 1, 1), np.tanh(np.tanh(1.5) / (1 + np.exp(-0.5))) / (1 + np.exp(-2))),
        reason="MXNet also rounds the weights.",
    ),
    Row("_sg_mkldnn_selfatt_qk", normal(3, 2, 6), heads=1, expect=attention_scores, reason=ONLY_IN_GRAPHS),
    Row(
        "_sg_mkldnn_selfatt_qk",
        *[codes(3, 2, 6), *ends(-2, 2)],
        heads=1,
        quantized=True,
        **CALIBRATED,
        expect=lambda x, *bounds: in_range(attention_scores(floats(x, *bounds)), -4, 5),
        reason=ONLY_IN_GRAPHS,
    ),
    Row(
        "_sg_mkldnn_selfatt_valatt",
        *[normal(3, 2, 6), uniform(2, 3, 3)],
        heads=1,
        expect=attention_values,
        reason=ONLY_IN_GRAPHS,
    ),
    Row(
        "_sg_mkldnn_selfatt_valatt",
        *[codes(3, 2, 6), codes(2, 3, 3, dtype="uint8"), *ends(-2, 2, 0, 1)],
        heads=1,
        quantized=True,
        enable_float_output=True,
        expect=lambda x, weights, *bounds: attention_values(floats(x, *bounds[:2]), floats(weights, *bounds[2:])),
        reason=ONLY_IN_GRAPHS,
    ),
]
