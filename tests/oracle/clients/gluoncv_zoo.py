"""A model of each of GluonCV's other architectures, on a small input."""

import zlib

import numpy as np

from tests.oracle import program
from tests.oracle.clients._gluoncv import NO_BASE, ignored_regions_are_zero, normal, seeded_model

SMALL, CLIP = (1, 3, 64, 64), (1, 3, 8, 32, 32)
CROPPED = {**NO_BASE, "crop_size": 48}
# The input's shape, and the model's options.
MODELS = {
    "se_resnet18_v2": (SMALL, {}),
    "se_resnext50_32x4d": (SMALL, {}),
    "resnet50_v1d_0.11": (SMALL, {}),
    "shufflenet_v1": ((1, 3, 224, 224), {}),
    "shufflenet_v2": ((1, 3, 224, 224), {}),
    "googlenet": ((1, 3, 224, 224), {}),
    "xception": (SMALL, {}),
    "nasnet_4_1056": ((1, 3, 224, 224), {}),
    "dla34": ((1, 3, 224, 224), {}),
    "hrnet_w18_small_v1_c": (SMALL, {}),
    "cifar_wideresnet16_10": ((1, 3, 32, 32), {}),
    "cifar_residualattentionnet56": ((1, 3, 32, 32), {}),
    "ssd_300_vgg16_atrous_voc": ((1, 3, 272, 272), NO_BASE),
    "ssd_300_mobilenet1.0_lite_coco": ((1, 3, 96, 96), NO_BASE),
    "yolo3_darknet53_voc": (SMALL, NO_BASE),
    "center_net_dla34_dcnv2_voc": (SMALL, NO_BASE),
    "mask_rcnn_fpn_syncbn_mobilenet1_0_coco": ((1, 3, 96, 128), {**NO_BASE, "rpn_test_post_nms": 8}),
    "fcn_resnet50_voc": ((1, 3, 48, 48), CROPPED),
    "psp_resnet50_ade": ((1, 3, 48, 48), CROPPED),
    "danet_resnet50_citys": ((1, 3, 48, 48), CROPPED),
    "icnet_resnet50_citys": ((1, 3, 96, 96), {**NO_BASE, "crop_size": 96}),
    "hrnet_w18_small_v1_s": (SMALL, {}),
    "mobile_pose_mobilenetv2_1.0": (SMALL, {}),
    "alpha_pose_resnet101_v1b_coco": (SMALL, NO_BASE),
    "monodepth2_resnet18_kitti_stereo_640x192": (SMALL, NO_BASE),
    "r2plus1d_resnet18_kinetics400": (CLIP, NO_BASE),
    "p3d_resnet50_kinetics400": ((1, 3, 16, 32, 32), NO_BASE),
    "slowfast_4x16_resnet50_kinetics400": ((1, 3, 36, 32, 32), NO_BASE),
}


def _sample(outputs):
    """A few values of each array, in units of its largest, since the scale of untrained outputs varies widely."""
    if isinstance(outputs, dict | list | tuple):
        return [_sample(output) for output in (outputs.values() if isinstance(outputs, dict) else outputs)]
    flat = outputs.asnumpy().ravel()
    largest = abs(flat).max() + np.float32(1e-30)
    return [outputs.shape, float(np.log(largest)), flat[:: flat.size // 23 + 1] / largest]


@program(cases=list(MODELS), tol=1e-3)
@ignored_regions_are_zero()
def architecture(name):
    shape, options = MODELS[name]
    net = seeded_model(name, 1.0, **options)
    x = normal(*shape)
    result = {"eager": _sample(net(x))}
    parameters = sorted((name, each.shape) for name, each in net._collect_params_with_prefix().items())
    result["parameters"] = [len(parameters), zlib.crc32(repr(parameters).encode())]
    if not name.startswith("monodepth"):  # it returns a dict, which cannot be hybridized
        net.hybridize()
        result["hybridized"] = _sample(net(x))
    return result
