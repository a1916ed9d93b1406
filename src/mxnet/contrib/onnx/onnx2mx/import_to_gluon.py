"""An ONNX file as a Gluon block."""

from __future__ import annotations

from mxnet.contrib.onnx.onnx2mx._files import FileName, opset_of, read_model
from mxnet.contrib.onnx.onnx2mx.import_onnx import GraphProto
from mxnet.gluon import SymbolBlock
from mxnet.gluon.parameter.variable import Contexts


def import_to_gluon(model_file: FileName, ctx: Contexts) -> SymbolBlock:
    """Read the ONNX file ``model_file`` as a ``SymbolBlock``, with its parameters on ``ctx``.

    The block takes the file's inputs in their order. Its graph is the one that ``import_model`` gives.
    """
    model = read_model(model_file)
    return GraphProto().graph_to_gluon(model.graph, ctx, opset_of(model))
