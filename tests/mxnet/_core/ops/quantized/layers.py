"""One int8 layer between a quantize and a dequantize node, as a graph."""

import json

import numpy as np

import mxnet as mx


def int8_layer(inner, data_range, out_range, **flags):
    """``inner`` is the float32 layer on the variable ``data``. A range of None is not calibrated."""

    def calibration(ends):
        return dict(zip(("min_calib_range", "max_calib_range"), map(str, ends or ()), strict=False))

    def add(op, inputs, name=None, **more):
        nodes.append({"op": op, "name": name or op, "inputs": inputs, **more})
        return [[len(nodes) - 1, slot, 0] for slot in range(3)]

    nodes, is_dense = [], "FullyConnected" in inner.tojson()
    data, *parameters = [add("null", [], name)[0] for name in inner.list_inputs()]
    codes, *ends = add("_contrib_quantize_v2", [data], attrs={"out_type": "auto", **calibration(data_range)})
    flags = {"quantized": True, **({"channel_wise_quantize": True} if is_dense else {}), **flags}
    result = add(
        "_sg_mkldnn_fully_connected" if is_dense else "_sg_mkldnn_conv",
        [codes, *parameters, *ends],
        "layer",
        attrs={**{key: str(value) for key, value in flags.items()}, **calibration(out_range)},
        subgraphs=[json.loads(inner.tojson())],
    )
    if not flags.get("enable_float_output"):
        result = add("_contrib_dequantize", result)
    graph = {"nodes": nodes, "arg_nodes": [], "heads": result[:1], "attrs": {"mxnet_version": ["int", 10901]}}
    return mx.sym.load_json(json.dumps(graph))


def pointwise(kind):
    data, weight, bias = map(mx.sym.var, ("data", "weight", "bias"))
    if kind == "dense":
        return mx.sym.FullyConnected(data, weight, bias, num_hidden=4)
    return mx.sym.Convolution(data, weight, bias, kernel=(1,), num_filter=4)


# Data, weight and bias, each as a factor for ordinary ones.
EXTREMES = {
    "ordinary": (1, 1, 1),
    "tiny weights": (1, 1e-8, 1),
    "denormal weights": (1, 1e-40, 1),
    "zero weights": (1, 0, 1),
    "a zero channel": (1, np.array([[1], [0], [1e-12], [1]]), 1),
    "zero data": (0, 1, 1),
    "tiny data": (1e-30, 1e-20, 1),
    "huge bias": (1, 1, 1e12),
    "huge data": (1e20, 1e10, 1),
    "all zero": (0, 0, 0),
}


def extreme_case(kind, case, output):
    """The graph, its inputs, and what float64 gives."""
    random = np.random.RandomState(0)
    ordinary = random.uniform(0, 1, (6, 8)), random.uniform(-1, 1, (4, 8)), np.array([1, -2, 0.5, 3])
    data, weight, bias = (each * factor for each, factor in zip(ordinary, EXTREMES[case], strict=True))
    expected = data @ weight.T + bias
    data_range = None if output == "int32" else (0, data.max())
    out_range = (expected.min(), expected.max()) if output == "int8" else None
    symbol = int8_layer(pointwise(kind), data_range, out_range, enable_float_output=output == "float32")
    if kind != "dense":
        data, weight, expected = data[..., None], weight[..., None], expected[..., None]
    return symbol, {"data": mx.nd.array(data), "weight": mx.nd.array(weight), "bias": mx.nd.array(bias)}, expected
