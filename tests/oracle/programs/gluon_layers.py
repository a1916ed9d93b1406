"""Every layer of gluon.nn and gluon.contrib.nn: printed forms, names, graphs, values and gradients."""

import inspect

import numpy as np

import mxnet as mx
from mxnet.gluon import nn
from mxnet.gluon.contrib import nn as contrib
from tests.oracle import program, raised
from tests.oracle.blocks import graph_nodes, normal, value_and_gradients

ROWS, LINES, IMAGES, VOLUMES = (3, 4), (2, 4, 5), (2, 4, 5, 4), (1, 2, 3, 4, 3)


def _filled(container):
    with container.name_scope():
        container.add(nn.Dense(3, "tanh"), nn.Dense(2))
    return container


LAYERS = {
    "Dense": (lambda: nn.Dense(3, "relu"), LINES),
    "Dense on the last axis": (lambda: nn.Dense(2, use_bias=False, flatten=False, in_units=5), LINES),
    "Dropout of nothing": (lambda: nn.Dropout(0), ROWS),
    "Flatten": (nn.Flatten, LINES),
    "Sequential": (lambda: _filled(nn.Sequential()), ROWS),
    "HybridSequential": (lambda: _filled(nn.HybridSequential()), ROWS),
    "Concurrent": (lambda: _filled(contrib.Concurrent()), ROWS),
    "HybridConcurrent": (lambda: _filled(contrib.HybridConcurrent(axis=1)), ROWS),
    "Identity": (lambda: _filled_with(contrib.Identity(), nn.Activation("tanh")), ROWS),
    "Lambda by name": (lambda: nn.Lambda("tanh"), ROWS),
    "Lambda": (lambda: nn.Lambda(lambda x: x * x), ROWS),
    "HybridLambda by name": (lambda: nn.HybridLambda("tanh"), ROWS),
    "HybridLambda": (lambda: nn.HybridLambda(lambda F, x: F.square(x), prefix="square_"), ROWS),
    "Activation": (lambda: nn.Activation("softsign"), ROWS),
    "LeakyReLU": (lambda: nn.LeakyReLU(0.1), ROWS),
    "PReLU": (nn.PReLU, ROWS),
    "PReLU per channel": (lambda: nn.PReLU(in_channels=4), LINES),
    "ELU": (lambda: nn.ELU(0.5), ROWS),
    "GELU": (nn.GELU, ROWS),
    "Swish": (lambda: nn.Swish(1.5), ROWS),
    "BatchNorm": (nn.BatchNorm, IMAGES),
    "BatchNorm on the last axis": (lambda: nn.BatchNorm(-1, 0.5, 0.01, center=False, in_channels=5), LINES),
    "BatchNorm without scale": (lambda: nn.BatchNorm(scale=False), ROWS),
    "BatchNorm with global statistics": (lambda: nn.BatchNorm(use_global_stats=True), LINES),
    "BatchNormReLU": (nn.BatchNormReLU, IMAGES),
    "SyncBatchNorm": (lambda: contrib.SyncBatchNorm(num_devices=1), IMAGES),
    "InstanceNorm": (nn.InstanceNorm, LINES),
    "InstanceNorm on the last axis": (lambda: nn.InstanceNorm(axis=2, scale=True, center=False), LINES),
    "LayerNorm": (nn.LayerNorm, LINES),
    "LayerNorm on axis 1": (lambda: nn.LayerNorm(1, 0.01, scale=False, in_channels=4), LINES),
    "GroupNorm": (lambda: nn.GroupNorm(2), IMAGES),
    "Conv1D": (lambda: nn.Conv1D(2, 3, activation="relu"), LINES),
    "Conv2D": (lambda: nn.Conv2D(2, (3, 2), padding=(1, 0)), IMAGES),
    "Conv2D in groups": (lambda: nn.Conv2D(4, 2, 2, 1, 2, groups=2, use_bias=False, in_channels=4), IMAGES),
    "Conv3D": (lambda: nn.Conv3D(2, 2, strides=(1, 2, 1)), VOLUMES),
    "Conv1DTranspose": (lambda: nn.Conv1DTranspose(2, 3, 2, output_padding=1), LINES),
    "Conv2DTranspose": (lambda: nn.Conv2DTranspose(2, 3, 2, 1, 1, groups=2, in_channels=4, activation="tanh"), IMAGES),
    "MaxPool1D": (nn.MaxPool1D, LINES),
    "MaxPool2D": (lambda: nn.MaxPool2D(3, 2, 1, ceil_mode=True), IMAGES),
    "MaxPool2D with channels last": (lambda: nn.MaxPool2D(layout="NHWC"), IMAGES),
    "MaxPool3D": (nn.MaxPool3D, VOLUMES),
    "AvgPool1D": (lambda: nn.AvgPool1D(3, 1, 1), LINES),
    "AvgPool2D": (lambda: nn.AvgPool2D(3, 2, 1, count_include_pad=False), IMAGES),
    "AvgPool3D": (lambda: nn.AvgPool3D(strides=1), VOLUMES),
    "GlobalMaxPool1D": (nn.GlobalMaxPool1D, LINES),
    "GlobalMaxPool2D": (nn.GlobalMaxPool2D, IMAGES),
    "GlobalMaxPool3D": (nn.GlobalMaxPool3D, VOLUMES),
    "GlobalAvgPool1D": (nn.GlobalAvgPool1D, LINES),
    "GlobalAvgPool2D": (nn.GlobalAvgPool2D, IMAGES),
    "GlobalAvgPool3D": (nn.GlobalAvgPool3D, VOLUMES),
    "ReflectionPad2D": (lambda: nn.ReflectionPad2D(2), (1, 1, 3, 4)),
    "PixelShuffle1D": (lambda: contrib.PixelShuffle1D(2), LINES),
    "PixelShuffle2D": (lambda: contrib.PixelShuffle2D((2, 3)), (1, 12, 2, 3)),
    "PixelShuffle3D": (lambda: contrib.PixelShuffle3D((2, 3, 4)), (1, 24, 2, 1, 2)),
}

# MXNet on a CPU gives no reference values for these, or they take indices. Other tests check their values.
DESCRIBED_ONLY = {
    "SELU": nn.SELU,  # MXNet's gradient is wrong below 0
    "Dropout": lambda: nn.Dropout(0.5, axes=(1,)),
    "Embedding": lambda: nn.Embedding(4, 3),
    "Conv2D with channels last": lambda: nn.Conv2D(4, [3, 2], layout="NHWC", in_channels=5),
    "Conv3DTranspose": lambda: nn.Conv3DTranspose(2, 3, 2, output_padding=1),
}

FIELDS = ["_kwargs", "_rate", "_axes", "_channels", "_in_channels", "_units", "_in_units", "_flatten", "_act_type"]
FIELDS += ["_alpha", "_beta", "_axis", "_epsilon", "_op_name", "outpad", "in_channels", "fuse_relu", "axis", "_factors"]


def _filled_with(*layers):
    net = nn.HybridSequential()
    net.add(*layers)
    return net


@program(cases=[*LAYERS, *DESCRIBED_ONLY])
def description(name):
    layer = LAYERS[name][0]() if name in LAYERS else DESCRIBED_ONLY[name]()
    return {
        "name": layer.name,
        "repr": repr(layer),
        "fields": {field: repr(getattr(layer, field)) for field in FIELDS if hasattr(layer, field)},
        "parameters": [
            f"{key} {parameter.name} {parameter.shape} {parameter.grad_req} {parameter._differentiable}"
            for key, parameter in layer._collect_params_with_prefix().items()
        ],
        "graph": graph_nodes(layer(mx.sym.var("x"))) if isinstance(layer, nn.HybridBlock) else [],
    }


def _trained_once(layer, data, hybridize, wanted=1):
    layer.initialize()
    if hybridize and isinstance(layer, nn.HybridBlock):
        layer.hybridize()
    layer(mx.nd.array(data))
    parameters = layer._collect_params_with_prefix()
    starts = {key: value.data().asnumpy() for key, value in parameters.items() if not key.endswith("weight")}
    for _, parameter in sorted(parameters.items()):
        parameter.set_data(mx.nd.array(np.random.uniform(0.2, 1, parameter.shape)))
    return {
        "initial values": starts,
        "repr": repr(layer),
        "prediction": layer(mx.nd.array(data)).asnumpy(),
        "training": value_and_gradients(layer, [data], wanted),
        "gradients": {key: value.grad() for key, value in parameters.items() if value.grad_req != "null"},
        "state": {key: value.data() for key, value in parameters.items() if "running" in key},
    }


@program(cases=list(LAYERS), tol=1e-4)
def eager(name):
    make, shape = LAYERS[name]
    return _trained_once(make(), normal(*shape), hybridize=False)


@program(cases=list(LAYERS), tol=1e-4)
def hybridized(name):
    make, shape = LAYERS[name]
    return _trained_once(make(), normal(*shape), hybridize=True)


@program(cases=[False, True])
def embedding(hybridize):
    return _trained_once(nn.Embedding(4, 3), np.array([[0, 3], [3, 1]], "float32"), hybridize, wanted=0)


def signatures():
    classes = {
        name: getattr(module, name)
        for module in (nn.basic_layers, nn.conv_layers, nn.activations, contrib)
        for name in module.__all__
    }
    # Layers without arguments of their own take those of HybridBlock, which MXNet spells as **kwargs.
    return {
        name: [
            f"{argument.name}={argument.default if isinstance(argument.default, (int, float, str, tuple)) else None}"
            for argument in inspect.signature(layer).parameters.values()
            if argument.name not in ("prefix", "params", "kwargs")
        ]
        for name, layer in classes.items()
    }


@program(cases=["Sequential", "HybridSequential"])
def indexing(kind):
    net = getattr(nn, kind)()
    net.add(nn.Dense(1), nn.Dense(2), nn.Dense(3))
    tail = net[1:]
    return [
        len(net),
        repr(net[-1]),
        repr(tail),
        tail.prefix,
        tail[0] is net[1],
        [layer.name for layer in net],
        raised(lambda: net[3]),
    ]


@program(cases=["float16", "float64"])
def cast(dtype):
    net = _filled_with(nn.Dense(2, in_units=2), nn.BatchNorm(in_channels=2), nn.LayerNorm(in_channels=2))
    net.initialize()
    net.cast(dtype)
    return {name: np.dtype(parameter.data().dtype).name for name, parameter in net.collect_params().items()}


def bad_arguments():
    calls = [
        lambda: nn.Conv2D(4, (3,)),
        lambda: nn.Conv2D(4, 3, strides=(1,)),
        lambda: nn.Conv2D(4, 3, layout="NCW"),
        lambda: nn.Conv1D(4, 3, layout="NWC"),
        lambda: nn.Conv2D(3, 3, groups=2),
        lambda: nn.Conv2D(4, 3, groups=2, in_channels=3),
        lambda: nn.Conv2DTranspose(4, 3, output_padding=(1,)),
        lambda: nn.MaxPool2D((3,)),
        lambda: nn.AvgPool2D(layout="HW"),
        lambda: nn.ReflectionPad2D((1, 2)),
        lambda: nn.LeakyReLU(-0.1),
        lambda: nn.Dense(2, activation=nn.ELU()),
        lambda: nn.Lambda("no_such_operator"),
        lambda: nn.HybridLambda("no_such_operator"),
        lambda: nn.Lambda(3),
        lambda: nn.HybridLambda(3),
        lambda: contrib.PixelShuffle2D((2, 3, 4)),
    ]
    return [raised(call) for call in calls]
