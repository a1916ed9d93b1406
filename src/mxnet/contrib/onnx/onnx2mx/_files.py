"""Reads an ONNX file."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from mxnet._core.errors import MXValueError

if TYPE_CHECKING:
    import onnx

FileName = str | os.PathLike[str]
STANDARD_DOMAINS = ("", "ai.onnx")


def read_model(model_file: FileName, external_data: bool = True) -> onnx.ModelProto:
    try:
        import onnx
    except ImportError as error:
        raise ImportError("Reading ONNX needs the onnx package. Run: pip install 'regluon[export]'") from error
    from google.protobuf.message import DecodeError  # type: ignore[import-untyped, unused-ignore]

    path = os.fspath(model_file)
    advice = "Check that it is the .onnx file, and that it was written or downloaded to its end."
    try:
        model = onnx.load(path, format="protobuf", load_external_data=False)
    except DecodeError as error:
        raise MXValueError(f"{path!r} is damaged, or is not an ONNX model: {error}. {advice}") from None
    # Protobuf accepts an empty file, and one that ends between two fields.
    if not model.graph.output or (model.ir_version >= 3 and not model.opset_import):
        raise MXValueError(f"{path!r} is empty or incomplete: an ONNX model has outputs and an opset. {advice}")
    if external_data:
        try:
            onnx.load_external_data_for_model(model, str(Path(path).absolute().parent))
        except (onnx.checker.ValidationError, OSError, ValueError) as error:
            raise MXValueError(
                f"{path!r} keeps its weights in another file, which cannot be read: {error} Put it beside the model."
            ) from None
    return model


def opset_of(model: onnx.ModelProto) -> int:
    return next((each.version for each in model.opset_import if each.domain in STANDARD_DOMAINS), 1)
