"""Exports a source and runs the file."""

import numpy as np
import onnx
import torch

import mxnet as mx
from mxnet._core.export import onnx as exporter
from mxnet._core.export.evaluation import each_result
from mxnet._core.graph.ir import Value
from tests.mxnet._core.export import sources


def exported(source, folder, **options):
    exporter.write(source, folder / "net.onnx", **options)
    return exporter.load(folder / "net.onnx")


def of_function(function, *example, axes=None):
    """``axes`` has a word for each input, with a letter for each dynamic axis and a dot for a fixed one."""
    names = [f"x{index}" for index in range(len(example))]
    result = function(*map(mx.sym.var, names))
    graph = mx.sym.Group(list(result)) if isinstance(result, list | tuple) else result
    words = axes.split() if axes else []
    dynamic = {at: {axis: each for axis, each in enumerate(word) if each != "."} for at, word in enumerate(words)}
    dynamic = {at: each for at, each in dynamic.items() if each}
    return sources.of_symbol(
        graph, dict(zip(names, example, strict=True)), dynamic_batch=not axes, dynamic_axes=dynamic
    )


def predicted(source, inputs):
    """What the operators themselves give. The operator table checks them against MXNet."""
    given = {Value(node): weight.tensor for node, weight in source.weights.items()}
    given |= {Value(node): torch.tensor(each) for node, each in zip(source.inputs, inputs, strict=True)}
    values = given | dict(each_result(source.nodes, given))
    return [values[each].numpy() for each in source.outputs]


def operators_in(path):
    return [node.op_type for node in onnx.load(path, load_external_data=False).graph.node]


def normal(*shape, dtype="float32"):
    return np.random.standard_normal(shape).astype(dtype)
