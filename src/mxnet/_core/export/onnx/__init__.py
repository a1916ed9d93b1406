"""Writes a graph as ONNX, and runs such a file. The packages onnx and onnxruntime are imported on first use."""

from __future__ import annotations

from pathlib import Path

from mxnet._core.export.onnx.translation import supported_operators, translate
from mxnet._core.export.source import Exported, Source

__all__ = ["load", "supported_operators", "write"]


def write(
    source: Source, path: Path, opset: int | None = None, external_data: bool | None = None, inner_shapes: bool = False
) -> list[str]:
    """Write the model to ``path``, and return notes for the user.

    ``opset`` is 20 by default. The weights go to ``path`` plus ".data" if ``external_data`` is true, or if it is None
    and they do not fit into one file. ``UnsupportedOperators`` lists all obstacles before anything is written.
    With ``inner_shapes``, the file also declares the shapes that ONNX infers for the inner results.
    """
    from mxnet._core.export.onnx import saving

    graph = translate(source, saving.checked_opset(opset))
    return [*graph.notes, *saving.save(graph, path, external_data, inner_shapes)]


def load(path: Path) -> Exported:
    """The file at ``path`` in ONNX Runtime, on the CPU."""
    from mxnet._core.export.onnx.runtime import OnnxFile

    return OnnxFile(path)
