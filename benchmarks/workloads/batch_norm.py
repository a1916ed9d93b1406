"""BatchNorm and ReLU in training mode: forward, and backward into the gradients of the input and the parameters."""

from __future__ import annotations

from functools import partial

import numpy as np

from benchmarks.workload import Case, Target, Workload, faster_by

Shape = tuple[int, ...]


def _data(shape: Shape) -> np.ndarray:
    """The input and the head gradient, row-major."""
    return np.random.RandomState(0).standard_normal((2, *shape)).astype(np.float32)


def _on_gluon(shape: Shape) -> Case:
    import mxnet as mx

    net = mx.gluon.nn.HybridSequential()
    net.add(mx.gluon.nn.BatchNorm(in_channels=shape[1]), mx.gluon.nn.Activation("relu"))
    net.initialize()
    net.hybridize(static_alloc=True, static_shape=True)
    x, head = map(mx.nd.array, _data(shape))
    x.attach_grad()

    def step() -> None:
        with mx.autograd.record():
            y = net(x)
        y.backward(head)
        mx.nd.waitall()

    return Case(step, lambda: x.grad.asnumpy())


def _on_torch(shape: Shape) -> Case:
    import torch

    layer = torch.nn.BatchNorm2d if len(shape) == 4 else torch.nn.BatchNorm1d
    net = torch.nn.Sequential(layer(shape[1]), torch.nn.ReLU(inplace=True))
    x, head = map(torch.tensor, _data(shape))
    x.requires_grad_()

    def step() -> None:
        x.grad = None
        net.zero_grad()
        net(x).backward(head)

    return Case(step, lambda: x.grad.numpy())


def _workload(shape: Shape, target: Target | None = None) -> Workload:
    gluon = partial(_on_gluon, shape)
    prepare = {"regluon": gluon, "mxnet": gluon, "torch": partial(_on_torch, shape)}
    return Workload(f"batchnorm-relu-{'x'.join(map(str, shape))}", prepare, target)


WORKLOADS = [
    _workload((32, 64, 56, 56), faster_by(2, "mxnet", "torch")),
    _workload((32, 256, 14, 14), faster_by(2, "mxnet", "torch")),
    _workload((32, 2048, 7, 7)),
    _workload((32, 128)),  # so small that it measures the cost of the calls
]
