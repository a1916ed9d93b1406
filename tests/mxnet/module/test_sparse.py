"""What sparse arrays cost a module, and where executors and modules are more lenient than MXNet's."""

import copy

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import mxnet as mx

TWO = [mx.cpu(0), mx.cpu(1)]
FEATURES = np.array([[1, 0, 2, 0], [0, 0, 1, 0]], "float32")
LABELS = np.array([[1], [2]], "float32")

pytestmark = pytest.mark.filterwarnings("error")


def linear(height=4, data="csr", weight="row_sparse", context=TWO, kvstore="device", optimizer="sgd"):
    table = mx.sym.var("table_weight", shape=(height, 1), stype=weight)
    net = mx.sym.LinearRegressionOutput(mx.sym.dot(mx.sym.var("data", stype=data), table, name="dot"), mx.sym.var("y"))
    module = mx.mod.Module(net, label_names=["y"], context=context)
    module.bind([("data", (2, height))], [("y", (2, 1))])
    module.init_params(mx.init.One())
    if optimizer:
        module.init_optimizer(kvstore, optimizer, {"learning_rate": 0.1})
    return module


def batch(stype="csr"):
    return mx.io.DataBatch([mx.nd.array(FEATURES).tostype(stype)], [mx.nd.array(LABELS)])


def wide_batch(width):
    matrix = mx.nd.sparse.csr_matrix(([1, 1, 1], [0, 2, 2], [0, 2, 3]), shape=(2, width))
    return mx.io.DataBatch([matrix], [mx.nd.array(LABELS)])


def rows(data_batch):
    return {"table_weight": data_batch.data[0].indices}


def step(module, data_batch, row_ids=None):
    module.prepare(data_batch, row_ids)
    module.forward_backward(data_batch)
    module.update()


def descended(steps, start=1.0):
    weight = np.full((4, 1), start)
    for _ in range(steps):
        weight -= 0.1 * FEATURES.T @ (FEATURES @ weight - LABELS) / 2
    return weight


def assert_weight(module, expected):
    np.testing.assert_allclose(module.get_params()[0]["table_weight"].asnumpy(), expected, rtol=1e-6)


class LargestWrite(TorchDispatchMode):
    """The most elements that one of PyTorch's operations gives, apart from views and writes to chosen rows."""

    elements = 0

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        result = func(*args, **(kwargs or {}))
        is_partial = func.is_view or func.__name__.split(".")[0] in ("index_copy_", "index_add_", "index_put_")
        if isinstance(result, torch.Tensor) and not result.is_sparse and not is_partial:
            self.elements = max(self.elements, result.numel())
        return result


@pytest.mark.parametrize(
    ("options", "row_ids"),
    [
        ({}, rows),
        ({}, None),
        ({"optimizer": "adam", "kvstore": "local"}, rows),
        ({"context": mx.cpu()}, None),
        ({"context": mx.cpu(), "weight": None}, None),
    ],
)
def test_a_step_does_not_go_over_the_table(options, row_ids):
    module, data = linear(50_000, **options), wide_batch(50_000)
    step(module, data, row_ids)  # makes the optimizer's states
    with LargestWrite() as largest:
        step(module, data, row_ids)
    assert 0 < largest.elements < 100


@pytest.mark.parametrize("given", ["csr", "default"])
@pytest.mark.parametrize(("data", "weight"), [(None, None), ("csr", None), ("csr", "row_sparse")])
@pytest.mark.parametrize("on_store", ["0", "1"])
def test_any_batch_trains_any_variables_without_row_ids(given, data, weight, on_store, monkeypatch):
    monkeypatch.setenv("MXNET_UPDATE_ON_KVSTORE", on_store)
    module = linear(data=data, weight=weight)
    for _ in range(3):
        step(module, batch(given))
    assert_weight(module, descended(3))


def test_set_params_reaches_the_store_and_keeps_rows_of_zeros():
    module = linear()
    step(module, batch(), rows)
    module.set_params({"table_weight": mx.nd.zeros((4, 1))}, {})
    assert module.get_params()[0]["table_weight"].indices.asnumpy().tolist() == [0, 1, 2, 3]
    step(module, batch(), rows)
    assert_weight(module, descended(1, start=0.0))


@pytest.mark.parametrize("change", ["optimizer", "binding", "copy"])
def test_rows_that_were_not_fetched_outlive_a_change(change):
    module = linear()
    step(module, batch(), rows)
    if change == "optimizer":
        module.init_optimizer("local", "sgd", {"learning_rate": 0.1}, force_init=True)
    elif change == "binding":
        module.bind([("data", (2, 4))], [("y", (2, 1))], force_rebind=True)
    else:
        module = copy.deepcopy(module, {id(module.logger): module.logger})
    step(module, batch())
    assert_weight(module, descended(2))


def test_a_view_of_a_contexts_table_does_not_let_a_fetch_overwrite_the_store():
    module = linear()
    step(module, batch())
    module.forward(batch())
    view = module._exec_group.param_arrays[0][0]._t
    step(module, batch(), rows)
    assert_weight(module, descended(2))
    np.testing.assert_allclose(view, descended(2), rtol=1e-6)


def test_a_module_that_shares_the_parameters_sees_the_updates():
    module = linear(optimizer=None)
    other = mx.mod.Module(module.symbol, label_names=["y"], context=TWO)
    other.bind(module.data_shapes, module.label_shapes, for_training=False, shared_module=module)
    module.init_optimizer("local", "sgd", {"learning_rate": 0.1})
    step(module, batch(), rows)
    assert_weight(other, descended(1))
    other.forward(batch())
    np.testing.assert_allclose(other.get_outputs()[0].asnumpy(), FEATURES @ descended(1), rtol=1e-6)


@pytest.mark.parametrize("kvstore", ["local", "device"])
def test_two_gpus(gpu, kvstore):
    module = linear(context=[gpu, mx.gpu(mx.context.num_gpus() - 1)], kvstore=kvstore)
    for row_ids in rows, None, rows:
        step(module, batch(), row_ids)
    assert_weight(module, descended(3))


def test_row_ids_that_cannot_be_used():
    with pytest.raises(mx.MXNetError, match=r"names typo, but the parameters are \['table_weight'\]"):
        linear().prepare(batch(), lambda _: {"typo": mx.nd.zeros(1)})
    with pytest.raises(AssertionError, match="must return a dict"):
        linear().prepare(batch(), lambda _: mx.nd.zeros(1))
    with pytest.warns(UserWarning, match="not row_sparse"):
        linear(weight=None).prepare(batch(), rows)
    with pytest.warns(UserWarning, match="No kvstore"):
        linear(context=mx.cpu()).prepare(batch(), rows)


def test_a_monitor_sees_sparse_arrays():
    module, seen = linear(context=mx.cpu()), {}
    module._exec_group.execs[0].set_monitor_callback(lambda name, array: seen.update({name.decode(): array}), True)
    step(module, batch())
    stypes = {"dot_lhs": "csr", "dot_rhs": "row_sparse", "dot_output": "default", "table_weight_backward": "row_sparse"}
    assert {name: seen[name].stype for name in stypes} == stypes
    np.testing.assert_array_equal(seen["data"].asnumpy(), FEATURES)
    assert_weight(module, descended(1))


def test_an_executor_keeps_its_storage_types_when_reshaped():
    executor = (mx.sym.var("x", stype="csr") * 2).simple_bind(mx.cpu(), x=(3, 4)).reshape(x=(2, 4))
    (output,) = executor.forward(x=FEATURES)
    assert (executor.arg_arrays[0].stype, output.stype) == ("csr", "csr")
    np.testing.assert_array_equal(output.asnumpy(), 2 * FEATURES)


def test_an_unknown_storage_type():
    with pytest.raises(mx.MXNetError, match=r"storage type of x must be .* got 'coo'"):
        mx.sym.var("x").simple_bind(mx.cpu(), stype_dict={"x": "coo"}, x=(2, 2))
