import copy
import pickle

import numpy as np
import pytest

import mxnet as mx
from mxnet import gluon
from mxnet.gluon import nn

X = np.array([[1.0, -2.0], [0.5, 3.0]])
# Two layers of weights 2 and biases 0, around a BatchNorm with its initial statistics.
EXPECTED = 3 * 2 * 2 * X.sum(axis=1, keepdims=True) / np.sqrt(1 + 1e-5)


def network(prefix=None, width=1):
    net = nn.HybridSequential(prefix=prefix)
    with net.name_scope():
        net.add(nn.Dense(3), nn.BatchNorm(), nn.Dense(width))
    return net


def called(net, value=2):
    net.initialize(mx.init.Constant(value))
    net.hybridize()
    net(mx.nd.array(X))
    return net


def check(net, dtype="float32"):
    out = net(mx.nd.array(X, dtype=dtype)).asnumpy()
    assert out.dtype == dtype
    np.testing.assert_allclose(out, EXPECTED, rtol=2e-3 if dtype == "float16" else 1e-5)


def exported(net, folder):
    net.export(folder / "net")
    return gluon.SymbolBlock.imports(folder / "net-symbol.json", ["data"], folder / "net-0000.params")


@pytest.mark.parametrize("keys", ["paths", "short names", "full names", "exported"])
def test_every_kind_of_name_loads(keys, tmp_path):
    net, path = called(network("net_")), tmp_path / "net-0000.params"
    if keys == "paths":
        net.save_parameters(path)
    elif keys == "exported":
        net.export(tmp_path / "net")
    else:
        net.collect_params().save(path, strip_prefix="net_" if keys == "short names" else "")
    fresh = network("net_")
    fresh.load_parameters(path)
    check(fresh)


def test_all_missing_names_are_listed(tmp_path):
    called(network())[:1].save_parameters(tmp_path / "part")
    with pytest.raises(AssertionError, match=r"'1.gamma', '1.beta', .*'2.bias' are missing.*allow_missing"):
        network().load_parameters(tmp_path / "part")


def test_a_failed_load_changes_nothing(tmp_path):
    called(network(width=4), value=7).save_parameters(tmp_path / "wide")
    net = called(network())
    with pytest.raises(AssertionError, match=r"(?s)\(1, 3\).*\(4, 3\).*\(1,\).*\(4,\)"):
        net.load_parameters(tmp_path / "wide")
    check(net)


def test_partial_load_leaves_the_rest_deferred(tmp_path):
    source = called(network())
    mx.nd.save(str(tmp_path / "part"), {"2.weight": source[2].weight.data() * 2, "9.other": mx.nd.ones(1)})
    net = network()
    net.initialize(mx.init.One())
    net.load_parameters(tmp_path / "part", allow_missing=True, ignore_extra=True)
    check(net)


@pytest.mark.parametrize("source, dtype", [("current", "float64"), ("saved", "float32")])
def test_cast_dtype(source, dtype, tmp_path):
    called(network()).save_parameters(tmp_path / "net")
    net = network()
    net.cast("float64")
    net.load_parameters(tmp_path / "net", cast_dtype=True, dtype_source=source)
    check(net, dtype)


def test_a_shared_parameter_saved_once_loads(tmp_path):
    def tied():
        net = nn.Sequential()
        net.add(nn.Dense(2, in_units=2))
        net.add(nn.Dense(2, params=net[0].params))
        return net

    net, fresh = tied(), tied()
    net.initialize(mx.init.Constant(3))
    net.save_parameters(tmp_path / "net", deduplicate=True)
    fresh.load_parameters(tmp_path / "net")
    assert fresh(mx.nd.ones((1, 2))).asnumpy().tolist() == [[36, 36]]


def test_a_file_without_names_is_explained(tmp_path):
    mx.nd.save(str(tmp_path / "list"), [mx.nd.ones(1)])
    with pytest.raises(ValueError, match="without names"):
        network().load_parameters(tmp_path / "list")


def test_save_and_load_carry_the_graph_across_other_names(tmp_path):
    called(network()).save(tmp_path / "net")
    fresh = network()
    fresh.load(tmp_path / "net")
    fresh.hybrid_forward = None  # only the loaded graph can run now
    check(fresh)
    with pytest.raises(KeyError, match="no record"):
        nn.Dense(1).load(tmp_path / "net")


@pytest.mark.parametrize("dtype", ["float16", "float64"])
def test_an_imported_model_can_be_cast_and_exported_again(dtype, tmp_path):
    block = exported(called(network()), tmp_path)
    block.cast(dtype)
    check(block, dtype)
    check(exported(block, tmp_path), dtype)
    argument_types, _, _ = mx.sym.load(str(tmp_path / "net-symbol.json")).infer_type(data=dtype)
    assert np.dtype(argument_types[1]) == dtype


def test_batch_norm_parameters_stay_float32_whatever_their_names():
    data, gamma_by_name_only = mx.sym.var("data"), mx.sym.var("other_gamma")
    graph = mx.sym.BatchNorm(data * gamma_by_name_only, *map(mx.sym.var, "abcd"))
    block = gluon.SymbolBlock(graph, data)
    block.cast("float16")
    assert {name for name, param in block.params.items() if np.dtype(param.dtype) == np.float32} == set("abcd")


def test_an_imported_model_trains_saves_and_copies(tmp_path):
    block = exported(called(network()), tmp_path)
    block.save_parameters(tmp_path / "block")
    for other in copy.deepcopy(block), pickle.loads(pickle.dumps(block)):
        check(other)
    with mx.autograd.record():
        out = block(mx.nd.array(X))
    out.backward()
    (last_bias,) = block.collect_params(".*dense1_bias").values()
    assert last_bias.grad().asscalar() == len(X)
    block.load_parameters(tmp_path / "block")  # undoes the move of the running statistics
    check(block)


def test_inner_layers_as_a_block_share_parameters():
    net, data = called(network("net_")), mx.sym.var("data")
    inner = gluon.SymbolBlock(net(data).get_internals()["net_dense0_fwd_output"], data, params=net.collect_params())
    net[0].bias.set_data(mx.nd.ones(3))
    np.testing.assert_allclose(inner(mx.nd.array(X)).asnumpy(), X @ np.full((2, 3), 2) + 1)
