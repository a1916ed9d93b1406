"""The structure of every model in the zoo. Long listings are recorded as digests."""

import hashlib

import mxnet as mx
from mxnet.gluon.model_zoo import model_store, vision
from tests.oracle import program, raised
from tests.oracle.blocks import graph_nodes

VARIANTS = {
    "ResNet for thumbnails": lambda: vision.get_model("ResNet18_v1", thumbnail=True, classes=10, prefix="small_"),
    "ResNet v2 for thumbnails": lambda: vision.ResNetV2(vision.BottleneckV2, [1, 2], [8, 8, 16], 10, thumbnail=True),
    "DenseNet with dropout": lambda: vision.DenseNet(8, 4, [2, 1, 1, 2], bn_size=2, dropout=0.1),
    "wide MobileNetV2": lambda: vision.get_mobilenet_v2(1.4),
}
MODELS = (
    ["alexnet", "inceptionv3", "squeezenet1.0", "squeezenet1.1"]
    + [f"resnet{depth}_v{version}" for depth in (18, 34, 50, 101, 152) for version in (1, 2)]
    + [f"vgg{depth}{norm}" for depth in (11, 13, 16, 19) for norm in ("", "_bn")]
    + [f"densenet{depth}" for depth in (121, 161, 169, 201)]
    + [f"mobilenet{version}{width}" for version in ("", "v2_") for width in (1.0, 0.75, 0.5, 0.25)]
)
TRACED = [
    "alexnet",
    "inceptionv3",
    "squeezenet1.0",
    "squeezenet1.1",
    "resnet18_v2",
    "resnet50_v1",
    "vgg11_bn",
    "mobilenet0.75",
    *VARIANTS,
]


def _build(name):
    return VARIANTS[name]() if name in VARIANTS else vision.get_model(name)


def _digest(lines):
    return [len(lines), lines[0], lines[-1], hashlib.sha1("\n".join(lines).encode()).hexdigest()]


def _initializer(parameter):
    return parameter.init.dumps() if hasattr(parameter.init, "dumps") else parameter.init


@program(cases=[*MODELS, *VARIANTS])
def structure(name):
    net = _build(name)
    parameters = net._collect_params_with_prefix().items()
    return {
        "repr": _digest(repr(net).splitlines()),
        "names": _digest(list(net.collect_params().keys())),
        "parameters": _digest(
            [f"{key} {one.name} {one.shape} {one.grad_req} {_initializer(one)}" for key, one in parameters]
        ),
    }


@program(cases=TRACED)
def graph(name):
    output = _build(name)(mx.sym.var("data"))
    side = 299 if name == "inceptionv3" else 224
    shapes, output_shapes, _ = output.infer_shape(data=(1, 3, side, side))
    arguments = [f"{argument} {shape}" for argument, shape in zip(output.list_arguments(), shapes, strict=True)]
    return {"nodes": _digest(graph_nodes(output)), "arguments": _digest(arguments), "output": str(output_shapes)}


def checksums():
    return {name: model_store._model_sha1[name] for name in MODELS}


def bad_arguments():
    calls = [
        lambda: vision.get_model("resnet19_v1"),
        lambda: vision.get_resnet(3, 18),
        lambda: vision.get_resnet(1, 19),
        lambda: vision.ResNetV1(vision.BasicBlockV1, [1, 1], [8, 8]),
        lambda: vision.get_vgg(12),
        lambda: vision.SqueezeNet("2.0"),
        lambda: model_store.short_hash("resnet19_v1"),
    ]
    return [raised(call) for call in calls]
