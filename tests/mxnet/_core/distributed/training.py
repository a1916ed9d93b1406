"""A small net and its data, to train whole in one process and in shards elsewhere."""

import numpy as np

import mxnet as mx
from mxnet.gluon import nn

STEPS = 5
OPTIMIZER = {"learning_rate": 0.1, "momentum": 0.9, "wd": 0.01}


class Net(mx.gluon.HybridBlock):
    """Has each ending that a BatchNorm is fused with, and one that sees a single value per sample."""

    def __init__(self, norm):
        super().__init__(prefix="net_")
        with self.name_scope():
            self.stem, self.branch = nn.Conv2D(5, 3, use_bias=False), nn.Conv2D(5, 3, padding=1, use_bias=False)
            self.hidden, self.output = nn.Dense(70, use_bias=False), nn.Dense(3)
            self.first, self.second, self.third = (norm(epsilon=0.01, prefix=f"norm{each}_") for each in range(3))

    def hybrid_forward(self, F, x):
        x = F.relu(self.first(self.stem(x)))
        x = F.relu(self.second(self.branch(x)) + x)
        return self.output(F.tanh(self.third(self.hidden(x))))


def build(norm=nn.BatchNorm, ctx=None, hybrid=False, seed=0, **options):
    mx.random.seed(seed)
    net = Net(lambda **names: norm(**names, **options))
    net.initialize(mx.init.Xavier(), ctx=ctx)
    net.hybridize(hybrid)
    return net


def shard(step, sizes, place, ctx=None):
    random = np.random.RandomState(step)
    x, y = random.normal(1, 2, (sum(sizes), 2, 6, 6)), random.randint(3, size=sum(sizes))
    rows = slice(None) if place is None else slice(sum(sizes[:place]), sum(sizes[: place + 1]))
    return mx.nd.array(x[rows], ctx), mx.nd.array(y[rows], ctx)


def loss_of(net, x, y):
    with mx.autograd.record():
        return mx.gluon.loss.SoftmaxCrossEntropyLoss()(net(x), y)


def state(net, ctx=None):
    return {name: param.data(ctx).asnumpy() for name, param in net.collect_params().items()}


def train(net, sizes, place=None, optimizer="sgd", **options):
    trainer = mx.gluon.Trainer(net.collect_params(), optimizer, OPTIMIZER, **options)
    for step in range(STEPS):
        loss_of(net, *shard(step, sizes, place)).backward()
        trainer.step(sum(sizes))
    return state(net)


def assert_same_state(actual, expected, tolerance=1e-4):
    assert actual.keys() == expected.keys()
    for name, values in expected.items():
        np.testing.assert_allclose(actual[name], values, rtol=0, atol=tolerance, err_msg=name)
