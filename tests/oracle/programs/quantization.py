"""The graphs that ``mx.contrib.quantization`` writes: their operators, names, wiring and calibrated ranges."""

import json

import numpy as np

import mxnet as mx
from mxnet import sym
from mxnet.contrib import quantization
from mxnet.gluon import nn
from tests.oracle import program, raised

SHAPE = (4, 3, 8, 8)


def _convolution(x, name, **attrs):
    return sym.Convolution(x, kernel=(3, 3), pad=(1, 1), num_filter=4, name=name, **attrs)


def _branching():
    x = sym.Activation(sym.BatchNorm(_convolution(sym.var("data"), "c0", no_bias=True), name="b0"), "relu", name="r0")
    x = sym.Pooling(x, kernel=(2, 2), stride=(2, 2), name="p0")
    x = sym.Activation(
        sym.elemwise_add(x, sym.BatchNorm(_convolution(x, "c1"), name="b1"), name="s1"), "relu", name="r1"
    )
    left, right = sym.clip(_convolution(x, "c2"), 0, 6, name="k2"), _convolution(x, "c3")
    x = _convolution(sym.concat(left, right, sym.elemwise_add(left, right, name="s3"), name="j3"), "c4")
    x = sym.flatten(sym.Pooling(sym.sigmoid(x, name="g4"), kernel=(2, 2), pool_type="avg", name="p4"), name="f4")
    x = sym.Activation(sym.FullyConnected(x, num_hidden=5, name="d5"), "relu", name="r5")
    return sym.FullyConnected(x, num_hidden=3, name="d6")


def _checkpoint(graph):
    args, _, aux = graph.infer_shape(data=SHAPE)
    draw = np.random.uniform
    args = {name: mx.nd.array(draw(-0.4, 0.5, shape)) for name, shape in zip(graph.list_arguments(), args)}  # noqa: B905
    aux = {name: mx.nd.array(draw(0.5, 1, shape)) for name, shape in zip(graph.list_auxiliary_states(), aux)}  # noqa: B905
    args.update({name: abs(array) for name, array in args.items() if name.endswith(("gamma", "beta"))})  # none is dead
    return graph, args, aux, mx.io.NDArrayIter(args.pop("data"), batch_size=2)


def _described(graph):
    """Each operator, less the names of conversions from float, which MXNet spells in several ways."""
    nodes = json.loads(graph.tojson())["nodes"]
    names = ["quantize" if node["op"] == "_contrib_quantize_v2" else node["name"] for node in nodes]
    return [
        {
            "node": f"{node['op']} {name}",
            "inputs": " ".join(f"{names[each[0]]}:{each[1]}" for each in node["inputs"]),
            "flags": " ".join(sorted(key for key, text in attrs.items() if text in ("true", "True"))),
            "type": attrs.get("out_type", ""),
            "range": np.array([float(attrs.get(key, 0)) for key in ("min_calib_range", "max_calib_range")]),
        }
        for node, name in zip(nodes, names)  # noqa: B905
        if node["op"] != "null"
        for attrs in [node.get("attrs", {})]
    ]


OPTIONS = {
    "smart": {},
    "full": {"quantize_mode": "full", "quantized_dtype": "auto"},
    "channel-wise": {"quantize_granularity": "channel-wise"},
    "uncalibrated": {"calib_mode": "none"},
    "excluded": {"excluded_sym_names": ["c0", "sg_mkldnn_conv_3"]},
}


@program(cases=list(OPTIONS), tol=(1e-4, 2e-6))
def fused(case):
    graph, args, aux, data = _checkpoint(_branching())
    options = {"calib_mode": "naive", "calib_data": data, "label_names": None, **OPTIONS[case]}
    graph, args, aux = quantization.quantize_model_mkldnn(graph, args, aux, **options)
    return _described(graph), {name: np.dtype(array.dtype).name for name, array in sorted(args.items())}, sorted(aux)


@program(tol=(1e-4, 2e-6))
def unfused():
    x = sym.Activation(_convolution(sym.var("data"), "c"), "relu", name="r")
    graph, args, aux, data = _checkpoint(sym.FullyConnected(sym.flatten(x, name="f"), num_hidden=3, name="d"))
    graph, args, _ = quantization.quantize_model(
        graph, args, aux, label_names=None, calib_mode="naive", calib_data=data
    )
    # MXNet's executor fuses while it calibrates, so it misses some of the ranges.
    return [{**node, "range": None} for node in _described(graph)], dict(sorted(args.items()))


@program(cases=["resnet18_v1", "resnet18_v2", "mobilenetv2_0.25", "squeezenet1.1"])
def names_of_fused_nodes(model):
    graph = mx.gluon.model_zoo.vision.get_model(model)(sym.var("data")).get_backend_symbol("MKLDNN_QUANTIZE")
    nodes = [node for node in json.loads(graph.tojson())["nodes"] if "subgraphs" in node]
    inner = [[each["name"] for each in node["subgraphs"][0]["nodes"] if each["op"] != "null"] for node in nodes]
    return sorted(f"{node['name']} {names[0]}" for node, names in zip(nodes, inner))  # noqa: B905


def combining_histograms():
    old = (*np.histogram([1, -2, 0.5], 5, (-2, 2)), -2.0, 1.0, 2.0)
    return [
        [np.asarray(part, float) for part in quantization.combine_histogram(old, values, low, high, high)]
        for values, low, high in [(np.array([0.1, 1.9]), 0.1, 1.9), (np.array([3, -1.0]), -1.0, 3.0)]
    ]


def bad_arguments():
    graph, args, aux, data = _checkpoint(_convolution(sym.var("data"), "c"))
    wrong = [
        {"calib_mode": "best"},
        {"quantized_dtype": "int4"},
        {"quantize_mode": "all"},
        {"quantize_granularity": "row-wise"},
        {"calib_data": None},
        {"excluded_sym_names": "c"},
        {"excluded_op_names": "Convolution"},
    ]

    def call(options):
        return quantization.quantize_model(graph, args, aux, **{"calib_data": data, "label_names": None, **options})

    net = nn.Dense(1, in_units=1)
    net.initialize()
    return [raised(lambda each=each: call(each)) for each in wrong], raised(lambda: quantization.quantize_net(net))
