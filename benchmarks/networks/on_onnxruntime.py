"""The PyTorch networks, exported with fixed shapes and run by ONNX Runtime with all its optimizations."""

from __future__ import annotations

import io
import warnings

import torch

from benchmarks.networks import on_torch, values
from benchmarks.networks.on_onnx_file import session_of
from benchmarks.workload import Case


def inference(model: str, batch: int) -> Case:
    x, exported = values.images(batch), io.BytesIO()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(on_torch.build(model).eval(), torch.from_numpy(x), exported, input_names=["x"], dynamo=False)
    session = session_of(exported.getvalue(), batch)

    def predict() -> object:
        return session.run(None, {"x": x})[0]

    return Case(predict, predict)
