"""Zoo models on the CPU against the GPU, layer by layer: rounding alone drives two whole networks far apart."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

import regluon
from regluon.gpu_check.checks import CUDNN, Check, require

_SIDES = {"prediction": ("cpu,predict", "gpu,hybrid,predict"), "training": ("cpu", "gpu,hybrid")}


def small_models(rehearsal: bool) -> Iterator[Check]:
    yield from checks_of("resnet18_v1", 64)
    yield from checks_of("mobilenetv2_0.25", 64, ("prediction",))


def checks_of(model: str, side: int, tasks: tuple[str, ...] = tuple(_SIDES)) -> Iterator[Check]:
    for task in tasks:
        yield Check(f"{model}, {task} at {side}×{side}", partial(compare, model, side, task))


def compare(model: object, side: int, task: str) -> str:
    images = np.random.RandomState(0).standard_normal((2, 3, side, side)).astype(np.float32)
    report = regluon.compare(model, images, *_SIDES[task], steps=1)
    require(not report.b.gpu_is_cpu, "The CPU stood in for the GPU.")
    different = [row for row in report.rows if row.status == "different"]
    for row in different:
        require(
            row.own_error <= CUDNN,
            f"{row.layer or 'The model'} ({row.kind}), {row.phase}: its {row.tensor} has an error of its own of "
            f"{row.own_error:.2g}, and at most {max(row.allowance, CUDNN):.2g} is allowed.",
        )
    found = f"{len(report.rows):,} tensors agree"
    if different:
        worst = max(different, key=lambda row: row.own_error)
        found += f"; {len(different)} only within cuDNN's {CUDNN:.0e}, at worst {worst.layer} by {worst.own_error:.1e}"
    return found
