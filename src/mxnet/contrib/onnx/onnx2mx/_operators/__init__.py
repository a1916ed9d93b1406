"""The converters of ONNX's operators, a file for each family."""

from mxnet.contrib.onnx.onnx2mx._operators import (
    creation,
    elementwise,
    indexing,
    layers,
    recurrent,
    reductions,
    reshaping,
    resizing,
    windows,
)
