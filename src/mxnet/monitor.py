"""Statistics of the arrays inside a symbolic model, for debugging."""

from __future__ import annotations

import logging
import math
import re
import weakref
from collections.abc import Callable
from typing import Any

from mxnet.base import _as_list
from mxnet.executor import Executor
from mxnet.ndarray import NDArray


def _root_mean_square(array: NDArray) -> NDArray:
    return array.norm() / math.sqrt(array.size)


def _text(statistic: Any) -> str:
    arrays = _as_list(statistic)
    if not all(isinstance(array, NDArray) for array in arrays):
        raise AssertionError(f"stat_func must return an NDArray or a list of them, got {type(statistic).__name__}.")
    return "".join(f"{array.asscalar() if array.shape == (1,) else array.asnumpy()!s}\t" for array in arrays)


class Monitor:
    """Collects a statistic of a model's outputs, parameters and gradients.

    Parameters
    ----------
    interval
        The batches between collections.
    stat_func
        A function from an NDArray to an NDArray or a list of them. None means the root mean square.
    pattern
        A regular expression that the start of an array's name must match.
    sort
        Whether to order the results by name.
    monitor_all
        Whether to include each node's inputs.
    """

    def __init__(
        self,
        interval: int,
        stat_func: Callable[[NDArray], Any] | None = None,
        pattern: str = ".*",
        sort: bool = False,
        monitor_all: bool = False,
    ) -> None:
        self.interval, self.sort, self.monitor_all = interval, sort, monitor_all
        self.stat_func, self.re_prog = stat_func or _root_mean_square, re.compile(pattern)
        self.step, self.activated = 0, False
        self.exes: list[Executor] = []
        self.queue: list[tuple[int, str, Any]] = []

    def _observe(self, name: str, array: NDArray) -> None:
        if self.activated and self.re_prog.match(name):
            self.queue.append((self.step, name, self.stat_func(array)))

    def install(self, exe: Executor) -> None:
        """Watch the Executor ``exe`` too. Its graph then runs without fusions."""
        reference = weakref.ref(self)  # this holds the executor, and the executor holds the callback

        def observe(name: bytes, array: NDArray) -> None:
            if (monitor := reference()) is not None:
                monitor._observe(name.decode(), array)

        exe.set_monitor_callback(observe, self.monitor_all)
        self.exes.append(exe)

    def tic(self) -> None:
        """Begin a batch. Call it before the forward pass."""
        if self.step % self.interval == 0:
            self.queue, self.activated = [], True
        self.step += 1

    def toc(self) -> list[tuple[int, str, str]]:
        """End a batch, and return its step, each name and each statistic as text. Empty between intervals."""
        for exe in self.exes if self.activated else ():
            for name, array in (exe.arg_dict | exe.aux_dict).items():
                self._observe(name, array)
        rows = [(step, name, _text(statistic)) for step, name, statistic in self.queue]
        self.queue, self.activated = [], False
        return sorted(rows, key=lambda row: row[1]) if self.sort else rows

    def toc_print(self) -> None:
        """``toc``, logged."""
        for row in self.toc():
            logging.info("Batch: %7d %-30s %s", *row)
