"""The hand-written rules, by family. Importing a module enters its rules in the table."""

from mxnet._core.export.onnx.context import RULES
from mxnet._core.export.onnx.rules import arithmetic, creation, layers, layout, norms, pooling, reshaping, slicing

__all__ = ["RULES", "arithmetic", "creation", "layers", "layout", "norms", "pooling", "reshaping", "slicing"]
