"""A side may overwrite a gamma that nothing reads with ones. Any other write, and any read, is a difference."""

import pytest

import mxnet as mx
from mxnet.gluon import nn
from regluon.comparison.engine import run_comparison
from regluon.comparison.inputs import draw_inputs
from tests.regluon.comparison.helpers import where


class Overwriting(nn.BatchNorm):
    """On ``cpu:1``, which stands for MXNet, it writes to gamma after use."""

    def __init__(self, scale=False, written=1, factor=1):
        super().__init__(scale=scale, use_global_stats=True, in_channels=3, gamma_initializer=mx.init.Constant(0.5))
        self.written, self.factor = written, factor

    def hybrid_forward(self, F, x, gamma, **others):
        result = super().hybrid_forward(F, x, gamma=gamma * 1, **others)
        if not x.context.device_id:
            return result
        with mx.autograd.pause():
            gamma[:] = self.written
        return result * self.factor


def compare(*layers, **options):
    (net := nn.Sequential()).add(*layers)
    return run_comparison(net, draw_inputs(["4,3,2"]), "predict", "predict,cpu:1", **options)


@pytest.mark.parametrize("backward", [False, True])
def test_a_fixed_gamma_that_is_set_to_ones_is_only_a_note(backward):
    result = compare(Overwriting(), backward=backward)
    assert result.verdict == "same"
    assert any("fixed gamma" in note and "0.gamma" in note for note in result.notes)


@pytest.mark.parametrize(
    ("options", "tensor"), [({"scale": True}, "gamma"), ({"written": 2}, "gamma"), ({"factor": 1.002}, "output")]
)
def test_a_fault_beside_it_is_found(options, tensor):
    assert where(compare(Overwriting(**options))) == ("0", tensor, "forward", 0)


def test_a_fixed_gamma_that_another_layer_reads_must_not_be_overwritten():
    fixed = Overwriting()
    reader = nn.BatchNorm(in_channels=3)
    reader._reg_params["gamma"] = fixed.gamma
    assert where(compare(reader, fixed))[1:] == ("gamma", "forward", 0)
