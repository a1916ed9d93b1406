"""Public helpers, where MXNet's results cannot check them."""

import ctypes
import multiprocessing
import operator

import numpy as np
import pytest

import mxnet as mx
from mxnet.contrib.svrg_optimization.svrg_optimizer import _SVRGOptimizer
from mxnet.gluon.data import dataloader


@pytest.mark.parametrize("make", [mx.nd.ones, mx.np.ones, lambda shape: mx.nd.ones(shape).tostype("csr")])
def test_a_read_only_handle_refuses_arithmetic_in_place(make):
    array = make((2, 2))
    handle = type(array)(array, writable=False)
    for write, operand in (operator.iadd, 1), (operator.imul, array), (operator.itruediv, 2.0):
        with pytest.raises(ValueError, match="read-only"):
            write(handle, operand)
    array *= 3
    assert (handle.writable, array.writable, (handle + 1).writable) == (False, True, True)
    assert handle.asnumpy().tolist() == [[3, 3], [3, 3]]


@pytest.mark.parametrize("key", [(..., "mask"), (None, 0, 0, "mask")])
def test_a_mask_after_an_ellipsis_or_a_new_axis(key):
    x, mask = np.arange(24).reshape(2, 3, 4), np.array([True, False, False, True])
    expanded, _ = mx.nd.indexing_key_expand_implicit_axes((*key[:-1], mx.nd.array(mask, dtype="bool")), x.shape)
    np.testing.assert_array_equal(x[(*expanded[:-1], expanded[-1].asnumpy())], x[(*key[:-1], mask)])


def test_svrg_trains_a_parameter_with_full_in_its_name():
    weight = mx.nd.array([1])
    _SVRGOptimizer(mx.optimizer.SGD(learning_rate=0.5)).update("fullyconnected0_weight", weight, mx.nd.array([4]), None)
    assert weight.asscalar() == -1


def test_a_wrapped_connection_carries_arrays():
    reader, writer = map(dataloader.ConnectionWrapper, multiprocessing.Pipe(duplex=False))
    writer.send({"x": mx.nd.array([1, 2])})
    assert reader.poll() and reader.recv()["x"].asnumpy().tolist() == [1, 2]


def test_a_null_pointer_is_not_read():
    with pytest.raises(ValueError, match="null"):
        mx.base.ctypes2buffer(ctypes.POINTER(ctypes.c_char)(), 4)
    with pytest.raises(ValueError, match="NULL"):
        mx.base.ctypes2numpy_shared(mx.base.mx_float_p(), (4,))


def test_intgemm_takes_numpy_arrays():
    weight = mx.np.array([[127, -4], [3, 0]])
    prepared = mx.npx.intgemm_prepare_weight(weight, mx.npx.intgemm_maxabsolute(weight))
    result = mx.npx.intgemm_fully_connected(weight, prepared, mx.np.array(0.5), num_hidden=2, no_bias=True)
    assert result.tolist() == (weight.asnumpy() @ weight.asnumpy().T / 2).tolist()
