"""The calls and syncs of a training step and of a detector, counted on the simulated device of the tests."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from benchmarks.workload import OURS, NotApplicableError, Reading, Target, of_ours

_MODEL = "resnet50_v1"
_IMAGES = (2, 3, 8, 8)  # the counts do not depend on the size
_LIMITS = {"calls": 600, "syncs": 0}
_OPTIMIZERS_OF_OURS = ("lamb", "lars", "sgld")  # PyTorch has none of these
_DETECTORS = ("ssd_300_mobilenet0.25_voc", "yolo3_mobilenet1.0_voc")
_DETECTOR_IMAGE = (3, 128, 128)


def _our_step(optimizer: str) -> Callable[[], None]:
    import mxnet as mx

    net, criterion = mx.gluon.model_zoo.vision.get_model(_MODEL), mx.gluon.loss.SoftmaxCrossEntropyLoss()
    net.initialize(ctx=mx.gpu())
    net.hybridize()
    x, y = mx.nd.ones(_IMAGES, mx.gpu()), mx.nd.zeros(_IMAGES[0], mx.gpu())
    options = {"wd": 1e-4, "momentum": 0.9} if optimizer in ("sgd", "nag", "lars") else {"wd": 1e-4}
    trainer = mx.gluon.Trainer(net.collect_params(), optimizer, options)

    def step() -> None:
        with mx.autograd.record():
            loss = criterion(net(x), y)
        loss.backward()
        trainer.step(len(x))

    return step


def _detection(name: str, batch: int) -> Callable[[], None]:
    import mxnet as mx

    with warnings.catch_warnings(action="ignore"):  # GluonCV objects to finding PyTorch beside MXNet
        from gluoncv.model_zoo import get_model

    net = get_model(name, pretrained_base=False)
    net.initialize(ctx=mx.gpu())
    net.hybridize()
    return partial(net, mx.nd.random.uniform(shape=(batch, *_DETECTOR_IMAGE), ctx=mx.gpu()))


def _torch_step(optimizer: str) -> Callable[[], None]:
    import torch

    from benchmarks.networks import on_torch
    from tests import simulated_device

    device = f"{simulated_device.TYPE}:0"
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


def _count(peer: str, prepare: Callable[[], Callable[[], None]], unit: str) -> float:
    import torch

    if not hasattr(torch.utils.backend_registration, "_setup_privateuseone_for_python_backend"):
        raise NotApplicableError(f"PyTorch {torch.__version__} cannot simulate a device")
    from tests import device_costs, simulated_device

    def count(step: Callable[[], None]) -> float:
        step()  # the first compiles, and makes the optimizer's states
        with device_costs.counted() as costs:
            step()
        return getattr(costs, unit)

    with simulated_device.switched_on():
        if peer != OURS:
            return count(prepare())
        from mxnet._core.devices import use_accelerator

        with use_accelerator(simulated_device.TYPE, simulated_device.COUNT):
            return count(prepare())


def _readings(
    name: str, steps: Mapping[str, Callable[[], Callable[[], None]]], limits: Mapping[str, int]
) -> list[Reading]:
    def target(limit: int) -> Target:
        return of_ours(f"at most {limit}", lambda count: count <= limit)

    return [
        Reading(
            f"device-{unit}-{name}",
            {peer: partial(_count, peer, prepare, unit) for peer, prepare in steps.items()},
            unit,
            target(limits[unit]) if unit in limits else None,
        )
        for unit in ("calls", "syncs")
    ]


def _all_readings() -> Iterator[Reading]:
    for name in ("sgd", "nag", "adam"):
        steps = {OURS: partial(_our_step, name), "torch": partial(_torch_step, name)}
        yield from _readings(f"{_MODEL}-{name}", steps, _LIMITS)
    for name in _OPTIMIZERS_OF_OURS:
        yield from _readings(f"{_MODEL}-{name}", {OURS: partial(_our_step, name)}, {"syncs": 0})
    for name in _DETECTORS:
        for batch in (1, 8):
            yield from _readings(f"{name}-batch{batch:02}", {OURS: partial(_detection, name, batch)}, {"syncs": 1})


WORKLOADS = list(_all_readings())
