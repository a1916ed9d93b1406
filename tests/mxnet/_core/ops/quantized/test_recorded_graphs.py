"""Graphs that MXNet 1.9.1 fused or quantized open here, and give its numbers."""

import copy
import json

import numpy as np
import pytest

import mxnet as mx
import regluon
from tests.mxnet._core.ops.quantized.recorded_graphs import GRAPHS, array, block, checkpoint, data_of

# MXNet's own results are 7% to 47% off here. On AVX2 its sums saturate, and its LSTM rounds the hidden state.
FAR_FROM_FLOAT32 = {"dense-uncalibrated", "residual-signed", "lstm-plain_signed"}
NOISIER = ("signed", "uncalibrated")  # for int8 data on AVX2, its convolution has weights of 7 bits
A_CODE_OFF = {"conv_fixed_gamma-naive", "grouped-naive", "norm-plain"}
SOME = ["residual-float", "residual-naive", "conv_sum-uncalibrated", "dense_relu-gluon", "classifier-full"]


def predict(name, graph=None, ctx=None):
    symbol, args, aux = checkpoint(name)
    symbol, ctx = mx.sym.load_json(json.dumps(graph)) if graph else symbol, ctx or mx.cpu()
    args, aux = ({k: v.as_in_context(ctx) for k, v in each.items()} for each in ({**args, "data": data_of(name)}, aux))
    return symbol.bind(ctx, args, aux_states=aux).forward()[0].asnumpy()


def assert_near(found, stored, share):
    expected = array(stored)
    np.testing.assert_allclose(found, expected, rtol=0, atol=share * np.abs(expected).max())


def check(name, found):
    assert_near(found, GRAPHS[name]["float32"], 0.015)
    if name not in FAR_FROM_FLOAT32:
        assert_near(found, GRAPHS[name]["output"], 0.03 if name.endswith(NOISIER) or name in A_CODE_OFF else 1e-5)


@pytest.mark.parametrize("name", GRAPHS)
def test_numbers_names_shapes_and_types(name):
    found, recorded = predict(name), GRAPHS[name]
    check(name, found)
    with regluon.settings(disable_passes=["all"]):
        np.testing.assert_allclose(predict(name), found, rtol=0, atol=1e-5 * name.endswith(("float", "optimized")))
    symbol = checkpoint(name)[0]
    inner = symbol.get_internals()
    assert inner.list_outputs() == recorded["names"]
    assert symbol.list_auxiliary_states() == list(recorded["aux"])
    assert list(map(list, inner.infer_shape(data=data_of(name).shape)[1])) == recorded["shapes"]
    assert [np.dtype(each).name for each in inner.infer_type(data="float32")[1]] == recorded["types"]


def content(graph):
    nodes = [{**node, "subgraphs": list(map(content, node.get("subgraphs", ())))} for node in graph["nodes"]]
    return [{**node, "inputs": [each[:2] for each in node["inputs"]]} for node in nodes], graph["heads"]


def test_each_is_saved_as_mxnet_wrote_it():
    for name, recorded in GRAPHS.items():
        assert content(json.loads(checkpoint(name)[0].tojson())) == content(recorded["graph"]), name


@pytest.mark.parametrize("name", SOME)
def test_as_a_block_that_is_exported_again(name, tmp_path):
    net = block(name, tmp_path)
    check(name, net(data_of(name)).asnumpy())
    net.export(str(tmp_path / "again"))
    symbol, args, aux = mx.model.load_checkpoint(str(tmp_path / "again"), 0)
    module = mx.mod.Module(symbol, label_names=None)
    module.bind([("data", data_of(name).shape)], for_training=False)
    module.set_params(args, aux)
    check(name, module.predict(data_of(name)).asnumpy())


@pytest.mark.parametrize("name", [*SOME, "attention-signed", "concat-full"])
def test_on_a_gpu(name, gpu):
    check(name, predict(name, ctx=gpu))


def fused_node(name):
    graph = copy.deepcopy(GRAPHS[name]["graph"])
    return graph, next(node for node in graph["nodes"] if node["op"] == "_sg_mkldnn_conv")


@pytest.mark.parametrize("name", ["conv_bn_relu-naive", "residual-naive", "residual-float"])
def test_the_attribute_names_of_mxnet_1_5(name):
    graph, node = fused_node(name)
    node["attrs"] = {key.replace("_act", "_relu"): value for key, value in node["attrs"].items()}
    graph["attrs"]["mxnet_version"] = ["int", 10500]
    check(name, predict(name, graph))


@pytest.mark.parametrize("name", ["residual-float", "residual-naive"])
def test_a_summand_that_is_the_data_and_is_listed_once(name):
    graph, node = fused_node(name)
    node["attrs"]["dedup_sum"] = "true"
    del node["inputs"][10:], node["inputs"][7]
    next(each for each in node["subgraphs"][0]["nodes"] if each["op"] == "elemwise_add")["inputs"][1] = [0, 0, 0]
    check(name, predict(name, graph))


def test_a_float32_node_is_compiled_as_its_inner_nodes(tmp_path):
    assert "fold_batch_norm (1)" in str(regluon.explain(block("residual-float", tmp_path), data_of("residual-float")))


def test_a_fused_batch_norm_keeps_to_its_running_statistics(tmp_path):
    net, name = block("residual-float", tmp_path), "residual-float"
    for _ in range(2):
        with mx.autograd.record():
            check(name, net(data_of(name)).asnumpy())


@pytest.mark.parametrize("name", ["residual-naive", "dense_relu-naive", "dense-by_channel", "dense-plain"])
def test_gradients_are_zero(name, tmp_path):
    net, data = block(name, tmp_path), data_of(name)
    data.attach_grad()
    data.grad[:] = 7
    with mx.autograd.record():
        result = net(data)
    result.backward()
    check(name, result.asnumpy())
    trained = [each.grad() for each in net.collect_params().values() if each.grad_req != "null"]
    assert not any(each.asnumpy().any() for each in (data.grad, *trained))


def test_an_inner_graph_of_another_kind_is_refused():
    graph, node = fused_node("conv_bn_relu-naive")
    node["subgraphs"][0]["nodes"][-1].update(op="softmax", attrs={})
    with pytest.raises(mx.MXNetError, match=r"quantized_sg_mkldnn_conv.*must be a Convolution"):
        mx.sym.load_json(json.dumps(graph))
