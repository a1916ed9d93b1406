"""GluonCV's networks as Regluon exports them, in ONNX Runtime with fixed shapes and all its optimizations."""

from __future__ import annotations

import os

import onnxruntime

from benchmarks.networks.zoo import Model
from benchmarks.workload import Case


def session_of(model: str | bytes, batch: int) -> onnxruntime.InferenceSession:
    """``model`` is a file's path or its contents."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    options.intra_op_num_threads = int(os.environ["OMP_NUM_THREADS"])
    options.add_free_dimension_override_by_name("batch", batch)
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def inference(model: Model, batch: int) -> Case:
    session, inputs = session_of(str(model.onnx_file()), batch), {"data": model.images(batch)}
    return Case(lambda: session.run(None, inputs), lambda: model.result(session.run(None, inputs)))
