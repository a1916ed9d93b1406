"""The loggers and charts in a real ``fit``, which MXNet's own do not survive."""

import sys

import numpy as np
import pytest

import mxnet as mx
from mxnet.notebook import _tables, callback

TARGETS = np.arange(6.0)


def fit(**callbacks):
    """Two epochs of three batches, in which every prediction stays 0."""
    net = mx.sym.LinearRegressionOutput(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1), name="softmax")
    train, valid = (mx.io.NDArrayIter(np.ones((6, 1)), TARGETS + shift, 2) for shift in (0, 1))
    options = {"optimizer_params": {"learning_rate": 0}, "initializer": mx.init.Zero()}
    mx.mod.Module(net).fit(train, valid, eval_metric="mae", num_epoch=2, **options, **callbacks)


def test_two_loggers_follow_one_run(caplog):
    loggers = callback.PandasLogger(2, frequent=2), callback.PandasLogger(2, frequent=2)
    with caplog.at_level("INFO"):
        fit(**callback.args_wrapper(*loggers))
    for logger in loggers:
        assert logger.train_df["mae"].tolist() == [TARGETS[:2].mean(), TARGETS[2:].mean()] * 2
        assert logger.eval_df[["epoch", "mae"]].to_numpy().tolist() == [[0, 3.5], [1, 3.5]]
        assert logger.epoch_df["epoch_time"].sum() == logger.epoch_df["elapsed"].iloc[-1]
    assert "Validation-mae=3.5" in caplog.text


def test_speeds(monkeypatch):
    clock = type("Clock", (), {"now": 0.0, "time": lambda self: self.now})()
    monkeypatch.setattr(_tables, "time", clock)
    logger = callback.PandasLogger(10, frequent=2)
    for batch in range(4):
        clock.now += 0.25
        logger.train_cb(mx.model.BatchEndParam(0, batch, None, {}))
    clock.now += 2
    logger.eval_cb(mx.model.BatchEndParam(0, 6, None, {}))
    speeds = [table[["batches_per_sec", "records_per_sec"]].to_numpy() for table in (logger.train_df, logger.eval_df)]
    assert np.concatenate(speeds).tolist() == [[4, 40], [4, 40], [3, 30]]


def test_a_chart_without_bokeh_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "bokeh.models", None)
    with pytest.raises(ImportError, match=r"regluon\[notebook\]"):
        callback.LiveLearningCurve("mae")


@pytest.fixture
def pushes(monkeypatch):
    """The messages that Bokeh sends to the notebook."""
    notebook, sent = pytest.importorskip("bokeh.io.notebook"), []
    pytest.importorskip("IPython")
    channel = type("Channel", (), {"send": lambda self, *args, **kwargs: sent.append(args)})
    monkeypatch.setattr(notebook, "get_comms", lambda target: channel())
    return sent


def drawn(chart):
    return [list(each.data_source.data["y"]) for each in chart.fig.renderers]


def test_a_learning_curve_beside_a_logger(pushes):
    curve = callback.LiveLearningCurve("mae", frequent=2)
    fit(**callback.args_wrapper(callback.PandasLogger(2, frequent=2), curve))
    assert drawn(curve) == [[0.5, 3.5] * 2] * 2 + [[3.5] * 2] * 2
    assert "ColumnDataChanged" in str(pushes)
    with pytest.raises(KeyError, match=r"no metric 'accuracy'.*mae"):
        fit(**callback.LiveLearningCurve("accuracy").callback_args())


def test_a_time_series(pushes):
    series = callback.LiveTimeSeries(title="Loss")
    for value in 3, 1, 2:
        series.update_chart_data(value)
    assert (drawn(series), series.fig.title.text, str(pushes).count("ColumnsStreamed")) == ([[3, 1, 2]], "Loss", 3)
