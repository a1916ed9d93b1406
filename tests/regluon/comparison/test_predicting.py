"""Sides that only predict are judged on their predictions, and faults in those are still found."""

import pytest

import mxnet as mx
from mxnet.gluon import nn
from regluon.comparison.engine import record_side, run_comparison
from regluon.comparison.inputs import draw_inputs
from regluon.comparison.results import ComparisonError
from tests.regluon.comparison.helpers import PLANTED, REAL, causes, compare, needs_wheel, where

GRADIENT_FAULT = ("2.0", "input_grad", "backward", 0)


@pytest.mark.parametrize("name", ["input_gradient", "weight_gradient", "update"])
def test_a_fault_outside_the_forward_pass_is_no_alarm(name):
    result = compare(name, "predict", "predict,reference")
    assert (result.verdict, {row.phase for row in result.rows}) == ("rounding", {"forward"})
    assert any("--backward" in note for note in result.notes)


@pytest.mark.parametrize("options", [{"backward": True}, {"loss": lambda output: output**2}])
def test_gradients_are_compared_on_request(options):
    assert where(compare("input_gradient", "predict", "predict,reference", **options)) == GRADIENT_FAULT


@pytest.mark.parametrize(("name", "step"), [("by_dtype", 0), ("later", 1)])
def test_a_wrong_prediction_is_found(name, step):
    assert where(compare(name, "predict", "predict,reference")) == ("2.0", "output", "forward", step)


def test_a_recording_with_backward_passes_is_judged_on_its_predictions(tmp_path):
    def against_recording(name, **options):
        record_side(f"{PLANTED}:{name}", draw_inputs(["4,3,8,8"]), "predict", tmp_path / "side.rec")
        return run_comparison(f"{PLANTED}:{name}", None, tmp_path / "side.rec", "predict,reference", **options)

    result = against_recording("input_gradient")
    assert (result.verdict, {row.phase for row in result.rows}) == ("rounding", {"forward"})
    assert where(against_recording("input_gradient", backward=True)) == GRADIENT_FAULT
    assert where(against_recording("by_dtype")) == ("2.0", "output", "forward", 0)


def test_gradients_that_cannot_be_had_are_refused(tmp_path):
    with pytest.raises(ComparisonError, match="contradict"):
        compare("norm", "predict", "predict", forward_only=True, backward=True)
    record_side(f"{PLANTED}:norm", draw_inputs(["4,3,8,8"]), "predict", tmp_path / "side.rec", forward_only=True)
    with pytest.raises(ComparisonError, match="no backward passes"):
        compare("norm", tmp_path / "side.rec", "predict", backward=True)


class Decoder(nn.Block):
    """Like a detector, it has another result while autograd records."""

    def forward(self, x):
        return x if mx.autograd.is_recording() else x * (3.01 if x.context.device_id else 3)


def test_the_replay_of_a_prediction_does_not_record():
    result = run_comparison(Decoder(), draw_inputs(["4,3"]), "predict", "predict,cpu:1")
    assert result.departs == "b"
    assert result.first.error_b == pytest.approx(0.01 / 3.01, rel=1e-3)


@needs_wheel
def test_the_max_pooling_gradient_of_a_real_mxnet_is_blamed_only_on_request():
    assert where(compare("clean", "predict", f"predict,{REAL}")) is None
    result = compare("clean", "predict", f"predict,{REAL}", backward=True)
    assert where(result) == ("6", "input_grad", "backward", 0)
    assert (result.departs, causes(result)) == ("b", ["pooling-gradient-in-predict"])
