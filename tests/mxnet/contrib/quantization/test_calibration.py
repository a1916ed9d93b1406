"""The ranges that calibration finds, against what NumPy says of the same values."""

import numpy as np
import pytest

import mxnet as mx
from mxnet.contrib import quantization
from mxnet.gluon import nn
from tests.mxnet.contrib.quantization.helpers import Halving, error, normal, range_of

DRAW = np.random.RandomState(0)
WEIGHT = DRAW.uniform(0, 0.25, (4, 8))
NOISE = DRAW.normal(size=(2048, 8))
DATA = {
    "positive": 45 + NOISE,
    "negative": -45 + NOISE,
    "constant": np.full_like(NOISE, 3),
    "two values": np.where(NOISE > 1, 7.0, 0),
    "mostly zero": np.maximum(NOISE - 2, 0),
    "tiny": NOISE * 1e-12,
    "zeros, then growing": NOISE * np.repeat([0, 1e-9, 1, 1e6], 512)[:, None],
}


def dense(bias=0.0, weight=WEIGHT):
    layer = nn.Dense(4, in_units=8)
    layer.initialize()
    layer.weight.set_data(mx.nd.array(weight))
    layer.bias.set_data(mx.nd.full(4, bias))
    return layer


def calibrated(layer, x, mode, **options):
    return quantization.quantize_net_v2(layer, calib_data=np.split(x, 4), calib_mode=mode, **options)


@pytest.mark.parametrize("mode", ["naive", "entropy"])
@pytest.mark.parametrize("kind", DATA)
def test_any_distribution_survives(kind, mode):
    x = DATA[kind]
    assert error(calibrated(dense(), x, mode)(mx.nd.array(x)), x @ WEIGHT.T) < 0.06


@pytest.mark.parametrize("mode", ["naive", "entropy"])
def test_all_zero_data_warns_and_keeps_the_bias(mode):
    with pytest.warns(UserWarning, match="only zeros in 'data'"):
        small = calibrated(dense(0.5), np.zeros((4, 8)), mode)
    np.testing.assert_allclose(small(mx.nd.zeros((1, 8))).asnumpy(), 0.5, rtol=0.01)


@pytest.mark.parametrize("size", [1e-8, 0])
def test_a_bias_outlives_tiny_weights(size):
    small = calibrated(dense(3, WEIGHT * size), NOISE, "naive")
    np.testing.assert_allclose(small(mx.nd.array(NOISE[:4])).asnumpy(), 3, rtol=0.01)


def test_entropy_clips_an_outlier_that_ruins_naive_calibration():
    x = NOISE.copy()
    x[1000, 0] = 100
    errors = [
        error(calibrated(dense(), x, mode)(mx.nd.array(NOISE)), NOISE @ WEIGHT.T) for mode in ("entropy", "naive")
    ]
    assert errors[0] < 0.05 < 0.15 < errors[1]


def test_a_histogram_that_widens_keeps_its_size_and_its_counts():
    collector, x = quantization._LayerHistogramCollector(), DATA["zeros, then growing"].astype("float32")
    for batch in np.split(x, 4):
        collector.collect(b"x", mx.nd.array(batch))
    counts, edges, low, high, limit = collector.hist_dict["x"]
    assert (low, high, limit) == (x.min(), x.max(), np.abs(x).max())
    np.testing.assert_array_equal(counts, np.histogram(x, edges)[0])
    assert len(counts) == 8001


@pytest.mark.parametrize("limit", [0, 1e-12])
def test_combine_histogram_does_not_fill_the_memory(limit):
    old = np.array([0, 5, 0]), np.linspace(-limit, limit, 4), 0, 0, limit
    assert quantization.combine_histogram(old, np.array([-9.0, 8]), -9, 8, 9)[0].tolist() == [1, 5, 1]


def test_a_custom_collector_decides_the_ranges():
    small = calibrated(dense(), NOISE, "customize", LayerOutputCollector=Halving())
    assert range_of(small, "data_quantize") == pytest.approx((NOISE[1536:].min() / 2, NOISE[1536:].max() / 2))


@pytest.mark.parametrize(("found", "message"), [({}, "is empty"), ({"data": (1, -1)}, "range of 'data'")])
def test_a_collector_without_usable_ranges_is_an_error(found, message):
    collector = Halving()
    collector.collect, collector.min_max_dict = lambda name, array: None, found
    with pytest.raises(ValueError, match=message):
        calibrated(dense(), normal(4, 8).asnumpy(), "customize", LayerOutputCollector=collector)


def test_entropy_leaves_a_normal_distribution_nearly_whole():
    low, high = range_of(calibrated(dense(), NOISE, "entropy"), "data_quantize")
    assert low == -high
    assert 3 < high <= np.abs(NOISE).max() * 1.001
