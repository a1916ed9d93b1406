"""Sparse arrays: how they are made, that they serve as dense ones, and that they stay small."""

import copy
import operator
import pickle

import numpy as np
import pytest
import torch

import mxnet as mx
import regluon
from mxnet.ndarray.sparse import csr_matrix, row_sparse_array
from regluon.inspection.arrays import inspect_arrays

pytestmark = pytest.mark.filterwarnings("ignore:Storage type fallback")
both = pytest.mark.parametrize("stype", ["csr", "row_sparse"])
MATRIX = [[0, 1, 2], [0, 0, 0], [3, 0, 0], [0, 4, 0]]
WIDE = 10**12


def listed(value):
    if isinstance(value, list | tuple):
        return [listed(each) for each in value]
    if isinstance(value, mx.nd.NDArray | np.ndarray | torch.Tensor):
        return np.nan_to_num(np.asarray(value, np.float64), nan=-77, posinf=1e9, neginf=-1e9).round(5).tolist()
    return value


@pytest.mark.parametrize(
    ("make", "dtype", "expected"),
    [
        (lambda: csr_matrix(np.array(MATRIX, "int32")), "int32", MATRIX),
        (lambda: csr_matrix(([1, 2, 4], [2, 0, 2], [0, 3])), "float32", [[2, 0, 5]]),
        (lambda: csr_matrix(([1, 2, 4], ([1, 0, 1], [0, 1, 0]))), "int64", [[0, 2], [5, 0]]),
        (lambda: csr_matrix(([], [], [0, 0]), (1, 2)), "float32", [[0, 0]]),
        (lambda: csr_matrix((1, 2), dtype="int8"), "int8", [[0, 0]]),
        (lambda: row_sparse_array(([[1], [2], [3]], mx.nd.array([2, 0, 2]))), "float32", [[2], [0], [3]]),
        (lambda: row_sparse_array((np.ones(1), [1]), 3), "float64", [0, 1, 0]),
        (lambda: row_sparse_array((1, 1, 2)), "float32", [[[0, 0]]]),
    ],
)
def test_constructors(make, dtype, expected):
    array = make()
    array.check_format()
    assert (np.dtype(array.dtype), listed(array)) == (dtype, expected)


@pytest.mark.parametrize("kind", ["csr_matrix", "csc_matrix", "coo_array", "lil_matrix"])
def test_scipy_both_ways(kind):
    source = getattr(pytest.importorskip("scipy.sparse"), kind)(np.array(MATRIX, "float64"))
    array = mx.nd.array(source)
    assert (array.stype, array.dtype, array.asscipy().toarray().tolist()) == ("csr", np.float64, MATRIX)


@pytest.mark.parametrize(
    ("make", "parts", "message"),
    [
        (csr_matrix, ([1], [0], [0, 1]), "3 entries"),
        (csr_matrix, ([1], [0], [0, 2, 1]), "not decrease"),
        (csr_matrix, ([1], [0], [0, 1, 5]), "from 0 to 1"),
        (csr_matrix, ([1], [2], [0, 1, 1]), r"indices\[0\] is 2"),
        (csr_matrix, ([1], [0.5], [0, 1, 1]), "whole numbers"),
        (csr_matrix, ([1, 2], [0], [0, 1, 2]), "each of the 2"),
        (csr_matrix, ([1], ([-1], [0])), r"row\[0\] is -1"),
        (row_sparse_array, ([[1, 2]], [np.nan]), "whole numbers"),
        (row_sparse_array, ([[1, 2]], [2]), "2 rows"),
        (row_sparse_array, ([[1]], [0]), "rows of an array"),
    ],
)
def test_malformed_positions_are_refused(make, parts, message):
    with pytest.raises(ValueError, match=message):
        make(parts, (2, 2))


def accuracy(x):
    metric = mx.metric.Accuracy()
    metric.update([mx.nd.array([2, 0, 1, 1])], [x])
    return metric.get()


def write_after_a_view(x, view):
    seen = view(x)
    x *= 2
    seen[1, 1] = 9
    x += x
    return seen


USES = """
    x.reshape(-1); x.size; x.T; x[1:, 1]; x[::2]; x[-1, 1].asscalar(); x[[2, 0]]; x[mx.nd.array([3])]; list(x); x[1:3]
    x[3:1].shape; np.asarray(x); x.as_np_ndarray(); regluon.to_torch(x); torch.from_dlpack(x); accuracy(x)
    mx.gluon.utils.split_and_load(x, [mx.cpu(0), mx.cpu(1)]); x.expand_dims(0, inplace=True); x.split_v2(2)
    x.broadcast_to((2, 4, 3)); x + x; x - d; d * x; x / (d + 1); x * d[:1]; 1 - x; x ** 2; x > 1; x % 2; x.astype('i1')
    operator.iadd(x, 1); operator.isub(x, d[0]); operator.imul(x, x); operator.itruediv(x, 2); operator.iadd(d, x)
    operator.imod(x, 2); operator.setitem(x, 1, 5); operator.setitem(x, (0, 1), 0); operator.setitem(x, slice(None), 0)
    operator.setitem(x, slice(None), [1, 0, 2]); operator.setitem(x, slice(None), d * 2); operator.setitem(d, ..., x)
    operator.setitem(x.reshape(-1), 4, 7); x.copyto(d); (d + 1).copyto(x); mx.nd.ones((4, 3), out=x); mx.nd.array(x)
    mx.nd.moveaxis(x, 0, 1); mx.nd.concatenate([x, x]); mx.nd.maximum(x, 2); mx.nd.full((4, 3), x)
    mx.nd.histogram(x, 2, (0, 4))
    x.slice_assign_scalar(8, (0,), (1,), (1,)); copy.deepcopy(x); pickle.loads(pickle.dumps(x)); mx.nd.exp(d, out=x)
    write_after_a_view(x, lambda x: x.reshape(4, 3)); write_after_a_view(x, regluon.to_torch)
    write_after_a_view(x, torch.from_dlpack); write_after_a_view(x, lambda x: x.as_np_ndarray())
"""


def outcome(use, stype):
    x, d = mx.nd.array(MATRIX).tostype(stype), mx.nd.array(MATRIX)
    result = eval(use, {**globals(), "copy": copy, "operator": operator, "regluon": regluon, "x": x, "d": d})
    assert x.stype == stype
    return listed([result, x, d])


@both
def test_it_serves_as_a_dense_array(stype):
    for use in USES.strip().replace("\n", ";").split(";"):
        assert outcome(use.strip(), stype) == outcome(use.strip(), "default"), use


@both
def test_every_method_without_arguments_gives_the_dense_result(stype):
    compared = 0
    for name in sorted({name for name in dir(mx.nd.NDArray) if name[0] != "_" and "dlpack" not in name}):
        try:
            expected = outcome(f"x.{name}()", "default")
        except (TypeError, ValueError, AssertionError, mx.MXNetError):
            continue
        assert outcome(f"x.{name}()", stype) == expected, name
        compared += 1
    assert compared > 50


def test_a_wide_matrix_is_never_made_dense(tmp_path):
    x = csr_matrix(([1, 2, 3], [5, WIDE - 1, 0], [0, 2, 2, 3]), (3, WIDE))
    x += x * 2
    x /= 3
    mx.nd.save(tmp_path / "a.params", [copy.deepcopy(x).astype("float64")])
    x = pickle.loads(pickle.dumps(mx.nd.load(tmp_path / "a.params")[0]))
    assert listed([x[-1].data, x[:2].indices, x[1:].indptr]) == [[3], [5, WIDE - 1], [0, 0, 1]]
    assert "csr, 3 stored" in str(inspect_arrays(tmp_path / "a.params").listings)
    assert repr(x) == f"\n<CSRNDArray 3x{WIDE} @cpu(0)>"


def test_a_tall_table_is_never_made_dense():
    x, y = row_sparse_array(([[1], [2]], [3, WIDE - 1])), mx.nd.zeros((WIDE, 1), stype="row_sparse")
    y[:] = x
    y -= x.retain(mx.nd.array([3])) * 4
    y = pickle.loads(pickle.dumps(y.as_in_context(mx.cpu(1))))
    assert listed([y.data, y.indices]) == [[[-3], [2]], [3, WIDE - 1]]


@pytest.mark.parametrize("handle", ["pad", "discard", "roll_over"])
@pytest.mark.parametrize("shuffle", [False, True])
def test_csr_batches_hold_the_rows_of_their_labels(handle, shuffle):
    data = csr_matrix((np.arange(5) + 1, np.arange(5), np.arange(6)), (5, WIDE))
    batches = mx.io.NDArrayIter(data, np.arange(5), 2, shuffle, handle)
    for _ in range(2):
        pairs = [(listed(batch.data[0].indices), listed(batch.label[0])) for batch in batches]
        assert len(pairs) >= 2 and all(found == expected for found, expected in pairs)
        batches.reset()


@pytest.mark.parametrize("pin_memory", [False, True])
def test_batches_from_a_worker_stay_sparse(pin_memory):
    samples = mx.gluon.data.SimpleDataset([csr_matrix(([7], [WIDE - 1], [0, 1])), row_sparse_array(([7], [WIDE - 1]))])
    loader = mx.gluon.data.DataLoader(
        samples, 1, num_workers=1, batchify_fn=operator.itemgetter(0), pin_memory=pin_memory
    )
    found = [[batch.stype, *listed([batch.data, batch.indices])] for batch in loader]
    assert found == [["csr", [7], [WIDE - 1]], ["row_sparse", [7], [WIDE - 1]]]


def test_libsvm_batches_are_csr_and_exact_in_float64(tmp_path):
    (tmp_path / "a").write_text(f"16777217 {WIDE - 1}:0.1 3:1e300\n0\n")
    batch = next(mx.io.LibSVMIter(data_libsvm=tmp_path / "a", data_shape=WIDE, batch_size=2, dtype="float64"))
    assert batch.data[0].data.asnumpy().tolist() == [1e300, 0.1]
    assert listed([batch.data[0].indptr, batch.label[0]]) == [[0, 2, 2], [16777217, 0]]


@both
def test_the_test_helpers_take_storage_types(stype):
    np.random.seed(0)
    x = mx.test_utils.rand_ndarray((4, 3), stype, 0.7)
    square, values = mx.sym.square(mx.sym.var("x", stype=stype)), x.asnumpy()
    assert mx.test_utils.check_symbolic_forward(square, [x], [values**2])[0].stype == stype
    heads, stypes = [np.ones((4, 3))], {"x": stype}
    assert (
        mx.test_utils.check_symbolic_backward(square, [x], heads, [2 * values], grad_stypes=stypes)["x"].stype == stype
    )
    mx.test_utils.check_numeric_gradient(square, [x], numeric_eps=1e-2, atol=1e-3, grad_stype_dict=stypes)
    mx.test_utils.compare_optimizer(
        mx.optimizer.SGD(), mx.optimizer.SGD(), (4, 3), "float32", "row_sparse", "row_sparse"
    )


def test_a_power_law_doubles_the_rows_until_the_density_is_reached():
    indptr = mx.test_utils.rand_sparse_ndarray((5, 8), "csr", 0.5, distribution="powerlaw")[1][0]
    assert np.diff(indptr.asnumpy()).tolist() == [2, 4, 8, 5, 1]  # as in MXNet 1.9.1
