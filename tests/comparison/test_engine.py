"""Planted faults are found where they were planted, and sound models raise no alarm."""

import json
import os
import runpy
import zipfile
from pathlib import Path

import numpy as np
import pytest

import mxnet as mx
from mxnet.gluon import nn
from regluon.comparison.engine import record_side, run_comparison
from regluon.comparison.inputs import draw_inputs
from regluon.comparison.results import ComparisonError

PLANTED = str(Path(__file__).with_name("planted.py"))
REAL = f"python={os.environ.get('REGLUON_ORACLE_PYTHON')}"
needs_wheel = pytest.mark.skipif(REAL == "python=None", reason="REGLUON_ORACLE_PYTHON names no real MXNet")
TANGLED = [*draw_inputs(["4,5,6"]), np.arange(20, dtype="int32").reshape(4, 5) % 7]


def compare(name, a, b, shape="4,3,8,8", **options):
    return run_comparison(f"{PLANTED}:{name}", draw_inputs([shape]), a, b, **options)


def where(result):
    first = result.first
    return first and (first.layer, first.tensor, first.phase, first.step)


def causes(result):
    return [cause.name for cause in result.causes]


@pytest.mark.parametrize(
    ("name", "other", "expected"),
    [
        ("by_dtype", "reference", ("2.0", "output", "forward", 0)),
        ("by_tracing", "hybrid", ("2.0", "output", "forward", 0)),
        ("by_context", "cpu:1", ("2.0", "output", "forward", 0)),
        ("residual", "hybrid", ("2.0", "output", "forward", 0)),
        ("later", "reference", ("2.0", "output", "forward", 1)),
        ("input_gradient", "reference", ("2.0", "input_grad", "backward", 0)),
        ("blocked", "hybrid", ("2.0", "input_grad", "backward", 0)),
        ("weight_gradient", "reference", ("2.0", "weight.grad", "backward", 0)),
        ("piling", "reference", ("2.0", "beta.grad", "backward", 1)),
        ("update", "reference", ("2.0", "weight", "update", 0)),
        pytest.param("by_interpreter", REAL, ("2.0", "output", "forward", 0), marks=needs_wheel),
    ],
)
def test_a_planted_fault_is_found_and_no_other_layer_is_blamed(name, other, expected):
    result = compare(name, "cpu,batchnorm=mxnet-cpu" if other == REAL else "cpu", other)
    assert (result.verdict, where(result)) == ("different", expected)
    assert {row.layer for row in result.rows if row.status == "different"} == {"2.0"}
    assert ("gradient-piles-up" in causes(result)) == (name == "piling")


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("cpu", "reference"),
        ("hybrid", "reference"),
        ("float16", "cpu"),
        ("predict", "predict,hybrid"),
        pytest.param("batchnorm=mxnet-cpu", REAL, marks=needs_wheel),
        pytest.param("batchnorm=mxnet-cpu", f"hybrid,{REAL}", marks=needs_wheel),
    ],
)
def test_a_sound_model_raises_no_alarm(a, b):
    result = compare("clean", a, b)
    assert (where(result), result.causes, result.unpaired if "hybrid," not in b else []) == (None, [], [])


@pytest.mark.parametrize("other", ["reference", "hybrid", "hybrid,float64"])
def test_shared_layers_several_inputs_and_dropout_raise_no_alarm(other):
    result = run_comparison(f"{PLANTED}:tangle", TANGLED, "cpu", other)
    assert where(result) is None
    assert {"embed", "shared", "norm", "drop", "last"} <= {row.layer for row in result.rows}
    assert any("Dropout" in note for note in result.notes)


@pytest.mark.parametrize(
    ("model", "a", "b", "forward_only"),
    [
        ("mobilenetv2_0.25", "hybrid", "reference", False),
        ("resnet18_v2", "predict,hybrid", "predict,reference", True),
        pytest.param("resnet50_v1", "cpu,batchnorm=mxnet-cpu", REAL, False, marks=needs_wheel),
    ],
)
def test_a_zoo_model_raises_no_alarm(model, a, b, forward_only):
    result = run_comparison(model, draw_inputs(["2,3,32,32"]), a, b, steps=1, forward_only=forward_only)
    assert (result.verdict, result.unpaired) == ("rounding", [])


def test_one_side_twice_is_the_same_and_a_stand_in_gpu_is_named():
    result = compare("clean", "cpu", "gpu:0,gpu_as=cpu")
    assert result.verdict == "same"
    assert "really the CPU" in result.summary


def test_statistics_that_move_in_backward():
    ones = np.ones((8, 3, 32, 32), "float32")
    result = run_comparison(f"{PLANTED}:norm", ones, "batchnorm=mxnet-cpu", "cpu", steps=3, forward_only=True)
    assert (where(result), causes(result)) == (("0", "running_mean", "forward", 0), ["statistics-in-backward"])
    variance = next(each for each in result.statistics if each.name == "running_var")
    assert variance.a == (1, 1, 1, 1)
    assert variance.b == pytest.approx([1, 0.9, 0.81, 0.729])


def test_unbiased_variance_is_told_from_rounding_in_a_large_batch():
    result = compare("norm", "cpu", "batchnorm=mxnet-cudnn", "8,3,32,32")
    assert (where(result), causes(result)) == (("0", "running_var", "forward", 0), ["unbiased-variance"])


def test_one_value_per_channel():
    result = compare("tail", "hybrid", "reference", "1,3,8,8")
    assert (where(result), [(each.name, each.layer) for each in result.causes]) == (
        None,
        [("one-value-per-channel", "4")],
    )
    result = run_comparison(f"{PLANTED}:norm", draw_inputs(["1,100"]), "cpu", "batchnorm=mxnet-cudnn")
    assert where(result) == ("0", "running_var", "forward", 0)
    assert set(causes(result)) == {"one-value-per-channel", "unbiased-variance", "not-finite"}


def test_training_against_predict_mode():
    result = compare("norm", "predict", "cpu", "1,100")
    assert where(result) == ("0", "output", "forward", 0)
    assert set(causes(result)) == {"train-against-predict", "one-value-per-channel"}


def test_the_first_overflow():
    result = compare("overflowing", "cpu", "float16")
    assert (where(result), causes(result)[0]) == (("2.0", "output", "forward", 0), "not-finite")


def test_the_layers_of_a_checkpoint_are_its_nodes(tmp_path):
    net = nn.HybridSequential(prefix="net_")
    with net.name_scope():
        net.add(nn.Conv2D(4, 3), nn.BatchNorm(), nn.Activation("relu"), nn.Dense(3))
    net.initialize()
    net.hybridize()
    net(mx.nd.ones((4, 3, 8, 8)))
    net.export(str(tmp_path / "net"))
    inputs = draw_inputs(["4,3,8,8"])
    assert run_comparison(str(tmp_path / "net"), inputs, "hybrid", "reference").verdict == "rounding"
    result = run_comparison(str(tmp_path / "net"), inputs, "cpu", "batchnorm=mxnet-cudnn")
    assert where(result) == ("net_batchnorm0_fwd", "running_var", "forward", 0)


def test_the_callers_net_and_random_streams_are_untouched():
    net, x, labels = runpy.run_path(PLANTED)["clean"](), mx.nd.ones((2, 3, 8, 8)), mx.nd.ones((2, 5))
    net.initialize()
    net.hybridize()
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd")
    before = net(x).asnumpy()
    mx.random.seed(5)
    expected = mx.nd.random.uniform(shape=3).asnumpy()
    mx.random.seed(5)
    result = run_comparison(net, draw_inputs(["2,3,8,8"]), "cpu", "reference", loss=lambda out: (out - labels) ** 2)
    assert result.verdict == "rounding"
    np.testing.assert_array_equal(mx.nd.random.uniform(shape=3).asnumpy(), expected)
    np.testing.assert_array_equal(net(x).asnumpy(), before)
    assert all(param._trainer is trainer for param in net.collect_params().values())


@pytest.fixture
def recording(tmp_path):
    record_side(f"{PLANTED}:by_dtype", draw_inputs(["4,3,8,8"]), "cpu", tmp_path / "side.rec")
    return tmp_path / "side.rec"


def test_a_recording_is_a_side(recording):
    model = f"{PLANTED}:by_dtype"
    assert run_comparison(model, None, recording, "cpu").verdict == "same"
    assert where(run_comparison(model, None, "reference", recording)) == ("2.0", "output", "forward", 0)
    with pytest.raises(ComparisonError, match="other inputs"):
        compare("by_dtype", recording, "cpu", "2,3,8,8")
    with pytest.raises(ComparisonError, match="do not match"):
        run_comparison(f"{PLANTED}:norm", None, recording, "cpu")


@needs_wheel
def test_a_real_mxnet_can_be_recorded(tmp_path):
    record_side(f"{PLANTED}:tangle", TANGLED, f"predict,{REAL}", tmp_path / "real.rec")
    result = run_comparison(f"{PLANTED}:tangle", None, tmp_path / "real.rec", "predict")
    assert (result.verdict, "regluon" in result.a.versions) == ("rounding", False)


def test_a_damaged_or_newer_recording_is_refused(recording):
    with zipfile.ZipFile(recording) as archive:
        start = json.loads(archive.read("start.json"))
    recording.write_bytes(recording.read_bytes()[:-100])
    with pytest.raises(ComparisonError, match="damaged"):
        compare("by_dtype", recording, "cpu")
    with zipfile.ZipFile(recording, "w") as archive:
        archive.writestr("start.json", json.dumps({**start, "version": 99}))
    with pytest.raises(ComparisonError, match="version 99"):
        compare("by_dtype", recording, "cpu")


def test_a_failed_recording_leaves_the_earlier_file(recording):
    earlier = recording.read_bytes()
    with pytest.raises(ComparisonError, match="ZeroDivisionError"):
        record_side(f"{PLANTED}:raising", draw_inputs(["4,3,8,8"]), "cpu", recording)
    assert (recording.read_bytes(), list(recording.parent.iterdir())) == (earlier, [recording])


@pytest.mark.parametrize(
    ("name", "side", "message"),
    [
        ("clean", "cpu,hybird", "unknown word 'hybird'"),
        ("clean", "reference,float16", "contradicts"),
        ("clean", "batchnorm=old", "must be one of"),
        ("clean", "python=/no/such/python", "no Python interpreter"),
        ("absent", "cpu", "no function 'absent'"),
        ("raising", "cpu", "ZeroDivisionError"),
    ],
)
def test_errors_take_one_line(name, side, message):
    with pytest.raises(ComparisonError, match=message) as caught:
        compare(name, "cpu", side)
    assert "\n" not in str(caught.value)
