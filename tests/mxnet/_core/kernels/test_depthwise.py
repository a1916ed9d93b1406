"""The depthwise convolution kernel against NumPy in float64."""

import itertools

import numpy as np
import pytest
import torch
from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st

import mxnet as mx
from mxnet._core.kernels import depthwise, native

SAME = (1, 1, 1, 1, 1, 1)


def tensor(values):
    result = torch.tensor(values, dtype=torch.float32)
    return result.contiguous(memory_format=torch.channels_last) if result.dim() == 4 else result


def expected(x, weight, geometry, draw_dy):
    """y, dy, dx and dweight."""
    stride, pad, dilate = np.reshape(geometry, (3, 2))
    padded = np.pad(x, [(0, 0), (0, 0), (pad[0],) * 2, (pad[1],) * 2])
    counts = (padded.shape[2:] - dilate * (np.array(weight.shape[2:]) - 1) - 1) // stride + 1
    y = np.zeros((*x.shape[:2], *counts))
    dy, dx, dweight = draw_dy(y.shape), np.zeros_like(padded), np.zeros_like(weight)
    for row, column in itertools.product(*map(range, weight.shape[2:])):
        starts = dilate * (row, column)
        read = (..., *map(slice, starts, starts + (counts - 1) * stride + 1, stride))
        factors = weight[:, 0, row, column, None, None]
        y += padded[read] * factors
        dx[read] += dy * factors
        dweight[:, 0, row, column] = (padded[read] * dy).sum((0, 2, 3))
    return y, dy, dx[..., pad[0] : pad[0] + x.shape[2], pad[1] : pad[1] + x.shape[3]], dweight


def close(got, wanted):
    np.testing.assert_allclose(got, wanted, rtol=0, atol=1e-5 * max(1, np.abs(wanted).max()))


def check(shape, kernel, geometry, wanted=(True, True, True)):
    draw = np.random.default_rng(0).standard_normal
    x, weight, bias = draw(shape), draw((shape[1], 1, *kernel)), draw(shape[1])
    y, dy, dx, dweight = expected(x, weight, geometry, draw)
    operands = tensor(x), tensor(weight)
    close(depthwise.forward(*operands, None, None, geometry, -np.inf, np.inf), y)
    addend = tensor(dy)
    fused = depthwise.forward(operands[0], depthwise.pack(operands[1]), tensor(bias), addend, geometry, -1, 2, addend)
    close(fused, np.clip(y + bias[:, None, None] + dy, -1, 2))
    outputs = tensor(x * np.nan), torch.full(weight.shape, np.nan), tensor(bias * np.nan)
    outputs = [output if wants else None for output, wants in zip(outputs, wanted, strict=True)]
    depthwise.backward(*operands, tensor(dy), geometry, *outputs)
    for output, values in zip(outputs, (dx, dweight, dy.sum((0, 2, 3))), strict=True):
        if output is not None:
            close(output, values)
    return [fused, *outputs]


def pairs(low, high):
    return st.tuples(st.integers(low, high), st.integers(low, high))


@given(
    leading=st.tuples(st.integers(1, 2), st.sampled_from([1, 3, 16, 21, 40])),
    space=pairs(1, 23),
    kernel=pairs(1, 6),
    steps=st.tuples(pairs(1, 4), pairs(0, 5), pairs(1, 3)),
    wanted=st.tuples(*[st.booleans()] * 3),
)
def test_any_geometry(instruction_set, leading, space, kernel, steps, wanted):
    assume(all(space[i] + 2 * steps[1][i] > steps[2][i] * (kernel[i] - 1) for i in (0, 1)))
    with native.use_instruction_set(instruction_set):
        check((*leading, *space), kernel, sum(steps, ()), wanted)


@pytest.mark.parametrize(("size", "stride"), [(3, 1), (3, 2), (5, 1), (5, 2)])
def test_usual_kernels_give_the_same_on_any_number_of_threads(native_kernel, set_threads, size, stride):
    results = []
    for threads in (1, 3):
        set_threads(threads)
        results.append(check((3, 37, 19, 31), (size, size), (stride, stride, size // 2, size // 2, 1, 1)))
    assert all(map(torch.equal, *results))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(
    channels=st.tuples(st.sampled_from([1, 5, 24]), st.sampled_from([2, 21, 64, 150])),
    space=pairs(1, 23),
    kernel=pairs(1, 5),
    steps=st.tuples(pairs(1, 4), pairs(0, 5), pairs(1, 3)),
    threads=st.sampled_from([1, 2, 7]),
)
@example((3, 70), (61, 200), (3, 3), ((1, 1), (1, 1), (1, 1)), 1)  # the window slides
@example((3, 70), (61, 200), (3, 3), ((2, 2), (1, 1), (1, 1)), 7)  # and an image has several stripes
@example((3, 70), (61, 900), (2, 3), ((5, 1), (7, 1), (2, 1)), 1)  # rows that no tap reads
def test_with_the_pointwise_convolution_before_it(
    instruction_set, set_threads, channels, space, kernel, steps, threads
):
    assume(all(space[i] + 2 * steps[1][i] > steps[2][i] * (kernel[i] - 1) for i in (0, 1)))
    (inputs, filters), geometry, draw = channels, sum(steps, ()), np.random.default_rng(0).standard_normal
    x, first, weight = draw((2, inputs, *space)), draw((filters, inputs)), draw((filters, 1, *kernel))
    biases = draw((2, filters, 1, 1))
    between = np.clip(np.einsum("nchw,fc->nfhw", x, first) + biases[0], -1, 2)
    wanted = np.clip(expected(between, weight, geometry, draw)[0] + biases[1], -3, 4)
    set_threads(threads)
    with native.use_instruction_set(instruction_set):
        packed = torch.empty(-(-filters // native.module.CONVOLUTION_BAND), inputs, native.module.CONVOLUTION_BAND)
        native.module.convolution_pack(tensor(first)[..., None, None], packed)
        second, (first_bias, bias) = depthwise.pack(tensor(weight)), tensor(biases[..., 0, 0])
        y = depthwise.expanded_forward(tensor(x), packed, first_bias, (-1, 2), second, bias, (-3, 4), geometry)
    close(y, wanted)


@pytest.mark.parametrize("name", ["first_weight", "first_bias", "weight", "bias"])
def test_short_weights_of_the_pair_are_refused(native_kernel, name):
    x, y = (tensor(np.ones((1, channels, 5, 5))) for channels in (3, 4))
    right = {"first_weight": torch.ones(3, 64), "first_bias": None, "weight": torch.ones(3, 3, 4), "bias": None}
    others = {"x": x, "y": y, "geometry": SAME, "first_low": 0, "first_high": 1, "low": 0, "high": 1}
    with pytest.raises(ValueError, match=f"^{name} must"):
        native_kernel.expanded_depthwise_forward(**right | {name: torch.ones(2)}, **others)


def test_nan_passes_the_clamp_and_reaches_only_its_windows(native_kernel):
    x, wanted = np.zeros((2, 1, 5, 9, 9))
    x[0, 2, 4, 7] = wanted[0, 2, 3:6, 6:9] = np.nan
    np.testing.assert_array_equal(depthwise.forward(tensor(x), torch.ones(5, 1, 3, 3), None, None, SAME, 0, 6), wanted)


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"x": torch.ones(1, 4, 5, 5)}, "x must be float32 .* channels last"),
        ({"weight": torch.ones(3, 3, 5)}, r"weight must have the shape \(height, width, 4\)"),
        ({"y": tensor(np.ones((1, 4, 5, 6)))}, "y must have the shape that this convolution gives"),
        ({"y": tensor(np.ones((1, 3, 5, 5)))}, "y must have 4 channels"),
        ({"bias": torch.ones(3)}, "bias must hold 4 float32"),
        ({"addend": torch.ones(1, 4, 5, 5)}, "addend must be laid out like y"),
        ({"geometry": (0, 1, 1, 1, 1, 1)}, "stride and dilate must be from 1"),
    ],
)
def test_wrong_arguments_are_refused(native_kernel, changed, message):
    x, y = (tensor(np.ones((1, 4, 5, 5))) for _ in range(2))
    right = {"x": x, "weight": torch.ones(3, 3, 4), "bias": None, "addend": None, "y": y, "geometry": SAME}
    with pytest.raises(ValueError, match=message):
        native_kernel.depthwise_forward(**right | changed, low=0, high=1)


@pytest.mark.parametrize("create_graph", [False, True])
@pytest.mark.parametrize("channels", [3, 20])
def test_a_hybridized_layer(kernel, channels, create_graph):
    draw = np.random.default_rng(1).standard_normal
    x, weight, bias = draw((2, channels, 9, 16)), draw((channels, 1, 3, 3)), draw(channels)
    y, dy, dx, dweight = expected(x, weight, (2, 2, 1, 1, 1, 1), draw)
    layer = mx.gluon.nn.Conv2D(channels, 3, 2, 1, groups=channels, in_channels=channels)
    layer.initialize()
    layer.weight.set_data(mx.nd.array(weight))
    layer.bias.set_data(mx.nd.array(bias))
    layer.hybridize()
    data = mx.nd.array(x)
    close(layer(data).asnumpy(), y + bias[:, None, None])
    data.attach_grad()
    with mx.autograd.record():
        output = layer(data)
        variables = [data, layer.weight.data(), layer.bias.data()]
        gradients = mx.autograd.grad(output, variables, mx.nd.array(dy), create_graph=create_graph)
    for got, wanted in zip(
        [output, *gradients], [y + bias[:, None, None], dx, dweight, dy.sum((0, 2, 3))], strict=True
    ):
        close(got.asnumpy(), wanted)
