"""The native convolution of bfloat16 images, against NumPy in float64."""

import math

import numpy as np
import pytest
import torch
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from mxnet._core.kernels import convolution, native
from mxnet._core.kernels.geometry import Geometry
from tests.mxnet._core.kernels.test_convolution import THREADS, images, pairs, reference

needs_instructions = pytest.mark.skipif(
    not (native.available and native.module.multiplies_bfloat16()), reason="needs AVX-512 BF16 and the native kernels"
)
CHANNELS = st.sampled_from([2, 4, 18, 32, 64, 66, 130])


def drawing(seed):
    """Normal numbers that bfloat16 holds exactly."""
    generator = np.random.default_rng(seed)
    return lambda shape: np.round(generator.standard_normal(shape) * 32).clip(-255, 255) / 32


def narrow(values):
    return images(values).bfloat16()


def assert_rounded_once(actual, expected):
    relative = 2**-8 if actual.dtype is torch.bfloat16 else 0
    absolute = 1e-5 * max(np.abs(expected).max(), 1)
    np.testing.assert_allclose(actual.detach().double().numpy(), expected, rtol=relative, atol=absolute)


def check(method, threads, batch, channels, filters, size, kernel, stride, pad, dilate):
    assume(all(n + 2 * p > d * (k - 1) for n, p, d, k in zip(size, pad, dilate, kernel, strict=True)))
    draw, module, geometry = drawing(0), native.module, (*stride, *pad, *dilate)
    x, weight, bias = draw((batch, channels, *size)), draw((filters, channels, *kernel)), draw(filters)
    y, dy, dx, dweight = reference(x, weight, draw, stride, pad, dilate)
    y += bias[:, None, None]
    w, b = torch.tensor(weight).float(), torch.tensor(bias).float()
    earlier = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        plain, fused = narrow(y * np.nan), narrow(dy)
        module.convolution_forward(narrow(x), w, b, None, plain, geometry, -math.inf, math.inf, method)
        packed = convolution.pack(w, 1, torch.float32)
        module.convolution_forward(narrow(x), packed, b, fused, fused, geometry, 0, 64, method)
        grads = narrow(x * np.nan), w * math.nan, b * math.nan
        module.convolution_backward(narrow(x), w, narrow(dy), narrow(x), *grads, geometry, method)
    finally:
        torch.set_num_threads(earlier)
    assert_rounded_once(plain, y)
    np.testing.assert_allclose(fused.double().numpy(), np.clip(y + dy, 0, 64), 2**-8, 1e-5 * np.abs(y).max())
    for actual, values in zip(grads, (dx + x, dweight, dy.sum((0, 2, 3))), strict=True):
        assert_rounded_once(actual, values)


@needs_instructions
@settings(max_examples=25)
@given(THREADS, st.integers(1, 3), CHANNELS, CHANNELS, pairs(1, 14), pairs(1, 5), pairs(1, 3), pairs(0, 3), pairs(1, 2))
@example(2, 1, 2500, 70, (3, 3), (1, 1), (1, 1), (0, 0), (1, 1))  # a long sum, and an odd number of positions
@example(2, 1, 300, 400, (5, 5), (3, 3), (2, 2), (1, 1), (1, 1))  # filters in several groups
@example(5, 3, 4, 64, (41, 39), (7, 7), (2, 2), (3, 0), (1, 1))  # merged taps, and a sum shared between threads
def test_direct(threads, batch, channels, filters, size, kernel, stride, pad, dilate):
    check(native.module.ConvolutionMethod.DIRECT, threads, batch, channels, filters, size, kernel, stride, pad, dilate)


@needs_instructions
@settings(max_examples=10)
@given(THREADS, st.integers(1, 3), CHANNELS, CHANNELS, pairs(1, 14), pairs(0, 2))
@example(2, 3, 64, 64, (30, 30), (1, 1))
def test_winograd(threads, batch, channels, filters, size, pad):
    method = native.module.ConvolutionMethod.WINOGRAD
    check(method, threads, batch, channels, filters, size, (3, 3), (1, 1), pad, (1, 1))


@needs_instructions
def test_the_kernel_refuses_what_it_cannot_compute():
    def run(channels):
        x, y = narrow(np.ones((1, channels, 2, 2))), narrow(np.ones((1, 2, 2, 2)))
        native.module.convolution_forward(x, torch.ones(2, channels, 1, 1), None, None, y, (1, 1, 0, 0, 1, 1), 0, 1)

    with pytest.raises(ValueError, match="even number of channels"):
        run(3)
    with native.use_instruction_set("avx2"), pytest.raises(ValueError, match="float32"):
        run(2)


@pytest.mark.skipif(torch.__version__ < "2.7", reason="PyTorch 2.6 rounds the data gradient after each term")
@pytest.mark.parametrize("stored", [torch.float32, torch.bfloat16], ids=str)
@pytest.mark.parametrize(("channels", "filters"), [(3, 8), (4, 5), (17, 6), (16, 16)])
def test_any_channels_on_any_kernel(kernel, stored, channels, filters):
    draw, geometry = drawing(1), Geometry(stride_h=2, pad_h=1, pad_w=1)
    x, weight, bias = draw((2, channels, 5, 6)), draw((filters, channels, 3, 3)), draw(filters)
    y, dy, dx, dweight = reference(x, weight, draw, (2, 1), (1, 1), (1, 1))
    y += bias[:, None, None]
    data, w, b = torch.tensor(x).bfloat16(), torch.tensor(weight).to(stored), torch.tensor(bias).to(stored)
    packed = convolution.pack(w, 1, torch.bfloat16)
    assert_rounded_once(convolution.convolve(data, packed, b, None, filters, 1, geometry), y)
    leaves = [each.requires_grad_() for each in (data, w, b)]
    for create_graph in (False, True):
        found = convolution.convolve(*leaves, None, filters, 1, geometry)
        grads = torch.autograd.grad(found, leaves, narrow(dy), create_graph=create_graph)
        assert [each.dtype for each in (found, *grads)] == [torch.bfloat16, torch.bfloat16, stored, stored]
        for actual, values in zip((found, *grads), (y, dx, dweight, dy.sum((0, 2, 3))), strict=True):
            assert_rounded_once(actual.bfloat16(), values)
