"""The parts of ``regluon doctor --gpu``."""

from __future__ import annotations

from regluon.gpu_check.results import Part

_HERE = "regluon.gpu_check.parts"
# The first part waits for PyTorch's libraries to come from the disk.
COMMON = (
    Part("Device and versions", f"{_HERE}.device:checks", 55),
    Part("BatchNorm scenarios", f"{_HERE}.batch_norm:checks", 20),
    Part("Loader with workers", f"{_HERE}.loading:checks", 25),
    Part("Operators that a GPU computes otherwise", f"{_HERE}.operators:checks", 30, autotune=True),
)
PARTS = (
    *COMMON,
    Part("Zoo models", f"{_HERE}.zoo:small_models", 50),
    Part("ResNet-50 in float32, without cuDNN's tuning", f"{_HERE}.resnet:in_float32", 60),
    Part("ResNet-50 in mixed precision, without cuDNN's tuning", f"{_HERE}.resnet:in_mixed_precision", 60),
)
