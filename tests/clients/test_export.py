"""Each family of GluonCV, and GluonNLP's BERT, exports and passes its verification."""

import subprocess
import sys

import numpy as np
import pytest

import mxnet as mx
import regluon
from tests.regluon.export.running import TARGETS, run_export

IMAGE = (1, 3, 96, 96)
FAMILIES = {
    "mobilenetv3_small": (IMAGE, {}),
    "se_resnext50_32x4d": (IMAGE, {}),
    "resnest14": ((1, 3, 224, 224), {}),
    "ssd_300_mobilenet0.25_voc": ((1, 3, 300, 300), {"pretrained_base": False}),
    "yolo3_mobilenet0.25_voc": (IMAGE, {"pretrained_base": False}),
    "center_net_resnet18_v1b_voc": ((1, 3, 128, 128), {"pretrained_base": False}),
    "center_net_resnet18_v1b_dcnv2_voc": ((1, 3, 128, 128), {"pretrained_base": False}),
    "faster_rcnn_resnet50_v1b_voc": (IMAGE, {"pretrained_base": False}),
    "faster_rcnn_fpn_resnet50_v1b_coco": ((1, 3, 128, 128), {"pretrained_base": False}),
    "mask_rcnn_resnet18_v1b_coco": (IMAGE, {"pretrained_base": False}),
    "deeplab_resnet50_ade": (IMAGE, {"pretrained_base": False, "crop_size": 96}),
    "psp_resnet50_ade": (IMAGE, {"pretrained_base": False, "crop_size": 96}),
    "simple_pose_resnet18_v1b": (IMAGE, {}),
    "r2plus1d_resnet18_kinetics400": ((1, 3, 4, 32, 32), {"pretrained_base": False}),
    "i3d_resnet50_v1_kinetics400": ((1, 3, 8, 64, 64), {"pretrained_base": False}),
}


MODEL = """
import gluoncv
import mxnet as mx


def build():
    net = gluoncv.model_zoo.get_model({name!r}, **{options!r})
    for param in net.collect_params(".*weight").values():
        param.init = mx.init.Xavier(magnitude=2)  # so that the signal reaches the boxes
    if hasattr(net, "rpn"):  # fewer regions, for speed
        net._rpn_test_post_nms = net.rpn._test_post_nms = net._rcnn_max_dets = 12
    return net
"""


@pytest.mark.clients
@pytest.mark.parametrize("to", TARGETS)
@pytest.mark.parametrize("name", FAMILIES)
def test_gluoncv(name, to, tmp_path):
    shape, options = FAMILIES[name]
    (tmp_path / "source.py").write_text(MODEL.format(name=name, options=options))

    def run(command, *arguments):
        given = "source.py:build", *arguments, "--shape", ",".join(map(str, shape))
        done = subprocess.run(
            [sys.executable, "-m", "regluon", command, *given], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    # The R-CNNs are built for one batch size.
    assert ("no other batch size" if "rcnn" in name else " and 2×3×") in run("export", "-o", TARGETS[to])
    if name.startswith(("ssd", "yolo", "faster_rcnn_resnet")):
        assert run("compare", "cpu", TARGETS[to]).startswith(("ROUNDING", "SAME"))


@pytest.mark.parametrize("to", TARGETS)
def test_bert(to, tmp_path):
    model = pytest.importorskip("gluonnlp").model
    encoder = model.BERTEncoder(num_layers=1, units=8, hidden_size=16, max_length=32, num_heads=2, dropout=0.1)
    net = model.BERTModel(encoder, 20, 2, units=8, embed_size=8, use_decoder=False, use_classifier=False)
    net.initialize(mx.init.Normal(0.3))

    def batch(size, length):
        draw = np.random.default_rng(size).integers
        return [
            np.float32(each)
            for each in (draw(0, 20, (size, length)), draw(0, 2, (size, length)), draw(1, length, size))
        ]

    regluon.export(net, batch(2, 6), tmp_path / TARGETS[to], dynamic_axes={0: {1: "length"}, 1: {1: "length"}})
    inputs = batch(5, 9)
    for found, expected in zip(
        run_export(tmp_path / TARGETS[to], *inputs), net(*map(mx.nd.array, inputs)), strict=True
    ):
        np.testing.assert_allclose(found, expected.asnumpy(), atol=1e-4)
