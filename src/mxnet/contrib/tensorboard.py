"""Metrics for TensorBoard."""

from __future__ import annotations

import importlib
import importlib.util
from typing import Any


class LogMetricsCallback:
    """A callback of ``fit`` that writes the metrics against the epoch. It needs ``tensorboardX`` or ``mxboard``.

    Parameters
    ----------
    logging_dir
        The folder for the event files.
    prefix
        If given, each metric's tag is ``prefix-name``, which tells training from validation.
    """

    def __init__(self, logging_dir: str, prefix: str | None = None) -> None:
        package = next(filter(importlib.util.find_spec, ("tensorboardX", "mxboard")), None)
        if package is None:
            raise ImportError("LogMetricsCallback needs a writer of event files. Run: pip install tensorboardX")
        self.prefix, self.summary_writer = prefix, importlib.import_module(package).SummaryWriter(logging_dir)

    def __call__(self, param: Any) -> None:
        for name, value in () if param.eval_metric is None else param.eval_metric.get_name_value():
            tag = name if self.prefix is None else f"{self.prefix}-{name}"
            self.summary_writer.add_scalar(tag, value, global_step=param.epoch)
