"""What metrics do beyond MXNet 1.9.1."""

import json

import numpy as np
import pytest

import mxnet as mx
from mxnet.metric import ndarray


@pytest.mark.parametrize("name", ["acc", "f1", "mcc", "pcc", "ce", "mae", "rmse", "loss", lambda _, pred: pred.sum()])
def test_values_are_python_floats(name):
    metric = mx.metric.create(name)
    metric.update([ndarray.array([0, 1, 1])], [ndarray.array([[0.6, 0.4], [0.2, 0.8], [0.9, 0.1]])])
    assert type(metric.get()[1]) is type(metric.get_global()[1]) is float
    assert json.loads(json.dumps(metric.get())) == list(metric.get())


def test_micro_correlation_is_that_of_all_samples_locally_and_globally():
    labels, preds = 1e6 + np.random.default_rng(0).normal(size=(2, 3, 10))
    metric = mx.metric.PearsonCorrelation(average="micro")
    for step, pair in enumerate(zip(labels, preds, strict=True)):
        if step == 1:
            metric.reset_local()
        metric.update(*(ndarray.array(part, dtype="float64") for part in pair))
    assert metric.get()[1] == pytest.approx(np.corrcoef(labels[1:].ravel(), preds[1:].ravel())[0, 1])
    assert metric.get_global()[1] == pytest.approx(np.corrcoef(labels.ravel(), preds.ravel())[0, 1])


def test_f1_takes_a_column_of_labels():
    metric = mx.metric.F1()
    metric.update([ndarray.array([[0], [1], [1]])], [ndarray.array([[1, 0], [0, 1], [1, 0]])])
    assert metric.get()[1] == pytest.approx(2 / 3)


def test_perplexity_along_another_axis():
    metric = mx.metric.create(**mx.metric.Perplexity(None, axis=0).get_config())
    metric.update([ndarray.array([0, 1, 1])], [ndarray.array([[0.5, 0.75, 0.875], [0.5, 0.25, 0.125]])])
    assert metric.get()[1] == pytest.approx(4)


def test_a_configuration_keeps_the_average():
    assert mx.metric.create(**mx.metric.F1(average="micro").get_config()).average == "micro"


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match=r"'macro'.*got 'weighted'"):
        mx.metric.MCC(average="weighted")
    with pytest.raises(ValueError, match="index 1 is out of range"):
        mx.metric.create(["acc"]).get_metric(1)
    with pytest.raises(KeyError, match=r"\['y'\].*only \['x'\]"):
        mx.metric.MAE(label_names=["y"]).update_dict({"x": ndarray.ones(1)}, {"out": ndarray.ones(1)})
