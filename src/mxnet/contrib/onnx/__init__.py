"""Import from and export to ONNX, under the names that MXNet had before ``mx.onnx``."""

from __future__ import annotations

from typing import Any

import numpy as np

from mxnet.contrib.onnx import onnx2mx
from mxnet.contrib.onnx.onnx2mx.import_model import get_model_metadata, import_model
from mxnet.contrib.onnx.onnx2mx.import_to_gluon import import_to_gluon


def export_model(
    sym: Any,
    params: Any,
    in_shapes: Any = None,
    in_types: Any = np.float32,
    onnx_file_path: Any = "model.onnx",
    verbose: bool = False,
    dynamic: bool = False,
    dynamic_input_shapes: Any = None,
    run_shape_inference: bool = False,
    input_type: Any = None,
    input_shape: Any = None,
) -> Any:
    """Write a model as an ONNX file and return its path, by calling ``mx.onnx.export_model``.

    Parameters
    ----------
    sym, params
        The graph and its weights, or their files.
    in_shapes, in_types
        The shape and the dtype of each input.
    onnx_file_path
        The file to write.
    verbose, dynamic, dynamic_input_shapes, run_shape_inference
        As for ``mx.onnx.export_model``.
    input_type, input_shape
        Older names of ``in_types`` and ``in_shapes``.
    """
    arguments = dict(locals())
    from mxnet.onnx import export_model as export

    return export(**arguments)


export_model_, get_model_metadata_ = export_model, get_model_metadata
import_model_, import_to_gluon_ = import_model, import_to_gluon
