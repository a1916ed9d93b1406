"""Callbacks for ``Module.fit`` that collect its metrics in pandas tables, and draw them with Bokeh."""

from __future__ import annotations

from typing import Any

from mxnet._frontend import paths as _paths
from mxnet.notebook._charts import LiveBokehChart, LiveLearningCurve, LiveTimeSeries
from mxnet.notebook._tables import PandasLogger

__all__ = ["LiveBokehChart", "LiveLearningCurve", "LiveTimeSeries", "PandasLogger", "args_wrapper"]


def args_wrapper(*args: Any) -> dict[str, list[Any]]:
    """The keywords for ``fit`` that install all the loggers and charts in ``*args``, in that order."""
    keywords: dict[str, list[Any]] = {}
    for each in args:
        for name, callback in each.callback_args().items():
            keywords.setdefault(name, []).append(callback)
    return keywords


_paths.publish_all(globals())
