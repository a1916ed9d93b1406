"""The four programs in which MXNet's BatchNorm gave one thing on a CPU and another on a GPU."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import mxnet as mx
from mxnet.gluon import nn
from regluon.gpu_check.checks import CUDNN, FLOAT32, Check, read, require_close

Values = dict[str, np.ndarray]
Program = Callable[[mx.Context, bool], Values]  # takes whether to hybridize
Scenario = tuple[Program, Values]  # with what mathematics gives

_EPSILON, _MOMENTUM, _RATE = 1e-5, 0.9, 0.1


def checks(rehearsal: bool) -> Iterator[Check]:
    yield Check("A single sample", partial(_judge, _single_sample, FLOAT32))
    yield Check("Running statistics without a backward pass", partial(_judge, _running_statistics, FLOAT32))
    yield Check("The gradient of beta with scale=False", partial(_judge, _beta_gradient, FLOAT32))
    for batch in (1, 2):
        yield Check(f"An embedding after a step at batch {batch}", partial(_judge, partial(_embedding, batch), CUDNN))


def _judge(scenario: Callable[[], Scenario], allowed: float) -> str:
    program, expected = scenario()
    from_cpu, from_mathematics = [], []
    for hybrid in (False, True):
        with warnings.catch_warnings(action="ignore"):  # of one value per channel
            on_cpu, on_gpu = program(mx.cpu(), hybrid), program(mx.gpu(), hybrid)
        for name, values in expected.items():
            what = f"{name}, {'hybridized' if hybrid else 'eager'}"
            require_close(on_cpu[name], values, allowed, f"{what}, CPU against mathematics", 1)
            from_mathematics.append(require_close(on_gpu[name], values, allowed, f"{what}, GPU against mathematics", 1))
            from_cpu.append(require_close(on_gpu[name], on_cpu[name], allowed, f"{what}, GPU against CPU", 1))
    return f"{max(from_cpu):.1e} from the CPU, {max(from_mathematics):.1e} from mathematics; {allowed:.0e} allowed"


def _layer(ctx: mx.Context, hybrid: bool, scale: bool = True) -> nn.BatchNorm:
    layer = nn.BatchNorm(momentum=_MOMENTUM, epsilon=_EPSILON, scale=scale, beta_initializer=mx.init.Constant(0.25))
    layer.initialize(ctx=ctx)
    layer.hybridize(hybrid)
    return layer


def _single_sample() -> Scenario:
    """A sample is its own mean, so training gives beta, and a variance of 0 where cuDNN's would be NaN."""
    sample = np.linspace(-2, 3, 40)[None]

    def program(ctx: mx.Context, hybrid: bool) -> Values:
        layer, x = _layer(ctx, hybrid, scale=False), mx.nd.array(sample, ctx)
        predicted = layer(x)
        with mx.autograd.record():
            trained = layer(x)
        found = {"prediction": predicted, "training output": trained, "running variance": layer.running_var.data()}
        return {name: read(each, ctx) for name, each in found.items()}

    return program, {
        "prediction": sample / np.sqrt(1 + _EPSILON) + 0.25,
        "training output": np.full((1, 40), 0.25),
        "running variance": np.full(40, _MOMENTUM),
    }


def _running_statistics() -> Scenario:
    """Each forward pass moves them once, by the biased variance. The first channel is constant."""
    data = np.random.RandomState(0).normal(1, 1.5, (2, 3, 2, 2))
    data[:, 0] = 1
    passes = 30

    def program(ctx: mx.Context, hybrid: bool) -> Values:
        layer, x = _layer(ctx, hybrid), mx.nd.array(data, ctx)
        means, variances = [], []
        for _ in range(passes):
            with mx.autograd.record():
                layer(x)
            means.append(read(layer.running_mean.data(), ctx))
            variances.append(read(layer.running_var.data(), ctx))
        return {"running mean": np.array(means), "running variance": np.array(variances)}

    kept = _MOMENTUM ** np.arange(1, passes + 1)[:, None]
    return program, {
        "running mean": (1 - kept) * data.mean((0, 2, 3)),
        "running variance": kept + (1 - kept) * data.var((0, 2, 3)),
    }


def _beta_gradient() -> Scenario:
    """It is the number of values in a channel at every step, and does not pile up."""
    shapes, steps = {"one value": (1, 3, 1, 1), "eight values": (2, 3, 2, 2)}, 6

    def gradients(ctx: mx.Context, hybrid: bool, shape: tuple[int, ...]) -> Iterator[np.ndarray]:
        layer, x = _layer(ctx, hybrid, scale=False), mx.nd.array(np.random.RandomState(0).normal(size=shape), ctx)
        trainer = mx.gluon.Trainer(layer.collect_params(), "sgd", {"learning_rate": _RATE, "momentum": 0.5})
        for _ in range(steps):
            with mx.autograd.record():
                y = layer(x)
            y.backward()
            trainer.step(len(x))
            yield read(layer.beta.grad(), ctx)

    def program(ctx: mx.Context, hybrid: bool) -> Values:
        return {name: np.array(list(gradients(ctx, hybrid, shape))) for name, shape in shapes.items()}

    return program, {name: np.full((steps, 3), np.prod(shape) / 3) for name, shape in shapes.items()}


def _embedding_net() -> nn.HybridSequential:
    net = nn.HybridSequential(prefix="")
    norms = [nn.BatchNorm(momentum=_MOMENTUM, epsilon=_EPSILON, prefix=f"norm{place}_") for place in range(3)]
    net.add(nn.Conv2D(4, 3, use_bias=False, prefix="conv_"), norms[0], nn.Activation("relu"), nn.GlobalAvgPool2D())
    net.add(nn.Flatten(), norms[1], nn.Dense(5, use_bias=False, prefix="embed_"), norms[2])
    net.add(nn.Dense(3, use_bias=False, prefix="classes_"))
    return net


def _embed(weights: Values, images: np.ndarray, moved: Values | None) -> np.ndarray:
    """That net without its last layer, in NumPy. It trains if ``moved`` is there to take the new running statistics."""

    def normalize(x: np.ndarray, name: str) -> np.ndarray:
        mean, variance = weights[f"{name}_running_mean"], weights[f"{name}_running_var"]
        if moved is not None:
            rows = x.reshape(-1, x.shape[-1])
            moved[f"{name}_running_mean"] = _MOMENTUM * mean + (1 - _MOMENTUM) * rows.mean(0)
            moved[f"{name}_running_var"] = _MOMENTUM * variance + (1 - _MOMENTUM) * rows.var(0)
            mean, variance = rows.mean(0), rows.var(0)
        return (x - mean) / np.sqrt(variance + _EPSILON) * weights[f"{name}_gamma"] + weights[f"{name}_beta"]

    maps = np.einsum("ncyxij,fcij->nyxf", sliding_window_view(images, (3, 3), (2, 3)), weights["conv_weight"])
    features = np.maximum(normalize(maps, "norm0"), 0).mean((1, 2))
    return normalize(normalize(features, "norm1") @ weights["embed_weight"].T, "norm2")


def _after_a_step(weights: Values, images: np.ndarray) -> Values:
    """SGD on the mean cross-entropy, by central differences. Each image's label is its place in the batch."""

    def loss(name: str, values: np.ndarray) -> float:
        trial = weights | {name: values}
        logits = _embed(trial, images, {}) @ trial["classes_weight"].T
        return float(np.mean(np.log(np.exp(logits).sum(1)) - logits.diagonal()))

    after: Values = {}
    _embed(weights, images, after)
    for name in weights.keys() - after.keys():
        values = weights[name]
        shifts = 1e-6 * np.eye(values.size).reshape(-1, *values.shape)
        slopes = [(loss(name, values + shift) - loss(name, values - shift)) / 2e-6 for shift in shifts]
        after[name] = values - _RATE * np.reshape(slopes, values.shape)
    return after


def _embedding(batch: int) -> Scenario:
    """A net that ends in BatchNorm, a dense layer and BatchNorm takes one step, and then predicts embeddings."""
    random = np.random.RandomState(0)
    images = random.normal(size=(batch, 3, 5, 5)) + np.arange(batch)[:, None, None, None]
    shapes = {"conv_weight": (4, 3, 3, 3), "embed_weight": (5, 4), "classes_weight": (3, 5)}
    weights = {name: random.normal(0, 0.5, shape) for name, shape in shapes.items()}
    for place, width in enumerate((4, 4, 5)):
        for kind in ("gamma", "beta", "running_mean", "running_var"):
            weights[f"norm{place}_{kind}"] = random.uniform(0.5, 1, width)

    def program(ctx: mx.Context, hybrid: bool) -> Values:
        net, x = _embedding_net(), mx.nd.array(images, ctx)
        parameters = net.collect_params()
        parameters.load_dict({name: mx.nd.array(values) for name, values in weights.items()}, ctx)
        net.hybridize(hybrid)
        trainer = mx.gluon.Trainer(parameters, "sgd", {"learning_rate": _RATE})
        with mx.autograd.record():
            loss = mx.gluon.loss.SoftmaxCrossEntropyLoss()(net(x), mx.nd.arange(batch, ctx=ctx))
        loss.backward()
        trainer.step(batch)
        return {name: read(each.data(), ctx) for name, each in parameters.items()} | {
            "embedding": read(net[:-1](x), ctx)
        }

    after = _after_a_step(weights, images)
    return program, after | {"embedding": _embed(after, images, None)}
