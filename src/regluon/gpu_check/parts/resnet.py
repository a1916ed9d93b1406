"""ResNet-50 predicts and trains, in float32 and in float16 with loss scaling, and is timed."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import mxnet as mx
from mxnet.contrib import amp
from regluon.gpu_check import checks
from regluon.gpu_check.checks import Check, read, require, require_close

_ALLOWED = {"float32": checks.CUDNN, "float16": 3e-2}  # fifty layers add up their rounding


def in_float32(rehearsal: bool) -> Iterator[Check]:
    return _checks("float32", rehearsal)


def in_mixed_precision(rehearsal: bool) -> Iterator[Check]:
    """It needs a process of its own, since ``amp.init`` cannot be undone."""
    yield from _checks("float16", rehearsal)
    yield Check("Loss scaling", loss_scaling)


def build() -> Any:
    mx.random.seed(0)
    net = mx.gluon.model_zoo.vision.resnet50_v1()
    net.initialize(mx.init.Xavier())
    return net


def _checks(precision: str, rehearsal: bool) -> Iterator[Check]:
    batch, side = (2, 64) if rehearsal else (checks.batch_that_fits(16), 224)
    images = np.random.RandomState(0).standard_normal((batch, 3, side, side))

    @functools.cache
    def prepare() -> tuple[Any, np.ndarray]:
        net = build()
        on_cpu = net(mx.nd.array(images[:2])).asnumpy()  # in float32, so before amp.init
        if precision != "float32":
            amp.init(precision)
        net.collect_params().reset_ctx(mx.gpu())
        net.hybridize()
        return net, on_cpu

    size = f"batch {batch} at {side}×{side}"
    yield Check(f"Inference, {size}", partial(_predict, prepare, images, precision, rehearsal))
    yield Check(f"Training, {size}", partial(_train, prepare, images, precision, rehearsal))


def _predict(prepare: Callable[[], Any], images: np.ndarray, precision: str, rehearsal: bool) -> str:
    (net, on_cpu), x = prepare(), mx.nd.array(images, mx.gpu())
    logits = read(net(x), mx.gpu())
    require(logits.dtype == precision, f"Expected logits in {precision}, got {logits.dtype}.")
    error = require_close(logits[:2], on_cpu, _ALLOWED[precision], "The logits, GPU against CPU")
    seconds = checks.median_seconds(lambda: net(x), rehearsal)
    return f"{checks.speed(seconds, len(x))}; {error:.1e} from the CPU, {_ALLOWED[precision]:.0e} allowed"


def _train(prepare: Callable[[], Any], images: np.ndarray, precision: str, rehearsal: bool) -> str:
    net, gpu = prepare()[0], mx.gpu()
    x, labels = mx.nd.array(images, gpu), mx.nd.arange(len(images), ctx=gpu)
    criterion = mx.gluon.loss.SoftmaxCrossEntropyLoss()
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 1e-4, "momentum": 0.9})
    if precision != "float32":
        amp.init_trainer(trainer)
    losses: list[Any] = []

    def step() -> None:
        with mx.autograd.record():
            loss = criterion(net(x), labels).mean()
        if precision == "float32":
            loss.backward()
        else:
            with amp.scale_loss(loss, trainer) as scaled:
                scaled.backward()
        trainer.step(1)
        losses.append(loss)

    first = net.features[0].weight.data()
    before = first.asnumpy()
    checks.step_until_moved(step, lambda: first.asnumpy() - before)
    seconds = checks.median_seconds(step, rehearsal)
    start, end = (float(read(losses[place], gpu)[0]) for place in (0, -1))
    text = f"the loss goes from {start:.3f} to {end:.3f} in {len(losses)} steps on one batch"
    require(end < start, f"It does not learn: {text}.")
    return f"{checks.speed(seconds, len(x))}; {text}"


def loss_scaling() -> str:
    """A gradient too small for float16 arrives whole, and one too large for it moves nothing."""
    amp.init("float16")
    gpu, tiny = mx.gpu(), 2.0**-28
    data = np.random.RandomState(0).uniform(1, 2, (16, 32))
    layer = mx.gluon.nn.Dense(8, use_bias=False, weight_initializer="zeros")
    layer.initialize(ctx=gpu)
    trainer = mx.gluon.Trainer(layer.collect_params(), "sgd", {"learning_rate": 1 / tiny})
    amp.init_trainer(trainer)

    def weight_after_a_step(slope: float) -> np.ndarray:
        with mx.autograd.record():
            loss = layer(mx.nd.array(data, gpu)).astype("float32") * slope
        with amp.scale_loss(loss, trainer) as scaled:
            scaled.backward()
        trainer.step(len(data))
        return read(layer.weight.data(), gpu)

    weight = weight_after_a_step(tiny)
    error = require_close(weight, np.tile(-data.mean(0), (8, 1)), checks.FLOAT16, "The weight after a tiny gradient")
    require_close(weight_after_a_step(4), weight, 0, "The weight after a gradient that overflows")
    return f"{error:.1e} from mathematics, and a step that overflows is dropped"
