"""GluonCV's networks as Regluon exports them, in OpenVINO with fixed shapes."""

from __future__ import annotations

import os

import openvino

from benchmarks.networks.zoo import Model
from benchmarks.workload import Case


def inference(model: Model, batch: int) -> Case:
    core, x = openvino.Core(), model.images(batch)
    graph = core.read_model(model.onnx_file())
    graph.reshape(list(x.shape))
    settings = {
        "INFERENCE_PRECISION_HINT": "f32",  # left to itself, it takes bfloat16 where the processor has it
        "PERFORMANCE_HINT": "LATENCY",
        "INFERENCE_NUM_THREADS": int(os.environ["OMP_NUM_THREADS"]),
    }
    request = core.compile_model(graph, "CPU", settings).create_infer_request()
    request.set_input_tensor(openvino.Tensor(x))
    return Case(
        lambda: request.infer(share_outputs=True),
        lambda: model.result([tensor.data for tensor in request.output_tensors]),
    )
