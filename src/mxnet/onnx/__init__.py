"""Export to ONNX with MXNet's interface, and import from it. ``regluon.export`` takes a block directly."""

from __future__ import annotations

import importlib
from typing import Any

from mxnet.onnx import mx2onnx
from mxnet.onnx.mx2onnx import export_model, get_operator_support

__all__ = ["export_model", "get_operator_support", "mx2onnx"]

_IMPORTERS = {
    "import_model": "import_model",
    "get_model_metadata": "import_model",
    "import_to_gluon": "import_to_gluon",
}


def __getattr__(name: str) -> Any:
    if name not in _IMPORTERS:
        raise AttributeError(f"module 'mxnet.onnx' has no attribute {name!r}")
    return getattr(importlib.import_module(f"mxnet.contrib.onnx.onnx2mx.{_IMPORTERS[name]}"), name)
