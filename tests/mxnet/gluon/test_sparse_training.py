"""Sparse training costs what its rows cost, and programs that were written for dense gradients still work."""

import copy
import pickle

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

import mxnet as mx
from mxnet import autograd, gluon, nd
from mxnet.contrib.amp.loss_scaler import LossScaler
from tests.oracle.programs.sparse_updates import VARIANTS

ONE, TWO = [mx.cpu(0)], [mx.cpu(0), mx.cpu(1)]
START = np.random.RandomState(0).randn(6, 2)


def embedding(contexts=ONE):
    layer = gluon.nn.Embedding(6, 2, sparse_grad=True)
    layer.initialize(mx.init.Constant(nd.array(START)), ctx=contexts)
    return layer


def sparse_embedding(contexts=ONE):
    layer = gluon.contrib.nn.SparseEmbedding(6, 2)
    layer.initialize(mx.init.Constant(nd.array(START)), ctx=contexts)
    return layer


def backward(layer, *batches):
    """Leaves ``2 * weight`` in a row for each time that it is looked up."""
    with autograd.record():
        losses = [layer(nd.array(ids, ctx)).square() for ids, ctx in zip(batches, TWO, strict=False)]
    autograd.backward(losses)


class Work(TorchDispatchMode):
    """Counts the elements that ATen calls read and write. Of a table, indexing touches only what it moves."""

    def __init__(self):
        super().__init__()
        self.elements = 0

    @classmethod
    def _should_skip_dynamo(cls):
        return False  # or PyTorch spends seconds on importing its compiler

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        result = function(*args, **(kwargs or {}))
        name = function.overloadpacket.__name__
        if not function.is_view:
            indexes = name.startswith(("index", "embedding", "_embedding_bag", "take"))
            table = [args[0]] if indexes else []
            tensors = [each for each in tree_leaves((args, result)) if isinstance(each, torch.Tensor)]
            self.elements += sum(self.size(each) for each in tensors if not any(each is one for one in table))
        return result

    @staticmethod
    def size(tensor):
        if tensor.layout != torch.strided:
            return tensor._nnz()
        return min(tensor.numel(), tensor.untyped_storage().nbytes() // tensor.element_size())


class Linear(gluon.HybridBlock):
    def __init__(self, rows, width):
        super().__init__()
        self.weight = self.params.get("weight", shape=(rows, width), grad_stype="row_sparse")

    def hybrid_forward(self, F, x, weight):
        return F.dot(x, weight)


def work_of_a_step(rows, kind, optimizer, contexts=ONE, hybrid=False, **options):
    make = {"lookup": lambda *shape: gluon.nn.Embedding(*shape, sparse_grad=True), "linear": Linear}
    net = make.get(kind, gluon.contrib.nn.SparseEmbedding)(rows, 2)
    net.initialize(ctx=contexts)
    net.hybridize(hybrid)
    trainer = gluon.Trainer(net.collect_params(), optimizer, options)
    x = nd.array([5, 1, 5, 9])
    if kind == "linear":
        x = nd.sparse.csr_matrix(([1, 2, 3], [1, 5, 9], [0, 2, 3]), shape=(2, rows), dtype="float32")
    for work in Work(), Work():  # the first step makes the states
        with work:
            with autograd.record():
                outputs = [net(part) for part in gluon.utils.split_and_load(x, contexts)]
            autograd.backward(outputs)
            assert not LossScaler().has_overflow([net.weight])
            gluon.utils.clip_global_norm(net.weight.list_grad(), 0.1)
            trainer.step(1)
            net.weight.zero_grad()
    return work.elements


@pytest.mark.parametrize(
    ("kind", "optimizer", "options"),
    [
        ("lookup", "adam", {}),
        ("lookup", "adam", {"hybrid": True, "contexts": TWO}),
        ("lookup", "sgd", {"momentum": 0.9, "wd": 0.1}),
        ("lookup", "adagrad", {}),
        ("lookup", "groupadagrad", {}),
        ("table", "adam", {"contexts": TWO}),
        ("table", "ftrl", {}),
        ("linear", "sgd", {}),
        ("linear", "adam", {"hybrid": True, "contexts": TWO}),
    ],
)
def test_ten_times_the_table_is_no_more_work(kind, optimizer, options):
    small, large = (work_of_a_step(rows, kind, optimizer, **options) for rows in (5_000, 50_000))
    assert 0 < small == large < 5_000


def test_the_count_of_work_notices_a_standard_update():
    assert work_of_a_step(5_000, "lookup", "adam", lazy_update=False) > 10_000


@pytest.mark.parametrize("name", [*VARIANTS, "sgld"])
def test_an_optimizer_leaves_no_dense_form_and_keeps_the_copies_equal(name):
    layer = embedding(contexts=TWO)
    trainer = gluon.Trainer(layer.collect_params(), name)
    for _ in range(2):
        backward(layer, [1, 4], [1])
        trainer.step(1)
    first, second = (each.asnumpy() for each in layer.weight.list_data())
    np.testing.assert_array_equal(first, second)
    assert (first[[1, 4]] != START[[1, 4]].astype("float32")).all()
    assert [each._cell._dense for each in layer.weight.list_grad()] == [None, None]


def test_adagrad_with_weight_decay_decays_every_row():
    layer = embedding()
    backward(layer, [1])
    gluon.Trainer(layer.collect_params(), "adagrad", {"learning_rate": 0.1, "wd": 0.5}).step(1)
    expected = 0.95 * START
    expected[1] -= 0.1 * np.sign(START[1])
    np.testing.assert_allclose(layer.weight.data().asnumpy(), expected, rtol=1e-5)


def _set_row(grad):
    grad[3] = 1


def _through_a_view(grad):
    grad.reshape(-1)[:3] = 2


EDITS = {
    "scale": lambda grad: grad.__imul__(0.5),
    "shift": lambda grad: grad.__iadd__(1),
    "clip": lambda grad: nd.clip(grad, -0.1, 0.1, out=grad),
    "assign": lambda grad: grad.__setitem__(slice(None), grad / 2 + nd.ones((6, 2))),
    "row": _set_row,
    "view": _through_a_view,
    "global norm": lambda grad: gluon.utils.clip_global_norm([grad, nd.ones(3)], 0.5),
}


@pytest.mark.filterwarnings("ignore:Storage type fallback")
@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_of_the_gradient_counts_as_in_a_dense_one(edit):
    layer = embedding()
    trainer = gluon.Trainer(layer.collect_params(), "sgd", {"learning_rate": 0.1})
    expected = START.copy()
    for ids in [1, 4, 1], [2]:
        backward(layer, ids)
        EDITS[edit](layer.weight.grad())
        trainer.step(1)
        dense = nd.array(2 * expected * np.bincount(ids, minlength=6)[:, None])
        EDITS[edit](dense)
        expected -= 0.1 * dense.asnumpy()
    np.testing.assert_allclose(layer.weight.data().asnumpy(), expected, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("density", [0, 0.01, 0.9])
def test_the_gradient_of_a_linear_model(density):
    random = np.random.RandomState(0)
    x, head = random.randn(300, 40) * (random.rand(300, 40) < density), random.randn(300, 1)
    net = Linear(40, 1)
    net.initialize()
    with autograd.record():
        output = net(nd.array(x).tostype("csr"))
    output.backward(nd.array(head))
    assert net.weight.grad().indices.asnumpy().tolist() == np.flatnonzero(x.any(0)).tolist()
    np.testing.assert_allclose(net.weight.grad().asnumpy(), x.T @ head, rtol=1e-6, atol=1e-5)


def test_reset_arrays_leaves_nothing_stored():
    arrays = [nd.ones((2, 3)).tostype(stype) for stype in ("default", "row_sparse", "csr")]
    nd.reset_arrays(*arrays, num_arrays=3)
    assert [each.asnumpy().any() for each in arrays] == [False] * 3
    assert [len(each.indices) for each in arrays[1:]] == [0, 0]
    assert arrays[2].indptr.asnumpy().tolist() == [0, 0, 0]


def test_gradients_add_up_until_they_are_zeroed():
    layer = embedding()
    layer.weight.grad_req = "add"
    backward(layer, [4, 1])
    backward(layer, [1])
    assert layer.weight.grad().indices.asnumpy().tolist() == [1, 4]
    np.testing.assert_allclose(layer.weight.grad().data.asnumpy(), [4 * START[1], 2 * START[4]], rtol=1e-6)
    layer.collect_params().zero_grad()
    assert layer.weight.grad().indices.shape == (0,)


@pytest.mark.parametrize("make", [embedding, sparse_embedding])
def test_a_stale_gradient_is_refused_or_skipped(make):
    layer = make(contexts=TWO)
    trainer = gluon.Trainer(layer.collect_params(), "sgd", {"learning_rate": 0.25})
    backward(layer, [0], [1])
    trainer.step(1)
    with pytest.raises(UserWarning, match="has not been updated"):
        trainer.step(1)
    backward(layer, [2])  # the second context has no data, and its old gradient must not count again
    trainer.step(1, ignore_stale_grad=True)
    expected = START * np.array([0.5, 0.5, 0.5, 1, 1, 1])[:, None]
    np.testing.assert_allclose(layer(nd.arange(6, ctx=TWO[1])).asnumpy(), expected, rtol=1e-6)


def test_a_table_tied_to_a_dense_layer_gets_both_gradients():
    layer = embedding()
    decoder = gluon.nn.Dense(6, in_units=2, use_bias=False, params=layer.params)
    with autograd.record():
        total = decoder(layer(nd.array([3]))).sum()
    total.backward()
    expected = np.tile(START[3], (6, 1))
    expected[3] += START.sum(0)
    np.testing.assert_allclose(layer.weight.grad().asnumpy(), expected, rtol=1e-5)


def test_numpy_mode_has_dense_gradients():
    with mx.util.np_shape(True), mx.util.np_array(True):
        layer = gluon.nn.Embedding(6, 2, sparse_grad=True)
        layer.initialize()
        with autograd.record():
            output = layer(mx.np.array([1, 1]))
        output.backward()
        assert isinstance(layer.weight.grad(), mx.np.ndarray)
        assert layer.weight.grad()[:, 0].tolist() == [0, 2, 0, 0, 0, 0]
        with pytest.raises(ValueError, match=r"mx\.np is dense"):
            gluon.contrib.nn.SparseEmbedding(6, 2).initialize()


@pytest.mark.parametrize("make", [embedding, sparse_embedding])
def test_training_resumes_from_saved_parameters_and_states(make, tmp_path):
    layer, resumed = make(), make()
    trainer, other = (gluon.Trainer(each.collect_params(), "adam") for each in (layer, resumed))
    backward(layer, [1, 2])
    trainer.step(1)
    layer.save_parameters(str(tmp_path / "params"))
    trainer.save_states(tmp_path / "states")
    resumed.load_parameters(str(tmp_path / "params"))
    other.load_states(tmp_path / "states")
    assert other._updaters[0].states[0][0].stype == layer.weight._stype
    for net, each in (layer, trainer), (resumed, other):
        backward(net, [2, 2, 3])
        each.step(1)
    np.testing.assert_array_equal(resumed(nd.arange(6)).asnumpy(), layer(nd.arange(6)).asnumpy())


def test_states_from_dense_gradients_go_on_lazily():
    options = {"learning_rate": 0.25, "momentum": 0.5}
    earlier, updater = (mx.optimizer.get_updater(mx.optimizer.SGD(**options)) for _ in range(2))
    weight = nd.ones((2, 1))
    earlier(0, nd.ones((2, 1)), weight)
    updater.set_states(earlier.get_states(dump_optimizer=True))
    updater(0, nd.array([[0], [1]]).tostype("row_sparse"), weight)
    assert weight.asnumpy().tolist() == [[0.75], [0.375]]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda net: pickle.loads(pickle.dumps(net))], ids=["copy", "pickle"])
def test_a_copied_and_moved_table_trains_on_its_own(clone):
    original = sparse_embedding()
    layer = clone(original)
    layer.collect_params().reset_ctx(TWO)
    trainer = gluon.Trainer(layer.collect_params(), "sgd", {"learning_rate": 0.5})
    backward(layer, [0], [5])
    trainer.step(1)
    np.testing.assert_allclose(layer.weight._reduce().asnumpy(), START * np.c_[[0, 1, 1, 1, 1, 0]], atol=1e-6)
    np.testing.assert_allclose(original.weight._reduce().asnumpy(), START, rtol=1e-6)


def test_a_row_that_the_table_lacks_is_refused():
    layer = sparse_embedding()
    trainer = gluon.Trainer(layer.collect_params(), "sgd")
    with pytest.raises(mx.MXNetError, match=rf"{trainer._params[0].name}.* has 6 rows"):
        layer(nd.array([6]))


def test_an_overflow_in_a_stored_row_is_noticed():
    layer = embedding()
    assert not LossScaler().has_overflow([layer.weight])
    layer.weight.data()[2] = np.inf
    backward(layer, [2])
    assert LossScaler().has_overflow([layer.weight])


@pytest.mark.parametrize(("init", "value"), [(mx.init.One(), 1), (mx.init.Constant(3), 3), (mx.init.Uniform(0), 0)])
def test_an_initializer_fills_a_row_sparse_array(init, value):
    array = nd.array(np.eye(3, 2)).tostype("row_sparse")
    init(mx.init.InitDesc("weight"), array)
    assert (array.stype, array.asnumpy().tolist()) == ("row_sparse", [[value] * 2] * 3)
