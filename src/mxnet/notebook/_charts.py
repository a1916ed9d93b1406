"""Bokeh charts that a notebook redraws while a model trains."""

from __future__ import annotations

import datetime
import time
from collections.abc import Callable
from typing import Any

from mxnet.notebook._tables import PandasLogger, needed


class LiveBokehChart:
    """The base of live charts, which appear when they are made. Define ``setup_chart`` and ``update_chart_data``.

    Parameters
    ----------
    pandas_logger
        The ``PandasLogger`` to draw from, whose callbacks you install too. None makes a new one.
    metric_name
        The name of the metric to show, such as ``'accuracy'``.
    display_freq
        The least number of seconds between two redraws during training.
    batch_size, frequent
        The arguments of a new logger.
    """

    def __init__(
        self,
        pandas_logger: PandasLogger | None,
        metric_name: str | None,
        display_freq: float = 10,
        batch_size: int | None = None,
        frequent: int = 50,
    ) -> None:
        self.pandas_logger = pandas_logger or PandasLogger(batch_size, frequent)
        self.metric_name, self.display_freq, self.last_update = metric_name, display_freq, time.time()
        needed("bokeh.io").output_notebook()
        self.handle = self.setup_chart()

    def setup_chart(self) -> Any:
        """Show the figure, and return what ``bokeh.io.show(figure, notebook_handle=True)`` gave."""
        raise NotImplementedError(f"{type(self).__name__} must define setup_chart().")

    def update_chart_data(self) -> None:
        """Bring the figure's data sources up to date. It is called before each redraw."""
        raise NotImplementedError(f"{type(self).__name__} must define update_chart_data().")

    def interval_elapsed(self) -> bool:
        """Whether ``display_freq`` seconds have passed since the last redraw."""
        return time.time() - self.last_update >= self.display_freq

    def _redraw(self) -> None:
        self.update_chart_data()
        needed("bokeh.io").push_notebook(handle=self.handle)
        self.last_update = time.time()

    def batch_cb(self, param: Any) -> None:
        """The ``batch_end_callback``, which gets the batch's ``param``. It redraws if it is time to."""
        if self.interval_elapsed():
            self._redraw()

    def eval_cb(self, param: Any) -> None:
        """The ``eval_end_callback``, which gets the evaluation's ``param``. It always redraws."""
        self._redraw()

    def callback_args(self) -> dict[str, Callable[..., None]]:
        """The keywords for ``fit`` that install the two callbacks."""
        return {"batch_end_callback": self.batch_cb, "eval_end_callback": self.eval_cb}


def _time_figure(**options: Any) -> Any:
    return needed("bokeh.plotting").figure(**{"x_axis_type": "datetime", "x_axis_label": "Time", **options})


def _empty_source() -> Any:
    return needed("bokeh.models").ColumnDataSource({"x": [], "y": []})


class LiveTimeSeries(LiveBokehChart):
    """A line of the values that are given to ``update_chart_data``, against time.

    ``**fig_params`` go to ``bokeh.plotting.figure``, whose result is ``fig``.
    """

    def __init__(self, **fig_params: Any) -> None:
        self.fig, self._source = _time_figure(**fig_params), _empty_source()
        super().__init__(None, None)

    def setup_chart(self) -> Any:
        self.fig.line(source=self._source)
        return needed("bokeh.io").show(self.fig, notebook_handle=True)

    def elapsed(self) -> datetime.timedelta:
        """The time since the chart was made."""
        return self.pandas_logger.elapsed()

    def update_chart_data(self, value: float | None = None) -> None:
        """Add ``value`` at the present time, and redraw. None adds nothing."""
        if value is not None:
            self._source.stream({"x": [self.elapsed()], "y": [float(value)]})
            self._redraw()


class LiveLearningCurve(LiveBokehChart):
    """One metric in training and in validation, against time. ``fig`` is the Bokeh figure.

    Install it with ``module.fit(..., **curve.callback_args())``.

    Parameters
    ----------
    metric_name
        The name under which the metric reports, such as ``'accuracy'``.
    display_freq
        The least number of seconds between two redraws during training.
    frequent
        The number of training batches between two points.
    """

    def __init__(self, metric_name: str, display_freq: float = 10, frequent: int = 50) -> None:
        self.frequent = frequent
        self._sources = {"train": _empty_source(), "eval": _empty_source()}
        super().__init__(None, metric_name, display_freq, frequent=frequent)

    def setup_chart(self) -> Any:
        self.fig = _time_figure(y_axis_label=self.metric_name)
        for table, label, color in ("train", "training", "steelblue"), ("eval", "validation", "darkorange"):
            for draw in self.fig.line, self.fig.scatter:
                draw(source=self._sources[table], legend_label=label, color=color)
        return needed("bokeh.io").show(self.fig, notebook_handle=True)

    def update_chart_data(self) -> None:
        tables = [self.pandas_logger.train_df, self.pandas_logger.eval_df]
        columns = {name for table in tables for name in table}
        if columns and self.metric_name not in columns:
            raise KeyError(f"There is no metric {self.metric_name!r} to draw. The log has {sorted(columns)}.")
        for source, table in zip(self._sources.values(), tables, strict=True):
            if self.metric_name in table:
                source.data = {"x": table["elapsed"].to_numpy(), "y": table[self.metric_name].to_numpy()}

    def batch_cb(self, param: Any) -> None:
        self.pandas_logger.train_cb(param)
        super().batch_cb(param)

    def eval_cb(self, param: Any) -> None:
        self.pandas_logger.eval_cb(param)
        super().eval_cb(param)
