"""Sixteen of GluonCV's models in float32: inference at batch 1 and 8, and the classifiers' training step at batch 8."""

from __future__ import annotations

import importlib
from functools import partial

from benchmarks.networks.zoo import MODELS, Model
from benchmarks.workload import OURS, Case, Group, Workload, faster_by
from benchmarks.workloads.models import TOLERANCES

_GLUON = {OURS: "on_gluoncv", "mxnet": "on_gluoncv"}
_MODULES = {**_GLUON, "onnxruntime": "on_onnx_file", "openvino": "on_openvino"}
_PEERS = {"training": ("mxnet",), "inference": ("mxnet", "onnxruntime", "openvino")}


def _prepare(peer: str, task: str, model: Model, batch: int) -> Case:
    return getattr(importlib.import_module(f"benchmarks.networks.{_MODULES[peer]}"), task)(model, batch)


def _workloads(task: str, batch: int, least: float, mean: float | None = None) -> list[Workload]:
    work = f"{task}-batch{batch:02}"
    return [
        Workload(
            f"gluoncv-{model.name}-{work}",
            {peer: partial(_prepare, peer, task, model, batch) for peer in (OURS, *_PEERS[task])},
            faster_by(least, *_PEERS[task]),
            TOLERANCES[task],
            Group(f"gluoncv-{work}", mean),
        )
        for model in MODELS
        if task == "inference" or model.kind == "classifier"
    ]


WORKLOADS = [
    *_workloads("inference", 1, least=0.9, mean=1.2),
    *_workloads("inference", 8, least=0.95, mean=1.3),
    *_workloads("training", 8, least=1.1),
]
