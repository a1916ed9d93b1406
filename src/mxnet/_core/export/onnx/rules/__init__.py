"""The hand-written rules, by family. Importing a module enters its rules in the table."""

from mxnet._core.export.onnx.context import RULES
from mxnet._core.export.onnx.rules import (
    arithmetic,
    boxes,
    control_flow,
    creation,
    detection,
    images,
    int8,
    layers,
    layout,
    norms,
    ordering,
    pooling,
    recurrent,
    reshaping,
    sampling,
    slicing,
)

__all__ = [
    "RULES",
    "arithmetic",
    "boxes",
    "control_flow",
    "creation",
    "detection",
    "images",
    "int8",
    "layers",
    "layout",
    "norms",
    "ordering",
    "pooling",
    "recurrent",
    "reshaping",
    "sampling",
    "slicing",
]
