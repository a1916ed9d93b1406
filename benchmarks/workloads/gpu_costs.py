"""The calls and syncs of a training step, counted on the simulated device of the tests. No GPU is needed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.workload import OURS, NotApplicableError, Reading, of_ours

_MODEL = "resnet50_v1"
_IMAGES = (2, 3, 8, 8)  # the counts do not depend on the size
_LIMITS = {"calls": 600, "syncs": 0}


def _our_step(optimizer: str) -> Callable[[], None]:
    import mxnet as mx

    net, criterion = mx.gluon.model_zoo.vision.get_model(_MODEL), mx.gluon.loss.SoftmaxCrossEntropyLoss()
    net.initialize(ctx=mx.gpu())
    net.hybridize()
    x, y = mx.nd.ones(_IMAGES, mx.gpu()), mx.nd.zeros(_IMAGES[0], mx.gpu())
    options = {"wd": 1e-4} if optimizer == "adam" else {"wd": 1e-4, "momentum": 0.9}
    trainer = mx.gluon.Trainer(net.collect_params(), optimizer, options)

    def step() -> None:
        with mx.autograd.record():
            loss = criterion(net(x), y)
        loss.backward()
        trainer.step(len(x))

    return step


def _torch_step(optimizer: str, device: str) -> Callable[[], None]:
    import torch

    from benchmarks.networks import on_torch

    net = on_torch.build(_MODEL).to(device)
    x, y = torch.ones(_IMAGES, device=device), torch.zeros(_IMAGES[0], dtype=torch.int64, device=device)
    options: dict[str, Any] = {} if optimizer == "adam" else {"momentum": 0.9, "nesterov": optimizer == "nag"}
    kind = torch.optim.Adam if optimizer == "adam" else torch.optim.SGD
    update = kind(net.parameters(), weight_decay=1e-4, foreach=True, **options)  # foreach is its default on CUDA

    @torch.enable_grad()
    def step() -> None:
        update.zero_grad()
        torch.nn.functional.cross_entropy(net(x), y).backward()
        update.step()

    return step


def _count(peer: str, optimizer: str, unit: str) -> float:
    import torch

    if not hasattr(torch.utils.backend_registration, "_setup_privateuseone_for_python_backend"):
        raise NotApplicableError(f"PyTorch {torch.__version__} cannot simulate a device")
    from tests import device_costs, simulated_device

    def count(step: Callable[[], None]) -> float:
        step()  # the first makes the optimizer's states
        with device_costs.counted() as costs:
            step()
        return getattr(costs, unit)

    with simulated_device.switched_on():
        if peer != OURS:
            return count(_torch_step(optimizer, f"{simulated_device.TYPE}:0"))
        from mxnet._core.devices import use_accelerator

        with use_accelerator(simulated_device.TYPE, simulated_device.COUNT):
            return count(_our_step(optimizer))


def _reading(optimizer: str, unit: str) -> Reading:
    take = {peer: partial(_count, peer, optimizer, unit) for peer in (OURS, "torch")}
    target = of_ours(f"at most {_LIMITS[unit]}", lambda count: count <= _LIMITS[unit])
    return Reading(f"device-{unit}-{_MODEL}-{optimizer}", take, unit, target)


WORKLOADS = [_reading(optimizer, unit) for optimizer in ("sgd", "nag", "adam") for unit in _LIMITS]
