"""Int8 layers against NumPy, on ordinary numbers and on those that break integer arithmetic."""

import itertools

import numpy as np
import pytest
import torch

import mxnet as mx
import regluon
from mxnet._core.ops.quantized import arithmetic, lowered
from tests.mxnet._core.ops.quantized.layers import EXTREMES, extreme_case, int8_layer, pointwise

contrib = mx.nd.contrib


def run(symbol, inputs):
    """With the passes and without, which must agree in every bit."""
    found = symbol.bind(mx.cpu(), inputs).forward()[0].asnumpy()
    with regluon.settings(disable_passes=["all"]):
        np.testing.assert_array_equal(symbol.bind(mx.cpu(), inputs).forward()[0].asnumpy(), found)
    return found


def assert_near(found, expected):
    np.testing.assert_allclose(found, expected, rtol=0, atol=0.02 * np.abs(expected).max())


@pytest.mark.parametrize("terms", [1, 256, 257, 4608, 70_000])
def test_sums_of_the_largest_codes_are_exact(terms):
    data = np.full((2, terms), 255, "uint8")
    weight = np.stack([np.full(terms, -128), np.full(terms, 127), np.arange(terms) % 255 - 127]).astype("int8")
    for other in weight, data:
        found = arithmetic.products(torch.tensor(data), torch.tensor(other))
        np.testing.assert_array_equal(found, data.astype(int) @ other.astype(int).T)


@pytest.mark.parametrize("seed", range(9))
def test_convolution_sums(seed):
    random, rank = np.random.RandomState(seed), seed % 3 + 1
    kernel, stride, dilate, pad = (tuple(random.randint(low, 4, rank).tolist()) for low in (1, 1, 1, 0))
    groups = int(random.choice([1, 2, 4]))
    data = random.randint(-128, 128, (2, 4, *[7] * rank))
    weight = random.randint(-128, 128, (8, 4 // groups, *kernel))
    codes = [torch.tensor(each, dtype=torch.int8) for each in (data, weight)]
    found = arithmetic.convolution_sums(*codes, stride, pad, dilate, groups).numpy()
    padded, expected = np.pad(data, [(0, 0), (0, 0), *zip(pad, pad, strict=True)]), 0
    counts = [(7 + 2 * p - d * (k - 1) - 1) // s + 1 for k, s, d, p in zip(kernel, stride, dilate, pad, strict=True)]
    for at in itertools.product(*map(range, kernel)):
        places = (np.arange(n) * s + k * d for n, s, k, d in zip(counts, stride, at, dilate, strict=True))
        window = padded[(..., *np.ix_(*places))].reshape(2, groups, -1, *counts)
        expected += np.einsum("ngc...,gfc->ngf...", window, weight[(..., *at)].reshape(groups, 8 // groups, -1))
    np.testing.assert_array_equal(found, expected.reshape(2, 8, *counts))


@pytest.mark.parametrize("case", EXTREMES)
@pytest.mark.parametrize("kind", ["dense", "convolution"])
def test_extreme_numbers_in_a_fused_layer(kind, case):
    for output in "float32", "int8", "int32":
        symbol, inputs, expected = extreme_case(kind, case, output)
        assert_near(run(symbol, inputs), expected)


@pytest.mark.parametrize("case", EXTREMES)
def test_extreme_numbers_in_separate_operators(case):
    _, inputs, expected = extreme_case("dense", case, "int32")
    quantized = [contrib.quantize_v2(each) for each in inputs.values()]
    operands = [each[0] for each in quantized] + [end for each in quantized for end in each[1:]]
    sums = contrib.quantized_fully_connected(*operands, num_hidden=4)
    assert_near(contrib.dequantize(*contrib.requantize(*sums)).asnumpy(), expected)


ACTIVATIONS = {
    "sigmoid": (lambda x: mx.sym.Activation(x, "sigmoid"), lambda x: 1 / (1 + np.exp(-x))),
    "softrelu": (lambda x: mx.sym.Activation(x, "softrelu"), lambda x: np.log1p(np.exp(x))),
    "tanh": (lambda x: mx.sym.Activation(x, "tanh"), np.tanh),
    "square": (mx.sym.square, np.square),
    "clip": (lambda x: mx.sym.clip(x, -1, 2), lambda x: x.clip(-1, 2)),
}


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_an_activation_sees_real_values(name):
    """In MXNet's convolution it sees scaled ones."""
    activation, function = ACTIVATIONS[name]
    _, inputs, linear = extreme_case("convolution", "ordinary", "int8")
    expected = function(linear)
    for out_range in (expected.min(), expected.max()), None:
        assert_near(run(int8_layer(activation(pointwise("convolution")), (0, 1), out_range), inputs), expected)


@pytest.mark.parametrize("name, value", [("weight", np.nan), ("weight", np.inf), ("bias", np.nan)])
def test_parameters_that_are_not_finite_are_refused(name, value):
    symbol, inputs, _ = extreme_case("convolution", "ordinary", "int8")
    inputs[name][1] = value
    with pytest.raises(mx.MXNetError, match=r"'layer'.*NaN, an infinity"):
        run(symbol, inputs)


@pytest.mark.parametrize("ends", [(np.nan, 1), (0, np.inf), (2, 1)])
def test_a_bad_calibration_is_refused(ends):
    with pytest.raises(mx.MXNetError, match="finite and in order"):
        int8_layer(pointwise("dense"), (0, 1), ends)


def test_data_that_is_not_finite():
    data = mx.nd.array([np.nan, np.inf, -np.inf, 0.5])
    assert contrib.quantize_v2(data, min_calib_range=-1, max_calib_range=1)[0].asnumpy().tolist() == [0, 127, -128, 64]
    for part in data, data[1:]:
        assert np.isnan(contrib.dequantize(*contrib.quantize_v2(part)).asnumpy()).all()
    symbol, inputs, _ = extreme_case("dense", "ordinary", "int32")
    inputs["data"][0, 0] = np.nan
    assert np.isnan(run(symbol, inputs)).all()


def test_constant_data_survives_asymmetric_codes():
    for value in 0, -3.5, 1e9:
        codes, scale, shift = (each.asnumpy() for each in contrib.quantize_asym(mx.nd.full(3, value)))
        np.testing.assert_allclose((codes - shift) / scale, value)


def test_weights_are_rounded_once_until_they_change(monkeypatch):
    symbol, inputs, expected = extreme_case("dense", "ordinary", "float32")
    calls, function = [], lowered.quantized_weights
    monkeypatch.setattr(lowered, "quantized_weights", lambda *given: calls.append(1) or function(*given))
    executor = symbol.bind(mx.cpu(), inputs)
    for _ in range(3):
        assert_near(executor.forward()[0].asnumpy(), expected)
    inputs["bias"] += 5
    assert_near(executor.forward()[0].asnumpy(), expected + 5)
    assert len(calls) == 2


def test_without_a_bias_the_ranges_may_be_named():
    codes, ends = mx.nd.array([[2, 3]], dtype="int8"), {"min": mx.nd.array([-1]), "max": mx.nd.array([1])}
    named = {
        f"{end}_{name}": value * size for name, size in (("weight", 2), ("data", 3)) for end, value in ends.items()
    }
    sums, _, high = contrib.quantized_fully_connected(codes, codes, num_hidden=1, no_bias=True, **named)
    assert sums.asscalar() == 13 and high.asscalar() == pytest.approx(2**31 * 6 / 127**2)
