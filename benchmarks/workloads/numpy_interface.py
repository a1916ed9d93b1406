"""Work written in ``mx.np``: small eager calls, a Transformer's training step, and a ResNet beside its classic form."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy

from benchmarks.workload import OURS, Case, Workload, faster_by

ROUNDS = 100
BATCH, STEPS, WIDTH, HEADS, LAYERS, WORDS = 32, 32, 128, 4, 2, 1000


def _in_numpy_mode(prepare: Callable[[], Case]) -> Case:
    """The process goes on to other workloads, so the mode ends with each call."""
    import mxnet as mx

    case = mx.use_np(prepare)()
    return Case(mx.use_np(case.step), case.result and mx.use_np(case.result))


def _small_calls() -> Case:
    from mxnet import np, npx

    x, weight = (np.array(each, "float32") for each in numpy.random.RandomState(0).standard_normal((2, 4, 4)))

    def step() -> Any:
        y = x
        for _ in range(ROUNDS):  # ten calls
            y = np.tanh(np.dot(y, weight) + x) * 0.5
            y = npx.relu(y - y.sum(axis=0)).reshape(4, 4).T + 1
        return y.asnumpy()

    return Case(step, step)


def _seed_weights(net: Any) -> None:
    import mxnet as mx

    random = numpy.random.RandomState(0)
    for parameter in net.collect_params(".*weight").values():
        values = random.normal(0, numpy.prod(parameter.shape[1:]) ** -0.5, parameter.shape).astype("float32")
        parameter.set_data(mx.np.array(values) if mx.is_np_array() else mx.nd.array(values))


def _transformer(hybridize: bool) -> Case:
    import mxnet as mx
    from mxnet.gluon import nn

    class Layer(nn.HybridBlock):
        def __init__(self) -> None:
            super().__init__()
            self.query, self.key, self.value, self.mix, self.out = (nn.Dense(WIDTH, flatten=False) for _ in range(5))
            self.hidden = nn.Dense(4 * WIDTH, flatten=False, activation="relu")
            self.first_norm, self.second_norm = nn.LayerNorm(), nn.LayerNorm()

        def hybrid_forward(self, F: Any, x: Any) -> Any:
            query, key, value = (
                layer(x).reshape(BATCH, STEPS, HEADS, -1).transpose(0, 2, 1, 3).reshape(BATCH * HEADS, STEPS, -1)
                for layer in (self.query, self.key, self.value)
            )
            weights = F.npx.softmax(F.npx.batch_dot(query, key, transpose_b=True) / (WIDTH / HEADS) ** 0.5)
            heard = F.npx.batch_dot(weights, value).reshape(BATCH, HEADS, STEPS, -1).transpose(0, 2, 1, 3)
            x = self.first_norm(x + self.mix(heard.reshape(BATCH, STEPS, WIDTH)))
            return self.second_norm(x + self.out(self.hidden(x)))

    net = nn.HybridSequential()
    net.add(nn.Embedding(WORDS, WIDTH), *(Layer() for _ in range(LAYERS)), nn.Dense(WORDS, flatten=False))
    words, labels = (
        mx.np.array(each, "float32") for each in numpy.random.RandomState(0).randint(WORDS, size=(2, BATCH, STEPS))
    )
    net.initialize()
    net(words)
    _seed_weights(net)
    net.hybridize(hybridize, static_alloc=True, static_shape=True)
    loss, trainer = mx.gluon.loss.SoftmaxCELoss(), mx.gluon.Trainer(net.collect_params(), "adam")

    def step() -> None:
        with mx.autograd.record():
            losses = loss(net(words), labels)
        losses.backward()
        trainer.step(BATCH)
        mx.npx.waitall()

    return Case(step, lambda: net[1].query.weight.grad().asnumpy())


def _resnet() -> Case:
    import mxnet as mx

    values = numpy.random.RandomState(0).standard_normal((1, 3, 224, 224)).astype("float32")
    net, x = mx.gluon.model_zoo.vision.resnet18_v1(), mx.np.array(values) if mx.is_np_array() else mx.nd.array(values)
    net.initialize()
    net.hybridize(static_alloc=True, static_shape=True)
    net(x)
    _seed_weights(net)
    return Case(lambda: net(x).wait_to_read(), lambda: net(x).asnumpy())


def _workload(name: str, prepare: Callable[[], Case], factor: float) -> Workload:
    return Workload(name, dict.fromkeys((OURS, "mxnet"), partial(_in_numpy_mode, prepare)), faster_by(factor, "mxnet"))


WORKLOADS = [
    _workload("numpy-small-calls", _small_calls, 3),
    _workload("numpy-transformer-step", partial(_transformer, hybridize=False), 1.2),
    _workload("numpy-transformer-step-hybridized", partial(_transformer, hybridize=True), 1.2),
    _workload("numpy-resnet18_v1-inference-batch01", _resnet, 1),
    Workload("numpy-resnet18_v1-classic-for-reference", {OURS: _resnet}),
]
