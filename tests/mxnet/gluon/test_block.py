import threading

import pytest

import mxnet as mx
from mxnet import gluon
from mxnet._core import layers
from mxnet.gluon import nn


def test_a_name_scope_can_be_open_twice():
    block = gluon.Block(prefix="net_")
    with block.name_scope():
        with block.name_scope():
            inner = nn.Dense(1)
        outer = nn.Dense(1)
    assert (inner.name, outer.name, nn.Dense(1, prefix="free_").name) == ("net_dense0", "net_dense1", "free")


def test_a_name_scope_belongs_to_its_thread():
    made = []
    with gluon.Block(prefix="net_").name_scope():
        thread = threading.Thread(target=lambda: made.append(nn.Dense(1, prefix="free_")))
        thread.start()
        thread.join()
    assert made[0].name == "free"


def test_hooks_run_around_forward_until_detached():
    block, calls = nn.HybridLambda(lambda F, x: x * 2), []

    def once(block, args):
        calls.append(("before", args[0].asscalar()))
        handle.detach()

    handle = block.register_forward_pre_hook(once)
    with block.register_forward_hook(lambda block, args, out: calls.append(("after", out.asscalar()))):
        block(mx.nd.array([1]))
        block(mx.nd.array([2]))
    block(mx.nd.array([3]))
    assert calls == [("before", 1), ("after", 2), ("after", 4)]


def test_blocks_in_a_plain_container_are_reported():
    block = gluon.Block()
    block.layers = {"a": [nn.Dense(1)]}
    block.layers["cycle"] = block.layers
    with pytest.warns(UserWarning, match="Block.layers"):
        assert list(block.collect_params()) == []


def test_forgetting_the_base_constructor_is_explained():
    class Careless(gluon.Block):
        def __init__(self):
            self.dense = nn.Dense(1)

    with pytest.raises(AttributeError, match=r"super\(\).__init__\(\)"):
        Careless()


@pytest.mark.parametrize("hybridize", [False, True])
def test_an_error_names_the_layer_and_leaves_no_state(hybridize):
    net = nn.HybridSequential()
    net.add(nn.Activation("relu"), nn.Dense(2, in_units=3, prefix="head_"))
    net.initialize()
    net.hybridize(hybridize)
    with pytest.raises(mx.MXNetError, match=r"'head' \(1\)"):
        net(mx.nd.ones((1, 4)))
    assert layers.current_layer() is None
    assert net(mx.nd.ones((1, 3))).shape == (1, 2)


def test_summary_lists_only_computed_layers_and_removes_its_hooks(capsys):
    net = nn.Dense(3, activation="relu")
    net.initialize()
    net.summary(mx.nd.ones((2, 4)))
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[4:6]]
    assert rows == [["Activation-1", "(2,", "3)", "0"], ["Dense-2", "(2,", "3)", "15"]]
    assert not net._forward_hooks
