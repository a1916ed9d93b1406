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


def _move(net: Any, device: str, precision: str) -> mx.Context:
    """A ``precision`` other than float32 is mixed precision, which then holds for the rest of the process."""
    if precision != "float32":
        from mxnet.contrib import amp

        amp.init(precision)
    if device != "cpu":
        net.collect_params().reset_ctx(mx.Context(device))
    return mx.Context(device)


def inference(model: str, batch: int, side: int = 224, *, device: str = "cpu", precision: str = "float32") -> Case:
    net = build(model)
    x = mx.nd.array(values.images(batch, side), _move(net, device, precision))
    net.optimize_for(x, backend="MKLDNN" if device == "cpu" else None, **STATIC)
    return Case(lambda: net(x).wait_to_read(), lambda: net(x).asnumpy())


def training(model: str, batch: int, side: int = 224, workers: int = 1, **options: Any) -> Case:
    return training_on(build(model), values.images(batch, side), values.labels(batch), workers, **options)


def training_on(
    net: Any,
    images: np.ndarray,
    labels: np.ndarray,
    workers: int = 1,
    *,
    device: str = "cpu",
    precision: str = "float32",
    watched: tuple[int, ...] = (0,),
) -> Case:
    """The result is how far the ``watched`` weights have moved. The first convolution's depends on every layer."""
    ctx = _move(net, device, precision)
    criterion = mx.gluon.loss.SoftmaxCrossEntropyLoss()
    net.hybridize(**STATIC)
    criterion.hybridize(**STATIC)
    x, y = mx.nd.array(images, ctx), mx.nd.array(labels, ctx)
    options = {"learning_rate": values.LEARNING_RATE, "momentum": values.MOMENTUM, "wd": values.WEIGHT_DECAY}
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", options, "dist_sync" if workers > 1 else "device")
    if precision == "float16":
        mx.contrib.amp.init_trainer(trainer)
    weights = list(net.collect_params(".*weight").values())

    def read() -> np.ndarray:
        return np.concatenate([weights[place].data().asnumpy().ravel() for place in watched])

    before = read()

    def step() -> None:
        with mx.autograd.record():
            loss = criterion(net(x), y)
        if precision == "float16":
            with mx.contrib.amp.scale_loss(loss, trainer) as scaled:
                scaled.backward()
        else:
            loss.backward()
        trainer.step(len(images) * workers)
        mx.nd.waitall()

    return Case(step, lambda: read() - before)
