"""Planted faults are found where they were planted, and sound models raise no alarm."""

import runpy
import tracemalloc

import numpy as np
import pytest

import mxnet as mx
from mxnet.gluon import nn
from regluon.comparison import recorder
from regluon.comparison.engine import run_comparison
from regluon.comparison.inputs import draw_inputs
from regluon.comparison.replay import Arbiter
from regluon.comparison.results import ComparisonError
from tests.regluon.comparison.helpers import PLANTED, REAL, TANGLED, WORDS, causes, compare, needs_wheel, where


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
    result = compare("clean", a, b, backward=True)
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


@needs_wheel
def test_different_masks_are_not_called_rounding(tmp_path):
    (model := tmp_path / "net.py").write_text(
        "from mxnet.gluon import nn\n"
        "def build():\n    net = nn.HybridSequential()\n    net.add(nn.Dense(32), nn.Dropout(0.5))\n    return net\n"
    )
    notes = " ".join(run_comparison(f"{model}:build", draw_inputs(["4,8"]), "cpu", REAL).notes)
    assert "drew different masks in 1," in notes
    assert "magnifies rounding" not in notes


def test_a_model_that_magnifies_rounding_is_not_faulty_and_the_report_says_why():
    net = nn.HybridSequential()
    net.add(*(nn.HybridLambda(lambda F, x: F.sin(x * 4)) for _ in range(40)))  # chaotic: each layer doubles an error
    result = run_comparison(net, draw_inputs(["50"]), "cpu", "reference", steps=1, forward_only=True)
    assert result.verdict == "rounding"
    assert max(row.difference for row in result.rows) > 0.5
    assert any("magnifies rounding" in note for note in result.notes)


@pytest.mark.parametrize("other", ["reference", "hybrid", "float16", pytest.param(REAL, marks=needs_wheel)])
def test_a_language_model_is_judged_whole_and_raises_no_alarm(other):
    result = run_comparison(f"{PLANTED}:Reader", WORDS, "cpu", other)
    assert (where(result), "Not judged" in result.summary) == (None, False)
    rows = [row for row in result.rows if (row.tensor, row.step) == ("output", 0)]
    outputs = {layer: row.difference for row in rows for layer in (row.layer, *row.covers)}
    assert {"embed", "frozen", "lstm", "decode"} <= set(outputs)
    assert outputs["embed"] <= 2.0**-11  # one rounding in float16, so both sides looked up the same rows


@needs_wheel
def test_a_real_mxnet_is_not_asked_for_the_gradient_of_indices():
    assert where(compare("Bucketed", "cpu", REAL)) is None


@needs_wheel
def test_random_numbers_of_another_stream_are_listed_and_not_blamed():
    result = compare("inline_dropout", "batchnorm=mxnet-cpu", REAL)
    assert (result.verdict, result.summary.endswith("Not judged: 2.0.")) == ("rounding", True)


@pytest.mark.parametrize("side", ["gpu:0", "gpu:0,hybrid"])
def test_a_net_and_labels_on_a_gpu_can_be_compared_with_the_cpu(gpu, side):
    net, labels = runpy.run_path(PLANTED)["tangle"](), mx.nd.ones((4, 3), gpu)
    net.initialize(ctx=gpu)
    net(*(mx.nd.array(each, gpu, each.dtype) for each in TANGLED))
    result = run_comparison(net, TANGLED, "cpu", side, loss=lambda out: (out[0] - labels) ** 2)
    assert (where(result), result.b.context, result.b.gpu_is_cpu) == (None, "gpu:0", False)
    assert net.last.weight.list_ctx() == [gpu]


def test_no_array_is_kept_from_step_to_step():
    def peak(steps):
        tracemalloc.start()
        try:
            compare("norm", "cpu", "reference", "4,2,128,128", steps=steps)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    one_array = 4 * 2 * 128 * 128 * 4
    assert peak(3) + 4 * one_array > peak(11)


def test_one_side_twice_is_the_same_and_a_stand_in_gpu_is_named():
    result = compare("clean", "cpu", "gpu:0,gpu_as=cpu")
    assert result.verdict == "same"
    assert "really the CPU" in result.summary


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


@pytest.mark.parametrize(
    ("name", "side", "message"),
    [
        ("clean", "cpu,hybird", "unknown word 'hybird'"),
        ("clean", "reference,float16", "contradicts"),
        ("clean", "batchnorm=old", "must be one of"),
        ("clean", "python=/no/such/python", "no Python interpreter"),
        ("clean", "runs/old.rec", "no recording 'runs/old.rec'"),
        ("absent", "cpu", "no function 'absent'"),
        ("raising", "cpu", "ZeroDivisionError"),
    ],
)
def test_errors_take_one_line(name, side, message):
    with pytest.raises(ComparisonError, match=message) as caught:
        compare(name, "cpu", side)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("model", "loss", "message"),
    [
        ("saved/net-symbol.json", None, "prefix, saved/net"),
        ("saved/net-0003.params", None, "prefix, saved/net"),
        (PLANTED, None, "its function too"),
        (f"{PLANTED}:frozen_table", None, "--forward-only"),
        (f"{PLANTED}:norm", mx.gluon.loss.L2Loss(), "The loss failed.*lambda"),
        (f"{PLANTED}:norm", lambda output: 3.0, "must return an NDArray, got float"),
    ],
)
def test_a_mistake_in_the_model_or_the_loss_names_its_remedy(model, loss, message):
    with pytest.raises(ComparisonError, match=message):
        run_comparison(model, np.eye(2, dtype="int32" if "frozen" in model else "float32"), "cpu", "cpu", loss=loss)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize("other", ["hybrid", "reference"])
def test_labels_need_match_neither_the_model_nor_a_side(dtype, other):
    labels = mx.nd.ones((2, 3), dtype=dtype)

    def refusals(steps):
        started, finished = [], []

        def loss(out):
            started.append(out.dtype)
            value = (out - labels) ** 2
            finished.append(out.dtype)
            return value

        result = run_comparison(nn.Dense(3), draw_inputs(["2,4"]), "cpu", other, loss=loss, steps=steps)
        assert (result.first, set(finished)) == (None, {labels.dtype})
        return len(started) - len(finished)

    assert refusals(steps=1) == refusals(steps=3)


class Float32Only(nn.Block):
    def forward(self, x):
        if x.dtype != np.float32:
            raise TypeError("this layer has no float64 form")
        return x * (1 + 0.01 * x.context.device_id)


def test_a_replay_that_fails_is_reported_with_its_cause():
    (net := nn.Sequential()).add(nn.Activation("tanh"), Float32Only())
    result = run_comparison(net, draw_inputs(["2,4"]), "cpu", "cpu:1")
    assert where(result) == ("1", "output", "forward", 0)
    assert "Could not replay in float64 at 1: TypeError: this layer has no float64 form" in result.notes
    assert "Only side B, 'cpu:1', departs there from a replay in float32" in result.summary


def test_the_arbiter_keeps_the_cause_of_each_failure():
    def unbuildable():
        raise ImportError("no such operator here")

    start = recorder.Start(recorder.new_plan(1, False, "all"), [np.ones((2, 4), "int32")], {})
    absent, failing = Arbiter(unbuildable, start, True), Arbiter(Float32Only, start, True)
    assert (absent.dropout_kinds(), absent.single_value_layers(), failing.single_value_layers()) == (set(), [], [])
    assert [each.cause for each in absent.failures] == ["ImportError: no such operator here"] * 3
    assert [each.cause for each in failing.failures] == ["TypeError: this layer has no float64 form"] * 2
