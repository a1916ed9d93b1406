"""The functions of the ``regluon`` package."""

import numpy as np
import pytest
import torch

import mxnet as mx
import regluon


def test_settings_apply_at_once_and_a_block_undoes_them():
    regluon.settings(batchnorm="mxnet-cpu")
    with pytest.raises(ZeroDivisionError), regluon.settings(batchnorm="mxnet-cudnn", gpu_as="cpu") as values:
        assert (values.batchnorm, mx.context.num_gpus()) == ("mxnet-cudnn", 1)
        raise ZeroDivisionError
    assert "batchnorm='mxnet-cpu'" in repr(regluon.settings())


def test_a_bad_setting_changes_nothing():
    before = repr(regluon.settings())
    with pytest.raises(ValueError, match="gpu_as must be one of gpu, cpu, got 'tpu'"):
        regluon.settings(batchnorm="mxnet-cpu", gpu_as="tpu")
    with pytest.raises(TypeError, match="Unknown setting gpu"):
        regluon.settings(gpu="cpu")
    assert repr(regluon.settings()) == before


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64", "uint8", "int64", "bool"])
def test_converters_share_memory(dtype):
    tensor = torch.zeros(2, dtype=getattr(torch, dtype))
    array = regluon.from_torch(tensor)
    array[0] = 1
    regluon.to_torch(array)[1] = 1
    assert tensor.tolist() == [1, 1]
    assert regluon.to_torch(array).dtype is tensor.dtype


def test_converters_keep_the_device(gpu):
    array = regluon.from_torch(regluon.to_torch(mx.nd.array([1, 2], gpu)))
    assert (array.context, array.asnumpy().tolist()) == (gpu, [1, 2])


def test_a_converted_tensor_is_an_ordinary_array():
    with torch.inference_mode():
        inferred = torch.tensor([[0.0, 2.0], [1.0, 3.0]])
    for tensor in torch.arange(4.0, requires_grad=True).reshape(2, 2).T, inferred:
        array = regluon.from_torch(tensor)
        array += 1
        array.attach_grad()
        with mx.autograd.record():
            square = array.reshape(-1) * array.reshape(-1)
        square.backward()
        np.testing.assert_array_equal(array.grad.asnumpy(), [[2, 6], [4, 8]])


def test_a_tensors_metadata_is_not_shared():
    array = mx.nd.ones((2, 3))
    regluon.to_torch(array).t_().requires_grad_()
    assert array.shape == (2, 3)
    assert not regluon.to_torch(array).requires_grad


@pytest.mark.parametrize(
    ("convert", "make", "message"),
    [
        ("to_torch", lambda: np.ones(2), "NDArray, got ndarray"),
        ("from_torch", lambda: [1], "Tensor, got list"),
        ("from_torch", lambda: torch.ones(2).to_sparse(), "dense"),
        ("from_torch", lambda: torch.ones(2, dtype=torch.complex64), "complex64"),
        ("from_torch", lambda: torch.empty(2, device="meta"), "meta"),
    ],
)
def test_what_cannot_be_converted_is_named(convert, make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        getattr(regluon, convert)(make())
