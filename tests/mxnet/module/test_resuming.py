"""A Module that is saved and resumed reaches what one reaches that never stopped."""

import collections
import pickle

import numpy as np
import pytest

import mxnet as mx
import regluon
from tests.oracle.symbolic import Drawn, batches, network, values

ONE, TWO = [mx.cpu()], [mx.cpu(0), mx.cpu(1)]
LAYOUTS = {"one": (ONE, "local"), "local": (TWO, "local"), "device": (TWO, "device"), "copies": (TWO, None)}


def train(module, store, optimizer="adam", **epochs):
    options = {"learning_rate": 0.05, "lr_scheduler": mx.lr_scheduler.FactorScheduler(2, 0.7)}
    if optimizer in ("sgd", "nag", "lars", "lbsgd", "dcasgd"):
        options["momentum"] = 0.9
    if optimizer == "lbsgd":
        options["batch_scale"] = 4  # so that gradients are pending when it is saved
    module.fit(batches(), kvstore=store, optimizer=optimizer, optimizer_params=options, initializer=Drawn(), **epochs)
    return values(module.get_params())


def resumed(symbol, before, after, optimizer, prefix, **options):
    first = mx.mod.Module(symbol, context=before[0], **options)
    train(first, before[1], optimizer, num_epoch=2)
    first.save_checkpoint(prefix, 2, save_optimizer_states=True)
    second = mx.mod.Module.load(prefix, 2, load_optimizer_states=True, context=after[0], **options)
    return train(second, after[1], optimizer, begin_epoch=2, num_epoch=4)


def assert_same(actual, expected, tolerance=0):
    for got, wanted in zip(actual, expected, strict=True):
        assert got.keys() == wanted.keys()
        for name in wanted:
            np.testing.assert_allclose(got[name], wanted[name], rtol=tolerance, atol=tolerance, err_msg=name)


@pytest.mark.parametrize(
    ("layout", "optimizer"),
    [
        *((layout, optimizer) for layout in LAYOUTS for optimizer in ("adam", "lbsgd")),
        *(
            ("one", name)
            for name in [
                "sgd",
                "nag",
                "signum",
                "dcasgd",
                "lars",
                "lamb",
                "nadam",
                "adamax",
                "adagrad",
                "adadelta",
                "rmsprop",
                "ftml",
                "ftrl",
            ]
        ),
    ],
)
def test_resumed_equals_never_stopped(layout, optimizer, tmp_path):
    symbol, (contexts, store) = network(batch_norm=True), LAYOUTS[layout]
    whole = train(mx.mod.Module(symbol, context=contexts), store, optimizer, num_epoch=4)
    assert_same(resumed(symbol, LAYOUTS[layout], LAYOUTS[layout], optimizer, tmp_path / "model"), whole)


@pytest.mark.parametrize("fixed", [[], ["first_bias"]])
@pytest.mark.parametrize(("before", "after"), [("one", "device"), ("device", "one"), ("one", "local")])
def test_states_follow_their_parameters_to_other_contexts(before, after, fixed, tmp_path):
    whole = train(mx.mod.Module(network(), fixed_param_names=fixed), None, num_epoch=4)
    parts = resumed(network(), LAYOUTS[before], LAYOUTS[after], "adam", tmp_path / "model", fixed_param_names=fixed)
    assert_same(parts, whole, 1e-5)


@pytest.mark.parametrize("store", ["local", "device", "nccl"])
def test_two_gpus_reach_what_one_cpu_does(gpu, store, tmp_path):
    gpus = [gpu, mx.gpu(mx.context.num_gpus() - 1)], store
    whole = train(mx.mod.Module(network()), None, "sgd", num_epoch=4)
    assert_same(resumed(network(), gpus, gpus, "sgd", tmp_path / "model"), whole, 1e-4)


@pytest.fixture
def trained():
    module = mx.mod.Module(network())
    train(module, None, num_epoch=1)
    return module


def test_a_foreign_class_is_refused_by_name_unless_allowed(trained, tmp_path):
    (path := tmp_path / "model.states").write_bytes(pickle.dumps({0: collections.UserList([1])}))
    with pytest.raises(mx.MXNetError, match=r"model.states.*collections.UserList"):
        trained.load_optimizer_states(path)
    with regluon.settings(trust_pickles=True):
        trained.load_optimizer_states(path)
    assert trained._updater.states == {0: [1]}


def test_the_states_of_another_model_are_refused(trained, tmp_path):
    (path := tmp_path / "model.states").write_bytes(pickle.dumps({"third_weight": mx.nd.ones(2)}))
    with pytest.raises(mx.MXNetError, match=r"model.states.*not those of this module"):
        trained.load_optimizer_states(path)


def test_parameters_set_between_updates_are_not_undone_by_the_store():
    module = mx.mod.Module(network(), context=TWO)
    module.fit(batches(), optimizer_params={"learning_rate": 0}, num_epoch=1)
    module.set_params({"first_bias": mx.nd.arange(4)}, {}, allow_missing=True)
    module.forward_backward(next(batches()))
    module.update()
    assert module.get_params()[0]["first_bias"].asnumpy().tolist() == [0, 1, 2, 3]
