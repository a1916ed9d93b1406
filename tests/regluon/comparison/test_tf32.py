"""TF32 is rounding and is named, whether it is ours or an old GPU's. It excuses no fault."""

import json
import zipfile
from unittest import mock

import numpy as np
import pytest
import torch

import mxnet as mx
import regluon
from mxnet.gluon import nn
from regluon.comparison import recorder
from regluon.comparison.engine import record_side, run_comparison
from regluon.comparison.inputs import draw_inputs
from tests.regluon.comparison.helpers import causes, where
from tests.regluon.comparison.planted import OFF, Skew

pytestmark = pytest.mark.skipif(torch.cuda.is_available(), reason="a real GPU may have no TF32")
IMAGES = draw_inputs(["2,8,6,6"])
TF32 = "gpu,tf32=on"


class Faulty(nn.Conv2D):
    """A convolution with a fault of its own on one kind of device."""

    def __init__(self, fault, device_type):
        super().__init__(8, 3, in_channels=8)
        self.fault, self.device_type = fault, device_type

    def hybrid_forward(self, F, x, **params):
        is_hit = x.context.device_type == self.device_type and x.dtype == np.float32
        return super().hybrid_forward(F, self.fault(x) if is_hit else x, **params)


def network(middle=None):
    net = nn.HybridSequential()
    net.add(nn.Conv2D(8, 3), nn.BatchNorm(), nn.Activation("relu"), middle or nn.Conv2D(8, 1), nn.Dense(5))
    return net


def compare(net, a, b):
    return run_comparison(net, IMAGES, a, b, steps=1)


@pytest.mark.parametrize(("a", "b"), [("cpu", TF32), (f"{TF32},hybrid", "gpu")])
def test_our_tf32_is_named(a, b, gpu):
    result = compare(network(), a, b)
    assert (result.verdict, [(cause.name, cause.layer) for cause in result.causes]) == ("rounding", [("tf32", "0")])
    assert "TF32" in result.summary and f"'{TF32}" in result.causes[0].explanation
    assert "tf32=off" in result.causes[0].remedy


def test_without_tf32_nothing_is_said_of_it(gpu):
    result = compare(network(), "cpu", "gpu")
    assert (where(result), causes(result), result.b.tf32) == (None, [], False)


FAULTS = {
    "in a convolution": (lambda: Faulty(lambda x: x * OFF, "gpu"), "output", "forward"),
    "in its gradient": (lambda: Faulty(lambda x: Skew()(x), "gpu"), "input_grad", "backward"),
    "as small as TF32, on the other side": (lambda: Faulty(lambda x: x * 1.0004, "cpu"), "output", "forward"),
    "as small as TF32, with no product": (
        lambda: nn.HybridLambda(lambda F, x: x * (1.0004 if x.context.device_type == "gpu" else 1)),
        "output",
        "forward",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_found_beside_tf32(fault, gpu):
    build, tensor, phase = FAULTS[fault]
    assert where(compare(network(build()), "cpu", TF32)) == ("3", tensor, phase, 0)


def test_tf32_is_not_given_as_the_cause_of_a_fault_in_the_same_layer(gpu):
    report = regluon.compare(Faulty(lambda x: Skew()(x), "gpu"), IMAGES, "cpu", TF32, steps=1)
    assert (report.first.tensor, causes(report)) == ("input_grad", ["tf32"])
    (line,) = (each for each in str(report).splitlines() if "rounds the factors" in each)
    assert line.startswith("Notice")


@pytest.mark.parametrize(
    ("side", "noted", "verdict", "words"),
    [
        (TF32, {"tf32": True}, "rounding", "' rounds the factors"),
        (TF32, {}, "rounding", "does not say whether"),  # as recorders wrote it before they noted TF32
        (TF32, {"tf32": False}, "different", None),
        (TF32, {"context": "cpu:0"}, "different", None),
        ("gpu", {}, "same", None),
    ],
)
def test_a_recording_of_an_old_gpu(side, noted, verdict, words, gpu, tmp_path):
    net, ours, old = nn.Conv2D(8, 3), tmp_path / "ours.rec", tmp_path / "old.rec"
    record_side(net, IMAGES, side, ours, steps=1, forward_only=True)
    with zipfile.ZipFile(ours) as source, zipfile.ZipFile(old, "w") as target:
        description = json.loads(source.read("side.json"))
        assert description.pop("tf32") == (side == TF32)
        del description["versions"]["regluon"]
        for name in source.namelist():
            target.writestr(name, json.dumps(description | noted) if name == "side.json" else source.read(name))
    result = run_comparison(net, None, old, "gpu")
    assert (result.verdict, causes(result)) == (verdict, ["tf32"] if words else [])
    for cause in result.causes:
        assert words in cause.explanation and "Ampere" in cause.explanation
        assert "NVIDIA_TF32_OVERRIDE=0" in cause.remedy


@pytest.mark.parametrize(
    ("capability", "variables", "expected"),
    [
        (80, {}, True),
        (75, {}, False),
        (OSError("no libcuda.so"), {}, None),
        (86, {"NVIDIA_TF32_OVERRIDE": "0"}, False),
        (86, {"MXNET_CUDA_ALLOW_TENSOR_CORE": "0"}, False),
    ],
)
def test_what_the_recorder_notes_on_a_real_mxnet(capability, variables, expected):
    with (
        mock.patch.object(recorder, "ON_REGLUON", False),
        mock.patch.object(mx.util, "get_cuda_compute_capability", side_effect=[capability]),
        mock.patch.dict("os.environ", variables),
    ):
        assert (recorder.allows_tf32(mx.gpu()), recorder.allows_tf32(mx.cpu())) == (expected, False)
