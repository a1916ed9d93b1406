"""What a Module asks of its store."""

from unittest import mock

import pytest

import mxnet as mx
from tests.oracle.symbolic import batch, ready

NAMES = ["first_weight", "first_bias", "second_weight", "second_bias"]


@pytest.mark.parametrize("on_store", ["1", "0"])
def test_all_parameters_go_in_one_call(on_store, monkeypatch):
    monkeypatch.setenv("MXNET_UPDATE_ON_KVSTORE", on_store)
    module, store = ready(fixed_param_names=NAMES[:1]), mx.kv.create("device")
    spies = {name: mock.Mock(wraps=getattr(store, name)) for name in ("init", "push", "pull")}
    with mock.patch.multiple(store, **spies):
        module.init_optimizer(store)
        module.forward_backward(batch(8))
        module.update()
    keys = {name: [call.args[0] for call in spy.call_args_list] for name, spy in spies.items()}
    assert keys == {"init": [NAMES], "push": [NAMES[1:]], "pull": [NAMES, NAMES[1:]]}


@pytest.mark.parametrize(("kind", "examples"), [("dist_sync", 24), ("dist_device_sync", 24), ("device", 8)])
def test_gradients_are_divided_by_the_batches_of_all_workers(kind, examples):
    class OfThree(mx.kv.KVStore):
        num_workers = 3

    module = ready(size=8)
    module.init_optimizer(OfThree(kind))
    assert module._optimizer.rescale_grad == 1 / examples
