"""Turns an ONNX model into a Symbol and its parameters. Only its private modules import ``onnx`` as they load."""

from mxnet.contrib.onnx.onnx2mx import import_model, import_onnx, import_to_gluon
