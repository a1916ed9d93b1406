"""Converting finished float32 models."""

import json

import numpy as np
import pytest

import mxnet as mx
from mxnet import gluon, nd, sym
from mxnet.contrib import amp
from tests.mxnet.contrib.amp import small_net
from tests.mxnet.contrib.amp.small_net import ROUNDING, X, assert_within, type_of, wide


def traced():
    net = small_net.build()
    net.hybridize()
    net(nd.array(X))
    return net


def assert_mixed(found, net, target):
    """Right to 16 bits, and no better: an unconverted model would be."""
    expected = small_net.scores(small_net.values_of(net), False)[0]
    assert type_of(found) == "float32"
    assert_within(wide(found), expected, 4 * ROUNDING[target])
    assert np.abs(wide(found) - expected).max() > ROUNDING[target] / 20


@pytest.mark.parametrize("cast", [False, True])
def test_a_block(target, cast, tmp_path):
    net = traced()
    before = net(nd.array(X)).asnumpy()
    mixed = amp.convert_hybrid_block(net, target, ctx=mx.cpu(), cast_optional_params=cast)
    assert_mixed(mixed(nd.array(X)), net, target)
    for name, param in mixed.collect_params().items():
        assert type_of(param.data()) == (target if cast and "batchnorm" not in name else "float32")
    mixed.export(tmp_path / "mixed", remove_amp_cast=False)
    loaded = gluon.SymbolBlock.imports(tmp_path / "mixed-symbol.json", "data", tmp_path / "mixed-0000.params")
    assert_mixed(loaded(nd.array(X)), net, target)
    for param in mixed.collect_params().values():
        param.data()[:] = 0
    np.testing.assert_array_equal(net(nd.array(X)).asnumpy(), before)


def test_a_block_goes_to_the_first_gpu_by_default(target, gpu):
    net = traced()
    assert_mixed(amp.convert_hybrid_block(net, target)(nd.array(X, gpu)), net, target)


@pytest.mark.parametrize("cast", [False, True])
def test_a_checkpoint_runs_in_a_module(target, cast, tmp_path):
    net = traced()
    net.export(tmp_path / "net")
    graph, *arrays = amp.convert_model(
        *mx.model.load_checkpoint(tmp_path / "net", 0), target, cast_optional_params=cast
    )
    module = mx.mod.Module(graph, label_names=None)
    module.bind([("data", X.shape)], for_training=False)
    module.set_params(*arrays)
    module.forward(mx.io.DataBatch([nd.array(X)]))
    assert_mixed(module.get_outputs()[0], net, target)


def test_every_bucket_of_a_module(target):
    def generate(length):
        return sym.FullyConnected(sym.var("data"), num_hidden=1, flatten=False, name="fc"), ("data",), ()

    module = mx.mod.BucketingModule(generate, 2)
    module.bind([("data", (1, 2, 1))], for_training=False)
    module.set_params({"fc_weight": nd.array([[1 + 2**-12]]), "fc_bias": nd.zeros(1)}, {})
    mixed = amp.convert_bucketing_module(module, target)
    mixed.bind([("data", (1, 2, 1))], for_training=False)
    for length in (2, 3):
        shape = 1, length, 1
        mixed.forward(mx.io.DataBatch([nd.ones(shape)], bucket_key=length, provide_data=[("data", shape)]))
        np.testing.assert_array_equal(mixed.get_outputs()[0].asnumpy(), np.ones(shape))  # the weight rounds to 1


def two_layers():
    return sym.FullyConnected(sym.FullyConnected(sym.var("data"), num_hidden=2, name="a").exp(), num_hidden=2, name="b")


def layer_types(graph):
    internals, given = graph.get_internals(), dict.fromkeys(graph.list_arguments(), "float32")
    types = dict(zip(internals.list_outputs(), internals.infer_type(**given)[1], strict=True))
    return [np.dtype(types[f"{name}_output"]).name for name in ("a", "exp0", "b")]


def test_lists_and_exclusions_decide_the_types():
    graph = two_layers()
    assert layer_types(amp.convert_symbol(graph)) == ["float16", "float32", "float16"]
    assert layer_types(amp.convert_symbol(graph, excluded_sym_names=["a"])) == ["float32", "float32", "float16"]
    changed = amp.convert_symbol(graph, target_dtype_ops=["exp"], fp32_ops=["FullyConnected"])
    assert layer_types(changed) == ["float32", "float16", "float32"]
    assert layer_types(graph) == ["float32"] * 3


def test_a_saved_graph_drops_its_casts_unless_told_not_to():
    graph = two_layers()
    mixed = amp.convert_symbol(graph)
    assert mixed.list_arguments() == graph.list_arguments()
    assert json.loads(mixed.tojson())["nodes"] == json.loads(graph.tojson())["nodes"]
    assert mixed.tojson(remove_amp_cast=False).count('"op": "amp_cast"') == 8


def test_conversions_refuse():
    with pytest.raises(RuntimeError, match=r"hybridize\(\), then run it once"):
        amp.convert_hybrid_block(small_net.build())
    with pytest.raises(AssertionError, match="HybridBlock or a SymbolBlock to convert, got Sequential"):
        amp.convert_hybrid_block(gluon.nn.Sequential())
    with pytest.raises(AssertionError, match="Symbol to convert, got str"):
        amp.convert_symbol("net-symbol.json")
    with pytest.raises(AssertionError, match="arg_params must be a dict of NDArrays"):
        amp.convert_model(two_layers(), {"a_weight": np.ones(2)}, {})
    with pytest.raises(AssertionError, match="FullyConnected is in both"):
        amp.convert_symbol(two_layers(), fp32_ops=["FullyConnected"])
