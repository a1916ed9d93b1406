"""Work so small that the cost of the calls counts: a multilayer perceptron's training step, and eager arithmetic."""

from __future__ import annotations

from functools import partial
from itertools import pairwise

import numpy as np

from benchmarks.workload import Case, Workload, faster_by

WIDTHS = (784, 256, 256, 256, 10)
BATCH = 64
ADDITIONS = 1000


def _problem() -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """The inputs, the labels and each dense layer's first weights."""
    random = np.random.RandomState(0)
    weights = [random.normal(0, fan_in**-0.5, (units, fan_in)) for fan_in, units in pairwise(WIDTHS)]
    inputs, labels = random.standard_normal((BATCH, WIDTHS[0])), random.randint(WIDTHS[-1], size=BATCH)
    return inputs.astype(np.float32), labels, [weight.astype(np.float32) for weight in weights]


def _mlp_on_gluon(hybridize_loss: bool) -> Case:
    import mxnet as mx
    from mxnet.gluon import nn

    inputs, labels, weights = _problem()
    layers = [nn.Dense(len(weight), in_units=weight.shape[1]) for weight in weights]
    net = nn.HybridSequential()
    for layer in layers[:-1]:
        net.add(layer, nn.BatchNorm(), nn.Activation("relu"))
    net.add(layers[-1])
    net.initialize()
    for layer, weight in zip(layers, weights, strict=True):
        layer.weight.set_data(mx.nd.array(weight))
    net.hybridize(static_alloc=True, static_shape=True)
    loss = mx.gluon.loss.SoftmaxCrossEntropyLoss()
    loss.hybridize(hybridize_loss, static_alloc=True, static_shape=True)
    trainer = mx.gluon.Trainer(net.collect_params(), "adam")
    x, y = mx.nd.array(inputs), mx.nd.array(labels)

    def step() -> None:
        with mx.autograd.record():
            losses = loss(net(x), y)
        losses.backward()
        trainer.step(BATCH)
        mx.nd.waitall()

    return Case(step, lambda: layers[0].weight.grad().asnumpy() / BATCH)


def _mlp_on_torch() -> Case:
    import torch
    from torch import nn

    inputs, labels, weights = _problem()
    layers = [nn.Linear(weight.shape[1], len(weight)) for weight in weights]
    for layer, weight in zip(layers, weights, strict=True):
        layer.load_state_dict({"weight": torch.tensor(weight), "bias": torch.zeros(len(weight))})
    hidden = [each for layer in layers[:-1] for each in (layer, nn.BatchNorm1d(layer.out_features), nn.ReLU(True))]
    net, loss = nn.Sequential(*hidden, layers[-1]), nn.CrossEntropyLoss()
    optimizer = torch.optim.Adam(net.parameters(), fused=True)
    x, y = torch.tensor(inputs), torch.tensor(labels)

    def step() -> None:
        optimizer.zero_grad()
        loss(net(x), y).backward()
        optimizer.step()

    return Case(step, lambda: np.asarray(layers[0].weight.grad))


def _additions(library: str) -> Case:
    if library == "torch":
        from torch import tensor as array
    else:
        from mxnet.ndarray import array  # type: ignore[assignment]

    start, term = map(array, np.random.RandomState(0).standard_normal((2, 4, 4)).astype(np.float32))

    def step() -> np.ndarray:
        total = start
        for _ in range(ADDITIONS):
            total = total + term
        return total.numpy() if library == "torch" else total.asnumpy()  # type: ignore[attr-defined]

    return Case(step, step)


def _mlp(name: str, hybridize_loss: bool) -> Workload:
    gluon = partial(_mlp_on_gluon, hybridize_loss)
    return Workload(name, {"regluon": gluon, "mxnet": gluon, "torch": _mlp_on_torch}, faster_by(1.2, "mxnet", "torch"))


WORKLOADS = [
    _mlp("mlp-step", hybridize_loss=False),
    _mlp("mlp-step-hybridized-loss", hybridize_loss=True),
    Workload(
        "eager-additions",
        {peer: partial(_additions, peer) for peer in ("regluon", "mxnet", "torch")},
        faster_by(0.33, "mxnet", "torch"),
    ),
]
