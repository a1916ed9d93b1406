"""Has the real wheel fuse and quantize small graphs, and records them with their results.

python -m tests.oracle.record_fused
"""

import json
import lzma
from pathlib import Path

import numpy as np

import mxnet as mx

RECORDING = Path(__file__).parent / "recordings" / "fused_graphs.json.xz"
IMAGES, ROWS, STEPS = (2, 4, 4, 4), (3, 6), (3, 2, 12)
S = mx.sym


def conv(x, name="c", rank=2, size=3, **options):
    options = {"num_filter": 4, "pad": (size // 2,) * rank, **options}
    return S.Convolution(x, kernel=(size,) * rank, name=name, **options)


def norm(x, fix_gamma=False):
    return S.BatchNorm(x, fix_gamma=fix_gamma, name="bn")


def relu(x):
    return S.Activation(x, "relu")


def dense(x, name="d", **options):
    return S.FullyConnected(x, num_hidden=5, name=name, **options)


def attention(x):
    scores = S.contrib.interleaved_matmul_selfatt_qk(x, heads=2)
    return S.contrib.interleaved_matmul_selfatt_valatt(x, S.softmax(scores), heads=2)


def lstm(x):
    return S.RNN(x, state_size=3, num_layers=1, mode="lstm", state_outputs=True, name="r")[0]


def pool(x, kind):
    return S.Pooling(x, kernel=(2, 2), stride=(2, 2), pool_type=kind)


# How each graph is made. `signed` gives it data below zero, and `plain` leaves out the back end's fusion.
FLOAT, OPTIMIZED = {"backend": "get_backend_symbol"}, {"backend": "optimize_for"}
NAIVE, UNCALIBRATED = {"calib_mode": "naive"}, {"calib_mode": "none"}
FULL, SIGNED = {**NAIVE, "quantize_mode": "full"}, {**NAIVE, "signed": True}
BY_CHANNEL, PLAIN = {**FULL, "quantize_granularity": "channel-wise"}, {**FULL, "plain": True}
WAYS = {
    "float": FLOAT,
    "optimized": OPTIMIZED,
    "naive": NAIVE,
    "signed": SIGNED,
    "uncalibrated": UNCALIBRATED,
    "full": FULL,
    "by_channel": BY_CHANNEL,
    "plain": PLAIN,
    "plain_signed": {**PLAIN, "signed": True},
    "gluon": {**NAIVE, "gluon": True},
}
MODELS = {
    "conv": (conv, IMAGES, "float naive signed uncalibrated"),
    "conv_bn_relu": (lambda x: relu(norm(conv(x, no_bias=True))), IMAGES, "float naive uncalibrated gluon"),
    "conv_fixed_gamma": (lambda x: norm(conv(x), True), IMAGES, "float naive"),
    "conv_relu6": (lambda x: S.clip(conv(x), 0, 0.5), IMAGES, "float naive"),
    "conv_sigmoid": (lambda x: S.Activation(conv(x), "sigmoid"), IMAGES, "float naive"),
    "conv_leaky": (lambda x: S.LeakyReLU(conv(x), slope=0.1), IMAGES, "float naive"),
    "conv_gelu": (lambda x: S.LeakyReLU(conv(x), act_type="gelu"), IMAGES, "float"),
    "conv_sum": (lambda x: conv(x) + conv(x, "e", size=1), IMAGES, "float naive uncalibrated"),
    "residual": (lambda x: relu(x + norm(conv(x))), IMAGES, "float naive signed"),
    "grouped": (lambda x: conv(x, num_group=2, stride=(2, 1), dilate=(1, 2), pad=(1, 2)), IMAGES, "float naive"),
    "depthwise": (lambda x: relu(norm(conv(x, num_group=4))), IMAGES, "naive signed"),
    "conv_3d": (lambda x: relu(conv(x, rank=3)), (1, 2, 3, 3, 3), "float naive"),
    "dense": (dense, ROWS, "float naive uncalibrated by_channel plain"),
    "dense_relu": (lambda x: dense(relu(dense(x)), "e", no_bias=True), ROWS, "float naive by_channel gluon"),
    "dense_tanh": (lambda x: S.Activation(dense(x, flatten=False), "tanh"), STEPS, "float naive by_channel"),
    "dense_square": (lambda x: dense(S.square(dense(x)), "e"), ROWS, "optimized naive"),
    "dense_clip": (lambda x: dense(S.clip(dense(x), 0, 0.5), "e"), ROWS, "naive"),
    "classifier": (lambda x: dense(S.flatten(pool(pool(relu(conv(x)), "max"), "avg"))), IMAGES, "full"),
    "concat": (lambda x: S.concat(relu(conv(x)), conv(x, "e", size=1)), IMAGES, "full"),
    "norm": (lambda x: relu(norm(pool(x, "max"))), IMAGES, "plain"),
    "dense_sum": (lambda x: dense(x) + dense(x, "e"), ROWS, "full"),
    "dense_product": (lambda x: S.elemwise_mul(dense(x), dense(x, "e")), ROWS, "full"),
    "attention": (attention, STEPS, "float signed"),
    "lstm": (lstm, STEPS, "plain_signed"),
}


def parameters(symbol, shape, random):
    def draw(name, sizes):
        low, high = (0.5, 1.5) if name.endswith(("gamma", "var")) else (-0.3, 0.3)
        return mx.nd.array(random.uniform(low, high, sizes).round(3))

    shapes, _, aux_shapes = symbol.infer_shape(data=shape)
    args = {
        name: draw(name, sizes) for name, sizes in zip(symbol.list_arguments(), shapes, strict=True) if name != "data"
    }
    return args, {
        name: draw(name, sizes) for name, sizes in zip(symbol.list_auxiliary_states(), aux_shapes, strict=True)
    }


def through_gluon(symbol, args, aux, samples, options):
    net = mx.gluon.SymbolBlock(symbol, S.var("data"))
    net.collect_params().load_dict({**args, **aux})
    batches = mx.io.NDArrayIter(samples, batch_size=len(samples))
    net = mx.contrib.quantization.quantize_net(net, calib_data=batches, ctx=mx.cpu(), **options)
    symbol, values = net._cached_graph[1], {name: each.data() for name, each in net.collect_params().items()}
    return symbol, values, values


def transformed(symbol, args, aux, data, backend=None, signed=False, plain=False, gluon=False, **options):
    if backend == "get_backend_symbol":
        return symbol.get_backend_symbol("MKLDNN"), args, aux
    if backend:
        return symbol.optimize_for("MKLDNN", skip_infer=True), args, aux
    samples = mx.nd.concat(data, data * 2, dim=0)  # leaves the upper codes unused, where AVX2's sums would saturate
    if gluon:
        return through_gluon(symbol, args, aux, samples, options)
    quantization = mx.contrib.quantization
    quantize = quantization.quantize_model if plain else quantization.quantize_model_mkldnn
    batches = mx.io.NDArrayIter(samples, batch_size=len(data))
    options.update(label_names=(), calib_data=batches, quantized_dtype="auto", ctx=mx.cpu())
    return quantize(symbol, args, aux, **options)


def plain_data(array):
    return {"dtype": np.dtype(array.dtype).name, "values": array.asnumpy().tolist()}


def record(build, shape, way):
    random = np.random.RandomState(0)
    with mx.name.NameManager():
        original = build(S.var("data"))
    args, aux = parameters(original, shape, random)
    data = mx.nd.array(random.uniform(-1 if way.get("signed") else 0, 1, shape).round(3))
    unchanged = original.bind(mx.cpu(), {**args, "data": data}, aux_states=aux).forward()[0]
    symbol, args, aux = transformed(original, args, aux, data, **way)
    args = {name: args[name] for name in symbol.list_arguments() if name != "data"}
    aux = {name: aux[name] for name in symbol.list_auxiliary_states()}
    inner = symbol.get_internals()
    return {
        "graph": json.loads(symbol.tojson()),
        "args": {name: plain_data(each) for name, each in args.items()},
        "aux": {name: plain_data(each) for name, each in aux.items()},
        "data": plain_data(data),
        "output": plain_data(symbol.bind(mx.cpu(), {**args, "data": data}, aux_states=aux).forward()[0]),
        "float32": plain_data(unchanged),
        "names": inner.list_outputs(),
        "shapes": inner.infer_shape(data=shape)[1],
        "types": [np.dtype(each).name for each in inner.infer_type(data="float32")[1]],
    }


if __name__ == "__main__":
    graphs = {}
    for model, (build, shape, ways) in MODELS.items():
        for way in ways.split():
            graphs[f"{model}-{way}"] = record(build, shape, WAYS[way])
    RECORDING.write_bytes(lzma.compress(json.dumps(graphs).encode()))
