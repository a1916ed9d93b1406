import ctypes
import json

import numpy as np

import mxnet as mx
from mxnet.gluon import nn


def normal(*shape, seed=0):
    return mx.nd.array(np.random.RandomState(seed).normal(size=shape))


def initialized(net, *inputs):
    mx.random.seed(0)
    net.initialize(mx.init.Xavier(magnitude=6))
    net(*inputs)
    return net


def small_network(x):
    net = nn.HybridSequential(prefix="")
    body = nn.HybridSequential(prefix="body_")
    body.add(nn.Conv2D(8, 3, prefix="first_"), nn.BatchNorm(prefix="norm_"), nn.Activation("relu", prefix="relu_"))
    body.add(nn.MaxPool2D(prefix="pool_"), nn.Conv2D(8, 1, prefix="second_"))
    net.add(body, nn.Dense(16, activation="relu", prefix="hidden_"), nn.Dense(4, prefix="last_"))
    return initialized(net, x)


def nodes_of(model):
    graph = model if isinstance(model, mx.sym.Symbol) else model._cached_graph[1]
    return {node["name"]: node for node in json.loads(graph.tojson())["nodes"] if node["op"] != "null"}


def int8_layers(model):
    """The name that each int8 layer has in the float model."""
    inner = (node["subgraphs"][0]["nodes"] if "subgraphs" in node else [node] for node in _int8_nodes(model))
    return [next(each["name"] for each in nodes if each["op"] != "null").removeprefix("quantized_") for nodes in inner]


def _int8_nodes(model):
    return [node for name, node in nodes_of(model).items() if name.startswith("quantized_")]


def range_of(model, name):
    attrs = nodes_of(model)[name]["attrs"]
    return float(attrs["min_calib_range"]), float(attrs["max_calib_range"])


def error(got, wanted):
    got, wanted = (each if isinstance(each, np.ndarray) else each.asnumpy() for each in (got, wanted))
    return np.linalg.norm(got - wanted) / np.linalg.norm(wanted)


class Halving:
    """Takes its arrays as handles, as collectors for MXNet must."""

    def __init__(self):
        self.min_max_dict = {}

    def collect(self, name, handle):
        array = mx.nd.NDArray(ctypes.cast(handle, mx.base.NDArrayHandle), writable=False)
        self.min_max_dict[mx.base.py_str(name)] = array.min() / 2, array.max().asscalar() / 2
