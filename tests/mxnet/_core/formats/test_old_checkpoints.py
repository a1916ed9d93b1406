"""Graphs in the styles of earlier MXNet versions, and published checkpoints."""

import json

import pytest

import mxnet as mx
from tests.checkpoints import assert_expected, published


def old_graph(*nodes, version=None):
    variables = [{"op": "null", "param": {}, "name": name, "inputs": []} for name in ("data", "first", "second")]
    document = {"nodes": [*variables, *nodes], "heads": [[2 + len(nodes), 0]]}
    if version:
        document["attrs"] = {"mxnet_version": ["int", version]}
    return mx.sym.load_json(json.dumps(document))


def node(op, inputs=(0,), notes=None, **param):
    return {"op": op, "param": param, "attr": notes or {}, "name": "it", "inputs": [[index, 0] for index in inputs]}


def result(graph, values):
    return mx.nd.CachedOp(graph)(mx.nd.array(values)).asnumpy().tolist()


@pytest.mark.parametrize("name", ["BatchNorm", "CuDNNBatchNorm", "BatchNorm_v1"])
def test_missing_auxiliary_variables_are_added(name):
    graph = old_graph(node(name, (0, 1, 2)))
    assert graph.list_auxiliary_states() == ["it_moving_mean", "it_moving_var"]
    assert graph.attr_dict()["it_moving_var"]["__init__"] == '["one", {}]'


def test_attributes_for_training_and_the_users_own():
    notes = {"wd_mult": "0.3", "weight_lr_mult": "2", "mood": "calm"}
    graph = old_graph(node("FullyConnected", (0, 1, 2), notes, num_hidden="2"))
    attrs = mx.sym.load_json(graph.tojson()).attr_dict()
    assert (attrs["it"]["__wd_mult__"], attrs["it"]["__mood__"], attrs["first"]["__lr_mult__"]) == ("0.3", "calm", "2")


def test_old_meanings():
    assert result(old_graph(node("argmax", axis="-1")), [[1, 2], [4, 3]]) == [2]
    assert result(old_graph(node("argmax", axis="-1"), version=1100), [[1, 2], [4, 3]]) == [1, 0]
    assert result(old_graph(node("_MinusScalar", scalar="5", scalar_on_left="True")), [1]) == [4]
    assert result(old_graph(node("Reshape", shape="()", target_shape="(0L, 1L)")), [1, 2]) == [[1], [2]]


def test_the_oldest_files(shared):
    folder = shared / "checkpoints" / "mxnet-legacy"
    arrays = mx.nd.load(folder / "legacy_ndarray.v0")
    assert [each.asnumpy().tolist() for each in arrays] == [list(range(128))] * 6
    graph = mx.sym.load(folder / "save_000800.json")
    assert graph.list_auxiliary_states() == ["batchnorm0_moving_mean", "batchnorm0_moving_var"]
    assert graph.infer_shape(data=(2, 5))[1] == [(2, 10)]


@pytest.mark.parametrize(("name", "labels"), [("sagemaker-linear", ["lin_reg_label"]), ("lffd-plate", [])])
def test_published_checkpoints_through_symbol_block(shared, name, labels):
    prefix, data, expected = published(shared, name)
    net = mx.gluon.SymbolBlock.imports(f"{prefix}-symbol.json", ["data", *labels], f"{prefix}-0000.params")
    outputs = mx.base._as_list(net(mx.nd.array(data), *[mx.nd.zeros(len(data)) for _ in labels]))
    assert_expected(dict(zip(mx.sym.load(f"{prefix}-symbol.json").list_outputs(), outputs, strict=True)), expected)


def test_a_relu_stays_when_its_convolution_has_another_reader():
    sums = mx.sym.Convolution(mx.sym.var("data"), kernel=(1, 1), num_filter=1, no_bias=True)
    compiled = mx.nd.CachedOp(mx.sym.Activation(sums, "relu") + sums)
    assert compiled(mx.nd.array([[[[-1, 2]]]]), mx.nd.ones((1, 1, 1, 1))).asnumpy().ravel().tolist() == [-1, 4]
