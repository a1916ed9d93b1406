"""Checkpoints of ``Module``: quantized in one call or in two, saved, and run."""

import numpy as np
import pytest

import mxnet as mx
import regluon
from mxnet.contrib import quantization
from mxnet.gluon import nn
from tests.mxnet.contrib.quantization.helpers import (
    Halving,
    error,
    initialized,
    int8_layers,
    nodes_of,
    normal,
    range_of,
    small_network,
)

X = normal(16, 3, 8, 8)


def batches():
    return mx.io.NDArrayIter(X, np.zeros(16), 8)


def bound(graph, args, aux):
    module = mx.mod.Module(graph)
    module.bind(batches().provide_data, batches().provide_label, for_training=False)
    module.set_params(args, aux)
    return module


@pytest.fixture(scope="module")
def model():
    net = small_network(X)
    graph = mx.sym.SoftmaxOutput(net(mx.sym.var("data")), name="softmax")
    params = {name: param.data() for name, param in net.collect_params().items()}
    aux = {name: params.pop(name) for name in graph.list_auxiliary_states()}
    return graph, params, aux


@pytest.mark.parametrize("function", [quantization.quantize_model, quantization.quantize_model_mkldnn])
@pytest.mark.parametrize(
    "options",
    [
        {"calib_mode": "none"},
        {"calib_mode": "naive", "quantize_mode": "full", "label_names": None},
        {"calib_mode": "naive", "quantize_granularity": "channel-wise", "quantized_dtype": "auto"},
    ],
)
def test_a_checkpoint_is_quantized_saved_and_run(model, function, options, tmp_path):
    before, prefix = model[0].tojson(), str(tmp_path / "net")
    mx.model.save_checkpoint(prefix, 0, *function(*model, calib_data=batches(), **options))
    small = mx.model.load_checkpoint(prefix, 0)
    assert {"first_fwd", "last_fwd"} <= set(int8_layers(small[0]))
    assert 0 < error(bound(*small).predict(batches()), bound(*model).predict(batches())) < 0.06
    assert model[0].tojson() == before


@pytest.mark.parametrize("granularity", ["tensor-wise", "channel-wise"])
@pytest.mark.parametrize("fused", [False, True])
def test_two_steps_give_the_ranges_of_one(model, fused, granularity):
    graph, *params = model
    graph = graph.get_backend_symbol("MKLDNN_QUANTIZE") if fused else graph
    options = {"calib_mode": "naive", "quantize_mode": "smart", "quantize_granularity": granularity}
    options["excluded_op_names"] = ["BatchNorm"]
    qsym, _, _, collector = quantization.quantize_graph(graph, *params, **options)
    module = bound(graph, *params)
    module._exec_group.execs[0].set_monitor_callback(collector.collect, monitor_all=True)
    module.predict(batches())
    small = quantization.calib_graph(qsym, *params, collector, "naive")
    wanted, args, _ = quantization.quantize_model(graph, *params, calib_data=batches(), **options)
    assert (list(nodes_of(small[0])), set(small[1])) == (list(nodes_of(wanted)), set(args))
    ranged = [name for name, node in nodes_of(wanted).items() if "min_calib_range" in node.get("attrs", {})]
    assert len(ranged) >= 4
    for name in ranged:
        assert range_of(small[0], name) == pytest.approx(range_of(wanted, name), rel=1e-5)


def test_a_monitor_may_take_its_arrays_as_handles(model):
    qsym, args, aux, collector = quantization.quantize_graph(
        *model, calib_mode="customize", LayerOutputCollector=Halving()
    )
    with pytest.raises(ValueError, match="must see"):
        quantization.calib_graph(qsym, args, aux, collector, "customize")
    module = bound(*model)
    module._exec_group.execs[0].set_monitor_callback(collector.collect, monitor_all=True)
    module.predict(batches())
    qsym, same_args, _ = quantization.calib_graph(qsym, args, aux, collector, "customize")
    assert range_of(qsym, "data_quantize")[1] == pytest.approx(X.asnumpy()[8:].max() / 2)
    assert same_args.keys() == args.keys()


def test_the_fused_names_exclude_plain_nodes_too(model):
    names = ["sg_mkldnn_conv_bn_act_0", "sg_mkldnn_fully_connected_1"]
    graph, *_ = quantization.quantize_model(*model, calib_mode="none", excluded_sym_names=names)
    assert int8_layers(graph) == ["second_fwd", "hidden_fwd"]


def test_wrong_inputs_and_missing_parameters_are_named(model):
    graph, args, _ = model
    with pytest.raises(ValueError, match=r"inputs, \['data', 'softmax_label'\], but is \['image'\]"):
        quantization.quantize_model(*model, data_names=["image"], calib_data=batches())
    with pytest.raises(ValueError, match="'norm_running_mean' is neither a parameter nor"):
        quantization.quantize_model(graph, args, {}, calib_data=batches())


def test_a_weight_that_is_an_input_is_rounded_at_each_call():
    graph = mx.sym.FullyConnected(mx.sym.var("data"), mx.sym.var("other"), no_bias=True, num_hidden=4)
    small, names = quantization._quantize_symbol(graph, mx.cpu())
    assert "other" not in names
    inputs = {"data": normal(3, 8), "other": normal(4, 8, seed=1)}
    assert 0 < error(small.eval(**inputs)[0], graph.eval(**inputs)[0]) < 0.03


def test_an_lstm_after_an_embedding():
    ids, net = mx.nd.array(np.random.RandomState(0).randint(20, size=(8, 5))), nn.HybridSequential()
    net.add(nn.Embedding(20, 8, prefix="words_"), mx.gluon.rnn.LSTM(8, prefix="memory_"), nn.Dropout(0.5))
    net.add(nn.Dense(3, prefix="out_"))
    params = {name: param.data() for name, param in initialized(net, ids).collect_params().items()}
    graph, params, _ = quantization.quantize_model_mkldnn(
        net(mx.sym.var("data")), params, {}, calib_mode="naive", calib_data=[ids], quantize_mode="full"
    )
    assert int8_layers(graph) == ["words_fwd", "memory_rnn0", "out_fwd"]
    assert range_of(graph, "memory_rnn0_data_quantize")[1] == pytest.approx(net[0](ids).max().asscalar())
    small = mx.gluon.SymbolBlock(graph, mx.sym.var("data"))
    small.params.load_dict(params)
    assert error(small(ids), net(ids)) < 0.05
    assert [0 < row.own_error < 0.05 for row in regluon.compare(net, ids, "cpu", small).rows[:3]] == [True] * 3
