"""``nd.save``, ``nd.load`` and pickling, where MXNet 1.9.1 cannot be the reference."""

import pickle

import numpy as np
import pytest

import mxnet as mx
from mxnet._core.formats import params
from tests.mxnet._core.formats.test_params import CSR, MATRIX, ROW_SPARSE


@pytest.mark.parametrize(("content", "stype"), [(CSR, "csr"), (ROW_SPARSE, "row_sparse")], ids=["csr", "row_sparse"])
def test_sparse_arrays_load_and_are_saved_as_mxnet_does(content, stype, tmp_path):
    (array,) = mx.nd.load_frombuffer(content)
    assert (array.stype, array.asnumpy().tolist()) == (stype, MATRIX)
    mx.nd.save(tmp_path / "a", array)
    assert (tmp_path / "a").read_bytes().rstrip(b"\0") == content.rstrip(b"\0")


def test_scalars_and_bfloat16_survive(tmp_path):
    arrays = [mx.nd.array(2.5), mx.nd.array([1.5, -3]).astype("bfloat16")]
    mx.nd.save(tmp_path / "arrays", arrays)
    for loaded in mx.nd.load(tmp_path / "arrays"), pickle.loads(pickle.dumps(arrays)):
        assert [array.dtype for array in loaded] == [np.float32, params.BFLOAT16]
        assert [array.astype("float32").asnumpy().tolist() for array in loaded] == [2.5, [1.5, -3]]


def test_loaded_arrays_are_writable_and_apart(tmp_path):
    mx.nd.save(tmp_path / "arrays", [mx.nd.ones(2)] * 2)
    first, second = mx.nd.load(tmp_path / "arrays")
    first += 1
    assert (first.asnumpy().tolist(), second.asnumpy().tolist()) == ([2, 2], [1, 1])


def test_an_array_returns_to_its_gpu(gpu):
    array = pickle.loads(pickle.dumps(mx.nd.array([1, 2], gpu)))
    assert (array.context, array.asnumpy().tolist()) == (gpu, [1, 2])


def test_an_array_from_a_gpu_that_is_absent_loads_on_the_cpu(tmp_path):
    params.write_file(tmp_path / "arrays", [params.Entry(np.ones(2, "f4"), "gpu", 999)])
    assert mx.nd.load(tmp_path / "arrays")[0].context == mx.cpu()


def test_files_of_old_versions(shared):
    oldest = mx.nd.load(shared / "checkpoints/mxnet-legacy/legacy_ndarray.v0")
    assert [array.asnumpy().tolist() for array in oldest] == [list(range(128))] * 6
    linear = mx.nd.load(shared / "checkpoints/sagemaker-linear/model-0000.params")
    with np.load(shared / "checkpoints/sagemaker-linear/expected.npz") as expected:
        (output,) = set(expected) - {"data"}
        result = expected["data"] @ linear["arg:fc1_weight"].asnumpy().T + linear["arg:fc1_bias"].asnumpy()
        np.testing.assert_allclose(result, expected[output], rtol=1e-5)
