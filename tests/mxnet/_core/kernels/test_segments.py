"""Equal indices are grouped as NumPy's stable sort groups them."""

import numpy as np
import pytest
import torch

from mxnet._core.kernels.sparse import segments


@pytest.mark.parametrize("size", [1, 2, 2048, 2049, 10**6, 2**30, 2**51, 2**62])
def test_grouping(kernel, size):
    random = np.random.RandomState(0)
    for count in (0, 1, 64, 3000):
        indices = random.choice([0, size - 1, *random.randint(0, size, count // 2)], count)
        distinct, order, offsets = (each.numpy() for each in segments.group(torch.from_numpy(indices), size))
        np.testing.assert_array_equal(order, np.argsort(indices, kind="stable"))
        np.testing.assert_array_equal([distinct, np.diff(offsets)], np.unique(indices, return_counts=True))


def test_the_native_kernel_checks_its_arguments(native_kernel):
    indices, distinct, order, offsets = (np.zeros(count, np.int64) for count in (4, 4, 4, 5))
    with pytest.raises(ValueError, match="offsets one longer"):
        native_kernel.group_indices(indices, 1, 3, distinct, order, offsets[:4])
    with pytest.raises(ValueError, match="place_bits must hold"):
        native_kernel.group_indices(indices, 1, 2, distinct, order, offsets)
