"""Native rounding, layout and max pooling of codes, against NumPy."""

import numpy as np
import pytest
import torch

import mxnet as mx
from mxnet._core.kernels.int8 import codes

pytestmark = pytest.mark.usefixtures("native_kernel")
LAYOUTS = {
    "row-major": lambda tensor: tensor,
    "channels-last": lambda tensor: tensor.contiguous(memory_format=torch.channels_last),
    "strided": lambda tensor: tensor.repeat_interleave(2, 3)[..., ::2],
}


@pytest.mark.parametrize("dtype", [torch.uint8, torch.int8])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("scale", [0.5, 0.7, 0])
def test_quantize(dtype, layout, scale):
    payload = np.uint32(0x7FC00055).view(np.float32)
    special = np.float32([np.nan, payload, np.inf, -np.inf, 3e38, -3e38, 2.0**32, 1e-42])
    values = np.resize(np.concatenate([special, np.arange(-300, 600, dtype=np.float32)]), (3, 5, 47, 47))
    with np.errstate(invalid="ignore"):
        want = np.nan_to_num(values * np.float32(scale)).round().clip(torch.iinfo(dtype).min, torch.iinfo(dtype).max)
    np.testing.assert_array_equal(codes.quantize(LAYOUTS[layout](torch.from_numpy(values)), scale, dtype), want)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_channels_last(layout):
    values = np.random.default_rng(0).integers(-128, 128, (2, 3, 19, 31), np.int8)
    got = codes.channels_last(LAYOUTS[layout](torch.from_numpy(values)))
    assert got.is_contiguous(memory_format=torch.channels_last)
    np.testing.assert_array_equal(got, values)


@pytest.mark.parametrize("dtype", [np.uint8, np.int8])
@pytest.mark.parametrize("convention", ["valid", "full"])
def test_max_pooling(dtype, convention):
    """A window that lies wholly in the padding gives the lowest code."""
    lowest, ends = np.iinfo(dtype).min, (mx.nd.array([-1]), mx.nd.array([1]))
    for seed in range(25):
        random = np.random.default_rng(seed)
        kernel, stride, pad = random.integers([[1], [1], [0]], [[5], [4], [2]], (3, 2))
        space = kernel + random.integers(0, 7, 2)
        values = random.integers(0, 256, (2, random.choice([1, 3, 32, 64, 75]), *space)).astype(dtype)
        counts = (np.ceil if convention == "full" else np.floor)((space + 2 * pad - kernel) / stride).astype(int) + 1
        padded = np.pad(values, [(0, 0), (0, 0), *((each, each + 4) for each in pad)], constant_values=lowest)
        windows = np.lib.stride_tricks.sliding_window_view(padded, kernel, (2, 3))[:, :, :: stride[0], :: stride[1]]
        window = {"kernel": tuple(kernel), "stride": tuple(stride), "pad": tuple(pad), "pooling_convention": convention}
        got = mx.nd.contrib.quantized_pooling(mx.nd.array(values, dtype=dtype), *ends, pool_type="max", **window)[0]
        np.testing.assert_array_equal(
            got.asnumpy(), windows[:, :, : counts[0], : counts[1]].max((4, 5)), f"seed {seed}"
        )
