"""A file that mentions int8 or MXNet's C extensions loads, and a call says what is not built."""

import importlib

import pytest

import mxnet as mx
from mxnet._core.errors import NotBuiltError


@pytest.mark.parametrize(
    "path",
    [
        "contrib.quantization.quantize_net",
        "rtc.CudaModule",
        "library.load",
    ],
)
def test_a_call_names_what_is_missing(path):
    module, _, name = f"mxnet.{path}".rpartition(".")
    with pytest.raises(NotBuiltError, match=f"mxnet.{path} is not built"):
        getattr(importlib.import_module(module), name)("argument", keyword=1)


def test_dense_arrays_are_of_no_later_class_and_pass_through_sparse_operators():
    x = mx.nd.array([[1, 2]])
    assert not isinstance(x, mx.nd.sparse.BaseSparseNDArray | mx.np.ndarray | mx.sym.np._Symbol)
    assert issubclass(mx.nd.sparse.CSRNDArray, mx.nd.NDArray)
    assert mx.nd.sparse.dot(x, x.T).asscalar() == 5
