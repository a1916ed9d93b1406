"""The estimator where it departs from MXNet, and against NumPy. The oracle programs cover the rest."""

import os

import numpy as np
import pytest

import mxnet as mx
from mxnet import gluon
from mxnet.gluon.contrib import estimator as est

DATA = np.linspace(-1, 2, 18, dtype="float32").reshape(6, 3)
LABELS = np.array([1, -1, 0, 2, 1, 3], "float32")


def loader(batch_size=4, **options):
    return gluon.data.DataLoader(gluon.data.ArrayDataset(DATA, LABELS), batch_size, **options)


def regression(rate=0.1, context=None, **options):
    net = gluon.nn.Dense(1, use_bias=False, weight_initializer="zeros")
    net.initialize(ctx=context)
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": rate, "momentum": 0.5})
    return est.Estimator(net, gluon.loss.L2Loss(), trainer=trainer, context=context, **options)


def weights_after(epochs):
    weights, velocity = np.zeros(3), np.zeros(3)
    for rows in [slice(0, 4), slice(4, 6)] * epochs:
        data = DATA[rows].astype("float64")
        velocity = 0.5 * velocity - 0.1 * (data @ weights - LABELS[rows]) @ data / len(data)
        weights += velocity
    return weights


def assert_trained_for(made, epochs):
    np.testing.assert_allclose(made.net.weight.data().asnumpy()[0], weights_after(epochs), rtol=1e-5)


def test_training_on_a_gpu_is_momentum_sgd(gpu):
    made = regression(context=gpu)
    made.fit(loader(), loader(), epochs=3)
    assert made.net.weight.list_ctx() == [gpu]
    assert_trained_for(made, 3)
    assert made.val_metrics[0].get()[1] == pytest.approx(np.mean((DATA @ weights_after(3) - LABELS) ** 2) / 2, 1e-5)


def test_the_default_context_is_the_first_gpu(gpu):
    with pytest.warns(UserWarning, match="No trainer specified|only gpu"):
        made = est.Estimator(gluon.nn.Dense(1, in_units=3), gluon.loss.L2Loss())
    assert made.net.weight.list_ctx() == made.context == [gpu]


def test_resumed_training_equals_training_that_never_stopped(tmp_path):
    regression().fit(loader(), epochs=2, event_handlers=est.CheckpointHandler(tmp_path, "a.b"))
    # Neither a save that was cut off between its two files nor another model's checkpoint counts.
    for name in "a.b-epoch3batch8.params", "axb-epoch3batch8.params", "axb-epoch3batch8.states":
        (tmp_path / name).touch()
    made = regression()
    made.fit(loader(), epochs=5, event_handlers=est.CheckpointHandler(tmp_path, "a.b", resume_from_checkpoint=True))
    assert_trained_for(made, 5)


def test_a_resumed_run_keeps_a_better_best(tmp_path):
    def run(epochs):
        made = regression()
        options = {"monitor": made.train_metrics[0], "save_best": True, "mode": "max", "resume_from_checkpoint": True}
        made.fit(loader(), epochs=epochs, event_handlers=est.CheckpointHandler(tmp_path, **options))
        return mx.nd.load(tmp_path / "model-best.params")["weight"].asnumpy()[0]

    for epochs in 2, 4:  # the first epoch has the highest loss
        np.testing.assert_allclose(run(epochs), weights_after(1), rtol=1e-5)
    (tmp_path / "model-best.json").write_text("[")
    with pytest.raises(ValueError, match=r"model-best\.json must hold the best value"):
        run(5)


def test_dropping_a_checkpoint_spares_longer_names_and_other_files(tmp_path):
    (tmp_path / "model-epoch0batch1.notes").touch()
    saver = est.CheckpointHandler(tmp_path, epoch_period=None, batch_period=1, max_checkpoints=10)
    regression().fit(loader(sampler=[0] * 12, batch_size=1), epochs=1, event_handlers=saver)
    kept = {f"model-epoch0batch{batch}.{ending}" for batch in range(2, 12) for ending in ("params", "states")}
    assert set(os.listdir(tmp_path)) == kept | {"model-epoch0batch1.notes", "model-symbol.json"}


@pytest.mark.parametrize(
    ("metric", "mode"),
    [("acc", "max"), ("f1", "max"), ("mcc", "max"), ("pearsonr", "max"), ("loss", "min"), ("rmse", "min")],
)
def test_auto_mode_goes_by_the_name(metric, mode):
    with pytest.warns(UserWarning, match=f"mode='{mode}'"):
        stopper = est.EarlyStoppingHandler(mx.metric.create(metric))
    assert stopper.monitor_op(1, 0) == (mode == "max")


def test_a_loss_that_became_nan_counts_as_no_improvement(capsys):
    made = regression(rate=float("nan"))
    stopper = est.EarlyStoppingHandler(made.train_metrics[0], mode="min")
    made.fit(loader(), epochs=5, event_handlers=stopper)
    assert stopper.current_epoch == 1
    assert "[Epoch 0] EarlyStoppingHandler: early stopping due to training l2loss" in capsys.readouterr().out


@pytest.mark.parametrize("limit", [{"max_epoch": 2}, {"max_batch": 4}])
def test_a_stopping_handler_of_ones_own_takes_effect(limit):
    made = regression()
    made.fit(loader(), epochs=5, event_handlers=est.StoppingHandler(**limit))
    assert_trained_for(made, 2)


def test_true_at_the_end_of_a_batch_ends_training():
    class Second(est.BatchEnd):
        def batch_end(self, estimator, *args, **kwargs):
            return len(kwargs["loss"][0]) == 2

    made = regression()
    made.fit(loader(), epochs=5, event_handlers=Second())
    assert_trained_for(made, 1)


def test_one_metric_object_for_both_phases_counts_them_apart():
    error = mx.metric.MAE()
    made = regression(rate=0, train_metrics=error, val_metrics=error)
    made.fit(loader(6), loader(sampler=[5]), epochs=1)
    assert made.train_metrics[0].get() == ("training mae", pytest.approx(np.abs(LABELS).mean()))
    assert made.val_metrics[0].get() == ("validation mae", 3)


@pytest.mark.parametrize(
    ("data", "limit", "message"),
    [
        (lambda: loader(7, last_batch="discard"), {"batches": 1}, "gave no batch"),
        (loader, {"epochs": -1}, "positive whole number"),
        (loader, {"batches": 2.5}, "positive whole number"),
        (loader, {"epochs": "2"}, "positive whole number"),
        (lambda: gluon.data.DataLoader(DATA, 2), {"epochs": 1}, r"\(data, label\) pair"),
    ],
)
def test_what_would_never_end_or_train_on_nonsense_is_refused(data, limit, message):
    with pytest.raises(ValueError, match=message):
        regression().fit(data(), **limit)
