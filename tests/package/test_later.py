"""A file that mentions mx.np, sparse arrays, ONNX or int8 loads, and a call says what is not built."""

import importlib

import pytest

import mxnet as mx
from mxnet._core.errors import NotBuiltError


@pytest.mark.parametrize(
    "path",
    [
        "numpy.zeros",
        "numpy.random.uniform",
        "numpy.linalg.norm",
        "numpy_extension.relu",
        "numpy_extension.image.resize",
        "ndarray.numpy.dot",
        "symbol.numpy_extension.softmax",
        "ndarray.sparse.csr_matrix",
        "ndarray.sparse.RowSparseNDArray",
        "symbol.sparse.retain",
        "onnx.export_model",
        "contrib.onnx.onnx2mx.import_model.import_model",
        "contrib.quantization.quantize_net",
        "rtc.CudaModule",
        "library.load",
    ],
)
def test_a_call_names_what_is_missing(path):
    module, _, name = f"mxnet.{path}".rpartition(".")
    with pytest.raises(NotBuiltError, match=f"mxnet.{path} is not built"):
        getattr(importlib.import_module(module), name)("argument", keyword=1)


@pytest.mark.parametrize("decorator", [mx.use_np, mx.use_np_array])
def test_decorators_apply_and_the_call_raises(decorator):
    @decorator
    class Net(mx.gluon.HybridBlock):
        def hybrid_forward(self, F, x):
            return F.npx.relu(x)

    @decorator
    def step():
        return mx.np.ones(2)

    for decorated in Net, step:
        with pytest.raises(NotBuiltError, match=f"@{decorator.__name__} on {decorated.__name__}"):
            decorated()
    assert mx.gluon.HybridBlock(prefix="untouched_").name == "untouched"


def test_numpy_arrays_cannot_be_switched_on():
    scope = mx.np_array()
    for switch in scope.__enter__, mx.npx.set_np:
        with pytest.raises(NotBuiltError, match=r"mx\.np"):
            switch()
    assert (mx.is_np_array(), mx.is_np_shape()) == (False, False)


def test_dense_arrays_are_of_no_later_class_and_pass_through_sparse_operators():
    x = mx.nd.array([[1, 2]])
    assert not isinstance(x, mx.nd.sparse.BaseSparseNDArray | mx.np.ndarray | mx.sym.np._Symbol)
    assert issubclass(mx.nd.sparse.CSRNDArray, mx.nd.NDArray)
    assert mx.nd.sparse.dot(x, x.T).asscalar() == 5


def test_a_cast_to_sparse_storage_says_that_it_is_not_built():
    with pytest.raises(NotBuiltError, match="'csr'"):
        mx.nd.cast_storage(mx.nd.ones((1, 2)), stype="csr")
