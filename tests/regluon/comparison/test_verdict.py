"""The verdict names the side that departs from the replay, and only if the replay can tell."""

import json

import pytest

from mxnet.gluon import nn
from regluon import compare as compare_blocks
from regluon.comparison.inputs import draw_inputs
from tests.regluon.comparison.helpers import compare


@pytest.mark.parametrize("name", ["by_dtype", "input_gradient", "weight_gradient"])
@pytest.mark.parametrize(("sides", "faulty"), [(("cpu", "reference"), "a"), (("reference", "cpu"), "b")])
def test_the_side_with_the_planted_fault_is_named(name, sides, faulty):
    result = compare(name, *sides, steps=1)
    assert result.departs == faulty
    assert f"Only side {faulty.upper()}, 'cpu', departs there from a replay in float64, by 2.0e-03." in result.summary


def test_two_wrong_sides_are_both_named():
    net = nn.Lambda(lambda x: x * (1 + 0.01 * x.context.device_id))
    report = compare_blocks(net, draw_inputs(["2,4"]), "cpu:1", "cpu:2")
    assert json.loads(report.to_json())["departs"] == "both"
    assert "A by 9.8e-03 and B by 2.0e-02" in report.summary  # 0.01 / 1.02 and 0.02 / 1.02


@pytest.mark.parametrize("other", ["reference", "predict", "batchnorm=mxnet-cudnn", "batchnorm=mxnet-cpu"])
def test_no_side_is_named_for_agreeing_or_for_another_convention(other):
    result = compare("norm", "cpu", other, steps=1)
    assert (result.verdict == "different") == (other != "reference")
    assert (result.departs, "depart" in result.summary) == (None, False)
