"""Modules and executors run the programs that hybridized blocks run."""

import collections

import numpy as np
import pytest

import mxnet as mx
import regluon
from mxnet._core.graph.compiler import Program
from mxnet.gluon import nn
from tests.checkpoints import assert_expected, published
from tests.oracle.symbolic import random

SHAPE = (2, 8, 8, 8)


@pytest.fixture
def programs(monkeypatch):
    """The programs that run, in order. A plan would take their place."""
    regluon.settings(disable_passes=["plan"])
    seen, run = [], Program.run
    monkeypatch.setattr(Program, "run", lambda self, *arguments: seen.append(self) or run(self, *arguments))
    return seen


def operators(program):
    return collections.Counter(node.op_name for node in program.graph.nodes)


@pytest.fixture
def exported(tmp_path):
    net = nn.HybridSequential()
    net.add(mx.gluon.model_zoo.vision.BasicBlockV1(8, 1), nn.GlobalAvgPool2D(), nn.Dense(3))
    net.initialize()
    net.hybridize()
    with mx.autograd.record():
        net(random(*SHAPE))
    net.export(str(tmp_path / "net"))
    return net, mx.mod.Module.load(tmp_path / "net", 0, label_names=None)


@pytest.mark.parametrize(("for_training", "is_train"), [(False, False), (True, False), (True, True)])
def test_a_module_runs_the_operators_of_the_hybridized_block(exported, programs, for_training, is_train):
    (net, module), data = exported, random(*SHAPE)
    module.bind([("data", SHAPE)], for_training=for_training)
    module.forward(mx.io.DataBatch([data]), is_train)
    with mx.autograd.record() if is_train else mx.autograd.pause():
        expected = net(data)
    of_module, of_block = programs[-2:]
    assert ("fuse_batch_norm" if is_train else "fold_batch_norm") in of_module.fired
    assert (of_module.fired, operators(of_module)) == (of_block.fired, operators(of_block))
    np.testing.assert_array_equal(module.get_outputs()[0].asnumpy(), expected.asnumpy())


def test_another_batch_size_reuses_the_program(exported, programs):
    module = exported[1]
    module.bind([("data", SHAPE)], for_training=False)
    for size in 2, 3, 2:
        module.predict(random(size, *SHAPE[1:]))
    assert len(programs) == 3 and len(set(programs)) == 1


@pytest.mark.parametrize("change", ["set_params", "update", "statistics"])
def test_folded_weights_follow_every_change(exported, change):
    module, data = exported[1], random(*SHAPE)
    module.bind([("data", SHAPE)])
    module.init_optimizer(optimizer_params={"learning_rate": 1})
    before = module.predict(data).asnumpy()
    if change == "set_params":
        module.set_params(*({name: array * 2 for name, array in each.items()} for each in module.get_params()))
    else:
        module.forward_backward(mx.io.DataBatch([data]))
    if change == "update":
        module.update()
    args, aux = module.get_params()
    with regluon.settings(disable_passes=["all"]):
        expected = module.symbol.bind(mx.cpu(), {"data": data, **args}, aux_states=aux).forward()[0].asnumpy()
    assert not np.allclose(expected, before, atol=1e-4)
    np.testing.assert_allclose(module.predict(data).asnumpy(), expected, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize(("name", "labels"), [("sagemaker-linear", ["lin_reg_label"]), ("lffd-plate", [])])
def test_published_checkpoints_through_module(shared, name, labels):
    prefix, data, expected = published(shared, name)
    module = mx.mod.Module.load(prefix, 0, label_names=labels)
    module.bind([("data", data.shape)], for_training=False)
    outputs = module.predict(data, always_output_list=True)
    assert_expected(dict(zip(module.output_names, outputs, strict=True)), expected)


def test_a_missing_operator_fails_by_name_until_it_is_cut_off():
    text = mx.sym.exp(mx.sym.relu(mx.sym.var("data"), name="kept"), name="ctc").tojson()
    graph = mx.sym.load_json(text.replace('"exp"', '"WarpCTC"'))
    with pytest.raises(mx.MXNetError, match=r"WarpCTC \(node 'ctc'\).*get_internals"):
        mx.mod.Module(graph, label_names=None).bind([("data", (1, 2))])
    module = mx.mod.Module(graph.get_internals()["kept_output"], label_names=None)
    module.bind([("data", (1, 2))])
    module.init_params()
    assert module.predict(mx.nd.array([[-1, 2]])).asnumpy().tolist() == [[0, 2]]
