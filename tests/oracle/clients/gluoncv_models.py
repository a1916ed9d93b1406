"""GluonCV's models predict, are exported, and get new classes."""

import tempfile

import numpy as np

import mxnet as mx
from tests.oracle import program
from tests.oracle.clients._gluoncv import (
    NO_BASE,
    digest,
    ignored_regions_are_zero,
    normal,
    seeded,
    seeded_model,
    small_rcnn,
)

CLOSE = (2e-3, 2e-4)
# The gain of the seeded weights, the input's size, and the model's options.
MODELS = {
    "cifar_resnet20_v1": (1.5, (32, 32), {}),
    "resnet18_v1b": (1.5, (64, 64), {}),
    "resnest14": (1.5, (64, 64), {}),
    "mobilenetv3_small": (1.5, (64, 64), {}),
    "ssd_300_mobilenet0.25_voc": (1.5, (96, 128), NO_BASE),
    "yolo3_mobilenet0.25_voc": (1.5, (64, 96), NO_BASE),
    "center_net_resnet18_v1b_voc": (1.2, (64, 64), NO_BASE),
    "center_net_resnet18_v1b_dcnv2_voc": (1.2, (64, 64), NO_BASE),
    "faster_rcnn_resnet50_v1b_voc": (0.7, (80, 80), NO_BASE),
    "mask_rcnn_fpn_resnet18_v1b_coco": (0.7, (96, 128), {**NO_BASE, "rpn_test_post_nms": 8}),
    "deeplab_resnet50_ade": (0.7, (48, 48), {**NO_BASE, "crop_size": 48}),
    "fastscnn_citys": (1.5, (64, 64), {**NO_BASE, "crop_size": 64}),
    "simple_pose_resnet18_v1b": (1.5, (64, 32), NO_BASE),
}
DETECTORS = ["ssd_300_mobilenet0.25_voc", "yolo3_mobilenet0.25_voc", "center_net_resnet18_v1b_voc", "mask_rcnn"]


def _model_and_size(name):
    if name == "mask_rcnn":
        return small_rcnn(with_masks=True), (96, 128)
    gain, size, options = MODELS[name]
    net = seeded_model(name, gain, **options)
    if name.startswith("faster_rcnn"):
        # It has no option for this, and each of its 300 proposals would run a third of ResNet-50.
        net._rpn_test_post_nms = net.rpn._test_post_nms = 8
    return net, size


@program(cases=list(MODELS), tol=CLOSE)
@ignored_regions_are_zero()
def prediction(name):
    net, size = _model_and_size(name)
    x = normal(1, 3, *size)
    eager = digest(net(x))
    net.hybridize()
    return {"eager": eager, "hybridized": digest(net(x))}


@program(cases=["mobilenetv3_small", *DETECTORS, "fastscnn_citys"], tol=CLOSE)
def exported(name):
    from gluoncv.utils import export_block

    net, size = _model_and_size(name)
    pixels = 120 + 50 * normal(1, *size, 3)
    operators = dict(vars(mx.sym.contrib))
    with tempfile.TemporaryDirectory() as folder:
        try:
            export_block(f"{folder}/net", net, data_shape=(*size, 3))
        finally:
            vars(mx.sym.contrib).update(operators)  # it takes box_encode away
        loaded = mx.gluon.SymbolBlock.imports(f"{folder}/net-symbol.json", "data", f"{folder}/net-0000.params")
        return digest(loaded(pixels))


@program(cases=DETECTORS, tol=CLOSE)
@ignored_regions_are_zero()
def with_fewer_classes(name):
    net, size = _model_and_size(name)
    x = normal(1, 3, *size)
    net.hybridize()
    net(x)
    kept = [net.classes[2], net.classes[0]]
    net.reset_class(kept, reuse_weights=kept)
    if name == "mask_rcnn":
        seeded(net.mask.mask, 0.7)  # this layer gets no weights from the old one
    return digest(net(x))


@program(tol=CLOSE)
def segmentation_at_several_scales():
    from gluoncv.model_zoo.segbase import MultiEvalModel

    net, _ = _model_and_size("fastscnn_citys")
    net.base_size = 72
    return digest(MultiEvalModel(net, 19, [mx.cpu()], scales=[0.75, 1.25])(normal(3, 60, 80)))


@program(tol=(1e-3, 1e-3))
def pose_from_detections():
    from gluoncv.data.transforms.pose import detector_to_simple_pose, heatmap_to_coord

    net, size = _model_and_size("simple_pose_resnet18_v1b")
    image = np.random.randint(0, 256, (60, 80, 3)).astype("uint8")
    classes, scores = mx.nd.array([[[0], [1], [0]]]), mx.nd.array([[[0.9], [0.8], [0.7]]])
    boxes = mx.nd.array([[[5, 8, 30, 50], [0, 0, 9, 9], [40, 2, 78, 58]]])
    people, frames = detector_to_simple_pose(image, classes, scores, boxes, output_shape=size)
    return digest(heatmap_to_coord(net(people), frames))
