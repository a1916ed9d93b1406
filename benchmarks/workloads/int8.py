"""Image classifiers at 224×224 in int8. Each library quantizes the same network with its own ``quantize_net``."""

from __future__ import annotations

from functools import partial

from benchmarks.workload import OURS, Case, Workload, faster_by

_MODELS = "resnet18_v1", "resnet50_v1", "mobilenet1.0", "mobilenetv2_1.0"
_TOLERANCE = 0.25  # without VNNI, MXNet's sums saturate in 16 bits, which moves a ResNet's scores by up to 17%


def _prepare(model: str, batch: int) -> Case:
    import mxnet as mx
    from benchmarks.networks import on_gluon, values

    samples = mx.gluon.data.ArrayDataset(values.images(2), values.labels(2))
    net = mx.contrib.quantization.quantize_net(
        on_gluon.build(model), calib_data=mx.gluon.data.DataLoader(samples, 2), calib_mode="naive", ctx=mx.cpu()
    )
    net.hybridize(**on_gluon.STATIC)
    x = mx.nd.array(values.images(batch))
    return Case(lambda: net(x).wait_to_read(), lambda: net(x).asnumpy())


WORKLOADS = [
    Workload(
        f"int8-{model}-batch{batch:02}",
        dict.fromkeys((OURS, "mxnet"), partial(_prepare, model, batch)),
        faster_by(1, "mxnet") if model.startswith("resnet") and batch == 8 else None,
        _TOLERANCE,
    )
    for model in _MODELS
    for batch in (1, 8)
]
