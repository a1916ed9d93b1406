"""Seeded models and pictures for the programs that use GluonCV. Recording those needs GluonCV beside the real wheel."""

import contextlib
import zlib
from unittest import mock

import numpy as np

import mxnet as mx

SPREADS = {"gamma": (0.8, 1.2), "var": (0.8, 1.2), "beta": (-0.1, 0.1), "mean": (-0.1, 0.1), "bias": (-0.1, 0.1)}
IS_REGLUON = hasattr(mx, "_core")
NO_BASE = {"pretrained_base": False}


class _Seeded(mx.init.Initializer):
    """Values that depend on the parameter's name alone, so a name that differs from MXNet's shows too."""

    def __init__(self, gain, spreads):
        super().__init__()
        self.gain, self.spreads = gain, spreads

    def _init_weight(self, name, array):
        bound = (3 * self.gain * array.shape[0] / array.size) ** 0.5
        low, high = self.spreads.get(name.rpartition("_")[2], (-bound, bound))
        array[:] = np.random.RandomState(zlib.crc32(name.encode())).uniform(low, high, array.shape).astype("float32")


def seeded_model(name, gain=1.5, spreads=SPREADS, **options):
    from gluoncv.model_zoo import get_model

    with mock.patch("requests.get", side_effect=AssertionError(f"{name} downloads weights, and tests must not.")):
        return seeded(get_model(name, **options), gain, spreads)


def seeded(net, gain, spreads=SPREADS):
    """``gain`` scales the variance of the weights. It should keep the activations near 1."""
    for parameter in net.collect_params().values():
        if parameter.name.endswith(("weight", *spreads)) and not isinstance(parameter, mx.gluon.Constant):
            parameter.init = _Seeded(gain, spreads)
    net.initialize(force_reinit=True)
    np.random.seed(0)  # MXNet's initializers draw from NumPy at times
    return net


def small_rcnn(with_masks):
    """A Faster or Mask R-CNN with a feature pyramid, built as GluonCV's training scripts build one."""
    from gluoncv.model_zoo.rcnn.faster_rcnn.faster_rcnn import custom_faster_rcnn_fpn
    from gluoncv.model_zoo.rcnn.mask_rcnn.mask_rcnn import custom_mask_rcnn_fpn

    heads = {"num_fpn_filters": 16, "num_box_head_conv": 1, "num_box_head_conv_filters": 8}
    pyramid = {
        "min_stage": 2,
        "max_stage": 6,
        "strides": (4, 8, 16, 32, 64),
        "scales": (2, 4, 8, 16, 32),
        "base_size": 8,
    }
    proposals = {"rpn_channel": 16, "rpn_min_size": 1, "rpn_train_post_nms": 40, "rpn_test_post_nms": 12}
    samples = {"roi_size": (4, 4), "num_sample": 16, "max_num_gt": 4, "post_nms": -1, "clip": 4.14}
    options = {**NO_BASE, **heads, **pyramid, **proposals, **samples, "num_box_head_dense_filters": 16}
    if with_masks:
        return seeded(custom_mask_rcnn_fpn(list("abc"), mask_channels=8, target_roi_scale=2, **options), 0.7)
    return seeded(custom_faster_rcnn_fpn(list("abc"), **options), 0.7)


@contextlib.contextmanager
def ignored_regions_are_zero():
    """Mends the real wheel, whose ROIAlign leaves ignored regions unwritten on a CPU. Feature pyramids sum them."""

    def mended(module, align):
        def roi_align(data, rois, *args, **kwargs):
            used = module.slice_axis(rois, 1, 0, 1) >= 0
            pooled = align(data, module.broadcast_mul(rois, used), *args, **kwargs)
            return module.broadcast_mul(pooled, used.reshape((-1, 1, 1, 1)))

        return roi_align

    with contextlib.ExitStack() as patches:
        for module in () if IS_REGLUON else (mx.nd, mx.sym):
            patches.enter_context(
                mock.patch.object(module.contrib, "ROIAlign", mended(module, module.contrib.ROIAlign))
            )
        yield


def normal(*shape):
    return mx.nd.array(np.random.normal(size=shape))


def pictures(count, classes=20):
    """Smooth images of 60 by 80 pixels, each with two boxes as corners and a class."""
    y, x = np.indices((60, 80))[..., None]
    samples = []
    for _ in range(count):
        waves = np.sin(x * np.random.uniform(0.05, 0.3, 3) + y * np.random.uniform(0.05, 0.3, 3))
        start = np.random.randint(0, 30, (2, 2))
        label = np.c_[start, start + np.random.randint(15, 30, (2, 2)), np.random.randint(0, classes, 2)]
        samples.append((mx.nd.array(127 + 120 * waves, dtype="uint8"), label.astype("float32")))
    return mx.gluon.data.SimpleDataset(samples)


def digest(outputs):
    """The shape of each array, its first values, which are the best detections, and a sample of a long one."""
    if isinstance(outputs, list | tuple):
        return [digest(output) for output in outputs]
    flat = (outputs.asnumpy() if isinstance(outputs, mx.nd.NDArray) else np.asarray(outputs)).ravel()
    return [getattr(outputs, "shape", ()), flat[:32], flat[:: flat.size // 47 + 1] if flat.size > 2000 else flat[:0]]
