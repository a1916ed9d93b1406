"""MXBoard 0.1: what it writes for TensorBoard while a small network trains."""

import io
import struct
from pathlib import Path

import numpy as np

from tests.oracle import program
from tests.oracle.clients._applications import call


def _events():
    from mxboard.proto.event_pb2 import Event

    (path,) = Path("logs").glob("events.*")
    records = io.BytesIO(path.read_bytes())
    while header := records.read(12):
        yield Event.FromString(records.read(struct.unpack("<QI", header)[0] + 4)[:-4])


def _pixels(file):
    from PIL import Image

    return np.asarray(Image.open(file), "float32") / 255


def _content(value):
    kind = value.WhichOneof("value")
    if kind == "image":
        return _pixels(io.BytesIO(value.image.encoded_image_string))
    if kind == "histo":
        return [value.histo.min, value.histo.max, value.histo.sum, list(value.histo.bucket)]
    if kind == "audio":
        return np.frombuffer(value.audio.encoded_audio_string[44:], "<i2") / 2**15
    return list(value.tensor.float_val) if kind == "tensor" else value.simple_value


def _log_training():
    from mxboard import SummaryWriter
    from mxboard.proto.graph_pb2 import GraphDef

    import mxnet as mx
    from mxnet.gluon import nn

    images, labels = mx.nd.array(np.random.uniform(size=(5, 3, 4, 4))), mx.nd.array([0, 1, 1, 0, 1])
    net = nn.HybridSequential()
    net.add(nn.Conv2D(2, 3, in_channels=3, activation="tanh"), nn.Dense(2, in_units=8))
    net.initialize()
    net.hybridize()
    for parameter in net.collect_params().values():
        parameter.set_data(mx.nd.array(np.random.uniform(-0.5, 0.5, parameter.shape)))
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.1})
    with SummaryWriter("logs", verbose=False) as writer:
        for step in range(2):
            with mx.autograd.record():
                loss = mx.gluon.loss.SoftmaxCrossEntropyLoss()(net(images), labels)
            loss.backward()
            trainer.step(5)
            writer.add_scalar("loss", loss.mean().asnumpy(), step)
            writer.add_histogram("gradient", net[0].weight.grad(), step, bins=4)
        writer.add_image("images", images)
        writer.add_image("bytes", (images[0, 0] * 255).astype("uint8"))
        writer.add_audio("sound", mx.nd.sin(mx.nd.arange(8)))
        writer.add_pr_curve("precision", labels, net(images).softmax()[:, 1], num_thresholds=4)
        writer.add_embedding("outputs", net(images), labels, images)
        writer.add_graph(net)
    events = list(_events())
    (graph,) = (GraphDef.FromString(event.graph_def) for event in events if event.graph_def)
    (vectors,), (sprite,) = (Path("logs").rglob(name) for name in ("tensors.tsv", "sprite.png"))
    return {
        "values": {f"{value.tag} {event.step}": _content(value) for event in events for value in event.summary.value},
        "graph": [[node.name, node.op, list(node.input)] for node in graph.node],
        "vectors": np.loadtxt(vectors),
        "sprite": _pixels(sprite),
    }


@program(tol=1e-4)
def logged():
    return call("mxboard", _log_training)
