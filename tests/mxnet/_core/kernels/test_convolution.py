"""The native convolution, by both methods, against NumPy in float64."""

import math

import numpy as np
import pytest
import torch
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from mxnet._core.kernels import convolution, native
from mxnet._core.kernels.geometry import Geometry

pytestmark = pytest.mark.skipif(not native.available, reason="needs the native kernels")


def reference(x, weight, dy_of, stride, pad, dilate):
    """The output, and the gradients of x and the weight."""
    padded = np.pad(x, [(0, 0), (0, 0), (pad[0], pad[0]), (pad[1], pad[1])])
    reach = [padded.shape[2 + axis] - dilate[axis] * (weight.shape[2 + axis] - 1) for axis in (0, 1)]
    windows = {
        (i, j): (
            ...,
            *(slice(at * d, at * d + n, s) for at, d, n, s in zip((i, j), dilate, reach, stride, strict=True)),
        )
        for i, j in np.ndindex(weight.shape[2:])
    }
    y = sum(np.einsum("nchw,fc->nfhw", padded[w], weight[..., i, j], optimize=True) for (i, j), w in windows.items())
    dy, dx, dweight = dy_of(y.shape), np.zeros_like(padded), np.zeros_like(weight)
    for (i, j), window in windows.items():
        dx[window] += np.einsum("nfhw,fc->nchw", dy, weight[..., i, j], optimize=True)
        dweight[..., i, j] = np.einsum("nfhw,nchw->fc", dy, padded[window], optimize=True)
    return y, dy, dx[:, :, pad[0] : pad[0] + x.shape[2], pad[1] : pad[1] + x.shape[3]], dweight


def images(values):
    return torch.tensor(values.transpose(0, 2, 3, 1), dtype=torch.float32).contiguous().permute(0, 3, 1, 2)


def unwritten(shape):
    return images(np.full(shape, np.nan))


def assert_close(actual, expected):
    np.testing.assert_allclose(actual.numpy(), expected, rtol=0, atol=1e-5 * max(np.abs(expected).max(), 1))


def check(method, threads, batch, channels, filters, size, kernel, stride, pad, dilate):
    assume(all(n + 2 * p > d * (k - 1) for n, p, d, k in zip(size, pad, dilate, kernel, strict=True)))
    normal = np.random.default_rng(0).standard_normal
    x, weight, bias = normal((batch, channels, *size)), normal((filters, channels, *kernel)), normal(filters)
    y, dy, dx, dweight = reference(x, weight, normal, stride, pad, dilate)
    y += bias[:, None, None]
    module, geometry = native.module, (*stride, *pad, *dilate)
    w, b = torch.tensor(weight).float(), torch.tensor(bias).float()
    earlier = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        plain, fused = unwritten(y.shape), images(dy)
        module.convolution_forward(images(x), w, b, None, plain, geometry, -math.inf, math.inf, method)
        stored, side_by_side = -(-filters // module.CONVOLUTION_BAND) * module.CONVOLUTION_BAND, module.packed_slice()
        packed = torch.empty(stored // side_by_side, *kernel, channels, side_by_side)
        module.convolution_pack(w, packed)
        module.convolution_forward(images(x), packed, b, fused, fused, geometry, 0, 1e3, method)
        grads = unwritten(x.shape), torch.full_like(w, math.nan), torch.full_like(b, math.nan)
        module.convolution_backward(images(x), w, images(dy), images(x), *grads, geometry, method)
    finally:
        torch.set_num_threads(earlier)
    expected = y, np.clip(y + dy, 0, 1e3), dx + x, dweight, dy.sum((0, 2, 3))
    for actual, values in zip((plain, fused, *grads), expected, strict=True):
        assert_close(actual, values)


def pairs(low, high):
    return st.tuples(st.integers(low, high), st.integers(low, high))


CHANNELS = st.sampled_from([1, 3, 8, 17, 32, 64, 65, 130])
THREADS = st.sampled_from([1, 2, 5])


@settings(max_examples=25)
@given(THREADS, st.integers(1, 3), CHANNELS, CHANNELS, pairs(1, 14), pairs(1, 5), pairs(1, 3), pairs(0, 3), pairs(1, 2))
@example(2, 2, 2500, 70, (3, 3), (1, 1), (1, 1), (0, 0), (1, 1))  # channels in several blocks
@example(2, 1, 300, 700, (5, 5), (3, 3), (2, 2), (1, 1), (1, 1))  # filters in several groups
@example(5, 2, 3, 64, (40, 40), (7, 7), (2, 2), (3, 0), (1, 1))  # merged taps, and a sum shared between threads
def test_direct(instruction_set, threads, batch, channels, filters, size, kernel, stride, pad, dilate):
    with native.use_instruction_set(instruction_set):
        method = native.module.ConvolutionMethod.DIRECT
        check(method, threads, batch, channels, filters, size, kernel, stride, pad, dilate)


@settings(max_examples=25)
@given(
    THREADS,
    st.integers(1, 3),
    st.integers(1, 7),
    CHANNELS,
    st.integers(50, 90),
    pairs(1, 3),
    pairs(1, 2),
    st.integers(0, 3),
)
@example(2, 3, 40, 70, 11, (1, 1), (1, 1), 0)  # all images as one line
@example(5, 2, 70, 40, 51, (1, 1), (2, 2), 0)  # the data gradient writes every other position
def test_short_sums_on_long_lines(instruction_set, threads, batch, channels, filters, width, kernel, stride, pad):
    with native.use_instruction_set(instruction_set):
        method = native.module.ConvolutionMethod.DIRECT
        check(method, threads, batch, channels, filters, (5, width), kernel, stride, (pad, 0), (1 + pad % 2, 1))


@settings(max_examples=20)
@given(THREADS, st.integers(1, 3), CHANNELS, CHANNELS, pairs(1, 14), pairs(0, 2))
@example(2, 3, 64, 64, (30, 30), (1, 1))  # several chunks, with the weights kept
@example(5, 3, 70, 70, (30, 30), (1, 1))
def test_winograd(instruction_set, threads, batch, channels, filters, size, pad):
    with native.use_instruction_set(instruction_set):
        method = native.module.ConvolutionMethod.WINOGRAD
        check(method, threads, batch, channels, filters, size, (3, 3), (1, 1), pad, (1, 1))


def test_nan_survives_the_clamp():
    x = torch.tensor([math.nan, -1.0, 9.0]).view(1, 1, 1, 3)
    y = convolution.convolve(x, torch.ones(1, 1, 1, 1), None, None, 1, 1, Geometry(), bounds=(0, 6))
    np.testing.assert_array_equal(y.flatten().numpy(), [np.nan, 0, 6])


def test_second_derivative():
    x, weight = torch.full((1, 1, 2, 2), 3.0, requires_grad=True), torch.full((1, 1, 1, 1), 2.0, requires_grad=True)
    y = convolution.convolve(x, weight, None, None, 1, 1, Geometry())
    (dx,) = torch.autograd.grad((y * y).sum(), x, create_graph=True)  # 2 w² x
    assert torch.autograd.grad(dx.sum(), weight)[0].item() == 4 * (4 * 2 * 3)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"x": torch.zeros(1, 2, 4, 4)}, "channels last"),
        ({"x": unwritten((1, 2, 4, 4)).double()}, "float32"),
        ({"weight": torch.zeros(3, 1, 3, 3)}, "for 2 channels"),
        ({"weight": torch.zeros(2, 2, 3, 3)}, "hold 54"),
        ({"weight": torch.zeros(1, 3, 3, 2, 8)}, "for 2 channels"),
        ({"bias": torch.zeros(2)}, "hold 3"),
        ({"addend": unwritten((1, 3, 2, 1))}, "like y"),
        ({"y": unwritten((1, 3, 3, 2))}, "shape that this convolution gives"),
        ({"geometry": (0, 1, 0, 0, 1, 1)}, "stride"),
        ({"geometry": (1, 1, 2**62, 0, 1, 1)}, "pad"),
    ],
)
def test_bad_arguments_are_refused(change, cause):
    arguments = {"x": unwritten((1, 2, 4, 4)), "weight": torch.zeros(3, 2, 3, 3), "bias": None, "addend": None}
    arguments |= {"y": unwritten((1, 3, 2, 2)), "geometry": (1, 1, 0, 0, 1, 1), "low": 0, "high": 1}
    with pytest.raises(ValueError, match=cause):
        native.module.convolution_forward(**arguments | change)
