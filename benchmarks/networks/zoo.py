"""GluonCV's models: their inputs, what the peers must agree on, and the files that a run makes once for all peers."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from benchmarks.networks import values
from benchmarks.workload import FOLDER_VARIABLE


class Model(NamedTuple):
    name: str
    size: tuple[int, int] = (224, 224)
    kind: Literal["classifier", "detector", "pose"] = "classifier"
    optimized: bool = True  # by `optimize_for`

    def images(self, batch: int) -> np.ndarray:
        return values.images(batch, *self.size)

    def result(self, outputs: Sequence[np.ndarray]) -> np.ndarray:
        """A detector gives classes, scores and boxes. Ties may reorder its detections, but not their sorted scores."""
        return np.sort(outputs[1], axis=1) if self.kind == "detector" else outputs[0]

    def file(self, suffix: str) -> Path:
        return Path(os.environ[FOLDER_VARIABLE], self.name + suffix)

    def onnx_file(self) -> Path:
        """Its weights are initializers. Its one open size, ``batch``, is for the peer to fix before it compiles."""
        path = self.file(".onnx")
        if not path.exists():
            import mxnet as mx
            from benchmarks.networks.on_gluoncv import build
            from mxnet._core.export import onnx
            from mxnet.gluon.block.capturing import source_of

            # Not `regluon.export`, whose verification takes long. The harness compares the results anyway.
            onnx.write(source_of(build(self), [mx.nd.array(self.images(1))]), path)
        return path


MODELS = [
    # MXNet 1.9.1 folds a BatchNorm into the first convolution, whose result a shortcut also reads. That is wrong.
    Model("cifar_resnet20_v2", (32, 32), optimized=False),
    Model("darknet53"),
    Model("densenet121"),
    Model("inceptionv3", (299, 299)),
    Model("mobilenet1.0"),
    Model("mobilenetv2_1.0"),
    Model("mobilenetv3_large"),
    Model("resnet18_v1"),
    Model("resnet50_v1d"),
    Model("resnext50_32x4d"),
    # MXNet 1.9.1 fails on its shapes in `optimize_for`.
    Model("se_resnext50_32x4d", optimized=False),
    Model("squeezenet1.1"),
    Model("vgg11_bn"),
    Model("simple_pose_resnet18_v1b", (256, 192), "pose"),
    Model("ssd_300_mobilenet0.25_voc", (300, 300), "detector"),
    Model("yolo3_mobilenet1.0_voc", (416, 416), "detector"),
]
