"""Runs an export as its user would, without any of our loaders."""

import runpy

import numpy as np
import onnxruntime
import torch

import mxnet as mx

TARGETS = {"onnx": "net.onnx", "pytorch": "net"}


def run_export(path, *inputs):
    if path.suffix == ".onnx":
        session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
        return session.run(None, {each.name: data for each, data in zip(session.get_inputs(), inputs, strict=True)})
    with torch.no_grad():
        result = runpy.run_path(str(path / "model.py"))["load"]()(*map(torch.from_numpy, inputs))
    return [each.numpy() for each in (result if isinstance(result, tuple) else [result])]


def normal(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape).astype("float32")


def small_network():
    net = mx.gluon.nn.HybridSequential()
    body = mx.gluon.nn.HybridSequential()
    body.add(
        mx.gluon.nn.Conv2D(4, 3, in_channels=4), mx.gluon.nn.BatchNorm(in_channels=4), mx.gluon.nn.Activation("tanh")
    )
    net.add(
        mx.gluon.nn.Conv2D(4, 3, in_channels=3), body, mx.gluon.nn.GlobalAvgPool2D(), mx.gluon.nn.Dense(2, in_units=4)
    )
    net.initialize(mx.init.Xavier())
    return net


def scale_weight(path, name, factor):
    """Changes one stored weight of an export."""
    if path.suffix == ".onnx":
        import onnx

        model = onnx.load(path)
        (stored,) = [each for each in model.graph.initializer if each.name == name]
        stored.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(stored) * np.float32(factor), name))
        onnx.save(model, path)
    else:
        import safetensors.torch

        with safetensors.safe_open(path / "model.safetensors", "pt") as file:
            metadata, tensors = file.metadata(), {key: file.get_tensor(key).clone() for key in file.keys()}  # noqa: SIM118
        tensors[name] *= factor
        safetensors.torch.save_file(tensors, path / "model.safetensors", metadata)
