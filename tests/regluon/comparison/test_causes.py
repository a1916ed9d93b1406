"""The known causes, on the models of the bug reports that they come from."""

import numpy as np
import pytest

from regluon.comparison.engine import run_comparison
from regluon.comparison.inputs import draw_inputs
from tests.regluon.comparison.helpers import PLANTED, WORDS, causes, compare, where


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


def test_a_nan_of_the_unbiased_variance_is_not_put_down_to_huge_values():
    result = compare("tail", "batchnorm=mxnet-cpu", "batchnorm=mxnet-cudnn", "1,3,8,8")
    found = {cause.name: cause for cause in result.causes}
    assert (found["not-finite"].layer, found["one-value-per-channel"].layer) == ("4", "4")
    assert "more than one value per channel" in found["not-finite"].remedy


def test_a_gradient_of_beta_that_piles_up():
    result = run_comparison(f"{PLANTED}:OldBeta", np.ones((1, 3, 1, 1), "float32"), "reference", "cpu", steps=3)
    assert where(result) == ("", "beta.grad", "backward", 1)
    assert causes(result) == ["gradient-piles-up", "one-value-per-channel"]
    assert "'cpu'" in result.causes[0].explanation


def test_dropout_in_a_layers_own_code_depends_on_the_mode():
    result = run_comparison(f"{PLANTED}:Reader", WORDS, "cpu", "predict")
    assert (where(result), causes(result)) == (("lstm", "output", "forward", 0), ["train-against-predict"])


def test_a_nan_on_both_sides_is_in_the_verdict():
    result = run_comparison(f"{PLANTED}:clean", np.full((4, 3, 8, 8), np.nan, "float32"), "cpu", "reference")
    assert (where(result), causes(result)) == (None, ["not-finite"])
    assert "both sides have NaN" in result.summary
