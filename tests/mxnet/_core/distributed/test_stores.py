"""What MXNet 1.9.1 cannot show without GPUs: the store 'nccl', compression, and arrays on other devices."""

import numpy as np
import pytest

import mxnet as mx
from tests.mxnet._core.distributed import training


@pytest.mark.parametrize("kind", ["local", "device", "nccl"])
def test_a_split_batch_trains_like_a_whole_one(kind, gpu):
    def trained(contexts):
        net = training.build(lambda epsilon, prefix: mx.gluon.nn.LayerNorm(epsilon=epsilon, prefix=prefix), contexts)
        trainer = mx.gluon.Trainer(net.collect_params(), "sgd", training.OPTIMIZER, kvstore=kind)
        for step in range(training.STEPS):
            batch = training.shard(step, [11], None)
            shards = zip(
                *(mx.gluon.utils.split_and_load(each, contexts, even_split=False) for each in batch), strict=True
            )
            mx.autograd.backward([training.loss_of(net, x, y) for x, y in shards])
            trainer.step(11)
        return training.state(net, contexts[-1])

    training.assert_same_state(trained([mx.cpu(0), gpu, mx.cpu(1)]), trained([mx.cpu()]))


def test_compression_rounds_and_carries_the_rest():
    store, out = mx.kv.create("device"), mx.nd.zeros(4)
    store.set_gradient_compression({"type": "2bit", "threshold": 0.5})
    store.init(0, out)
    sent = []
    for _ in range(3):
        store.pushpull(0, [mx.nd.array([0.2, -0.3, 2, 0], mx.cpu(place)) for place in range(2)], out=out)
        sent.append(out.asnumpy())
    np.testing.assert_array_equal(sent, [[0, 0, 1, 0], [0, -1, 1, 0], [1, 0, 1, 0]])


def test_states_resume(tmp_path):
    def pushed(store, times):
        out = mx.nd.zeros(1)
        for _ in range(times):
            store.pushpull(0, mx.nd.ones(1), out=out)
        return out

    def started(value):
        store = mx.kv.create()
        store.init(0, value)
        store.set_optimizer(mx.optimizer.SGD(learning_rate=1, momentum=0.5))
        return store

    second = started(pushed(first := started(mx.nd.zeros(1)), 2))
    first.save_optimizer_states(tmp_path / "states")
    second.load_optimizer_states(tmp_path / "states")
    assert pushed(second, 1).asscalar() == -(1 + 1.5 + 1.75)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda store: store.push(1, mx.nd.ones(2)), "Key 1 is not in the store"),
        (lambda store: store.pull(0, out=mx.nd.ones(3)), r"shape \(2,\), got \(3,\)"),
        (lambda store: store.set_gradient_compression({"type": "1bit"}), "2bit"),
        (lambda store: mx.kv.create("dist_async"), "no servers.*dist_sync"),
    ],
)
def test_mistakes_are_named(call, message):
    store = mx.kv.create("device")
    store.init(0, mx.nd.ones(2))
    with pytest.raises(mx.MXNetError, match=message):
        call(store)
