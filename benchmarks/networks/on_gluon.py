"""The model zoo's networks. Regluon and MXNet 1.9.1 run this same code."""

from __future__ import annotations

from typing import Any

import numpy as np

import mxnet as mx
from benchmarks.networks import values
from benchmarks.workload import Case

STATIC = {"static_alloc": True, "static_shape": True}


def draw_weights(net: Any, size: tuple[int, int]) -> None:
    """Constants, such as a detector's anchors, keep their values."""
    net.initialize(mx.init.Zero())
    net(mx.nd.zeros((1, 3, *size)))
    weights = values.Weights()
    for name, parameter in net.collect_params().items():
        if (kind := name.rpartition("_")[2]) in values.KINDS:
            parameter.set_data(mx.nd.array(weights.draw(kind, parameter.shape)))


def build(model: str) -> Any:
    """The network with its weights, not yet hybridized."""
    net = mx.gluon.model_zoo.vision.get_model(model)
    draw_weights(net, (32, 32))
    return net


def inference(model: str, batch: int) -> Case:
    net, x = build(model), mx.nd.array(values.images(batch))
    net.optimize_for(x, backend="MKLDNN", **STATIC)
    return Case(lambda: net(x).wait_to_read(), lambda: net(x).asnumpy())


def training(model: str, batch: int, side: int = 224, workers: int = 1) -> Case:
    return training_on(build(model), values.images(batch, side), values.labels(batch), workers)


def training_on(net: Any, images: np.ndarray, labels: np.ndarray, workers: int = 1) -> Case:
    """The result is how far the first convolution's weight has moved, which depends on every layer."""
    criterion = mx.gluon.loss.SoftmaxCrossEntropyLoss()
    net.hybridize(**STATIC)
    criterion.hybridize(**STATIC)
    x, y = mx.nd.array(images), mx.nd.array(labels)
    options = {"learning_rate": values.LEARNING_RATE, "momentum": values.MOMENTUM, "wd": values.WEIGHT_DECAY}
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", options, "dist_sync" if workers > 1 else "device")
    first = next(iter(net.collect_params(".*weight").values())).data()
    before = first.asnumpy()

    def step() -> None:
        with mx.autograd.record():
            loss = criterion(net(x), y)
        loss.backward()
        trainer.step(len(images) * workers)
        mx.nd.waitall()

    return Case(step, lambda: first.asnumpy() - before)
