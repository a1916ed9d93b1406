"""Image classifiers at 224×224 in float32: a training step (SGD with momentum), and inference."""

from __future__ import annotations

import importlib
from functools import partial

from benchmarks.workload import OURS, Case, Target, Workload, faster_by

_MODULES = {OURS: "on_gluon", "mxnet": "on_gluon", "torch": "on_torch", "onnxruntime": "on_onnxruntime"}
_PEERS = {"training": ("mxnet", "torch"), "inference": ("mxnet", "torch", "onnxruntime")}
# In training, rounding tips some ReLUs the other way, and fifty layers amplify that in the first one's gradient.
TOLERANCES = {"training": 0.1, "inference": 1e-4}


def prepare(peer: str, task: str, model: str, *sizes: int) -> Case:
    return getattr(importlib.import_module(f"benchmarks.networks.{_MODULES[peer]}"), task)(model, *sizes)


def _workload(model: str, task: str, batch: int, target: Target) -> Workload:
    cases = {peer: partial(prepare, peer, task, model, batch) for peer in (OURS, *_PEERS[task])}
    return Workload(f"{model}-{task}-batch{batch:02}", cases, target, TOLERANCES[task])


WORKLOADS = [
    *(_workload("resnet50_v1", "training", batch, faster_by(1.15, *_PEERS["training"])) for batch in (16, 2)),
    *(_workload("resnet50_v1", "inference", batch, faster_by(1, *_PEERS["inference"])) for batch in (1, 16)),
    *(
        _workload(model, task, batch, faster_by(1, "mxnet"))
        for model in ("resnet50_v2", "mobilenetv2_1.0")
        for task, batch in (("training", 16), ("inference", 1), ("inference", 16))
    ),
]
