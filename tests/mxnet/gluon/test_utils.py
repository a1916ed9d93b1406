"""Splitting and clipping across devices and dtypes."""

import numpy as np
import pytest

import mxnet as mx
from mxnet.gluon import utils


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_clipping_spans_devices_and_does_not_overflow(gpu, dtype):
    arrays = [mx.nd.array([3000], dtype=dtype), mx.nd.array([[4000]], dtype=dtype, ctx=gpu)]
    assert utils.clip_global_norm(arrays, 5) == pytest.approx(5000)
    assert [array.asnumpy().item() for array in arrays] == pytest.approx([3, 4], rel=2e-3)


def test_clipping_warns_of_a_norm_that_is_not_finite():
    with pytest.warns(UserWarning, match="nan or inf"):
        assert np.isnan(utils.clip_global_norm([mx.nd.array([1, np.nan])], 1))


def test_split_and_load_puts_each_part_on_its_device(gpu):
    parts = utils.split_and_load([1, 2, 3], [mx.cpu(), gpu], even_split=False)
    assert [(part.context, part.asnumpy().tolist()) for part in parts] == [(mx.cpu(), [1, 2]), (gpu, [3])]


def test_splitting_among_no_devices_is_an_error():
    with pytest.raises(ValueError, match="ctx_list is empty"):
        utils.split_and_load([1], [])
    with pytest.raises(ValueError, match="at least 1, got 0"):
        utils.split_data(mx.nd.ones(2), 0)
