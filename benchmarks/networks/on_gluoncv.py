"""GluonCV's networks. Regluon and MXNet 1.9.1 run this same code."""

from __future__ import annotations

import warnings
from typing import Any

import mxnet as mx
from benchmarks.networks import on_gluon, values
from benchmarks.networks.zoo import Model
from benchmarks.workload import Case


def build(model: Model) -> Any:
    """The network with its weights, which the first peer draws and the others load."""
    with warnings.catch_warnings(action="ignore"):  # GluonCV objects to finding PyTorch beside MXNet
        from gluoncv.model_zoo import get_model

    net, path = (
        get_model(model.name, **({"pretrained_base": False} if model.kind == "detector" else {})),
        model.file(".params"),
    )
    if path.exists():
        net.load_parameters(str(path))
    else:
        on_gluon.draw_weights(net, model.size)
        net.save_parameters(str(path))
    return net


def inference(model: Model, batch: int) -> Case:
    net, x = build(model), mx.nd.array(model.images(batch))
    if model.optimized:
        net.optimize_for(x, backend="MKLDNN", **on_gluon.STATIC)
    else:
        net.hybridize(**on_gluon.STATIC)

    def predict() -> list[Any]:
        outputs = net(x)
        mx.nd.waitall()
        return outputs if model.kind == "detector" else [outputs]

    return Case(predict, lambda: model.result([output.asnumpy() for output in predict()]))


def _without_dropout(block: Any) -> None:
    if isinstance(block, mx.gluon.nn.Dropout):
        block._rate = 0


def training(model: Model, batch: int) -> Case:
    net = build(model).apply(_without_dropout)  # the peers would draw different masks, and could not agree
    # Every one of the classifiers has ten classes at least.
    return on_gluon.training_on(net, model.images(batch), values.labels(batch) % 10)
