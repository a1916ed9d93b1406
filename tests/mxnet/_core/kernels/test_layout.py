"""The conversions between row-major and channels-last images, against NumPy."""

import numpy as np
import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from mxnet._core.kernels import layout


@given(
    shape=st.tuples(st.integers(1, 3), st.sampled_from([1, 2, 3, 16, 19, 40]), st.integers(1, 20), st.integers(1, 40)),
    pad=st.sampled_from([(0, 0), (0, 3), (2, 0), (1, 2)]),
)
@example(shape=(3, 3, 70, 75), pad=(0, 0))
@example(shape=(3, 35, 30, 33), pad=(1, 1))
def test_there_and_back(using_kernel, shape, pad):
    x = np.arange(1, np.prod(shape) + 1, dtype=np.float32).reshape(shape)
    wanted = np.pad(x, [(0, 0), (0, 0), (pad[0],) * 2, (pad[1],) * 2])
    with using_kernel():
        pixels = layout.channels_last(torch.from_numpy(x), *pad)
        planes = layout.row_major(pixels)
    assert pixels.is_contiguous(memory_format=torch.channels_last)
    assert planes.is_contiguous()
    np.testing.assert_array_equal(pixels, wanted)
    np.testing.assert_array_equal(planes, wanted)


def test_wrong_arguments_are_refused(native_kernel):
    planes = torch.ones(2, 3, 4, 5)
    pixels = planes.contiguous(memory_format=torch.channels_last)
    with pytest.raises(ValueError, match="y must have the shape of the row-major images and their padding"):
        native_kernel.to_channels_last(planes, pixels, 1, 0)
    with pytest.raises(ValueError, match="pad must be from 0"):
        native_kernel.to_channels_last(planes, pixels, -1, 0)
    with pytest.raises(ValueError, match=r"x must be float32 .* channels last"):
        native_kernel.to_row_major(planes, planes)
