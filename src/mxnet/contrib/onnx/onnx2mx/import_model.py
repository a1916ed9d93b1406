"""An ONNX file as a Symbol with its parameters, and the file's inputs and outputs."""

from __future__ import annotations

from mxnet.contrib.onnx.onnx2mx._files import FileName, opset_of, read_model
from mxnet.contrib.onnx.onnx2mx.import_onnx import GraphProto, Imported, Metadata


def import_model(model_file: FileName) -> Imported:
    """Read the ONNX file ``model_file``, and return ``(sym, arg_params, aux_params)`` as ``load_checkpoint`` does.

    Inputs and weights keep the file's names. A tensor without axes has the shape ``(1,)``. Constants become parameters
    that training leaves alone, while BatchNorm and Dropout train as MXNet's layers do. If some nodes cannot be
    imported, one ``NotImplementedError`` lists them all. It needs ``pip install 'regluon[export]'``.
    """
    model = read_model(model_file)
    return GraphProto().from_onnx(model.graph, opset_of(model))


def get_model_metadata(model_file: FileName) -> Metadata:
    """The inputs and outputs of the ONNX file ``model_file``, without its weights.

    The key ``'input_tensor_data'`` holds a list of ``(name, shape, type)``, where the type is ONNX's code (1 for
    float32), and ``'output_tensor_data'`` a list of ``(name, shape)``. A dynamic size is 0.
    """
    return GraphProto().get_graph_metadata(read_model(model_file, external_data=False).graph)
