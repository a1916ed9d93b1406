"""gluon.contrib.estimator: weights, metrics, logs, events and checkpoints."""

import io
import logging
import os
import re
import tempfile
import warnings

import numpy as np

import mxnet as mx
from mxnet import gluon
from mxnet.gluon.contrib import estimator as est
from tests.oracle import program, raised


def _loader(size=10, batch_size=4):
    data, labels = np.random.randn(size, 4).astype("float32"), (np.arange(size) % 3).astype("float32")
    return gluon.data.DataLoader(gluon.data.ArrayDataset(data, labels), batch_size)


def _estimator(context=None, loss=None, hybrid=True, **options):
    net = gluon.nn.Dense(3, in_units=4)
    net.initialize(mx.init.Constant(np.linspace(-1, 1, 12).reshape(3, 4).tolist()), context)
    net.hybridize(hybrid)
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.3, "momentum": 0.5})
    made = est.Estimator(net, loss or gluon.loss.SoftmaxCELoss(), trainer=trainer, context=context, **options)
    made.log = io.StringIO()
    made.logger.handlers = [logging.StreamHandler(made.log)]
    return made


def _log(made):
    """Without times, and without the last digits of values."""
    text = re.sub(r"[\d.]+s\b", "T", made.log.getvalue())
    return [line.rstrip() for line in re.sub(r"(\d\.\d\d)\d+", r"\1", text).splitlines()]


def _state(made):
    metrics = [metric.get() for metric in made.train_metrics + made.val_metrics]
    return {"weight": made.net.weight.data(made.context[0]), "metrics": metrics}


def _quietly(function, *args, **kwargs):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = function(*args, **kwargs)
    return result, [each.category.__name__ for each in caught if each.category in (UserWarning, RuntimeWarning)]


class _Recorder(est.TrainBegin, est.TrainEnd, est.EpochBegin, est.EpochEnd, est.BatchBegin, est.BatchEnd):
    def __init__(self, stop_at=None):
        self.events, self.stop_at = [], stop_at
        for event in "train_begin", "train_end", "epoch_begin", "epoch_end", "batch_begin", "batch_end":
            setattr(self, event, lambda estimator, event=event, **details: self.note(event, details))

    def note(self, event, details):
        self.events.append([event, {name: [each.shape for each in value] for name, value in details.items()}])
        return event == self.stop_at


@program(cases=["epochs", "batches", "two contexts", "interval"], tol=1e-5)
def fitting(case):
    made = _estimator([mx.cpu(0), mx.cpu(1)] if case == "two contexts" else None)
    handlers = [est.LoggingHandler(2, made.train_metrics)] if case == "interval" else None
    made.fit(_loader(), _loader(6), event_handlers=handlers, **({"batches": 4} if case == "batches" else {"epochs": 2}))
    return {**_state(made), "log": _log(made), "limits": [made.max_epoch, made.max_batch, made.batch_axis]}


@program(cases=["default", "other loss", "composite", "both given"])
def choice_of_metrics(case):
    made = _estimator(
        loss=gluon.loss.L2Loss() if case == "other loss" else None,
        train_metrics={"composite": mx.metric.create(["acc", "ce"]), "both given": [mx.metric.Loss("x")]}.get(case),
        val_metrics=mx.metric.TopKAccuracy(2) if case == "both given" else None,
    )
    return [[(type(each).__name__, each.name) for each in group] for group in (made.train_metrics, made.val_metrics)]


@program(cases=["never", "batch_end", "epoch_end"])
def events(stop_at):
    made, training, validation = _estimator(), _Recorder(stop_at), _Recorder(stop_at)
    if stop_at == "batch_end":  # MXNet goes on unless the epoch's end says so too
        training.epoch_end = lambda estimator: training.note("epoch_end", {}) or True
    made.fit(_loader(6), epochs=2, event_handlers=training)
    made.evaluate(_loader(6), event_handlers=[validation])
    return training.events, validation.events


def order_of_handlers():
    made, late = _estimator(), _Recorder()
    late.priority, made.max_epoch, made.max_batch = 5, 1, None
    given = [late, est.EarlyStoppingHandler(made.train_metrics[0], mode="max"), est.MetricHandler(None, priority=-3000)]
    orders = [
        made._prepare_default_handlers(None, None),
        made._prepare_default_handlers(_loader(), list(given)),
        made._prepare_default_validation_handlers([late]),
        *made._categorize_handlers(given),
    ]
    return [[type(handler).__name__ for handler in order] for order in orders]


@program(tol=1e-5)
def validation_periods():
    made, seen = _estimator(val_loss=gluon.loss.SoftmaxCELoss(weight=2)), []

    def evaluate(**arguments):
        made.evaluate(**arguments)
        seen.append([sorted(arguments), made.val_metrics[1].get()])

    made.fit(_loader(), epochs=3, event_handlers=est.ValidationHandler(_loader(), evaluate, 2, 4))
    return seen


@program(tol=1e-5)
def own_processor_and_validation_network():
    class Doubling(est.BatchProcessor):
        def fit_batch(self, estimator, train_batch, batch_axis=0):
            return super().fit_batch(estimator, [train_batch[0] * 2, train_batch[1]], batch_axis)

    made = _estimator(batch_processor=Doubling(), val_net=gluon.nn.HybridLambda(lambda F, x: x[:, :3]))
    made.fit(_loader(), _loader(), epochs=1)
    return _state(made)


@program(tol=1e-5)
def time_major_batches():
    class Net(gluon.nn.Dense):
        def forward(self, x):
            return super().forward(x.T).T

    net = Net(3, in_units=4, weight_initializer="ones")
    loader = gluon.data.DataLoader(np.random.randn(8, 7), 4, batchify_fn=lambda rows: _columns(np.array(rows)))
    made, _ = _quietly(est.Estimator, net, gluon.loss.L2Loss(batch_axis=1), context=[mx.cpu(0), mx.cpu(1)])
    made.logger.handlers = []
    made.fit(loader, loader, epochs=2, batch_axis=1)
    return _state(made)


def _columns(rows):
    return mx.nd.array(rows[:, :4].T), mx.nd.array(rows[:, 4:].T)


@program(cases=["epochs", "batches"], tol=1e-5)
def checkpoints_and_resuming(unit):
    periods = {"epochs": {}, "batches": {"epoch_period": None, "batch_period": 2}}[unit]
    loader, results = _loader(), []
    with tempfile.TemporaryDirectory() as folder:
        for limit in {"epochs": (2, 4), "batches": (4, 10)}[unit]:
            made = _estimator()
            saver = est.CheckpointHandler(folder, "net", max_checkpoints=2, resume_from_checkpoint=True, **periods)
            made.fit(loader, event_handlers=[saver], **{unit: limit})
            counts = saver.current_epoch, saver.current_batch, made.max_epoch, made.max_batch
            results.append([sorted(os.listdir(folder)), counts, made.net.weight.data(), _log(made)])
        results.append(raised(_estimator().fit, loader, event_handlers=[saver], **{unit: limit}))
        results.append(mx.sym.load(f"{folder}/net-symbol.json").list_arguments())
    return results


@program(cases=["min", "max"], tol=1e-5)
def best_checkpoint(mode):
    made = _estimator(hybrid=False)
    with tempfile.TemporaryDirectory() as folder:
        saver = est.CheckpointHandler(folder, monitor=made.train_metrics[1], save_best=True, mode=mode, epoch_period=2)
        made.fit(_loader(), epochs=5, event_handlers=saver)
        files = sorted(name for name in os.listdir(folder) if name != "model-best.json")
        return files, saver.best, mx.nd.load(f"{folder}/model-best.params")["weight"]


@program(tol=1e-5)
def early_stopping():
    results, loader = [], _loader()
    for options in (
        {"mode": "max"},
        {"mode": "max", "patience": 3},
        {"mode": "min"},
        {"mode": "min", "min_delta": 0.2, "patience": 2},
        {"mode": "min", "baseline": 0.01, "patience": 2},
    ):
        made = _estimator()
        stopper = est.EarlyStoppingHandler(made.train_metrics[1], **options)
        made.fit(loader, epochs=6, event_handlers=stopper)
        results.append([stopper.current_epoch, stopper.stopped_epoch, stopper.wait, stopper.best, stopper.min_delta])
    return results


def notices():
    loss, ready, accuracy = gluon.loss.L2Loss(), _estimator(), mx.metric.Accuracy()
    stopper = est.EarlyStoppingHandler(accuracy, mode="max")
    calls = [
        lambda: est.Estimator(gluon.nn.Dense(2), loss),
        lambda: est.Estimator(ready.net, loss, initializer=mx.init.One(), trainer=ready.trainer),
        lambda: est.EarlyStoppingHandler(accuracy),
        lambda: est.EarlyStoppingHandler(accuracy, mode="up"),
        lambda: ready.fit(_loader(), epochs=1, event_handlers=stopper),
    ]
    return [_quietly(call)[1] for call in calls]


def initializer():
    made, _ = _quietly(est.Estimator, gluon.nn.Dense(2), gluon.loss.L2Loss(), initializer=mx.init.Constant(3))
    return made.net(mx.nd.ones((1, 2))), made.trainer.learning_rate, str(made.context)


def errors():
    made, loader, stranger = _estimator(), _loader(), mx.metric.Accuracy()

    def make(loss=made.loss, trainer=made.trainer, **options):
        return raised(est.Estimator, made.net, loss, trainer=trainer, **options)

    with tempfile.TemporaryDirectory() as folder:
        mixed = est.CheckpointHandler(folder, batch_period=2, resume_from_checkpoint=True)
        return [
            *(make(**{name: "x"}) for name in ("loss", "val_loss", "trainer", "context", "batch_processor")),
            make(train_metrics="acc"),
            make(val_metrics=[stranger, 1]),
            make(context=[mx.gpu(100)]),
            raised(made.fit, [1], epochs=1),
            raised(made.fit, loader, [1], epochs=1),
            raised(made.evaluate, [1]),
            raised(made.fit, loader),
            raised(made.fit, loader, epochs=1, batches=1),
            raised(made.fit, loader, epochs=1, event_handlers=[1]),
            raised(made.fit, loader, epochs=1, event_handlers=est.LoggingHandler(metrics=stranger)),
            raised(made.evaluate, loader, event_handlers=est.LoggingHandler(metrics=made.train_metrics)),
            raised(made.fit, loader, epochs=1, event_handlers=mixed),
            raised(made.fit, loader, batches=1, event_handlers=mixed),
            raised(est.LoggingHandler, "batch"),
            raised(est.CheckpointHandler, folder, save_best=True),
            raised(est.EarlyStoppingHandler, "accuracy"),
        ]
