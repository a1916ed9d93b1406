"""A file that mentions sparse arrays, ONNX or int8 loads, and a call says what is not built."""

import importlib

import pytest

import mxnet as mx
from mxnet._core.errors import NotBuiltError


@pytest.mark.parametrize(
    "path",
    [
        "ndarray.sparse.csr_matrix",
        "ndarray.sparse.RowSparseNDArray",
        "symbol.sparse.retain",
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


def test_a_cast_to_sparse_storage_says_that_it_is_not_built():
    with pytest.raises(NotBuiltError, match="'csr'"):
        mx.nd.cast_storage(mx.nd.ones((1, 2)), stype="csr")
